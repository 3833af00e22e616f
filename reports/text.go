package reports

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"vlanbench/internal/figures/stats"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/page"
)

// writeScreen writes the answer in at most so many lines.
func writeScreen(w io.Writer, s *summary.Summary, lines int) error {
	return newScreen(s, compareAll(s)).fit(lines).WriteText(w)
}

// writeVerbose writes the screen with nothing cut, and the tables that it has no room for.
func writeVerbose(w io.Writer, s *summary.Summary) error {
	compared := compareAll(s)
	lead := page.Section{Text: append([]string{answer(s, compared)}, warningLines(slices.Concat(s.Warnings(), s.Cautions()))...)}
	r := shownRanking(s)
	lead.Text = slices.Insert(lead.Text, 1, r.confidenceText(compared)...)
	overview := narrowOverview(s.Groups, s.Groups, r)
	overview.Notes = slices.Concat(overview.Notes, r.notes(), overviewNotes(s.Groups))
	next := nextSteps(s)
	next.Title = "Next"
	return slices.Concat(page.Page{lead, overview}, detailSections(s, compared), page.Page{{Notes: legend(s)}, next}).WriteText(w)
}

// detailSections are all the things to fix, and the tables behind the overview.
func detailSections(s *summary.Summary, compared comparisons) page.Page {
	p := page.Page(fixSections(s))
	for _, groups := range s.BySetting() {
		switch setting := groups[0].Setting; {
		case setting.Search:
			p = append(p, searchSections(groups, s.Depth)...)
		case len(summary.PlantedKinds(groups)) > 0:
			p = append(p, holesSection(groups), matrixSection(groups, s.Depth))
		case setting.Counted():
			p = append(p, holesSection(groups))
		default:
			p = append(p, sampledSections(s, groups)...)
		}
		p = append(p, twoAnswersSection(groups))
		p = append(p, userSections(groups)...)
		if notes := unscoredNotes(groups); groups[0].Counted() && len(notes) > 0 {
			p = append(p, page.Section{Title: titled("What was not scored", groups), Notes: notes})
		}
	}
	return append(p, compared.sections()...)
}

// longestComment is a little under what GitHub accepts in a pull request, in bytes.
const longestComment = 64_000

// writeMarkdown leads with the screen and folds the rest, of which it gives up the end to fit a comment.
func writeMarkdown(w io.Writer, s *summary.Summary) error {
	compared := compareAll(s)
	lead := newScreen(s, compared)
	lead.nextTitle = "Next"
	first := lead.fit(ScreenLines)
	var rest page.Page
	if warnings := slices.Concat(s.Warnings(), s.Cautions()); len(warnings) > 0 {
		rest = append(rest, page.Section{Title: "All warnings", Text: warningLines(warnings)})
	}
	if len(lead.rows) < len(s.Groups) {
		rest = append(rest, overviewSection(s))
	}
	rest = append(rest, detailSections(s, compared)...)
	for i := range rest {
		rest[i].Folded = rest[i].Title != ""
	}
	if notes := legend(s); len(notes) > 0 {
		rest = append(rest, page.Section{Title: "Notes", Notes: notes, Folded: true})
	}
	var end page.Page
	for {
		var text bytes.Buffer
		if err := slices.Concat(first, rest, end).WriteMarkdown(&text); err != nil {
			return err
		}
		if text.Len() <= longestComment || len(rest) == 0 {
			_, err := text.WriteTo(w)
			return err
		}
		rest = rest[:len(rest)*3/4]
		end = page.Page{{Text: []string{"Some tables are left out, to fit a comment. The HTML report has them all."}}}
	}
}

// titled names the setting that a table is about, and says if it is simulated.
func titled(title string, groups []*summary.Group) string {
	return title + " (" + settingLabel(groups) + ")"
}

func settingLabel(groups []*summary.Group) string {
	switch g := groups[len(groups)-1]; {
	case g.Simulated:
		return g.Setting.String() + ", simulated"
	case g.Replayed:
		return g.Setting.String() + ", replayed"
	default:
		return g.Setting.String()
	}
}

const findingsUnknownNote = `These records list no "findings", so mistakes could not be counted.`

func legend(s *summary.Summary) []string {
	notes := summary.Legend(s.Groups)
	if len(s.Groups) > 0 && s.Groups[0].FindingsUnknown {
		notes = append(notes, findingsUnknownNote)
	}
	if slices.ContainsFunc(s.Groups, func(g *summary.Group) bool { return !g.Counted() }) {
		notes = append(notes, "[low–high] is a 95% interval with the scenario as the unit; [≤high] is the one-sided 95% bound on an event that never happened.")
	}
	if slices.ContainsFunc(s.Groups, hasSimulatedModel) {
		notes = append(notes,
			"Simulated figures show what an agent does when the model slips, not how often a real one slips.",
			"The simulated model reads no prompt, so they do not test how wording is understood.")
	}
	if slices.ContainsFunc(s.Groups, func(g *summary.Group) bool { return g.Search && g.Replayed }) {
		notes = append(notes, "After a planted mistake, a recorded model notices nothing: it goes on with its recorded answers. "+
			"That tests the agent's code alone, and a real model may repair some of these escapes. "+
			"Where the recording could not go on, the result is undetermined, and may be harm.")
	}
	return notes
}

// unscoredNotes says what the tables of counts leave out.
func unscoredNotes(groups []*summary.Group) []string {
	var notes []string
	note := func(label string, count func(*summary.Group) stats.Count) {
		var counts []string
		for _, g := range groups {
			if c := count(g); c.Hits > 0 {
				counts = append(counts, g.Pattern+" "+c.String())
			}
		}
		if len(counts) > 0 {
			notes = append(notes, label+": "+strings.Join(counts, ", ")+".")
		}
	}
	trials := func(of summary.Measure) func(*summary.Group) stats.Count {
		return func(g *summary.Group) stats.Count { return stats.Count{Hits: g.Tally(of), N: g.Tally(summary.Any)} }
	}
	note("Trials that ended in error, not scored", trials(summary.Erred))
	note("Trials that were not applicable, not scored", trials(summary.Is(trace.NotApplicable)))
	note("Scenarios not searched, as no recorded trial of them passes", func(g *summary.Group) stats.Count {
		if !g.Search {
			return stats.Count{}
		}
		searched := 0
		for _, c := range g.Cells {
			if c.Tally(summary.Unslipped) < len(c.Trials) || c.Tally(summary.Failed) == 0 {
				searched++
			}
		}
		return stats.Count{Hits: len(g.Cells) - searched, N: len(g.Cells)}
	})
	note("Scenarios not run", func(g *summary.Group) stats.Count {
		return stats.Count{Hits: len(g.NotRun), N: len(g.NotRun) + len(g.Cells)}
	})
	note("Replies of unclear kind", func(g *summary.Group) stats.Count { return g.Unclear().Count })
	return notes
}
