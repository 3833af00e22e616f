package sealedplan

import (
	"slices"
	"strings"
)

// kind is what the design knows of one sort of NetBox object.
type kind struct {
	name, noun, path, objectType string
	// key is the field by which people name an object, and parent the reference that is part of that name.
	key, parent string
	// scope holds the references within which a key is to be unique.
	scope []string
	// needs holds the fields, besides the key and the parent, without which none can be created.
	needs []string
	// hasSlug is set if NetBox wants a slug, and foldCase if names that differ only in letter case are one name.
	hasSlug, foldCase bool
	// refers gives the kinds of those references that are not named after their kind or in commonReferences.
	refers map[string]string
	// usedBy holds the objects that keep one from being deleted, and owns those that NetBox deletes with it.
	// Each is "KIND?FILTER", where the filter takes the object's ID.
	usedBy, owns []string
}

const (
	kindVLAN      = "vlan"
	kindVLANGroup = "vlan_group"
	kindInterface = "interface"
	kindDevice    = "device"
	kindAddress   = "ip_address"
	kindPrefix    = "prefix"
	kindCable     = "cable"
	kindTag       = "tag"
	// anyKind is the kind of a reference that can be to objects of several.
	anyKind = "*"
)

var kindTable = []*kind{
	{name: kindTag, noun: "tag", path: "extras/tags", objectType: "extras.tag", key: "name", hasSlug: true,
		usedBy: each("tag_id", "site device interface vlan prefix ip_address rack cable virtual_machine vm_interface")},
	{name: "manufacturer", noun: "manufacturer", path: "dcim/manufacturers", objectType: "dcim.manufacturer", key: "name", hasSlug: true,
		usedBy: each("manufacturer_id", "device_type")},
	{name: "device_type", noun: "device type", path: "dcim/device-types", objectType: "dcim.devicetype", key: "model", hasSlug: true,
		scope: []string{"manufacturer"}, needs: []string{"manufacturer"}, usedBy: each("device_type_id", "device")},
	{name: "device_role", noun: "device role", path: "dcim/device-roles", objectType: "dcim.devicerole", key: "name", hasSlug: true,
		usedBy: each("role_id", "device virtual_machine"), owns: each("parent_id", "device_role")},
	{name: "tenant", noun: "tenant", path: "tenancy/tenants", objectType: "tenancy.tenant", key: "name", hasSlug: true,
		usedBy: each("tenant_id", "site location rack device cable cluster virtual_machine vrf vlan_group vlan prefix ip_address")},
	{name: "region", noun: "region", path: "dcim/regions", objectType: "dcim.region", key: "name", hasSlug: true, scope: []string{"parent"},
		usedBy: each("region_id", "site"), owns: append(each("parent_id", "region"), scoped("region")...)},
	{name: "site_group", noun: "site group", path: "dcim/site-groups", objectType: "dcim.sitegroup", key: "name", hasSlug: true, scope: []string{"parent"},
		usedBy: each("group_id", "site"), owns: append(each("parent_id", "site_group"), scoped("site_group")...)},
	{name: "site", noun: "site", path: "dcim/sites", objectType: "dcim.site", key: "name", hasSlug: true, foldCase: true,
		refers: map[string]string{"group": "site_group"},
		usedBy: each("site_id", "device rack vlan virtual_machine"), owns: append(each("site_id", "location"), scoped("site")...)},
	{name: "location", noun: "location", path: "dcim/locations", objectType: "dcim.location", key: "name", hasSlug: true,
		scope: []string{"site", "parent"}, needs: []string{"site"},
		usedBy: each("location_id", "device rack"), owns: append(each("parent_id", "location"), scoped("location")...)},
	{name: "rack", noun: "rack", path: "dcim/racks", objectType: "dcim.rack", key: "name", scope: []string{"site", "location"}, needs: []string{"site"},
		usedBy: each("rack_id", "device"), owns: each("rack", "vlan_group")},
	{name: "cluster_type", noun: "cluster type", path: "virtualization/cluster-types", objectType: "virtualization.clustertype", key: "name", hasSlug: true,
		usedBy: each("type_id", "cluster")},
	{name: "cluster", noun: "cluster", path: "virtualization/clusters", objectType: "virtualization.cluster", key: "name",
		scope: []string{"scope_id"}, needs: []string{"type"}, refers: map[string]string{"type": "cluster_type"},
		usedBy: each("cluster_id", "device virtual_machine"), owns: each("cluster", "vlan_group")},
	{name: kindDevice, noun: "device", path: "dcim/devices", objectType: "dcim.device", key: "name", foldCase: true,
		scope: []string{"site", "tenant"}, needs: []string{"site", "device_type", "role"}, refers: map[string]string{"role": "device_role"},
		usedBy: []string{"virtual_machine?device_id", "virtual_chassis?master_id"}, owns: each("device_id", "interface ip_address")},
	{name: "virtual_chassis", noun: "virtual chassis", path: "dcim/virtual-chassis", objectType: "dcim.virtualchassis", key: "name", foldCase: true,
		refers: map[string]string{"master": kindDevice}, usedBy: each("virtual_chassis_id", "device")},
	{name: "virtual_machine", noun: "virtual machine", path: "virtualization/virtual-machines", objectType: "virtualization.virtualmachine",
		key: "name", foldCase: true, scope: []string{"site", "cluster", "tenant"}, refers: map[string]string{"role": "device_role"},
		owns: each("virtual_machine_id", "vm_interface ip_address")},
	{name: "role", noun: "role", path: "ipam/roles", objectType: "ipam.role", key: "name", hasSlug: true, usedBy: each("role_id", "vlan prefix")},
	{name: "vrf", noun: "VRF", path: "ipam/vrfs", objectType: "ipam.vrf", key: "name", scope: []string{"tenant"},
		usedBy: each("vrf_id", "prefix ip_address interface vm_interface")},
	{name: kindVLANGroup, noun: "VLAN group", path: "ipam/vlan-groups", objectType: "ipam.vlangroup", key: "name", hasSlug: true, foldCase: true,
		scope: []string{"scope_id"}, usedBy: each("group_id", "vlan")},
	{name: kindVLAN, noun: "VLAN", path: "ipam/vlans", objectType: "ipam.vlan", key: "vid", scope: []string{"site", "group"}, needs: []string{"name"},
		refers: map[string]string{"group": kindVLANGroup}, usedBy: each("vlan_id", "interface vm_interface prefix")},
	{name: kindInterface, noun: "interface", path: "dcim/interfaces", objectType: "dcim.interface", key: "name", parent: "device", needs: []string{"type"},
		refers: map[string]string{"lag": kindInterface, "bridge": kindInterface},
		usedBy: []string{"interface?lag_id", "interface?parent_id", "interface?bridge_id", "cable?interface_id"}, owns: each("interface_id", "ip_address")},
	{name: "vm_interface", noun: "VM interface", path: "virtualization/interfaces", objectType: "virtualization.vminterface", key: "name", parent: "virtual_machine",
		refers: map[string]string{"bridge": "vm_interface"},
		usedBy: []string{"vm_interface?parent_id", "vm_interface?bridge_id"}, owns: each("vminterface_id", "ip_address")},
	{name: kindPrefix, noun: "prefix", path: "ipam/prefixes", objectType: "ipam.prefix", key: "prefix", scope: []string{"vrf"},
		refers: map[string]string{"prefix": ""}},
	{name: kindAddress, noun: "IP address", path: "ipam/ip-addresses", objectType: "ipam.ipaddress", key: "address", scope: []string{"vrf"},
		refers: map[string]string{"role": ""},
		usedBy: slices.Concat(each("primary_ip4_id", "device virtual_machine"), each("primary_ip6_id", "device virtual_machine"),
			each("oob_ip_id", "device"), each("nat_inside_id", "ip_address"))},
	{name: kindCable, noun: "cable", path: "dcim/cables", objectType: "dcim.cable", needs: cableEnds},
}

