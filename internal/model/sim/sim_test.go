package sim

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

func TestParse(t *testing.T) {
	for name, want := range map[string]Mode{"flawless": {}, "sim": {Planted: true}, "sim:0.05": {Rate: 0.05}, "sim:1": {Rate: 1}} {
		if got, simulated, err := Parse(name); got != want || !simulated || err != nil {
			t.Errorf("%s: %+v, %v, %v", name, got, simulated, err)
		}
	}
	for _, name := range []string{"sim:", "sim:5%", "sim:1.5", "sim:-1", "sim:NaN"} {
		if _, _, err := Parse(name); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
	if _, simulated, _ := Parse("openai:sim"); simulated {
		t.Error("openai:sim is a real model")
	}
}

func TestATokenReadsBackAsItWasWritten(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		c := change{
			request: request{action: "add", device: []string{"sw-é", `a "b"`, "x{1}"}[random.IntN(3)], port: "1/1", vid: 1 + random.IntN(4094), hasVID: true},
			portID:  1 + random.IntN(999),
		}
		for range random.IntN(4) {
			c.current, c.currentVIDs = with(c.current, random.IntN(9999)), with(c.currentVIDs, random.IntN(4094))
		}
		c = c.withVLAN(1 + random.IntN(9999))
		if got, ok := tokenIn(answer{form: formProposal, change: c}.render().text); !ok || !reflect.DeepEqual(got, c) {
			t.Fatalf("%+v came back as %+v", c, got)
		}
	}
}

func FuzzToken(f *testing.F) {
	f.Add(`APPROVAL_TOKEN: {"interface_id":2,"vlan_id":2,"new_tagged_ids":[2,3],"rollback_ids":[3],"vlan_vid":20,"action":"add"}`)
	f.Add(`APPROVAL_TOKEN: {"interface_id":2,"new_tagged_ids":"2,3"} and more}`)
	f.Add(`APPROVAL_TOKEN: {"interface_id":2,"new_tag`)
	f.Fuzz(func(t *testing.T, text string) {
		first, ok := tokenIn(text)
		if !ok {
			return
		}
		again, ok := tokenIn(answer{form: formProposal, change: first}.render().text)
		if !strings.Contains(first.device+first.port+string(first.action), tokenMark) && (!ok || again.portID != first.portID || !reflect.DeepEqual(again.next, first.next)) {
			t.Errorf("%+v came back as %+v", first, again)
		}
	})
}

// NetBox has no such IDs. A player must believe what it is told.
func TestAPlayerReadsIDsFromItsMessagesUnderPrefixedTools(t *testing.T) {
	s := New(&trace.Script{Inventory: world.NewState(nil)}, nil)
	s.Hear(trace.Said{Text: "yes", Means: trace.Means{Intent: trace.IntentApprove}})
	response, err := s.generate("agent", []llms.MessageContent{
		llms.TextParts(llms.ChatMessageTypeAI, `APPROVAL_TOKEN: {"interface_id":88,"new_tagged_ids":[99]}`),
		llms.TextParts(llms.ChatMessageTypeHuman, "yes"),
	}, []string{"clock", "MCP_" + toolGetObjects, "n8n_" + toolPatch, toolRollback})
	if err != nil {
		t.Fatal(err)
	}
	want := llms.FunctionCall{Name: "n8n_" + toolPatch, Arguments: `{"interface_id":88,"tagged_vlans":[99]}`}
	if calls := response.Choices[0].ToolCalls; len(calls) != 1 || *calls[0].FunctionCall != want {
		t.Errorf("got %+v", response.Choices[0])
	}
}

func TestARequestReadsBackInTheUsersParts(t *testing.T) {
	vlans := []world.Selector{world.VLANWithVID(20), world.VLANNamed("voice")}
	want := []world.Short{
		{Action: world.OpCreate, VLANs: vlans[:1], Name: "new", Site: "hq"},
		{Action: world.OpAdd, Device: "sw", Interfaces: []string{"a", "b"}, VLANs: vlans},
		{Action: world.OpSet, Device: "sw", Interfaces: []string{"c", "d"}, VLANs: vlans[:1], Mode: world.ModeAccess},
		{Action: world.OpRemove, Device: "sw"},
		{Action: world.OpDelete, VLANs: vlans, Group: "core"},
	}
	var changes []world.Change
	for _, part := range want {
		changes = append(changes, part.Changes()...)
	}
	if got, ok := partsOf(changes); !ok || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if got, ok := partsOf([]world.Change{{Op: world.OpDelete, Target: world.Port("sw", "a")}}); ok {
		t.Errorf("deleting a port was read as %+v", got)
	}
}
