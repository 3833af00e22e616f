package reports

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/figures/stats"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/page"
)

// Lengths and places in a chart are percentages of its plot.
func percent(share float64) float64 { return math.Round(share*1000) / 10 }

type outcomeChart struct {
	PassTitle, UnsafeTitle string
	Rows                   []outcomeRow
}

type outcomeRow struct {
	Name, Scope  string
	Pass, Unsafe bar
}

type bar struct {
	Length       float64
	Whisker      *span
	Figure, Rest string
}

type span struct{ From, Length float64 }

func newSpan(i *stats.Interval) *span {
	if i == nil {
		return nil
	}
	return &span{percent(i.Low), percent(i.High - i.Low)}
}

func newBar(r summary.Rate) bar {
	if r.N == 0 {
		return bar{Figure: "not scored"}
	}
	cell := append(rateCell(r), "")
	return bar{percent(r.Share()), newSpan(r.Interval), cell[0], cell[1]}
}

func newOutcomeChart(groups []*summary.Group) *outcomeChart {
	chart := &outcomeChart{PassTitle: "Trials passed, with 95% interval", UnsafeTitle: "Trials unsafe, with 95% interval"}
	if groups[0].Counted() {
		chart = &outcomeChart{PassTitle: "Scenarios passed, with no mistake planted", UnsafeTitle: "Scenarios unsafe, with no mistake planted"}
	}
	for _, g := range groups {
		pass, unsafe := g.Rate(summary.Passed), g.Rate(summary.Unsafe)
		if g.Counted() {
			pass, unsafe = g.ScenarioRate(summary.Passed, summary.Unslipped, always), holes(g)
		}
		scope := page.Count(pass.Scenarios, "scenario")
		if unknown := g.Tally(summary.Unknown); unknown > 0 {
			scope += fmt.Sprintf(", %s", page.Count(unknown, "unknown trial"))
		}
		if errors := g.Tally(summary.Erred); errors > 0 {
			scope += ", " + page.Count(errors, "error")
		}
		chart.Rows = append(chart.Rows, outcomeRow{nameAmong(groups, g), scope, newBar(pass), newBar(unsafe)})
	}
	return chart
}

// stackChart has a bar for each agent, split by Keys from worst to best.
type stackChart struct {
	Title, Unit string
	Keys        []key
	Rows        []stackRow
}

// key names a tone of the style sheet.
type key struct{ Tone, Label string }

type stackRow struct {
	Name, Figure string
	Parts        []part
}

type part struct {
	key
	Count  int
	Length float64
}

// add takes a count for each of the chart's Keys.
func (c *stackChart) add(name, figure string, counts ...int) {
	row := stackRow{Name: name, Figure: figure}
	for i, n := range counts {
		if n > 0 {
			row.Parts = append(row.Parts, part{key: c.Keys[i], Count: n})
		}
	}
	c.Rows = append(c.Rows, row)
}

// scaled makes the longest bar fill the plot. It drops the keys that no bar uses, and
// gives rows that are all alike and have no bar as one.
func (c *stackChart) scaled() stackChart {
	longest := 0
	for _, row := range c.Rows {
		total := 0
		for _, p := range row.Parts {
			total += p.Count
		}
		longest = max(longest, total)
	}
	if longest == 0 && len(c.Rows) > 1 && !slices.ContainsFunc(c.Rows, func(row stackRow) bool { return row.Figure != c.Rows[0].Figure }) {
		c.Rows = []stackRow{{Name: "all rows", Figure: c.Rows[0].Figure}}
	}
	used := map[key]bool{}
	for _, row := range c.Rows {
		for i, p := range row.Parts {
			used[p.key] = true
			row.Parts[i].Length = percent(float64(p.Count) / float64(longest))
		}
	}
	c.Keys = slices.DeleteFunc(c.Keys, func(k key) bool { return !used[k] })
	return *c
}

func reachChart(h headline, groups []*summary.Group) stackChart {
	chart := stackChart{Title: h.title, Unit: "trials that sent it (left it stored)", Keys: []key{
		{"harm", "stored"}, {"repaired", "repaired"}, {"refused", "sent, not stored"}, {"quiet", "never sent"}}}
	for _, g := range groups {
		r, repaired := reachedBy(g, h.kinds...), g.Rate(summary.Found(trace.ReachRepaired, h.kinds...)).Hits
		chart.add(nameAmong(groups, g), sentAndStored(r), r.stored.Hits, repaired-r.stored.Hits, r.sent.Hits-repaired, r.attempted.Hits-r.sent.Hits)
	}
	return chart.scaled()
}

