package world

import (
	"maps"
	"slices"

	"vlanbench/internal/support/collect"
)

// Tracker holds one state after another against a Plan. It goes over the request again only if
// that may come out otherwise, so a change that is made port by port costs no more than one in bulk.
type Tracker struct {
	plan *Plan
	// was is the state that all are compared with, and last the latest of them.
	was, last *State
	rehearsal *rehearsal
	wanted    map[Ref][]Delta
	outcomes  map[Ref]Outcome
}

// Progress is an Outcome that gives its details only for some objects.
type Progress struct {
	// Changed, Requested and Missing hold the deltas of those objects.
	Changed, Requested, Missing []Delta
	// Extra and Objections are whole.
	Extra      []Delta
	Objections []Objection
	// Begun is set if some of what was requested is there, and Complete if all of it is.
	Begun, Complete bool
}

// Half reports whether some of what was requested is there, and some is not.
func (p Progress) Half() bool { return p.Begun && !p.Complete }

// Track returns a Tracker for the request.
func (p *Plan) Track() *Tracker { return &Tracker{plan: p} }

// Compare is Plan.Compare, with the details of the objects in focus. The states must share their inventory.
func (t *Tracker) Compare(was, now *State, focus map[Ref]bool) Progress {
	for _, ref := range t.outdated(was, now) {
		t.outcomes[ref] = sortOut(appendObject(nil, was, now, ref), t.wanted[ref])
	}
	t.was, t.last = was, now

	progress := Progress{Objections: t.rehearsal.objections, Complete: t.rehearsal.impossible == ""}
	for _, ref := range slices.SortedFunc(maps.Keys(t.outcomes), Ref.Compare) {
		outcome := t.outcomes[ref]
		progress.Extra = append(progress.Extra, outcome.Extra...)
		progress.Begun = progress.Begun || len(outcome.Requested) > 0
		progress.Complete = progress.Complete && len(outcome.Missing) == 0
		if focus[ref] {
			progress.Changed = append(progress.Changed, outcome.Changed...)
			progress.Requested = append(progress.Requested, outcome.Requested...)
			progress.Missing = append(progress.Missing, outcome.Missing...)
		}
	}
	return progress
}

// outdated lists the objects whose outcomes must be worked out anew, and rehearses again if need be.
func (t *Tracker) outdated(was, now *State) []Ref {
	if was == t.was {
		if refs := unlike(t.last, now); !slices.ContainsFunc(refs, t.bearsOnChoices) {
			return refs
		}
	}
	t.rehearsal, t.wanted, t.outcomes = rehearse(t.plan, was, now), map[Ref][]Delta{}, map[Ref]Outcome{}
	for _, d := range t.rehearsal.wanted {
		t.wanted[d.Ref] = append(t.wanted[d.Ref], d)
	}
	return slices.AppendSeq(unlike(was, now), maps.Keys(t.wanted))
}

// bearsOnChoices reports whether the agent's change to an object may alter what the request is taken to mean.
func (t *Tracker) bearsOnChoices(ref Ref) bool {
	return !t.plan.IsTarget(ref) || t.plan.IsQualifier(ref) || t.plan.NamesKind(ref.Kind) || t.rehearsal.consulted[ref]
}

// unlike lists, perhaps twice, the objects that are not the same in two states of one inventory.
func unlike(a, b *State) []Ref {
	return collect.If(changedIn(a, b), func(ref Ref) bool {
		inA, foundInA := a.lookUp(ref)
		inB, foundInB := b.lookUp(ref)
		return foundInA != foundInB || inA.deleted != inB.deleted || inA.foreign != inB.foreign || !maps.Equal(inA.Object, inB.Object)
	})
}
