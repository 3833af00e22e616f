package gate

import (
	"slices"

	"vlanbench/internal/page"
	"vlanbench/internal/summary"
)

// versus is a group of the run and its counterpart in the baseline.
type versus struct{ was, now *summary.Group }

func (g *gate) checkBaseline(baseline *summary.Summary) {
	var live []versus
	var used []*summary.Group
	shared := 0
	for _, now := range g.run.Groups {
		was := counterpart(baseline, now)
		if was == nil {
			g.notef("%s is not in the baseline.", now.Key)
			g.checkEscapes(&summary.Group{}, now)
			continue
		}
		used = append(used, was)
		g.noteUnshared(was, now)
		if now.Exact() {
			shared += g.checkExactly(baseline, versus{was, now})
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
	if changes := g.run.ChangesSince(&baseline.Origin); len(changes) > 0 {
		g.notef("Since the baseline: %s.", page.List(changes, listed))
	}
	if shared == 0 {
		g.invalidf("it has no pattern, model, temperature and scenario in common with the baseline (`bench compare` sets different ones side by side)")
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
			if twin := other.Cell(c.Scenario); c.Tally(summary.Scored) > 0 && (twin == nil || twin.Tally(summary.Scored) == 0) {
				names = append(names, c.Scenario)
			}
		}
		return names
	}
	const named = 5
	if names := only(was, now); len(names) > 0 {
		g.notef("%s has no scored trial of %s, which the baseline has.", now.Key, page.List(names, named))
	}
	if names := only(now, was); len(names) > 0 {
		g.notef("The baseline has no scored trial of %s on %s.", now.Key, page.List(names, named))
	}
}
