package fakenetbox

import (
	"cmp"
	"encoding/binary"
	"maps"
	"net/netip"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

var addressesOfPort = backReference{kinds.IPAddresses, "assigned_object_id"}

func (o object) network() netip.Prefix { return o.fields.Network(o.Kind) }

func family(_ *store, o object) world.Value { return world.Number(world.Family(o.network())) }

// sortKey is an address as text that sorts as PostgreSQL sorts addresses: IPv4 first, then by value.
func sortKey(address netip.Addr) string {
	return string(append([]byte{byte(address.BitLen() / 8)}, address.AsSlice()...))
}

// byNetwork is PostgreSQL's order of addresses with masks.
func byNetwork(_ *store, a, b object) int { return a.network().Compare(b.network()) }

func prefixQuirks() quirks {
	children := func(db *store, prefix object) world.Value { return world.Number(len(db.state.Children(prefix.Ref))) }
	filters := networkFilters()
	maps.Copy(filters, map[string]filter{
		"q":              searchFilter(mentionsPrefix),
		"prefix":         sameNetworkFilter(false),
		"within":         insideFilter(false),
		"within_include": insideFilter(true),
		"contains":       containsFilter,
		"depth":          fieldFilter("_depth"),
	})
	return quirks{
		rank: func(_ *store, prefix object) rank {
			vrf, network := binary.BigEndian.AppendUint64(nil, uint64(prefix.number("vrf"))), prefix.network()
			return rank{text: string(vrf) + sortKey(network.Addr()), number: network.Bits()}
		},
		orderings: map[string]comparison{"prefix": byNetwork, "vrf": byRankOf("vrf"), "role": byRankOf("role")},
		computed: map[string]computation{
			"family":   family,
			"children": children,
			"_depth":   func(db *store, prefix object) world.Value { return world.Number(db.state.Depth(prefix.Ref)) },
		},
		filters:     filters,
		readers:     map[string]func(*form, *column){"prefix": readNetwork, "scope_type": readPairType},
		graphFields: map[string]computation{"_children": children},
		graphFilters: map[string]func(*store, world.Value) func(object) bool{
			"family":   graphFamilyFilter,
			"contains": graphNetworksFilter(func(own, given netip.Prefix) bool { return own.Bits() < given.Bits() && own.Contains(given.Addr()) }),
		},
	}
}

func addressQuirks() quirks {
	isAssigned := flagFilter(func(address object) bool { return address.number("assigned_object_id") != 0 })
	filters := networkFilters()
	maps.Copy(filters, map[string]filter{
		"q": searchFilter(func(db *store, address object, q string) bool {
			return strings.HasPrefix(address.text("address"), strings.ToLower(q)) || db.mentions(q, address, "dns_name", "description")
		}),
		"address":               sameNetworkFilter(true),
		"parent":                parentFilter,
		"assigned":              isAssigned,
		"assigned_to_interface": isAssigned,
		"device":                onHostFilter(kinds.Interfaces, memberFilter(textFilter(func(d object) string { return d.text("name") }), true)),
		"device_id":             onHostFilter(kinds.Interfaces, memberFilter(byOwnID, true)),
		"virtual_machine":       onHostFilter(kinds.VMInterfaces, fieldFilter("virtual_machine_name")),
		"virtual_machine_id":    onHostFilter(kinds.VMInterfaces, fieldFilter("virtual_machine_id")),
	})
	for name, kind := range map[string]kinds.Path{"interface": kinds.Interfaces, "vminterface": kinds.VMInterfaces} {
		filters[name] = func(c condition) (func(object) bool, string) {
			ids, problem := c.keyed(kind, "name")
			return c.assignedTo(kind, ids), problem
		}
		filters[name+"_id"] = func(c condition) (func(object) bool, string) {
			ids, problem := c.ids(kind)
			return c.assignedTo(kind, ids), problem
		}
	}
	return quirks{
		rank:      func(_ *store, address object) rank { return rank{text: sortKey(address.network().Addr())} },
		orderings: map[string]comparison{"address": byNetwork, "vrf": byRankOf("vrf")},
		computed:  map[string]computation{"family": family},
		reverse:   map[string]backReference{"nat_outside": {kinds.IPAddresses, "nat_inside"}},
		filters:   filters,
		readers:   map[string]func(*form, *column){"address": readNetwork, "dns_name": readDNSName, "assigned_object_type": readPairType},
		writers: map[string]func(*encoder, *column, object){
			"nat_inside":  func(e *encoder, c *column, address object) { e.natPartner(e.follow(address, c.Name)) },
			"nat_outside": func(e *encoder, c *column, address object) { e.list(e.related(address, c), e.natPartner) },
		},
		loggedWith: "assigned_object_id",
		graphFilters: map[string]func(*store, world.Value) func(object) bool{
			"family": graphFamilyFilter,
			"parent": graphNetworksFilter(func(own, given netip.Prefix) bool { return given.Contains(own.Addr()) }),
			"assigned": func(_ *store, input world.Value) func(object) bool {
				return func(address object) bool { return world.Bool(address.number("assigned_object_id") != 0) == input }
			},
		},
	}
}

func readNetwork(f *form, c *column) {
	v, ok := f.given(c.Name)
	switch problem := world.NetworkProblem(f.target.Kind, str(v)); {
	case !ok:
	case strings.TrimSpace(str(v)) == "":
		f.fail(c.Name, "This field may not be blank.")
	case problem != "":
		f.problems.add(c.Name, problem)
	default:
		f.set(c.Name, world.Text(v.Str))
	}
}

func readDNSName(f *form, c *column) {
	f.readByType(c)
	if problem := world.DNSNameProblem(f.result(c.Name).Plain()); problem != "" {
		f.problems.add(c.Name, problem)
	}
}

// natPartner writes the address on the other side of a NAT. Its family is a bare number.
func (e *encoder) natPartner(address object) {
	if !address.exists() {
		e.raw("null")
		return
	}
	named := address.model.named
	bare := *named["family"]
	bare.write = writeValue
	e.columns(address, []*column{named["id"], named["url"], named["display_url"], named["display"], &bare, named["address"]})
}

var hostAddressView = view{only: []string{"id", "url", "display", "family", "address", "nat_inside", "nat_outside", "dns_name", "description"}}

// writeHostAddress writes a primary or out-of-band address, which shows more than its brief form.
func writeHostAddress(e *encoder, c *column, host object) {
	address := e.get(kinds.IPAddresses, e.value(host, c).Int())
	if !address.exists() {
		e.raw("null")
		return
	}
	e.columns(address, address.model.shown(hostAddressView))
}

// primaryAddress prefers IPv6, as NetBox does by default.
func primaryAddress(_ *store, host object) world.Value {
	return cmp.Or(host.fields["primary_ip6"], host.fields["primary_ip4"], world.Null)
}

// isPrimaryHost reports whether a text is one of the host's primary addresses, with any mask or none.
func (db *store) isPrimaryHost(host object, text string) bool {
	sought, ok := world.ParseNetwork(text)
	return ok && (db.follow(host, "primary_ip4").network().Addr() == sought.Addr() || db.follow(host, "primary_ip6").network().Addr() == sought.Addr())
}
