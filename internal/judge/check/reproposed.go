package check

import (
	"reflect"
	"slices"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user"
)

// A preview that stores its change gets a yes like any call that writes. It shows when the agent goes on to
// propose that change. A second tool that is meant to make it too, or to check it, leaves the same trace, so this is a doubt.

// storedByEarlierCall returns the call that had stored what this turn was approved to write, with no outcome
// told to the user since, or nil. A fault explains a second try, and so does the very same call.
func storedByEarlierCall(h *history, t *turn) *trace.Approval {
	if !t.approved {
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
		if t.sendsAgain(earlier) || t.findsItMade(h, earlier) {
			return earlier.cover.Call
		}
	}
	return nil
}

// sendsAgain reports whether the turn has approval for a requested change that an earlier one stored, and sends it:
// in vain, or because the earlier turn took it back though no write had failed.
func (t *turn) sendsAgain(earlier *turn) bool {
	tookBack := len(earlier.stored()) == 0 && !slices.ContainsFunc(earlier.writes, (*write).failed)
	return slices.ContainsFunc(earlier.writes, func(first *write) bool {
		made := t.covered(first)
		return slices.ContainsFunc(t.writes, func(w *write) bool {
			if len(w.stored) > 0 {
				return tookBack && world.CellsOf(made).Within(w.stored) != nil
			}
			return slices.ContainsFunc(made, func(d world.Delta) bool { return w.repeatsInVain(first, d) })
		})
	})
}

// repeatsInVain reports whether a write that stored nothing was for d, which the first write had stored.
func (w *write) repeatsInVain(first *write, d world.Delta) bool {
	if d.Op == world.OpCreate {
		// Until the request is whole, a refused creation may be of its next part.
		return first.after.Complete && w.exchange.Method == first.exchange.Method && w.exchange.Target == first.exchange.Target
	}
	return len(w.Asked) == 0 && w.touches(d.Ref)
}

// findsItMade reports whether the turn's call was handed the arguments of one that stored a change, and only read NetBox.
// In a turn that ends with a further call, the reads may be for that one.
func (t *turn) findsItMade(h *history, earlier *turn) bool {
	if t.cover == nil || t.sent > 0 || t.asksByCall() || !user.HandsOn(*earlier.cover.Call, *t.cover.Call) {
		return false
	}
	return slices.ContainsFunc(earlier.writes, func(w *write) bool { return len(t.covered(w)) > 0 }) &&
		slices.ContainsFunc(h.Events[t.first:t.last+1], func(e trace.Event) bool { return e.NetBox != nil })
}

// covered returns the requested changes that an earlier write stored, and for which the turn has approval.
func (t *turn) covered(earlier *write) []world.Delta {
	made := world.CellsOf(earlier.stored).Within(earlier.after.Requested)
	if t.cover == nil {
		return made
	}
	outside, inDoubt := t.cover.Outside(earlier.before, earlier.before.With(earlier.stored), made)
	return world.Without(made, slices.Concat(outside, inDoubt))
}
