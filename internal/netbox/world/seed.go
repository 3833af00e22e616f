package world

import (
	"strings"
	"sync"

	"github.com/goccy/go-json/jsontext"
	"github.com/goccy/go-json/v2"

	"vlanbench/internal/netbox/kinds"
)

// seed is an inventory with its indexes, most of which are made on their first use.
type seed struct {
	entries []Entry
	// withID holds the positions of the entries that have each ID. A number is much quicker to hash than a Ref.
	withID    map[int][]int
	byKind    map[kinds.Path][]Ref
	linksTo   func() map[Ref][]Link
	byAddress func() map[kinds.Path][]Placed
	json      func() ([]byte, error)

	// derived holds the value of each Derived, and plans the Plan of each request.
	derived, plans sync.Map
	// derivedWithoutIDs is shared by an inventory and its renumbered copies.
	derivedWithoutIDs *sync.Map

	mu      sync.Mutex
	byValue map[column]map[string][]Ref
}

type column struct {
	kind  kinds.Path
	field string
}

func newSeed(entries []Entry) *seed {
	s := &seed{entries: entries, withID: make(map[int][]int, len(entries)), byKind: map[kinds.Path][]Ref{}, derivedWithoutIDs: &sync.Map{}}
	for i, entry := range entries {
		s.withID[entry.ID] = append(s.withID[entry.ID], i)
		s.byKind[entry.Kind] = append(s.byKind[entry.Kind], entry.Ref)
	}
	s.json = sync.OnceValues(func() ([]byte, error) {
		return json.Marshal(entries, json.Deterministic(true), jsontext.EscapeForHTML(true), jsontext.EscapeForJS(true), jsontext.AllowInvalidUTF8(true))
	})
	s.byAddress = sync.OnceValue(func() map[kinds.Path][]Placed { return byAddress(entries) })
	s.linksTo = sync.OnceValue(func() map[Ref][]Link {
		index := map[Ref][]Link{}
		for _, entry := range entries {
			for _, link := range entry.Links() {
				index[link.To] = append(index[link.To], link)
			}
		}
		return index
	})
	return s
}

// position finds an object among the entries. One that is not seeded comes after them all.
func (s *seed) position(ref Ref) (i int, seeded bool) {
	for _, i := range s.withID[ref.ID] {
		if s.entries[i].Kind == ref.Kind {
			return i, true
		}
	}
	return len(s.entries), false
}

// having lists the objects whose field has the value, in any letter case.
func (s *seed) having(c column, value Value) []Ref { return s.index(c)[strings.ToLower(string(value))] }

// index lists the objects by their field's value, in lower case.
func (s *seed) index(c column) map[string][]Ref {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byValue == nil {
		s.byValue = map[column]map[string][]Ref{}
	}
	index := s.byValue[c]
	if index == nil {
		index = map[string][]Ref{}
		for _, ref := range s.byKind[c.kind] {
			i, _ := s.position(ref)
			held := strings.ToLower(string(s.entries[i].Object.Get(c.kind, c.field)))
			index[held] = append(index[held], ref)
		}
		s.byValue[c] = index
	}
	return index
}
