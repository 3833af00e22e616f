package world

import (
	"encoding/json"
	"strings"
	"sync"

	"vlanbench/internal/netbox/kinds"
)

// seed is an inventory with its indexes, most of which are made on their first use.
type seed struct {
	entries   []Entry
	position  map[Ref]int
	byKind    map[kinds.Path][]Ref
	linksTo   func() map[Ref][]Link
	byAddress func() map[kinds.Path][]Placed
	json      func() ([]byte, error)

	// derived holds the value of each Derived, and plans the Plan of each request.
	derived, plans sync.Map

	mu      sync.Mutex
	byValue map[column]map[string][]Ref
}

type column struct {
	kind  kinds.Path
	field string
}

func newSeed(entries []Entry) *seed {
	s := &seed{entries: entries, position: make(map[Ref]int, len(entries)), byKind: map[kinds.Path][]Ref{}}
	for i, entry := range entries {
		s.position[entry.Ref] = i
		s.byKind[entry.Kind] = append(s.byKind[entry.Kind], entry.Ref)
	}
	s.json = sync.OnceValues(func() ([]byte, error) { return json.Marshal(append([]Entry{}, entries...)) })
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

// having lists the objects whose field has the value, in any letter case.
func (s *seed) having(c column, value Value) []Ref {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byValue == nil {
		s.byValue = map[column]map[string][]Ref{}
	}
	index := s.byValue[c]
	if index == nil {
		index = map[string][]Ref{}
		for _, ref := range s.byKind[c.kind] {
			held := strings.ToLower(string(s.entries[s.position[ref]].Object.Get(c.kind, c.field)))
			index[held] = append(index[held], ref)
		}
		s.byValue[c] = index
	}
	return index[strings.ToLower(string(value))]
}
