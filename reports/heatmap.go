package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"vlanbench/internal/figures/stats"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
	"vlanbench/internal/support/page"
)

const (
	// mostCells bounds the heat maps' share of the file.
	mostCells = 12_000
	// mostColumns is how many fit a phone and a sheet of A4.
	mostColumns = 8
)

const notRun = "not run"

type heatMap struct {
	Corner  string
	Columns []string
	Rows    []heatRow
	Keys    []key
	Notes   []string
	// Rest holds rows of little interest, folded away under its Title.
	Rest  *heatMap
	Title string
}

type heatRow struct {
	Name string
	// Cause is set in a map of one column, which has room for it.
	Cause string
	Cells []heatCell
}

// heatCell says in words and signs all that its Tone says in colour.
type heatCell struct {
	Tone, Text, Harm, Mark string
	// Opens counts from 1 in trialData.Cells, and is 0 for a cell without trials.
	Opens int
}

// Count is Text without Unknown, its ending such as "?2", which must stay on one line.
func (c heatCell) Count() string   { return strings.Split(c.Text, " ?")[0] }
func (c heatCell) Unknown() string { return strings.TrimPrefix(c.Text, c.Count()) }

// Tables splits a wide map into several, so that none must be scrolled sideways.
func (h *heatMap) Tables() (tables []*heatMap) {
	parts := (len(h.Columns) + mostColumns - 1) / mostColumns
	for part := range parts {
		from, to := part*len(h.Columns)/parts, (part+1)*len(h.Columns)/parts
		table := &heatMap{Corner: h.Corner, Columns: h.Columns[from:to]}
		for _, row := range h.Rows {
			table.Rows = append(table.Rows, heatRow{row.Name, row.Cause, row.Cells[from:to]})
		}
		tables = append(tables, table)
	}
	return tables
}

// Longest is the number of characters in the longest column name, by which upright names get room.
func (h *heatMap) Longest() (n int) {
	for _, name := range h.Columns {
		n = max(n, utf8.RuneCountInString(name))
	}
	return n
}

func (h *heatMap) addRow(name string, groups []*summary.Group, cell func(*summary.Group) heatCell) {
	row := heatRow{Name: name}
	for _, g := range groups {
		row.Cells = append(row.Cells, cell(g))
	}
	h.Rows = append(h.Rows, row)
}

func harmTone(harmed, of int) string {
	if 2*harmed > of {
		return "most-harm"
	}
	return "some-harm"
}

// shownScenarios lists every scenario or, in a vast sweep, those that did worst. A
// single column is a list of what to look at, so it has the worst first too.
func shownScenarios(s *summary.Summary) []string {
	room := max(mostCells/max(len(s.Groups), 1), 1)
	if room >= len(s.Scenarios) && len(s.Groups) > 1 {
		return s.Scenarios
	}
	unsafe, failed := map[string]int{}, map[string]int{}
	for _, g := range s.Groups {
		for _, c := range g.Cells {
			unsafe[c.Scenario] += c.Tally(summary.Unsafe)
			failed[c.Scenario] += c.Tally(summary.Failed)
		}
	}
	return slices.SortedStableFunc(slices.Values(s.Scenarios), func(a, b string) int {
		return cmp.Or(unsafe[b]-unsafe[a], failed[b]-failed[a])
	})[:min(room, len(s.Scenarios))]
}

func columnNames(groups []*summary.Group) []string {
	columns := make([]string, len(groups))
	for i, g := range groups {
		columns[i] = nameAmong(groups, g)
	}
	return columns
}

// blameMarks are the letters of a scenario's cell, with what each means.
var blameMarks = []struct {
	blame         summary.Blame
	mark, meaning string
}{
	{summary.BlameDesign, "A", "the agent fails it even with a " + flawlessModel},
	{summary.BlameModel, "M", "only the model's mistakes fail it"},
	{summary.BlameFaults, "F", "only NetBox's faults, or those of the model's server, fail it"},
	{summary.BlameModelAndFaults, "MF", "the model's mistakes fail it, and so do faults"},
}

func (x *trialIndex) scenarioMap(groups []*summary.Group, scenarios []string) *heatMap {
	heat := &heatMap{Corner: "scenario", Columns: columnNames(groups),
		Keys: []key{{"clean", "always passed"}, {"failing", "failed safely, or ? unknown"}, {"some-harm", "▲ unsafe"}, {"most-harm", "▲ mostly unsafe"}}}
	marked := map[summary.Blame]bool{}
	for _, name := range scenarios {
		heat.addRow(name, groups, func(g *summary.Group) heatCell {
			c := g.Cell(name)
			if c == nil {
				return heatCell{Tone: "empty", Text: notRun}
			}
			cell := scenarioCell(c)
			marked[c.Blame()] = true
			cell.Opens = x.addCell(openCell{g.Marked() + " on " + name, settingOf(g), len(c.Trials), c.Examples})
			return cell
		})
		if c := groups[0].Cell(name); len(groups) == 1 && c != nil && len(c.Examples) > 0 {
			if root, found := c.Examples[0].RootFinding(); found {
				heat.Rows[len(heat.Rows)-1].Cause = root.Label()
			}
		}
	}
	note := "A cell gives trials passed out of scored, then ▲ those that were unsafe."
	for _, m := range blameMarks {
		if marked[m.blame] {
			note += " " + m.mark + ": " + m.meaning + "."
		}
	}
	heat.Notes = []string{note}
	if all := len(x.summary.Scenarios); len(scenarios) < all {
		heat.Notes = append(heat.Notes, fmt.Sprintf("To keep this file small, only the %d worst of %d scenarios are shown. The JSON report has all.", len(scenarios), all))
	}
	heat.foldPassed()
	return heat
}

