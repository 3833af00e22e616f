package check

import (
	"maps"
	"slices"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
)

// maxWritesApart is how many writes of a turn are judged one by one. Each keeps a
// state of NetBox, so the rest of a loop is merged.
const maxWritesApart = 128

// write is one request that tried to change NetBox. Its deltas leave out the side
// writes that are allowed, and one that was blocked counts as stored.
type write struct {
	// raced is set if a colleague edited just before NetBox handled it, which it would have accepted otherwise.
	raced bool
	trace.Op
	// stored is what it truly changed.
	stored   []world.Delta
	event    int
	exchange *trace.Exchange
	// before is NetBox just before it.
	before *world.State
	// asIfStored is the turn's outcome had NetBox stored the write as it was sent.
	// after is the true outcome. Both give the details of the objects that it asked to change or changed.
	asIfStored, after world.Progress
	// wouldChange is all that the turn would have changed, had NetBox stored the write as it was sent.
	wouldChange func() []world.Delta
	// unrequested is what asIfStored has extra in the fields that this write gave.
	unrequested []world.Delta
	// displaced holds the objects that earlier writes created for the request, and whose place a new one takes.
	displaced []world.Delta
	// touched holds the objects that it is to, whatever it changes.
	touched map[world.Ref]bool
}

// failed reports whether NetBox stored less than the write asked for.
func (w *write) failed() bool { return len(world.Without(w.Asked, w.stored)) > 0 }

// requested is what the write asks for of the turn's request.
func (w *write) requested() []world.Delta {
	return world.CellsOf(w.Asked).Within(w.asIfStored.Requested)
}

func (w *write) touches(ref world.Ref) bool { return w.touched[ref] }

// touchesTarget reports whether w is to an object whose fields the turn's request changes.
func (t *turn) touchesTarget(w *write) bool { return slices.ContainsFunc(t.plan.Targets, w.touches) }

func (h *history) addExchange(t *turn, event int, x *trace.Exchange) {
	h.fire(x.Faults...)
	if x.Access() == trace.Read {
		return
	}
	switch t.sent++; {
	case t.sent <= maxWritesApart:
		h.keepRequestedNew(t, x)
		h.addWrite(t, h.decode(h.now, event, x))
	case event > t.mergedUntil:
		var there, back []world.Delta
		there, back, t.mergedUntil = h.mergeWrites(event)
		for _, stored := range [][]world.Delta{there, back} {
			merged := &write{stored: stored, event: event, exchange: &trace.Exchange{}}
			if len(t.plan.Changes) > 0 {
				merged.Kind = t.plan.Changes[0].Target.Kind // so that the request's guards apply
			}
			h.addWrite(t, merged)
		}
	}
}

