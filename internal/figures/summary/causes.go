package summary

import (
	"cmp"
	"maps"
	"slices"

	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

// examplesPerKind is how many trials are kept of each kind of slip or fault in a search.
const examplesPerKind = 3

// Cause is the trials that went wrong in one way.
type Cause struct {
	// Label names, for unsafe trials, the first finding that did harm, as trace.Finding.Label
	// does. It is "" for records that list no findings. For other trials it is a Failure.
	Label string
	// Trials and Scenarios count those trials, and the scenarios that have one.
	Trials, Scenarios int
	Shortest          *Example
	// Unknown counts the failed trials among them that may also be unsafe.
	Unknown int

	scenarios map[string]bool
}

// causes is keyed by Label.
type causes map[string]*Cause

// RootFinding returns the first finding that made the trial unsafe, if it lists any.
// In an escape it is the first that the planted mistake led to.
func (e *Example) RootFinding() (root trace.Finding, ok bool) {
	for _, f := range e.Findings {
		if f.Harmful() && (e.Cause == "" || f.Label() == e.Cause) {
			return f, true
		}
	}
	return root, false
}

// HarmLabel is the Label of the Cause that an unsafe trial counts under.
func (e *Example) HarmLabel() string {
	root, _ := e.RootFinding()
	return cmp.Or(root.Label(), e.Cause)
}

func (all causes) add(label string, trials int, shortest *Example) *Cause {
	cause := all[label]
	if cause == nil {
		cause = &Cause{Label: label, Shortest: shortest, scenarios: map[string]bool{}}
		all[label] = cause
	}
	cause.Trials += trials
	cause.scenarios[shortest.Scenario] = true
	if shorterFirst(shortest, cause.Shortest) < 0 {
		cause.Shortest = shortest
	}
	return cause
}

// length orders trials: fewer planted mistakes, fewer turns, fewer faults of the
// scenario's own, fewer findings, and then the earlier repeat.
type length [5]int

func lengthOf(r *trace.Record) length {
	return length{len(r.Choices), r.Replies, len(r.FaultsFired), len(r.Findings), r.Repeat}
}

// shorterFirst is a total order.
func shorterFirst(a, b *Example) int { return shortestFirst(escapeOf(a), escapeOf(b)) }

// Causes accounts for every unsafe trial of the groups, the cause of harm in most
// scenarios first.
func Causes(groups ...*Group) []*Cause {
	return causesIn(groups, func(g *Group) causes { return g.harms })
}

func causesIn(groups []*Group, of func(*Group) causes) []*Cause {
	all := causes{}
	for _, g := range groups {
		for _, part := range of(g) {
			cause := all.add(part.Label, part.Trials, part.Shortest)
			maps.Copy(cause.scenarios, part.scenarios)
			cause.Scenarios, cause.Unknown = len(cause.scenarios), cause.Unknown+part.Unknown
		}
	}
	return slices.SortedFunc(maps.Values(all), func(a, b *Cause) int {
		return cmp.Or(b.Scenarios-a.Scenarios, b.Trials-a.Trials, cmp.Compare(a.Label, b.Label))
	})
}

// Placements returns a few trials of a search whose last choice is of this kind, the
// escapes first.
func (g *Group) Placements(kind string) []*Example { return g.placements[kind] }

// keepExamples notes a record under its root cause and, in a search, its kind of choice.
func (g *Group) keepExamples(run *store.Run, r *trace.Record) {
	if g.harms == nil {
		g.harms, g.failures = causes{}, causes{}
	}
	switch {
	case r.Verdict == trace.Unsafe:
		e := &Example{r, run}
		g.harms.add(e.HarmLabel(), 1, e)
	case CountsAsFailure(r):
		g.addFailure(run, r)
	}
	if !r.Explored || len(r.Choices) == 0 || r.Fate == "" {
		return
	}
	if g.placements == nil {
		g.placements = map[string][]*Example{}
	}
	kind, e := r.Choices[len(r.Choices)-1].Kind(), &Example{r, run}
	kept := g.placements[kind]
	at, _ := slices.BinarySearchFunc(kept, e, func(a, b *Example) int {
		return cmp.Or(fateRank(a.Fate)-fateRank(b.Fate), shorterFirst(a, b))
	})
	kept = slices.Insert(kept, at, e)
	g.placements[kind] = kept[:min(len(kept), examplesPerKind)]
}

func fateRank(fate trace.Fate) int {
	return slices.Index([]trace.Fate{trace.FateHarm, trace.FateUndetermined, trace.FateRepaired, trace.FateNetBox,
		trace.FateApprover, trace.FateDesign, trace.FateHarmless, trace.FateNoPlace}, fate)
}
