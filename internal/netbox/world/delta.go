package world

import (
	"maps"
	"slices"

	"vlanbench/internal/netbox/kinds"
)

// Delta is one difference between two states of NetBox. A creation is followed by a Delta for
// each of the new object's fields, and a deletion stands alone.
type Delta struct {
	Ref
	Op Op `json:"op"`
	// Field has NetBox's name for it. It is empty when a whole object is created or deleted.
	Field string `json:"field,omitempty"`
	// Value is the field's new value, or the member that is added or removed.
	Value Value `json:"value,omitempty"`
	// Was is the value that a set replaced, where known.
	Was Value `json:"was,omitempty"`
}

// Op is the operation of a Delta or a Change.
type Op string

// Add and remove are for one member of a list, such as tagged_vlans or tags.
const (
	OpSet    Op = "set"
	OpAdd    Op = "add"
	OpRemove Op = "remove"
	OpCreate Op = "create"
	OpDelete Op = "delete"
)

// Diff lists what makes after out of before, by kind, ID and field.
func Diff(before, after *State) (deltas []Delta) {
	if before == after {
		return nil
	}
	refs := slices.AppendSeq(slices.Collect(maps.Keys(before.changed)), maps.Keys(after.changed))
	if before.seed != after.seed {
		refs = slices.AppendSeq(slices.AppendSeq(refs, maps.Keys(before.seed.position)), maps.Keys(after.seed.position))
	}
	slices.SortFunc(refs, Ref.Compare)
	for _, ref := range slices.Compact(refs) {
		deltas = appendObject(deltas, before, after, ref)
	}
	return deltas
}

// appendObject lists what makes after out of before in one object.
func appendObject(deltas []Delta, before, after *State, ref Ref) []Delta {
	was, wasFound := before.lookUp(ref)
	is, isFound := after.lookUp(ref)
	// A foreign object is taken to have been there all along.
	foreign := was.foreign && (is.foreign || !isFound) || is.foreign && !wasFound
	existed, exists := before.Exists(ref) || foreign && !was.deleted, after.Exists(ref) || foreign && !is.deleted
	switch {
	case existed && exists:
		deltas = appendFields(deltas, ref, was.Object, is.Object, foreign)
	case exists:
		deltas = appendFields(append(deltas, Delta{Ref: ref, Op: OpCreate}), ref, before.givenAhead(ref), is.Object, false)
	case existed:
		deltas = append(deltas, Delta{Ref: ref, Op: OpDelete})
	}
	return deltas
}

// Creation lists the deltas that create an object.
func Creation(e Entry) []Delta {
	return appendFields([]Delta{{Ref: e.Ref, Op: OpCreate}}, e.Ref, nil, e.Object, false)
}

// appendFields lists how an object differs, field by field and member by member.
func appendFields(deltas []Delta, ref Ref, before, after Object, foreign bool) []Delta {
	for _, name := range Differing(before, after) {
		was, is := before[name], after[name]
		if !foreign {
			was, is = before.Get(ref.Kind, name), after.Get(ref.Kind, name)
		}
		var members []Delta
		if isList(ref.Kind, name) && (is == "" || is.IsList()) {
			members = memberDeltas(ref, name, was.Members(), is.Members())
		}
		if members == nil && was != is {
			members = []Delta{{Ref: ref, Op: OpSet, Field: name, Value: is, Was: was}}
		}
		deltas = append(deltas, members...)
	}
	return deltas
}

func memberDeltas(ref Ref, field string, before, after []Value) (deltas []Delta) {
	held, holds := setOf(before), setOf(after)
	for _, member := range after {
		if !held[member] {
			deltas = append(deltas, Delta{Ref: ref, Op: OpAdd, Field: field, Value: member})
		}
	}
	for _, member := range before {
		if !holds[member] {
			deltas = append(deltas, Delta{Ref: ref, Op: OpRemove, Field: field, Value: member})
		}
	}
	slices.SortFunc(deltas, func(a, b Delta) int { return a.Value.Compare(b.Value) })
	return deltas
}

// Differing returns the sorted names of the fields in which two objects differ.
func Differing(a, b Object) (names []string) {
	for name, value := range a {
		if b[name] != value {
			names = append(names, name)
		}
	}
	for name := range b {
		if _, shared := a[name]; !shared {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Referent is the object that d puts in a reference or takes out of it. It is zero for any other
// delta, and for a single reference to any kind, whose ID does not say what it is.
func (d Delta) Referent() Ref {
	value := d.Value
	if value == Null {
		value = d.Was
	}
	switch field := FieldOf(d.Kind, d.Field); {
	case field == nil:
	case field.Type == kinds.AnyReferences:
		return value.Referent()
	case field.To != "" && !field.ByName() && value.Int() != 0:
		return Ref{field.To, value.Int()}
	}
	return Ref{}
}

// Follows reports whether d comes with cause, and is no mistake of its own: a field or a use of
// a created object, or what NetBox clears with a deleted object or a changed mode.
func (d Delta) Follows(cause Delta) bool {
	if cause.Op == OpCreate || cause.Op == OpDelete {
		return d.Ref == cause.Ref || d.Referent() == cause.Ref
	}
	return followsMode(d, cause)
}

// HasFollowers reports whether any delta can follow from d.
func (d Delta) HasFollowers() bool { return d.Field == "" || d.Field == FieldMode }
