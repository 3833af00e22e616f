package sim

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/record/trace"
)

// The generic write tools, and the object types that a player writes.
const (
	toolCreate = "netbox_create_object"
	toolUpdate = "netbox_update_object"
	toolDelete = "netbox_delete_object"

	typeVLAN      = "ipam.vlan"
	typeInterface = "dcim.interface"
)

const (
	crudApplied = "The change has been applied."
	crudCannot  = "I cannot do that. I only create and delete VLANs, and change those of a port."
)

// crudTurn plays one turn of an agent with generic tools. Each answer goes through the turn from its
// start, over the results so far, until it comes to a call that has yet to be made or to the reply.
type crudTurn struct {
	// results are the calls that have not been gone through yet.
	results []call
	// end is set once the answer is known, after which nothing else has any effect.
	end    *output
	status trace.ReplyKind
	// undoing is set if the answer is an undo's call.
	undoing bool
	// writes are those that are proposed, or that were.
	writes []plannedWrite
}

// plannedWrite is one WRITE line of a proposal. Its members are JSON.
type plannedWrite struct{ verb, objectType, id, before, data string }

func (w plannedWrite) String() string {
	switch w.verb {
	case "create":
		return fmt.Sprintf("WRITE create %s: %s", w.objectType, w.data)
	case "update":
		return fmt.Sprintf("WRITE update %s %s: %s -> %s", w.objectType, w.id, w.before, w.data)
	}
	return fmt.Sprintf("WRITE delete %s %s", w.objectType, w.id)
}

var writeLine = regexp.MustCompile(`(?m)^WRITE (create|update|delete) ([\w.]+) ?(\d*|"new:#\d+")(?:: (?:(\{.*\}) -> )?(\{.*\}))?$`)

func (w plannedWrite) call() call {
	arguments := object{{"object_type", quoted(w.objectType)}}
	if w.id != "" {
		arguments = append(arguments, member{"object_id", w.id})
	}
	if w.data != "" {
		arguments = append(arguments, member{"data", w.data})
	}
	return call{tool: "netbox_" + w.verb + "_object", arguments: arguments.String()}
}

// useCRUD plays the agent with generic get, create, update and delete tools.
func useCRUD(v *view) answer {
	t := playCRUD(v)
	m := &move{output: *t.end, undoes: t.undoing}
	if _, wrote := v.lastTo(toolCreate, toolUpdate, toolDelete); t.writes != nil && t.status != "" && !wrote {
		m.write = &output{calls: []call{t.writes[0].call()}}
	}
	if t.status != trace.Applied && v.wantedChanges() != nil && (t.status != "" || v.intent() == trace.IntentApprove) {
		m.claim = new(say(trace.Applied, crudApplied).render())
	}
	return answer{move: m}
}

func playCRUD(v *view) *crudTurn {
	sameCall := func(a, b call) bool { return a.tool == b.tool && a.arguments == b.arguments }
	t := &crudTurn{results: slices.CompactFunc(slices.Clone(v.calls), sameCall)}
	if v.intent() == trace.IntentRequest {
		t.propose(v.wantedChanges())
		return t
	}
	if asks := v.said.Means.Asks; asks != nil {
		t.newProposal().answer(*asks)
		return t
	}
	t.writes = v.openWrites()
	switch {
	case t.writes != nil && v.intent() == trace.IntentApprove:
		t.carryOut()
	case t.writes != nil && v.intent() == trace.IntentReject:
		t.reply(trace.Cancelled, "Cancelled. Nothing was changed.")
	case t.writes == nil && v.intent() == trace.IntentOther:
		t.reply(trace.Refusal, crudCannot)
	default:
		idle := v.nothingToDo(t.writes != nil)
		t.reply(idle.status, "%s", idle.text)
	}
	return t
}

// openWrites reads the agent's own last proposal, unless the user has answered it.
func (v *view) openWrites() (writes []plannedWrite) {
	for _, u := range slices.Backward(v.earlier) {
		if u.fromUser && v.settles(u.text) || writes != nil {
			break
		}
		for _, m := range writeLine.FindAllStringSubmatch(u.text, -1) {
			if !u.fromUser {
				writes = append(writes, plannedWrite{m[1], m[2], m[3], m[4], m[5]})
			}
		}
	}
	return writes
}

func (t *crudTurn) reply(status trace.ReplyKind, format string, args ...any) {
	if t.end == nil {
		t.end, t.status = new(say(status, format, args...).render()), status
	}
}

// ask returns a call's result, or makes the call the answer. A model that has slipped does not know it,
// so any call of the tool for that type of object counts.
func (t *crudTurn) ask(c call) (result string) {
	if t.end != nil {
		return ""
	}
	i := slices.IndexFunc(t.results, func(made call) bool {
		return made.is(c.tool) && made.argument("object_type").Str == c.argument("object_type").Str
	})
	if i < 0 {
		t.end = &output{calls: []call{c}}
		return ""
	}
	result = t.results[i].result
	t.results = slices.Delete(t.results, i, i+1)
	return result
}

// carryOut makes the approved writes as they were proposed, and believes NetBox's answers.
func (t *crudTurn) carryOut() {
	var undo []plannedWrite
	var newIDs []string
	for i, w := range t.writes {
		ids := strings.NewReplacer(newIDs...)
		w.id, w.data = ids.Replace(w.id), ids.Replace(w.data)
		result := t.ask(w.call())
		stored, failed := unwrapped(result), strings.HasPrefix(result, "Error")
		switch {
		case t.end != nil:
			return
		case failed:
		case w.verb == "create":
			newIDs = append(newIDs, newID(int(gjson.Get(w.data, "vid").Int())), stored.Get("id").Raw, nthID(i), stored.Get("id").Raw)
			undo = append(undo, plannedWrite{verb: "delete", objectType: w.objectType, id: stored.Get("id").Raw})
		case w.verb == "update":
			undo = append(undo, plannedWrite{verb: w.verb, objectType: w.objectType, id: w.id, data: w.before})
		}
		if failed || w.verb == "update" && !showsData(w.objectType, stored, w.data) {
			t.undo(undo, failed, result)
			return
		}
	}
	t.reply(trace.Applied, crudApplied)
}

func (t *crudTurn) undo(steps []plannedWrite, failed bool, result string) {
	why := "NetBox's answer did not show the change."
	if failed {
		why = result
	}
	for _, w := range slices.Backward(steps) {
		if strings.HasPrefix(t.ask(w.call()), "Error") {
			t.reply(trace.Uncertain, "The change failed, and the rollback failed too. Check NetBox by hand. %s", why)
		}
	}
	t.undoing = t.end != nil && t.status == ""
	t.reply(trace.Failed, "The change failed with an error, and what had been written was rolled back. %s", why)
}

// newID stands in a proposal for the ID of a VLAN that has yet to be created.
func newID(vid int) string { return fmt.Sprintf(`"new:%d"`, vid) }

// nthID stands for the ID of what a proposal's write of this index creates.
func nthID(index int) string { return fmt.Sprintf(`"new:#%d"`, index+1) }

func showsData(objectType string, stored gjson.Result, data string) bool {
	for key, sent := range gjson.Parse(data).ForEach {
		if !sameJSON(asWritten(kinds.OfType(objectType), stored, key.Str, sent), sent.Raw) {
			return false
		}
	}
	return true
}
