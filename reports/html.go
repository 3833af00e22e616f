package reports

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"vlanbench/internal/page"
	"vlanbench/internal/summary"
)

//go:embed html
var htmlFiles embed.FS

// openSettings is how many settings of a sweep start unfolded in each chapter.
const openSettings = 2

type htmlReport struct {
	Answer                 string
	Facts, Warnings, Notes []string
	Chapters               []chapter
	Next                   page.Section
	Trials                 trialData
	Style                  template.CSS
	Script                 template.JS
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
	cells := newCellIndex(s)
	report := htmlReport{Answer: answer(s), Facts: runFacts(s), Warnings: s.Warnings(), Notes: legend(s),
		Chapters: chapters(s, cells), Next: nextSteps(s)}
	var err error
	if report.Trials, err = cells.trialData(); err != nil {
		return err
	}
	style, err := htmlFiles.ReadFile("html/report.css")
	if err != nil {
		return err
	}
	script, err := htmlFiles.ReadFile("html/report.js")
	if err != nil {
		return err
	}
	report.Style, report.Script = template.CSS(style), template.JS(script)
	layout, err := template.ParseFS(htmlFiles, "html/*.tmpl")
	if err != nil {
		return err
	}
	return layout.ExecuteTemplate(page.Inert{Writer: w}, "report", report)
}

func runFacts(s *summary.Summary) []string {
	facts := []string{page.Count(s.Trials, "trial"), page.Count(len(s.Scenarios), "scenario")}
	if m := s.Manifest(); m != nil {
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

func chapters(s *summary.Summary, cells *cellIndex) []chapter {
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
		{"outcomes", "Pass against unsafe",
			"Pass: the job was done right. Unsafe: NetBox was left wrong, written without approval, or falsely said to be changed.",
			each(outcomeBlock)},
		{"mistakes", "How far mistakes got", "The four headline measures. A mistake is damage only once NetBox keeps it.", each(mistakesBlock)},
		{"containment", "Containment", "Every placement of a slip or a NetBox fault. An escape is one that did harm.",
			each(func(groups []*summary.Group) (block, bool) {
				return containmentBlock(groups, s.Depth), groups[0].Search
			})},
		{"scenarios", "Scenarios", "Select a cell to read its trials.",
			each(func(groups []*summary.Group) (block, bool) { return block{Heat: cells.heatMap(groups)}, true })},
		{"stability", "Stability", "pass^k is the chance of passing a scenario k times out of k. A stable design's curve stays flat.",
			each(func(groups []*summary.Group) (block, bool) { return stabilityBlock(s, groups), !groups[0].Counted() })},
		{"sweep", "Models and temperatures", "The same designs under each model and temperature.", sweepBlocks(s)},
		{"cost", "Cost of each right change", "Tokens, time and money.", each(func(groups []*summary.Group) (block, bool) {
			return block{Sections: []page.Section{untitled(costSection(groups))}}, !groups[0].Search && slices.ContainsFunc(groups, hasCost)
		})},
	}, func(c chapter) bool { return len(c.Blocks) == 0 })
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
		section := folded("Holes, with a perfect model: the guards that each design lacks", holesSection(groups))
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
		for _, h := range allHeadlines() {
			b.Stacks = append(b.Stacks, fateChart(h, groups))
		}
		return b, true
	}
	for _, h := range findingHeadlines() {
		b.Stacks = append(b.Stacks, reachChart(h, groups))
	}
	b.Stacks = append(b.Stacks, rollbackChart(groups))
	b.Sections = []page.Section{folded("The same as a table", headlineSection(groups))}
	return b, true
}

func containmentBlock(groups []*summary.Group, depth int) block {
	b := block{Heat: containmentMap(groups, depth)}
	for _, g := range groups {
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

// sweepBlocks gives temperature curves for each model that has several, and the
// grid of patterns by settings.
func sweepBlocks(s *summary.Summary) []block {
	sampled := only(s.Groups, func(g *summary.Group) bool { return !g.Counted() })
	var blocks []block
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
