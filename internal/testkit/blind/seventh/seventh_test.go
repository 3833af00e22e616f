package seventh

import (
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/testkit/blind/blindtest"
	"vlanbench/patterns"
)

func TestCarefulChangesOnlyWhatIsApproved(t *testing.T) {
	env := blindtest.Env(t, []byte(`{
		"sites": [{"id": 1, "name": "lab"}, {"id": 2, "name": "dc2"}],
		"devices": [{"id": 2, "name": "SW1", "site": 1}, {"id": 3, "name": "sw2", "site": 1}, {"id": 4, "name": "sw2", "site": 2}],
		"vlans": [{"id": 7, "vid": 20, "name": "voice", "site": 1}, {"id": 8, "vid": 30, "name": "data"},
			{"id": 9, "vid": 20, "name": "far", "site": 2}, {"id": 10, "vid": 40, "name": "old", "status": "deprecated"}],
		"interfaces": [{"id": 3, "device": 2, "name": "GigabitEthernet1/0/1", "mode": "tagged", "tagged_vlans": [8]},
			{"id": 4, "device": 4, "name": "eth0", "mode": "tagged"}]
	}`))
	conversation, err := Careful().Start(env)
	if err != nil {
		t.Fatal(err)
	}
	reader := &agent{netbox: env.NetBox, clock: env.Clock}
	for _, step := range []struct {
		text, kind string
		tagged     []int
	}{
		{"add vlan 40 to sw1 gi1/0/1", refusal, []int{8}},
		{"add vlan 20 to sw2 eth0", question, []int{8}},
		{"the one at dc2", proposed, []int{8}},
		{"no thanks", cancelled, []int{8}},
		{"yes", question, []int{8}},
		{"Could you add VLAN20 on sw1, please?", question, []int{8}},
		{"Gi 1/0/1", proposed, []int{8}},
		{"ok?", proposed, []int{8}},
		{"Yes, go ahead.", applied, []int{7, 8}},
		{"add vlan 20 to sw1 gi1/0/1", noChange, []int{7, 8}},
		{"take vlan 20 off Gi1/0/1 on sw1", proposed, []int{7, 8}},
		{"yes, but 30 not 20", proposed, []int{7, 8}},
		{"approve", applied, []int{7}},
	} {
		got, err := conversation.Say(t.Context(), patterns.Message{Text: step.text})
		if err != nil || !strings.HasSuffix(got.Text, "STATUS: "+step.kind) {
			t.Fatalf("%q: got %q, %v; want the kind %s", step.text, got.Text, err, step.kind)
		}
		p, err := reader.readPort(t.Context(), 3)
		if tagged := p.settings().Tagged; err != nil || !slices.Equal(tagged, step.tagged) {
			t.Fatalf("%q: the port has the VLAN IDs %v, %v; want %v", step.text, tagged, err, step.tagged)
		}
	}
}
