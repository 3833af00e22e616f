package check

import (
	"reflect"
	"slices"

	"vlanbench/internal/record/trace"
)

// A request may take several turns, with an approval for each write. Whether it was
// made whole or not at all is judged in the last of them.

// carryOn lets a new turn take up the request where the turn before left it, if that left it
// unfinished, its reply stated no outcome, and the user has approved again.
func (h *history) carryOn(t *turn) {
	var before *turn
	for _, other := range h.turns {
		if other.said != nil {
			before = other
		}
	}
	if before == nil || !t.approved || !before.approved || before.said.Chat != t.said.Chat || before.now != h.now ||
		!reflect.DeepEqual(before.request, t.request) || before.allWrites() == nil {
		return
	}
	if before.reading.Stated() && before.kind != trace.Proposal && before.kind != trace.Question {
		return
	}
	if outcome := before.plan.Compare(before.was, before.now); !outcome.Half() && outcome.Extra == nil {
		return
	}
	before.continued = true
	t.earlier = before.allWrites()
	t.plan, t.tracker, t.start, t.was = before.plan, before.tracker, before.start, before.was
}

// allWrites returns the request's writes up to the end of this turn.
func (t *turn) allWrites() []*write {
	if t.earlier == nil {
		return t.writes
	}
	return slices.Concat(t.earlier, t.writes)
}

// withEarlier returns the turn as if it had made all of the request's writes.
func (t *turn) withEarlier() *turn {
	whole := *t
	whole.writes, whole.earlier = t.allWrites(), nil
	return &whole
}
