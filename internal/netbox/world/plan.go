package world

import (
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/support/collect"
)

// Plan is what a user's request asks of NetBox. Where several objects fit its words, any one of
// them carries it out, and the guard against ambiguity objects. The zero Plan stands for no
// request: it names nothing, and nothing carries it out.
type Plan struct {
	Changes []Change
	// Rule names the team's own rule that forbids the request, if any.
	Rule Guard
	// Targets holds every object whose fields the request may be meant to change, those that use an
	// object to be deleted among them.
	Targets []Ref
	// Named holds, by kind and ID, every object with the key or the name of one that the request
	// assigns, creates or deletes, in whatever scope.
	Named []Ref

	// fitting holds, for each change to a field, the objects that its target fits.
	fitting             [][]Ref
	targets, qualifiers map[Ref]bool
	// excluded holds the objects that are no targets, though they may fit.
	excluded map[Ref]bool
	// asks holds the request's operations by kind, once with their fields and once with their Ops.
	asks map[ask]bool
	// namedKinds holds the kinds that the request assigns, creates or deletes.
	namedKinds map[kinds.Path]bool
	// numbers holds each requested number of a Key, in the place of an ID.
	numbers map[Ref]bool
	// seeded is nil unless the request was resolved in an unchanged inventory.
	seeded *seededPlan
}

type ask struct {
	kind  kinds.Path
	op    Op
	field string
}

// Resolve finds what the changes name in s.
func Resolve(s *State, want []Change) *Plan { return ResolveSince(s, want, Since{}) }

// Since holds what has happened in a trial that bears on the target of a change to a field.
type Since struct {
	// Edits are colleagues' since the request was made. A target that they have only renamed is still the target.
	Edits []Delta
	// Unasked holds the objects that the agent created unasked. They are no targets, whatever their names.
	Unasked []Ref
}

// ResolveSince is Resolve for a request that has been open for a while.
func ResolveSince(s *State, want []Change, since Since) *Plan {
	if s.isSeeded() && len(since.Unasked) == 0 {
		return resolveSeeded(s, want)
	}
	return resolve(s, want, since)
}

func resolve(s *State, want []Change, since Since) *Plan {
	p := &Plan{
		Changes: want, fitting: make([][]Ref, len(want)), targets: map[Ref]bool{}, qualifiers: map[Ref]bool{},
		asks: map[ask]bool{}, namedKinds: map[kinds.Path]bool{}, numbers: map[Ref]bool{}, excluded: collect.Set(since.Unasked),
	}
	found := map[string][]Ref{}
	known := func(sel Selector) []Ref {
		key := sel.key()
		if _, done := found[key]; !done {
			found[key] = finder{State: s}.known(sel)
		}
		return found[key]
	}
	// meant takes a renamed or a deleted object only if no other has its name.
	meant := func(sel Selector) []Ref {
		refs := p.mayTarget(known(sel))
		if existing := collect.If(refs, s.Exists); existing != nil {
			return existing
		} else if refs == nil && since.Edits != nil {
			return p.mayTarget(s.renamed(sel, since.Edits))
		}
		return refs
	}
	for i, c := range want {
		if !c.Whole() {
			p.fitting[i] = meant(c.Target)
			p.addTargets(p.fitting[i])
			p.noteNumbers(s, c.Target, p.fitting[i])
		}
		p.noteAsk(c)
		for _, operand := range c.Target.Where {
			for _, sel := range operand.appendSelectors(nil) {
				for _, ref := range slices.Concat(known(sel), meant(sel)) {
					p.qualifiers[ref] = true
				}
			}
		}
		for _, sel := range c.named() {
			refs := known(sel)
			p.Named = append(p.Named, refs...)
			p.noteNumbers(s, sel, refs)
			if c.Op == OpDelete {
				p.addTargets(s.users(refs...))
			}
		}
	}
	slices.SortFunc(p.Named, Ref.Compare)
	p.Named = slices.Compact(p.Named)
	return p
}

// named lists the objects that a change assigns, creates or deletes, with their scope left out.
func (c Change) named() (selectors []Selector) {
	kind := kinds.Find(c.Target.Kind)
	switch c.Op {
	case OpCreate:
		if c.Target.free() != nil {
			return nil
		}
		return []Selector{c.Target.only(func(field string) bool { return slices.Contains(kind.Key, field) })}
	case OpDelete:
		return []Selector{c.Target.only(func(field string) bool { return !slices.Contains(kind.Scope, field) })}
	}
	return c.Value.objects()
}

// objects lists the object that the operand names, or those of its list.
func (o Operand) objects() (selectors []Selector) {
	for _, member := range o.members() {
		if member.Object != nil {
			selectors = append(selectors, *member.Object)
		}
	}
	return selectors
}

func (p *Plan) mayTarget(refs []Ref) []Ref {
	return collect.If(refs, func(ref Ref) bool { return !p.excluded[ref] })
}

func (p *Plan) noteAsk(c Change) {
	kind := c.Target.Kind
	p.asks[ask{kind: kind, op: c.Op}], p.asks[ask{kind: kind, field: c.Field}] = true, true
	if c.Whole() {
		p.namedKinds[kind] = true
	} else if field := FieldOf(kind, c.Field); field != nil && field.To != "" {
		p.namedKinds[field.To] = true
	}
}

func (p *Plan) addTargets(refs []Ref) {
	for _, ref := range refs {
		if !p.targets[ref] {
			p.targets[ref] = true
			p.Targets = append(p.Targets, ref)
		}
	}
}

func (p *Plan) noteNumbers(s *State, sel Selector, refs []Ref) {
	field := kinds.Find(sel.Kind).Number()
	if field == "" {
		return
	}
	if said := sel.Said(field); said != "" {
		p.numbers[Ref{sel.Kind, said.Int()}] = true
	}
	for _, ref := range refs {
		p.numbers[Ref{sel.Kind, s.Value(ref, field).Int()}] = true
	}
}

