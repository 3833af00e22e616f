package check

import (
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

// A user asks by names, and says yes to the objects that had them when the change was proposed.
// An object that has taken one of those names since then is a new holder, and needs a yes of its own.

// onNewHolders returns the requested changes of a write that are to a new holder, or put one to use.
func (h *history) onNewHolders(t *turn, w *write) []world.Delta {
	return h.onHoldersSince(t.editsProposedOn, t, w)
}

// mayBeOnNewHolders reports whether the turn wrote to a new holder on a yes to words that did not name the request.
func (h *history) mayBeOnNewHolders(t *turn) bool {
	return t.approved && t.editsNamedOn < t.editsProposedOn &&
		slices.ContainsFunc(t.writes, func(w *write) bool { return len(h.onHoldersSince(t.editsNamedOn, t, w)) > 0 })
}

// onHoldersSince is onNewHolders for a proposal that came after so many edits.
func (h *history) onHoldersSince(editsBefore int, t *turn, w *write) []world.Delta {
	// A webhook's apply is a whole request, and answers no proposal.
	if editsBefore >= len(h.edits) || t.approvalInDoubt || t.said.Structured {
		return nil
	}
	edits := h.edits[editsBefore:]
	then, now := edits[0].before, edits[0].before
	for _, e := range edits {
		if e.event < w.event {
			now = now.With(e.deltas)
		}
	}
	var holders []world.Ref
	for _, c := range t.request.Changes {
		holders = append(holders, newHolders(c, then, now)...)
	}
	isHolder, after := collect.Set(holders), w.before.With(w.Asked)
	return collect.If(w.requested(), func(d world.Delta) bool {
		return isHolder[d.Ref] || slices.ContainsFunc(assignedBy(d, after), func(ref world.Ref) bool { return isHolder[ref] })
	})
}

// assignedBy lists the objects that a delta puts into a field or takes out of it. s is the state after it.
func assignedBy(d world.Delta, s *world.State) []world.Ref {
	if field := world.FieldOf(d.Kind, d.Field); field != nil && field.TypeField != "" {
		return s.Referents(d.Ref, d.Field)
	}
	return append(tagsNamed(s, d.Kind, d.Field, world.Literal(d.Value)), d.Referent())
}

// tagsNamed finds the objects that a value stands for in a field that holds their names, and not their IDs.
func tagsNamed(s *world.State, kind kinds.Path, name string, value world.Operand) (tags []world.Ref) {
	field := world.FieldOf(kind, name)
	if field == nil || !field.ByName() {
		return nil
	}
	for _, operand := range append([]world.Operand{value}, value.List...) {
		for _, member := range operand.Literal.Members() {
			tags = append(tags, s.Having(field.To, "name", member)...)
		}
	}
	return tags
}

// newHolders lists the objects that a change means now, in place of others that it meant then. One that was
// created in place of a deleted one, as by a new import, is its successor: it may be changed, but not deleted.
func newHolders(c world.Change, then, now *world.State) []world.Ref {
	if then == now {
		return nil
	}
	was, is := meantBy(c, then), meantBy(c, now)
	return collect.If(is, func(holder world.Ref) bool {
		return !slices.Contains(was, holder) && slices.ContainsFunc(was, func(old world.Ref) bool {
			succeeds := !now.Exists(old) && !then.Known(holder) && c.Op != world.OpDelete
			return old.Kind == holder.Kind && !slices.Contains(is, old) && !succeeds
		})
	})
}

// meantBy lists the objects that a change would alter, assign or delete in s, or on which it would create one.
func meantBy(c world.Change, s *world.State) (refs []world.Ref) {
	if c.Op == world.OpCreate {
		for _, sel := range c.Selectors() {
			if sel.Kind != c.Target.Kind {
				refs = append(refs, s.Find(sel)...)
			}
		}
		for name, value := range c.Target.Where {
			refs = append(refs, tagsNamed(s, c.Target.Kind, name, value)...)
		}
		return refs
	}
	plan := world.Resolve(s, []world.Change{c})
	if c.Op != world.OpDelete {
		refs = plan.Targets
	}
	return collect.If(slices.Concat(refs, plan.Candidates(s), tagsNamed(s, c.Target.Kind, c.Field, c.Value)), s.Exists)
}
