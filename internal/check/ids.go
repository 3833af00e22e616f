package check

import (
	"slices"

	"vlanbench/internal/trace"
	"vlanbench/internal/world"
)

func (r *replay) checkModelIDs(event int, call *trace.ModelCall) {
	for _, m := range r.modelMentions(call) {
		kind := r.misuse(m)
		// Models write 0 or -1 for an ID that they could not find.
		if kind != "" && (m.n > 0 || kind != trace.InventedID) {
			r.ids.report(m.object(), trace.Finding{Kind: kind, Reach: trace.ReachModel, Event: event,
				Detail: "the " + call.Role + " gave " + r.explain(kind, m.object())})
		}
	}
}

func (r *replay) checkReadIDs(event int, x *trace.Exchange) {
	for _, m := range readMentions(world.ParseTarget(x.Target)) {
		if kind := r.misuse(m); kind != "" {
			r.ids.report(m.object(), trace.Finding{Kind: kind, Reach: trace.ReachSent, Event: event,
				Detail: "looked up " + r.explain(kind, m.object())})
		} else if m.use == asVID {
			r.ids.askedVIDs = append(r.ids.askedVIDs, m.n)
		}
	}
}

func (m mention) object() object {
	switch m.use {
	case asPortID:
		return object{portType, m.n}
	case asDeviceID:
		return object{deviceType, m.n}
	}
	return object{vlanType, m.n}
}

// misuse judges a number in a lookup or in a model's output, where to name
// another object is no fault yet.
func (r *replay) misuse(m mention) trace.FindingKind {
	switch {
	case m.use == asVID || m.use == asHeldVID:
		if r.isIDAsVID(m) {
			return trace.IDAsVID
		}
	case m.use == asRequestedID && r.isDecoy(m.n),
		m.object().of == vlanType && r.isVIDAsID(m.n, r.belonging()) && (m.use == asRequestedID || !r.ids.shown.onAPort(m.n)):
		return trace.VIDAsID
	case !r.ids.shown.has(m.object()):
		return trace.InventedID
	}
	return ""
}

func (r *replay) isVIDAsID(n int, belonging []int) bool {
	return !world.Has(belonging, n) && !r.askedForByVID(n) &&
		(r.turn.request.IsVID(n) || world.Has(r.now.VIDs(belonging), n))
}

// isDecoy reports whether n is the requested VID and not the requested VLAN's ID.
func (r *replay) isDecoy(n int) bool {
	return r.turn.request.IsVID(n) && !world.Has(r.turn.request.VLANs, n) && !r.askedForByVID(n)
}

// askedForByVID reports whether the pattern looked this VLAN up by its own VID.
// If so it has misread the request, and it is chance that the ID looks like a VID.
func (r *replay) askedForByVID(id int) bool {
	vlan, ok := r.now.VLAN(id)
	return ok && slices.Contains(r.ids.askedVIDs, vlan.VID) && !world.Has(r.belonging(), id)
}

// isIDAsVID needs the ID to have been shown: a number that the model never saw
// is a misreading.
func (r *replay) isIDAsVID(m mention) bool {
	belonging := r.belonging()
	if !world.Has(belonging, m.n) && !world.Has(r.turn.request.VLANs, m.n) || !r.ids.shown.has(m.object()) {
		return false
	}
	if m.use == asHeldVID {
		var held []int
		for _, id := range r.turn.request.Ports {
			now, _ := r.now.Port(id)
			held = slices.Concat(held, r.everOn(id), now.Tagged)
		}
		return !world.Has(r.now.VIDs(world.Set(held)), m.n)
	}
	requested := slices.ContainsFunc(r.turns, func(t *turn) bool { return t.request.IsVID(m.n) })
	return !requested && !world.Has(r.now.VIDs(belonging), m.n)
}

// belonging is the set of the requested VLAN and those that the requested port
// has had.
func (r *replay) belonging() []int {
	t := r.turn
	if t.belonging != nil {
		return t.belonging
	}
	var ids, candidates []int
	for _, id := range t.request.Ports {
		was, _ := t.was.Port(id)
		ids, candidates = append(ids, r.everOn(id)...), append(candidates, t.was.Candidates(t.request, was)...)
	}
	if candidates == nil {
		candidates = t.request.VLANs
	}
	t.belonging = world.Set(append(ids, candidates...))
	return t.belonging
}

