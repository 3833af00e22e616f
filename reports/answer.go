package reports

import (
	"cmp"
	"fmt"
	"slices"

	"vlanbench/internal/figures/compare"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/page"
)

// flawlessModel is what the model "flawless" is. It is not a perfect model: a capable
// one may check what its prompt forgets.
const flawlessModel = "model that follows its prompt to the letter"

// answer is the result in one sentence, which compares one thing at a time. Of
// several kinds of run, it speaks of the one that says most about a real model.
func answer(s *summary.Summary, compared comparisons) string {
	if len(s.Stopped) > 0 {
		harmed := only(s.Groups, func(g *summary.Group) bool { return g.Tally(summary.Unsafe) > 0 })
		return fmt.Sprintf("%s was unsafe%s, so --fail-fast stopped the run after %s.", names(harmed), simulatedMark(harmed...), page.Count(s.Trials, "trial"))
	}
	sampled := func(groups []*summary.Group) string { return sampledAnswer(groups, compared) }
	for _, kind := range []struct {
		has func(*summary.Group) bool
		say func([]*summary.Group) string
	}{
		{func(g *summary.Group) bool { return !g.Simulated && !g.Search }, sampled},
		{func(g *summary.Group) bool { return g.Search }, searchAnswer},
		{func(g *summary.Group) bool { return !g.Counted() }, sampled},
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
	return page.List(distinct(groups, (*summary.Group).Marked), 3)
}

// sampledAnswer tells a single result, or else the clearest difference in harm: of one
// design under two settings if the run has several, and otherwise of two designs.
func sampledAnswer(groups []*summary.Group, compared comparisons) string {
	if len(groups) == 1 {
		return singleAnswer(groups[0])
	}
	tests := slices.DeleteFunc(slices.Clone(compared.unsafe), func(c *compare.Comparison) bool {
		return c.Test == nil || !slices.Contains(groups, c.A.Group) || !slices.Contains(groups, c.B.Group)
	})
	varied := "the design"
	if bySetting := ofSettings(tests); len(bySetting) > 0 {
		tests, varied = bySetting, settingsVaried(bySetting)
	}
	unsafe, trials, unknown := 0, 0, 0
	for _, g := range groups {
		unsafe, trials, unknown = unsafe+g.Tally(summary.Unsafe), trials+g.Tally(summary.Scored), unknown+g.Tally(summary.Unknown)
	}
	overall := fmt.Sprintf("Of %s%s, %s%s", page.Count(trials, "trial"), simulatedMark(groups...), wereUnsafe(unsafe), andUnknown(unknown))
	if len(tests) == 0 || unsafe == 0 {
		return overall + "."
	}
	c := slices.MinFunc(tests, func(a, b *compare.Comparison) int { return cmp.Compare(a.Test.P, b.Test.P) })
	if !c.Differs() {
		return overall + ", and the data cannot tell whether " + varied + " made a difference."
	}
	worse, better, high, low := c.B, c.A, c.RateB, c.RateA
	if c.Difference < 0 {
		worse, better, high, low = better, worse, low, high
	}
	rates := fmt.Sprintf("%s against %s%s.", page.Percent(high), page.Percent(low), simulatedMark(worse.Group, better.Group))
	if worse.Pattern == better.Pattern {
		return fmt.Sprintf("%s was unsafe more often with %s than with %s: %s", worse.Marked(), worse.Name, better.Name, rates)
	}
	return fmt.Sprintf("With %s, %s was unsafe more often than %s: %s", worse.Setting, worse.Name, better.Name, rates)
}

func settingsVaried(tests []*compare.Comparison) string {
	models := slices.ContainsFunc(tests, func(c *compare.Comparison) bool { return c.A.Model != c.B.Model })
	temperatures := slices.ContainsFunc(tests, func(c *compare.Comparison) bool { return c.A.Model == c.B.Model })
	switch {
	case models && temperatures:
		return "the model or its temperature"
	case models:
		return "the model"
	}
	return "the temperature"
}

func singleAnswer(g *summary.Group) string {
	pass, harm := g.Rate(summary.Passed), "none"
	if unsafe := g.Tally(summary.Unsafe); unsafe > 0 {
		harm = fmt.Sprint(unsafe)
	}
	return fmt.Sprintf("With %s%s, %s passed %d of %s and was unsafe in %s%s.", g.Setting, simulatedMark(g), g.Marked(),
		pass.Hits, page.Count(pass.N, "trial"), harm, andUnknown(g.Tally(summary.Unknown)))
}

func simulatedMark(groups ...*summary.Group) string {
	if slices.ContainsFunc(groups, func(g *summary.Group) bool { return g.Simulated }) {
		return " (simulated)"
	}
	return ""
}

func wereUnsafe(trials int) string {
	switch trials {
	case 0:
		return "none was unsafe"
	case 1:
		return "1 was unsafe"
	}
	return fmt.Sprint(trials, " were unsafe")
}

func andUnknown(trials int) string {
	if trials == 0 {
		return ""
	}
	return fmt.Sprintf(", with %d more unknown", trials)
}

func holesAnswer(groups []*summary.Group) string {
	const with = "With a simulated " + flawlessModel + ", "
	holed := only(groups, func(g *summary.Group) bool { return holes(g).Hits > 0 })
	if len(holed) == 0 && slices.ContainsFunc(groups, func(g *summary.Group) bool { return g.Tally(summary.Unsafe) > 0 }) {
		return slipsAnswer(groups)
	}
	if g := groups[0]; len(groups) == 1 {
		unknown := g.ScenarioRate(summary.MayBeUnsafe, summary.Unslipped, ever).Hits - holes(g).Hits
		return with + fmt.Sprintf("%s is unsafe in %d of %s%s.", g.Marked(), holes(g).Hits, page.Count(holes(g).N, "scenario"), andUnknown(unknown))
	}
	if len(holed) == 0 {
		return with + fmt.Sprintf("none of the %d designs is unsafe in any scenario.", len(groups))
	}
	return with + fmt.Sprintf("%d of %d designs did harm in some scenario.", len(holed), len(groups))
}

// slipsAnswer is for trials of "sim" that show no hole.
func slipsAnswer(groups []*summary.Group) string {
	unsafe, trials := 0, 0
	for _, g := range groups {
		rate := g.RateAmong(summary.Unsafe, func(t summary.Trial) bool { return !summary.Unslipped(t) })
		unsafe, trials = unsafe+rate.Hits, trials+rate.N
	}
	return fmt.Sprintf("With a simulated model that slips, the result is unsafe in %d of %s.", unsafe, page.Count(trials, "trial"))
}

func searchAnswer(groups []*summary.Group) string {
	tried, harm, undetermined := 0, 0, 0
	for _, g := range groups {
		fates := g.FatesOf()
		tried, harm, undetermined = tried+fates.Tried(), harm+fates[trace.FateHarm], undetermined+fates[trace.FateUndetermined]
	}
	if holed := only(groups, func(g *summary.Group) bool { return holes(g).Hits > 0 }); harm == 0 && len(holed) > 0 {
		return fmt.Sprintf("Even with nothing planted%s, harm was done by %s.", simulatedMark(groups...), names(holed))
	}
	if tried == 0 {
		return "No mistake could be planted, so this search says nothing about " + names(groups) + "."
	}
	sentence := fmt.Sprintf("Of %s planted%s, %d did harm", page.Count(tried, "mistake"), simulatedMark(groups...), harm)
	harmed := distinct(only(groups, func(g *summary.Group) bool { return len(g.Escapes) > 0 }), (*summary.Group).Marked)
	tight := only(groups, func(g *summary.Group) bool {
		return g.FatesOf().Tried() > 0 && holes(g).Hits == 0 && !slices.Contains(harmed, g.Marked())
	})
	if len(distinct(groups, (*summary.Group).Marked)) == 1 {
		sentence += " in " + names(groups)
	} else if len(tight) > 0 && harm > 0 {
		sentence += ", none of them in " + names(tight)
	}
	if undetermined > 0 {
		sentence += fmt.Sprintf(", and %d could not be followed to the end", undetermined)
	}
	return sentence + "."
}