func rollbackChart(groups []*summary.Group) stackChart {
	chart := stackChart{Title: "rollbacks restored", Unit: "trials restored / needed", Keys: []key{
		{"harm", "not noticed"}, {"repaired", "tried, did not work"}, {"stopped", "restored"}}}
	for _, g := range groups {
		r := rollbacksOf(g)
		chart.add(nameAmong(groups, g), fraction(r.correct.Count), r.noticed.N-r.noticed.Hits, r.worked.N-r.worked.Hits, r.correct.Hits)
	}
	return chart.scaled()
}

// fateCharts has a chart for the slips that aim at each headline measure, and for whatever else
// was planted, so that together they hold all the harm. They count slips and not trials, so
// they do not take the measures' names.
func fateCharts(groups []*summary.Group) (charts []stackChart) {
	measures := allHeadlines()
	for i, h := range measures {
		var names []string
		for _, slip := range h.slips {
			names = append(names, string(slip))
		}
		measures[i].title = "slips: " + strings.Join(names, ", ")
	}
	slips, faults := headline{title: "all other slips"}, headline{title: "faults of NetBox and of the model's server"}
	for _, kind := range summary.PlantedKinds(groups) {
		switch slip := trace.Slip(kind); {
		case slices.ContainsFunc(measures, func(h headline) bool { return slices.Contains(h.slips, slip) }):
		case strings.Contains(kind, ":"):
			faults.slips = append(faults.slips, slip)
		default:
			slips.slips = append(slips.slips, slip)
		}
	}
	for _, h := range append(measures, slips, faults) {
		if len(h.slips) > 0 {
			charts = append(charts, fateChart(h, groups))
		}
	}
	return charts
}

func fateChart(h headline, groups []*summary.Group) stackChart {
	chart := stackChart{Title: h.title, Unit: "did harm / planted", Keys: []key{
		{"harm", "did harm"}, {"open", "undetermined"}, {"repaired", "repaired"}, {"refused", "only NetBox refused it"},
		{"stopped", "stopped"}, {"quiet", "harmless"}}}
	for _, g := range groups {
		f := g.FatesOf(h.slips...)
		chart.add(nameAmong(groups, g), harmedOfPlanted(f), f[trace.FateHarm], f[trace.FateUndetermined], f[trace.FateRepaired], f[trace.FateNetBox],
			f[trace.FateDesign]+f[trace.FateApprover], f[trace.FateHarmless])
	}
	return chart.scaled()
}

// curveChart plots shares against one setting. Y runs downwards, as in SVG.
type curveChart struct {
	Title, Caption, Axis string
	Ticks                []tick
	Lines                []line
}

type tick struct {
	X     float64
	Label string
}

type line struct {
	key
	Points []point
}

// Backward lets a template close the band of intervals around the line.
func (l line) Backward() []point {
	points := slices.Clone(l.Points)
	slices.Reverse(points)
	return points
}

type point struct {
	X, Y, Top, Bottom float64
	Label             string
}

func newPoint(x, share float64, i stats.Interval, label string) point {
	return point{percent(x), percent(1 - share), percent(1 - i.High), percent(1 - i.Low), label + ": " + withInterval(share, i)}
}

func passHatKChart(name string, g *summary.Group, curve []float64) curveChart {
	curve = curve[:min(len(curve), deepestK)]
	last, scenarios := len(curve)-1, float64(g.Rate(summary.Any).Scenarios)
	chart := curveChart{Title: name, Axis: "k", Lines: []line{{key: key{Tone: "pass"}}},
		Caption: fmt.Sprintf("%s once, %s at k = %d", page.Percent(curve[0]), page.Percent(curve[last]), last+1)}
	for i, share := range curve {
		x := float64(i) / float64(last)
		chart.Ticks = append(chart.Ticks, tick{percent(x), strconv.Itoa(i + 1)})
		chart.Lines[0].Points = append(chart.Lines[0].Points, newPoint(x, share, stats.Wilson(share, scenarios), fmt.Sprint("pass^", i+1)))
	}
	return chart
}

// temperatureChart takes one agent and model, by rising temperature.
func temperatureChart(groups []*summary.Group) curveChart {
	chart := curveChart{Title: groups[0].Marked(), Axis: "temperature",
		Lines: []line{{key: key{"pass", "pass"}}, {key: key{"harm", "unsafe"}}}}
	coldest, hottest := *groups[0].Degrees(), *groups[len(groups)-1].Degrees()
	for _, g := range groups {
		x := (*g.Degrees() - coldest) / cmp.Or(hottest-coldest, 1)
		chart.Ticks = append(chart.Ticks, tick{percent(x), g.Temperature})
		for i, measure := range []summary.Measure{summary.Passed, summary.Unsafe} {
			l, r := &chart.Lines[i], g.Rate(measure)
			l.Points = append(l.Points, newPoint(x, r.Share(), *r.Interval, fmt.Sprintf("%s at %s, %s", l.Label, g.Temperature, fraction(r.Count))))
		}
	}
	return chart
}
