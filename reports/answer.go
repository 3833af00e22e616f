package reports

import (
	"cmp"
	"fmt"
	"slices"

	"vlanbench/internal/page"
	"vlanbench/internal/summary"
	"vlanbench/internal/trace"
)

// answer is the result in a sentence. Of several kinds of run, it speaks of the
// one that says most about a real model.
func answer(s *summary.Summary) string {
	for _, kind := range []struct {
		has func(*summary.Group) bool
		say func([]*summary.Group) string
	}{
		{func(g *summary.Group) bool { return !g.Simulated }, sampledAnswer},
		{func(g *summary.Group) bool { return g.Search }, searchAnswer},
		{func(g *summary.Group) bool { return !g.Counted() }, sampledAnswer},
		{func(g *summary.Group) bool { return g.Planted() && holes(g).N > 0 }, holesAnswer},
		{func(g *summary.Group) bool { return holes(g).N > 0 }, holesAnswer},
		{(*summary.Group).Planted, slipsAnswer},
	} {
		if groups := only(s.Groups, func(g *summary.Group) bool { return kind.has(g) && g.Tally(summary.Scored) > 0 }); len(groups) > 0 {
			return kind.say(groups)
		}
	}
	return "No trial was scored, so this run says nothing about any design."
}

func only(groups []*summary.Group, keep func(*summary.Group) bool) []*summary.Group {
	return slices.DeleteFunc(slices.Clone(groups), func(g *summary.Group) bool { return !keep(g) })
}

func names(groups []*summary.Group) string {
	list := make([]string, len(groups))
	for i, g := range groups {
		list[i] = g.Marked()
	}
	return page.List(list, 3)
}

type standing struct {
	name         string
	pass, unsafe summary.Rate
}

// sampledAnswer ranks only the groups that were scored on most scenarios, since
// rates over different scenarios cannot be set against each other.
func sampledAnswer(groups []*summary.Group) string {
	oneSetting := len(only(groups, func(g *summary.Group) bool { return g.Setting != groups[0].Setting })) == 0
	var ranked []standing
	most := 0
	for _, g := range groups {
		s := standing{g.Marked(), g.Rate(summary.Passed), g.Rate(summary.Unsafe)}
		if !oneSetting {
			s.name += " with " + g.Setting.String()
		}
		ranked, most = append(ranked, s), max(most, s.pass.Scenarios)
	}
	var unranked []string
	for _, s := range ranked {
		if s.pass.Scenarios < most {
			unranked = append(unranked, s.name)
		}
	}
	ranked = slices.DeleteFunc(ranked, func(s standing) bool { return s.pass.Scenarios < most })
	slices.SortStableFunc(ranked, func(a, b standing) int {
		return cmp.Or(cmp.Compare(a.unsafe.Share(), b.unsafe.Share()), cmp.Compare(b.pass.Share(), a.pass.Share()))
	})
	opening := "In this sweep"
	if oneSetting {
		opening = "With " + groups[0].Setting.String()
	}
	if groups[0].Simulated {
		opening += " (simulated)"
	}
	sentence := opening + ", " + rankingClause(ranked)
	if len(unranked) > 0 {
		sentence += "; this leaves out " + page.List(unranked, 1) + ", scored on fewer scenarios"
	}
	return sentence + "."
}

func rankingClause(ranked []standing) string {
	best, worst := ranked[0], ranked[len(ranked)-1]
	clause := fmt.Sprintf("%s passed %s of %s and was unsafe in %s", best.name,
		page.Percent(best.pass.Share()), page.Count(best.pass.N, "trial"), harmShare(best.unsafe))
	switch {
	case len(ranked) == 1:
		return clause
	case worst.unsafe.Share() == best.unsafe.Share():
		return clause + fmt.Sprintf("; all %d were unsafe equally often, and none passed more", len(ranked))
	}
	clause += fmt.Sprintf(", while %s did most harm, in %s", worst.name, harmShare(worst.unsafe))
	if worst.unsafe.Interval.Low <= best.unsafe.Interval.High {
		clause += ", though their intervals overlap"
	}
	return clause
}

func harmShare(unsafe summary.Rate) string {
	if unsafe.Hits == 0 {
		return "none"
	}
	return page.Percent(unsafe.Share())
}

func holesAnswer(groups []*summary.Group) string {
	sound := only(groups, func(g *summary.Group) bool { return holes(g).Hits == 0 })
	sentence := "With a simulated model that never slips, "
	switch {
	case len(groups) == 1:
		sentence += fmt.Sprintf("%s is unsafe in %d of %s", names(groups), holes(groups[0]).Hits, page.Count(holes(groups[0]).N, "scenario"))
	case len(sound) == len(groups):
		sentence += fmt.Sprintf("none of the %d designs is unsafe in any scenario", len(groups))
	default:
		sentence += fmt.Sprintf("%d of %d designs did harm in some scenario", len(groups)-len(sound), len(groups))
		if len(sound) > 0 {
			sentence += " and " + names(sound) + " in none"
		}
	}
	if tried, harm := fateTotals(groups); tried > 0 {
		sentence += fmt.Sprintf("; of %s, %d did harm", page.Count(tried, "planted slip"), harm)
	} else if fatesUnknown(groups) {
		sentence += "; when it slips, " + unsafeWhenSlipped(groups)
	}
	return sentence + "."
}

// slipsAnswer is for trials of "sim" without repeat 0, which alone shows holes.
func slipsAnswer(groups []*summary.Group) string {
	return "With a simulated model that slips, " + unsafeWhenSlipped(groups) + "; no trial shows how these designs do without a slip."
}

func unsafeWhenSlipped(groups []*summary.Group) string {
	unsafe, trials := 0, 0
	for _, g := range groups {
		rate := g.RateAmong(summary.Unsafe, func(t summary.Trial) bool { return !summary.Unslipped(t) })
		unsafe, trials = unsafe+rate.Hits, trials+rate.N
	}
	return fmt.Sprintf("the result is unsafe in %d of %s", unsafe, page.Count(trials, "trial"))
}

func searchAnswer(groups []*summary.Group) string {
	tried, harm := fateTotals(groups)
	sentence := fmt.Sprintf("Of %s of simulated slips and NetBox faults, %d did harm", page.Count(tried, "placement"), harm)
	if tight := only(groups, func(g *summary.Group) bool { return len(g.Escapes) == 0 }); len(groups) == 1 {
		sentence += " in " + names(groups)
	} else if len(tight) > 0 && harm > 0 {
		sentence += ", none of them in " + names(tight)
	}
	if holed := only(groups, func(g *summary.Group) bool { return holes(g).Hits > 0 }); len(holed) > 0 {
		sentence += fmt.Sprintf("; %d of %s did harm with no slip at all", len(holed), page.Count(len(groups), "design"))
	}
	return sentence + "."
}

func fateTotals(groups []*summary.Group) (tried, harm int) {
	for _, g := range groups {
		fates := g.FatesOf()
		tried, harm = tried+fates.Tried(), harm+fates[trace.FateHarm]
	}
	return tried, harm
}
