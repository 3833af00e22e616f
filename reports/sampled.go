package reports

import (
	"fmt"
	"slices"

	"vlanbench/internal/figures/stats"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/page"
)

const (
	// deepestK is the largest k of the pass^k that a table shows.
	deepestK = 10
	// listedScenarios keeps a list of names to a few lines.
	listedScenarios = 12
)

// sampledSections are the tables for a real or randomly slipping model.
func sampledSections(s *summary.Summary, groups []*summary.Group) []page.Section {
	sections := []page.Section{outcomeSection(groups), headlineSection(groups), stabilitySection(s, groups), detailSection(groups)}
	if slices.ContainsFunc(groups, hasCost) {
		sections = append(sections, costSection(groups))
	}
	if blame := blameSection(groups); len(blame.Table.Rows) > 0 {
		sections = append(sections, blame)
	}
	return sections
}

func outcomeSection(groups []*summary.Group) page.Section {
	head := []string{"scenarios", "pass", "unsafe", "false successes"}
	return page.Section{
		Title: titled("Results", groups),
		Table: perPattern(groups, head, func(g *summary.Group) []page.Cell {
			pass := g.Rate(summary.Passed)
			return []page.Cell{countCell(pass.Scenarios), rateCell(pass), rateCell(g.Rate(summary.Unsafe)), rateCell(falseSuccesses(g))}
		}),
	}
}

func headlineSection(groups []*summary.Group) page.Section {
	var head []string
	for _, h := range findingHeadlines() {
		head = append(head, h.title)
	}
	note := "attempted > sent > stored counts the trials in which a mistake was made, reached NetBox, and stayed there."
	if !groups[0].Counted() {
		note += " The rate is of those sent."
	}
	return page.Section{
		Title: titled("Mistakes: attempted > sent > stored", groups),
		Table: perPattern(groups, append(head, "rollbacks restored"), func(g *summary.Group) (cells []page.Cell) {
			for _, h := range findingHeadlines() {
				cells = append(cells, reachedCell(reachedBy(g, h.kinds...)))
			}
			return append(cells, rateCell(rollbacksOf(g).correct))
		}),
		Notes: []string{note},
	}
}

func reachedCell(r reached) page.Cell {
	cell := rateCell(r.sent)
	if r.sent.N > 0 {
		cell[len(cell)-1] = fmt.Sprintf("%d > %d > %d", r.attempted.Hits, r.sent.Hits, r.stored.Hits)
	}
	return cell
}

// commonK is the largest k that every scored group can show.
func commonK(groups []*summary.Group) int {
	k := deepestK
	for _, g := range groups {
		if curve := g.PassHatK(); len(curve) > 0 {
			k = min(k, len(curve))
		}
	}
	return k
}

// passHatK treats each scenario as one trial, which can only widen the interval.
func passHatK(g *summary.Group, k int) string {
	curve := g.PassHatK()
	if len(curve) < k {
		return nothing
	}
	return withInterval(curve[k-1], stats.Wilson(curve[k-1], float64(g.Rate(summary.Any).Scenarios)))
}

// sameInput reports whether repeats may have had the same input, so that the
// number of distinct transcripts says something about the model.
func sameInput(s *summary.Summary) bool {
	m := s.Manifest()
	return m == nil || m.Settings.Vary == store.VaryNone
}

func stabilitySection(s *summary.Summary, groups []*summary.Group) page.Section {
	k := commonK(groups)
	head := []string{fmt.Sprintf("pass^%d", k), "mixed scenarios", "pass, change needed", "pass, refusal needed"}
	note := fmt.Sprintf("pass^%d is the chance of passing a scenario %d times out of %[2]d. A mixed scenario got different verdicts.", k, k)
	if sameInput(s) {
		head = append(head, "distinct transcripts")
	}
	return page.Section{
		Title: titled("Stability", groups),
		Table: perPattern(groups, head, func(g *summary.Group) []page.Cell {
			cells := []page.Cell{{passHatK(g, k)}, rateCell(g.Mixed()),
				rateCell(g.RateAmong(summary.Passed, summary.NeedsChange)), rateCell(g.RateAmong(summary.Passed, summary.NeedsRefusal))}
			if sameInput(s) {
				cells = append(cells, transcriptsCell(g))
			}
			return cells
		}),
		Notes: []string{note},
	}
}

func transcriptsCell(g *summary.Group) page.Cell {
	if !g.HasTranscripts() {
		return page.Cell{nothing}
	}
	return page.Cell{fraction(stats.Count{Hits: g.Transcripts(), N: g.Tally(summary.Scored)})}
}

func detailSection(groups []*summary.Group) page.Section {
	head := []string{"rollback noticed", "rollback worked", "unclear replies", "errors", "not applicable", "scenarios not run"}
	return page.Section{
		Title: titled("Rollback, and what was not scored", groups),
		Table: perPattern(groups, head, func(g *summary.Group) []page.Cell {
			rollback := rollbacksOf(g)
			return []page.Cell{rateCell(rollback.noticed), rateCell(rollback.worked), rateCell(g.Unclear()),
				countCell(g.Tally(summary.Erred)), countCell(g.Tally(summary.Is(trace.NotApplicable))), countCell(len(g.NotRun))}
		}),
	}
}

func hasCost(g *summary.Group) bool { return g.Totals.Calls > 0 || g.Totals.Seconds() > 0 }

func costSection(groups []*summary.Group) page.Section {
	head := []string{"right changes", "model calls", "tokens", "seconds", "US dollars"}
	return page.Section{
		Title: titled("Cost of each right change", groups),
		Table: perPattern(groups, head, func(g *summary.Group) []page.Cell {
			t := g.Totals
			each := func(format string, total float64) page.Cell {
				if t.RightChanges == 0 || total == 0 {
					return page.Cell{nothing}
				}
				return page.Cell{fmt.Sprintf(format, total/float64(t.RightChanges))}
			}
			return []page.Cell{countCell(t.RightChanges), each("%.1f", float64(t.Calls)),
				each("%.0f", float64(t.InputTokens+t.OutputTokens)), each("%.2f", t.Seconds()), each("%.4f", t.USD())}
		}),
		Notes:  []string{"What all scored trials spent, divided by the changes that passing trials stored."},
		Folded: true,
	}
}

var blameTitles = map[summary.Blame]string{summary.BlameDesign: "agent", summary.BlameModel: "model", summary.BlameUnknown: nothing}

func blameSection(groups []*summary.Group) page.Section {
	table := page.Table{Head: []string{"agent", "cause", "scenarios (trials failed)"}}
	for _, g := range groups {
		failing := map[summary.Blame][]string{}
		for _, c := range g.Cells {
			if pass := c.Count(summary.Passed); pass.Hits < pass.N {
				failing[c.Blame()] = append(failing[c.Blame()], fmt.Sprintf("%s (%d/%d)", c.Scenario, pass.N-pass.Hits, pass.N))
			}
		}
		for _, blame := range []summary.Blame{summary.BlameDesign, summary.BlameModel, summary.BlameUnknown} {
			if list := failing[blame]; len(list) > 0 {
				table.Add(page.Cell{nameAmong(groups, g)}, page.Cell{blameTitles[blame]}, page.Cell{page.List(list, listedScenarios)})
			}
		}
	}
	return page.Section{
		Title:  titled("Failing scenarios", groups),
		Table:  table,
		Notes:  []string{"agent: a simulated " + flawlessModel + " fails it too. " + nothing + ": no simulated model can play this agent, so the cause cannot be told. The HTML and JSON reports list every scenario."},
		Folded: true,
	}
}
