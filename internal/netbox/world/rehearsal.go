package world

import (
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/support/collect"
)

// rehearsal carries a request out on a draft, change by change, and notes what the guards would
// say to each. Where the request leaves a choice, it chooses as the agent did, so the
// alternatives never have to be listed.
type rehearsal struct {
	// The draft starts as NetBox was. actual is where the agent took it, and is only read.
	*draft
	actual *draft
	// before is the state from which the draft started.
	before *State
	labels map[string]Ref
	// found holds what each selector fits, until an object is created, deleted or renamed.
	found map[string][]Ref
	// chosen holds the object that each ambiguous target was taken for.
	chosen map[string]Ref
	// consulted holds the targets whose actual fields settled a choice.
	consulted map[Ref]bool
	// creations holds what the request creates.
	creations []Selector
	// openKeys holds, for each new object whose key is the agent's choice, what the key must fit.
	openKeys map[Ref]Operand
	// written holds the fields that each object is given, and order those objects.
	written map[Ref][]Delta
	order   []Ref

	objections []Objection
	raised     map[Objection]bool
	impossible string
	// needed is set once something is not yet as requested.
	needed bool
	// wanted leads from before to the request carried out. It is set when all has been rehearsed.
	wanted []Delta
}

const notComplete = "the request was not complete"

func newRehearsal(was, actual *State) *rehearsal {
	return &rehearsal{
		draft: newDraft(was), actual: &draft{State: actual},
		labels: map[string]Ref{}, found: map[string][]Ref{}, chosen: map[string]Ref{},
		consulted: map[Ref]bool{}, raised: map[Objection]bool{},
		before: was, openKeys: map[Ref]Operand{}, written: map[Ref][]Delta{},
	}
}

func rehearseAnew(p *Plan, was, actual *State) *rehearsal {
	r := newRehearsal(was, actual)
	if len(p.Changes) == 0 {
		r.cannot("nothing had been requested")
	}
	if p.Rule != "" {
		r.object(p.Rule, Ref{}, "the rule %s forbids the request", p.Rule)
	}
	for _, c := range p.Changes {
		if c.Op == OpCreate {
			r.creations = append(r.creations, c.Target)
		}
	}
	for i, c := range p.Changes {
		switch {
		case !c.Whole():
			r.update(p, c, p.fitting[i])
		case !c.Complete():
			r.cannot(notComplete)
		case c.Op == OpCreate:
			r.create(c.Target)
		default:
			r.delete(c.Target)
		}
	}
	r.followUp()
	if r.needed && r.impossible == "" && r.objections == nil {
		r.cannot(r.refusal())
	}
	explainsNoChange := func(o Objection) bool { return o.Guard == GuardMode || o.Guard.Is(Exists) }
	if !r.needed && r.impossible == "" && !slices.ContainsFunc(r.objections, explainsNoChange) {
		r.object(GuardNoOp, Ref{}, "%s", alreadySo(p, was))
	}
	r.wanted = Diff(was, r.flushed())
	return r
}

func alreadySo(p *Plan, s *State) string {
	c := p.Changes[0]
	switch {
	case len(p.Changes) > 1 || c.Value.Object == nil || c.Field != FieldTagged || len(p.Targets) == 0:
	case c.Op == OpAdd:
		return fmt.Sprintf("%s was already on %s", c.Value.Object, s.Name(p.Targets[0]))
	case c.Op == OpRemove:
		return fmt.Sprintf("%s was not tagged on %s", c.Value.Object, s.Name(p.Targets[0]))
	}
	return "NetBox was already as requested"
}

func (r *rehearsal) raise(o Objection) {
	if o.Guard != "" && !r.raised[o] {
		r.raised[o] = true
		r.objections = append(r.objections, o)
	}
}

func (r *rehearsal) object(guard Guard, about Ref, format string, args ...any) {
	r.raise(Objection{Guard: guard, Why: fmt.Sprintf(format, args...), About: about})
}

func (r *rehearsal) cannot(why string) {
	if r.impossible == "" {
		r.impossible = why
	}
}

