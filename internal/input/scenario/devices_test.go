package scenario

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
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
	devices, ports, chassis := inv.All(kinds.Devices), inv.All(kinds.Interfaces), inv.All(kinds.VirtualChassis)
	want := world.Object{
		"device": world.Number(devices[1].ID), "name": `"xe-1/0/0"`, "type": `"10gbase-x-sfpp"`, "lag": world.Number(ports[0].ID),
		"enabled": "false", "mtu": "9216", "label": `"to core"`, "tags": `["Monitored","uplink"]`,
		"custom_fields.circuit": `"R&D"`, "custom_fields.billed": "true", "custom_fields.cost": "12",
	}
	if diff := cmp.Diff(want, inv.Object(ports[1])); diff != "" || inv.Value(ports[0], "custom_fields.circuit") != `"17"` {
		t.Error(diff, inv.Object(ports[0]))
	}
	if diff := cmp.Diff(world.Object{"name": `"stack-1"`, "master": world.Number(devices[0].ID)}, inv.Object(chassis[0])); diff != "" || len(chassis) != 1 {
		t.Error(diff, chassis)
	}
	for i, device := range devices {
		if inv.Follow(device, "virtual_chassis") != chassis[0] || inv.Value(device, "vc_position").Int() != i+1 {
			t.Errorf("member %d is %v", i+1, inv.Object(device))
		}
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