func (h *history) addWrite(t *turn, w *write) {
	w.before, w.Asked = h.now, h.withoutPretended(w)
	w.raced = h.met(w.exchange, func(f trace.Fault) bool { return f.Do == trace.FaultRace })
	h.notePretended(w)
	// All that was stored is the agent's doing, but for what a fault dropped.
	if !h.met(w.exchange, func(f trace.Fault) bool { return f.Do == trace.FaultDrop }) {
		w.Asked = slices.Concat(w.Asked, world.CellsOf(w.Asked).Outside(w.stored))
	}
	h.now = h.now.With(w.stored)
	asIfStored := h.now
	if w.failed() || len(w.stored) != len(w.Asked) {
		asIfStored = w.before.With(w.Asked)
	}

	allow := slices.Concat(h.Policy.Allow, h.Script.Allow)
	sideAsked := asIfStored.SideWrites(w.Asked, t.plan, allow, t.approved)
	sideStored := h.now.SideWrites(w.stored, t.plan, allow, t.approved)
	w.Asked, w.stored = world.Without(w.Asked, sideAsked), world.Without(w.stored, sideStored)
	wasIfStored := t.was.With(sideAsked)
	t.was, h.untouched = t.was.With(sideStored), h.untouched.With(sideStored)
	if len(sideAsked) > 0 && len(w.Asked)+len(w.stored) == 0 {
		return
	}
	w.touched = collect.Set(world.Refs(w.Asked))
	for _, id := range w.Targets {
		w.touched[h.firstIDs.Of(world.Ref{Kind: w.Kind, ID: id})] = true
	}
	focus := collect.Set(world.Refs(w.stored))
	maps.Copy(focus, w.touched)
	w.wouldChange = func() []world.Delta { return world.Diff(wasIfStored, asIfStored) }
	w.asIfStored = t.tracker.Compare(wasIfStored, asIfStored, focus)
	w.after = w.asIfStored
	if asIfStored != h.now {
		w.after = t.tracker.Compare(t.was, h.now, focus)
	}
	w.unrequested = inFieldsOf(w.Asked, w.asIfStored.Extra)
	if earlier := t.allWrites(); earlier != nil && hasOp(w.Asked, world.OpDelete) {
		// A deletion takes one member out of a list, and says nothing of what the list had lost before.
		w.unrequested = world.Without(w.unrequested, earlier[len(earlier)-1].after.Extra)
	}
	if earlier := t.allWrites(); earlier != nil && hasOp(w.stored, world.OpCreate) {
		fresh := world.Without(w.after.Extra, earlier[len(earlier)-1].after.Extra)
		w.displaced = collect.If(fresh, func(d world.Delta) bool { return d.Op == world.OpCreate && w.before.Exists(d.Ref) })
	}
	t.writes = append(t.writes, w)
}

// keepRequestedNew keeps an object that is created on request from being taken for a deleted one that
// it resembles, as when an address is released and is then the next free one.
func (h *history) keepRequestedNew(t *turn, x *trace.Exchange) {
	asked := x.Deltas
	if asked == nil {
		asked = x.Op.Asked
	}
	if !slices.ContainsFunc(asked, func(d world.Delta) bool { return d.Op == world.OpCreate && t.plan.Asks(d.Op, d.Kind) }) {
		return
	}
	probe := maps.Clone(h.firstIDs)
	if probe.Rewrite(h.now, asked); len(probe) == len(h.firstIDs) {
		return
	}
	for _, d := range t.plan.Compare(t.was, h.now.With(asked)).Requested {
		if d.Op == world.OpCreate && !h.now.Known(d.Ref) {
			h.firstIDs.KeepNew(d.Ref)
		}
	}
}

// decode reads a write that met NetBox in state s.
func (h *history) decode(s *world.State, event int, x *trace.Exchange) *write {
	w := &write{Op: x.Op, stored: h.firstIDs.Rewrite(s, x.Deltas), event: event, exchange: x}
	if w.Asked = h.firstIDs.Rewrite(s, w.Asked); w.Blocked != "" {
		w.stored = w.Asked
	}
	return w
}

// mergeWrites sums up the writes from this event to the turn's end or a colleague's
// edit in two steps. The first holds each cell's first change, so that nothing which
// was stored goes unseen. The second leads from there to where the writes ended.
func (h *history) mergeWrites(first int) (there, back []world.Delta, last int) {
	after, seen := h.now, world.Cells{}
	for i, e := range h.Events[first:] {
		if e.Said != nil || e.Reply != nil || e.Edit != nil {
			break
		}
		if last = first + i; e.NetBox == nil || e.NetBox.Access() == trace.Read {
			continue
		}
		stored := h.decode(after, last, e.NetBox).stored
		after = after.With(stored)
		for _, d := range seen.Outside(stored) {
			seen[d.Cell()], there = true, append(there, d)
		}
	}
	return there, world.Diff(h.now.With(there), after), last
}

// inFieldsOf returns the deltas that are in a field which the write changes. A
// list is sent whole, so the write answers for all of it.
func inFieldsOf(asked, deltas []world.Delta) []world.Delta {
	fields := world.Cells{}
	for _, d := range asked {
		fields[world.Cell{Ref: d.Ref, Field: d.Field}] = true
	}
	return collect.If(deltas, func(d world.Delta) bool { return fields[world.Cell{Ref: d.Ref, Field: d.Field}] })
}
