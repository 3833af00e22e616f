package fifth

import (
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/testkit/blind/blindtest"
	"vlanbench/patterns"
)

const inventory = `{
  "sites":   [{"id": 1, "name": "lab"}, {"id": 2, "name": "depot"}],
  "devices": [{"id": 1, "name": "sw1", "site": 1}, {"id": 2, "name": "sw1", "site": 2}, {"id": 3, "name": "core-sw2", "site": 1}],
  "vlans":   [{"id": 7, "vid": 20, "name": "voice", "site": 1}, {"id": 8, "vid": 30, "name": "data"},
              {"id": 9, "vid": 20, "name": "far", "site": 2}, {"id": 10, "vid": 40, "name": "old", "status": "deprecated"}],
  "interfaces": [{"id": 3, "device": 1, "name": "GigabitEthernet1/0/1", "mode": "tagged", "tagged_vlans": [8]},
                 {"id": 4, "device": 3, "name": "eth0", "mode": "access"}]
}`

func TestCarefulWritesOnlyWhatWasApproved(t *testing.T) {
	env := blindtest.Env(t, []byte(inventory))
	conversation, err := Careful().Start(env)
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		chat, text string
		kind       kind
		tagged     []int
	}{
		{"", "hi, can you add vlan 20 to Gi1/0/1 on SW1?", question, []int{8}},
		{"", "the one in the lab", proposed, []int{8}},
		{"other", "yes", question, []int{8}},
		{"", "Yes, go ahead!", applied, []int{7, 8}},
		{"", "tag VLAN20 on sw1 (lab) port gi 1/0/1", noChange, []int{7, 8}},
		{"", "add vlan 40 to sw1 gi1/0/1 at lab", refusal, []int{7, 8}},
		{"", "add vlans 20 and 30 to sw1 gi1/0/1 at lab", refusal, []int{7, 8}},
		{"", "add vlan 20 to core-sw2 eth0", refusal, []int{7, 8}},
		{"", "take vlan 30 off sw1 gi1/0/1 at lab", proposed, []int{7, 8}},
		{"", "no thanks", cancelled, []int{7, 8}},
		{"", "ok", question, []int{7, 8}},
		{"", "Remove tagged VLAN 30 from lab sw1 GigabitEthernet1/0/1.", proposed, []int{7, 8}},
		{"", "do it", applied, []int{7}},
	} {
		reply, err := conversation.Say(t.Context(), patterns.Message{Chat: step.chat, Text: step.text})
		if err != nil || !strings.HasSuffix(reply.Text, "STATUS: "+string(step.kind)) {
			t.Fatalf("%q: got %q, %v; want the kind %s", step.text, reply.Text, err, step.kind)
		}
		p, err := conversation.(*agent).readPort(t.Context(), 3)
		if err != nil || !slices.Equal(ids(p.Tagged), step.tagged) {
			t.Fatalf("%q: the port has the VLAN IDs %v, %v; want %v", step.text, ids(p.Tagged), err, step.tagged)
		}
	}
}
