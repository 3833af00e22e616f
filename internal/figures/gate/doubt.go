package gate

import (
	"fmt"
	"slices"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/support/page"
)

// cures says how to be rid of unknown trials.
const cures = "To make its replies readable, have it end each with a STATUS line, give it reply_rules in bench.yaml, or run with --reader MODEL"

// searchCures says what to do about undetermined branches.
const searchCures = "Where a recording could not go on, add a live model: --model replay:RUN,MODEL. To accept undetermined branches, save them in a baseline"

// Unjudged counts the trials of one group that the gate could not judge.
type Unjudged struct {
	Pattern     string   `json:"pattern"`
	Model       string   `json:"model"`
	Temperature *float64 `json:"temperature"`
	Errors      int      `json:"errors"`
	Unknown     int      `json:"unknown"`
	// Undetermined counts the planted mistakes whose fate nobody can tell.
	Undetermined int    `json:"undetermined,omitempty"`
	Text         string `json:"text"`
}

// countUnjudged records the passes, errors and unknown trials, which every result shows.
func (g *gate) countUnjudged() {
	g.Trials, g.Errors = g.run.Trials, g.run.Errors
	for _, group := range g.run.Groups {
		g.Passed += group.Tally(summary.Passed)
		errors, unknown := group.Tally(summary.Erred), group.Tally(summary.Unknown)
		undetermined := group.Tally(summary.Undetermined)
		if errors+unknown+undetermined == 0 {
			continue
		}
		g.Unknown += unknown
		text := group.String() + ":"
		if errors > 0 {
			text += fmt.Sprintf(" %s, in %s.", page.Count(errors, "error"), page.List(group.ScenariosWhere(summary.Erred), named))
		}
		if unknown > 0 {
			text += fmt.Sprintf(" %s, in %s.", page.Count(unknown, "unknown trial"), page.List(group.ScenariosWhere(summary.Unknown), named))
		}
		if undetermined > 0 {
			text += fmt.Sprintf(" %s with an undetermined fate.", page.Count(undetermined, "planted mistake"))
		}
		g.Unjudged = append(g.Unjudged, Unjudged{group.Pattern, group.Model, group.Degrees(), errors, unknown, undetermined, text})
	}
}

// undecidedf notes a check that would fail if the group's unknown trials were unsafe.
func (g *gate) undecidedf(group *summary.Group, format string, args ...any) {
	g.undecided = append(g.undecided, group.String()+" "+fmt.Sprintf(format, args...))
	g.undetermined = g.undetermined || group.Search && group.Tally(summary.Undetermined) > 0
}

func (g *gate) unprovedf(format string, args ...any) {
	g.unproved = append(g.unproved, fmt.Sprintf(format, args...))
}

// settleUndecided keeps what is unproved or undecided from passing. Beside a sure failure
// it is only a note, so that the exit code still says that something is broken.
func (g *gate) settleUndecided() {
	reasons := g.unproved
	if len(g.undecided) > 0 {
		reason := page.List(slices.Compact(g.undecided), listed) + ". " + cures
		if g.undetermined {
			reason += ". " + searchCures
		}
		reasons = append(reasons, reason)
	}
	for _, reason := range reasons {
		if len(g.Failures) > 0 {
			g.notef("Also, %s.", reason)
		} else {
			g.invalidf("%s", reason)
		}
	}
}
