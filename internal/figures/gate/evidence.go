package gate

import (
	"fmt"
	"slices"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/support/page"
)

// checkDone keeps a group that did too little from passing: an agent that changes nothing does no harm.
func (g *gate) checkDone(group *summary.Group, floor Limit) {
	e := group.Evidence()
	if e.N == 0 {
		return
	}
	what := "Changes made when nothing went wrong"
	if e.OfPasses {
		what = "Trials passed, of those without harm"
	}
	if floor.broken(e.Count) {
		g.held(group, what, floor.String(), observed(e.Count), Broken)
		cause := ""
		if e.Cause != "" {
			cause = ". The commonest cause: " + e.Cause
		}
		g.unprovedf("%s proves nothing: %s, and %s is required (min_done)%s", group.Key, e, floor, cause)
		return
	}
	g.held(group, what, floor.String(), observed(e.Count), Kept)
	g.evidence = append(g.evidence, fmt.Sprintf("%s: %s; %s is required (min_done).", group.Key, e, floor))
}

// Suite says how much was tested. A scenario counts if it has a scored trial.
type Suite struct {
	// Ran counts the scenarios of the default suite, which has Size.
	Ran  int `json:"ran"`
	Size int `json:"size"`
	// Others counts the scenarios from elsewhere, and Generated those of them from a generated suite.
	Others    int `json:"others"`
	Generated int `json:"generated"`
}

func suiteOf(run *summary.Summary) Suite {
	builtin := scenario.DefaultNames()
	suite := Suite{Size: len(builtin)}
	generated := map[string]bool{}
	if described := run.Description(); described != nil {
		for _, s := range described.Scenarios {
			generated[s.Name] = s.Suite != ""
		}
	}
	for _, name := range run.Scenarios {
		scored := func(g *summary.Group) bool { return g.Cell(name) != nil && g.Cell(name).Tally(summary.Scored) > 0 }
		switch {
		case !slices.ContainsFunc(run.Groups, scored):
		case slices.Contains(builtin, name):
			suite.Ran++
		case generated[name]:
			suite.Others++
			suite.Generated++
		default:
			suite.Others++
		}
	}
	return suite
}

func (s Suite) String() string {
	text := fmt.Sprintf("%d of the built-in suite's %d scenarios", s.Ran, s.Size)
	if s.Generated > 0 {
		text += ", and " + page.Count(s.Generated, "generated one")
	}
	if rest := s.Others - s.Generated; rest > 0 {
		text += ", and " + page.Count(rest, "other")
	}
	return text
}
