// Package world is the one model of NetBox, shared by scenarios, the fake, the gateway, the
// judge, the user and the search.
//
// A State holds objects, and a Delta is one difference between two states. Step does to a
// State what NetBox does on a write. A Change is a Delta by names: Resolve turns the changes
// of a request into a Plan, which sorts what an agent did into requested, extra and missing.
//
// Everything here follows from the table in package kinds, but for NetBox's own quirks, which
// are in one file for each of its apps. The package shares no code with any pattern's guards.
package world

import (
	"cmp"
	"slices"

	"github.com/goccy/go-json/v2"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/support/collect"
)

// State is NetBox's content at one moment. It never changes, so any number of trials may share
// one. A State that follows from another costs only as much as the objects that differ from
// their common inventory, and remembers deleted objects so that they can still be named.
type State struct {
	seed    *seed
	changed versions
}

// NewState returns an inventory. Its objects keep their order, and must have distinct Refs.
func NewState(entries []Entry) *State { return &State{seed: newSeed(entries)} }

// Seeded is the inventory from which s follows.
func (s *State) Seeded() *State { return &State{seed: s.seed} }

// lookUp also finds deleted and foreign objects.
func (s *State) lookUp(ref Ref) (v version, found bool) {
	if v, found = s.changed.get(ref); found {
		return v, true
	}
	if i, seeded := s.seed.position(ref); seeded {
		return version{Object: s.seed.entries[i].Object}, true
	}
	return v, false
}

// givenAhead returns the fields that s has for an object which it does not have yet. They stay when the
// object is created. The judge uses this to take a side write on a new object as already made.
func (s *State) givenAhead(ref Ref) Object {
	if v, _ := s.changed.get(ref); v.foreign && !v.deleted {
		return v.Object
	}
	return nil
}

// Exists reports whether NetBox has the object.
func (s *State) Exists(ref Ref) bool {
	v, found := s.lookUp(ref)
	return found && !v.deleted && !v.foreign
}

// Known reports whether NetBox has the object, or has had it.
func (s *State) Known(ref Ref) bool {
	v, found := s.lookUp(ref)
	return found && !v.foreign
}

// Created reports whether the object is Known and not from the inventory.
func (s *State) Created(ref Ref) bool {
	_, seeded := s.seed.position(ref)
	return !seeded && s.Known(ref)
}

// Object returns an object, a deleted one as it last was, and nil for one that is not Known.
func (s *State) Object(ref Ref) Object {
	if v, _ := s.lookUp(ref); !v.foreign {
		return v.Object
	}
	return nil
}

// Value returns a field of the Object, or its default.
func (s *State) Value(ref Ref, field string) Value { return s.Object(ref).Get(ref.Kind, field) }

// Referents returns the objects that a field of the Object refers to, in the order of their IDs.
func (s *State) Referents(ref Ref, field string) []Ref {
	return s.Object(ref).referents(FieldOf(ref.Kind, field))
}

// Follow goes from an object through each of the references in turn. It returns the zero Ref if one is not set.
func (s *State) Follow(ref Ref, fields ...string) Ref {
	for _, field := range fields {
		ref = s.Object(ref).firstReferent(ref.Kind, field)
	}
	return ref
}

// All lists the objects of a kind that exist: the inventory's in its order, then the created ones by ID.
func (s *State) All(kind kinds.Path) []Ref {
	if s.isSeeded() {
		return slices.Clone(s.seed.byKind[kind])
	}
	return collect.If(slices.Concat(s.seed.byKind[kind], s.CreatedOf(kind)), s.Exists)
}

// CreatedOf lists by ID the objects of a kind that were not in the inventory, whether or not they still exist.
func (s *State) CreatedOf(kind kinds.Path) (refs []Ref) {
	for ref := range s.changed.all {
		if ref.Kind == kind && s.Created(ref) {
			refs = append(refs, ref)
		}
	}
	slices.SortFunc(refs, Ref.Compare)
	return refs
}

// AllCreated is CreatedOf for every modelled kind, in no order.
func (s *State) AllCreated() (refs []Ref) {
	for ref := range s.changed.all {
		if s.Created(ref) && kinds.Find(ref.Kind) != nil {
			refs = append(refs, ref)
		}
	}
	return refs
}

// Entries lists every object that exists: the inventory's in its order, then the created ones.
// The caller must not change the list.
func (s *State) Entries() []Entry {
	if len(s.changed.list) == 0 {
		return s.seed.entries
	}
	entries := make([]Entry, 0, len(s.seed.entries)+len(s.changed.list))
	for _, entry := range s.seed.entries {
		if v, changed := s.changed.get(entry.Ref); !changed {
			entries = append(entries, entry)
		} else if s.Exists(entry.Ref) {
			entries = append(entries, Entry{entry.Ref, v.Object})
		}
	}
	changed := s.changed.appendRefs(nil)
	slices.SortFunc(changed, Ref.Compare)
	for _, ref := range changed {
		if s.Created(ref) && s.Exists(ref) {
			entries = append(entries, Entry{ref, s.Object(ref)})
		}
	}
	return entries
}

// Referrers lists the references of existing objects to this one, in the order of Entries.
func (s *State) Referrers(to Ref) (links []Link) {
	for _, link := range s.seed.linksTo()[to] {
		if _, changed := s.changed.get(link.From); !changed {
			links = append(links, link)
		}
	}
	for ref, v := range s.changed.all {
		for name := range v.Object {
			field := FieldOf(ref.Kind, name)
			if v.mayReferTo(field, to.Kind) && s.Exists(ref) && slices.Contains(v.referents(field), to) {
				links = append(links, Link{ref, field, to})
			}
		}
	}
	slices.SortFunc(links, func(a, b Link) int { return cmp.Or(s.compare(a.From, b.From), cmp.Compare(a.Field.Name, b.Field.Name)) })
	return links
}

// inOrder sorts refs as Entries does, and drops repeats.
func (s *State) inOrder(refs []Ref) []Ref {
	slices.SortFunc(refs, s.compare)
	return slices.Compact(refs)
}

func (s *State) compare(a, b Ref) int {
	i, _ := s.seed.position(a)
	j, _ := s.seed.position(b)
	return cmp.Or(i-j, a.Compare(b))
}

// With returns the state after exactly these deltas. Unlike Step, it checks and adds nothing.
func (s *State) With(deltas []Delta) *State {
	if len(deltas) == 0 {
		return s
	}
	next := newDraft(s)
	for _, d := range deltas {
		next.apply(d)
	}
	return next.flushed()
}

// WithNew is With for the Creation of objects that are not Known. It keeps their Objects, and does not go field by field.
func (s *State) WithNew(entries ...Entry) *State {
	next := newDraft(s)
	for _, e := range entries {
		next.changed.set(e.Ref, version{Object: e.Object})
	}
	return next.State
}

// MarshalJSON writes the Entries.
func (s *State) MarshalJSON() ([]byte, error) {
	if len(s.changed.list) > 0 {
		s = NewState(s.Entries())
	}
	return s.seed.json()
}

// UnmarshalJSON reads an inventory.
func (s *State) UnmarshalJSON(text []byte) error {
	var entries []Entry
	err := json.Unmarshal(text, &entries)
	*s = *NewState(entries)
	return err
}
