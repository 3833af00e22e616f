package reports

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"vlanbench/internal/figures/history"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/support/page"
)

// mostLabels is how many runs a phone has room to label.
const mostLabels = 12

type historyPage struct {
	Title, Answer  string
	Facts, LeftOut []string
	Series         []seriesBlock
}

type seriesBlock struct {
	Name   string
	Chart  historyChart
	Runs   page.Section
	Notes  []string
	Strips []strip
	// Columns numbers the runs of the Strips.
	Columns []int
}

// historyChart has positions in percent of a panel's width and height, so that its text keeps its size.
type historyChart struct {
	Panels                 []historyPanel
	Ticks, Versions        []tick
	HasIntervals, HasMarks bool
}

type historyPanel struct {
	Title, Tone string
	// Scale has the labels of the top, the middle and the bottom.
	Scale    [3]string
	Dots     []dot
	Segments []segment
	// Gaps has the runs that have no fair rate.
	Gaps []tick
}

type dot struct {
	X, Y float64
	// Interval has the Y of its two ends, or is nil.
	Interval *[2]float64
	Marked   bool
	Told     string
}

type segment struct{ From, To dot }

// strip is a sentence, and for each scenario that it tells of a cell for each run.
type strip struct {
	Sentence, Command string
	Rows              []stripRow
}

type stripRow struct {
	Scenario, Counts string
	Cells            []stripCell
}

type stripCell struct{ Tone, Sign, Told string }

func writeHistoryHTML(w io.Writer, h *history.History) error {
	var all summary.Summary
	for _, run := range h.Runs {
		all.Runs = append(all.Runs, run.Folders...)
	}
	first, last := h.Runs[0].Started.UTC().Format(time.DateOnly), h.Runs[len(h.Runs)-1].Started.UTC().Format(time.DateOnly)
	out := historyPage{Title: "History to " + last + " (vlanbench)", Answer: historyAnswer(h),
		Facts: []string{page.Count(len(h.Runs), "run"), strings.Join(slices.Compact([]string{first, last}), " to ")}}
	for _, left := range h.LeftOut {
		out.LeftOut = append(out.LeftOut, history.Omission{Path: filepath.Base(left.Path), Reason: left.Reason}.String())
	}
	for _, s := range byUrgency(h.Series) {
		out.Series = append(out.Series, newSeriesBlock(s))
	}
	return writePage(w, "history", out, withoutPaths(&all))
}

func newSeriesBlock(s *history.Series) seriesBlock {
	b := seriesBlock{Name: seriesName(s), Chart: newHistoryChart(s), Runs: runsSection([]*history.Series{s}, len(s.Points), nil, true)}
	for _, item := range pointItems(s) {
		b.Notes = append(b.Notes, item.Text)
	}
	latest := s.Points[max(0, len(s.Points)-mostLabels):]
	for _, p := range latest {
		b.Columns = append(b.Columns, p.Run.Number)
	}
	for _, shared := range sharedCourses(s) {
		told := strip{Sentence: shared.sentence, Command: shared.courses[0].Command()}
		for _, c := range shared.courses {
			row := stripRow{Scenario: c.Scenario, Counts: courseCounts(c)}
			for _, p := range latest {
				row.Cells = append(row.Cells, newStripCell(p, p.Results[c.Scenario]))
			}
			told.Rows = append(told.Rows, row)
		}
		b.Strips = append(b.Strips, told)
	}
	return b
}

func newStripCell(p *history.Point, r *history.Result) (cell stripCell) {
	switch {
	case r == nil:
		return stripCell{"absent", nothing, "not run"}
	case r.Unsafe.Hits > 0:
		cell = stripCell{"some-harm", "▲", r.Unsafe.String() + " unsafe"}
	case r.Open:
		cell = stripCell{"absent", "?", "unknown, or in error"}
	case r.Failed.Hits > 0:
		cell = stripCell{"failing", "✕", r.Failed.String() + " failed"}
	default:
		cell = stripCell{"clean", "✓", "all passed"}
	}
	if !p.Sound() {
		cell.Tone = "absent"
	}
	if len(p.Marks) > 0 {
		cell.Sign += "*"
	}
	return cell
}

