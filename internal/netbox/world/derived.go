package world

import (
	"slices"
	"strings"
	"sync"
)

// Derived is something that follows from a State alone. For an inventory as it was seeded, it is worked out
// once and shared by all its trials, so callers must not change it.
type Derived[T any] struct {
	from       func(*State) T
	ignoresIDs bool
}

// Derive returns a Derived, to be kept in a package's variable.
func Derive[T any](from func(*State) T) *Derived[T] { return &Derived[T]{from: from} }

// DeriveWithoutIDs is Derive for what no Renumbering changes. All repeats of a scenario then share it.
func DeriveWithoutIDs[T any](from func(*State) T) *Derived[T] {
	return &Derived[T]{from: from, ignoresIDs: true}
}

// Of returns what follows from s.
func (d *Derived[T]) Of(s *State) T {
	if !s.isSeeded() {
		return d.from(s)
	}
	cache := &s.seed.derived
	if d.ignoresIDs {
		cache = s.seed.derivedWithoutIDs
	}
	return remember(cache, d, func() T { return d.from(s) })
}

func remember[T any](cache *sync.Map, key any, compute func() T) T {
	value, known := cache.Load(key)
	if !known {
		value, _ = cache.LoadOrStore(key, compute())
	}
	result, _ := value.(T)
	return result
}

// isSeeded reports whether s is its inventory, with nothing changed.
func (s *State) isSeeded() bool { return len(s.changed.list) == 0 }

// seededPlan is what a request comes to in an unchanged inventory, where most trials make it.
type seededPlan struct {
	seed       *seed
	candidates func() []Ref
	rehearsal  func() *rehearsal
}

// resolveSeeded resolves each request once for an inventory.
func resolveSeeded(s *State, want []Change) *Plan {
	p := *remember(&s.seed.plans, keyOfChanges(want), func() *Plan {
		inventory := s.Seeded()
		shared := resolve(inventory, slices.Clone(want), Since{})
		shared.seeded = &seededPlan{
			seed:       s.seed,
			candidates: sync.OnceValue(func() []Ref { return shared.candidates(inventory) }),
			rehearsal:  sync.OnceValue(func() *rehearsal { return rehearseAnew(shared, inventory, inventory) }),
		}
		return shared
	})
	p.Changes, p.Targets, p.Named = want, slices.Clone(p.Targets), slices.Clone(p.Named)
	return &p
}

func keyOfChanges(changes []Change) string {
	var key strings.Builder
	key.Grow(256)
	for _, c := range changes {
		key.WriteString(string(c.Op) + " " + c.Field)
		c.Target.Operand().writeKey(&key)
		c.Value.writeKey(&key)
	}
	return key.String()
}

// wasResolvedIn reports whether s is the unchanged inventory in which the plan was resolved.
func (p *Plan) wasResolvedIn(s *State) bool {
	return p.seeded != nil && p.seeded.seed == s.seed && s.isSeeded()
}

// rehearse takes the inventory's own rehearsal, unless what the agent did could settle a choice
// otherwise. The result is only to be read.
func rehearse(p *Plan, was, actual *State) *rehearsal {
	if !p.wasResolvedIn(was) || p.Rule != "" {
		return rehearseAnew(p, was, actual)
	}
	r := *p.seeded.rehearsal()
	leavesChoice := len(r.consulted) > 0 || slices.ContainsFunc(p.Changes, Change.Whole)
	if leavesChoice && !p.wasResolvedIn(actual) {
		return rehearseAnew(p, was, actual)
	}
	r.objections = slices.Clone(r.objections)
	return &r
}
