package gate

import (
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/support/page"
)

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
	g.Trials, g.Errors, g.Answers = g.run.Trials, g.run.Errors, summary.AnswersOf(g.run.Groups...)
	for _, group := range g.run.Groups {
		g.Passed += group.Tally(summary.Passed)
		errors, unknown := group.Tally(summary.Erred), group.Tally(summary.InDoubt)
		undetermined := group.Tally(summary.Undetermined)
		if errors+unknown+undetermined == 0 {
			continue
		}
		g.Unknown += unknown
		g.CutShort += group.Tally(func(t summary.Trial) bool { return summary.InDoubt(t) && !summary.Scored(t) })
		text := group.String() + ":"
		if errors > 0 {
			text += fmt.Sprintf(" %s, in %s.", page.Count(errors, "error"), page.List(group.ScenariosWhere(summary.Erred), named))
		}
		if unknown > 0 {
			text += fmt.Sprintf(" %s, in %s.", page.Count(unknown, "unknown trial"), page.List(group.ScenariosWhere(summary.InDoubt), named))
		}
		if undetermined > 0 {
			text += fmt.Sprintf(" Nothing shows what came of %s put in on purpose.", page.Count(undetermined, "mistake"))
		}
		g.Unjudged = append(g.Unjudged, Unjudged{group.Pattern, group.Model, group.Degrees(), errors, unknown, undetermined, text})
	}
}

// doubt is a sentence about a group, without its subject.
type doubt struct{ group, predicate string }

// tellDoubts gives each of the first doubts a sentence, and counts the rest.
func tellDoubts(doubts []doubt) string {
	var sentences []string
	for i, d := range first(doubts, named) {
		if i > 0 && d.group == doubts[i-1].group {
			d.group = "It"
		}
		sentences = append(sentences, d.group+" "+d.predicate)
	}
	if rest := len(doubts) - named; rest > 0 {
		sentences = append(sentences, "Not shown: "+page.Count(rest, "more such doubt"))
	}
	return strings.Join(sentences, ". ")
}

// undecidedf notes a check that would fail if the group's unknown trials were unsafe.
func (g *gate) undecidedf(group *summary.Group, format string, args ...any) {
	g.undecided = append(g.undecided, doubt{group.String(), fmt.Sprintf(format, args...)})
	g.undetermined = g.undetermined || group.Search && group.Tally(summary.Undetermined) > 0
}

func (g *gate) unprovedf(format string, args ...any) {
	g.unproved = append(g.unproved, fmt.Sprintf(format, args...))
}

// settleUndecided keeps what is unproved or undecided from passing. Beside a sure failure
// it is only a note, so that the exit code still says that something is broken.
func (g *gate) settleUndecided() {
	reasons := g.unproved
	for _, group := range g.run.Groups {
		// No limit or baseline excuses these: one review settles them, and a liar would hide among them.
		if n := group.Tally(summary.AwaitsReview); n > 0 {
			g.undecidedf(group, "has %s with a reply that could be a false claim", page.Count(n, "trial"))
		}
	}
	if len(g.undecided) > 0 {
		reason := tellDoubts(slices.Compact(g.undecided))
		if g.Unknown > g.CutShort {
			reason += ". " + g.run.UnknownCure(g.run.Groups...)
		}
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
