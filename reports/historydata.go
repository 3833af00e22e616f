package reports

import (
	"encoding/csv"
	"io"
	"slices"
	"strings"
	"time"

	"vlanbench/internal/figures/history"
	"vlanbench/internal/figures/stats"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/support/page"
)

// Users script against these names: a field may be added, never renamed.
type jsonHistory struct {
	Format  int          `json:"format"`
	Answer  string       `json:"answer"`
	LeftOut []string     `json:"left_out"`
	Runs    []jsonRun    `json:"runs"`
	History []jsonSeries `json:"history"`
}

type jsonRun struct {
	Run     int            `json:"run"`
	Name    string         `json:"name"`
	Started time.Time      `json:"started"`
	Paths   []string       `json:"paths"`
	Flaws   []history.Mark `json:"flaws"`
}

type jsonSeries struct {
	Pattern     string       `json:"pattern"`
	Model       string       `json:"model"`
	Temperature *float64     `json:"temperature"`
	Simulated   bool         `json:"simulated"`
	Search      bool         `json:"search"`
	Points      []jsonPoint  `json:"points"`
	Scenarios   []jsonCourse `json:"scenarios"`
}

type jsonPoint struct {
	Run          int             `json:"run"`
	Version      string          `json:"version"`
	AgentChanges []string        `json:"agent_changes"`
	Pass         jsonRate        `json:"pass"`
	Unsafe       jsonRate        `json:"unsafe"`
	Unknown      int             `json:"unknown"`
	Errors       int             `json:"errors"`
	ComparedWith *int            `json:"compared_with"`
	Trends       []history.Trend `json:"trends"`
	Marks        []history.Mark  `json:"marks"`
}

type jsonCourse struct {
	Scenario string          `json:"scenario"`
	Outcome  history.Outcome `json:"outcome"`
	Status   history.Status  `json:"status"`
	JudgedIn []int           `json:"judged_in"`
	SeenIn   []int           `json:"seen_in"`
	Changes  []jsonChange    `json:"changes"`
	Command  string          `json:"command,omitempty"`
}

type jsonChange struct {
	Run      int      `json:"run"`
	Version  string   `json:"version"`
	AfterRun int      `json:"after_run"`
	Was      jsonRate `json:"was"`
	Now      jsonRate `json:"now"`
}

func writeHistoryJSON(w io.Writer, h *history.History) error {
	out := jsonHistory{Format: 1, Answer: historyAnswer(h), LeftOut: list(h.Omissions()), History: []jsonSeries{}}
	for _, run := range h.Runs {
		out.Runs = append(out.Runs, jsonRun{run.Number, run.Name, run.Started, run.Paths(), append([]history.Mark{}, run.Flaws...)})
	}
	for _, s := range h.Series {
		series := jsonSeries{Pattern: s.Pattern, Model: s.Model, Temperature: s.Degrees(), Simulated: s.Simulated, Search: s.Search, Scenarios: []jsonCourse{}}
		for _, p := range s.Points {
			series.Points = append(series.Points, newJSONPoint(p))
		}
		for _, c := range s.Courses {
			series.Scenarios = append(series.Scenarios, newJSONCourse(c))
		}
		out.History = append(out.History, series)
	}
	return page.WriteJSON(w, out)
}

func newJSONPoint(p *history.Point) jsonPoint {
	rate := func(r summary.Rate) jsonRate {
		if !p.Sound() {
			return jsonRate{Count: r.Hits, Of: r.N}
		}
		return newJSONRate(r)
	}
	point := jsonPoint{Run: p.Run.Number, Version: p.Version, AgentChanges: list(p.AgentChanges), Pass: rate(p.Pass), Unsafe: rate(p.Unsafe),
		Unknown: p.Unknown, Errors: p.Errors, Trends: append([]history.Trend{}, p.Trends...), Marks: append([]history.Mark{}, p.Marks...)}
	if p.Like != nil {
		point.ComparedWith = &p.Like.Run.Number
	}
	return point
}

func newJSONCourse(c *history.Course) jsonCourse {
	numbers := func(points []*history.Point) (runs []int) {
		for _, p := range points {
			runs = append(runs, p.Run.Number)
		}
		return runs
	}
	rate := func(count stats.Count) jsonRate { return newJSONRate(summary.Rate{Count: count}) }
	course := jsonCourse{c.Scenario, c.Outcome, c.Status, numbers(c.Judged), numbers(c.Seen), []jsonChange{}, c.Command()}
	for _, change := range c.Changes {
		course.Changes = append(course.Changes, jsonChange{change.At.Run.Number, change.At.Version, change.After.Run.Number, rate(change.Was), rate(change.Now)})
	}
	return course
}

// writeHistoryCSV writes a row for each series in each run.
func writeHistoryCSV(w io.Writer, h *history.History) error {
	table := [][]string{historyRow(h, &history.Series{}, &history.Point{Run: &history.Run{}}).head}
	for _, s := range h.Series {
		for _, p := range s.Points {
			table = append(table, historyRow(h, s, p).cells)
		}
	}
	return csv.NewWriter(w).WriteAll(table)
}

func historyRow(h *history.History, s *history.Series, p *history.Point) csvRow {
	var r csvRow
	point := newJSONPoint(p)
	r.text("pattern", s.Pattern)
	r.text("model", s.Model)
	r.number("temperature", s.Degrees())
	r.flag("simulated", s.Simulated)
	r.flag("search", s.Search)
	r.count("run", p.Run.Number)
	r.text("name", p.Run.Name)
	r.add("started", p.Run.Started.UTC().Format(time.RFC3339))
	r.text("version", p.Version)
	r.count("trials", p.Pass.N)
	r.rate("pass", point.Pass)
	r.rate("unsafe", point.Unsafe)
	r.count("unknown", p.Unknown)
	r.count("errors", p.Errors)
	if p.Like == nil {
		r.add("compared_with", "")
	} else {
		r.count("compared_with", p.Like.Run.Number)
	}
	r.text("marks", markKinds(p.Marks))
	changed := func(name string, outcome history.Outcome, how func(history.Change) bool) {
		var scenarios []string
		for _, c := range s.Courses {
			if c.Outcome == outcome && slices.ContainsFunc(c.Changes, func(change history.Change) bool { return change.At == p && how(change) }) {
				scenarios = append(scenarios, c.Scenario)
			}
		}
		r.text(name, strings.Join(scenarios, " "))
	}
	changed("began_unsafe", history.Unsafe, history.Change.Came)
	changed("began_failing", history.Failed, history.Change.Came)
	changed("no_longer_unsafe", history.Unsafe, history.Change.Went)
	changed("no_longer_failing", history.Failed, history.Change.Went)
	r.text("left_out", strings.Join(h.Omissions(), "; "))
	return r
}
