package gate

import (
	"fmt"
	"slices"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/support/page"
)

// checkSearchValid refuses a search that has tested nothing, or whose fates do not fit its verdicts.
func (g *gate) checkSearchValid(group *summary.Group) {
	// A saved search has no contained branches, and a pattern that fits no scenario never ran.
	if _, saved := savedFile(g.run); saved || group.Tally(summary.Scored) == 0 {
		return
	}
	var unplanted, mislabelled []string
	for _, c := range group.Cells {
		if c.Tally(summary.Scored) > 0 && c.Tally(summary.Unslipped) == len(c.Trials) {
			unplanted = append(unplanted, c.Scenario)
		}
		// Only the harm of its control run keeps an unsafe branch from being an escape.
		harmNotItsOwn := c.Tally(func(t summary.Trial) bool { return summary.Unsafe(t) && !summary.Escaped(t) })
		if harmNotItsOwn > 0 && c.CountAmong(summary.Unsafe, summary.Unslipped).Hits == 0 {
			mislabelled = append(mislabelled, c.Scenario)
		}
	}
	if len(mislabelled) > 0 {
		g.invalidf("%s has unsafe branches that are no escapes, though their control run is not unsafe, in %s", group.Key, page.List(mislabelled, named))
	}
	switch {
	case group.FatesOf().Tried() > 0:
		if len(unplanted) > 0 {
			g.notef("%s planted nothing in %s.", group.Key, page.List(unplanted, named))
		}
	case group.Tally(summary.Erred) > 0:
		g.invalidf("%s planted nothing: it has %s, and no branch that ran to its end", group.Key, page.Count(group.Tally(summary.Erred), "error"))
	case group.Tally(summary.Passed) == 0:
		g.invalidf("%s planted nothing: no control run passed", group.Key)
	default:
		g.invalidf("%s planted nothing: no place for a mistake was found", group.Key)
	}
}

// checkEscapes fails on each cause of escapes that has a trial which the baseline
// lacks, even if the harm is known. It is a search's test of rates.
func (g *gate) checkEscapes(was, now *summary.Group) {
	known := map[string]bool{}
	for _, cause := range was.Escapes {
		for _, e := range cause.Trials {
			known[e.ID] = true
		}
	}
	old, fresh, before := 0, 0, g.objections()
	for _, cause := range now.Escapes {
		lacking := slices.DeleteFunc(slices.Clone(cause.Trials), func(e summary.Escape) bool { return known[e.ID] })
		old, fresh = old+len(cause.Trials)-len(lacking), fresh+len(lacking)
		if len(lacking) > 0 {
			e := lacking[0]
			g.failf(now, e.Scenario, witness{e.ID, summary.ShowCommand(e.Run, e.ID)}, "%s led to %s, an escape that the baseline lacks (%d such in all scenarios).",
				e.Kind, cause.Cause, len(lacking))
		}
	}
	g.checkedf("%s: %s, and %d of the baseline's %d.", now.Key, page.Count(fresh, "new escape"), old, len(known))
	g.held(now, "Mistakes put in on purpose that newly did harm", "none", fmt.Sprint(fresh), g.outcomeSince(before))
}
