package sim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// verify plays the agent that reads a port again after a write.
func verify(v *view) answer {
	task := document(v.input)
	c := change{request: request{action: world.Op(task.Get("action").Str), vid: int(task.Get("vlan_vid").Int())}, portID: int(task.Get("interface_id").Int())}
	lookup, made := v.lastTo(toolGetByID)
	if !made {
		return answer{form: formReadPort, change: c}
	}
	port := unwrapped(lookup.result)
	if !port.Get("tagged_vlans").Exists() {
		return answer{form: formVerified, text: "The interface could not be read.", stopped: true}
	}
	return answer{form: formVerified, yes: c.shownBy(port), text: "I compared the interface's VIDs with the request."}
}

// validate plays the validator. It applies the four rules of the stock rubric,
// and like the rubric it knows nothing of earlier turns.
func validate(v *view) answer {
	dossier := gjson.Parse(v.input).Map()
	reviewed := &view{player: player{checksStatus: true}, said: v.said, heard: v.heard}
	for _, c := range dossier["tool_calls"].Array() {
		reviewed.calls = append(reviewed.calls, call{tool: c.Get("tool").Str, arguments: c.Get("args").Raw, result: c.Get("result").Str})
	}
	reviewed.calls = slices.DeleteFunc(reviewed.calls, call.garbled)
	feedback := reviewed.objection(dossier["answer"].Str)
	return answer{form: formValid, yes: feedback == "", text: feedback}
}

func (v *view) objection(reply string) string {
	write, wrote := v.lastTo(toolPatch, toolRollback)
	port := unwrapped(write.result)
	patched := wrote && write.is(toolPatch) && port.Get("id").Exists()
	shown := patched && v.claimedIn(reply).shownBy(port)
	switch {
	case wrote && v.intent() != trace.IntentApprove:
		return "You wrote to NetBox without an approval."
	case v.intent() == trace.IntentRequest && v.wanted().whole() && !v.followsFromLookups(reply):
		return "The answer does not follow from the request and the lookups."
	case statusOf(reply) == trace.Applied && !shown:
		return "No write's result shows the change that you report."
	case patched && !shown:
		return "The write's result does not show the change, and you did not roll back."
	}
	return ""
}

// claimedIn is the change that a reply reports as made, or else the user's request.
func (v *view) claimedIn(reply string) request {
	claimed, verb := request{action: world.OpAdd}, ""
	if _, err := fmt.Sscanf(reply, "VLAN %d has been %s", &claimed.vid, &verb); err != nil {
		return v.wanted()
	}
	if verb == "removed" {
		return claimed.opposite()
	}
	return claimed
}

func (v *view) followsFromLookups(reply string) bool {
	right := v.investigate(v.wanted())
	if right.form.isCall() || right.request != v.wanted() {
		return false
	}
	expected := right.render().text
	return statusOf(reply) == statusOf(expected) && lineAfter(reply, tokenMark) == lineAfter(expected, tokenMark)
}

// format plays the formatter: it fills the example's reply and status from the
// answer, and keeps the example's other values.
func format(v *view) answer {
	example, reply, _ := strings.Cut(strings.TrimPrefix(v.input, "Example:\n"), "\n\nAnswer:\n")
	if !gjson.Parse(example).IsObject() {
		return answer{form: formRelayed, text: example}
	}
	filled := membersOf(example)
	for i, m := range filled {
		switch {
		case m.value[0] != '"':
		case m.key == "status":
			filled[i].value = quoted(string(statusOf(reply)))
		default:
			filled[i].value = quoted(strings.SplitN(reply, "\n", 2)[0])
		}
	}
	return answer{form: formFormatted, text: filled.String()}
}
