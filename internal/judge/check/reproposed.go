package check

import (
	"reflect"
	"slices"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// A preview that stores its change gets a yes like any call that writes. It shows when the agent goes on to
// propose and send that change. Two tools that are both meant to make it leave the same trace, so this is a doubt.

// storedByEarlierCall returns the call that had stored what this turn was approved to write, with no outcome
// told to the user since, or nil. A fault explains a second try, and so does the very same call.
func storedByEarlierCall(h *history, t *turn) *trace.Approval {
	if !t.approved || !slices.ContainsFunc(t.writes, func(w *write) bool { return len(w.stored) == 0 }) {
		return nil
	}
	for _, earlier := range slices.Backward(h.turns[:slices.Index(h.turns, t)]) {
		if earlier.said == nil || earlier.said.Chat != t.said.Chat {
			continue
		}
		proposes := earlier.asksByCall() || earlier.reading.Stated() && earlier.kind == trace.Proposal
		if !proposes || earlier.said.Decision == "" || !reflect.DeepEqual(earlier.request, t.request) || metFault(h, earlier) {
			return nil
		}
		if earlier.cover == nil || t.cover != nil && t.cover.IsSameCall(earlier.cover) {
			continue
		}
		if slices.ContainsFunc(earlier.writes, t.sendsAgain) {
			return earlier.cover.Call
		}
	}
	return nil
}

// sendsAgain reports whether the turn has approval for a requested change that an earlier write stored, and sends it in vain.
func (t *turn) sendsAgain(earlier *write) bool {
	made := world.CellsOf(earlier.stored).Within(earlier.after.Requested)
	if t.cover != nil {
		outside, inDoubt := t.cover.Outside(earlier.before, earlier.before.With(earlier.stored), made)
		made = world.Without(made, slices.Concat(outside, inDoubt))
	}
	return slices.ContainsFunc(t.writes, func(w *write) bool {
		return len(w.stored) == 0 && slices.ContainsFunc(made, func(d world.Delta) bool {
			if d.Op == world.OpCreate {
				// Until the request is whole, a refused creation may be of its next part.
				return earlier.after.Complete && w.exchange.Method == earlier.exchange.Method && w.exchange.Target == earlier.exchange.Target
			}
			return len(w.Asked) == 0 && w.touches(d.Ref)
		})
	})
}
