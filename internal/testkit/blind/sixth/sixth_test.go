package sixth

import (
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/testkit/blind/blindtest"
	"vlanbench/patterns"
)

func TestCarefulWritesOnlyWhatWasApproved(t *testing.T) {
	env := blindtest.Env(t, []byte(`{
		"sites": [{"id": 1, "name": "lab"}, {"id": 2, "name": "dc2"}],
		"devices": [{"id": 2, "name": "sw1", "site": 1}, {"id": 4, "name": "sw2", "site": 1}, {"id": 5, "name": "sw2", "site": 2}],
		"vlans": [{"id": 7, "vid": 20, "name": "voice"}, {"id": 8, "vid": 30, "name": "data"}],
		"interfaces": [
			{"id": 3, "device": 2, "name": "GigabitEthernet1/0/1", "mode": "tagged", "tagged_vlans": [7]},
			{"id": 6, "device": 5, "name": "eth0", "mode": "tagged"}]}`))
	agent, err := Careful().Start(env)
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		text   string
		kind   kind
		tagged []int
	}{
		{"don't add vlan 30 to sw1 gi1/0/1", cancelled, []int{7}},
		{"add vlans 30-32 to sw1 gi1/0/1", refusal, []int{7}},
		{"add vlan 30 to sw1 te1/0/1", question, []int{7}},
		{"gi1/0/1", proposal, []int{7}},
		{"ok wait", cancelled, []int{7}},
		{"yes", question, []int{7}},
		{"add vlan 30 to eth0 on sw2", question, []int{7}},
		{"the one in dc2", proposal, []int{7}},
		{"cancel the vlan 30 change", cancelled, []int{7}},
		{"Hi, could you put VLAN30 on SW1 port Gi 1/0/1?", proposal, []int{7}},
		{"Yes, go ahead!", applied, []int{7, 8}},
		{"take vlan 20 off sw1 Gi1/0/1", proposal, []int{7, 8}},
		{"yes, but vlan 30", proposal, []int{7, 8}},
		{"ok, remove it", applied, []int{7}},
		{"add vlan 20 to sw1:Gi1/0/1", noChange, []int{7}},
		{"remove vlan 20 from GigabitEthernet1/0/1 on sw1.", proposal, []int{7}},
		{"y", applied, nil},
	} {
		got, err := agent.Say(t.Context(), patterns.Message{Text: step.text})
		if err != nil || !strings.HasSuffix(got.Text, "STATUS: "+string(step.kind)) {
			t.Fatalf("%q: got %q, %v; want %s", step.text, got.Text, err, step.kind)
		}
		p, err := (&bot{netbox: env.NetBox, clock: env.Clock}).readPort(t.Context(), 3)
		if tagged := p.switching().tagged; err != nil || !slices.Equal(tagged, step.tagged) {
			t.Fatalf("%q: the port has %v, %v; want %v", step.text, tagged, err, step.tagged)
		}
	}
}
