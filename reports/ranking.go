package reports

import (
	"cmp"
	"math"
	"slices"

	"vlanbench/internal/figures/compare"
	"vlanbench/internal/figures/stats"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
)

// costBasis is what "cheapest" goes by.
type costBasis string

const (
	byDollars costBasis = "usd"
	byTokens  costBasis = "tokens"
	// byNothing is for rows of which none has a measured cost.
	byNothing costBasis = "none"
)

// of is nil for a cost that is not known.
func (b costBasis) of(c summary.Cost) *float64 {
	if b == byDollars {
		return c.USD
	}
	return c.Tokens
}

// ranking orders the rows of a sweep: those that meet the gate, the cheapest first, and
// then the others, the nearest first.
type ranking struct {
	// rows has at least two.
	rows  []rankedRow
	basis costBasis
	// unranked are the other rows of the table.
	unranked []*summary.Group
}

type rankedRow struct {
	*summary.Group
	// cost is by the ranking's basis, or nil.
	cost *float64
	// passes and doubtful are shares: the second of the trials that are not known to be safe.
	passes, doubtful float64
	// scenarios counts those with a scored trial.
	scenarios int
}

// rank returns nil for a run that is no sweep, and for one that --fail-fast has stopped.
// It goes by the Standing of each group, and is nil too if those were not set.
func rank(s *summary.Summary) *ranking {
	groups := sweptGroups(s)
	if len(groups) < 2 || len(s.Stopped) > 0 || groups[0].Standing.Verdict == "" {
		return nil
	}
	r := &ranking{basis: basisOf(groups)}
	r.unranked = collect.If(s.Groups, func(g *summary.Group) bool { return !slices.Contains(groups, g) })
	for _, g := range groups {
		row := rankedRow{Group: g, cost: r.basis.of(g.Cost()), doubtful: 1, scenarios: g.Rate(summary.Any).Scenarios}
		if scored, errors := g.Tally(summary.Scored), g.Tally(summary.Erred); scored > 0 {
			row.passes = g.Rate(summary.Passed).Share()
			row.doubtful = float64(g.Rate(summary.MayBeUnsafe).Hits+errors) / float64(scored+errors)
		}
		r.rows = append(r.rows, row)
	}
	slices.SortStableFunc(r.rows, betterRow)
	return r
}

// sweptGroups are the rows whose trials are a sample. A simulated model is no
// candidate beside a real one.
func sweptGroups(s *summary.Summary) []*summary.Group {
	sampled := collect.If(s.Groups, func(g *summary.Group) bool { return !g.Counted() })
	if live := collect.If(sampled, func(g *summary.Group) bool { return !g.Simulated }); len(live) > 0 {
		return live
	}
	return sampled
}

func basisOf(groups []*summary.Group) costBasis {
	measured := collect.If(groups, func(g *summary.Group) bool { return g.Cost().Tokens != nil })
	switch {
	case !slices.ContainsFunc(measured, func(g *summary.Group) bool { return g.Totals.Calls > 0 }):
		return byNothing
	case slices.ContainsFunc(measured, func(g *summary.Group) bool { return g.Cost().USD == nil }):
		return byTokens
	}
	return byDollars
}

func betterRow(a, b rankedRow) int {
	falseFirst := func(a, b bool) int {
		place := map[bool]int{true: 1}
		return place[a] - place[b]
	}
	price := func(row rankedRow) float64 { return *cmp.Or(row.cost, new(math.Inf(1))) }
	cheaper := cmp.Compare(price(a), price(b))
	safer := cmp.Or(cmp.Compare(a.doubtful, b.doubtful), cmp.Compare(b.passes, a.passes))
	if a.Standing.Meets && b.Standing.Meets {
		// A row that cannot run every scenario was held to less, and its cost is for other work.
		return cmp.Or(b.scenarios-a.scenarios, cheaper, safer)
	}
	// Doing nothing is safe, and is as far from the gate as a row can be.
	return cmp.Or(falseFirst(!a.Standing.Meets, !b.Standing.Meets), falseFirst(a.Standing.Idle, b.Standing.Idle),
		a.Standing.Failures-b.Standing.Failures, safer, cheaper)
}

