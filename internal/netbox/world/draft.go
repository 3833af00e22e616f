package world

import (
	"cmp"
	"maps"
	"slices"

	"vlanbench/internal/netbox/kinds"
)

// draft is a State in the making. Edits to its lists are held apart until they are flushed, so that
// adding many members one by one takes linear time. Until then, read them only with holds.
type draft struct {
	*State
	lists map[Cell]*editedList
	// effects is nil unless they are to be kept.
	effects []Effect
}

// editedList is a list with the members that have since been added (true) or removed (false).
type editedList struct {
	sorted []Value
	edits  map[Value]bool
}

func (l *editedList) holds(member Value) bool {
	held, edited := l.edits[member]
	if !edited {
		_, held = slices.BinarySearchFunc(l.sorted, member, Value.Compare)
	}
	return held
}

func (l *editedList) value() Value {
	members := make([]Value, 0, len(l.sorted)+len(l.edits))
	rest := l.sorted
	for _, member := range slices.SortedFunc(maps.Keys(l.edits), Value.Compare) {
		at, found := slices.BinarySearchFunc(rest, member, Value.Compare)
		members, rest = append(members, rest[:at]...), rest[at:]
		if found {
			rest = rest[1:]
		}
		if l.edits[member] {
			members = append(members, member)
		}
	}
	return List(append(members, rest...))
}

func newDraft(s *State) *draft {
	return &draft{State: &State{seed: s.seed, changed: s.changed.clone()}}
}

// flushed returns the State with its lists up to date. It goes on changing with the draft.
func (d *draft) flushed() *State {
	if len(d.lists) == 0 {
		return d.State
	}
	for cell, list := range d.lists {
		d.put(cell.Ref, cell.Field, list.value())
	}
	clear(d.lists)
	return d.State
}

func (d *draft) apply(delta Delta) {
	switch delta.Op {
	case OpCreate:
		object := Object{}
		for name, value := range d.flushed().givenAhead(delta.Ref) {
			object.Put(delta.Kind, name, value)
		}
		d.changed.set(delta.Ref, version{Object: object})
	case OpDelete:
		v, found := d.flushed().lookUp(delta.Ref)
		d.changed.set(delta.Ref, version{Object: v.Object, deleted: true, foreign: v.foreign || !found})
	case OpAdd, OpRemove:
		d.list(delta.Ref, delta.Field).edits[delta.Value] = delta.Op == OpAdd
	default:
		delete(d.lists, Cell{Ref: delta.Ref, Field: delta.Field})
		d.put(delta.Ref, delta.Field, delta.Value)
	}
}

func (d *draft) put(ref Ref, field string, value Value) {
	v, found := d.lookUp(ref)
	object := maps.Clone(v.Object)
	if object == nil {
		object = Object{}
	}
	if v.foreign = v.foreign || !found; v.foreign {
		object[field] = cmp.Or(value, "{}") // A value that is not known may be any, so it is a change.
	} else {
		object.Put(ref.Kind, field, value)
	}
	v.Object = object
	d.changed.set(ref, v)
}

func (d *draft) list(ref Ref, field string) *editedList {
	cell := Cell{Ref: ref, Field: field}
	if list := d.lists[cell]; list != nil {
		return list
	}
	if d.lists == nil {
		d.lists = map[Cell]*editedList{}
	}
	v, _ := d.lookUp(ref)
	list := &editedList{sortedMembers(v.Object[field]), map[Value]bool{}}
	d.lists[cell] = list
	return list
}

// holds reports whether a field has this value, or a list this member.
func (d *draft) holds(ref Ref, field string, value Value) bool {
	if isList(ref.Kind, field) {
		return d.list(ref, field).holds(value)
	}
	return d.Value(ref, field) == value
}

// settle applies a delta with its knock-on changes, whether or not NetBox would accept it.
func (d *draft) settle(delta Delta) {
	if delta.Op == OpDelete {
		d.remove(delta.Ref)
		return
	}
	d.apply(delta)
	for _, cleared := range clearedWithMode(delta) {
		d.apply(cleared)
	}
}

// refer sets a reference, or adds one to a list. A reference to any kind has its object type set with it.
func (d *draft) refer(from Ref, name string, to Ref) {
	field := FieldOf(from.Kind, name)
	if field.IsList() {
		d.apply(Delta{Ref: from, Op: OpAdd, Field: name, Value: ReferenceTo(field, to)})
		return
	}
	d.put(from, name, Number(to.ID))
	if field.TypeField != "" {
		d.put(from, field.TypeField, Text(kinds.Find(to.Kind).ObjectType))
	}
}

// assign sets a field to a value as a request means it: with what must be cleared along with it.
func (d *draft) assign(ref Ref, name string, value Value) {
	d.settle(Delta{Ref: ref, Op: OpSet, Field: name, Value: value})
	if field := FieldOf(ref.Kind, name); field != nil && field.TypeField != "" && value == Null {
		d.put(ref, field.TypeField, Null)
	}
}
