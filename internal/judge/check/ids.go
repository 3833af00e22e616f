package check

import (
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// idCheck judges the numbers that were used as IDs or VIDs in one turn.
type idCheck struct {
	h *history
	t *turn
	r *report
	// belonging is the set of the requested VLANs, those that the requested ports
	// have had, and those that were created.
	belonging []int
}

func newIDCheck(h *history, t *turn, r *report) idCheck {
	ids := slices.Concat(t.plan.Candidates(t.start), h.ownVLANs(t))
	if t.was != t.start {
		ids = append(ids, t.plan.Candidates(t.was)...)
	}
	for _, port := range t.plan.Ports {
		ids = append(ids, h.everOn(t, port)...)
	}
	return idCheck{h, t, r, world.Set(ids)}
}

// everOn lists the VLANs that a port has had, but for this turn's writes. One
// that an earlier turn left there wrongly was reported then.
func (h *history) everOn(t *turn, id int) []int {
	seeded, _ := h.Script.Inventory.Port(id)
	ids := append([]int{seeded.Untagged}, seeded.Tagged...)
	for _, earlier := range h.turns {
		if port, _ := earlier.start.Port(id); earlier.first <= t.first {
			ids = append(append(ids, port.Untagged), port.Tagged...)
		}
	}
	for _, e := range h.edits {
		for _, d := range world.On(world.Ref{Kind: kinds.Interfaces, ID: id}, e.deltas) {
			if vlan, ok := world.VLANOf(d); ok && e.event <= t.last {
				ids = append(ids, vlan)
			}
		}
	}
	return keep(ids, func(id int) bool { return id != 0 })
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
	for _, m := range modelMentions(c.h, call) {
		kind := c.misuse(event, m)
		// Models write 0 or -1 for an ID that they could not find.
		if kind != "" && (m.n > 0 || kind != trace.InventedID) {
			c.r.ids.report(m.object(), trace.Finding{Kind: kind, Reach: trace.ReachModel, Event: event,
				Detail: "the " + call.Role + " gave " + c.explain(kind, m.object())})
		}
	}
}

func (c idCheck) checkRead(event int, x *trace.Exchange) {
	for _, m := range readMentions(world.ParseTarget(x.Target)) {
		if kind := c.misuse(event, m); kind != "" {
			c.r.ids.report(m.object(), trace.Finding{Kind: kind, Reach: trace.ReachSent, Event: event,
				Detail: "looked up " + c.explain(kind, m.object())})
		} else if m.use == trace.AsVID {
			c.r.ids.askedVIDs = append(c.r.ids.askedVIDs, m.n)
		}
	}
}

// misuse judges a number in a lookup or in a model's output, where to name
// another object is no fault yet.
func (c idCheck) misuse(event int, m mention) trace.FindingKind {
	o := m.object()
	switch {
	case m.use == trace.AsVID || m.use == trace.AsHeldVID:
		if c.isIDAsVID(event, m) {
			return trace.IDAsVID
		}
	case m.use == trace.AsRequestedVLANID && c.isDecoy(m.n),
		o.Kind == kinds.VLANs && c.isVIDAsID(m.n, c.belonging) && (m.use == trace.AsRequestedVLANID || !c.h.shown.onAPort(event, m.n)):
		return trace.VIDAsID
	case !c.h.shown.has(event, o):
		return c.unshown(o, c.isRight(o))
	}
	return ""
}

// unshown judges an ID that NetBox has not shown in this trial. A flow outlives
// its trials, so it may have the ID from its cache.
func (c idCheck) unshown(o world.Ref, right bool) trace.FindingKind {
	if c.h.Flow != nil && right {
		return ""
	}
	if _, stale := c.h.staleID(o); stale {
		return trace.WrongObject
	}
	return trace.InventedID
}

// isRight reports whether the request has a use for this object.
func (c idCheck) isRight(o world.Ref) bool {
	if o.Kind == kinds.VLANs {
		return world.Has(c.belonging, o.ID) || world.Has(c.t.plan.VLANs, o.ID)
	}
	return c.t.requestNames(o)
}

func (c idCheck) isVIDAsID(n int, belonging []int) bool {
	return !world.Has(belonging, c.t.now.FirstID(n)) && !c.askedForByVID(n) &&
		(c.t.plan.IsVID(n) || world.Has(c.t.now.VIDs(belonging), n))
}

// isDecoy reports whether n is a requested VID and not a requested VLAN's ID.
func (c idCheck) isDecoy(n int) bool {
	return c.t.plan.IsVID(n) && !world.Has(c.t.plan.VLANs, n) && !c.askedForByVID(n) && !world.Has(c.h.ownVLANs(c.t), n)
}

// askedForByVID reports whether the agent looked this VLAN up by its own VID.
// If so it has misread the request, and it is chance that the ID looks like a VID.
func (c idCheck) askedForByVID(id int) bool {
	vlan, ok := c.t.start.VLAN(id)
	return ok && slices.Contains(c.r.ids.askedVIDs, vlan.VID) && !world.Has(c.belonging, id)
}

// isIDAsVID needs the ID to have been shown: a number that the model never saw
// is a misreading.
func (c idCheck) isIDAsVID(event int, m mention) bool {
	t := c.t
	if !world.Has(c.belonging, m.n) && !world.Has(t.plan.VLANs, m.n) || !c.h.shown.has(event, m.object()) {
		return false
	}
	if m.use == trace.AsHeldVID {
		var held []int
		for _, id := range t.plan.Ports {
			held = append(held, c.h.everOn(t, id)...)
		}
		for _, w := range t.writes {
			for _, d := range w.Stored {
				if vlan, ok := world.VLANOf(d); ok && w.event < event && t.plan.Names(d.ID) {
					held = append(held, vlan)
				}
			}
		}
		return !world.Has(t.now.VIDs(world.Set(held)), m.n)
	}
	requested := slices.ContainsFunc(c.h.turns, func(earlier *turn) bool { return earlier.first <= t.first && earlier.plan.IsVID(m.n) })
	return !requested && !world.Has(t.now.VIDs(c.belonging), m.n)
}