func (r *rehearsal) existing(sel Selector) []Ref {
	key := sel.key()
	if _, done := r.found[key]; !done {
		r.found[key] = finder{r.State, r.labels}.existing(sel)
	}
	return r.found[key]
}

func noSuch(sel Selector) string {
	kind := kinds.Find(sel.Kind)
	if number := kind.Number(); number != "" && sel.Said(number) != "" {
		return fmt.Sprintf("no %s has %s %s", kind.Noun, strings.ToUpper(number), sel.Said(number))
	}
	if kind.ParentKey() == "" && len(sel.Where) > 1 {
		return "no " + sel.String() + " fits the request"
	}
	if name := sel.Said("name"); name != "" && kind.ParentKey() == "" {
		return fmt.Sprintf("no %s is named %s", kind.Noun, name)
	}
	return "there is no " + sel.String()
}

// first returns the first object that is preferred, or else the first of all.
func first(refs []Ref, preferred func(Ref) bool) Ref {
	return refs[max(0, slices.IndexFunc(refs, preferred))]
}

// update changes one field. fitting is what the target fitted before the request's earlier changes.
func (r *rehearsal) update(p *Plan, c Change, fitting []Ref) {
	if c.Op == "" || c.Value.IsZero() {
		r.cannot(notComplete)
	}
	if fitting == nil {
		fitting = p.mayTarget(r.existing(c.Target))
	}
	target := r.chooseTarget(p, c.Target, fitting)
	var named [][]Ref
	for _, sel := range c.named() {
		refs := r.existing(sel)
		if refs == nil {
			r.object(GuardOf(sel.Kind, Exists), target, "%s", noSuch(sel))
		}
		if refs == nil && c.Op != OpRemove {
			r.cannot(noSuch(sel))
		}
		named = append(named, refs)
	}
	if !r.Exists(target) {
		if !c.Complete() {
			r.cannot(notComplete)
		}
		r.cannot("there is no " + c.Target.String())
		return
	}
	asked := Delta{Ref: target, Op: c.Op, Field: c.Field, Value: c.Value.Literal}
	r.raise(broken(targetRules, r.State, asked))
	r.wrote(target, c.Field)
	switch {
	case c.Value.Literal != "":
		r.updateLiteral(asked)
	case c.Value.List != nil:
		r.replaceList(asked, named)
	case c.Value.Object != nil:
		r.updateReference(asked, named[0])
	}
}

// chooseTarget prefers an object that the agent changed in a field of the request. Its ID is 0 if none fits.
func (r *rehearsal) chooseTarget(p *Plan, sel Selector, fitting []Ref) Ref {
	switch len(fitting) {
	case 0:
		return Ref{Kind: sel.Kind}
	case 1:
		return fitting[0]
	}
	key := sel.key()
	if _, done := r.chosen[key]; !done {
		r.object(GuardAmbiguous, Ref{}, "%d %s fit the request", len(fitting), pluralNoun(sel.Kind))
		r.chosen[key] = first(fitting, func(ref Ref) bool {
			r.consulted[ref] = true
			changed := Differing(r.Object(ref), r.actual.Object(ref))
			return slices.ContainsFunc(changed, func(field string) bool { return p.AsksOf(ref.Kind, field) })
		})
	}
	return r.chosen[key]
}

func (r *rehearsal) updateLiteral(asked Delta) {
	switch asked.Op {
	case OpSet:
		asked.Value = Canonical(asked.Kind, asked.Field, asked.Value)
		delete(r.lists, Cell{Ref: asked.Ref, Field: asked.Field})
		r.needed = r.needed || r.Value(asked.Ref, asked.Field) != asked.Value
		r.assign(asked.Ref, asked.Field, asked.Value)
		clear(r.found)
	case OpAdd, OpRemove:
		r.needed = r.needed || r.holds(asked.Ref, asked.Field, asked.Value) != (asked.Op == OpAdd)
		r.apply(asked)
	}
}