var cableEnds = []string{"a_terminations", "b_terminations"}

var commonReferences = map[string]string{
	fieldTagged: kindVLAN, fieldUntagged: kindVLAN, "qinq_svlan": kindVLAN, fieldTags: kindTag,
	"primary_ip4": kindAddress, "primary_ip6": kindAddress, "oob_ip": kindAddress, "nat_inside": kindAddress,
	"scope": anyKind, "assigned_object": anyKind, "a_terminations": anyKind, "b_terminations": anyKind,
}

// each gives one filter to several kinds.
func each(filter, kinds string) (links []string) {
	for name := range strings.FieldsSeq(kinds) {
		links = append(links, name+"?"+filter)
	}
	return links
}

// scoped lists what can have a place as its scope.
func scoped(place string) []string {
	return append(each(place+"_id", "prefix cluster"), each(place, "vlan_group")...)
}

// kindWhere returns nil if no kind matches.
func kindWhere(match func(*kind) bool) *kind {
	if i := slices.IndexFunc(kindTable, match); i >= 0 {
		return kindTable[i]
	}
	return nil
}

func kindNamed(name string) *kind { return kindWhere(func(k *kind) bool { return k.name == name }) }

func (k *kind) list() string { return "/api/" + k.path + "/" }

// referent is the name of the kind that a field refers to, anyKind, or "" for a field that is no reference.
func (k *kind) referent(field string) string {
	if name, listed := k.refers[field]; listed {
		return name
	}
	if field == "parent" {
		return k.name
	}
	if kindNamed(field) != nil {
		return field
	}
	return commonReferences[field]
}

// isSet reports whether a field is a list of references, in which order means nothing.
func isSet(field string) bool {
	return field == fieldTags || field == fieldTagged || slices.Contains(cableEnds, field)
}
