package check

import (
	"maps"
	"slices"
	"sync"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

// objectSet is a set of objects that can also be asked for the numbers of their keys, such as VIDs.
type objectSet struct {
	refs map[world.Ref]bool
	// byNumber holds each number in the place of an ID, and the first object that has it. Only a wrong ID needs it.
	byNumber func() map[world.Ref]world.Ref
}

func newObjectSet(s *world.State, refs []world.Ref) objectSet {
	if len(refs) == 0 {
		return objectSet{}
	}
	return objectSet{collect.Set(refs), sync.OnceValue(func() map[world.Ref]world.Ref {
		owners := map[world.Ref]world.Ref{}
		for _, ref := range refs {
			number, ok := numberOf(s, ref)
			if first, taken := owners[number]; ok && (!taken || ref.ID < first.ID) {
				owners[number] = ref
			}
		}
		return owners
	})}
}

// withNumber finds the first object that has the number.
func (s objectSet) withNumber(number world.Ref) (owner world.Ref, found bool) {
	if s.byNumber != nil {
		owner, found = s.byNumber()[number]
	}
	return owner, found
}

func (s objectSet) hasNumber(number world.Ref) bool {
	_, found := s.withNumber(number)
	return found
}

// numberOf puts the number of an object's key in the place of its ID.
func numberOf(s *world.State, ref world.Ref) (number world.Ref, ok bool) {
	kind := kinds.Find(ref.Kind)
	if kind == nil || kind.Number() == "" || !s.Known(ref) {
		return number, false
	}
	return world.Ref{Kind: ref.Kind, ID: s.Value(ref, kind.Number()).Int()}, true
}

// everHeld lists, in no order, the objects that these have referred to, but for this turn's writes.
// One that an earlier turn left there wrongly was reported then.
func (h *history) everHeld(t *turn, holders ...world.Ref) (held []world.Ref) {
	states := []*world.State{t.was, h.Script.Inventory}
	for _, earlier := range h.turns {
		if earlier.first <= t.first && earlier.start != states[len(states)-1] {
			states = append(states, earlier.start)
		}
	}
	isHolder := map[world.Ref]bool{}
	for _, holder := range holders {
		isHolder[holder] = true
		var last world.Object
		for i, s := range states {
			if object := s.Object(holder); !slices.Contains(states[:i], s) && !maps.Equal(object, last) {
				held, last = append(held, world.Entry{Ref: holder, Object: object}.Referents()...), object
			}
		}
	}
	for _, e := range h.edits {
		for _, d := range e.deltas {
			if referent := d.Referent(); e.event <= t.last && isHolder[d.Ref] && referent.ID != 0 {
				held = append(held, referent)
			}
		}
	}
	return held
}
