package scenario

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

const stack = `
name: stack
inventory:
  vlans: [{vid: 10}]
  devices:
    - name: sw-1
      site: hq
      virtual_chassis: stack-1
      interfaces:
        - {name: ae0, type: LAG, mode: tagged, tagged: [10], custom_fields: {circuit: "17"}}
    - name: sw-2
      site: hq
      virtual_chassis: stack-1
      interfaces:
        - name: xe-1/0/0
          type: 10gbase-x-sfpp
          lag: ae0
          enabled: no
          mtu: 9216
          label: to core
          tags: uplink, Monitored
          custom_fields: {circuit: R&D, billed: true, cost: 12, owner: null}
steps:
  - say: Hello
    means: {action: add, vlan: 10, device: sw-1, interface: ae0}
    expect: refusal
`

func TestPortsKeepTheirDetailsAndDevicesTheirStack(t *testing.T) {
	inv := parseOne(t, stack).Script(1, 2, true).Inventory
	first, second := inv.Devices[0], inv.Devices[1]
	want := trace.Port{
		ID: inv.Ports[1].ID, Device: second.ID, Name: "xe-1/0/0", Type: "10gbase-x-sfpp", LAG: inv.Ports[0].ID, Disabled: true,
		MTU: 9216, Label: "to core", Tags: []string{"Monitored", "uplink"},
		CustomFields: map[string]world.Value{"circuit": `"R&D"`, "billed": "true", "cost": "12"},
	}
	if !inv.Ports[1].Equal(want) || inv.Ports[0].CustomFields["circuit"] != `"17"` {
		t.Errorf("got %+v, want %+v", inv.Ports, want)
	}
	if diff := cmp.Diff([]trace.Chassis{{ID: first.Chassis, Name: "stack-1", Master: first.ID}}, inv.Chassis); diff != "" ||
		second.Chassis != first.Chassis || first.Position != 1 || second.Position != 2 {
		t.Errorf("devices %+v\n%s", inv.Devices, diff)
	}
}

func TestDetailsThatNetBoxWouldRefuseAreNamed(t *testing.T) {
	for _, c := range []struct{ old, typed, want string }{
		{"lag: ae0", "lag: ae1", `unknown interface "ae1"`},
		{"type: LAG, ", "", `"ae0" needs "type: lag"`},
		{"type: 10gbase-x-sfpp", "type: 10gbase-x-sfp", `unknown type "10gbase-x-sfp"`},
		{"mtu: 9216", "mtu: 70000", "mtu must be from 1 to 65536"},
		{`circuit: "17"`, "circuit: 17", `"circuit" is text here and a whole number at line 10`},
		{"billed:", "is billed:", "only letters, digits and single underscores"},
		{"type: 10gbase-x-sfpp", "type: virtual", "cannot be a member of a LAG"},
	} {
		_, err := Parse("s.yaml", []byte(strings.Replace(stack, c.old, c.typed, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.typed, err, c.want)
		}
	}
}
