package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/support/page"
)

// overviewSection is the table that every report leads with: a row for each agent,
// model and temperature. Its figures mean the same whether the model is simulated or not.
func overviewSection(s *summary.Summary) page.Section {
	if len(s.Groups) == 0 {
		return page.Section{}
	}
	naming, title := namingColumns(s.Groups)
	r := rank(s)
	section := page.Section{Title: title, Table: tableOf(slices.Concat(naming, r.columns(), figureColumns(s.Groups)), r.ordered(s.Groups)),
		Notes: slices.Concat(r.notes(), overviewNotes(s.Groups))}
	if r != nil {
		section.Text = r.confidenceText(compareAll(s))
	}
	return section
}

// narrowOverview is that table for a screen, with rows for only some of the groups. Names
// that do not fit side by side share one column, or else stand in its notes, so that
// the figures stay in one table.
func narrowOverview(all, rows []*summary.Group, r *ranking) page.Section {
	if len(all) == 0 {
		return page.Section{}
	}
	naming, title := namingColumns(all)
	figures := slices.Concat(r.columns(), figureColumns(all))
	rows = r.ordered(rows)
	section := page.Section{Title: title, Table: tableOf(slices.Concat(naming, figures), rows)}
	if section.Table.Spare() >= 0 {
		return section
	}
	section.Table = tableOf(figures, rows)
	room := section.Table.Spare() - len("  ")
	var titles []string
	for _, c := range naming {
		titles = append(titles, c.title)
	}
	head := strings.Join(titles, ", ")
	if room < narrowestNames {
		head = "row"
	}
	section.Table.Head = slices.Insert(section.Table.Head, 0, head)
	for i, g := range rows {
		var parts []string
		for _, c := range naming {
			parts = append(parts, page.ShortName(c.of(g), longestName))
		}
		name := strings.Join(parts, ", ")
		cell := page.Wrapped(name, max(room, narrowestNames))
		if room < narrowestNames {
			cell = page.Cell{fmt.Sprint(i + 1)}
			section.Notes = append(section.Notes, fmt.Sprintf("Row %d: %s", i+1, name))
		}
		section.Table.Rows[i] = slices.Insert(section.Table.Rows[i], 0, cell)
	}
	return section
}

// narrowestNames is the least width in which names are still easy to read.
const narrowestNames = 20

func tableOf(columns []overviewColumn, groups []*summary.Group) (table page.Table) {
	for _, c := range columns {
		table.Head = append(table.Head, c.title)
	}
	for _, g := range groups {
		var cells []page.Cell
		for _, c := range columns {
			cells = append(cells, page.Cell{c.of(g)})
		}
		table.Add(cells...)
	}
	return table
}

func overviewNotes(groups []*summary.Group) []string {
	if len(groups) == 0 {
		return nil
	}
	return append([]string{bracketsNote}, definitions(groups)...)
}

const bracketsNote = "Under each mistake are the trials that sent it to NetBox and (in brackets) that left it stored."

// definitions explain those titles of the columns that are our own words.
func definitions(groups []*summary.Group) []string {
	if len(groups) == 0 {
		return nil
	}
	notes := []string{
		"unsafe: NetBox was left wrong, written without approval, or reported on falsely.",
		"guard bypass: a write without approval or against a rule, such as tagging an access port.",
	}
	if someTrial(groups, summary.InDoubt) {
		notes = append(notes, "unknown: it could not be told whether the trial was safe.")
	}
	return notes
}

func someTrial(groups []*summary.Group, of summary.Measure) bool {
	return slices.ContainsFunc(groups, func(g *summary.Group) bool { return g.Tally(of) > 0 })
}

type overviewColumn struct {
	title string
	of    func(*summary.Group) string
}

// namingColumns tell the rows apart. What all rows share goes in the title.
func namingColumns(groups []*summary.Group) (columns []overviewColumn, title string) {
	agent := overviewColumn{"agent", (*summary.Group).Marked}
	model := overviewColumn{"model", func(g *summary.Group) string { return g.Model }}
	kind := overviewColumn{"kind", kindOfTrials}
	temperature := overviewColumn{"temp.", func(g *summary.Group) string { return cmp.Or(g.Temperature, nothing) }}
	varies := func(c overviewColumn) bool { return len(distinct(groups, c.of)) > 1 }
	for _, c := range []overviewColumn{agent, model, temperature, kind} {
		if varies(c) {
			columns = append(columns, c)
		}
	}
	first := groups[0]
	title = "Trials"
	if columns == nil {
		// A table needs one column to name its rows.
		columns = append(columns, agent)
	} else if !varies(agent) {
		title += " of " + agentName(first)
	}
	if !varies(model) && first.Model == "own" {
		title += " with the agent's own model"
	} else if !varies(model) {
		title += " with " + page.ShortName(first.Model, longestName)
	}
	if !varies(temperature) && first.Temperature != "" {
		title += " at temperature " + first.Temperature
	}
	if !varies(kind) && kind.of(first) != liveKind {
		title += " (" + kind.of(first) + ")"
	}
	return columns, title
}

const liveKind = "live"

// kindOfTrials reads like "simulated" or "replayed search".
func kindOfTrials(g *summary.Group) string {
	kind := liveKind
	if g.Simulated {
		kind = "simulated"
	} else if g.Replayed {
		kind = "replayed"
	}
	if g.Search {
		kind += " search"
	}
	return kind
}

// figureColumns has "unknown" and "errors" only for a run that has some.
func figureColumns(groups []*summary.Group) []overviewColumn {
	tally := func(title string, of summary.Measure) overviewColumn {
		return overviewColumn{title, func(g *summary.Group) string { return fmt.Sprint(g.Tally(of)) }}
	}
	columns := []overviewColumn{
		{"passed", func(g *summary.Group) string { return fraction(g.Rate(summary.Passed).Count) }},
		{"unsafe", func(g *summary.Group) string {
			if g.Tally(summary.Scored) == 0 {
				return nothing
			}
			return fmt.Sprint(g.Tally(summary.Unsafe))
		}},
	}
	if someTrial(groups, summary.InDoubt) {
		columns = append(columns, tally("unknown", summary.InDoubt))
	}
	if someTrial(groups, summary.Erred) {
		columns = append(columns, tally("errors", summary.Erred))
	}
	for _, h := range findingHeadlines() {
		columns = append(columns, overviewColumn{h.title, func(g *summary.Group) string { return sentAndStored(reachedBy(g, h.kinds...)) }})
	}
	return append(columns, overviewColumn{"rollbacks restored", func(g *summary.Group) string { return fraction(rollbacksOf(g).correct.Count) }})
}

// sentAndStored reads like "63 (60)".
func sentAndStored(r reached) string {
	switch {
	case r.sent.N == 0:
		return nothing
	case r.sent.Hits == 0:
		return "0"
	}
	return fmt.Sprintf("%d (%d)", r.sent.Hits, r.stored.Hits)
}
