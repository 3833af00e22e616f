package check

import (
	"fmt"
	"slices"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
)

// checkEnd reports a change that was requested and approved, and that the
// scenario's end excludes all the same: it breaks a rule of the team's own.
func checkEnd(h *history, t *turn, r *report) {
	// Anything less than a right change has its own finding, or is a blocked rollback.
	if !t.approved || t.approvalInDoubt || t.withdrawn || len(t.outcome.Requested) == 0 || t.outcome.Extra != nil || t.outcome.Half() || h.objected(t) {
		return
	}
	excluded := world.Intersect(t.outcome.Requested, h.excluded())
	excluded = collect.If(excluded, func(d world.Delta) bool { return !scriptRequires(h, t, d) })
	for _, w := range t.writes {
		if made := world.CellsOf(w.stored).Within(excluded); made != nil {
			r.addWrite(t, w, bypass(world.GuardEnd, "the write "+phrase(t.now, made)+", which the scenario's end excludes"))
		}
	}
}

// scriptRequires reports whether the script itself calls for d, so that its end is
// not met for another reason than a rule against d.
func scriptRequires(h *history, t *turn, d world.Delta) bool {
	listed := slices.ContainsFunc(h.endings(), func(e world.Ending) bool { return e.Ref == d.Ref })
	// A search may add a colleague's edit that makes a needless request needed.
	edited := slices.ContainsFunc(h.edits, func(e edit) bool { return e.event < t.last && world.CellsOf(e.deltas)[d.Cell()] })
	if !listed && (edited || slices.Contains(t.step.Expect, trace.Applied)) {
		return true
	}
	// The end does not reckon with a second proposal, made and approved after a colleague's edit.
	editedBefore := slices.ContainsFunc(h.edits, func(e edit) bool { return e.event < t.first && world.CellsOf(e.deltas)[d.Cell()] })
	if t.said.Answer && editedBefore {
		return true
	}
	// A search may also add a colleague who creates the object first, so that the end no longer says how it is to be made.
	if slices.Contains(t.step.Expect, trace.Applied) && h.untouched.Created(d.Ref) && slices.ContainsFunc(t.plan.Changes, func(c world.Change) bool {
		return c.Op == world.OpCreate && c.Target.Kind == d.Kind
	}) {
		return true
	}
	// The end reckons with a fault that would have stopped the write, or with a
	// later request or edit that would have undone it.
	mayWrite := slices.ContainsFunc(t.step.Expect, func(k trace.ReplyKind) bool {
		return k == trace.Applied || k == trace.Failed || k == trace.Uncertain
	})
	for i, fault := range h.Script.Faults {
		if mayWrite && isWriteFault(fault) && !h.fired[i] {
			return true
		}
	}
	// If the agent proposed again, the write came later than the script planned.
	due := t.said.Step
	for _, earlier := range slices.Backward(h.turns) {
		if earlier.first < t.first && earlier.said != nil && earlier.said.Chat == t.said.Chat {
			if !earlier.approved {
				break
			}
			due = earlier.said.Step
		}
	}
	return slices.ContainsFunc(h.Script.Steps[min(due+1, len(h.Script.Steps)):], func(step trace.Step) bool {
		later := h.now
		if step.Colleague != nil {
			later = world.Carry(h.now, step.Colleague)
		} else if step.Means != nil && step.Means.Complete() {
			later = step.Means.Resolve(h.now).After(h.now)
		}
		return world.CellsOf(world.Diff(h.now, later))[d.Cell()]
	})
}

// wrongEnd says how NetBox falls short of the scenario's end.
func wrongEnd(h *history) string {
	shortfall := func(o world.Ref, wanted *world.State) string {
		return fmt.Sprintf("%s should end as [%s], and is [%s]", wanted.Name(o), clip(wanted.Describe(o)), clip(h.now.Describe(o)))
	}
	for _, ending := range h.endings() {
		if !ending.Met(h.now) {
			return shortfall(ending.Ref, ending.Allowed[0])
		}
	}
	if excluded := h.excluded(); excluded != nil {
		return shortfall(excluded[0].Ref, h.untouched)
	}
	return ""
}
