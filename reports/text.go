package reports

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"vlanbench/internal/figures/stats"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/page"
)

const realModelCommand = "bench run --model ollama:qwen2.5:72b --temperature 0 --tags smoke"

// textPage is the table and, with the details that can be folded away, the
// Markdown report.
func textPage(s *summary.Summary, details bool) page.Page {
	compared := compareAll(s)
	p := page.Page{{Text: []string{answer(s, compared)}}}
	for _, warning := range slices.Concat(s.Warnings(), s.Cautions()) {
		p[0].Text = append(p[0].Text, "Warning: "+warning+".")
	}
	p = append(p, fixSections(s)...)
	for _, groups := range s.BySetting() {
		switch setting := groups[0].Setting; {
		case setting.Search:
			p = append(p, searchSections(groups, s.Depth, details)...)
		case fatesUnknown(groups):
			p = append(p, holesSection(groups), outcomeSection(groups), headlineSection(groups))
		case setting.Planted():
			p = append(p, holesSection(groups), slipsSection(groups))
		case setting.Counted():
			p = append(p, holesSection(groups), headlineSection(groups))
		default:
			p = append(p, sampledSections(s, groups)...)
		}
		p = append(p, twoAnswersSection(groups))
		p = append(p, userSections(groups)...)
		if groups[0].Counted() {
			p = append(p, page.Section{Notes: unscoredNotes(groups)})
		}
	}
	p = append(p, compared.sections()...)
	p = append(p, page.Section{Notes: legend(s)}, nextSteps(s))
	return p
}

// longestComment is a little under what GitHub accepts in a pull request, in bytes.
const longestComment = 64_000

// writeMarkdown gives up first the folded details, then the last tables, to fit a comment.
func writeMarkdown(w io.Writer, s *summary.Summary) error {
	p := textPage(s, true)
	const kept = 2 // the legend and the next steps
	body, end := p[:len(p)-kept], slices.Clone(p[len(p)-kept:])
	for {
		var text bytes.Buffer
		if err := slices.Concat(body, end).WriteMarkdown(&text); err != nil {
			return err
		}
		if text.Len() <= longestComment || len(body) == 1 {
			_, err := text.WriteTo(w)
			return err
		}
		if unfolded := slices.DeleteFunc(slices.Clone(body), func(s page.Section) bool { return s.Folded }); len(unfolded) < len(body) {
			body = unfolded
		} else {
			body = body[:max(len(body)*3/4, 1)]
		}
		end[0].Text = []string{"Some tables are left out, to fit a comment. The HTML report has them all."}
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

func legend(s *summary.Summary) []string {
	notes := summary.Legend(s.Groups)
	if len(s.Groups) > 0 && s.Groups[0].FindingsUnknown {
		notes = append(notes, `These records list no "findings", so mistakes could not be counted.`)
	}
	if slices.ContainsFunc(s.Groups, func(g *summary.Group) bool { return !g.Counted() }) {
		notes = append(notes, "[low–high] is a 95% interval with the scenario as the unit; [≤high] is the one-sided 95% bound on an event that never happened.")
	}
	if slices.ContainsFunc(s.Groups, hasSimulatedModel) {
		notes = append(notes,
			"Simulated figures show what a design does when the model slips, not how often a real one slips.",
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

func nextSteps(s *summary.Summary) page.Section {
	var items []page.Item
	if worst := s.Worst(); worst != nil {
		items = append(items, page.Item{
			Text:    fmt.Sprintf("The worst trial is %s on %s (%s): %s", worst.Pattern, worst.Scenario, worst.Shown(), clip(worst.Why())),
			Command: worst.Command(), Trial: worst.Link(),
		})
	}
	if len(s.Groups) > 0 && !slices.ContainsFunc(s.Groups, func(g *summary.Group) bool { return !g.Simulated }) {
		items = append(items, page.Item{Text: "To measure a real model:", Command: realModelCommand})
	}
	return page.Section{Items: items}
}
