package scenario

import (
	"maps"
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

// naming selects the objects of a forecast in ways that also hold in a trial, where new ones have other IDs.
type naming struct {
	// openKeys holds what the key of a new object must fit, where it is the agent's choice.
	openKeys map[world.Ref]world.Operand
	// apart holds the Apart and the Nth of each new object whose key does not single it out.
	apart map[world.Ref]world.Selector
}

func newNaming(f *forecast) *naming {
	n := &naming{openKeys: f.openKeys, apart: map[world.Ref]world.Selector{}}
	for _, o := range f.outcomes {
		// An object comes after the kinds that it needs, so what it refers to is told apart before it.
		for _, kind := range kinds.All() {
			created := slices.DeleteFunc(o.state.CreatedOf(kind.Path), func(ref world.Ref) bool { return !o.state.Exists(ref) })
			if len(created) > 1 {
				n.tellApart(o.state, created)
			}
		}
	}
	return n
}

// tellApart goes through the new objects of one kind. An open key may fit any of the others.
func (n *naming) tellApart(s *world.State, created []world.Ref) {
	byKey, keys := map[string][]world.Ref{}, map[world.Ref]string{}
	for _, ref := range created {
		keys[ref] = asText(n.byKey(s, ref))
		byKey[keys[ref]] = append(byKey[keys[ref]], ref)
	}
	alike := map[string]int{}
	for _, ref := range created {
		f, twins := formOf[ref.Kind], byKey[keys[ref]]
		if _, open := n.openKeys[ref]; open {
			twins = created
		}
		sel := world.Selector{Kind: ref.Kind}
		for _, twin := range twins {
			differing := world.Differing(s.Object(ref), s.Object(twin))
			if slices.ContainsFunc(differing, func(field string) bool { return slices.Contains(f.Sides, field) }) {
				differing = f.Sides // Either may be either, so one alone does not tell.
			}
			for _, field := range differing {
				if !slices.Contains(f.Key, field) && !f.isTypeField(field) {
					sel.Apart = with(sel.Apart, field, n.operand(s, ref, field))
				}
			}
		}
		same := keys[ref] + asText(sel)
		sel.Nth = alike[same]
		alike[same]++
		if known := n.apart[ref]; len(sel.Apart) > len(known.Apart) || sel.Nth > known.Nth {
			n.apart[ref] = sel
		}
	}
}

func with(values fields, field string, value world.Operand) fields {
	if values == nil {
		values = fields{}
	}
	values[field] = value
	return values
}

// selector selects an object of the inventory by its ID, and a created one by its Key.
func (n *naming) selector(s *world.State, ref world.Ref) world.Selector {
	if !s.Created(ref) {
		return ref.Selector()
	}
	sel := n.byKey(s, ref)
	sel.Apart, sel.Nth = maps.Clone(n.apart[ref].Apart), n.apart[ref].Nth
	return sel
}

func (n *naming) byKey(s *world.State, ref world.Ref) world.Selector {
	sel := world.Selector{Kind: ref.Kind, Where: fields{}, New: true}
	for _, field := range kinds.Find(ref.Kind).Key {
		sel.Where[field] = n.operand(s, ref, field)
	}
	return sel
}

// operand is a field's value, with selectors in place of IDs.
func (n *naming) operand(s *world.State, ref world.Ref, field string) world.Operand {
	if open, isOpen := n.openKeys[ref]; isOpen && field == formOf[ref.Kind].ownKey {
		if free := open.Free; free != nil {
			open.Free = &world.Free{In: n.selector(s, world.Ref{Kind: free.In.Kind, ID: free.In.ID}), Length: free.Length}
		}
		return open
	}
	referents := collect.Map(s.Referents(ref, field), func(to world.Ref) world.Operand { return n.selector(s, to).Operand() })
	switch value := s.Value(ref, field); {
	case referents == nil:
		return world.Literal(value)
	case value.IsList():
		return world.ListOf(referents)
	}
	return referents[0]
}