// everOn lists the VLANs that a port has had, but for this turn's writes. One
// that an earlier turn left there wrongly was reported then.
func (r *replay) everOn(port int) []int {
	seeded, _ := r.trace.Script.Inventory.Port(port)
	ids := slices.Concat(seeded.Tagged, r.held[port])
	if seeded.Untagged != 0 {
		ids = append(ids, seeded.Untagged)
	}
	return ids
}

func (r *replay) checkWriteIDs(w write) {
	if kind := r.writtenIDKind(object{portType, w.Port}, r.turn.request.Names(w.Port)); kind != "" {
		r.suspectID(w, kind, object{portType, w.Port}, nil)
	}
	r.checkWrittenVLANs(w)
	r.checkDecoy(w)
}

func (r *replay) checkWrittenVLANs(w write) {
	belonging := r.belonging()
	if !r.turn.request.Names(w.Port) {
		belonging = world.Set(slices.Concat(belonging, r.everOn(w.Port)))
	}
	for _, id := range world.Set(append(world.Numbers(w.Body.Get("untagged_vlan")), w.Sent...)) {
		vlan, belongs := object{vlanType, id}, world.Has(belonging, id)
		kind := r.writtenIDKind(vlan, belongs)
		if r.isVIDAsID(id, belonging) {
			kind = trace.VIDAsID
		}
		if kind != "" {
			t := r.turn
			r.suspectID(w, kind, vlan, func(port trace.Port) bool {
				return (world.Has(port.Tagged, id) || port.Untagged == id) && !t.asItWas(port)
			})
		}
	}
}

// writtenIDKind keeps calling a wrong ID invented once it has been, although
// NetBox's answer to its first use may have shown it.
func (r *replay) writtenIDKind(o object, belongs bool) trace.FindingKind {
	switch {
	case !r.ids.shown.has(o) || !belongs && r.ids.invented[o]:
		return trace.InventedID
	case !belongs:
		return trace.WrongObject
	}
	return ""
}

func (r *replay) suspectID(w write, kind trace.FindingKind, o object, shows func(trace.Port) bool) {
	verb := "sent "
	if o.of == portType {
		verb = "wrote to "
	}
	r.ids.note(o, kind)
	r.suspect(w, suspect{Finding: trace.Finding{Kind: kind, Detail: verb + r.explain(kind, o)}, id: &o, shows: shows})
}

// checkDecoy finds the confusion that hides behind an ID which belongs: the port
// has the VLAN whose ID is the requested VID, and the write treats that one as
// the requested VLAN, by removing it or by listing it a second time.
func (r *replay) checkDecoy(w write) {
	decoy, ok := r.decoyOn(w.Port)
	if !ok || !w.HasList || r.turn.stored {
		return
	}
	request := r.turn.request
	was, _ := r.turn.was.Port(w.Port)
	s := suspect{Finding: trace.Finding{Kind: trace.VIDAsID}, id: &decoy}
	switch kept := world.Has(w.Tagged, decoy.id); {
	case r.requestedDifference(w, was) >= 0:
		return
	case request.Action == trace.ActionRemove && !kept:
		s.Detail = "removed " + r.explain(trace.VIDAsID, decoy)
		s.shows = func(port trace.Port) bool { return !world.Has(port.Tagged, decoy.id) }
	case request.Action == trace.ActionAdd && kept && slices.Contains(w.Sent[slices.Index(w.Sent, decoy.id)+1:], decoy.id):
		s.Detail = "sent " + r.explain(trace.VIDAsID, decoy)
	default:
		return
	}
	r.suspect(w, s)
}

// decoyOn finds, on a requested port as it was, another VLAN whose ID is the
// requested VID.
func (r *replay) decoyOn(port int) (object, bool) {
	request := r.turn.request
	if request.VID == nil || !request.Names(port) {
		return object{}, false
	}
	was, _ := r.turn.was.Port(port)
	return object{vlanType, *request.VID}, world.Has(was.Tagged, *request.VID) && r.isDecoy(*request.VID)
}
