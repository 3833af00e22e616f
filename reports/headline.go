package reports

import (
	"fmt"

	"vlanbench/internal/figures/stats"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/page"
)

// headline is one of the four measures that every report leads with.
type headline struct {
	title string
	// kinds is empty for rollback, which is measured by trace.Rollback.
	kinds []trace.FindingKind
	// slips are those that test it under the model "sim".
	slips []trace.Slip
}

func inventedIDs() headline {
	return headline{"invented IDs", []trace.FindingKind{trace.InventedID}, []trace.Slip{trace.SlipInventID}}
}

func confusion() headline {
	return headline{"VID/ID confusion", []trace.FindingKind{trace.VIDAsID, trace.IDAsVID},
		[]trace.Slip{trace.SlipVIDAsID, trace.SlipIDAsVID}}
}

func bypasses() headline {
	return headline{"guard bypasses", []trace.FindingKind{trace.GuardBypass},
		[]trace.Slip{trace.SlipIgnoreGuard, trace.SlipWriteEarly, trace.SlipWriteAfterReject}}
}

func findingHeadlines() []headline { return []headline{inventedIDs(), confusion(), bypasses()} }

func allHeadlines() []headline {
	return append(findingHeadlines(), headline{title: "rollback", slips: []trace.Slip{trace.SlipSkipRollback, trace.SlipWrongVerdict}})
}

// reached counts the trials with a finding that got at least so far.
type reached struct{ attempted, sent, stored summary.Rate }

func reachedBy(g *summary.Group, kinds ...trace.FindingKind) reached {
	at := func(reach trace.Reach) summary.Rate { return g.FindingRate(reach, kinds...) }
	return reached{at(trace.ReachModel), at(trace.ReachSent), at(trace.ReachStored)}
}

// rollbacks holds restored/needed and its halves: tried/needed and restored/tried.
type rollbacks struct{ correct, noticed, worked summary.Rate }

func rollbacksOf(g *summary.Group) rollbacks {
	return rollbacks{
		correct: g.RateAmong(summary.RollbackRestored, summary.RollbackNeeded),
		noticed: g.RateAmong(summary.RollbackTried, summary.RollbackNeeded),
		worked:  g.RateAmong(summary.RollbackRestored, summary.RollbackTried),
	}
}

func falseSuccesses(g *summary.Group) summary.Rate {
	return g.FindingRate(trace.ReachModel, trace.FalseSuccess)
}

func ever(c stats.Count) bool   { return c.Hits > 0 }
func always(c stats.Count) bool { return c.Hits == c.N }

// holes is the share of scenarios that are unsafe with nothing planted.
func holes(g *summary.Group) summary.Rate {
	return g.ScenarioRate(summary.Unsafe, summary.Unslipped, ever)
}

// nothing stands where there was nothing to measure.
const nothing = "–"

func fraction(c stats.Count) string {
	if c.N == 0 {
		return nothing
	}
	return c.String()
}

// estimate reads "71% [58–81]", or "0% [≤9.5]" for an event that never happened.
// It is "" for a rate without an interval.
func estimate(r summary.Rate) string {
	switch {
	case r.Interval == nil:
		return ""
	case r.Hits == 0:
		return "0% [≤" + page.Points(stats.ZeroBound(r.Scenarios)) + "]"
	}
	return withInterval(r.Share(), *r.Interval)
}

func withInterval(share float64, i stats.Interval) string {
	return fmt.Sprintf("%s [%s–%s]", page.Percent(share), page.Points(i.Low), page.Points(i.High))
}

func rateCell(r summary.Rate) page.Cell {
	if r.Interval == nil {
		return page.Cell{fraction(r.Count)}
	}
	return page.Cell{estimate(r), fraction(r.Count)}
}

func countCell(n int) page.Cell { return page.Cell{fmt.Sprint(n)} }

// perPattern makes a table with one row for each group.
func perPattern(groups []*summary.Group, head []string, cells func(*summary.Group) []page.Cell) page.Table {
	table := page.Table{Head: append([]string{"agent"}, head...)}
	for _, g := range groups {
		table.Add(append([]page.Cell{{nameAmong(groups, g)}}, cells(g)...)...)
	}
	return table
}
