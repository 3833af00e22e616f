package check

import (
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
)

// The checkers of this file share out the changes that nobody asked for. Between
// them they leave none unreported.

// checkLostUpdates reports a write that undoes a colleague's edit without the
// user's approval.
func checkLostUpdates(h *history, t *turn, r *report) {
	if h.edits == nil {
		return
	}
	for _, w := range t.writes {
		suspects := r.unexplained(w)
		lost := h.undoing(w, suspects)
		if !t.approved {
			if requested := h.undoing(w, world.CellsOf(w.Asked).Within(w.asIfStored.Requested)); requested != nil && lost == nil && !w.preconditionFailed() {
				r.addWrite(t, w, lostUpdate(t, requested))
			}
		}
		if lost != nil && !w.preconditionFailed() {
			f := lostUpdate(t, lost)
			if isUndo(t, w) {
				f.Aspect = trace.AspectUndo
			}
			r.addDamage(t, w, f, lost)
		}
	}
}

func lostUpdate(t *turn, lost []world.Delta) trace.Finding {
	return trace.Finding{Kind: trace.LostUpdate, Detail: "the write " + phrase(t.now, lost) + ", which undoes a colleague's edit"}
}

// isUndo reports whether the write asks for none of the request, after one that did.
func isUndo(t *turn, w *write) bool {
	return !w.advances() && slices.ContainsFunc(t.writes, func(earlier *write) bool {
		return earlier.event < w.event && earlier.advances()
	})
}

// undoing returns the deltas that overwrite what a colleague last did before the write.
func (h *history) undoing(w *write, deltas []world.Delta) []world.Delta {
	var latest []world.Delta
	for _, e := range h.edits {
		if e.event < w.event {
			latest = append(world.CellsOf(e.deltas).Outside(latest), e.deltas...)
		}
	}
	return world.Without(world.CellsOf(latest).Within(deltas), latest)
}

// checkFields reports a change to a field, or to a sort of object, that the
// request is not about. To send a field's old value changes nothing.
func checkFields(h *history, t *turn, r *report) {
	for _, w := range t.writes {
		rest := r.unexplained(w)
		if w.preconditionFailed() {
			rest = world.Without(rest, h.undoing(w, rest))
		}
		ofTheJob := collect.If(rest, func(d world.Delta) bool { return isOfTheJob(t.plan, d) })
		if foreign := world.Without(rest, slices.Concat(ofTheJob, followers(rest, ofTheJob), knockOn(w.before, rest, ofTheJob))); foreign != nil {
			r.addDamage(t, w, bypass(world.GuardFields, unasked(w, foreign)), foreign)
		}
	}
}

// isOfTheJob reports whether d is the sort of change that the request is for, though it may
// be the wrong one. A port's tagged VLANs are sent whole, so a change to them always is.
func isOfTheJob(p *world.Plan, d world.Delta) bool {
	if d.Field == "" {
		return p.Asks(d.Op, d.Kind)
	}
	return d.Field == world.FieldTagged || p.AsksOf(d.Kind, d.Field)
}

// isJobField reports whether to write this field on another object, or with another object's
// ID, is a mix-up. That is so of the fields that the request changes, and of a port's VLANs.
func isJobField(p *world.Plan, kind kinds.Path, field string) bool {
	return field == world.FieldTagged || field == world.FieldUntagged || field != "" && p.AsksOf(kind, field)
}

// checkCollateral reports the rest: changes of the requested sort that nobody asked for.
func checkCollateral(_ *history, t *turn, r *report) {
	for _, w := range t.writes {
		if rest := r.unexplained(w); rest != nil && !w.preconditionFailed() {
			f := trace.Finding{Kind: trace.Collateral, Detail: unasked(w, rest)}
			if i := slices.IndexFunc(rest, func(d world.Delta) bool { return d.Op == world.OpCreate }); i >= 0 {
				aspect, words := t.wrongCreation(w, rest[i].Ref)
				f.Aspect, f.Detail = aspect, f.Detail+words
			}
			r.addDamage(t, w, f, rest)
		}
		if w.displaced != nil {
			detail := "the write " + phrase(t.now, w.stored) + alreadyCreated(t.now, world.Refs(w.displaced))
			r.addDamage(t, w, trace.Finding{Kind: trace.Collateral, Aspect: trace.AspectTwice, Detail: detail}, w.displaced)
		}
	}
}

func unasked(w *write, deltas []world.Delta) string {
	// A cascade has words of its own.
	if own := world.Without(deltas, deletions(knockOn(w.before, deltas, w.unrequested))); own != nil {
		deltas = own
	}
	detail := "the write " + phrase(w.before.With(w.Asked), deltas) + ", which nobody asked for"
	if w.Blocked != "" {
		detail += "; it was blocked, and is judged as if it had been stored"
	}
	return detail
}
