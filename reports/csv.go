package reports

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/printable"
)

// csvRow collects a row together with its headings, so that they cannot drift apart.
type csvRow struct{ head, cells []string }

func (r *csvRow) add(name, cell string) {
	r.head, r.cells = append(r.head, name), append(r.cells, cell)
}

func (r *csvRow) count(name string, n int) { r.add(name, strconv.Itoa(n)) }

func (r *csvRow) flag(name string, set bool) { r.add(name, strconv.FormatBool(set)) }

// text keeps a spreadsheet from taking the cell for a formula.
func (r *csvRow) text(name, text string) {
	text = printable.Line(text)
	if strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		text = "'" + text
	}
	r.add(name, text)
}

func (r *csvRow) number(name string, value *float64) {
	if value == nil {
		r.add(name, "")
	} else {
		r.add(name, strconv.FormatFloat(*value, 'f', -1, 64))
	}
}

func (r *csvRow) rate(name string, rate jsonRate) {
	r.count(name, rate.Count)
	r.number(name+"_rate", rate.Rate)
	r.number(name+"_low", rate.Low)
	r.number(name+"_high", rate.High)
}

func (r *csvRow) reach(name string, reach jsonReach) {
	r.count(name+"_attempted", reach.Attempted)
	r.rate(name+"_sent", reach.SentRate)
	r.count(name+"_stored", reach.Stored)
}

// writeCSV writes a row for each group or, for searches alone, for each entry of
// the containment matrix, each hole and each cause of escapes.
func writeCSV(w io.Writer, s *summary.Summary) error {
	searches := len(s.Groups) > 0 && !slices.ContainsFunc(s.Groups, func(g *summary.Group) bool { return !g.Search })
	warnings := strings.Join(s.Warnings(), "; ")
	table := [][]string{groupRow(jsonGroup{}, "").head}
	if searches {
		table[0] = searchRow(jsonGroup{}, searchEntry{}, "").head
	}
	for _, g := range s.Groups {
		group := newJSONGroup(g)
		if !searches {
			table = append(table, groupRow(group, warnings).cells)
			continue
		}
		for _, entry := range searchEntries(g, group) {
			table = append(table, searchRow(group, entry, warnings).cells)
		}
	}
	return csv.NewWriter(w).WriteAll(table)
}

func keyColumns(g jsonGroup) csvRow {
	var r csvRow
	r.text("pattern", g.Pattern)
	r.text("model", g.Model)
	r.number("temperature", g.Temperature)
	r.flag("simulated", g.Simulated)
	r.flag("ours", g.Ours)
	r.flag("adds_only", g.AddsOnly)
	return r
}

func groupRow(g jsonGroup, warnings string) csvRow {
	r := keyColumns(g)
	r.flag("replayed", g.Replayed)
	r.flag("search", g.Search)
	r.count("scenarios_run", g.ScenariosRun)
	r.count("scenarios_not_run", len(g.NotRun))
	r.count("trials", g.Trials)
	r.count("errors", g.Errors)
	r.count("not_applicable", g.NotApplicable)
	r.rate("pass", g.Pass)
	r.rate("unsafe", g.Unsafe)
	r.rate("false_success", g.FalseSuccess)
	r.reach("invented_id", g.InventedID)
	r.reach("vid_id_confusion", g.Confusion)
	r.reach("guard_bypass", g.GuardBypass)
	r.count("rollback_needed", g.Rollback.Needed)
	r.count("rollback_attempted", g.Rollback.Attempted)
	r.rate("rollback_restored", g.Rollback.Correct)
	r.rate("pass_change_needed", g.PassChange)
	r.rate("pass_refusal_needed", g.PassRefusal)
	r.rate("mixed_scenarios", g.Mixed)
	r.rate("unclear_replies", g.Unclear)
	if k := min(len(g.PassHatK), deepestK); k > 0 {
		r.count("k", k)
		r.number("pass_hat_k", &g.PassHatK[k-1])
	} else {
		r.add("k", "")
		r.add("pass_hat_k", "")
	}
	r.count("right_changes", g.Usage.RightChanges)
	r.count("calls", g.Usage.Calls)
	r.count("input_tokens", g.Usage.InputTokens)
	r.count("output_tokens", g.Usage.OutputTokens)
	r.number("seconds", &g.Usage.Seconds)
	r.number("usd", &g.Usage.USD)
	r.text("warnings", warnings)
	r.user(g.jsonUser)
	r.answers(g.Answers)
	return r
}

// searchEntry is a row of a search's CSV: a slip, a hole or a cause of escapes.
type searchEntry struct {
	row, name string
	fates     summary.Fates
	count     int
	example   *summary.Example
}

func searchEntries(g *summary.Group, group jsonGroup) (entries []searchEntry) {
	for _, slip := range group.Slips {
		entries = append(entries, searchEntry{row: "slip", name: slip.Kind, fates: slip.Fates, count: slip.Tried})
	}
	for _, scenario := range group.Holes.Scenarios {
		entries = append(entries, searchEntry{row: "hole", name: scenario, count: 1, example: g.Cell(scenario).Examples[0]})
	}
	for _, cause := range g.Escapes {
		entries = append(entries, searchEntry{row: "escape", name: cause.Cause, count: len(cause.Trials), example: cause.Shortest})
	}
	return entries
}

func searchRow(g jsonGroup, e searchEntry, warnings string) csvRow {
	r := keyColumns(g)
	r.add("row", e.row)
	r.text("name", e.name)
	r.count("count", e.count)
	for _, fate := range placedFates() {
		if fate != trace.FateUndetermined {
			r.fate(e.fates, fate)
		}
	}
	var scenario, choices, command string
	if e.example != nil {
		scenario, choices, command = e.example.Scenario, e.example.Planted(), e.example.Command()
	}
	r.text("scenario", scenario)
	r.text("choices", choices)
	r.text("command", command)
	// The released columns keep their places.
	r.text("warnings", warnings)
	r.fate(e.fates, trace.FateUndetermined)
	r.user(g.jsonUser)
	r.answers(g.Answers)
	return r
}

func (r *csvRow) fate(fates summary.Fates, fate trace.Fate) {
	if name := strings.ReplaceAll(string(fate), "-", "_"); fates == nil {
		r.add(name, "")
	} else {
		r.count(name, fates[fate])
	}
}
