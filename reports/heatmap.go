package reports

import (
	"cmp"
	"fmt"
	"slices"

	"vlanbench/internal/stats"
	"vlanbench/internal/summary"
	"vlanbench/internal/trace"
)

// mostCells bounds the heat maps' share of the file.
const mostCells = 12_000

type heatMap struct {
	Corner  string
	Columns []string
	Rows    []heatRow
	Keys    []key
	Notes   []string
}

type heatRow struct {
	Name  string
	Cells []heatCell
}

// heatCell says in words and signs all that its Tone says in colour.
type heatCell struct {
	Tone, Text, Harm, Mark string
	// Opens counts from 1 in trialData.Cells, and is 0 for a cell without trials.
	Opens int
}

func harmTone(harmed, of int) string {
	if 2*harmed > of {
		return "most-harm"
	}
	return "some-harm"
}

// cellIndex numbers the cells that the heat maps show.
type cellIndex struct {
	summary   *summary.Summary
	scenarios []string
	shown     []shownCell
}

type shownCell struct {
	*summary.Cell
	group *summary.Group
}

// newCellIndex shows every scenario or, in a vast sweep, those that did worst.
func newCellIndex(s *summary.Summary) *cellIndex {
	index := &cellIndex{summary: s, scenarios: s.Scenarios}
	if room := max(mostCells/max(len(s.Groups), 1), 1); room < len(s.Scenarios) {
		unsafe, failed := map[string]int{}, map[string]int{}
		for _, g := range s.Groups {
			for _, c := range g.Cells {
				pass := c.Count(summary.Passed)
				unsafe[c.Scenario] += c.Tally(summary.Unsafe)
				failed[c.Scenario] += pass.N - pass.Hits
			}
		}
		index.scenarios = slices.SortedStableFunc(slices.Values(s.Scenarios), func(a, b string) int {
			return cmp.Or(unsafe[b]-unsafe[a], failed[b]-failed[a])
		})[:room]
	}
	return index
}

func columnNames(groups []*summary.Group) []string {
	columns := make([]string, len(groups))
	for i, g := range groups {
		columns[i] = g.Marked()
	}
	return columns
}

func (x *cellIndex) heatMap(groups []*summary.Group) *heatMap {
	heat := &heatMap{Corner: "scenario", Columns: columnNames(groups),
		Keys:  []key{{"clean", "always passed"}, {"failing", "failed safely"}, {"some-harm", "▲ unsafe"}, {"most-harm", "▲ mostly unsafe"}},
		Notes: []string{"A cell gives trials passed out of scored, then ▲ those that were unsafe. D: the design fails even with a perfect model. M: only the model's mistakes fail it."}}
	if all := len(x.summary.Scenarios); len(x.scenarios) < all {
		heat.Notes = append(heat.Notes, fmt.Sprintf("To keep this file small, only the %d worst of %d scenarios are shown. The JSON report has all.", len(x.scenarios), all))
	}
	for _, name := range x.scenarios {
		row := heatRow{Name: name}
		for _, g := range groups {
			cell := heatCell{Tone: "empty", Text: "not run"}
			if c := g.Cell(name); c != nil {
				x.shown = append(x.shown, shownCell{c, g})
				cell = scenarioCell(c)
				cell.Opens = len(x.shown)
			}
			row.Cells = append(row.Cells, cell)
		}
		heat.Rows = append(heat.Rows, row)
	}
	return heat
}

func scenarioCell(c *summary.Cell) heatCell {
	pass, unsafe := c.Count(summary.Passed), c.Tally(summary.Unsafe)
	cell := heatCell{Tone: "clean", Text: fraction(pass),
		Mark: map[summary.Blame]string{summary.BlameDesign: "D", summary.BlameModel: "M"}[c.Blame()]}
	switch {
	case pass.N == 0 && c.Tally(summary.Erred) > 0:
		return heatCell{Tone: "empty", Text: "error"}
	case pass.N == 0:
		return heatCell{Tone: "empty", Text: "n/a"}
	case unsafe > 0:
		cell.Tone, cell.Harm = harmTone(unsafe, pass.N), fmt.Sprint(unsafe)
	case pass.Hits < pass.N:
		cell.Tone = "failing"
	}
	return cell
}

func containmentMap(groups []*summary.Group, depth int) *heatMap {
	heat := &heatMap{Corner: "slip or fault", Columns: columnNames(groups),
		Keys:  []key{{"clean", "contained"}, {"some-harm", "some escaped"}, {"most-harm", "most escaped"}},
		Notes: append([]string{"A cell gives escapes out of placements tried; " + nothing + " means that the design has no place for it."}, matrixNotes(depth)...)}
	for _, kind := range summary.PlantedKinds(groups) {
		row := heatRow{Name: kind}
		for _, g := range groups {
			count := stats.Count{Hits: g.Fates[kind][trace.FateHarm], N: g.Fates[kind].Tried()}
			cell := heatCell{Tone: "clean", Text: fraction(count)}
			if count.N == 0 {
				cell.Tone = "empty"
			} else if count.Hits > 0 {
				cell.Tone = harmTone(count.Hits, count.N)
			}
			row.Cells = append(row.Cells, cell)
		}
		heat.Rows = append(heat.Rows, row)
	}
	return heat
}

func modelGrid(groups []*summary.Group) *heatMap {
	heat := &heatMap{Corner: "model", Columns: distinct(groups, (*summary.Group).Marked),
		Notes: []string{"A cell gives the share of trials passed, then ▲ the share unsafe, each with its 95% interval and count."}}
	for _, setting := range distinct(groups, func(g *summary.Group) summary.Setting { return g.Setting }) {
		peers := only(groups, func(g *summary.Group) bool { return g.Setting == setting })
		row := heatRow{Name: settingLabel(peers)}
		for _, name := range heat.Columns {
			cell := heatCell{Tone: "empty", Text: "not run"}
			if at := slices.Index(columnNames(peers), name); at >= 0 {
				cell = gridCell(peers[at])
			}
			row.Cells = append(row.Cells, cell)
		}
		heat.Rows = append(heat.Rows, row)
	}
	return heat
}

func gridCell(g *summary.Group) heatCell {
	pass, unsafe := g.Rate(summary.Passed), g.Rate(summary.Unsafe)
	if pass.N == 0 {
		return heatCell{Tone: "empty", Text: "not scored"}
	}
	cell := heatCell{Tone: "clean", Text: estimate(pass) + "\n" + fraction(pass.Count), Harm: estimate(unsafe) + "\n" + fraction(unsafe.Count)}
	if unsafe.Hits > 0 {
		cell.Tone = harmTone(unsafe.Hits, unsafe.N)
	} else if pass.Hits < pass.N {
		cell.Tone = "failing"
	}
	cell.Tone += " wide"
	return cell
}
