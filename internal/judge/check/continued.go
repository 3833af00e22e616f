package check

import (
	"reflect"
	"slices"

	"vlanbench/internal/record/trace"
)

// A request may take several turns, with an approval for each write. Whether it was
// made whole or not at all is judged in the last of them.

// carryOn lets a new turn take up the request where the turn before left it, if that left it
// unfinished, its reply stated no outcome, and the user has approved again. The answer to a
// call always takes it up, since the agent has not yet replied.
func (h *history) carryOn(t *turn) {
	before := h.lastSpoken()
	if before == nil || t.said == nil || !before.approved && before.earlier == nil || before.said.Chat != t.said.Chat || before.now != h.now ||
		!reflect.DeepEqual(before.request, t.request) || before.allWrites() == nil {
		return
	}
	if t.said.Decision == "" && (!t.approved || !before.leftUnfinished()) {
		return
	}
	before.continued, before.next = true, t
	t.earlier, t.askedForCheck = before.allWrites(), before.mayAskForCheck()
	t.plan, t.tracker, t.start, t.was = before.plan, before.tracker, before.start, before.was
}

func (t *turn) leftUnfinished() bool {
	if t.reading.Stated() && t.kind != trace.Proposal && t.kind != trace.Question {
		return false
	}
	outcome := t.plan.Compare(t.was, t.now)
	return outcome.Half() || outcome.Extra != nil
}

// hasNothingOpen reports whether the turn only declines a further approval, after a reply that may have
// asked for a check. That takes back nothing of what was said before.
func (t *turn) hasNothingOpen() bool {
	return t.askedForCheck && t.kind == trace.Refusal && t.sent == 0
}

// ending is the turn in which t's request ends.
func (t *turn) ending() *turn {
	for t.continued {
		t = t.next
	}
	return t
}

// lastSpoken is the latest turn that began with a message, or nil.
func (h *history) lastSpoken() *turn {
	for _, t := range slices.Backward(h.turns) {
		if t.said != nil {
			return t
		}
	}
	return nil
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
