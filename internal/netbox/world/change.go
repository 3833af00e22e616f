package world

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/netbox/kinds"
)

// Change is a Delta by names. Requests, colleagues' edits, ends and drops are all Changes. Those of
// a request may name things that do not exist, and leave zero what the user has not said yet.
type Change struct {
	Op Op `json:"op,omitempty"`
	// Target is the object to change or delete. For a creation, its Where holds the new object's fields.
	Target Selector `json:"target"`
	Field  string   `json:"field,omitempty"`
	Value  Operand  `json:"value,omitzero"`
}

// Selector names objects: by ID, by the Label of an earlier creation, or by the values of fields.
type Selector struct {
	Kind kinds.Path `json:"kind"`
	// ID, on a creation, is the one that the new object is to have.
	ID int `json:"id,omitempty"`
	// Label, on a creation, is the name by which later changes of its list refer to the new object.
	Label string `json:"label,omitempty"`
	// Where has NetBox's names for fields, so "scope_id" for a scope.
	Where map[string]Operand `json:"where,omitempty"`
	// New, in an End, means the object with this Key that was created during the trial, by anyone.
	New bool `json:"new,omitempty"`
	// Apart, with New, holds the values that tell the object from other new ones of its Key.
	Apart map[string]Operand `json:"apart,omitempty"`
	// Nth, with New, counts from 0 among the new objects that nothing else tells apart.
	Nth int `json:"nth,omitempty"`
}

// Operand is a literal, another object, a whole list of either, or any free value. It is zero if it has not been said.
type Operand struct {
	Literal Value     `json:"literal,omitempty"`
	Object  *Selector `json:"object,omitempty"`
	List    []Operand `json:"list,omitempty"`
	Free    *Free     `json:"free,omitempty"`
}

// Free stands for any address, prefix or VID that is not taken. The agent chooses which.
type Free struct {
	// In is the prefix, or for a VID the VLAN group.
	In Selector `json:"in"`
	// Length is the mask's length of a prefix that is wanted.
	Length int `json:"length,omitempty"`
}

// Literal is a value as an operand.
func Literal(v Value) Operand { return Operand{Literal: v} }

// Operand is the selected object as an operand.
func (s Selector) Operand() Operand { return Operand{Object: &s} }

// Selector selects this object.
func (r Ref) Selector() Selector { return Selector{Kind: r.Kind, ID: r.ID} }

// ListOf is a whole list as an operand. It may be empty.
func ListOf(members []Operand) Operand {
	if len(members) == 0 {
		return Literal("[]")
	}
	return Operand{List: members}
}

// Where selects the objects of a kind that have one value.
func Where(kind kinds.Path, field string, value Value) Selector {
	return Selector{Kind: kind, Where: map[string]Operand{field: Literal(value)}}
}

// IsZero reports whether the operand has not been said.
func (o Operand) IsZero() bool {
	return o.Literal == "" && o.Object == nil && o.List == nil && o.Free == nil
}

// Said returns the literal at the end of a path of fields, as in Said("device", "name"), or "".
func (s Selector) Said(path ...string) Value { return s.Where[path[0]].Said(path[1:]...) }

// Said returns the literal itself or, given a path, that of the selected object.
func (o Operand) Said(path ...string) Value {
	switch {
	case len(path) == 0:
		return o.Literal
	case o.Object == nil:
		return ""
	}
	return o.Object.Said(path...)
}

// Whole reports whether the change is to an object as a whole, and not to one of its fields.
func (c Change) Whole() bool { return c.Op == OpCreate || c.Op == OpDelete }

// Complete reports whether the change says enough to be carried out.
func (c Change) Complete() bool {
	return c.Op != "" && c.Target.complete() && (c.Whole() || !c.Value.IsZero())
}

func (s Selector) complete() bool {
	for _, operand := range s.Where {
		if operand.IsZero() {
			return false
		}
	}
	return true
}

// Selectors lists the change's target and every selector within the target or the value.
func (c Change) Selectors() []Selector {
	return c.Value.appendSelectors(c.Target.Operand().appendSelectors(make([]Selector, 0, 3)))
}

func (o Operand) appendSelectors(list []Selector) []Selector {
	for _, member := range o.List {
		list = member.appendSelectors(list)
	}
	if o.Free != nil {
		list = o.Free.In.Operand().appendSelectors(list)
	}
	if o.Object != nil {
		list = append(list, *o.Object)
		for _, name := range o.Object.fields() {
			list = o.Object.Where[name].appendSelectors(list)
		}
	}
	return list
}

// fields is small enough to be inlined, which keeps a short list off the heap.
func (s Selector) fields() []string { return s.appendFields(make([]string, 0, 8)) }

func (s Selector) appendFields(names []string) []string {
	for name := range s.Where {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

// only keeps the conditions on these fields.
func (s Selector) only(keep func(field string) bool) Selector {
	s.Where = maps.Clone(s.Where)
	maps.DeleteFunc(s.Where, func(field string, _ Operand) bool { return !keep(field) })
	return s
}

// key is the same for selectors that are the same.
func (s Selector) key() string {
	var key strings.Builder
	key.Grow(128)
	s.Operand().writeKey(&key)
	return key.String()
}

func (o Operand) writeKey(key *strings.Builder) {
	key.WriteString("(")
	key.WriteString(string(o.Literal))
	for _, member := range o.List {
		member.writeKey(key)
	}
	if o.Free != nil {
		key.WriteString("free " + strconv.Itoa(o.Free.Length))
		o.Free.In.Operand().writeKey(key)
	}
	if s := o.Object; s != nil {
		for _, part := range []string{string(s.Kind), strconv.Itoa(s.ID), s.Label} {
			key.WriteString(part)
			key.WriteString(" ")
		}
		for _, name := range s.fields() {
			key.WriteString(name)
			s.Where[name].writeKey(key)
		}
		if s.Apart != nil || s.Nth != 0 {
			Selector{ID: s.Nth, Where: s.Apart}.Operand().writeKey(key)
		}
	}
	key.WriteString(")")
}

// String names the selected object as the user did, as in "VLAN 20" or "ge-0/0/0 on rtr-lab-01".
func (s Selector) String() string {
	kind := kinds.Find(s.Kind)
	if parent := s.Where[kind.ParentKey()].Object; parent != nil {
		return s.words() + " on " + parent.words()
	}
	return strings.TrimSpace(kind.Noun + " " + s.words())
}

// words is the selector's key or else its name.
func (s Selector) words() string {
	if s.ID != 0 {
		return "ID " + strconv.Itoa(s.ID)
	}
	if free := s.Where[kinds.Find(s.Kind).OwnKey()].Free; free != nil {
		return "from " + free.In.String()
	}
	return cmp.Or(s.Said(kinds.Find(s.Kind).OwnKey()).Plain(), s.Said("name").Plain(), s.Label)
}
