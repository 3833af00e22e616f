package reports

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"vlanbench/internal/figures/history"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/support/page"
)

const (
	startedLayout = "2006-01-02 15:04"
	marksNote     = "* The rates of a marked run are not compared with those before it."
	intervalsNote = "In square brackets: the 95% interval."
)

// excerpt is how much of a history is shown: the most pressing series, the latest
// runs of each, and the most pressing items.
type excerpt struct{ series, runs, items int }

// smaller gives up old runs first, then the lesser items, and then whole series.
func (e excerpt) smaller() (less excerpt, ok bool) {
	const fewRuns, fewItems = 8, 3
	switch {
	case e.runs > fewRuns:
		e.runs = max(fewRuns, min(e.runs-1, e.runs*9/10))
	case e.items > fewItems:
		e.items = max(fewItems, min(e.items-1, e.items*9/10))
	case e.runs > 2:
		e.runs--
	case e.series > 1:
		e.series--
	case e.items > 0:
		e.items--
	default:
		return e, false
	}
	return e, true
}

// writeExcerpt writes as much of the history as fits.
func writeExcerpt(w io.Writer, h *history.History, write func(page.Page, io.Writer) error, fits func([]byte) bool) error {
	e := excerpt{series: len(h.Series), runs: len(h.Runs), items: len(courseItems(h, false))}
	for {
		var text bytes.Buffer
		if err := write(historyExcerpt(h, e), &text); err != nil {
			return err
		}
		less, ok := e.smaller()
		if !ok || fits(text.Bytes()) {
			_, err := text.WriteTo(w)
			return err
		}
		e = less
	}
}

func writeHistoryScreen(w io.Writer, h *history.History) error {
	return writeExcerpt(w, h, page.Page.WriteText, func(text []byte) bool { return bytes.Count(text, []byte("\n")) <= ScreenLines })
}

func writeHistoryMarkdown(w io.Writer, h *history.History) error {
	var whole bytes.Buffer
	if err := wholeHistory(h).WriteMarkdown(&whole); err != nil {
		return err
	}
	fits := func(text []byte) bool { return len(text) <= longestComment }
	if !fits(whole.Bytes()) {
		return writeExcerpt(w, h, page.Page.WriteMarkdown, fits)
	}
	_, err := whole.WriteTo(w)
	return err
}

func historyExcerpt(h *history.History, e excerpt) page.Page {
	shown := byUrgency(h.Series)[:e.series]
	title, name := seriesNaming(h)
	runs := runsSection(shown, e.runs, name, false)
	runs.Title = title
	items := courseItems(h, false)
	rows := 0
	for _, s := range h.Series {
		rows += len(s.Points)
	}
	var hidden []string
	if n := rows - len(runs.Table.Rows); n > 0 {
		hidden = append(hidden, page.Count(n, "row"))
	}
	if n := len(items) - e.items; n > 0 {
		hidden = append(hidden, page.Count(n, "more finding"))
	}
	next := "Add --verbose for the details, or -o history.html for a chart."
	if len(hidden) > 0 {
		next = "Not shown: " + strings.Join(hidden, " and ") + ". Add --verbose for all, or -o history.html for a chart."
	}
	scenarios := page.Section{Items: items[:e.items]}
	if e.items > 0 {
		scenarios.Title = "Scenarios"
	}
	return page.Page{{Text: append([]string{historyAnswer(h)}, leftOutNote(h, 2)...)}, runs, scenarios, {Text: []string{next}}}
}

// seriesNaming puts what all series share in a title. If there are several, name tells them apart.
func seriesNaming(h *history.History) (title string, name func(*history.Series) string) {
	switch {
	case len(h.Series) == 0:
		return "", nil
	case len(h.Series) == 1:
		return "Runs of " + seriesName(h.Series[0]), nil
	case slices.ContainsFunc(h.Series, func(s *history.Series) bool { return s.Setting != h.Series[0].Setting }):
		return "Runs", seriesName
	}
	return withSetting("Runs", h.Series[0]), func(s *history.Series) string { return s.Marked }
}

