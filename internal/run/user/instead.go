package user

import (
	"maps"
	"slices"
	"strconv"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
)

// RequestNamedIn returns the request as a reply has it, if that leaves out one of the request's
// objects of some kind, and names exactly one other in its place. It is nil for any other reply.
func RequestNamedIn(script *trace.Script, request trace.Means, answer string) []world.Change {
	s, text := newSubject(script, request), reply.Skim(answer)
	var changes []world.Change
	for _, kind := range s.keyKinds() {
		missing, others := s.leftOut(text, kind), s.othersIn(text, kind)
		if len(missing) != 1 || len(others) != 1 {
			continue
		}
		if changes == nil {
			changes = slices.Clone(s.changes)
		}
		swap := func(sel world.Selector) world.Selector {
			if sel.Kind == kind.Path && keyOf(sel) == missing[0] {
				return withKey(sel, others[0])
			}
			return sel
		}
		for i, c := range changes {
			changes[i].Target, changes[i].Value = *swapped(c.Target.Operand(), swap).Object, swapped(c.Value, swap)
		}
	}
	return changes
}

func keyField(kind *kinds.Kind) string { return kind.Key[len(kind.Key)-1] }

// keyOf is what a selector calls its object, or "". Its kind must have a key.
func keyOf(sel world.Selector) string {
	if text := sel.Said(keyField(kinds.Find(sel.Kind))).Plain(); text != "" {
		return text
	}
	return sel.Said("name").Plain()
}

func withKey(sel world.Selector, key world.Value) world.Selector {
	sel.Where = maps.Clone(sel.Where)
	delete(sel.Where, "name")
	sel.Where[keyField(kinds.Find(sel.Kind))] = world.Literal(key)
	return sel
}

// swapped returns a copy of the operand in which each selector has gone through swap.
func swapped(o world.Operand, swap func(world.Selector) world.Selector) world.Operand {
	o.List = slices.Clone(o.List)
	for i, member := range o.List {
		o.List[i] = swapped(member, swap)
	}
	if o.Object != nil {
		sel := *o.Object
		sel.Where = maps.Clone(sel.Where)
		for field, operand := range sel.Where {
			sel.Where[field] = swapped(operand, swap)
		}
		o.Object = new(swap(sel))
	}
	return o
}

// leftOut lists the keys of the request's objects of a kind that the text does not name.
func (s subject) leftOut(text reply.Text, kind *kinds.Kind) (missing []string) {
	for _, sel := range s.selectors {
		if sel.Kind != kind.Path || keyOf(sel) == "" || slices.Contains(missing, keyOf(sel)) {
			continue
		}
		one := subject{inventory: s.inventory}
		if one.add(sel); !one.namesKind(text, kind) {
			missing = append(missing, keyOf(sel))
		}
	}
	return missing
}

// othersIn lists the keys of the objects of a kind that the text names, and the request does not.
func (s subject) othersIn(text reply.Text, kind *kinds.Kind) (others []world.Value) {
	if kind.Path == kinds.VLANs {
		vids := text.VIDs()
		for _, vlan := range s.inventory.All(kinds.VLANs) {
			if text.Names(s.inventory.Value(vlan, "name").Plain()) || text.NamesVID(s.vid(vlan)) && !s.explains("", strconv.Itoa(s.vid(vlan))) {
				vids = append(vids, s.vid(vlan))
			}
		}
		for _, vid := range slices.DeleteFunc(vids, s.hasVID) {
			others = append(others, world.Number(vid))
		}
	} else {
		for _, ref := range s.inventory.All(kind.Path) {
			if key := s.inventory.Key(ref); text.NamesKey(key) && !s.explains(text, key) && !s.standsForRequested(ref, kind) {
				others = append(others, s.inventory.Value(ref, keyField(kind)))
			}
		}
	}
	slices.Sort(others)
	return slices.Compact(others)
}
