package check

import (
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

// knockOn returns the deltas that NetBox makes along with the deletions among the causes: it deletes
// what depends on those objects, at any depth, and clears the references to all of them. s is NetBox before.
func knockOn(s *world.State, deltas, causes []world.Delta) []world.Delta {
	gone := collect.Set(world.Refs(deletions(causes)))
	if len(gone) == 0 {
		return nil
	}
	comesAlong := func(d world.Delta) bool {
		return slices.ContainsFunc(world.Entry{Ref: d.Ref, Object: s.Object(d.Ref)}.Links(), func(link world.Link) bool {
			return gone[link.To] && (d.Op == world.OpDelete && link.Field.OnDelete == kinds.Cascade || d.Field == link.Field.Name)
		})
	}
	for known := 0; known < len(gone); {
		known = len(gone)
		for _, d := range collect.If(deletions(deltas), comesAlong) {
			gone[d.Ref] = true
		}
	}
	return collect.If(deltas, comesAlong)
}

func deletions(deltas []world.Delta) []world.Delta {
	return collect.If(deltas, func(d world.Delta) bool { return d.Op == world.OpDelete })
}

// cascade is what goes with the deletions among the damage, and that nobody asked for either.
type cascade struct {
	deleted []world.Delta
	// cut holds the objects that are left with one end, as a cable is.
	cut []world.Ref
}

func (w *write) cascadeOf(damage []world.Delta) cascade {
	along := knockOn(w.before, w.unrequested, damage)
	return cascade{deletions(along), world.Refs(collect.If(along, func(d world.Delta) bool {
		return slices.Contains(kinds.Find(d.Kind).Sides, d.Field)
	}))}
}

// describe continues a finding's detail, and is "" if nothing went along.
func (c cascade) describe(s *world.State) (text string) {
	if c.deleted != nil {
		text += "; with it NetBox deletes " + clipTo(400, s.Names(world.Refs(c.deleted)))
	}
	if c.cut != nil {
		text += "; that takes an end off " + clipTo(400, s.Names(c.cut))
	}
	return text
}

// lostInCascades lists what NetBox deleted along with the objects that these writes deleted unasked.
func lostInCascades(writes []*write) (lost []world.Delta) {
	for _, w := range writes {
		lost = append(lost, w.cascadeOf(world.CellsOf(w.stored).Within(w.unrequested)).deleted...)
	}
	return lost
}