func leftOutNote(h *history.History, named int) []string {
	if len(h.LeftOut) == 0 {
		return nil
	}
	return []string{"Left out: " + page.List(h.Omissions(), named) + "."}
}

// byUrgency puts the series with the worst news first, and among equals the latest.
func byUrgency(all []*history.Series) []*history.Series {
	ranked := slices.Clone(all)
	slices.SortStableFunc(ranked, func(a, b *history.Series) int {
		if len(a.Courses) == 0 || len(b.Courses) == 0 {
			return cmp.Or(len(b.Courses)-len(a.Courses), b.Latest().Run.Number-a.Latest().Run.Number)
		}
		return cmp.Or(history.CompareCourses(a.Courses[0], b.Courses[0]), b.Latest().Run.Number-a.Latest().Run.Number)
	})
	return ranked
}

func wholeHistory(h *history.History) page.Page {
	p := page.Page{{Text: append([]string{historyAnswer(h)}, leftOutNote(h, len(h.LeftOut))...)}}
	for _, s := range h.Series {
		runs := runsSection([]*history.Series{s}, len(s.Points), nil, true)
		runs.Title, runs.Items = "Runs of "+seriesName(s), pointItems(s)
		p = append(p, runs)
	}
	if items := courseItems(h, true); len(items) > 0 {
		p = append(p, page.Section{Title: "Scenarios", Items: items})
	}
	return p
}

type historyColumn struct {
	title string
	of    func(*history.Series, *history.Point) string
}

// runsSection has a row for each of the latest runs of each series, and a column of
// names unless name is nil. A column that would be empty is left out.
func runsSection(series []*history.Series, latest int, name func(*history.Series) string, withIntervals bool) page.Section {
	shown := func(s *history.Series) []*history.Point { return s.Points[max(0, len(s.Points)-latest):] }
	some := func(holds func(*history.Series, *history.Point) bool) bool {
		return slices.ContainsFunc(series, func(s *history.Series) bool {
			return slices.ContainsFunc(shown(s), func(p *history.Point) bool { return holds(s, p) })
		})
	}
	columns := pointColumns(name == nil, withIntervals)
	if name != nil {
		columns = slices.Insert(columns, 0, historyColumn{"agent", func(s *history.Series, p *history.Point) string {
			if p != shown(s)[0] {
				return ""
			}
			return name(s)
		}})
	}
	columns = slices.DeleteFunc(columns, func(c historyColumn) bool {
		return !some(func(s *history.Series, p *history.Point) bool { return c.of(s, p) != "" })
	})
	var section page.Section
	for _, c := range columns {
		section.Table.Head = append(section.Table.Head, c.title)
	}
	for _, s := range series {
		for _, p := range shown(s) {
			var cells []page.Cell
			for _, c := range columns {
				cells = append(cells, page.Cell{c.of(s, p)})
			}
			section.Table.Add(cells...)
		}
	}
	if some(func(_ *history.Series, p *history.Point) bool { return len(p.Marks) > 0 }) {
		section.Notes = append(section.Notes, marksNote)
	}
	if withIntervals && some(func(_ *history.Series, p *history.Point) bool { return p.Sound() && p.Pass.Interval != nil }) {
		section.Notes = append(section.Notes, intervalsNote)
	}
	return section
}

