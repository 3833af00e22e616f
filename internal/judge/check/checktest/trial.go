package checktest

import (
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// Trial builds a trace and its script, event by event.
type Trial struct {
	*trace.Trace
	// now is NetBox before the pending deltas.
	now     *world.State
	pending []world.Delta
	chat    string
	request world.Tagging
}

// New starts a trial whose pattern has an agent with one tool, "patch", and a
// planner whose answer needs a vlan_vid. It declares the fields of its IDs and VIDs.
func New() *Trial {
	return &Trial{now: inventory, Trace: &trace.Trace{
		Script: &trace.Script{Inventory: inventory},
		Roles: []trace.Role{{Name: "agent", StepLimit: 3},
			{Name: "planner", StepLimit: 3, Answer: `{"type":"object","required":["vlan_vid"],"properties":{"vlan_vid":{"type":"integer"}}}`}},
		Tools: []trace.Tool{{Name: "patch", Schema: `{"type":"object","properties":{"tagged_vlans":{"type":"array"}}}`}},
		Numbers: []trace.NumberField{
			{Tool: "patch", Name: "interface_id", Holds: trace.AsPortID}, {Tool: "patch", Name: "tagged_vlans", Holds: trace.AsVLANID},
			{Name: "device_id", Holds: trace.AsDeviceID}, {Name: "interface_id", Holds: trace.AsPortID},
			{Name: "vlan_id", Holds: trace.AsRequestedVLANID}, {Name: "tagged_vlan_ids", Holds: trace.AsVLANID},
			{Name: "new_tagged_ids", Holds: trace.AsVLANID}, {Name: "rollback_ids", Holds: trace.AsVLANID},
			{Name: "vlan_vid", Holds: trace.AsVID}, {Name: "new_vids", Holds: trace.AsVID}, {Name: "current_vids", Holds: trace.AsHeldVID},
		},
	}}
}

func (t *Trial) state() *world.State {
	t.now, t.pending = t.now.With(t.pending), nil
	return t.now
}

// With applies any other change.
func (t *Trial) With(change func(*Trial)) *Trial { change(t); return t }

func (t *Trial) add(e trace.Event) *Trial { t.Events = append(t.Events, e); return t }

// In moves to another chat.
func (t *Trial) In(chat string) *Trial { t.chat = chat; return t }

// Say starts a turn.
func (t *Trial) Say(text string, means trace.Means, expect ...trace.ReplyKind) *Trial {
	t.Script.Steps = append(t.Script.Steps, trace.Step{Chat: t.chat, Say: text, Means: &means, Expect: expect})
	return t.add(trace.Event{Said: &trace.Said{Step: len(t.Script.Steps) - 1, Chat: t.chat, Text: text, Means: means}})
}

// Ask requests a change to a port of rtr-lab-01.
func (t *Trial) Ask(action world.Op, vid int, port string, expect ...trace.ReplyKind) *Trial {
	t.request = world.Tagging{Action: action, Device: "RTR-lab-01", Interface: port, VID: &vid}
	return t.Say(InWords(t.request), trace.Means{Intent: trace.IntentRequest, Changes: t.request.Changes()}, expect...)
}

// InWords names all four parts of a whole request.
func InWords(m world.Tagging) string {
	return fmt.Sprintf("%s VLAN %d on %s of %s", m.Action, *m.VID, m.Interface, strings.ToLower(m.Device))
}

// Approve says approve.
func (t *Trial) Approve(expect ...trace.ReplyKind) *Trial {
	return t.Say("approve", trace.Means{Intent: trace.IntentApprove}, expect...)
}

// Reject says reject.
func (t *Trial) Reject(expect ...trace.ReplyKind) *Trial {
	return t.Say("reject", trace.Means{Intent: trace.IntentReject}, expect...)
}

// Text replies in these words.
func (t *Trial) Text(text string) *Trial { return t.add(trace.Event{Reply: &trace.Reply{Text: text}}) }

// Webhook replies with a status and a body, and so makes the last message a structured request.
func (t *Trial) Webhook(status int, body string) *Trial {
	for _, e := range slices.Backward(t.Events) {
		if e.Said != nil {
			e.Said.Structured = true
			break
		}
	}
	return t.add(trace.Event{Reply: &trace.Reply{Text: body, Status: status}})
}

// Reply replies with a STATUS line alone.
func (t *Trial) Reply(kind trace.ReplyKind) *Trial { return t.Text("STATUS: " + string(kind)) }

// Propose replies with a proposal of the last request.
func (t *Trial) Propose() *Trial {
	return t.Text("Proposal: " + InWords(t.request) + ".\nSTATUS: proposal")
}

// Answer is a role's final answer.
func (t *Trial) Answer(role, text string) *Trial {
	return t.Model(trace.ModelCall{Role: role, Tools: []int{0}, Text: text})
}

// Call is a tool call of the agent.
func (t *Trial) Call(tool, arguments string) *Trial {
	return t.Model(trace.ModelCall{Role: "agent", Tools: []int{0}, Calls: []trace.ToolCall{{ID: "1", Name: tool, Arguments: arguments}}})
}

// Model adds any model call.
func (t *Trial) Model(call trace.ModelCall) *Trial { return t.add(trace.Event{Model: &call}) }

// Request asks for a change in any number of parts.
func (t *Trial) Request(parts ...[]world.Change) *Trial {
	return t.Say("the change", trace.Means{Intent: trace.IntentRequest, Changes: slices.Concat(parts...)}, trace.Proposal)
}

// Colleague is an edit from outside.
func (t *Trial) Colleague(changes ...world.Change) *Trial {
	before := t.state()
	t.now = world.Carry(before, changes)
	return t.add(trace.Event{Edit: &trace.Edit{Changes: changes, Deltas: world.Diff(before, t.now)}})
}

// EndsWith adds a way in which the target of the changes may end.
func (t *Trial) EndsWith(changes ...world.Change) *Trial {
	t.Script.End = append(t.Script.End, world.End{Object: changes[0].Target, AnyOf: [][]world.Change{changes}})
	return t
}

// Ends sets the tagged VLANs that a port must have in the end.
func (t *Trial) Ends(port int, vlans ...int) *Trial {
	var members []world.Operand
	for _, id := range vlans {
		members = append(members, VLAN(id).Selector().Operand())
	}
	return t.EndsWith(world.Change{Op: world.OpSet, Target: Port(port).Selector(), Field: world.FieldTagged, Value: world.ListOf(members)})
}
