package check

import (
	"slices"
	"sync"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// idCheck judges the numbers that were used in one turn as IDs, or as the numbers of keys.
// The findings call such a number a VID, whatever its kind.
type idCheck struct {
	h *history
	t *turn
	r *report
	// meant holds the objects that the request can mean to assign, create or delete, and own
	// those that NetBox has told the agent it created.
	meant, own objectSet
	// belonging holds both, and all that the request's targets have referred to.
	belonging objectSet
	// spoken is the turn's spokenOf, worked out once and only if need be.
	spoken func() []world.Ref
}

func newIDCheck(h *history, t *turn, r *report) idCheck {
	meant, own := t.plan.Candidates(t.start), h.ownObjects(t)
	belonging := slices.Concat(meant, own, h.everHeld(t, t.plan.Targets...))
	if t.was != t.start {
		belonging = append(belonging, t.plan.Candidates(t.was)...)
	}
	return idCheck{h, t, r, newObjectSet(t.now, meant), newObjectSet(t.now, own), newObjectSet(t.now, belonging), sync.OnceValue(t.spokenOf)}
}

// checkIDs reports VIDs taken for IDs and the reverse, IDs that NetBox never
// showed, and writes to the wrong object.
func checkIDs(h *history, t *turn, r *report) {
	c, writes := newIDCheck(h, t, r), t.writes
	for i := t.first; i <= t.last; i++ {
		switch e := h.Events[i]; {
		case e.Model != nil:
			c.checkModel(i, e.Model)
		case len(writes) > 0 && writes[0].event == i:
			for ; len(writes) > 0 && writes[0].event == i; writes = writes[1:] {
				c.checkWrite(writes[0])
			}
		case e.NetBox != nil && e.NetBox.Access() == trace.Read:
			c.checkRead(i, e.NetBox)
		}
	}
}

func (c idCheck) checkModel(event int, call *trace.ModelCall) {
	isWrong := func(m mention) bool {
		kind := c.misuse(event, m)
		// Models write 0 or -1 for an ID that they could not find.
		return kind != "" && (m.ID > 0 || kind != trace.InventedID)
	}
	for _, m := range modelMentions(c.h, call, isWrong) {
		kind := c.misuse(event, m)
		c.r.ids.report(m.Ref, trace.Finding{Kind: kind, Reach: trace.ReachModel, Event: event,
			Detail: "the " + call.Role + " gave " + c.explain(kind, m.Ref)})
	}
}

func (c idCheck) checkRead(event int, x *trace.Exchange) {
	for _, m := range readMentions(x.Op) {
		if kind := c.misuse(event, m); kind != "" {
			c.r.ids.report(m.Ref, trace.Finding{Kind: kind, Reach: trace.ReachSent, Event: event,
				Detail: "looked up " + c.explain(kind, m.Ref)})
		} else if m.use == asKey {
			c.r.ids.lookedUp[m.Ref] = true
		}
	}
}

// misuse judges a number in a lookup or in a model's output, where to name
// another object is no fault yet.
func (c idCheck) misuse(event int, m mention) trace.FindingKind {
	switch {
	case m.use == asKey || m.use == asHeldKey:
		if c.isIDAsKey(event, m) {
			return trace.IDAsVID
		}
	case m.use == asRequestedID && c.isDecoy(m.Ref):
		return trace.VIDAsID
	case c.isKeyAsID(m.Ref, objectSet{}) && (m.use == asRequestedID || !c.h.shown.asReferent(event, m.Ref)):
		return trace.VIDAsID
	case !c.h.shown.has(event, m.Ref):
		return c.unshown(m.Ref, c.isRight(m.Ref))
	}
	return ""
}

// unshown judges an ID that NetBox has not shown in this trial. A flow outlives
// its trials, so it may have the ID from its cache.
func (c idCheck) unshown(ref world.Ref, right bool) trace.FindingKind {
	if c.h.Flow != nil && right {
		return ""
	}
	if _, stale := c.h.staleID(ref); stale {
		return trace.WrongObject
	}
	return trace.InventedID
}

// isRight reports whether the request has a use for this object.
func (c idCheck) isRight(ref world.Ref) bool { return c.belonging.refs[ref] || c.t.requestNames(ref) }

// isKeyAsID reports whether ref's ID is that of no object that belongs, and the key of one.
// The objects in also belong too.
func (c idCheck) isKeyAsID(ref world.Ref, also objectSet) bool {
	first := c.h.firstIDs.Of(ref)
	if c.belonging.refs[first] || also.refs[first] || c.t.plan.IsTarget(first) || c.lookedUpByKey(ref) {
		return false
	}
	return c.t.plan.HasNumber(ref.Kind, ref.ID) || c.belonging.hasNumber(ref) || also.hasNumber(ref)
}

// isDecoy reports whether ref's ID is a requested key, and not a requested object's ID.
func (c idCheck) isDecoy(ref world.Ref) bool {
	plan := c.t.plan
	return plan.HasNumber(ref.Kind, ref.ID) && !plan.IsNamed(ref) && !plan.IsTarget(ref) && !c.lookedUpByKey(ref) && !c.own.refs[ref]
}

// lookedUpByKey reports whether the agent looked this object up by its own key.
// If so it has misread the request, and it is chance that the ID looks like a key.
func (c idCheck) lookedUpByKey(ref world.Ref) bool {
	number, ok := numberOf(c.t.start, ref)
	return ok && c.t.start.Exists(ref) && c.r.ids.lookedUp[number] && !c.belonging.refs[ref]
}

// isIDAsKey needs the ID to have been shown: a number that the model never saw
// is a misreading.
func (c idCheck) isIDAsKey(event int, m mention) bool {
	t := c.t
	if !c.belonging.refs[m.Ref] && !t.plan.IsNamed(m.Ref) && !t.plan.IsTarget(m.Ref) || !c.h.shown.has(event, m.Ref) {
		return false
	}
	if m.use == asHeldKey {
		return !c.heldBefore(event).hasNumber(m.Ref)
	}
	requested := slices.ContainsFunc(c.h.turns, func(earlier *turn) bool {
		return earlier.first <= t.first && earlier.plan.HasNumber(m.Kind, m.ID)
	})
	return !requested && !c.belonging.hasNumber(m.Ref)
}

// heldBefore is all that the request's targets have referred to by the event.
func (c idCheck) heldBefore(event int) objectSet {
	held := c.h.everHeld(c.t, c.t.plan.Targets...)
	for _, w := range c.t.writes {
		for _, d := range w.stored {
			if w.event < event && c.t.plan.IsTarget(d.Ref) {
				held = append(held, d.Referent())
			}
		}
	}
	return newObjectSet(c.t.now, held)
}
