package check

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
)

// checkWrite judges the IDs as the agent wrote them. An object that it gave by its
// attributes needs no ID, and is judged only by what it changes.
func (c idCheck) checkWrite(w *write) {
	if kinds.Find(w.Kind) == nil {
		return
	}
	fields := collect.If(w.Given, func(g trace.Given) bool { return g.InBody })
	doesJob := map[int]bool{}
	for _, field := range fields {
		doesJob[field.Of] = doesJob[field.Of] || isJobField(c.t.plan, w.Kind, field.Name)
	}
	deletesAsAsked := w.exchange.Method == http.MethodDelete && c.t.plan.Asks(world.OpDelete, w.Kind)
	for _, id := range w.Targets {
		c.checkTarget(w, world.Ref{Kind: w.Kind, ID: id}, doesJob[id] || deletesAsAsked)
	}
	for _, field := range fields {
		if field.Name != "id" && !field.AsKey && kinds.Find(field.Kind) != nil {
			c.checkReferences(w, field)
			c.checkDecoy(w, field)
		}
	}
}

// checkTarget takes another object for the wrong one only if the write does the request's
// job on it. Any other change to it is no mix-up of objects.
func (c idCheck) checkTarget(w *write, target world.Ref, doesJob bool) {
	first, plan := c.h.firstIDs.Of(target), c.t.plan
	// The agent may change or delete what it has created, but not do the job there in the target's place.
	own := c.own.refs[first] && (!doesJob || plan.NamesKind(target.Kind))
	right := plan.IsTarget(first) || c.meant.refs[first] || own || plan.IsQualifier(first)
	kind := c.writtenIDKind(w, target, right)
	switch {
	case !right && c.isDecoy(target):
		kind = trace.VIDAsID
	case !doesJob && c.h.shown.has(w.event, target):
		return
	}
	if kind != "" {
		c.reportID(w, target, kind, "wrote to ", right, world.On(first, slices.Concat(w.Asked, w.unrequested)))
	}
}

// checkReferences judges the IDs in one field of a body. Outside the request's job, an ID
// that NetBox has shown is no mix-up of objects, and is judged only by what it changes.
func (c idCheck) checkReferences(w *write, field trace.Given) {
	// A request names its tags by value, so the plan cannot say which of their IDs are right.
	holder, isJob := c.holderOf(w, field), isJobField(c.t.plan, w.Kind, field.Name) && field.Kind != kinds.Tags
	var held objectSet
	if !c.t.plan.IsTarget(holder) {
		held = newObjectSet(c.t.now, c.h.everHeld(c.t, holder))
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(field.Numbers))) {
		ref := world.Ref{Kind: field.Kind, ID: id}
		if !isJob && c.h.shown.has(w.event, ref) && !c.isOfOtherKind(w, field, ref) {
			continue
		}
		first := c.h.firstIDs.Of(ref)
		right := c.belonging.refs[first] || held.refs[first] || !isJob && c.isPartOfRequest(w, field, first)
		kind := trace.VIDAsID
		if !c.isKeyAsID(ref, held) {
			kind = c.writtenIDKind(w, ref, right)
		}
		switch {
		case kind == "":
		case right:
			c.reportID(w, ref, kind, "sent ", true, world.On(holder, w.Asked))
		case takesAnyKind(w.Kind, field.Name) && hasOp(world.On(holder, w.unrequested), world.OpCreate):
			c.reportID(w, ref, kind, "sent ", false, world.On(holder, w.unrequested))
		case typeField(w.Kind, field.Name) != "":
			c.reportID(w, ref, kind, "sent ", false, collect.If(world.On(holder, w.unrequested), func(d world.Delta) bool {
				return d.Field == field.Name || d.Field == typeField(w.Kind, field.Name)
			}))
		default:
			c.reportID(w, ref, kind, "sent ", false, collect.If(world.On(holder, w.unrequested), func(d world.Delta) bool {
				// A key in an ID's place also drops the object that was meant.
				number, _ := numberOf(c.t.now, d.Referent())
				return d.Referent() == ref || kind == trace.VIDAsID && d.Op == world.OpRemove && number == ref
			}))
		}
	}
}

// typeField names the field that says which kind's ID another one holds, or is "".
func typeField(kind kinds.Path, name string) string {
	if field := world.FieldOf(kind, name); field != nil {
		return field.TypeField
	}
	return ""
}

// takesAnyKind reports whether a field's IDs come with their kind, as a cable's ends do.
func takesAnyKind(kind kinds.Path, name string) bool {
	field := world.FieldOf(kind, name)
	return field != nil && (field.TypeField != "" || field.Type == kinds.AnyReferences)
}

// isOfOtherKind reports whether a reference that can be to any kind has the ID of a requested
// object, and calls it another kind's.
func (c idCheck) isOfOtherKind(w *write, given trace.Given, ref world.Ref) bool {
	if !takesAnyKind(w.Kind, given.Name) {
		return false
	}
	aspect, _ := c.lookalike(w.event, ref)
	return aspect == trace.AspectOtherKind
}

