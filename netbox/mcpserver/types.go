package mcpserver

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// paths holds the collection of each object type that the benchmark models.
var paths = map[string]string{
	"core.objectchange":             "core/object-changes",
	"dcim.cable":                    "dcim/cables",
	"dcim.device":                   "dcim/devices",
	"dcim.devicerole":               "dcim/device-roles",
	"dcim.devicetype":               "dcim/device-types",
	"dcim.interface":                "dcim/interfaces",
	"dcim.location":                 "dcim/locations",
	"dcim.manufacturer":             "dcim/manufacturers",
	"dcim.rack":                     "dcim/racks",
	"dcim.region":                   "dcim/regions",
	"dcim.site":                     "dcim/sites",
	"dcim.sitegroup":                "dcim/site-groups",
	"dcim.virtualchassis":           "dcim/virtual-chassis",
	"extras.customfield":            "extras/custom-fields",
	"extras.journalentry":           "extras/journal-entries",
	"extras.tag":                    "extras/tags",
	"ipam.ipaddress":                "ipam/ip-addresses",
	"ipam.prefix":                   "ipam/prefixes",
	"ipam.role":                     "ipam/roles",
	"ipam.vlan":                     "ipam/vlans",
	"ipam.vlangroup":                "ipam/vlan-groups",
	"ipam.vrf":                      "ipam/vrfs",
	"tenancy.tenant":                "tenancy/tenants",
	"virtualization.cluster":        "virtualization/clusters",
	"virtualization.clustertype":    "virtualization/cluster-types",
	"virtualization.virtualmachine": "virtualization/virtual-machines",
	"virtualization.vminterface":    "virtualization/interfaces",
}

// Option changes what a server tells its clients.
type Option int

// ListAllTypes has the tools name every object type that they serve. Without it they serve all, and
// name only those that a change of VLANs needs.
const ListAllTypes Option = 1

// typeList names object types for a model.
type typeList string

func listedTypes(options []Option) typeList {
	if !slices.Contains(options, ListAllTypes) {
		return "core.objectchange, dcim.device, dcim.interface, dcim.site, ipam.vlan, ipam.vlangroup"
	}
	return typeList(strings.Join(slices.Sorted(maps.Keys(paths)), ", "))
}

func (listed typeList) pathOf(objectType string) (string, error) {
	if path, served := paths[objectType]; served {
		return "/api/" + path + "/", nil
	}
	return "", fmt.Errorf("invalid object_type %q; it must be one of: %s", objectType, listed)
}
