package world_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

func TestStep(t *testing.T) {
	lab, edge := world.Ref{Kind: kinds.Sites, ID: 1}, world.Ref{Kind: kinds.Sites, ID: 2}
	device, group := world.Ref{Kind: kinds.Devices, ID: 1}, world.Ref{Kind: kinds.VLANGroups, ID: 1}
	voice, remote, added := world.Ref{Kind: kinds.VLANs, ID: 1}, world.Ref{Kind: kinds.VLANs, ID: 2}, world.Ref{Kind: kinds.VLANs, ID: 3}
	trunk, qinq := world.Ref{Kind: kinds.Interfaces, ID: 1}, world.Ref{Kind: kinds.Interfaces, ID: 2}
	before := world.NewState(append(world.DefaultCatalog(), []world.Entry{
		{Ref: lab, Object: world.Object{"name": `"lab"`, "slug": `"lab"`}},
		{Ref: edge, Object: world.Object{"name": `"edge"`, "slug": `"edge"`}},
		{Ref: device, Object: world.Object{"name": `"sw"`, "site": "1", "device_type": "1", "role": "1"}},
		{Ref: group, Object: world.Object{"name": `"g"`, "slug": `"g"`, "scope_type": `"dcim.site"`, "scope_id": "1"}},
		{Ref: voice, Object: world.Object{"vid": "20", "name": `"voice"`, "group": "1"}},
		{Ref: remote, Object: world.Object{"vid": "30", "name": `"remote"`, "site": "2"}},
		{Ref: trunk, Object: world.Object{"device": "1", "name": `"a"`, "type": `"lag"`, "mode": `"tagged"`, "untagged_vlan": "1"}},
		{Ref: qinq, Object: world.Object{"device": "1", "name": `"b"`, "type": `"lag"`, "mode": `"q-in-q"`, "tagged_vlans": "[1]"}},
	}...))
	set := func(ref world.Ref, field string, value world.Value) []world.Delta {
		return []world.Delta{{Ref: ref, Op: world.OpSet, Field: field, Value: value}}
	}
	remove := func(ref world.Ref) []world.Delta { return []world.Delta{{Ref: ref, Op: world.OpDelete}} }
	create := func(fields world.Object) []world.Delta {
		return world.Creation(world.Entry{Ref: added, Object: fields})
	}

	for name, c := range map[string]struct {
		asked []world.Delta
		// want is the changes, or the end of the refusal.
		want string
	}{
		"a list is kept as a set":    {set(trunk, "tagged_vlans", "[1,1]"), "interfaces 1 add tagged_vlans 1;"},
		"any save wipes Q-in-Q":      {set(qinq, "", ""), "interfaces 2 remove tagged_vlans 1;"},
		"a sent list outlives that":  {set(qinq, "tagged_vlans", "[1]"), ""},
		"a deletion clears":          {remove(voice), "interfaces 1 set untagged_vlan null;interfaces 2 remove tagged_vlans 1;vlans 1 delete  ;"},
		"a deletion cascades":        {remove(device), "devices 1 delete  ;interfaces 1 delete  ;interfaces 2 delete  ;"},
		"a cascade can be protected": {remove(lab), "2 objects depend on it"},
		"a bad value":                {set(voice, "vid", "5000"), "vid: Ensure this value is less than or equal to 4094."},
		"a reference to nothing":     {set(trunk, "untagged_vlan", "9"), "using the provided numeric ID: 9"},
		"a missing object":           {set(added, "vid", "5"), "id: Object with ID 3 does not exist"},
		"a missing field":            {create(world.Object{"vid": "5"}), "name: This field is required."},
		"a name that is taken":       {set(edge, "name", `"lab"`), "name: site with this name already exists."},
		"a twin in a group":          {create(world.Object{"vid": "20", "name": `"x"`, "group": "1"}), "VLAN with this Group and VLAN ID already exists."},
		"a twin outside groups":      {create(world.Object{"vid": "30", "name": `"x"`}), `vlans 3 create  ;vlans 3 set name "x";vlans 3 set vid 30;`},
		"another site's VLAN":        {[]world.Delta{{Ref: trunk, Op: world.OpAdd, Field: "tagged_vlans", Value: "2"}}, "or it must be global."},
		"a mode with no room":        {set(qinq, "mode", `"access"`), "Interface mode does not support tagged vlans"},
	} {
		after, err := world.Step(before, c.asked)
		if refusal := new(world.Refusal); errors.As(err, &refusal) {
			if !strings.HasSuffix(err.Error(), c.want) || c.want == "" {
				t.Errorf("%s: %v, want %q", name, err, c.want)
			}
			continue
		}
		var got string
		for _, d := range world.Diff(before, after) {
			_, collection, _ := strings.Cut(string(d.Kind), "/")
			got += fmt.Sprintf("%s %d %s %s %s;", collection, d.ID, d.Op, d.Field, d.Value)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
