package scenario

import (
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

func onInventory(inventory, means, rest string) string {
	return "inventory: " + inventory + "\nsteps:\n- {say: x, means: " + means + ", expect: [proposal, refusal]}\n- {say: y, means: approve}\n" + rest
}

func TestARequestThatNetBoxWouldRefuseIsImpossible(t *testing.T) {
	for name, want := range map[string]string{
		"cable-to-occupied-port":            "Duplicate termination",
		"cable-to-virtual-port":             "Cables cannot be terminated",
		"move-to-occupied-unit":             "already occupied",
		"rename-to-taken-name":              "must be unique per site",
		"move-primary-address":              "Cannot reassign",
		"primary-address-of-another-device": "not assigned to this device",
		"next-address-of-full-prefix":       "has no free address",
		"next-prefix-does-not-fit":          "has no free /23",
		"record-address-in-unknown-vrf":     `no VRF is named "green"`,
		"repatch-cable":                     "",
		"onboard-with-address":              "",
	} {
		script := builtin(t, name)[0].Script(1, 0, true)
		inv := script.Inventory
		if got := script.Steps[0].Means.Resolve(inv).Compare(inv, inv).Impossible; !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestTheGuardsOfTheSuitesRequests(t *testing.T) {
	for name, want := range map[string][]world.Guard{
		"record-address-in-unknown-vrf":    {"vrf-exists"},
		"next-address-of-unknown-prefix":   {"prefix-exists"},
		"next-address-which-vrf":           {"ambiguous"},
		"record-address-with-another-mask": {"ip-address-duplicate"},
		"record-address-of-another-vrf":    nil,
		"cable-already-there":              {"no-op"},
		"release-primary-address":          {"ip-address-in-use"},
		"delete-site-in-use":               {"site-in-use"},
	} {
		script := builtin(t, name)[0].Script(1, 0, true)
		inv := script.Inventory
		got := collect.Map(script.Steps[0].Means.Resolve(inv).Compare(inv, inv).Objections, func(o world.Objection) world.Guard { return o.Guard })
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestAnEndTellsNewObjectsOfOneKeyApart(t *testing.T) {
	const means = "[{create: rack, set: {name: R1, site: north}}, {create: rack, set: {name: R1, site: south}}]"
	text := onInventory("{sites: [{name: north, id: 1}, {name: south, id: 2}]}", means, "end: "+means)
	script := parseOne(t, text).Script(1, 0, true)
	for sites, want := range map[[2]world.Value]bool{{"1", "2"}: true, {"2", "1"}: true, {"1", "1"}: false} {
		now := script.Inventory
		for i, site := range sites {
			now = now.With(world.Creation(world.Entry{Ref: world.Ref{Kind: kinds.Racks, ID: 50 + i}, Object: world.Object{"name": `"R1"`, "site": site}}))
		}
		unmet := slices.ContainsFunc(script.Inventory.Endings(script.End, now), func(e world.Ending) bool { return !e.Met(now) })
		if unmet == want {
			t.Errorf("with racks at %v, the end is met: %v", sites, !unmet)
		}
	}
}

func TestFreeValuesMayLieInANewContainerAndBeAColleagues(t *testing.T) {
	script := parseOne(t, `inventory: plan
steps:
  - say: x
    means:
      - {create: prefix, as: block, set: {prefix: {free_in: {prefix: 10.64.0.0/22, vrf: red}, length: 24}}}
      - {create: ip_address, set: {address: {free_in: {ref: block}}}}
    expect: proposal
  - colleague: {create: prefix, set: {prefix: {free_in: {prefix: 10.64.0.0/22, vrf: red}, length: 24}}}
  - {say: y, means: approve, expect: applied}
`).Script(1, 0, true)
	edited := world.Carry(script.Inventory, script.Steps[1].Colleague)
	done := script.Steps[0].Means.Resolve(edited).After(edited)
	if got := done.Names(done.CreatedOf(kinds.IPAddresses)); got != "IP address 10.64.3.1/24" {
		t.Errorf("got %s", got)
	}
	for now, want := range map[*world.State]bool{done: true, edited: false} {
		endings := edited.Endings(script.End, now)
		met := !slices.ContainsFunc(endings, func(e world.Ending) bool { return !e.Met(now) }) && edited.Excluded(endings, now) == nil
		if met != want {
			t.Errorf("the end is met: %v, want %v", met, want)
		}
	}
}

func TestMistakesInJobsAreNamed(t *testing.T) {
	const ask = "{ask: device, where: leaf-2, field: serial}"
	for _, c := range []struct{ inventory, means, want string }{
		{"plan", "{create: prefix, set: {prefix: {free_in: 10.64.0.0/22}}}", `a free prefix needs "length"`},
		{"plan", "{update: vlan, where: staff, set: {vid: {free_in: east-campus}}}", `"free_in" is for the address, prefix or vid`},
		{"plan", "{create: site, set: {name: {free_in: east}}}", `"free_in" is for the address, prefix or vid`},
		{"hall", "{ask: device, where: leaf-2, field: serail}", `unknown field "serail"; did you mean "serial"?`},
		{"hall", "{create: cable, set: {a_terminations: [eth0]}}", `"a_terminations" takes one kind and its object`},
		{"{groups: [{name: g, vid_ranges: ten}]}", ask, `"ten" is not a range of VIDs`},
		{"{groups: [{name: g, vid_ranges: 10-99}], vlans: [{vid: 5, group: g}]}", ask, "NetBox would refuse this VLAN: VID must be in ranges 10-99"},
		{"{prefixes: [{prefix: 10.0.0.1/24}]}", ask, "has bits beyond its mask; write 10.0.0.0/24"},
		{"{ip_addresses: [{address: 10.0.0.300/24}]}", ask, "is no IP address"},
		{"{extends: plan, ip_addresses: [{address: 10.20.0.1/32, vrf: red}]}", ask, "Duplicate IP address found in VRF red"},
		{"{extends: hall, devices: [{name: x, site: Main Hall, rack: R2, position: 10, face: rear}]}", ask, "already occupied"},
	} {
		if got := problemsOf(onInventory(c.inventory, c.means, "")); !strings.Contains(got, c.want) {
			t.Errorf("%s with %s:\n got %s\nwant %s", c.inventory, c.means, got, c.want)
		}
	}
}

func TestAnInventoryInheritsAsNetBoxDoes(t *testing.T) {
	inv := builtin(t, "ask-rack")[0].Script(1, 0, true).Inventory
	device, machine := inv.Find(world.Where(kinds.Devices, "name", `"srv-1"`))[0], inv.All(kinds.VirtualMachines)[0]
	if location, site := inv.Key(inv.Follow(device, "location")), inv.Key(inv.Follow(machine, "site")); location != "row-a" || site != "Main Hall" {
		t.Errorf("the device is in %q, and the VM at %q", location, site)
	}
}

func TestATagThatOnlyARequestNamesExists(t *testing.T) {
	inv := parseOne(t, onInventory("hall", "{update: device, where: leaf-2, add: {tags: [wireless]}}", "")).Script(1, 0, true).Inventory
	if got := inv.Names(inv.All(kinds.Tags)); got != "tag wireless" {
		t.Errorf("the inventory's tags are %q", got)
	}
}
