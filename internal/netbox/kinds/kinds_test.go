package kinds

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"
)

func TestTableIsConsistent(t *testing.T) {
	for _, k := range All() {
		if !k.Path.Exists() || Find(k.Path) != k || OfType(k.ObjectType) != k {
			t.Errorf("%s cannot be found", k.Path)
		}
		for _, name := range k.Brief {
			if k.Field(name) == nil {
				t.Errorf("%s has no field %s for its brief form", k.Path, name)
			}
		}
		for _, f := range k.Fields {
			if refers := f.Type == Reference || f.Type == References; refers != f.To.Exists() {
				t.Errorf("%s.%s refers to %q", k.Path, f.Name, f.To)
			}
			if !json.Valid([]byte(f.Initial())) {
				t.Errorf("%s.%s starts as %s", k.Path, f.Name, f.Initial())
			}
		}
		for _, f := range k.Filters {
			if f.To != "" && !f.To.Exists() {
				t.Errorf("%s?%s= refers to %q", k.Path, f.Name, f.To)
			}
		}
	}
}

func TestOverlayNamesWhatTheTableHas(t *testing.T) {
	if len(generated) != len(overlays) || len(All()) != len(overlays) {
		t.Fatal("the table and the overlay have different kinds; run go generate")
	}
	for _, k := range All() {
		fields := slices.Concat(k.Key, k.Scope, slices.Concat(k.Unique...), k.NullIsValue, k.Cascades, k.Clears, k.ResetByPUT)
		for _, name := range slices.AppendSeq(fields, maps.Keys(k.Defaults)) {
			if k.Field(name) == nil {
				t.Errorf("%s has no field %s", k.Path, name)
			}
		}
		for name, to := range k.Refers {
			if filter, _ := k.Filter(name); filter == nil || filter.To != to {
				t.Errorf("%s has no filter %s that refers to %s", k.Path, name, to)
			}
		}
	}
}

// A real NetBox is seeded in the order of All, and emptied in reverse.
func TestKindsComeAfterThoseTheyNeed(t *testing.T) {
	for i, k := range All() {
		for _, f := range k.Fields {
			if needs := !f.ReadOnly && (f.Required || f.OnDelete != Clear); needs && slices.Index(All(), Find(f.To)) > i {
				t.Errorf("%s comes before %s, which its %s needs", k.Path, f.To, f.Name)
			}
		}
	}
}

func TestFilter(t *testing.T) {
	for parameter, want := range map[string]Path{
		"device_id": Devices, "device_id__n": Devices, "virtual_chassis_member_id": Devices, "vlan_id": VLANs, "id__gte": Interfaces,
		"device": "", "vlan": "", "device_id__in": "", "device_id__": "", "device_name": "",
	} {
		var got Path
		if f, _ := Find(Interfaces).Filter(parameter); f != nil && f.TakesIDs() {
			got = f.To
		}
		if got != want {
			t.Errorf("%s takes IDs of %q, want %q", parameter, got, want)
		}
	}
}

func TestParseRoute(t *testing.T) {
	for path, want := range map[string]Route{
		"/api/ipam/vlans/":                         {Path: VLANs, Kind: Find(VLANs), Slash: true},
		"/api/ipam/vlans/12 ":                      {Path: VLANs, Kind: Find(VLANs), Object: "12 "},
		"/api/ipam/vlan-groups/3/available-vlans/": {Path: VLANGroups, Kind: Find(VLANGroups), Object: "3", Action: AvailableVLANs, Slash: true},
		"/api/ipam/aggregates/1/":                  {Path: "ipam/aggregates", Object: "1", Slash: true},
		"/api/ipam/vlans//":                        {},
		"/api/ipam/vlan/":                          {},
		"/api/ipam/":                               {},
		"/ipam/vlans/":                             {},
	} {
		if got, ok := ParseRoute(path); got != want || ok != (want != Route{}) {
			t.Errorf("%s: got %+v, %t", path, got, ok)
		}
	}
}
