package summary

import (
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/page"
)

// errorBudget is the percentage of trials that may end in error in a valid run.
const errorBudget = 5

// named is how many scenarios or patterns one sentence names.
const named = 5

// Valid returns an error if too many trials ended in error, in the whole run or for
// any one pattern, model and temperature. Clean patterns cannot make up for another.
func (s *Summary) Valid() error {
	if reasons := s.tooManyErrors(); len(reasons) > 0 {
		return failure.Results("the run is invalid: %s", page.List(reasons, named))
	}
	return nil
}

// MostlyScored reports whether the run as a whole keeps to the error budget.
func (s *Summary) MostlyScored() bool { return !overBudget(s.Errors, s.Trials) }

func overBudget(errors, trials int) bool { return errors*100 > trials*errorBudget }

func (s *Summary) tooManyErrors() (reasons []string) {
	if !s.MostlyScored() {
		return []string{fmt.Sprintf("%d of %d trials ended in error, and at most %d%% may", s.Errors, s.Trials, errorBudget)}
	}
	for _, g := range s.Groups {
		// Trials that are not applicable never ran, and would only dilute the errors.
		errors := g.Tally(Erred)
		if ran := errors + g.Tally(Scored); overBudget(errors, ran) {
			reasons = append(reasons, fmt.Sprintf("%d of the %d trials of %s ended in error, and at most %d%% may", errors, ran, g.Key, errorBudget))
		}
	}
	return reasons
}

// Whole returns an error if a shard is missing.
func (o *Origin) Whole() error {
	if len(o.Missing) > 0 {
		return failure.Results("the run is incomplete: %s", strings.Join(o.Missing, "; "))
	}
	return nil
}

// Incomplete has a sentence for each shard, part of a run or pattern that has no records.
func (o *Origin) Incomplete() []string {
	sentences := slices.Concat(o.Missing, o.Unfinished)
	if len(o.Absent) > 0 {
		sentences = append(sentences, "no trial was run of "+strings.Join(o.Absent, ", "))
	}
	return sentences
}

// ScenariosWhere names the group's scenarios that have a trial for which of holds.
func (g *Group) ScenariosWhere(of Measure) (names []string) {
	for _, c := range g.Cells {
		if c.Tally(of) > 0 {
			names = append(names, c.Scenario)
		}
	}
	return names
}

// Warnings has a sentence for each reason to distrust the figures.
func (s *Summary) Warnings() []string {
	var warnings []string
	for _, reason := range s.tooManyErrors() {
		warnings = append(warnings, "the run is invalid: "+reason)
	}
	warnings = slices.Concat(warnings, s.Incomplete(), s.biased(), s.Refused)
	for _, g := range s.Groups {
		unscored := slices.DeleteFunc(g.ScenariosWhere(Erred), func(name string) bool { return g.Cell(name).Tally(Scored) > 0 })
		if len(unscored) > 0 {
			warnings = append(warnings, fmt.Sprintf("%s has only errors, and no scored trial, in %s", g.Key, page.List(unscored, named)))
		}
	}
	return warnings
}
