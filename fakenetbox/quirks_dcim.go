package fakenetbox

import (
	"maps"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

var (
	portsOfDevice    = backReference{kinds.Interfaces, "device"}
	membersOfChassis = backReference{kinds.Devices, "virtual_chassis"}
)

func dcimQuirks() map[kinds.Path]quirks {
	return map[kinds.Path]quirks{
		kinds.DeviceTypes: {
			computed: map[string]computation{"device_count": countOf(backReference{kinds.Devices, "device_type"})},
			readers:  map[string]func(*form, *column){"u_height": readUnits, "weight": readMeasure},
			lacks:    []string{"subdevice_role", "cooling_method", "end_of_life", "front_image", "rear_image"},
		},
		kinds.DeviceRoles: roleQuirks(),
		kinds.Regions:     regionQuirks("region"),
		kinds.SiteGroups:  regionQuirks("group"),
		kinds.Locations:   locationQuirks(),
		kinds.Racks: {
			rank: func(db *store, rack object) rank {
				return rank{parents: [2]label{db.label(db.follow(rack, "site")), db.label(db.follow(rack, "location"))}, name: rack.text("name")}
			},
			searched: []string{"name", "facility_id", "serial", "asset_tag", "description", "comments"},
			filters:  map[string]filter{"serial": caseless(fieldFilter("serial"))},
			readers:  map[string]func(*form, *column){"weight": readMeasure},
		},
		kinds.Cables: cableQuirks(),
		kinds.Sites: {
			computed: map[string]computation{"prefix_count": countPrefixesIn},
			searched: []string{"name", "description", "facility", "physical_address", "shipping_address", "comments"},
			lacks:    []string{"time_zone"},
			logged: []string{
				"name", "slug", "tags", "status", "comments", "facility", "description", "custom_fields", "physical_address", "shipping_address",
			},
		},
		kinds.Devices: {
			filters: deviceFilters(),
			lacks:   []string{"cooling_method"},
			readers: map[string]func(*form, *column){"position": decimalReader(4, 1, 0.5)},
			logged: []string{
				"name", "role", "site", "tags", "serial", "status", "airflow", "comments", "description",
				"device_type", "vc_position", "vc_priority", "custom_fields", "virtual_chassis",
			},
		},
		kinds.VirtualChassis: {
			computed: map[string]computation{"member_count": countOf(membersOfChassis)},
			reverse:  map[string]backReference{"members": membersOfChassis},
			linked:   []string{"master", "members"},
			filters:  map[string]filter{"q": searchFilter(mentionsChassis)},
			through:  "master",
			logged:   []string{"name", "tags", "domain", "master", "comments", "description", "custom_fields"},
		},
		kinds.Interfaces: portQuirks(),
	}
}

func deviceFilters() map[string]filter {
	filters := map[string]filter{
		"q": searchFilter(func(db *store, d object, q string) bool {
			return db.mentions(q, d, "name", "description", "serial", "asset_tag", "comments") ||
				mentions(q, db.follow(d, "virtual_chassis").text("name")) || db.isPrimaryHost(d, q)
		}),
		"name":                   caseless(fieldFilter("name")),
		"serial":                 caseless(fieldFilter("serial")),
		"model":                  keyFilter("device_type", "slug"),
		"mac_address":            noMACAddress,
		"has_primary_ip":         flagFilter(hasPrimaryIP),
		"has_oob_ip":             flagFilter(func(d object) bool { return d.number("oob_ip") != 0 }),
		"virtual_chassis_member": flagFilter(func(d object) bool { return d.number("virtual_chassis") != 0 }),
		"interfaces": func(c condition) (func(object) bool, string) {
			return flagTest(c, func(d object) bool { return len(c.referring(d.Ref, portsOfDevice)) > 0 }), ""
		},
	}
	for _, name := range []string{
		"local_context_data", "has_virtual_device_context", "console_ports",
		"console_server_ports", "power_ports", "power_outlets", "pass_through_ports", "module_bays", "device_bays",
	} {
		filters[name] = flagFilter(never[object])
	}
	return filters
}

var noMACAddress = textFilter(func(object) string { return "" })

func hasPrimaryIP(o object) bool { return o.number("primary_ip4") != 0 || o.number("primary_ip6") != 0 }

func roleQuirks() quirks {
	q := treeQuirks(map[string]backReference{"device_count": {kinds.Devices, "role"}, "virtualmachine_count": {kinds.VirtualMachines, "role"}})
	q.inLink = bareLink
	return q
}

// regionQuirks is for site groups too. field is the one by which a site is in such an object.
func regionQuirks(field string) quirks {
	q := treeQuirks(map[string]backReference{"site_count": {kinds.Sites, field}})
	q.computed["prefix_count"] = countPrefixesIn
	return q
}

func locationQuirks() quirks {
	q := treeQuirks(map[string]backReference{"rack_count": {kinds.Racks, "location"}, "device_count": {kinds.Devices, "location"}})
	q.computed["prefix_count"] = countPrefixesIn
	q.searched = []string{"name", "slug", "description", "comments", "facility"}
	q.rank = func(db *store, location object) rank {
		return rank{parents: [2]label{db.label(db.follow(location, "site"))}, name: db.sortName(location)}
	}
	return q
}

func mentionsChassis(db *store, chassis object, q string) bool {
	named := func(member object) bool { return mentions(q, member.text("name")) }
	return db.mentions(q, chassis, "name", "description", "domain") || slices.ContainsFunc(db.objects(db.referring(chassis.Ref, membersOfChassis)), named)
}

func portQuirks() quirks {
	logged := loggedFields(kinds.Find(kinds.Interfaces), "cable", "cable_end", "cable_connector", "cable_positions", "wireless_link")
	flag := func(test func(*store, object) bool) func(*store, world.Value) func(object) bool {
		return func(db *store, input world.Value) func(object) bool {
			return func(port object) bool { return test(db, port) == (input == "true") }
		}
	}
	return quirks{
		rank: rankPort,
		orderings: map[string]comparison{
			world.FieldMode: func(db *store, a, b object) int { return compareValues(storedMode(db, a), storedMode(db, b)) },
		},
		computed: cabledFields(),
		writers:  map[string]func(*encoder, *column, object){"cable": writeCable, "cable_end": writeValue, "link_peers": writePeers, "connected_endpoints": writePeers},
		reverse: map[string]backReference{
			"bridge_interfaces": {kinds.Interfaces, "bridge"},
			"member_interfaces": {kinds.Interfaces, "lag"},
			"child_interfaces":  {kinds.Interfaces, "parent"},
		},
		searched: []string{"name", "label", "description"},
		filters:  portFilters(),
		lacks:    []string{"channels", "channel_id", "mac_address", "wwn", "rf_role", "rf_channel", "tx_power"},
		logged:   slices.DeleteFunc(logged, func(name string) bool { return name == "mac_address" }),
		// Outside tagged mode NetBox clears the tagged VLANs, before it stores those that were sent.
		logsAnyway: func(before, after world.Object) bool {
			return before[world.FieldTagged] != "" && after[world.FieldMode].Plain() != world.ModeTagged
		},
		graphFields: map[string]computation{world.FieldMode: storedMode},
		graphLists:  map[string]func(*store, object) []object{"link_peers": (*store).peers, "connected_endpoints": (*store).peers},
		graphFilters: map[string]func(*store, world.Value) func(object) bool{
			"cabled": flag((*store).isCabled), "connected": flag((*store).isConnected),
			"kind": func(_ *store, input world.Value) func(object) bool {
				return func(port object) bool { return isOfKind(port, strings.TrimPrefix(input.Plain(), "KIND_")) }
			},
		},
	}
}

// storedMode tells a mode that was never set from one that was cleared, which NetBox stores as "".
// Both read as null, but filters, orderings and the change log see the difference.
func storedMode(db *store, port object) world.Value {
	if mode, set := port.fields[world.FieldMode]; set {
		return mode
	}
	if slices.Contains(db.notes[port.Ref].nulled, world.FieldMode) {
		return `""`
	}
	return world.Null
}

func rankPort(db *store, port object) rank {
	return rank{parents: [2]label{db.label(db.follow(port, port.model.parent))}, text: portSortKey(port.text("name"))}
}

// vlanPortFilters are those that the ports of devices and of virtual machines share.
func vlanPortFilters() map[string]filter {
	return map[string]filter{
		world.FieldMode: func(c condition) (func(object) bool, string) {
			mode := func(port object) string { return port.text(world.FieldMode) }
			isNull := func(port object) bool { return storedMode(c.store, port) == world.Null }
			return choiceFilter(c.model.named[world.FieldMode].Choices, mode, isNull)(c)
		},
		"vlan_id": decimalFilter(func(port object, id int) bool { return slices.Contains(carried(port), id) }),
		"vlan": func(c condition) (func(object) bool, string) {
			return decimalFilter(func(port object, vid int) bool {
				return slices.ContainsFunc(carried(port), func(id int) bool { return c.get(kinds.VLANs, id).number("vid") == vid })
			})(c)
		},
	}
}

func portFilters() map[string]filter {
	filters, deviceByName := vlanPortFilters(), byText("name")
	maps.Copy(filters, map[string]filter{
		"kind":                                searchFilter(func(_ *store, port object, kind string) bool { return isOfKind(port, kind) }),
		"device_type":                         keyFilter("device_type", "model"),
		"cabled":                              storeFlagFilter((*store).isCabled),
		"connected":                           storeFlagFilter((*store).isConnected),
		"occupied":                            storeFlagFilter((*store).isOccupied),
		"virtual_chassis_member":              memberFilter(deviceByName, false),
		"virtual_chassis_member_id":           memberFilter(byOwnID, false),
		"virtual_chassis_member_or_master":    memberFilter(deviceByName, true),
		"virtual_chassis_member_or_master_id": memberFilter(byOwnID, true),
	})
	return filters
}

// carried lists the IDs of all of a port's VLANs.
func carried(port object) []int {
	return append(port.fields[world.FieldTagged].Ints(), slices.Concat(port.fields[world.FieldUntagged].Ints(), port.fields["qinq_svlan"].Ints())...)
}

// memberFilter selects the ports of the devices that pass a filter, and the ports of the other members
// of their virtual chassis but for those for management. With masterOnly, only a master brings in the others.
func memberFilter(deviceFilter filter, masterOnly bool) filter {
	return func(c condition) (func(object) bool, string) {
		named, problem := deviceFilter(c)
		if named == nil {
			return nil, problem
		}
		chosen, stacked := map[int]bool{}, map[int]bool{}
		var devices []world.Ref
		for _, device := range slices.DeleteFunc(c.all(kinds.Devices), not(named)) {
			chosen[device.ID], devices = true, append(devices, device.Ref)
			if chassis := c.follow(device, "virtual_chassis"); chassis.exists() && (!masterOnly || chassis.number("master") == device.ID) {
				for _, member := range c.referring(chassis.Ref, membersOfChassis) {
					stacked[member.ID], devices = true, append(devices, member)
				}
			}
		}
		c.narrow(func() []world.Ref { return c.referringToAny(devices, portsOfDevice) })
		return func(port object) bool {
			return chosen[port.number("device")] || stacked[port.number("device")] && port.fields["mgmt_only"] != "true"
		}, ""
	}
}

func isOfKind(port object, kind string) bool {
	portType := port.text("type")
	wireless := world.IsWirelessType(portType)
	switch strings.ToLower(kind) {
	case "physical":
		return !world.IsVirtualType(portType) && !wireless
	case "virtual":
		return world.IsVirtualType(portType)
	case "wireless":
		return wireless
	}
	return false
}
