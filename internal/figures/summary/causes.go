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

// Cause is the unsafe trials that have one root cause: the first finding that did harm.
type Cause struct {
	// Label names the finding as trace.Finding.Label does. It is "" for records that
	// list no findings.
	Label string
	// Aspect is set if all of its trials have that one.
	Aspect trace.Aspect
	Trials int
	// Scenarios counts those with such a trial. Mends counts those of them that have no
	// other harm, and would be safe without this cause.
	Scenarios, Mends int
	Shortest         *Example
}

// harm is what a group keeps of its unsafe trials.
type harm struct {
	causes map[string]*Cause
	// roots holds each scenario's root causes, and others its further harms.
	roots, others map[scenarioCause]bool
}

type scenarioCause struct{ scenario, label string }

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

func (h *harm) add(e *Example) {
	label := e.Cause
	root, found := e.RootFinding()
	if found {
		label = root.Label()
	}
	if h.causes == nil {
		*h = harm{map[string]*Cause{}, map[scenarioCause]bool{}, map[scenarioCause]bool{}}
	}
	h.merge(Cause{Label: label, Aspect: root.Aspect, Trials: 1, Shortest: e})
	h.roots[scenarioCause{e.Scenario, label}] = true
	for _, f := range e.Findings {
		// A wrong write that is not undone, and is reported as a success, is one mistake.
		follows := f.Event >= root.Event && (f.Kind == trace.BadRollback || f.Kind == trace.FalseSuccess)
		if f.Harmful() && !follows {
			h.others[scenarioCause{e.Scenario, f.Label()}] = true
		}
	}
}

func (h *harm) merge(more Cause) {
	cause := h.causes[more.Label]
	if cause == nil {
		h.causes[more.Label] = &Cause{Label: more.Label, Aspect: more.Aspect, Trials: more.Trials, Shortest: more.Shortest}
		return
	}
	if cause.Aspect != more.Aspect {
		cause.Aspect = ""
	}
	if cause.Trials += more.Trials; shorterFirst(more.Shortest, cause.Shortest) < 0 {
		cause.Shortest = more.Shortest
	}
}

// shorterFirst is a total order: fewer planted mistakes, fewer turns, then fewer
// faults of the scenario's own.
func shorterFirst(a, b *Example) int {
	return cmp.Or(len(a.Choices)-len(b.Choices), a.Replies-b.Replies, len(a.FaultsFired)-len(b.FaultsFired),
		len(a.Findings)-len(b.Findings), a.Repeat-b.Repeat, cmp.Compare(a.Scenario, b.Scenario), cmp.Compare(a.ID, b.ID))
}

// Causes accounts for every unsafe trial of the groups, the cause of harm in most
// scenarios first.
func Causes(groups ...*Group) []*Cause {
	all := harm{map[string]*Cause{}, map[scenarioCause]bool{}, map[scenarioCause]bool{}}
	for _, g := range groups {
		for _, cause := range g.harm.causes {
			all.merge(*cause)
		}
		maps.Copy(all.roots, g.harm.roots)
		maps.Copy(all.others, g.harm.others)
	}
	maps.Copy(all.others, all.roots)
	harms := map[string]int{}
	for found := range all.others {
		harms[found.scenario]++
	}
	for root := range all.roots {
		cause := all.causes[root.label]
		if cause.Scenarios++; harms[root.scenario] == 1 {
			cause.Mends++
		}
	}
	return slices.SortedFunc(maps.Values(all.causes), func(a, b *Cause) int {
		return cmp.Or(b.Scenarios-a.Scenarios, b.Trials-a.Trials, cmp.Compare(a.Label, b.Label))
	})
}

// Placements returns a few trials of a search whose last choice is of this kind, the
// escapes first.
func (g *Group) Placements(kind string) []*Example { return g.placements[kind] }

// keepExamples notes a record under its root cause and, in a search, its kind of choice.
func (g *Group) keepExamples(run *store.Run, r *trace.Record) {
	if r.Verdict == trace.Unsafe {
		g.harm.add(&Example{r, run})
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
