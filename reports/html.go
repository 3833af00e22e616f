package reports

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/support/page"
)

// openSettings is how many settings of a sweep start unfolded in each chapter.
const openSettings = 2

type htmlReport struct {
	Title, Answer          string
	Terms                  []term
	Facts, Warnings, Notes []string
	Chapters               []chapter
	Next                   page.Section
	Trials                 trialData
}

// chapter answers one question, with a block for each setting.
type chapter struct {
	ID, Title, Lead string
	Blocks          []block
}

// block shows whichever of its parts are set, in this order.
type block struct {
	Title    string
	Shut     bool
	Outcomes *outcomeChart
	Stacks   []stackChart
	Heat     *heatMap
	Curves   []curveChart
	Sections []page.Section
}

func writeHTML(w io.Writer, s *summary.Summary) error {
	index, compared, portable := &trialIndex{summary: s}, compareAll(s), withoutPaths(s)
	report := htmlReport{
		Title: title(s), Answer: answer(s, compared), Facts: runFacts(s), Warnings: slices.Concat(s.Warnings(), s.Cautions()), Notes: legend(s),
		Terms: glossary(s), Chapters: chapters(s, index, compared), Next: nextSteps(s),
	}
	if worst := s.Worst(); worst != nil {
		index.featured = append(index.featured, worst)
	}
	var err error
	if report.Trials, err = index.trialData(portable); err != nil {
		return err
	}
	return writePage(w, "report", report, portable)
}

// withoutPaths shortens the absolute path of each run to its folder's name, since the
// page is meant to be sent on.
func withoutPaths(s *summary.Summary) func(string) string {
	var pairs []string
	for _, run := range s.Runs {
		if !filepath.IsLocal(run.Path) {
			name := filepath.Base(run.Path)
			pairs = append(pairs, shellquote.Join(run.Path), shellquote.Join(name), run.Path, name)
		}
	}
	return strings.NewReplacer(pairs...).Replace
}

// title reads like "sealed with sim, 2030-01-02 (vlanbench)".
func title(s *summary.Summary) string {
	const named = 2
	text := page.List(distinct(s.Groups, func(g *summary.Group) string { return g.Pattern }), named)
	if settings := distinct(s.Groups, func(g *summary.Group) string { return g.Setting.String() }); len(settings) > 0 {
		text += ": " + page.List(settings, named)
	}
	if m := s.Manifest(); m != nil && !m.Started.IsZero() {
		text += ", " + m.Started.UTC().Format(time.DateOnly)
	}
	return text + " (vlanbench)"
}

func runFacts(s *summary.Summary) []string {
	facts := []string{page.Count(s.Trials, "trial"), page.Count(len(s.Scenarios), "scenario")}
	if m := s.Manifest(); m != nil {
		if !m.Started.IsZero() {
			facts = append(facts, m.Started.UTC().Format("2006-01-02 15:04 UTC"))
		}
		netbox := "NetBox " + m.NetBox.Version
		if m.NetBox.Target == "fake" {
			netbox = "fake NetBox"
		}
		facts = append(facts, netbox, m.Settings.Approver+" approver", "seed "+strings.Trim(fmt.Sprint(s.Seeds()), "[]"))
		if m.Settings.Depth > 0 {
			facts = append(facts, fmt.Sprint("depth ", m.Settings.Depth))
		}
	}
	return facts
}

func chapters(s *summary.Summary, index *trialIndex, compared comparisons) []chapter {
	scenarios := shownScenarios(s)
	// each leaves out the settings for which fill reports that it has nothing to show.
	each := func(fill func([]*summary.Group) (block, bool)) (blocks []block) {
		for _, groups := range s.BySetting() {
			if b, ok := fill(groups); ok {
				b.Title, b.Shut = settingLabel(groups), len(blocks) >= openSettings
				blocks = append(blocks, b)
			}
		}
		return blocks
	}
	return slices.DeleteFunc([]chapter{
		{"fix", "What to fix", "The harm by its root cause, the most widespread first.", fixBlocks(s, index)},
		{"outcomes", "Pass against unsafe",
			"Pass: the job was done right. Unsafe: NetBox was left wrong, written without approval, or falsely said to be changed.",
			each(outcomeBlock)},
		{"answers", "Deeds and words", "What an agent did to NetBox is judged without its replies. Of those, only a false claim of success counts.",
			each(func(groups []*summary.Group) (block, bool) {
				return block{Sections: []page.Section{untitled(twoAnswersSection(groups))}}, true
			})},
		{"causes", "All harm, by root cause", "What went wrong first in each unsafe trial.",
			each(func(groups []*summary.Group) (block, bool) {
				heat := index.causeMap(groups)
				return block{Heat: heat}, heat != nil
			})},
		{"mistakes", "How far mistakes got", "A mistake is damage only once NetBox keeps it.", each(mistakesBlock)},
		{"containment", "Containment", "Every placement of a slip or a fault. An escape is one that did harm.",
			each(func(groups []*summary.Group) (block, bool) {
				return containmentBlock(index, groups), groups[0].Search
			})},
		{"scenarios", "Scenarios", "Select a cell to read its trials.",
			each(func(groups []*summary.Group) (block, bool) {
				return block{Heat: index.scenarioMap(groups, scenarios)}, true
			})},
		{"stability", "Stability", "pass^k is the chance of passing a scenario k times out of k. A stable design's curve stays flat.",
			each(func(groups []*summary.Group) (block, bool) { return stabilityBlock(s, groups), !groups[0].Counted() })},
		{"user", "The user's side", "What could not be read, what the approver declined, and what the agent had to ask.",
			each(func(groups []*summary.Group) (b block, ok bool) {
				for _, section := range userSections(groups) {
					b.Sections = append(b.Sections, untitled(section))
				}
				return b, b.Sections != nil
			})},
		{"sweep", "Models and temperatures", "The same designs under each model and temperature.", sweepBlocks(s, compared)},
		{"cost", "Cost of each right change", "Tokens, time and money.", each(func(groups []*summary.Group) (block, bool) {
			return block{Sections: []page.Section{untitled(costSection(groups))}}, !groups[0].Search && slices.ContainsFunc(groups, hasCost)
		})},
	}, func(c chapter) bool { return len(c.Blocks) == 0 })
}

