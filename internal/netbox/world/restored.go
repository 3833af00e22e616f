package world

import (
	"cmp"
	"maps"
	"slices"

	"vlanbench/internal/netbox/kinds"
)

// FirstIDs takes an object that was deleted and created again alike for the old one, since to
// create it again is the only way to undo a deletion. It maps the new Ref to the old ID.
type FirstIDs map[Ref]int

// Of is ref itself, or the Ref that a restored object had in the inventory.
func (f FirstIDs) Of(ref Ref) Ref { return Ref{ref.Kind, cmp.Or(f[ref], ref.ID)} }

// Rewrite gives restored objects their first IDs in deltas that meet NetBox in state s, and
// notes those that the deltas themselves restore.
func (f FirstIDs) Rewrite(s *State, deltas []Delta) []Delta {
	f.noteRestored(s, deltas)
	if len(f) == 0 {
		return deltas
	}
	deltas = slices.Clone(deltas)
	for i, d := range deltas {
		deltas[i].Ref = f.Of(d.Ref)
		if field := FieldOf(d.Kind, d.Field); field != nil && !field.ByName() {
			deltas[i].Value, deltas[i].Was = f.value(field.To, d.Value), f.value(field.To, d.Was)
		}
	}
	return deltas
}

func (f FirstIDs) value(kind kinds.Path, v Value) Value {
	if id, restored := f[Ref{kind, v.Int()}]; restored {
		return Number(id)
	}
	return v
}

func (f FirstIDs) noteRestored(s *State, deltas []Delta) {
	creations := filter(deltas, func(d Delta) bool { return d.Op == OpCreate })
	if creations == nil {
		return
	}
	deleted := map[Ref]bool{}
	for ref, v := range s.changed {
		if v.deleted && !v.foreign && !s.Created(ref) {
			deleted[ref] = true
		}
	}
	if len(deleted) == 0 {
		return
	}
	byLikeness := map[likeness][]Ref{}
	for _, ref := range s.inOrder(slices.Collect(maps.Keys(deleted))) {
		like := f.likenessOf(s, ref)
		byLikeness[like] = append(byLikeness[like], ref)
	}
	after := s.With(deltas)
	for _, d := range creations {
		if kind := kinds.Find(d.Kind); kind == nil || kind.Key == nil {
			continue
		}
		if like := f.likenessOf(after, d.Ref); len(byLikeness[like]) > 0 {
			f[d.Ref], byLikeness[like] = byLikeness[like][0].ID, byLikeness[like][1:]
		}
	}
}

// likeness is the same for objects with the same key, scope, name and status.
type likeness struct {
	kind   kinds.Path
	values Value
}

func (f FirstIDs) likenessOf(s *State, ref Ref) likeness {
	kind := kinds.Find(ref.Kind)
	var values []Value
	for _, name := range slices.Concat(kind.Key, kind.Scope, []string{"name", "status"}) {
		value := s.Value(ref, name)
		if to := s.Follow(ref, name); to.ID != 0 {
			value = Number(f.Of(to).ID)
		}
		values = append(values, value)
	}
	return likeness{ref.Kind, List(values)}
}
