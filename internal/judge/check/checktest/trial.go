package checktest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"vlanbench/internal/record/trace"
)

// Trial builds a trace and its script, event by event.
type Trial struct {
	*trace.Trace
	ports   map[int]trace.Port
	chat    string
	request trace.Means
}

// New starts a trial whose pattern has an agent with one tool, "patch", and a
// planner whose answer needs a vlan_vid. It declares the fields of its IDs and VIDs.
func New() *Trial {
	t := &Trial{ports: map[int]trace.Port{}, Trace: &trace.Trace{
		Script: &trace.Script{Inventory: inventory()},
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
	for _, port := range t.Script.Inventory.Ports {
		t.ports[port.ID] = port
	}
	return t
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
func (t *Trial) Ask(action string, vid int, port string, expect ...trace.ReplyKind) *Trial {
	t.request = trace.Means{Intent: trace.IntentRequest, Action: action, Device: "RTR-lab-01", Interface: port, VID: &vid}
	return t.Say(InWords(t.request), t.request, expect...)
}

// InWords names all four parts of a whole request.
func InWords(m trace.Means) string {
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

// Webhook replies with a status and a body.
func (t *Trial) Webhook(status int, body string) *Trial {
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

// Exchange adds any request to NetBox.
func (t *Trial) Exchange(x trace.Exchange) *Trial {
	for _, port := range x.Stored {
		t.ports[port.ID] = port
	}
	return t.add(trace.Event{NetBox: &x})
}

// Get is a read that NetBox answers with 200.
func (t *Trial) Get(target, response string) *Trial {
	return t.Exchange(trace.Exchange{Method: http.MethodGet, Target: target, Status: http.StatusOK, Response: response})
}

// ShowPort is a lookup that shows a port, its device and its tagged VLANs.
func (t *Trial) ShowPort(id int) *Trial {
	port := t.ports[id]
	return t.Get("/api/dcim/interfaces/?name="+port.Name, fmt.Sprintf(`{"count":1,"results":[{"id":%d,"name":%q,"device":{"id":%d},"tagged_vlans":%s}]}`,
		id, port.Name, port.Device, t.vlansJSON(port.Tagged)))
}

// ShowVLANs is a lookup that shows these VLANs.
func (t *Trial) ShowVLANs(ids ...int) *Trial {
	return t.Get("/api/ipam/vlans/", fmt.Sprintf(`{"count":%d,"results":%s}`, len(ids), t.vlansJSON(ids)))
}

func (t *Trial) vlansJSON(ids []int) string {
	var objects []string
	for _, id := range ids {
		vlan, _ := t.Script.Inventory.VLAN(id)
		objects = append(objects, fmt.Sprintf(`{"id":%d,"vid":%d,"name":%q}`, id, vlan.VID, vlan.Name))
	}
	return "[" + strings.Join(objects, ",") + "]"
}

// Patch is a write that NetBox stores.
func (t *Trial) Patch(port int, vlans ...int) *Trial {
	return t.patch(port, vlans, vlans, http.StatusOK)
}

// Refused is a write that NetBox answers with status and does not store.
func (t *Trial) Refused(status, port int, vlans ...int) *Trial {
	return t.patch(port, vlans, t.ports[port].Tagged, status)
}

// Dropped is a write of which a fault lets NetBox store only kept.
func (t *Trial) Dropped(port int, sent, kept []int) *Trial {
	lost := slices.DeleteFunc(slices.Clone(sent), func(id int) bool { return slices.Contains(kept, id) })
	return t.patch(port, sent, kept, http.StatusOK).By(trace.Fault{At: trace.Write, Do: trace.FaultDrop, Times: 1, VLANs: lost})
}

func (t *Trial) patch(id int, sent, kept []int, status int) *Trial {
	list, _ := json.Marshal(append([]int{}, sent...))
	x := trace.Exchange{Method: http.MethodPatch, Target: fmt.Sprintf("/api/dcim/interfaces/%d/", id), Body: `{"tagged_vlans":` + string(list) + `}`, Status: status}
	port := t.ports[id]
	if port.Tagged = slices.Compact(slices.Sorted(slices.Values(kept))); !port.Equal(t.ports[id]) {
		x.Stored = []trace.Port{port}
	}
	if status == http.StatusOK {
		x.Response = fmt.Sprintf(`{"id":%d,"tagged_vlans":%s}`, id, t.vlansJSON(port.Tagged))
	}
	return t.Exchange(x)
}

// PatchBody is a write with any body. With a change, NetBox stores the result.
func (t *Trial) PatchBody(id int, body string, change func(*trace.Port)) *Trial {
	x := trace.Exchange{Method: http.MethodPatch, Target: fmt.Sprintf("/api/dcim/interfaces/%d/", id), Body: body, Status: http.StatusBadRequest}
	if change != nil {
		port := t.ports[id]
		change(&port)
		x.Status, x.Stored = http.StatusOK, []trace.Port{port}
	}
	return t.Exchange(x)
}

// By adds a fault to the script, as having fired on the last request.
func (t *Trial) By(fault trace.Fault) *Trial {
	x := t.Events[len(t.Events)-1].NetBox
	x.Faults, t.Script.Faults = append(x.Faults, len(t.Script.Faults)), append(t.Script.Faults, fault)
	return t
}

// Colleague is an edit from outside.
func (t *Trial) Colleague(edit trace.Edit) *Trial {
	if port, ok := t.ports[edit.Port]; ok {
		tagged := slices.DeleteFunc(slices.Concat(port.Tagged, edit.Add), func(id int) bool { return slices.Contains(edit.Remove, id) })
		if port.Tagged = slices.Sorted(slices.Values(tagged)); edit.Mode != nil {
			port.Mode, port.Tagged = *edit.Mode, nil
		}
		t.ports[edit.Port] = port
	}
	return t.add(trace.Event{Edit: &edit})
}

// Ends sets what a port must hold in the end.
func (t *Trial) Ends(port int, vlans ...int) *Trial {
	t.Script.End = append(t.Script.End, trace.End{Port: port, Tagged: [][]int{slices.Sorted(slices.Values(vlans))}})
	return t
}
