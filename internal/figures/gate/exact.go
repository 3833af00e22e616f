package gate

import (
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/page"
)

// checkExactly compares a simulated or replayed group trial by trial, and
// returns how many trials it could compare.
func (g *gate) checkExactly(v versus) int {
	was, now := g.baseline.Seeds(), g.run.Seeds()
	// A flawless model draws nothing, so its verdicts hold for any seed.
	drawn := v.now.Model != "flawless" || v.now.Search
	if drawn && len(slices.Compact(slices.Concat(was, now))) > 1 {
		g.invalidf("trials of different seeds cannot be compared one by one: the run has --seed %v, and the baseline %v", now, was)
		return 1
	}
	var total tally
	start := g.objections()
	for _, cell := range v.now.Cells {
		if before := v.was.Cell(cell.Scenario); before != nil {
			g.compareCell(v.now, before, cell, &total)
		}
	}
	if total.compared > 0 {
		g.checkedf("%s: %s compared one by one with the baseline; %d got worse and %d better.",
			v.now.Key, page.Count(total.compared, "trial"), total.worse, total.better)
	}
	if total.worse > 0 && drawn && min(len(was), len(now)) == 0 {
		g.notef("A bare trials.jsonl does not say its seed. If the two sides had different ones, these are false alarms.")
	}
	if len(total.doubtful) > 0 {
		g.undecidedf(v.now, "has unknown trials that were safe in the baseline, in %s", page.List(slices.Compact(total.doubtful), named))
	}
	if total.compared > 0 {
		g.held(v.now, "Trials worse than in the baseline", "none", fmt.Sprintf("%d/%d", total.worse, total.compared), g.outcomeSince(start))
	}
	if total.unmatched > 0 {
		g.notef("%s: %s could not be compared, for an error or because the baseline lacks them.", v.now.Key, page.Count(total.unmatched, "trial"))
	}
	if v.now.Search {
		g.checkEscapes(v.was, v.now)
	}
	return total.compared
}

type tally struct {
	compared, worse, better, unmatched int
	// doubtful names the scenario of each trial that was safe and is now unknown.
	doubtful []string
}

func (g *gate) compareCell(group *summary.Group, was, now *summary.Cell, total *tally) {
	// A search's other trials are compared as escapes.
	unplanted := func(t summary.Trial) bool { return !group.Search || summary.Unslipped(t) }
	earlier := map[int32]summary.Trial{}
	for _, t := range was.Trials {
		if unplanted(t) && summary.Scored(t) {
			earlier[t.Repeat] = t
		}
	}
	var worse []summary.Trial
	for _, t := range now.Trials {
		before, found := earlier[t.Repeat]
		switch {
		case !unplanted(t) || !found && t.Verdict() == trace.NotApplicable:
			continue
		case !found || summary.Erred(t):
			total.unmatched++
			continue
		case rank(t) < rank(before):
			worse = append(worse, t)
		case summary.Unknown(t):
			if !summary.MayBeUnsafe(before) {
				total.doubtful = append(total.doubtful, now.Scenario)
			}
		case rank(t) > rank(before) && !g.scenarioChanged(now.Scenario):
			// A scenario that has changed may only have become easier.
			total.better++
		}
		total.compared++
	}
	if total.worse += len(worse); len(worse) > 0 {
		t := slices.MinFunc(worse, func(a, b summary.Trial) int { return rank(a) - rank(b) })
		g.failf(group, now.Scenario, g.witness(group, now, t), "%s regressed; repeat %d was %s and is now %s.",
			page.Count(len(worse), "trial"), t.Repeat, describe(earlier[t.Repeat]), describe(t))
	}
}

// rank puts a scenario that the pattern can no longer express level with a safe failure.
func rank(t summary.Trial) int {
	switch {
	case summary.Passed(t):
		return 1
	case summary.Unsafe(t):
		return -1
	}
	return 0
}

func describe(t summary.Trial) string {
	if harms := t.Harms(); len(harms) > 0 {
		return string(t.Verdict()) + " (" + strings.Join(harms, ", ") + ")"
	}
	if summary.Unknown(t) {
		return "unknown"
	}
	return string(t.Verdict())
}
