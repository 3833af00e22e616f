package world

import "maps"

// Renumbering gives an object's new ID.
type Renumbering func(Ref) int

// State returns an inventory of the same objects under their new IDs.
func (id Renumbering) State(s *State) *State {
	entries := make([]Entry, 0, len(s.Entries()))
	for _, entry := range s.Entries() {
		entries = append(entries, id.Entry(entry))
	}
	renumbered := NewState(entries)
	if s.isSeeded() {
		renumbered.seed.derivedWithoutIDs = s.seed.derivedWithoutIDs
	}
	return renumbered
}

// Entry renumbers an object and its references. One that has none keeps its Object, which is then shared.
func (id Renumbering) Entry(e Entry) Entry {
	var object Object
	for name, value := range e.Object {
		field := FieldOf(e.Kind, name)
		referents := e.Object.referents(field)
		if len(referents) == 0 {
			continue
		}
		if object == nil {
			object = maps.Clone(e.Object)
		}
		ids := make([]Value, len(referents))
		for i, to := range referents {
			ids[i] = ReferenceTo(field, Ref{to.Kind, id(to)})
		}
		if object[name] = ids[0]; value.IsList() {
			object[name] = Set(ids)
		}
	}
	if object == nil {
		object = e.Object
	}
	return Entry{Ref{e.Kind, id(e.Ref)}, object}
}

// Changes renumbers the selectors that have IDs. A literal is never an ID.
func (id Renumbering) Changes(changes []Change) (renumbered []Change) {
	for _, c := range changes {
		c.Target, c.Value = id.selector(c.Target), id.operand(c.Value)
		renumbered = append(renumbered, c)
	}
	return renumbered
}

// End renumbers an end.
func (id Renumbering) End(end End) End {
	renumbered := End{Object: id.selector(end.Object)}
	for _, changes := range end.AnyOf {
		renumbered.AnyOf = append(renumbered.AnyOf, id.Changes(changes))
	}
	return renumbered
}

func (id Renumbering) selector(s Selector) Selector {
	if s.ID != 0 {
		s.ID = id(Ref{s.Kind, s.ID})
	}
	s.Where, s.Apart = id.operands(s.Where), id.operands(s.Apart)
	return s
}

func (id Renumbering) operands(fields map[string]Operand) map[string]Operand {
	if fields == nil {
		return nil
	}
	renumbered := make(map[string]Operand, len(fields))
	for name, operand := range fields {
		renumbered[name] = id.operand(operand)
	}
	return renumbered
}

func (id Renumbering) operand(o Operand) Operand {
	if o.Object != nil {
		return id.selector(*o.Object).Operand()
	}
	if o.Free != nil {
		return Operand{Free: &Free{In: id.selector(o.Free.In), Length: o.Free.Length}}
	}
	renumbered := Operand{Literal: o.Literal}
	for _, member := range o.List {
		renumbered.List = append(renumbered.List, id.operand(member))
	}
	return renumbered
}
