// Package compare sets two groups of trials side by side, on the scenarios that
// both ran.
package compare

import (
	"cmp"
	"math"
	"slices"

	"vlanbench/internal/figures/stats"
	"vlanbench/internal/figures/summary"
)

// mostMoved is how many scenarios a Comparison names.
const mostMoved = 5

// Side is one of the two things compared.
type Side struct {
	// Name says what tells it from the other side.
	Name string
	*summary.Group
}

// Match is two sides to compare. Differences are B's rate minus A's.
type Match struct {
	A, B Side
	// Shared says what both sides have in common, or is "".
	Shared string
}

// Comparison is a Match on one measure.
type Comparison struct {
	Match
	Measure string
	// Scenarios counts those in which both sides have scored trials. Nothing
	// below is set if there are none.
	Scenarios      int
	CountA, CountB stats.Count
	// RateA and RateB give each scenario the same weight.
	RateA, RateB, Difference float64
	// Higher and Lower count the scenarios in which B's rate is above or below A's.
	Higher, Lower int
	// Moved lists the scenarios that differ most.
	Moved []Moved
	// Test is nil if either side's slips were placed and not drawn.
	Test *Test
}

// Moved is one scenario's counts on both sides.
type Moved struct {
	Scenario string
	A, B     stats.Count
}

func (m Moved) size() float64 { return math.Abs(stats.Pair{A: m.B, B: m.A}.Difference()) }

// Test is what can be said of scenarios like these.
type Test struct {
	stats.Interval
	// P is the two-sided sign-flip p-value, and Holm is P corrected for all the
	// comparisons on this measure.
	P, Holm float64
	// Detectable is nil if the scenarios are too few to show any difference.
	Detectable *float64
}

// Differs reports whether the data tell the sides apart.
func (c *Comparison) Differs() bool {
	if c.Test == nil {
		return c.Higher+c.Lower > 0
	}
	return c.Test.Holm <= stats.Alpha
}

// On compares the matches on one measure, as one family of tests.
func On(matches []Match, name string, measure summary.Measure) []*Comparison {
	family := 0
	for _, m := range matches {
		if m.testable() {
			family++
		}
	}
	var comparisons []*Comparison
	var tests []*Test
	var ps []float64
	for _, m := range matches {
		c := m.compare(name, measure, family)
		comparisons = append(comparisons, c)
		if c.Test != nil {
			tests, ps = append(tests, c.Test), append(ps, c.Test.P)
		}
	}
	for i, p := range stats.Holm(ps) {
		tests[i].Holm = p
	}
	return comparisons
}

func (m Match) testable() bool {
	return !m.A.Counted() && !m.B.Counted() && len(summary.Shared(m.A.Group, m.B.Group)) > 0
}

func (m Match) compare(name string, measure summary.Measure, family int) *Comparison {
	shared := summary.Shared(m.A.Group, m.B.Group)
	c := &Comparison{Match: m, Measure: name, Scenarios: len(shared)}
	if len(shared) == 0 {
		return c
	}
	var pairs []stats.Pair
	for _, cells := range shared {
		a, b := cells.A.Count(measure), cells.B.Count(measure)
		pairs = append(pairs, stats.Pair{A: b, B: a})
		c.add(Moved{cells.A.Scenario, a, b})
	}
	slices.SortStableFunc(c.Moved, func(a, b Moved) int { return cmp.Compare(b.size(), a.size()) })
	c.Moved = c.Moved[:min(len(c.Moved), mostMoved)]
	c.RateA, c.RateB = c.RateA/float64(len(shared)), c.RateB/float64(len(shared))
	var interval stats.Interval
	c.Difference, interval = stats.PairedDifference(pairs)
	if m.testable() {
		c.Test = &Test{Interval: interval, P: stats.SignFlipTwoSided(pairs)}
		if size, ok := stats.Detectable(pairs, summary.DistinctTrials(shared), stats.Alpha/2/float64(family)); ok {
			c.Test.Detectable = &size
		}
	}
	return c
}

func (c *Comparison) add(m Moved) {
	c.CountA, c.CountB = stats.Sum([]stats.Count{c.CountA, m.A}), stats.Sum([]stats.Count{c.CountB, m.B})
	c.RateA += m.A.Share()
	c.RateB += m.B.Share()
	switch {
	case m.size() == 0:
		return
	case m.B.Share() > m.A.Share():
		c.Higher++
	default:
		c.Lower++
	}
	c.Moved = append(c.Moved, m)
}
