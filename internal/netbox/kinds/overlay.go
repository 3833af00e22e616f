package kinds

// overlays lists the modelled kinds, each after those that it cannot be created without or that it
// keeps from being deleted. To model another, add its entry and run go generate.
var overlays = []Overlay{
	{
		Of: Tags, Name: "tag", Plural: "tags", Key: byName, Unique: nameAndSlug,
		Defaults: values{"color": grey, "weight": "1000"},
		Refers:   targets{"object_types": objectTypes, "content_type_id": objectTypes},
	},
	{
		Of: CustomFields, Name: "custom_field", Plural: "custom_fields", Key: byName, Unique: sets{{"name"}},
		Defaults: values{
			"type": `"text"`, "search_weight": "1000", "filter_logic": `"loose"`, "ui_visible": `"always"`, "ui_editable": `"yes"`,
			"nulls_first": "true", "weight": "100", "status": active,
		},
		InBrief: names{"id", "url", "display", "name", "description"},
	},
	{Of: Manufacturers, Name: "manufacturer", Plural: "manufacturers", Key: byName, Unique: nameAndSlug},
	{
		Of: DeviceTypes, Name: "device_type", Plural: "device_types", Key: names{"model"}, Scope: names{"manufacturer"},
		Unique:   sets{{"manufacturer", "model"}, {"manufacturer", "slug"}},
		Defaults: values{"is_full_depth": "true"},
	},
	{
		Of: DeviceRoles, Name: "device_role", Plural: "device_roles", Key: byName,
		Unique: sets{{"parent", "name"}, {"parent", "slug"}}, NullIsValue: names{"parent"},
		Cascades:   names{"parent"},
		ResetByPUT: names{"parent"},
		Defaults:   values{"color": grey, "vm_role": "true"},
	},
	{
		Of: Tenants, Name: "tenant", Plural: "tenants", Key: byName,
		Unique: sets{{"group", "name"}, {"group", "slug"}}, NullIsValue: names{"group"},
		Clears: names{"group"},
	},
	{
		Of: Regions, Name: "region", Plural: "regions", Key: byName, Scope: names{"parent"},
		Unique: sets{{"parent", "name"}, {"parent", "slug"}}, NullIsValue: names{"parent"},
		Cascades:   names{"parent"},
		ResetByPUT: names{"parent"},
	},
	{
		Of: SiteGroups, Name: "site_group", Plural: "site_groups", Key: byName, Scope: names{"parent"},
		Unique: sets{{"parent", "name"}, {"parent", "slug"}}, NullIsValue: names{"parent"},
		Cascades:   names{"parent"},
		ResetByPUT: names{"parent"},
	},
	{
		Of: Sites, Name: "site", Plural: "sites", Key: byName, Unique: nameAndSlug, FoldCase: true,
		Clears:   names{"region", "group"},
		Defaults: values{"status": active},
	},
	{
		Of: Locations, Name: "location", Plural: "locations", Key: byName, Scope: names{"site", "parent"},
		Unique: sets{{"site", "parent", "name"}, {"site", "parent", "slug"}}, NullIsValue: names{"parent"},
		Cascades:   names{"site", "parent"},
		ResetByPUT: names{"parent"},
		Defaults:   values{"status": active},
	},
	{
		Of: Racks, Name: "rack", Plural: "racks", Key: byName, Scope: names{"site", "location"},
		Unique:     sets{{"asset_tag"}, {"location", "name"}, {"location", "facility_id"}},
		Clears:     names{"location"},
		Defaults:   values{"status": active, "width": "19", "u_height": "42", "starting_unit": "1"},
		ResetByPUT: names{"facility_id", "location"},
	},
	{Of: ClusterTypes, Name: "cluster_type", Plural: "cluster_types", Key: byName, Unique: nameAndSlug},
	{
		Of: Clusters, Name: "cluster", Plural: "clusters", Key: byName, Scope: names{"scope_id"},
		ResetByPUT: names{"scope_type", "scope_id"},
		Cascades:   names{"scope_id"},
		Defaults:   values{"status": active},
	},
	{
		Of: Devices, Name: "device", Plural: "devices", Key: byName, Scope: names{"site", "tenant"}, FoldCase: true, AlsoNamedBy: "virtual_chassis",
		Unique:      sets{{"asset_tag"}, {"name", "site", "tenant"}, {"rack", "position", "face"}, {"virtual_chassis", "vc_position"}},
		NullIsValue: names{"tenant"},
		Clears:      names{"platform", "primary_ip4", "primary_ip6", "oob_ip", "cluster", "virtual_chassis"},
		Defaults:    values{"status": active, "config_context": "{}"},
		ResetByPUT:  names{"tenant", "location", "rack", "position", "face", "virtual_chassis", "vc_position", "config_template"},
		Refers:      targets{"model": DeviceTypes, "parent_bay_id": "dcim/device-bays"},
	},
	{
		Of: VirtualChassis, Name: "virtual_chassis", Plural: "virtual_chassis", Key: byName, Unique: sets{{"master"}}, FoldCase: true,
		ResetByPUT: names{"master"},
	},
	{
		Of: VirtualMachines, Name: "virtual_machine", Plural: "virtual_machines", Key: byName, Scope: names{"site", "cluster", "tenant"}, FoldCase: true,
		Unique: sets{{"name", "cluster", "tenant"}}, NullIsValue: names{"tenant"},
		Clears:     names{"platform", "primary_ip4", "primary_ip6"},
		Defaults:   values{"status": active, "start_on_boot": `"off"`, "config_context": "{}"},
		ResetByPUT: names{"site", "cluster", "device", "tenant"},
	},
	{
		Of: Roles, Name: "role", Plural: "roles", Key: byName, Unique: nameAndSlug,
		Defaults: values{"weight": "1000"},
		InBrief:  names{"id", "url", "display", "name", "slug", "description", "prefix_count", "vlan_count", "asn_count"},
	},
	{
		Of: VRFs, Name: "vrf", Plural: "vrfs", Key: byName, Scope: names{"tenant"}, Unique: sets{{"rd"}},
		Defaults: values{"enforce_unique": "true"},
		InBrief:  names{"id", "url", "display", "name", "rd", "description", "prefix_count"},
		Refers: targets{
			"import_target": routeTargets, "import_target_id": routeTargets, "export_target": routeTargets, "export_target_id": routeTargets,
		},
	},
	{
		Of: VLANGroups, Name: "vlan_group", Plural: "vlan_groups", Key: byName, Scope: names{"scope_id"}, FoldCase: true,
		Unique:     sets{{"scope_type", "scope_id", "name"}, {"scope_type", "scope_id", "slug"}},
		Cascades:   names{"scope_id"},
		Defaults:   values{"vid_ranges": "[[1,4094]]"},
		ResetByPUT: names{"scope_type", "scope_id"},
		InBrief:    names{"id", "url", "display", "name", "slug", "description", "vlan_count"},
	},
	{
		Of: VLANs, Name: "vlan", Plural: "vlans", Key: names{"vid"}, Scope: names{"site", "group"},
		Unique:     sets{{"group", "vid"}, {"group", "name"}, {"qinq_svlan", "vid"}, {"qinq_svlan", "name"}},
		Clears:     names{"role"},
		Defaults:   values{"status": active},
		ResetByPUT: names{"group", "qinq_svlan"},
	},
	{
		Of: Interfaces, Name: "interface", Plural: "interfaces", Key: names{"device", "name"}, Unique: sets{{"device", "name"}},
		Cascades:   names{"device", "module"},
		Clears:     names{"bridge", "lag", "untagged_vlan", "qinq_svlan", "vrf", "primary_mac_address"},
		Defaults:   values{"enabled": "true"},
		ResetByPUT: names{"wwn"},
		Refers: targets{
			"virtual_chassis_member_id": Devices, "virtual_chassis_member_or_master_id": Devices,
			"vdc": deviceContexts, "vdc_id": deviceContexts, "vdc_identifier": deviceContexts,
		},
	},
	{
		Of: VMInterfaces, Name: "vm_interface", Plural: "vm_interfaces", Key: names{"virtual_machine", "name"}, Unique: sets{{"virtual_machine", "name"}},
		Cascades: names{"virtual_machine"},
		Clears:   names{"bridge", "untagged_vlan", "qinq_svlan", "vrf", "primary_mac_address"},
		Defaults: values{"enabled": "true"},
		InBrief:  names{"id", "url", "display", "virtual_machine", "name", "description"},
	},
	{
		Of: Cables, Name: "cable", Plural: "cables", Key: names{"label"}, Sides: names{"a_terminations", "b_terminations"},
		Clears:   names{"bundle"},
		Defaults: values{"status": `"connected"`},
	},
	{
		Of: Prefixes, Name: "prefix", Plural: "prefixes", Key: names{"prefix"}, Scope: names{"vrf"},
		Cascades:   names{"scope_id"},
		Clears:     names{"role"},
		ResetByPUT: names{"scope_type", "scope_id"},
		InBrief:    names{"id", "url", "display", "family", "prefix", "description", "_depth"},
		Defaults:   values{"status": active},
	},
	{
		Of: IPAddresses, Name: "ip_address", Plural: "ip_addresses", Key: names{"address"}, Scope: names{"vrf"},
		Cascades: names{"assigned_object_id"},
		Clears:   names{"nat_inside"},
		InBrief:  names{"id", "url", "display", "family", "address", "description"},
		Defaults: values{"status": active},
	},
	{
		Of: JournalEntries, Name: "journal_entry", Plural: "journal_entries",
		Cascades: names{"assigned_object_id"},
		Defaults: values{"kind": `"info"`},
		Refers:   targets{"created_by": Users},
		InBrief:  names{"id", "url", "display", "created"},
	},
	{Of: Changes, Name: "object_change", Plural: "object_changes"},
}

type (
	names   = []string
	sets    = [][]string
	values  = map[string]string
	targets = map[string]Path
)

const (
	active = `"active"`
	grey   = `"9e9e9e"`

	objectTypes    Path = "core/object-types"
	routeTargets   Path = "ipam/route-targets"
	deviceContexts Path = "dcim/virtual-device-contexts"
)

var (
	byName      = names{"name"}
	nameAndSlug = sets{{"name"}, {"slug"}}
)

// ruleBound lists the fields, of any kind, with rules in NetBox that neither the table nor the fake has.
var ruleBound = names{
	"time_zone", "wwn", "mac_address", "color", "channels", "channel_id", "rf_role", "rf_channel", "tx_power",
	"subdevice_role", "cooling_method", "cooling_capacity", "end_of_life", "front_image", "rear_image",
	"weight", "latitude", "longitude", "rf_channel_frequency", "rf_channel_width",
}
