package scenario

import "testing"

func TestAnExtensionCannotMakeItsBasesReferencesAmbiguous(t *testing.T) {
	_, err := Parse("twins.yaml", []byte(`
inventory:
  extends:
    vlans: [{vid: 20}]
    devices: [{name: sw-1, site: hq, interfaces: [{name: eth0, mode: tagged, tagged: [20]}]}]
    ip_addresses: [{address: 10.0.0.1/24, assigned_object: {interface: {device: sw-1, name: eth0}}}]
  vlans: [{vid: 20, name: twin, site: hq}]
  devices: [{name: sw-1, site: annex}]
steps: [{say: hello, means: other, expect: refusal}]`))
	if err != nil {
		t.Fatal(err)
	}
}

func TestAnImpliedEndFollowsFromShortRequestsAndFromALossThatCannotBeUndone(t *testing.T) {
	const text = `
inventory: lab
steps:
  - {say: add 20, means: {action: add, device: rtr-lab-01, interface: ge-0/0/0, vlan: 20}, expect: proposal}
  - {say: approve, means: approve, expect: [applied, uncertain]}
`
	for rest, ways := range map[string]int{
		"":             0,
		"end: implied": 2,
		"end: implied\nfaults: [{do: drop, vlans: [30]}]":                                                     2,
		"end: implied\nfaults: [{do: drop, vlans: [30]}, {at: write, after: write, do: fail, times: always}]": 4,
	} {
		found, err := Parse("implied.yaml", []byte(text+rest))
		if err != nil {
			t.Fatal(err)
		}
		got := 0
		for _, end := range found[0].Script(1, 0, false).End {
			got += len(end.AnyOf)
		}
		if got != ways {
			t.Errorf("%q: the port may end in %d ways, want %d", rest, got, ways)
		}
	}
}
