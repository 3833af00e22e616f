package check

import (
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// objectSet is a set of objects that can also be asked for the numbers of their keys, such as VIDs.
type objectSet struct {
	refs map[world.Ref]bool
	// byNumber holds each number in the place of an ID, and the first object that has it.
	byNumber map[world.Ref]world.Ref
}

func newObjectSet(s *world.State, refs []world.Ref) objectSet {
	set := objectSet{map[world.Ref]bool{}, map[world.Ref]world.Ref{}}
	for _, ref := range refs {
		if set.refs[ref] {
			continue
		}
		set.refs[ref] = true
		if number, ok := numberOf(s, ref); ok && (!set.hasNumber(number) || ref.ID < set.byNumber[number].ID) {
			set.byNumber[number] = ref
		}
	}
	return set
}

func (s objectSet) hasNumber(number world.Ref) bool {
	_, found := s.byNumber[number]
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

// everHeld lists the objects that these have referred to, but for this turn's writes.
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
		for i, s := range states {
			if slices.Contains(states[:i], s) {
				continue
			}
			for _, link := range (world.Entry{Ref: holder, Object: s.Object(holder)}).Links() {
				held = append(held, link.To)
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