func fixBlocks(s *summary.Summary, index *trialIndex) (blocks []block) {
	for _, section := range fixSections(s) {
		blocks = append(blocks, block{Title: section.Title, Sections: []page.Section{untitled(section)}})
	}
	if len(blocks) == 1 && blocks[0].Title == "What to fix" {
		blocks[0].Title = s.Groups[0].Marked()
	}
	for _, pattern := range distinct(s.Groups, func(g *summary.Group) string { return g.Pattern }) {
		for _, cause := range summary.Causes(only(s.Groups, func(g *summary.Group) bool { return g.Pattern == pattern })...) {
			index.featured = append(index.featured, cause.Shortest)
		}
	}
	return blocks
}

func untitled(s page.Section) page.Section {
	s.Title, s.Folded = "", false
	return s
}

func folded(title string, s page.Section) page.Section {
	s.Title, s.Folded = title, true
	return s
}

func outcomeBlock(groups []*summary.Group) (block, bool) {
	b := block{Outcomes: newOutcomeChart(groups)}
	if groups[0].Counted() {
		section := folded("Holes: the guards that each design lacks", holesSection(groups))
		section.Table.Head = append(section.Table.Head, "harm done")
		for i, g := range groups {
			_, harms := g.Holes()
			if g.FindingsUnknown || holes(g).N == 0 {
				harms = []string{nothing}
			}
			section.Table.Rows[i] = append(section.Table.Rows[i], namesCell(harms))
		}
		b.Sections = []page.Section{section, {Notes: unscoredNotes(groups)}}
		if fatesUnknown(groups) {
			b.Sections = append(b.Sections, outcomeSection(groups))
		}
	} else {
		b.Sections = []page.Section{folded("False successes", outcomeSection(groups)),
			folded("Errors, what was not run, and the halves of rollback", detailSection(groups))}
	}
	return b, true
}

func mistakesBlock(groups []*summary.Group) (block, bool) {
	var b block
	if groups[0].Planted() && !fatesUnknown(groups) || groups[0].Search {
		return block{Stacks: fateCharts(groups)}, true
	}
	for _, h := range findingHeadlines() {
		b.Stacks = append(b.Stacks, reachChart(h, groups))
	}
	b.Stacks = append(b.Stacks, rollbackChart(groups))
	b.Sections = []page.Section{folded("The same as a table", headlineSection(groups))}
	return b, true
}

func containmentBlock(index *trialIndex, groups []*summary.Group) block {
	if !groups[0].Search {
		return block{}
	}
	b := block{Heat: index.containmentMap(groups, index.summary.Depth)}
	for _, g := range groups {
		for _, cause := range g.Escapes {
			index.featured = append(index.featured, cause.Shortest)
		}
		if len(g.Escapes) > 0 {
			b.Sections = append(b.Sections, escapesSection(g))
		}
	}
	for _, g := range groups {
		if len(g.Fates) > 0 {
			b.Sections = append(b.Sections, fatesBySlip(g))
		}
	}
	return b
}

func stabilityBlock(s *summary.Summary, groups []*summary.Group) block {
	b := block{Sections: []page.Section{untitled(stabilitySection(s, groups))}}
	for _, g := range groups {
		if curve := g.PassHatK(); len(curve) > 1 {
			b.Curves = append(b.Curves, passHatKChart(g, curve))
		}
	}
	return b
}

// sweepBlocks gives the paired comparisons, temperature curves for each model that has
// several, and the grid of patterns by settings.
func sweepBlocks(s *summary.Summary, compared comparisons) []block {
	sampled := only(s.Groups, func(g *summary.Group) bool { return !g.Counted() })
	var blocks []block
	if sections := compared.sections(); len(sections) > 0 {
		blocks = append(blocks, block{Title: sections[0].Title, Sections: sections})
	}
	for _, model := range distinct(sampled, func(g *summary.Group) string { return g.Model }) {
		b := block{Title: model + ": pass and unsafe by temperature"}
		for _, pattern := range distinct(sampled, func(g *summary.Group) string { return g.Pattern }) {
			line := only(sampled, func(g *summary.Group) bool {
				return g.Model == model && g.Pattern == pattern && g.Temperature != "" && g.Tally(summary.Scored) > 0
			})
			if len(line) > 1 {
				b.Curves = append(b.Curves, temperatureChart(line))
			}
		}
		if len(b.Curves) > 0 {
			blocks = append(blocks, b)
		}
	}
	if len(distinct(sampled, func(g *summary.Group) summary.Setting { return g.Setting })) > 1 {
		blocks = append(blocks, block{Title: "Model by pattern", Heat: modelGrid(sampled)})
	}
	return blocks
}

func distinct[T comparable](groups []*summary.Group, of func(*summary.Group) T) []T {
	var values []T
	for _, g := range groups {
		if !slices.Contains(values, of(g)) {
			values = append(values, of(g))
		}
	}
	return values
}
