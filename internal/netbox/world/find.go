package world

import (
	"maps"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/support/collect"
)

// Find lists the existing objects that a selector fits, in the order of Entries. Text in another
// letter case fits only if no object has it as written. A selector that says nothing fits nothing.
func (s *State) Find(sel Selector) []Ref { return collect.If(finder{State: s}.known(sel), s.Exists) }

// finder applies selectors to a state.
type finder struct {
	*State
	// labels holds the objects that earlier changes created.
	labels map[string]Ref
}

// condition is one field of a selector, with the objects that it names looked up.
type condition struct {
	field string
	// literal is "" if objects is set.
	literal Value
	// objects holds those that fit the operand or, for a whole list, each of its members.
	objects [][]Ref
	whole   bool
	// supplies is not nil for a free value, which fits what one of them covers.
	supplies []supply
}

func (f finder) existing(sel Selector) []Ref { return collect.If(f.known(sel), f.Exists) }

// known is Find with the deleted objects too.
func (f finder) known(sel Selector) []Ref {
	switch {
	case sel.ID != 0:
		return collect.If([]Ref{{sel.Kind, sel.ID}}, f.Known)
	case sel.Label != "" && len(sel.Where) == 0:
		return collect.If([]Ref{f.labels[sel.Label]}, f.Known)
	}
	conditions := f.conditions(sel)
	if conditions == nil {
		return nil
	}
	kind := kinds.Find(sel.Kind)
	found := f.meeting(sel.Kind, conditions)
	if name := sel.Said("name"); found == nil && name != "" && kind.AlsoNamedBy != "" {
		sel.Where = maps.Clone(sel.Where)
		delete(sel.Where, "name")
		sel.Where[kind.AlsoNamedBy] = Where(kind.Field(kind.AlsoNamedBy).To, "name", name).Operand()
		return f.known(sel)
	}
	return found
}

// meeting lists the Known objects that meet the conditions as written or else, failing that, in another letter case.
func (f finder) meeting(kind kinds.Path, conditions []condition) []Ref {
	found := collect.If(f.shortlist(kind, conditions), func(ref Ref) bool { return f.meets(ref, conditions, strings.EqualFold) })
	if len(found) < 2 || kinds.Find(kind).FoldCase {
		return found
	}
	if exact := collect.If(found, func(ref Ref) bool { return f.meets(ref, conditions, equal) }); exact != nil {
		return exact
	}
	return found
}

func equal(a, b string) bool { return a == b }

func (f finder) conditions(sel Selector) (conditions []condition) {
	if sel.Apart != nil {
		conditions = f.conditions(Selector{Kind: sel.Kind, Where: sel.Apart})
	}
	for name, operand := range sel.Where {
		c := condition{field: name, literal: AsSaid(sel.Kind, name, operand.Literal), whole: operand.List != nil}
		if free := operand.Free; free != nil {
			c.supplies = []supply{}
			for _, container := range f.known(free.In) {
				c.supplies = append(c.supplies, supply{f.State, sel.Kind, container, free.Length})
			}
		}
		for _, member := range operand.members() {
			if member.Object != nil {
				c.objects = append(c.objects, f.known(*member.Object))
			}
		}
		if !operand.IsZero() {
			conditions = append(conditions, c)
		}
	}
	return conditions
}

// members is the operand's list, or else the operand alone.
func (o Operand) members() []Operand {
	if o.List != nil {
		return o.List
	}
	return []Operand{o}
}

// shortlist holds every object that can meet the conditions. It takes the index that leaves the fewest.
func (f finder) shortlist(kind kinds.Path, conditions []condition) []Ref {
	seeded := f.seed.byKind[kind]
	for _, c := range conditions {
		if isList(kind, c.field) || c.whole || c.supplies != nil || isInherited(kind, c.field) {
			continue
		}
		var having []Ref
		if LacksMask(kind, c.field, c.literal) {
			host, _ := ParseNetwork(c.literal.Plain())
			for _, address := range f.Seeded().AtHost(kind, host.Addr()) {
				having = append(having, address.Ref)
			}
		} else if c.literal != "" {
			having = f.seed.having(column{kind, c.field}, c.literal)
		}
		for _, ref := range slices.Concat(c.objects...) {
			having = append(having, f.seed.having(column{kind, c.field}, Number(ref.ID))...)
		}
		if len(having) < len(seeded) {
			seeded = having
		}
	}
	refs := slices.Clone(seeded)
	for ref := range f.changed.all {
		if ref.Kind == kind && f.Known(ref) {
			refs = append(refs, ref)
		}
	}
	return f.inOrder(refs)
}

// meets also tries the object the other way round, if its kind has Sides.
func (s *State) meets(ref Ref, conditions []condition, same func(a, b string) bool) bool {
	if !slices.ContainsFunc(conditions, func(c condition) bool { return !s.meetsOne(ref, c, same) }) {
		return true
	}
	sides := kinds.Find(ref.Kind).Sides
	return sides != nil && !slices.ContainsFunc(conditions, func(c condition) bool {
		if i := slices.Index(sides, c.field); i >= 0 {
			c.field = sides[1-i]
		}
		return !s.meetsOne(ref, c, same)
	})
}

func (s *State) meetsOne(ref Ref, c condition, same func(a, b string) bool) bool {
	if c.supplies != nil {
		return slices.ContainsFunc(c.supplies, func(p supply) bool { return p.covers(s.Object(ref)) })
	}
	if c.literal != "" {
		value := s.Value(ref, c.field)
		if LacksMask(ref.Kind, c.field, c.literal) {
			value = WithoutMask(value)
		}
		isLiteral := func(v Value) bool { return same(string(v), string(c.literal)) }
		return isLiteral(value) || isList(ref.Kind, c.field) && slices.ContainsFunc(value.Members(), isLiteral)
	}
	held := s.scopes(ref, c.field)
	for _, fitting := range c.objects {
		if !slices.ContainsFunc(fitting, func(other Ref) bool { return slices.Contains(held, other) }) {
			return false
		}
	}
	return !c.whole || len(held) == len(c.objects)
}
