package summary

import (
	"cmp"
	"maps"
	"slices"

	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

// Fates counts planted choices by what became of them.
type Fates map[trace.Fate]int

// Tried leaves out the slips for which the design had no place.
func (f Fates) Tried() int {
	n := 0
	for fate, count := range f {
		if fate != trace.FateNoPlace {
			n += count
		}
	}
	return n
}

// FatesOf sums the group's Fates over kinds, or over all if none is given.
func (g *Group) FatesOf(kinds ...trace.Slip) Fates {
	sum := Fates{}
	for kind, fates := range g.Fates {
		if len(kinds) == 0 || slices.Contains(kinds, trace.Slip(kind)) {
			for fate, n := range fates {
				sum[fate] += n
			}
		}
	}
	return sum
}

// PlantedKinds lists the keys of the groups' Fates: the slips in their usual
// order, then NetBox's faults.
func PlantedKinds(groups []*Group) []string {
	var slips []string
	for _, slip := range trace.Slips() {
		slips = append(slips, string(slip))
	}
	kinds := map[string]bool{}
	for _, g := range groups {
		for kind := range g.Fates {
			kinds[kind] = true
		}
	}
	return slices.SortedFunc(maps.Keys(kinds), listedFirst(slips))
}

// Escapes is the trials of a search in which planted choices did one kind of harm.
type Escapes struct {
	Cause string
	// Trials is ordered as Shortest is chosen.
	Trials []Escape
	// Shortest is chosen as that of a Cause is.
	Shortest *Example
}

// Escape is one such trial.
type Escape struct {
	ID, Scenario string
	// Kind is that of its last choice.
	Kind    string
	Choices int
	Run     *store.Run

	length length
}

func escapeOf(e *Example) Escape {
	return Escape{ID: e.ID, Scenario: e.Scenario, Choices: len(e.Choices), Run: e.Run, length: lengthOf(e.Record)}
}

func shortestFirst(a, b Escape) int {
	return cmp.Or(slices.Compare(a.length[:], b.length[:]), cmp.Compare(a.Scenario, b.Scenario), cmp.Compare(a.ID, b.ID))
}

func (g *Group) addPlanted(run *store.Run, r *trace.Record) {
	kind := cmp.Or(string(r.Slip), "unknown")
	if r.Explored && len(r.Choices) > 0 {
		kind = r.Choices[len(r.Choices)-1].Kind()
	}
	if g.Fates[kind] == nil {
		g.Fates[kind] = Fates{}
	}
	g.Fates[kind][r.Fate]++
	if !r.Explored || r.Fate != trace.FateHarm {
		return
	}
	at := slices.IndexFunc(g.Escapes, func(e *Escapes) bool { return e.Cause == r.Cause })
	if at < 0 {
		at, g.Escapes = len(g.Escapes), append(g.Escapes, &Escapes{Cause: r.Cause})
	}
	cause, e := g.Escapes[at], &Example{r, run}
	escape := escapeOf(e)
	escape.Kind = kind
	cause.Trials = append(cause.Trials, escape)
	if cause.Shortest == nil || shorterFirst(e, cause.Shortest) < 0 {
		cause.Shortest = e
	}
}

func (g *Group) sortEscapes() {
	for _, cause := range g.Escapes {
		slices.SortFunc(cause.Trials, shortestFirst)
	}
	slices.SortFunc(g.Escapes, func(a, b *Escapes) int {
		return cmp.Or(len(b.Trials)-len(a.Trials), cmp.Compare(a.Cause, b.Cause))
	})
}