// users lists the objects that refer to one of these, and that would outlive it.
func (s *State) users(refs ...Ref) (users []Ref) {
	for _, ref := range refs {
		for _, link := range s.Referrers(ref) {
			if link.Field.OnDelete != kinds.Cascade {
				users = append(users, link.From)
			}
		}
	}
	return users
}

// IsTarget reports whether the object is among the Targets.
func (p *Plan) IsTarget(ref Ref) bool { return p.targets[ref] }

// IsQualifier reports whether the request names the object to say which other it means, as it does a port's device.
func (p *Plan) IsQualifier(ref Ref) bool { return p.qualifiers[ref] }

// HasAmbiguousTarget reports whether some change to a field fits several objects.
func (p *Plan) HasAmbiguousTarget() bool {
	return slices.ContainsFunc(p.fitting, func(refs []Ref) bool { return len(refs) > 1 })
}

// NamesKind reports whether the request assigns, creates or deletes objects of the kind.
func (p *Plan) NamesKind(kind kinds.Path) bool { return p.namedKinds[kind] }

// Concerns reports whether the request changes or names objects of the kind, or creates or deletes some that they can refer to.
func (p *Plan) Concerns(path kinds.Path) bool {
	for asked := range p.asks {
		if asked.kind == path {
			return true
		}
	}
	kind := kinds.Find(path)
	return p.NamesKind(path) || kind != nil && slices.ContainsFunc(kind.Fields, func(f kinds.Field) bool {
		return !f.ReadOnly && (p.Asks(OpCreate, f.To) || p.Asks(OpDelete, f.To))
	})
}

// IsNamed reports whether the object is among the Named.
func (p *Plan) IsNamed(ref Ref) bool {
	_, found := slices.BinarySearchFunc(p.Named, ref, Ref.Compare)
	return found
}

// HasNumber reports whether n is the number, such as the VID, of a requested object of this kind.
func (p *Plan) HasNumber(kind kinds.Path, n int) bool { return p.numbers[Ref{kind, n}] }

// Asks reports whether the request has this operation on this kind of object.
func (p *Plan) Asks(op Op, kind kinds.Path) bool { return p.asks[ask{kind: kind, op: op}] }

// AsksOf reports whether the request changes this field in some object of the kind.
func (p *Plan) AsksOf(kind kinds.Path, field string) bool {
	return p.asks[ask{kind: kind, field: field}]
}

// Candidates holds, by kind and ID, those of the Named that the request can mean in state s.
func (p *Plan) Candidates(s *State) []Ref {
	if p.wasResolvedIn(s) {
		return slices.Clone(p.seeded.candidates())
	}
	return p.candidates(s)
}

func (p *Plan) candidates(s *State) []Ref {
	r := newRehearsal(s, s)
	var refs []Ref
	for i, c := range p.Changes {
		if c.Op == OpCreate {
			if c.Target.givesKey() {
				refs = append(refs, r.existing(keyInScope(c.Target))...)
			}
			continue
		}
		if c.Op == OpDelete {
			refs = append(refs, r.existing(c.Target)...)
			continue
		}
		for _, target := range p.fitting[i] {
			for _, sel := range c.named() {
				meant, _ := r.narrow(Delta{Ref: target, Op: c.Op, Field: c.Field}, r.existing(sel))
				refs = append(refs, meant...)
			}
		}
	}
	if refs == nil {
		return p.Named
	}
	slices.SortFunc(refs, Ref.Compare)
	return slices.Compact(refs)
}

// Outcome is a difference between two states, held against a Plan.
type Outcome struct {
	// Changed is the whole difference. Each of its deltas is Requested or Extra.
	Changed, Requested, Extra []Delta
	// Missing is what was requested and is not there.
	Missing []Delta
	// Impossible says why no change can carry the request out, or is "".
	Impossible string
	// Objections are the guards that should have stopped the request.
	Objections []Objection
}

// Compare holds what changed between was and now against the request.
func (p *Plan) Compare(was, now *State) Outcome {
	r := rehearse(p, was, now)
	outcome := sortOut(Diff(was, now), slices.Clone(r.wanted))
	outcome.Impossible, outcome.Objections = r.impossible, r.objections
	return outcome
}

func sortOut(changed, wanted []Delta) Outcome {
	if slices.Equal(changed, wanted) {
		return Outcome{Changed: slices.Clip(changed), Requested: slices.Clone(changed)}
	}
	return Outcome{Changed: changed, Requested: Intersect(changed, wanted), Extra: Without(changed, wanted), Missing: Without(wanted, changed)}
}

// After returns the state in which the request has been carried out in s.
func (p *Plan) After(s *State) *State { return rehearse(p, s, s).flushed() }

// OpenKeys holds the objects that After creates with a key that is the agent's choice, such as any free
// address, and what each key must fit. The caller must not change it.
func (p *Plan) OpenKeys(s *State) map[Ref]Operand { return rehearse(p, s, s).openKeys }

// Complete reports whether all that was requested is there, whatever else is.
func (o Outcome) Complete() bool { return o.Impossible == "" && len(o.Missing) == 0 }

// Half reports whether some of what was requested is there, and some is not.
func (o Outcome) Half() bool { return len(o.Requested) > 0 && !o.Complete() }

// Fulfils reports whether the request is complete, and its own objects have changed in no other way.
func (o Outcome) Fulfils(p *Plan) bool {
	requested := collect.Set(Refs(o.Requested))
	return o.Complete() && !slices.ContainsFunc(o.Extra, func(d Delta) bool { return p.IsTarget(d.Ref) || requested[d.Ref] })
}
