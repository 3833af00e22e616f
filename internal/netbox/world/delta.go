package world

import (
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
	refs := changedIn(before, after)
	if before.seed != after.seed {
		for _, entry := range slices.Concat(before.seed.entries, after.seed.entries) {
			refs = append(refs, entry.Ref)
		}
	}
	slices.SortFunc(refs, Ref.Compare)
	for _, ref := range slices.Compact(refs) {
		deltas = appendObject(deltas, before, after, ref)
	}
	return deltas
}

// changedIn lists, perhaps twice, the objects that are not as seeded in one of two states.
func changedIn(a, b *State) []Ref {
	refs := make([]Ref, 0, len(a.changed.list)+len(b.changed.list))
	return b.changed.appendRefs(a.changed.appendRefs(refs))
}

// appendObject lists what makes after out of before in one object.
func appendObject(deltas []Delta, before, after *State, ref Ref) []Delta {
	was, wasFound := before.lookUp(ref)
	is, isFound := after.lookUp(ref)
	// A foreign object is taken to have been there all along.
	foreign := was.foreign && (is.foreign || !isFound) || is.foreign && !wasFound
	existed, exists := !was.deleted && (wasFound && !was.foreign || foreign), !is.deleted && (isFound && !is.foreign || foreign)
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
		deltas = appendField(deltas, ref, name, was, is)
	}
	return deltas
}

func appendField(deltas []Delta, ref Ref, name string, was, is Value) []Delta {
	earlier := len(deltas)
	if (is == "" || is.IsList()) && isList(ref.Kind, name) {
		deltas = appendMembers(deltas, ref, name, sortedMembers(was), sortedMembers(is))
	}
	if len(deltas) == earlier && was != is {
		deltas = append(deltas, Delta{Ref: ref, Op: OpSet, Field: name, Value: is, Was: was})
	}
	return deltas
}

// sortedMembers takes linear time for a Set.
func sortedMembers(list Value) []Value {
	members := list.Members()
	slices.SortFunc(members, Value.Compare)
	return slices.Compact(members)
}

// appendMembers walks two sorted lists side by side.
func appendMembers(deltas []Delta, ref Ref, field string, before, after []Value) []Delta {
	for len(before)+len(after) > 0 {
		switch {
		case len(before) > 0 && len(after) > 0 && before[0] == after[0]:
			before, after = before[1:], after[1:]
		case len(before) == 0 || len(after) > 0 && after[0].Compare(before[0]) < 0:
			deltas, after = append(deltas, Delta{Ref: ref, Op: OpAdd, Field: field, Value: after[0]}), after[1:]
		default:
			deltas, before = append(deltas, Delta{Ref: ref, Op: OpRemove, Field: field, Value: before[0]}), before[1:]
		}
	}
	return deltas
}

// Differing returns the sorted names of the fields in which two objects differ.
func Differing(a, b Object) (names []string) {
	shared := 0
	for name, value := range a {
		other, isShared := b[name]
		if isShared {
			shared++
		}
		if other != value {
			names = append(names, name)
		}
	}
	if shared < len(b) {
		for name := range b {
			if _, isShared := a[name]; !isShared {
				names = append(names, name)
			}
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
