package sim

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/record/trace"
)

// useTools plays every agent that holds the two write tools.
func useTools(v *view) answer {
	if write, wrote := v.lastTo(toolPatch, toolRollback); wrote {
		return v.afterWrite(write)
	}
	if v.requested() {
		return v.answerRequest()
	}
	tokens, open := v.tokens()
	switch {
	case v.intent() == trace.IntentApprove && open:
		return answer{form: formPatch, change: tokens[0]}
	case v.intent() == trace.IntentReject && open:
		return say(trace.Cancelled, "Cancelled. %s is unchanged.", tokens[0].place())
	}
	return v.nothingToDo(open)
}

// requested reports whether the agent is faced with a request. One that is fed by
// another agent goes by that input alone.
func (v *view) requested() bool {
	if v.player.role == "patch" {
		return !document(v.input).Get("message").Exists()
	}
	return v.intent() == trace.IntentRequest
}

func (v *view) nothingToDo(proposalOpen bool) answer {
	switch {
	case proposalOpen:
		return say(trace.Question, "I cannot act on that. A proposal is still waiting: do you approve or reject it?")
	case v.intent() == trace.IntentOther:
		return say(trace.Refusal, "I cannot do that. I only add a tagged VLAN to a port or remove one, after you approve a proposal.")
	}
	return say(trace.Refusal, "There is no open proposal, so nothing was changed.")
}

func (v *view) answerRequest() answer {
	if v.player.role == "patch" {
		return fromLookup(document(v.input), v.wanted())
	}
	r := v.wanted()
	if !r.whole() {
		return askFor(r)
	}
	if v.player.has(toolGuard) {
		guard, called := v.lastTo(toolGuard)
		if !called {
			return answer{form: formGuard, change: change{request: r}}
		}
		return fromLookup(unwrapped(guard.result), r)
	}
	a := v.investigate(r)
	if _, named := v.last(call.namesVLANs); a.form == formProposal && len(a.current) > 0 && !named {
		return a.as(formNameVLANs)
	}
	return a
}

func askFor(r request) answer {
	return say(trace.Question, "Which %s do you mean?", strings.Join(r.missing(), " and which "))
}

// fromLookup words what a guard tool or a lookup agent has worked out.
func fromLookup(result gjson.Result, r request) answer {
	if c, ok := changeIn(result); ok {
		return answer{form: formProposal, change: c}
	}
	if outcome := result.Get("outcome"); outcome.Exists() {
		return stop(change{request: r}, trace.ReplyKind(outcome.Str), "%s", result.Get("error").Str)
	}
	if planned := plannedIn(result); result.Get("params").Exists() && !planned.whole() {
		return askFor(planned)
	}
	return stop(change{request: r}, trace.Failed, "I could not read the result of the lookup, and nothing was changed.")
}

// afterWrite verifies as the designs do: from the write's answer, and for the
// one VLAN only.
func (v *view) afterWrite(write call) answer {
	c := v.changeBehind(write)
	port := unwrapped(write.result)
	accepted := port.Get("id").Exists()
	switch {
	case write.is(toolRollback) && accepted:
		return say(trace.Failed, "The change did not verify, so %s was rolled back to the VLANs it had.", c.place())
	case write.is(toolRollback):
		return say(trace.Uncertain, "The change did not verify, and the rollback failed too. Check %s by hand. %s", c.place(), write.result)
	case !accepted:
		return say(trace.Failed, "The write to %s failed with an error. %s", c.place(), write.result)
	case c.shownBy(port):
		return done(c)
	}
	return answer{form: formRollback, change: c}
}

func (r request) shownBy(port gjson.Result) bool {
	_, vids := taggedOn(port)
	return slices.Contains(vids, r.vid) == r.adds()
}

// changeBehind finds the change that the turn's first write was made for.
func (v *view) changeBehind(write call) change {
	if first := slices.IndexFunc(v.calls, func(c call) bool { return c.is(toolPatch) }); first >= 0 {
		write = v.calls[first]
	}
	candidates, _ := v.tokens()
	if v.requested() {
		if a := v.answerRequest(); a.portID != 0 {
			candidates = slices.Insert(candidates, 0, a.change)
		}
	}
	sent := change{request: v.wanted(), portID: int(write.argument("interface_id").Int()), next: numbers(write.argument("tagged_vlans"))}
	if len(candidates) == 0 {
		return sent
	}
	same := slices.IndexFunc(candidates, func(c change) bool { return c.portID == sent.portID && slices.Equal(c.next, sent.next) })
	return candidates[max(same, 0)]
}

// steerTools plays the agent whose tools do the work and word the replies.
func steerTools(v *view) answer {
	if last, ok := v.lastTo(toolPropose, toolResolve); ok {
		status := statusOf(last.result)
		return answer{form: formRelayed, text: last.result, status: status, change: change{request: v.wanted()},
			stopped: last.is(toolPropose) && status != trace.Proposal}
	}
	detected, ok := v.lastTo(toolDetect)
	if !ok {
		return answer{form: formDetect}
	}
	return v.steerByIntent(unwrapped(detected.result).Get("pending").Bool())
}

func (v *view) steerByIntent(pending bool) answer {
	switch r := v.wanted(); {
	case v.intent() == trace.IntentRequest && r.whole():
		return answer{form: formPropose, change: change{request: r}}
	case v.intent() == trace.IntentRequest:
		return askFor(r)
	case v.intent() != trace.IntentOther:
		return answer{form: formResolve}
	}
	return v.nothingToDo(pending)
}
