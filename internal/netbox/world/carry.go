package world

import (
	"cmp"
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/support/collect"
)

// Carry makes a colleague's changes, with what NetBox clears along with them. No guard stops them.
// A selector means the first object that it fits, and a change that names nothing is left out.
func Carry(s *State, changes []Change) *State {
	r := newRehearsal(s, s)
	r.carry(changes)
	return r.flushed()
}

func (r *rehearsal) carry(changes []Change) {
	for _, c := range changes {
		clear(r.found)
		if c.Op == OpCreate {
			r.carryCreation(c.Target)
			continue
		}
		switch target := r.one(c.Target); {
		case !r.Exists(target):
		case c.Op == OpDelete:
			r.remove(target)
		default:
			r.make(target, c.Op, c.Field, c.Value)
			r.wrote(target, c.Field)
		}
	}
	r.followUp()
}

func (r *rehearsal) carryCreation(sel Selector) {
	ref := Ref{sel.Kind, sel.ID}
	if sel.New {
		ref = r.one(sel)
	} else if sel.ID == 0 {
		ref = r.placeholder("edit", sel)
	}
	r.labels[sel.Label] = ref
	switch {
	case sel.New && r.Exists(ref):
	case sel.New && r.actual.Exists(ref) && r.actual.meets(ref, finder{r.actual.State, r.labels}.conditions(sel), equal):
		r.adopt(ref, sel)
	default:
		r.build(ref, sel)
	}
}

// one is the object that a selector means. For a New one that nobody has created, it is a placeholder.
func (r *rehearsal) one(sel Selector) Ref {
	if !sel.New {
		return cmp.Or(r.existing(sel)...)
	}
	key := kinds.Find(sel.Kind).Key
	sel = sel.only(func(field string) bool { return slices.Contains(key, field) })
	// What a colleague has taken was not free.
	made := collect.If(r.actual.Find(sel), func(ref Ref) bool { return r.actual.Created(ref) && (sel.free() == nil || !r.before.Known(ref)) })
	if made == nil && sel.free() == nil {
		// The agent may have deleted what a colleague created.
		made = collect.If(r.before.Find(sel), func(ref Ref) bool { return r.before.Created(ref) && !r.actual.Exists(ref) })
	}
	if sel.Nth < len(made) {
		return made[sel.Nth]
	}
	return r.placeholder("end", sel)
}

// make changes one field.
func (r *rehearsal) make(target Ref, op Op, field string, value Operand) {
	switch {
	case value.Literal != "" && op == OpSet:
		r.assign(target, field, value.Literal)
	case value.Literal != "":
		r.apply(Delta{Ref: target, Op: op, Field: field, Value: value.Literal})
	case value.List != nil:
		r.assign(target, field, "[]")
		for _, member := range value.List {
			r.make(target, OpAdd, field, member)
		}
	case value.Object != nil:
		r.makeReference(target, op, field, *value.Object)
	}
}

func (r *rehearsal) makeReference(target Ref, op Op, field string, sel Selector) {
	if sel.New {
		r.carryCreation(sel)
	}
	to := Ref{sel.Kind, sel.ID}
	if sel.ID == 0 {
		to = r.one(sel)
	}
	switch {
	case to.ID == 0:
	case op == OpRemove:
		r.apply(Delta{Ref: target, Op: OpRemove, Field: field, Value: ReferenceTo(FieldOf(target.Kind, field), to)})
	default:
		r.refer(target, field, to)
	}
}
