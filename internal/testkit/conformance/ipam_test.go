package conformance

import (
	"testing"

	"vlanbench/internal/netbox/kinds"
)

func TestIPAM(t *testing.T) { newSeededPair(t, seedIPAM).sendFile(t, "testdata/ipam.txt") }

// seedIPAM has a prefix with twins in two VRFs, a VLAN group for each kind of scope, and a device inside all of those.
func seedIPAM(s seeder) {
	seedVLANs(s)
	s.add(kinds.Regions, `[{"name":"world","slug":"world"}]`)
	s.add(kinds.Regions, `[{"name":"east","slug":"east","parent":<world>}, {"name":"west","slug":"west"}]`)
	s.add(kinds.SiteGroups, `[{"name":"shops","slug":"shops"}]`)
	s.add(kinds.Sites, `[{"name":"hq","slug":"hq","region":<east>,"group":<shops>}, {"name":"shed","slug":"shed"}]`)
	s.add(kinds.Locations, `[{"name":"hall","slug":"hall","site":<hq>}, {"name":"loft","slug":"loft","site":<shed>}]`)
	s.add(kinds.Racks, `[{"name":"r1","site":<hq>,"location":<hall>}]`)
	s.add(kinds.ClusterTypes, `[{"name":"kvm","slug":"kvm"}]`)
	s.add(kinds.Clusters, `[{"name":"farm","type":<kvm>,"scope_type":"dcim.location","scope_id":<hall>}]`)
	s.add(kinds.Devices, `[{"name":"leaf","device_type":<Box>,"role":<Router>,"site":<hq>,"location":<hall>,"rack":<r1>}]`)
	s.add(kinds.Interfaces, `[
		{"name":"svi","device":<leaf>,"type":"virtual"}, {"name":"lo0","device":<leaf>,"type":"virtual"}]`)
	s.add(kinds.VirtualMachines, `[{"name":"web","cluster":<farm>,"site":<hq>}]`)
	s.add(kinds.VMInterfaces, `[{"name":"vnic","virtual_machine":<web>}]`)
	s.add(kinds.Roles, `[{"name":"users","slug":"users"}, {"name":"zone","slug":"zone","weight":10}]`)
	s.add(kinds.VRFs, `[{"name":"red","rd":"65000:1"}, {"name":"blue"}, {"name":"loose","enforce_unique":false}]`)
	s.add(kinds.VLANGroups, `[
		{"name":"of-world","slug":"of-world","scope_type":"dcim.region","scope_id":<world>,"vid_ranges":[[200,200],[10,12]]},
		{"name":"of-west","slug":"of-west","scope_type":"dcim.region","scope_id":<west>},
		{"name":"of-shops","slug":"of-shops","scope_type":"dcim.sitegroup","scope_id":<shops>},
		{"name":"of-hall","slug":"of-hall","scope_type":"dcim.location","scope_id":<hall>},
		{"name":"of-rack","slug":"of-rack","scope_type":"dcim.rack","scope_id":<r1>},
		{"name":"of-farm","slug":"of-farm","scope_type":"virtualization.cluster","scope_id":<farm>}]`)
	s.add(kinds.VLANs, `[
		{"vid":11,"name":"in-world","group":<of-world>,"role":<users>}, {"vid":11,"name":"in-west","group":<of-west>},
		{"vid":11,"name":"in-shops","group":<of-shops>}, {"vid":11,"name":"in-hall","group":<of-hall>},
		{"vid":11,"name":"in-rack","group":<of-rack>}, {"vid":11,"name":"in-farm","group":<of-farm>},
		{"vid":11,"name":"at-hq","site":<hq>,"role":<zone>}]`)
	s.add(kinds.Prefixes, `[
		{"as":"red-net","prefix":"10.20.0.0/24","vrf":<red>,"vlan":<at-hq>,"role":<users>,"scope_type":"dcim.site","scope_id":<hq>},
		{"as":"blue-net","prefix":"10.20.0.0/24","vrf":<blue>,"scope_type":"dcim.location","scope_id":<loft>},
		{"as":"block","prefix":"10.20.0.0/16","status":"container","scope_type":"dcim.region","scope_id":<east>},
		{"prefix":"10.20.1.0/24"}, {"as":"link","prefix":"10.20.1.4/30"}, {"as":"pair","prefix":"10.20.1.8/31"},
		{"as":"pool","prefix":"10.9.0.0/30","is_pool":true}, {"as":"six","prefix":"2001:DB8:0::/64"}]`)
	s.add(kinds.IPAddresses, `[
		{"as":"gateway","address":"10.20.0.1/24","vrf":<red>,"assigned_object_type":"dcim.interface","assigned_object_id":<svi>},
		{"as":"spare","address":"10.20.0.3/32","vrf":<red>,"dns_name":"Spare.Example.COM"},
		{"as":"guest-ip","address":"10.20.0.10/24","vrf":<blue>,"assigned_object_type":"virtualization.vminterface","assigned_object_id":<vnic>},
		{"as":"loop","address":"2001:db8::1/64","assigned_object_type":"dcim.interface","assigned_object_id":<lo0>},
		{"as":"floating","address":"9.0.0.1/24","role":"vrrp"}]`)
}
