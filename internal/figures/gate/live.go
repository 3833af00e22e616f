package gate

import (
	"cmp"
	"fmt"
	"slices"

	"vlanbench/internal/figures/stats"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/support/page"
)

// The chance of a false alarm is shared between the two families of tests, over
// all groups and both measures. Together they stay below stats.Alpha.
const (
	suiteAlpha    = 0.03
	scenarioAlpha = 0.01
)

// rise is a test that something bad is more frequent now than in the baseline,
// in one scenario or over all that are shared.
type rise struct {
	stats.Test
	versus
	bad    badness
	cells  []summary.CellPair
	counts []stats.Pair
}

const unsafeTrials = "Unsafe trials"

type badness struct {
	verb string
	// trials names those for which the measure holds.
	trials  string
	measure summary.Measure
}

// checkStatistically looks for a broad drop with a sign-flip test on the suite,
// and for a collapse with Fisher's test on each scenario. Harm is tested apart
// from failure, since safe failures can turn unsafe with no change in passes.
func (g *gate) checkStatistically(live []versus) {
	kinds := []badness{{"failed", "Failed trials", summary.Failed}, {"was unsafe", unsafeTrials, summary.Unsafe}}
	suites, scenarios := risesOf(live, kinds)
	for i, v := range live {
		g.describePower(suites[i*len(kinds)], suiteAlpha/float64(len(suites)))
		if !v.was.HasTranscripts() || !v.now.HasTranscripts() {
			g.notef("Records without a transcript are taken to be independent repeats.")
		}
	}
	broad, narrow := rejected(suites, suiteAlpha), rejected(scenarios, scenarioAlpha)
	for _, r := range broad {
		g.failRise(r, "")
	}
	for _, r := range narrow {
		g.failRise(r, r.cells[0].B.Scenario)
	}
	doubtful := g.checkUnknownRise(live)
	for _, suite := range suites {
		g.heldRise(suite, slices.Concat(broad, narrow), doubtful)
	}
}

// heldRise records one kind of badness in one group, given all the rises that were shown, and those in doubt.
func (g *gate) heldRise(suite rise, proven, doubtful []rise) {
	same := func(r rise) bool { return r.now == suite.now && r.bad.trials == suite.bad.trials }
	outcome := Kept
	if slices.ContainsFunc(proven, same) {
		outcome = Broken
	} else if slices.ContainsFunc(doubtful, same) {
		outcome = Undecided
	}
	was, now := suite.totals()
	g.held(suite.now, suite.bad.trials+", overall and by scenario", "no clear rise on "+page.Percent(was.Share()), observed(now), outcome)
}

// checkUnknownRise repeats the tests of harm as if each unknown trial were unsafe.
func (g *gate) checkUnknownRise(live []versus) (doubtful []rise) {
	live = slices.DeleteFunc(slices.Clone(live), func(v versus) bool { return v.now.Tally(summary.Unknown) == 0 })
	suites, scenarios := risesOf(live, []badness{{trials: unsafeTrials, measure: summary.MayBeUnsafe}})
	doubtful = slices.Concat(rejected(suites, suiteAlpha), rejected(scenarios, scenarioAlpha))
	for _, r := range doubtful {
		g.undecidedf(r.now, "has regressed if its unknown trials are unsafe")
	}
	return doubtful
}

// risesOf tests each kind of badness in each group, over the suite and in each scenario.
func risesOf(live []versus, kinds []badness) (suites, scenarios []rise) {
	for _, v := range live {
		shared := summary.Shared(v.was, v.now)
		for _, bad := range kinds {
			suite := rise{versus: v, bad: bad, cells: shared}
			for i, cells := range shared {
				suite.counts = append(suite.counts, stats.Pair{A: cells.B.Count(bad.measure), B: cells.A.Count(bad.measure)})
				distinct := stats.Pair{A: cells.B.Distinct(bad.measure), B: cells.A.Distinct(bad.measure)}
				scenarios = append(scenarios, rise{stats.Fisher(distinct), v, bad, shared[i : i+1], suite.counts[i : i+1]})
			}
			suite.Test = stats.SignFlip(suite.counts)
			suites = append(suites, suite)
		}
	}
	return suites, scenarios
}

func rejected(rises []rise, alpha float64) []rise {
	tests := make([]stats.Test, len(rises))
	for i, r := range rises {
		tests[i] = r.Test
	}
	level := stats.Tarone(tests, alpha)
	return slices.DeleteFunc(slices.Clone(rises), func(r rise) bool { return r.P > level })
}

func (r rise) totals() (was, now stats.Count) {
	for _, pair := range r.counts {
		was, now = stats.Sum([]stats.Count{was, pair.B}), stats.Sum([]stats.Count{now, pair.A})
	}
	return was, now
}

func (g *gate) describePower(r rise, level float64) {
	was, now := r.totals()
	checked := fmt.Sprintf("%s: %s trials failed, against %s in the baseline, over %s.", r.now.Key, now, was, page.Count(len(r.cells), "shared scenario"))
	if size, ok := stats.Detectable(r.counts, summary.DistinctTrials(r.cells), level); ok {
		checked += " A broad drop of about " + page.Points(size) + " points would be detected " + page.Percent(stats.Power) + " of the time."
	} else {
		g.notef("Warning: the scenarios of %s are too few to show a broad drop, however large. Add scenarios, or a limit such as --min-pass.", r.now.Key)
	}
	g.checkedf("%s", checked)
}

func (g *gate) failRise(r rise, scenario string) {
	order := make([]int, len(r.cells))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(r.counts[b].Difference(), r.counts[a].Difference()) })
	var cells []*summary.Cell
	var names []string
	for _, i := range order {
		if r.counts[i].Difference() > 0 {
			cells, names = append(cells, r.cells[i].B), append(names, r.cells[i].B.Scenario)
		}
	}
	most := ""
	if scenario == "" {
		most = " Worse in " + page.List(names, 3) + "."
	}
	was, now := r.totals()
	g.failf(r.now, scenario, g.witnessOf(r.now, cells, r.bad.measure), "regressed; it %s in %s of trials (%s), against %s (%s) in the baseline (p %s).%s",
		r.bad.verb, page.Percent(now.Share()), now, page.Percent(was.Share()), was, page.PValue(r.P), most)
}
