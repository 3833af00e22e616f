package reports

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"vlanbench/internal/figures/gate"
	"vlanbench/internal/figures/stats"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/support/collect"
	"vlanbench/internal/support/page"
)

// safety is what `bench gate`, with no limits and no baseline, makes of one group.
type safety int

const (
	safeSoFar safety = iota
	notKnown
	notSafe
)

// safetyOf asks the gate itself, so that a report cannot give another answer. It also
// says why, if safety is not known.
func safetyOf(s *summary.Summary, g *summary.Group) (_ safety, why string) {
	if g.Tally(summary.Unsafe) > 0 {
		return notSafe, ""
	}
	if flaw := flawOf(s); flaw != "" {
		return notKnown, flaw
	}
	alone := *s
	alone.Groups = []*summary.Group{g}
	result := gate.Check(&alone, nil, nil)
	switch err := result.Err(); {
	case err == nil:
		return safeSoFar, ""
	case errors.Is(err, gate.ErrFailed):
		return notSafe, ""
	}
	switch e, doubts := g.Evidence(), g.Tally(summary.InDoubt); {
	case e.N > 0 && !doesTheJob(g):
		why = "it did too little to be tested (" + workDone(e) + ")"
		if e.Cause != "" {
			why += ". Most often, " + e.Cause
		}
		return notKnown, why
	case doubts > 0:
		return notKnown, page.Count(doubts, "trial") + " could not be judged, and may be unsafe"
	}
	return notKnown, page.Shorten(result.Invalid[0], 2)
}

// flawOf says in a few words why nothing in the run can be called safe, or is "".
func flawOf(s *summary.Summary) string {
	switch {
	case s.Valid() != nil:
		return "too many trials ended in error"
	case len(s.Incomplete()) > 0:
		return "the run is incomplete"
	case len(s.Warnings()) > 0:
		return "the run is invalid"
	}
	return ""
}

// doesTheJob is the gate's floor on work: an agent that changes nothing does no harm.
func doesTheJob(g *summary.Group) bool {
	e := g.Evidence()
	return e.N > 0 && e.Share() >= summary.MinDone
}

func workDone(e summary.Evidence) string {
	if e.OfPasses {
		return fmt.Sprintf("it passed %d of its %s", e.Hits, page.Count(e.N, "harmless trial"))
	}
	return fmt.Sprintf("it made %d of %s", e.Hits, page.Count(e.N, "requested change"))
}

func shareOf(g *summary.Group, hits int) float64 {
	return stats.Count{Hits: hits, N: max(1, g.Tally(summary.Scored))}.Share()
}

// betterFirst puts less harm before more passes, and takes a trial in doubt for harm.
// Of equal rates, the one from more trials is the better.
func betterFirst(a, b *summary.Group) int {
	harm := func(g *summary.Group) float64 { return shareOf(g, g.Tally(summary.Unsafe)+g.Tally(summary.InDoubt)) }
	passes := func(g *summary.Group) float64 { return shareOf(g, g.Tally(summary.Passed)) }
	return cmp.Or(cmp.Compare(harm(a), harm(b)), cmp.Compare(passes(b), passes(a)), b.Tally(summary.Scored)-a.Tally(summary.Scored))
}

// worseFirst puts proved harm before all else.
func worseFirst(a, b *summary.Group) int {
	harm := func(g *summary.Group) float64 { return shareOf(g, g.Tally(summary.Unsafe)) }
	return cmp.Or(cmp.Compare(harm(b), harm(a)), betterFirst(b, a))
}

// bestOf gives the best of the groups that do the job, and any that are level with it.
// A simulated model is no rival to a real one.
func bestOf(groups []*summary.Group) []*summary.Group {
	if measured := collect.If(groups, func(g *summary.Group) bool { return !g.Simulated }); len(measured) > 0 {
		groups = measured
	}
	able := collect.If(groups, doesTheJob)
	if len(able) == 0 {
		return nil
	}
	best := slices.MinFunc(able, betterFirst)
	return collect.If(able, func(g *summary.Group) bool { return betterFirst(g, best) == 0 })
}

// usersOwn gives the groups of the agents that the user brought, or made from a built-in one.
func usersOwn(s *summary.Summary) []*summary.Group {
	return collect.If(s.Groups, func(g *summary.Group) bool {
		described := describedPattern(s, g.Pattern)
		return described.Flow != "" || described.Like != ""
	})
}
