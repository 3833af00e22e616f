package fakenetbox_test

import (
	"fmt"
	"strings"
	"testing"

	"vlanbench/fakenetbox"
)

// The conformance suite holds these answers against a real NetBox.
func TestPlacesCablesAndMachines(t *testing.T) {
	end := func(port int) string { return fmt.Sprintf(`[{"object_type":"dcim.interface","object_id":%d}]`, port) }
	inventory, err := fakenetbox.Load([]byte(`{
		"regions": [{"id":1,"name":"us"}, {"id":2,"name":"east","parent":1}],
		"sites": [{"id":1,"name":"hq","region":2}, {"id":2,"name":"shop"}],
		"racks": [{"id":1,"name":"r1","site":1}],
		"virtual_chassis": [{"id":1,"name":"stack"}],
		"devices": [{"id":1,"name":"sw","site":1,"rack":1,"position":10,"face":"front"}, {"id":2,"site":1,"virtual_chassis":1,"vc_position":2}],
		"interfaces": [{"id":1,"device":1,"name":"a","tags":["port:uplink"]}, {"id":2,"device":2,"name":"b"}, {"id":3,"device":2,"name":"c"}],
		"cables": [{"id":1,"a_terminations":` + end(1) + `,"b_terminations":` + end(2) + `}],
		"cluster_types": [{"id":1,"name":"kvm"}],
		"clusters": [{"id":1,"name":"farm","type":1,"scope_type":"dcim.site","scope_id":2}]}`))
	if err != nil {
		t.Fatal(err)
	}
	server, err := fakenetbox.New(inventory, fakenetbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ method, target, body, want string }{
		{"GET", "extras/tags/?fields=slug", "", `[{"slug":"portuplink"}]`},
		{"GET", "dcim/sites/?region=us&fields=name", "", `[{"name":"hq"}]`},
		{"GET", "dcim/regions/1/?fields=site_count", "", `{"site_count":1}`},
		{"GET", "dcim/devices/?fields=display", "", `[{"display":"sw"},{"display":"stack:2"}]`},
		{"PATCH", "dcim/devices/2/", `{"rack":1,"position":10.5,"face":"rear"}`, "U10.5 is already occupied"},
		{"PATCH", "dcim/devices/2/", `{"rack":1,"position":11,"face":"rear"}`, `"position":11.0`},
		{"PATCH", "dcim/racks/1/", `{"site":2}`, `"device_count":2`},
		{"GET", "dcim/devices/?site=shop", "", `"count":2`},
		{"POST", "dcim/cables/", `{"a_terminations":` + end(3) + `,"b_terminations":` + end(1) + `}`, "dcim.interface 1: cable 1"},
		{"GET", "dcim/interfaces/?connected=true&fields=cable_end", "", `[{"cable_end":"A"},{"cable_end":"B"}]`},
		{"DELETE", "dcim/devices/1/", "", ""},
		{"GET", "dcim/interfaces/2/?fields=link_peers,_occupied", "", `{"link_peers":[],"_occupied":true}`},
		{"POST", "virtualization/virtual-machines/", `{"name":"web","cluster":1}`, `"slug":"shop"`},
	} {
		if got := send(server, c.method, "/api/"+c.target, c.body); !strings.Contains(got.Body.String(), c.want) {
			t.Errorf("%s %s %s: got %d %s, want %s", c.method, c.target, c.body, got.Code, got.Body, c.want)
		}
	}
}
