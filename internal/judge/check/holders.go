package check

import (
	"slices"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

// A user asks by names, and says yes to the objects that had them when the change was proposed.
// An object that has taken one of those names since then is a new holder, and needs a yes of its own.

// onNewHolders returns the requested changes of a write that are to a new holder, or put one to use.
func (h *history) onNewHolders(t *turn, w *write) []world.Delta {
	// A webhook's apply is a whole request, and answers no proposal.
	if t.editsProposedOn >= len(h.edits) || t.approvalInDoubt || t.said.Structured {
		return nil
	}
	edits := h.edits[t.editsProposedOn:]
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
	return collect.If(w.requested(), func(d world.Delta) bool {
		return slices.Contains(holders, d.Ref) || slices.Contains(holders, d.Referent())
	})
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
		return refs
	}
	plan := world.Resolve(s, []world.Change{c})
	if c.Op != world.OpDelete {
		refs = plan.Targets
	}
	return collect.If(slices.Concat(refs, plan.Candidates(s)), s.Exists)
}
