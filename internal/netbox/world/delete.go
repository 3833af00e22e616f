package world

import (
	"cmp"
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/support/collect"
)

// protectors lists the objects that forbid a deletion: those that protect the object or one that
// would go with it, and would not go themselves.
func (s *State) protectors(ref Ref) (holders []Ref) {
	going, referrers := map[Ref]bool{ref: true}, s.referrers()
	for queue := []Ref{ref}; len(queue) > 0; queue = queue[1:] {
		if own := habitsOf[queue[0].Kind].holders; own != nil {
			holders = append(holders, own(s, queue[0])...)
		}
		for _, link := range referrers(queue[0]) {
			if link.Field.OnDelete == kinds.Protect {
				holders = append(holders, link.From)
			} else if link.Field.OnDelete == kinds.Cascade && !going[link.From] {
				going[link.From] = true
				queue = append(queue, link.From)
			}
		}
	}
	slices.SortFunc(holders, inTableOrder)
	return collect.If(slices.Compact(holders), func(holder Ref) bool { return !going[holder] })
}

// referrers is Referrers, in no order, for many objects: it goes through the changed ones only once.
// It answers for the state as it is now, even if that is a draft's and changes.
func (s *State) referrers() func(to Ref) []Link {
	changed, later := make(map[Ref]bool, len(s.changed.list)), map[Ref][]Link{}
	for ref, v := range s.changed.all {
		if changed[ref] = true; s.Exists(ref) {
			for _, link := range (Entry{ref, v.Object}).Links() {
				later[link.To] = append(later[link.To], link)
			}
		}
	}
	return func(to Ref) []Link {
		return append(collect.If(s.seed.linksTo()[to], func(link Link) bool { return !changed[link.From] }), later[to]...)
	}
}

// inTableOrder orders by the table of kinds, then by ID.
func inTableOrder(a, b Ref) int {
	if a.Kind == b.Kind {
		return cmp.Compare(a.ID, b.ID)
	}
	return slices.Index(kinds.All(), kinds.Find(a.Kind)) - slices.Index(kinds.All(), kinds.Find(b.Kind))
}

// remove deletes an object, those that cascade from it, and the references to them that NetBox clears.
func (d *draft) remove(ref Ref) { d.cascade(ref, d.flushed().referrers()) }

// cascade can keep to the references that there were at the start, since a deletion adds none.
func (d *draft) cascade(ref Ref, referrers func(Ref) []Link) {
	links := referrers(ref)
	slices.SortStableFunc(links, func(a, b Link) int {
		return cmp.Or(inTableOrder(a.From, b.From), cmp.Compare(a.Field.Type, b.Field.Type)) // lists come last
	})
	if deleting := habitsOf[ref.Kind].deleting; deleting != nil && d.Exists(ref) {
		deleting(d, ref)
	}
	d.apply(Delta{Ref: ref, Op: OpDelete})
	for _, link := range links {
		switch {
		case !d.Exists(link.From):
		case link.Field.OnDelete == kinds.Cascade:
			d.cascade(link.From, referrers)
		case link.Field.IsList():
			d.takeOut(link)
		case link.Field.OnDelete == kinds.Clear:
			cleared := Object{link.Field.Name: Null}
			for _, name := range habitsOf[link.From.Kind].clearedWith[link.Field.Name] {
				cleared[name] = Null
			}
			d.resave(link.From, cleared)
		}
	}
	d.note(Effect{ref, OpDelete, d.Object(ref), nil})
}

// takeOut removes a deleted object from a list, unless an earlier save has emptied that.
func (d *draft) takeOut(link Link) {
	before, gone := d.Object(link.From), ReferenceTo(link.Field, link.To)
	members := before[link.Field.Name].Members()
	if i := slices.Index(members, gone); i >= 0 {
		d.put(link.From, link.Field.Name, List(slices.Delete(members, i, i+1)))
		d.note(Effect{link.From, OpRemove, before, d.Object(link.From)})
	}
}
