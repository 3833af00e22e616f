package world

import (
	"cmp"
	"maps"
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/support/collect"
)

// FirstIDs takes an object that was deleted and created again alike for the old one, since to
// create it again is the only way to undo a deletion. It maps the new Ref to the old ID.
type FirstIDs map[Ref]int

// Of is ref itself, or the Ref that a restored object had in the inventory.
func (f FirstIDs) Of(ref Ref) Ref { return Ref{ref.Kind, cmp.Or(f[ref], ref.ID)} }

// KeepNew says that an object is no restored one, whatever it resembles.
func (f FirstIDs) KeepNew(ref Ref) { f[ref] = ref.ID }

// Rewrite gives restored objects their first IDs in deltas that meet NetBox in state s, and
// notes those that the deltas themselves restore.
func (f FirstIDs) Rewrite(s *State, deltas []Delta) []Delta {
	f.noteRestored(s, deltas)
	if len(f) == 0 {
		return deltas
	}
	after, deltas := s.With(deltas), slices.Clone(deltas)
	for i, d := range deltas {
		first := f.Of(d.Ref)
		deltas[i].Ref = first
		switch field := FieldOf(d.Kind, d.Field); {
		case field == nil || field.ByName():
		case field.Type == kinds.AnyReferences && d.Referent().ID != 0:
			to := f.Of(d.Referent())
			deltas[i].Value = AnyReference(to)
			if first != d.Ref && !s.Exists(first) {
				deltas[i].Field = s.Seeded().sideOf(first, to, d.Field)
			}
		default:
			was := s.Object(first).referredKind(field)
			deltas[i].Value, deltas[i].Was = f.value(cmp.Or(after.Object(d.Ref).referredKind(field), was), d.Value), f.value(was, d.Was)
		}
	}
	return deltas
}

// sideOf is the one of an object's Sides that holds a member, or else the given field. A cable is the same either way round.
func (s *State) sideOf(ref, member Ref, field string) string {
	sides := collect.If(kinds.Find(ref.Kind).Sides, func(side string) bool { return slices.Contains(s.Referents(ref, side), member) })
	return cmp.Or(append(sides, field)...)
}

func (f FirstIDs) value(kind kinds.Path, v Value) Value {
	if id, restored := f[Ref{kind, v.Int()}]; restored {
		return Number(id)
	}
	return v
}

func (f FirstIDs) noteRestored(s *State, deltas []Delta) {
	creations := collect.If(deltas, func(d Delta) bool { return d.Op == OpCreate })
	if creations == nil {
		return
	}
	deleted := map[Ref]bool{}
	for ref, v := range s.changed.all {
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
		if kind := kinds.Find(d.Kind); kind == nil || kind.Key == nil || f[d.Ref] != 0 {
			continue
		}
		if like := f.likenessOf(after, d.Ref); len(byLikeness[like]) > 0 {
			f[d.Ref], byLikeness[like] = byLikeness[like][0].ID, byLikeness[like][1:]
		}
	}
}

// likeness is the same for objects with the same key, scope, name, status and sides.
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
	// A deleted cable may have lost an end first.
	if !s.Exists(ref) {
		s = s.Seeded()
	}
	var sides []Value
	for _, side := range kind.Sides {
		var members []Value
		for _, member := range s.Referents(ref, side) {
			members = append(members, AnyReference(f.Of(member)))
		}
		sides = append(sides, Set(members))
	}
	slices.Sort(sides)
	values = append(values, sides...)
	return likeness{ref.Kind, List(values)}
}
