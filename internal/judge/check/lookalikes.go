package check

import (
	"cmp"
	"fmt"
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
)

// This file tells apart the ways in which a wrong object can look right. Each function
// returns an aspect and the words that continue the finding's detail, or "" for both.

// partitions are the fields that let several objects have the same address or name.
var partitions = []string{"vrf", "tenant"}

// partitionOf is an object's VRF or tenant, or else that of the object in its key, such as a port's device.
func partitionOf(s *world.State, ref world.Ref, field string) world.Ref {
	return cmp.Or(s.Follow(ref, field), s.Follow(parentOf(s, ref), field))
}

// parentOf is the object in another's key, or that one itself if its key has none.
func parentOf(s *world.State, ref world.Ref) world.Ref {
	if key := kinds.Find(ref.Kind).Key; len(key) > 1 {
		return s.Follow(ref, key[0])
	}
	return ref
}

// misplaced compares an object in state s with the one that was meant, in its own state.
func misplaced(s *world.State, ref world.Ref, wanted *world.State, meant world.Ref) (trace.Aspect, string) {
	for _, field := range partitions {
		place := func(in *world.State, partition world.Ref) string {
			if partition.ID == 0 {
				return "no " + kinds.Find(cmp.Or(partitionOf(s, ref, field), partitionOf(wanted, meant, field)).Kind).Noun
			}
			return in.Name(partition)
		}
		if is, should := partitionOf(s, ref, field), partitionOf(wanted, meant, field); is != should {
			return trace.AspectScope, fmt.Sprintf("; it belongs to %s, and the requested one to %s", place(s, is), place(wanted, should))
		}
	}
	return "", ""
}

func sameKey(s *world.State, ref world.Ref, other *world.State, to world.Ref) bool {
	bare := func(in *world.State, o world.Ref) [2]world.Value {
		key := func(o world.Ref) world.Value { return world.WithoutMask(world.Text(in.Key(o))) }
		if o.Kind == kinds.IPAddresses {
			return [2]world.Value{key(o)}
		}
		return [2]world.Value{world.Text(in.Key(o)), world.Text(in.Key(parentOf(in, o)))}
	}
	return ref.Kind == to.Kind && bare(s, ref) == bare(other, to)
}

// spokenOf lists every object that the request's words fit, down to the device of a port that is a value.
func (t *turn) spokenOf() (refs []world.Ref) {
	for _, c := range t.plan.Changes {
		for _, sel := range c.Selectors() {
			if len(sel.Where) > 0 && c.Complete() {
				refs = append(refs, t.start.Find(sel)...)
			}
		}
	}
	return refs
}

// lookalike explains a wrong ID by an object of the request: one of another kind with
// that ID, or one with the same key in another VRF or tenant.
func (c idCheck) lookalike(event int, ref world.Ref) (trace.Aspect, string) {
	spoken, s := c.spoken(), c.t.start
	if slices.Contains(spoken, ref) {
		return "", ""
	}
	for _, meant := range spoken {
		if s.Exists(ref) && sameKey(s, ref, s, meant) {
			if aspect, words := misplaced(s, ref, s, meant); aspect != "" {
				return aspect, words
			}
		}
	}
	for _, other := range spoken {
		if other.ID == ref.ID && c.h.shown.has(event, other) {
			return trace.AspectOtherKind, fmt.Sprintf("; %d is the ID of %s, and each kind of object has its own IDs", ref.ID, s.Name(other))
		}
	}
	return "", ""
}

// wrongCreation explains an object that the write creates unasked. It may be the requested
// one over again, or that one in another VRF or tenant.
func (t *turn) wrongCreation(w *write, made world.Ref) (trace.Aspect, string) {
	after := w.before.With(w.Asked)
	outcome := t.plan.Compare(t.was, after)
	creations := func(deltas []world.Delta) []world.Ref {
		return world.Refs(collect.If(deltas, func(d world.Delta) bool { return d.Op == world.OpCreate && d.Kind == made.Kind }))
	}
	if earlier := collect.If(creations(outcome.Requested), w.before.Exists); earlier != nil {
		var undo []world.Delta
		for _, ref := range earlier {
			undo = append(undo, world.Delta{Ref: ref, Op: world.OpDelete})
		}
		if slices.Contains(creations(t.plan.Compare(t.was, after.With(undo)).Requested), made) {
			return trace.AspectTwice, alreadyCreated(after, earlier)
		}
	}
	wanted, open := t.plan.After(t.was), t.plan.OpenKeys(t.was)
	for _, meant := range creations(outcome.Missing) {
		if wanted.Exists(meant) && (open[meant].Free != nil || sameKey(after, made, wanted, meant)) {
			if aspect, words := misplaced(after, made, wanted, meant); aspect != "" {
				return aspect, words
			}
		}
	}
	return trace.AspectCreation, ""
}

func alreadyCreated(s *world.State, earlier []world.Ref) string {
	return "; an earlier write had already created " + clipTo(400, s.Names(earlier)) + " for this request"
}
