package conformance

import (
	"strings"
	"testing"

	"vlanbench/internal/netbox/kinds"
)

func TestPlacesCablesAndMachines(t *testing.T) {
	newSeededPair(t, seedPlaces).sendFile(t, "testdata/dcim.txt")
}

// seedPlaces has trees, a mounted device, an unnamed stack member, a sub-interface, a cable and a VM.
func seedPlaces(s seeder) {
	s.add(kinds.Manufacturers, `[{"name":"Generic","slug":"generic"}]`)
	s.add(kinds.DeviceTypes, `[{"as":"Box","manufacturer":<Generic>,"model":"Box","slug":"box","u_height":2},
		{"as":"Half","manufacturer":<Generic>,"model":"Half","slug":"half","is_full_depth":false}]`)
	s.add(kinds.DeviceRoles, `[{"name":"Router","slug":"router"}]`)
	s.add(kinds.DeviceRoles, `[{"name":"Edge","slug":"edge","parent":<Router>}]`)
	s.add(kinds.Tenants, `[{"name":"retail","slug":"retail"}]`)
	s.add(kinds.Regions, `[{"name":"us","slug":"us"}, {"name":"us 2","slug":"us-2"}]`)
	s.add(kinds.Regions, `[{"name":"east","slug":"east","parent":<us>}]`)
	s.add(kinds.SiteGroups, `[{"name":"shops","slug":"shops"}]`)
	s.add(kinds.Sites, `[{"name":"hq","slug":"hq","region":<east>}, {"name":"shop","slug":"shop","group":<shops>,"tenant":<retail>}]`)
	s.add(kinds.Locations, `[{"name":"floor","slug":"floor","site":<hq>}]`)
	s.add(kinds.Locations, `[{"name":"cage","slug":"cage","site":<hq>,"parent":<floor>}]`)
	s.add(kinds.Racks, `[{"name":"r1","site":<hq>,"location":<cage>,"facility_id":"F1"}, {"name":"r2","site":<shop>}]`)
	s.add(kinds.ClusterTypes, `[{"name":"kvm","slug":"kvm"}]`)
	s.add(kinds.Clusters, `[{"name":"farm","type":<kvm>,"scope_type":"dcim.site","scope_id":<hq>}]`)
	s.add(kinds.VirtualChassis, `[{"name":"stack"}]`)
	s.add(kinds.Devices, `[
		{"name":"sw1","device_type":<Box>,"role":<Edge>,"site":<hq>,"location":<cage>,"rack":<r1>,"position":10,"face":"front"},
		{"name":"sw2","device_type":<Half>,"role":<Router>,"site":<hq>,"tenant":<retail>},
		{"name":"sw3","device_type":<Half>,"role":<Router>,"site":<hq>},
		{"as":"member","device_type":<Box>,"role":<Router>,"site":<shop>,"virtual_chassis":<stack>,"vc_position":2}]`)
	s.add(kinds.VLANs, `[{"vid":10,"name":"mgmt"}, {"vid":20,"name":"till","site":<shop>}]`)
	s.add(kinds.Interfaces, strings.ReplaceAll(`[
		{"device":<sw1>,"name":"a1"}, {"device":<sw1>,"name":"a2"}, {"device":<sw2>,"name":"b1"},
		{"device":<sw2>,"name":"b2","mode":"q-in-q","tagged_vlans":[<mgmt>]}, {"device":<sw2>,"name":"marked","mark_connected":true}]`,
		`"name"`, `"type":"1000base-t","name"`))
	s.add(kinds.Interfaces, `[{"device":<sw1>,"name":"a1.10","type":"virtual","parent":<a1>}]`)
	s.add(kinds.Cables, `[{"as":"patch","a_terminations":[{"object_type":"dcim.interface","object_id":<a1>}],
		"b_terminations":[{"object_type":"dcim.interface","object_id":<b1>}]}]`)
	s.add(kinds.VirtualMachines, `[{"name":"web","site":<hq>,"cluster":<farm>,"vcpus":2,"memory":512}]`)
	s.add(kinds.VMInterfaces, `[{"virtual_machine":<web>,"name":"eth0","mode":"tagged","tagged_vlans":[<mgmt>]}]`)
}