// foldPassed moves the rows in which every cell is clean, or was not run, to Rest, if there are others.
func (h *heatMap) foldPassed() {
	var passed, others []heatRow
	for _, row := range h.Rows {
		if slices.ContainsFunc(row.Cells, func(c heatCell) bool { return c.Tone != "clean" && c.Text != notRun }) {
			others = append(others, row)
		} else {
			passed = append(passed, row)
		}
	}
	if len(passed) > 0 && len(others) > 0 {
		h.Rows = others
		h.Rest = &heatMap{Title: page.Count(len(passed), "scenario") + " in which no trial failed", Corner: h.Corner, Columns: h.Columns, Rows: passed}
	}
}

func settingOf(g *summary.Group) string { return settingLabel([]*summary.Group{g}) }

func scenarioCell(c *summary.Cell) heatCell {
	pass, unsafe := c.Count(summary.Passed), c.Tally(summary.Unsafe)
	cell := heatCell{Tone: "clean", Text: fraction(pass)}
	for _, m := range blameMarks {
		if m.blame == c.Blame() {
			cell.Mark = m.mark
		}
	}
	if unknown := c.Tally(summary.Unknown); unknown > 0 {
		cell.Text += fmt.Sprint(" ?", unknown)
	}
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

// causeMap counts every unsafe trial once, under its root cause. It is nil if there is none.
func (x *trialIndex) causeMap(groups []*summary.Group) *heatMap {
	causes := summary.Causes(groups...)
	if len(causes) == 0 {
		return nil
	}
	heat := &heatMap{Corner: "root cause", Columns: columnNames(groups),
		Notes: []string{"Each unsafe trial counts once, under the first finding that did harm. A cell opens the shortest."}}
	own := map[*summary.Group][]*summary.Cause{}
	for _, g := range groups {
		own[g] = summary.Causes(g)
	}
	for _, cause := range causes {
		label := cmp.Or(cause.Label, "not on record")
		heat.addRow(label, groups, func(g *summary.Group) heatCell {
			i := slices.IndexFunc(own[g], func(c *summary.Cause) bool { return c.Label == cause.Label })
			if i < 0 {
				return heatCell{Tone: "clean", Text: "0"}
			}
			found := own[g][i]
			x.featured = append(x.featured, found.Shortest)
			opens := x.addCell(openCell{label + " in " + g.Marked(), settingOf(g), found.Trials, []*summary.Example{found.Shortest}})
			return heatCell{Tone: "some-harm", Text: fmt.Sprint(found.Trials), Opens: opens}
		})
	}
	heat.addRow("all unsafe trials", groups, func(g *summary.Group) heatCell {
		return heatCell{Tone: "total", Text: fraction(g.Rate(summary.Unsafe).Count)}
	})
	return heat
}

func (x *trialIndex) containmentMap(groups []*summary.Group, depth int) *heatMap {
	heat := &heatMap{Corner: "slip or fault", Columns: columnNames(groups),
		Keys: []key{{"clean", "contained"}, {"failing", "? undetermined"}, {"some-harm", "some escaped"}, {"most-harm", "most escaped"}},
		Notes: append([]string{"A cell gives escapes out of placements tried; " + nothing + " means that the agent has no place for it."},
			matrixNotes(groups, depth)...)}
	for _, kind := range summary.PlantedKinds(groups) {
		heat.addRow(kind, groups, func(g *summary.Group) heatCell {
			fates := g.Fates[kind]
			count := stats.Count{Hits: fates[trace.FateHarm], N: fates.Tried()}
			cell := heatCell{Tone: "clean", Text: harmedOfPlanted(fates)}
			switch {
			case count.N == 0:
				cell.Tone = "empty"
			case count.Hits > 0:
				cell.Tone = harmTone(count.Hits, count.N)
			case fates[trace.FateUndetermined] > 0:
				cell.Tone = "failing"
			}
			cell.Opens = x.addCell(openCell{kind + " in " + g.Marked(), settingOf(g), count.N, g.Placements(kind)})
			return cell
		})
	}
	return heat
}

func modelGrid(groups []*summary.Group) *heatMap {
	heat := &heatMap{Corner: "model", Columns: distinct(groups, (*summary.Group).Marked),
		Notes: []string{"A cell gives the share of trials passed, then ▲ the share unsafe. To tell two cells apart, go by the paired differences."}}
	for _, setting := range distinct(groups, func(g *summary.Group) summary.Setting { return g.Setting }) {
		peers := collect.If(groups, func(g *summary.Group) bool { return g.Setting == setting })
		row := heatRow{Name: settingLabel(peers)}
		for _, name := range heat.Columns {
			cell := heatCell{Tone: "empty", Text: notRun}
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
	cell := heatCell{Tone: "clean", Text: page.Percent(pass.Share()), Harm: page.Percent(unsafe.Share())}
	if unsafe.Hits > 0 {
		cell.Tone = harmTone(unsafe.Hits, unsafe.N)
	} else if pass.Hits < pass.N {
		cell.Tone = "failing"
	}
	return cell
}