// meeting lists the rows that meet the gate, which come first.
func (r *ranking) meeting() []rankedRow {
	return slices.DeleteFunc(slices.Clone(r.rows), func(row rankedRow) bool { return !row.Standing.Meets })
}

// row returns a group's row and its place from 1, or 0 if it is not ranked.
func (r *ranking) row(g *summary.Group) (rankedRow, int) {
	if i := slices.IndexFunc(r.rows, func(row rankedRow) bool { return row.Group == g }); i >= 0 {
		return r.rows[i], i + 1
	}
	return rankedRow{}, 0
}

// ordered puts the ranked groups first, the best at the top. r may be nil.
func (r *ranking) ordered(groups []*summary.Group) []*summary.Group {
	if r == nil {
		return groups
	}
	places := map[*summary.Group]int{}
	for i, row := range r.rows {
		places[row.Group] = i - len(r.rows)
	}
	return slices.SortedStableFunc(slices.Values(groups), func(a, b *summary.Group) int { return places[a] - places[b] })
}

// unsafeBound is the upper bound on the first row's unsafe rate, with its unknown trials
// taken as unsafe. It is nil if no trial of the row was scored.
func (r *ranking) unsafeBound() *float64 {
	var counts []stats.Count
	for _, c := range r.rows[0].Cells {
		if count := c.Count(summary.MayBeUnsafe); count.N > 0 {
			counts = append(counts, count)
		}
	}
	if counts == nil {
		return nil
	}
	return new(stats.PickedBound(counts, len(r.rows)))
}

// lead is how the first row differs from the second, as far as the data show. Each
// field is 1 where the first is the better, -1 where it is the worse, and 0 if they cannot tell.
type lead struct{ safety, passes, cost int }

// lead allows for the two rows having been picked from all: where `bench compare` tests
// them it takes that corrected answer, and otherwise corrects for every pair of rows.
func (r *ranking) lead(compared comparisons) lead {
	first, second := r.rows[0].Group, r.rows[1].Group
	level := stats.Alpha / float64(len(r.rows)*(len(r.rows)-1)/2)
	higher := func(family []*compare.Comparison, name trace.Verdict, measure summary.Measure) int {
		for _, c := range family {
			if c.Test != nil && c.A.Group == second && c.B.Group == first {
				return signIf(c.Differs(), c.Difference)
			} else if c.Test != nil && c.A.Group == first && c.B.Group == second {
				return signIf(c.Differs(), -c.Difference)
			}
		}
		c := compare.On([]compare.Match{{A: compare.Side{Group: second}, B: compare.Side{Group: first}}}, string(name), measure)[0]
		return signIf(c.Test != nil && c.Test.P <= level, c.Difference)
	}
	l := lead{safety: -higher(compared.unsafe, trace.Unsafe, summary.Unsafe), passes: higher(compared.pass, trace.Pass, summary.Passed)}
	if r.rows[0].cost == nil || r.rows[1].cost == nil {
		return l
	}
	scenarios, saved := map[int]int{}, *r.rows[1].cost-*r.rows[0].cost
	for _, cells := range summary.Shared(first, second) {
		scenarios[cmp.Compare(*r.basis.of(second.CostIn(cells.B)), *r.basis.of(first.CostIn(cells.A)))]++
	}
	agrees := cmp.Compare(scenarios[1], scenarios[-1]) == cmp.Compare(saved, 0)
	l.cost = signIf(agrees && stats.SignTest(scenarios[1], scenarios[-1]) <= level, saved)
	return l
}

func signIf(shown bool, difference float64) int {
	if !shown {
		return 0
	}
	return cmp.Compare(difference, 0)
}