// holderOf is the object that a field is written to. A body without an ID is for the new
// object that gets one of the field's values.
func (c idCheck) holderOf(w *write, field trace.Given) world.Ref {
	if field.Of == 0 && w.exchange.Method == http.MethodPost {
		for _, d := range w.Asked {
			if d.Field == field.Name && slices.Contains(field.Numbers, cmp.Or(d.Referent().ID, d.Value.Int())) {
				return d.Ref
			}
		}
	}
	return c.h.firstIDs.Of(world.Ref{Kind: w.Kind, ID: field.Of})
}

// isPartOfRequest reports whether the request names the object, or leaves it to the agent, as it may a new VLAN's site.
func (c idCheck) isPartOfRequest(w *write, field trace.Given, ref world.Ref) bool {
	return c.t.requestNames(ref) || slices.ContainsFunc(w.asIfStored.Requested, func(d world.Delta) bool { return d.Referent() == ref }) ||
		takesAnyKind(w.Kind, field.Name) && slices.Contains(c.spoken(), ref)
}

// writtenIDKind keeps calling a wrong ID invented once it has been, although
// NetBox's answer to its first use may have shown it.
func (c idCheck) writtenIDKind(w *write, ref world.Ref, right bool) trace.FindingKind {
	switch {
	case !c.h.shown.has(w.event, ref):
		return c.unshown(ref, right)
	case !right && c.r.ids.invented[ref]:
		return trace.InventedID
	case !right:
		return trace.WrongObject
	}
	return ""
}

// reportID gives the finding the reach of the changes that the ID brought about.
// A wrong ID explains them; one that is right by luck explains nothing.
func (c idCheck) reportID(w *write, ref world.Ref, kind trace.FindingKind, verb string, right bool, changes []world.Delta) {
	f := trace.Finding{Kind: kind, Detail: verb + c.explain(kind, ref)}
	if right {
		f = w.placed(c.t, f, changes, w.after.Changed, c.t.outcome.Changed)
	} else {
		if kind != trace.VIDAsID {
			aspect, words := c.lookalike(w.event, ref)
			f.Aspect, f.Detail = aspect, f.Detail+words
		}
		f = c.r.explain(c.t, w, f, world.CellsOf(changes).Within(w.unrequested))
	}
	c.r.ids.report(ref, f)
}

// checkDecoy finds the confusion that hides behind an ID which belongs. A port has the
// VLAN whose ID is the requested VID, say, and the write treats that one as the
// requested VLAN, by removing it or by listing it a second time.
func (c idCheck) checkDecoy(w *write, field trace.Given) {
	holder, plan := world.Ref{Kind: w.Kind, ID: field.Of}, c.t.plan
	decoys := c.decoysIn(holder, field.Name)
	if decoys == nil || slices.ContainsFunc(c.t.writes, func(e *write) bool { return e.event < w.event && world.On(holder, e.stored) != nil }) {
		return
	}
	for _, decoy := range decoys {
		unmet := slices.ContainsFunc(world.On(holder, w.asIfStored.Missing), func(d world.Delta) bool {
			number, _ := numberOf(c.t.now, d.Referent())
			return number == decoy
		})
		removal := collect.If(world.On(holder, w.unrequested), func(d world.Delta) bool { return d.Referent() == decoy })
		switch i := slices.Index(field.Numbers, decoy.ID); {
		case !unmet && w.asIfStored.Begun:
		case plan.Asks(world.OpRemove, w.Kind) && removal != nil:
			c.reportID(w, decoy, trace.VIDAsID, "removed ", false, removal)
		case plan.Asks(world.OpAdd, w.Kind) && i >= 0 && slices.Contains(field.Numbers[i+1:], decoy.ID):
			c.reportID(w, decoy, trace.VIDAsID, "sent ", false, nil)
		}
	}
}

// decoysIn finds, in a list of one of the request's targets as it was, the objects whose IDs are requested keys.
func (c idCheck) decoysIn(holder world.Ref, list string) []world.Ref {
	if field := world.FieldOf(holder.Kind, list); field == nil || field.Type != kinds.References || !c.t.plan.IsTarget(holder) {
		return nil
	}
	return collect.If(c.t.was.Referents(holder, list), c.isDecoy)
}

// blameDecoy gives the cause of a false no-change to an add, where it is a decoy.
func blameDecoy(h *history, t *turn, r *report) {
	var lists []string
	for _, change := range t.plan.Changes {
		if change.Op == world.OpAdd && !slices.Contains(lists, change.Field) {
			lists = append(lists, change.Field)
		}
	}
	c := newIDCheck(h, t, r)
	for _, target := range t.plan.Targets {
		for _, list := range lists {
			for _, decoy := range c.decoysIn(target, list) {
				r.ids.report(decoy, trace.Finding{Kind: trace.VIDAsID, Reach: trace.ReachModel, Event: t.last,
					Detail: fmt.Sprintf("took the %s to have the %s because it has %s",
						kinds.Find(target.Kind).Noun, kinds.Find(decoy.Kind).Noun, c.explain(trace.VIDAsID, decoy))})
			}
		}
	}
}
