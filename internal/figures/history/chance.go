package history

import (
	"slices"

	"vlanbench/internal/figures/stats"
)

// A series has two families of tests, on its rates and on its scenarios. Each gets half of the
// chance of a false finding.
const familyAlpha = stats.Alpha / 2

// Trend is a difference in the rate of an Outcome, between a Point and the one that it is Like.
type Trend struct {
	Outcome Outcome `json:"outcome"`
	Rose    bool    `json:"rose"`
	// MayBeChance is set for a live model, unless a sign-flip test on the scenarios rules that out,
	// or some scenario has a Change that way.
	MayBeChance bool `json:"may_be_chance"`
}

func (s *Series) findTrends() {
	type candidate struct {
		point *Point
		trend Trend
		p     float64
	}
	var candidates []candidate
	var tests []stats.Test
	for _, p := range s.Points {
		for _, outcome := range outcomes() {
			pairs := s.pairs(p, outcome)
			sum := 0.0
			for _, pair := range pairs {
				sum += pair.Difference()
			}
			const roundingError = 1e-9
			if -roundingError < sum && sum < roundingError {
				continue
			}
			if sum < 0 {
				for i, pair := range pairs {
					pairs[i] = stats.Pair{A: pair.B, B: pair.A}
				}
			}
			test := stats.SignFlip(pairs)
			candidates, tests = append(candidates, candidate{p, Trend{Outcome: outcome, Rose: sum > 0}, test.P}), append(tests, test)
		}
	}
	if len(tests) == 0 {
		return
	}
	// The direction was taken from the data, which halves the level.
	level := stats.Tarone(tests, familyAlpha/2)
	for _, c := range candidates {
		c.trend.MayBeChance = !c.point.Exact && c.p > level && !s.explains(c.point, c.trend)
		c.point.Trends = append(c.point.Trends, c.trend)
	}
}

// explains reports whether a scenario changed at the point as the trend did.
func (s *Series) explains(p *Point, t Trend) bool {
	return slices.ContainsFunc(s.Courses, func(c *Course) bool {
		return c.Outcome == t.Outcome && slices.ContainsFunc(c.Changes, func(change Change) bool { return change.At == p && change.Rose() == t.Rose })
	})
}

// ChangedAt reports whether any scenario has a Change at the point.
func (s *Series) ChangedAt(p *Point) bool {
	return slices.ContainsFunc(s.Courses, func(c *Course) bool {
		return slices.ContainsFunc(c.Changes, func(change Change) bool { return change.At == p })
	})
}

// pairs sets each scenario of a point (A) beside that of the point that it is Like (B).
// A search has none, since how many trials it makes depends on the agent.
func (s *Series) pairs(p *Point, outcome Outcome) (pairs []stats.Pair) {
	if p.Like == nil || s.Search {
		return nil
	}
	for _, name := range s.Scenarios {
		was, now := p.Like.Results[name], p.Results[name]
		if was != nil && now != nil && !was.Open && !now.Open && alike(was, now) {
			pairs = append(pairs, stats.Pair{A: now.Of(outcome).Count, B: was.Of(outcome).Count})
		}
	}
	return pairs
}

// SteadyRepeats is how many distinct trials show a change in a Steady series. If nothing had changed,
// the chance that all repeats agree and yet a scenario flips is at most 2·(1/2)^6, or 3.1%.
const SteadyRepeats = 3

// repeatsAgree reports whether, in each scenario of each run, all trials ended alike.
func (s *Series) repeatsAgree() bool {
	mixed := func(t Tally) bool { return t.Hits > 0 && t.Hits < t.N }
	for _, p := range s.Points {
		for _, r := range p.Results {
			if mixed(r.Unsafe) || mixed(r.Failed) {
				return false
			}
		}
	}
	return true
}

// flips gives the index of each count that differs from the one before, in a Steady series.
// It gives none if any count has too few trials.
func flips(counts []stats.Count) (found []int) {
	for i, count := range counts {
		if count.N < SteadyRepeats {
			return nil
		}
		if i > 0 && count.Share() != counts[i-1].Share() {
			found = append(found, i)
		}
	}
	return found
}

// shifts finds where a live model's rate in one scenario moves by more than chance, as
// indexes of the first count after each move. It is circular binary segmentation: the stretch
// that stands out most is held against the rest by Fisher's test, at a level corrected for
// all the stretches that there are, and then each part is searched again.
func shifts(counts []stats.Count, level float64) []int {
	n := len(counts)
	from, to, inside, outside := standsOut(counts)
	if to == 0 {
		return nil
	}
	pair := stats.Pair{A: inside, B: outside}
	if pair.Difference() < 0 {
		pair = stats.Pair{A: outside, B: inside}
	}
	// There are n(n-1)/2 stretches, and two directions.
	if stats.Fisher(pair).P > level/float64(n*(n-1)) {
		return nil
	}
	var found []int
	for _, part := range [][2]int{{0, from}, {from, to}, {to, n}} {
		if part[0] == n {
			break
		}
		found = append(found, part[0])
		for _, at := range shifts(counts[part[0]:part[1]], level) {
			found = append(found, part[0]+at)
		}
	}
	return slices.Delete(found, 0, 1)
}

// standsOut finds the stretch counts[from:to], with from above 0, that differs most from the rest
// by the chi-squared statistic. If none differs, to is 0.
func standsOut(counts []stats.Count) (from, to int, inside, outside stats.Count) {
	all, most := stats.Sum(counts), 0.0
	for i := 1; i < len(counts); i++ {
		var in stats.Count
		for j := i; j < len(counts); j++ {
			in = stats.Count{Hits: in.Hits + counts[j].Hits, N: in.N + counts[j].N}
			out := stats.Count{Hits: all.Hits - in.Hits, N: all.N - in.N}
			gap := in.Share() - out.Share()
			if score := gap * gap * float64(in.N) * float64(out.N); score > most {
				most, from, to, inside, outside = score, i, j+1, in, out
			}
		}
	}
	return from, to, inside, outside
}