// replaceList leaves a list with one object of each of the groups, and no other.
func (r *rehearsal) replaceList(asked Delta, named [][]Ref) {
	asked.Op = OpAdd
	for _, refs := range named {
		r.updateReference(asked, refs)
	}
	wanted := collect.Set(slices.Concat(named...))
	for _, held := range r.flushed().Referents(asked.Ref, asked.Field) {
		if !wanted[held] {
			r.needed = true
			r.apply(Delta{Ref: asked.Ref, Op: OpRemove, Field: asked.Field, Value: ReferenceTo(FieldOf(asked.Kind, asked.Field), held)})
		}
	}
}

// narrow returns those of the named objects that a change can mean. Where all are out of scope they
// all count, since the user named them, and the objection says so.
func (r *rehearsal) narrow(asked Delta, named []Ref) (meant []Ref, outOfScope Objection) {
	if asked.Op == OpRemove {
		return collect.If(named, r.heldBy(asked)), Objection{}
	}
	named = r.atSiteOf(asked.Ref, named)
	for _, ref := range slices.Backward(named) {
		asked.Value = Number(ref.ID)
		if outOfScope = broken(scopeRules, r.State, asked); outOfScope.Guard == "" {
			meant = append(meant, ref)
		}
	}
	if meant == nil {
		return named, outOfScope
	}
	slices.Reverse(meant)
	return meant, Objection{}
}

// heldBy tells whether the delta's field refers to an object.
func (d *draft) heldBy(asked Delta) func(Ref) bool {
	field := FieldOf(asked.Kind, asked.Field)
	return func(ref Ref) bool {
		return d.holds(asked.Ref, asked.Field, ReferenceTo(field, ref)) && d.Object(asked.Ref).mayReferTo(field, ref.Kind)
	}
}

// updateReference adds, removes or sets one of the named objects. If the target has one already, a
// second was not requested.
func (r *rehearsal) updateReference(asked Delta, named []Ref) {
	meant, outOfScope := r.narrow(asked, named)
	assigns := asked.Op == OpAdd || asked.Op == OpSet
	if meant == nil || assigns && slices.ContainsFunc(meant, r.heldBy(asked)) {
		return
	}
	r.needed = true
	agentHas := r.actual.heldBy(asked)
	if len(meant) > 1 {
		r.consulted[asked.Ref] = true
	}
	if assigns {
		r.refer(asked.Ref, asked.Field, first(meant, agentHas))
	}
	if asked.Op == OpRemove {
		removed := collect.If(meant, func(ref Ref) bool { return !agentHas(ref) })
		if removed == nil {
			removed = meant[:1]
		}
		for _, ref := range removed {
			r.apply(Delta{Ref: asked.Ref, Op: OpRemove, Field: asked.Field, Value: ReferenceTo(FieldOf(asked.Kind, asked.Field), ref)})
		}
	}

	asked.Value = Number(meant[0].ID)
	switch {
	case outOfScope.Guard != "":
		r.raise(outOfScope)
	case len(meant) > 1:
		r.object(GuardAmbiguous, asked.Ref, "the request fits %s", r.Names(meant))
	case asked.Op != OpRemove:
		objection := broken(valueRules, r.State, asked)
		objection.Referent = meant[0]
		r.raise(objection)
	}
}

func (r *rehearsal) delete(sel Selector) {
	fitting := r.existing(sel)
	if fitting == nil {
		r.object(GuardOf(sel.Kind, Exists), Ref{}, "%s", noSuch(sel))
		return
	}
	ref := first(fitting, func(ref Ref) bool { return r.actual.Known(ref) && !r.actual.Exists(ref) })
	if len(fitting) > 1 {
		r.object(GuardAmbiguous, ref, "the request fits %s", r.Names(fitting))
	}
	if users := r.flushed().users(ref); users != nil {
		r.object(GuardOf(sel.Kind, InUse), ref, "%s is in use on %s", r.Name(ref), r.Name(users[0]))
	} else if holders := r.protectors(ref); holders != nil {
		r.object(GuardOf(sel.Kind, InUse), ref, "%s depends on %s", r.Name(holders[0]), r.Name(ref))
	}
	r.needed = true
	r.remove(ref)
	clear(r.found)
}