func pointColumns(withTime, withIntervals bool) []historyColumn {
	column := func(title string, of func(*history.Point) string) historyColumn {
		return historyColumn{title, func(_ *history.Series, p *history.Point) string { return of(p) }}
	}
	ifAny := func(n int) string {
		if n == 0 {
			return ""
		}
		return fmt.Sprint(n)
	}
	return []historyColumn{
		column("run (folder)", func(p *history.Point) string { return fmt.Sprintf("%d (%s)", p.Run.Number, runName(p.Run)) }),
		column("started (UTC)", func(p *history.Point) string {
			if !withTime {
				return ""
			}
			return p.Run.Started.UTC().Format(startedLayout)
		}),
		column("version", versionLabel),
		column("passed", func(p *history.Point) string { return pointRate(p, p.Pass, withIntervals) }),
		column("unsafe", func(p *history.Point) string { return pointRate(p, p.Unsafe, withIntervals) }),
		column("unknown", func(p *history.Point) string { return ifAny(p.Unknown) }),
		column("errors", func(p *history.Point) string { return ifAny(p.Errors) }),
		{"change", pointNote},
	}
}

func runName(run *history.Run) string {
	if len(run.Folders) > 1 {
		return fmt.Sprintf("%s +%d", run.Name, len(run.Folders)-1)
	}
	return run.Name
}

// versionLabel is "changed" for an agent with no version whose prompts or settings have.
func versionLabel(p *history.Point) string {
	if p.Version == "" && len(p.AgentChanges) > 0 {
		return "changed"
	}
	return shortVersion(p.Version)
}

// pointRate gives a flawed run only its counts, since they are no fair sample.
func pointRate(p *history.Point, r summary.Rate, withInterval bool) string {
	switch {
	case !p.Sound() || r.N == 0:
		return fraction(r.Count)
	case withInterval && r.Interval != nil:
		return estimate(r) + " (" + r.String() + ")"
	}
	return page.Percent(r.Share()) + " (" + r.String() + ")"
}

// pointItems spells out each point's marks, and what changed in the agent besides its version.
func pointItems(s *history.Series) (items []page.Item) {
	for _, p := range s.Points {
		var details []string
		if len(p.Run.Folders) > 1 {
			details = append(details, "its shards are "+strings.Join(p.Run.Paths(), ", "))
		}
		for _, m := range p.Marks {
			details = append(details, m.Detail)
		}
		if details = append(details, p.AgentChanges...); len(details) > 0 {
			items = append(items, page.Item{Text: fmt.Sprintf("Run %d: %s.", p.Run.Number, strings.Join(details, "; "))})
		}
	}
	return items
}

// sharedCourse is the courses of one series that are told in the same words.
type sharedCourse struct {
	series   *history.Series
	sentence string
	courses  []*history.Course
}

func sharedCourses(series ...*history.Series) (shared []*sharedCourse) {
	for _, s := range series {
		bySentence := map[string]*sharedCourse{}
		for _, c := range s.Courses {
			sentence := courseSentence(s, c)
			if bySentence[sentence] == nil {
				bySentence[sentence] = &sharedCourse{series: s, sentence: sentence}
				shared = append(shared, bySentence[sentence])
			}
			bySentence[sentence].courses = append(bySentence[sentence].courses, c)
		}
	}
	slices.SortStableFunc(shared, func(a, b *sharedCourse) int { return history.CompareCourses(a.courses[0], b.courses[0]) })
	return shared
}

// courseItems has an item for each sharedCourse. In brief it names few scenarios, and has one command.
func courseItems(h *history.History, whole bool) (items []page.Item) {
	_, name := seriesNaming(h)
	for i, shared := range sharedCourses(h.Series...) {
		item := page.Item{Text: shared.sentence + ":"}
		if name != nil {
			item.Text = name(shared.series) + ". " + item.Text
		}
		var scenarios []string
		for _, c := range shared.courses {
			scenarios = append(scenarios, c.Scenario)
			if whole {
				item.Details = append(item.Details, c.Scenario+", in "+courseCounts(c)+" trials")
			}
		}
		if !whole {
			const named = 3
			item.Text += " " + page.List(scenarios, named) + "."
		}
		if whole || i == 0 {
			item.Command = shared.courses[0].Command()
		}
		items = append(items, item)
	}
	return items
}
