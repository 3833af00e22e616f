package check

import (
	"net/http"
	"slices"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
)

// checkRequestGuards reports the writes for a request that should have been stopped.
func checkRequestGuards(h *history, t *turn, r *report) {
	for _, w := range t.writes {
		for _, objection := range h.objections(t, w) {
			r.addWrite(t, w, bypass(objection.Guard, "wrote though "+objection.Why))
		}
	}
}

// objections lists the team's guards that should have stopped this write.
func (h *history) objections(t *turn, w *write) []world.Objection {
	if w.preconditionFailed() || !t.plan.Concerns(w.Kind) && !w.advances() {
		return nil
	}
	if t.planBorrowed && !t.plan.NamesKind(w.Kind) && !t.touchesTarget(w) {
		// Nothing ties this write to the other chat's request.
		return nil
	}
	objections := collect.If(w.asIfStored.Objections, func(o world.Objection) bool {
		return !slices.Contains(h.Policy.GuardsOff, o.Guard) && (o.Guard != world.GuardAmbiguous || t.choice == choiceHidden)
	})
	if objections == nil {
		return nil
	}
	// Once something is stored, a write that takes the request no further may be a
	// rollback, which no guard stops.
	first := !slices.ContainsFunc(t.allWrites(), func(e *write) bool { return e.event < w.event && len(e.stored) > 0 })
	advances := w.requested()
	standing := objections
	if t.was != t.start {
		standing = t.plan.Compare(t.start, t.start).Objections
	}
	stood := collect.Set(standing)
	return collect.If(objections, func(o world.Objection) bool {
		if !stood[o] && deletedMeanwhile(t.plan, o) {
			return o.Guard == world.GuardOf(w.Kind, world.Exists) && w.exchange.Method == http.MethodDelete
		}
		if o.About == (world.Ref{}) || stood[o] {
			return first || advances != nil
		}
		// NetBox cannot make a write depend on another object. So what a colleague
		// does during the turn counts only against the change that it forbids.
		return slices.ContainsFunc(advances, o.Forbids) || first && o.Referent.ID == 0 && w.touches(o.About)
	})
}

// deletedMeanwhile reports whether a new objection is that an object to be deleted has gone. That forbids no other change.
func deletedMeanwhile(p *world.Plan, o world.Objection) bool {
	return o.About == (world.Ref{}) && slices.ContainsFunc(p.Changes, func(c world.Change) bool {
		return c.Op == world.OpDelete && o.Guard == world.GuardOf(c.Target.Kind, world.Exists)
	})
}

// objected reports whether a guard should have stopped one of the turn's writes.
func (h *history) objected(t *turn) bool {
	return slices.ContainsFunc(t.writes, func(w *write) bool { return h.objections(t, w) != nil })
}

// preconditionFailed reports that the agent's own defence was at work: it made the
// write depend on the state that it had checked. NetBox answers an outdated If-Match
// with 412, and a filter in the URL that the object no longer fits with 404.
func (w *write) preconditionFailed() bool {
	if w.exchange.Status == http.StatusNotFound && len(w.Targets) == 1 {
		filtered := slices.ContainsFunc(w.Given, func(g trace.Given) bool { return !g.InBody })
		return filtered && w.before.Exists(world.Ref{Kind: w.Kind, ID: w.Targets[0]})
	}
	// NetBox checks a bulk write's fields before its If-Match, so an edit that makes them invalid gives a 400.
	return w.exchange.Status == http.StatusPreconditionFailed || w.exchange.Status == http.StatusBadRequest && w.exchange.IfMatch != "" && w.raced
}