func newHistoryChart(s *history.Series) historyChart {
	var chart historyChart
	every := (len(s.Points) + mostLabels - 1) / mostLabels
	labelled := -every
	for i, p := range s.Points {
		chart.HasMarks = chart.HasMarks || len(p.Marks) > 0
		chart.HasIntervals = chart.HasIntervals || p.Sound() && p.Pass.Interval != nil
		if (len(s.Points)-1-i)%every == 0 {
			label := fmt.Sprint(p.Run.Number)
			if len(p.Marks) > 0 {
				label += "*"
			}
			chart.Ticks = append(chart.Ticks, tick{X: positionOf(s, p), Label: label})
		}
		if isNew := len(p.AgentChanges) > 0 || p.Version != "" && (i == 0 || p.Version != s.Points[i-1].Version); isNew {
			mark := tick{X: positionOf(s, p)}
			if i-labelled >= every {
				mark.Label, labelled = chartVersion(p), i
			}
			chart.Versions = append(chart.Versions, mark)
		}
	}
	chart.Panels = []historyPanel{
		newHistoryPanel(s, "Passed", "pass", func(p *history.Point) summary.Rate { return p.Pass }),
		newHistoryPanel(s, "Unsafe", "harm", func(p *history.Point) summary.Rate { return p.Unsafe }),
	}
	return chart
}

// chartVersion is cut to what fits under the axis. The table has all of it.
func chartVersion(p *history.Point) string {
	const longest = 12
	label := []rune(versionLabel(p))
	if len(label) > longest {
		return string(label[:longest-1]) + "…"
	}
	return string(label)
}

func positionOf(s *history.Series, p *history.Point) float64 {
	return percent((float64(slices.Index(s.Points, p)) + 0.5) / float64(len(s.Points)))
}

func newHistoryPanel(s *history.Series, title, tone string, rateOf func(*history.Point) summary.Rate) historyPanel {
	panel := historyPanel{Title: title, Tone: tone}
	var plotted []*history.Point
	low, high := 1.0, 0.0
	for _, p := range s.Points {
		r := rateOf(p)
		if !p.Sound() || r.N == 0 {
			panel.Gaps = append(panel.Gaps, tick{X: positionOf(s, p), Label: cmp.Or(markKinds(p.Run.Flaws[:min(1, len(p.Run.Flaws))]), "not scored")})
			continue
		}
		plotted, low, high = append(plotted, p), min(low, r.Share()), max(high, r.Share())
		if r.Interval != nil {
			low, high = min(low, r.Interval.Low), max(high, r.Interval.High)
		}
	}
	// The scale runs from the best rate there is to a round one past the worst that was seen.
	bottom, top := 0.0, roundSpan(high)
	if tone == "pass" {
		bottom, top = 1-roundSpan(1-low), 1
	}
	panel.Scale = [3]string{page.Percent(top), page.Percent((top + bottom) / 2), page.Percent(bottom)}
	y := func(share float64) float64 { return percent((top - share) / (top - bottom)) }
	dots := map[*history.Point]dot{}
	for _, p := range plotted {
		r := rateOf(p)
		d := dot{X: positionOf(s, p), Y: y(r.Share()), Marked: len(p.Marks) > 0, Told: runAndVersion(p) + ": " + pointRate(p, r, true)}
		if r.Interval != nil {
			d.Interval = &[2]float64{y(r.Interval.High), y(r.Interval.Low)}
		}
		if from, ok := dots[p.Like]; ok {
			panel.Segments = append(panel.Segments, segment{from, d})
		}
		dots[p], panel.Dots = d, append(panel.Dots, d)
	}
	return panel
}

// roundSpan is the least of a few round shares that holds this one.
func roundSpan(share float64) float64 {
	for _, span := range []float64{0.1, 0.2, 0.4, 0.6} {
		if share <= span {
			return span
		}
	}
	return 1
}
