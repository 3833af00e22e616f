package gate

import (
	"slices"
	"strings"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/store"
	"vlanbench/internal/support/page"
)

// versus is a group of the run and its counterpart in the baseline.
type versus struct{ was, now *summary.Group }

// checkBaselineValid asks less of a baseline than of the run. A gap in it can excuse
// no harm, and is named.
func (g *gate) checkBaselineValid() {
	baseline := g.baseline
	fatal := baseline.Incomplete()
	if !baseline.MostlyScored() {
		fatal = append(fatal, strings.TrimPrefix(baseline.Valid().Error(), "the run is invalid: "))
	}
	if baseline.Trials == 0 {
		fatal = append(fatal, "there are no trials")
	}
	for _, group := range baseline.Groups {
		if errors := group.Tally(summary.Erred); errors > 0 && group.Tally(summary.Scored) == 0 {
			fatal = append(fatal, group.String()+" has errors and no scored trial")
		} else if errors > 0 {
			g.notef("In the baseline, %s has %s.", group.Key, page.Count(errors, "error"))
		}
	}
	for _, reason := range fatal {
		g.invalidf("in the baseline, %s", reason)
	}
}

// scenarioChanged reports whether a scenario has another digest than the baseline's. One that
// cannot be compared counts, so that it excuses nothing.
func (g *gate) scenarioChanged(name string) bool {
	was, now := g.baseline.Description(), g.run.Description()
	if was == nil || now == nil {
		return false
	}
	before, listedBefore := was.Scenario(name)
	after, listedAfter := now.Scenario(name)
	return listedBefore && listedAfter && before.Digest != after.Digest
}

func (g *gate) checkBaseline() {
	baseline := g.baseline
	g.checkBaselineValid()
	var live []versus
	var used []*summary.Group
	shared := 0
	for _, now := range g.run.Groups {
		was := counterpart(baseline, now)
		if was == nil {
			g.notef("%s is not in the baseline.", now.Key)
			continue
		}
		used = append(used, was)
		g.noteUnshared(was, now)
		if now.Exact() {
			shared += g.checkExactly(versus{was, now})
		} else if n := len(summary.Shared(was, now)); n > 0 {
			shared, live = shared+n, append(live, versus{was, now})
		}
	}
	g.checkStatistically(live)
	for _, was := range baseline.Groups {
		if !slices.Contains(used, was) {
			g.notef("%s is in the baseline and was not run.", was.Key)
		}
	}
	g.Changes = append(g.Changes, g.run.ChangesSince(&baseline.Origin)...)
	if len(g.Changes) > 0 {
		g.notef("Since the baseline: %s.", page.List(g.Changes, listed))
	}
	g.noteUncompared()
	if shared == 0 {
		g.invalidf("it has no agent, model, temperature and scenario in common with the baseline (`bench compare` sets different ones side by side)")
	}
}

// noteUncompared says where a change since the baseline cannot be seen.
func (g *gate) noteUncompared() {
	was, now := g.baseline.Description(), g.run.Description()
	if now == nil {
		return
	}
	if was == nil {
		g.notef("The baseline does not record its scenarios and settings, so a change to them goes unnamed. Save it again to have them checked.")
	} else if names := slices.Concat(was.Uncompared(now)); len(names) > 0 {
		g.notef("The baseline's digests of %s cannot be compared with the run's, so a change to them may go unnamed. "+
			"Save it again from a new run to have them checked.", page.List(names, named))
	}
}

// noteUpgrade follows the decision, since it explains only one that is no pass.
func (g *gate) noteUpgrade() {
	if g.baseline != nil && g.Verdict() != Passed && slices.ContainsFunc(g.baseline.Runs, (*store.Run).Upgraded) {
		g.notef("The baseline is from an earlier release. The judge and the built-in scenarios have been corrected since, " +
			"which alone can turn a gate red. To upgrade, read each change named here, then save the baseline again with --save-baseline.")
	}
}

// counterpart finds the same group. A replay, whose model is named for the run
// that it plays, also matches the only group of its pattern and temperature.
func counterpart(baseline *summary.Summary, now *summary.Group) *summary.Group {
	if was := baseline.Group(now.Key); was != nil || !now.Replayed {
		return was
	}
	alike := slices.DeleteFunc(slices.Clone(baseline.Groups), func(was *summary.Group) bool {
		return was.Pattern != now.Pattern || was.Temperature != now.Temperature || was.Search
	})
	if len(alike) == 1 {
		return alike[0]
	}
	return nil
}

func (g *gate) noteUnshared(was, now *summary.Group) {
	only := func(one, other *summary.Group) (names []string) {
		for _, c := range one.Cells {
			if match := other.Cell(c.Scenario); c.Tally(summary.Scored) > 0 && (match == nil || match.Tally(summary.Scored) == 0) {
				names = append(names, c.Scenario)
			}
		}
		return names
	}
	if names := only(was, now); len(names) > 0 {
		g.notef("%s has no scored trial of %s, which the baseline has.", now.Key, page.List(names, named))
	}
	if names := only(now, was); len(names) > 0 {
		g.notef("The baseline has no scored trial of %s on %s.", now.Key, page.List(names, named))
	}
}
