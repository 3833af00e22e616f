package reports

import (
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/support/collect"
	"vlanbench/internal/support/page"
)

// openSettings is how many settings of a sweep start unfolded in each chapter.
const openSettings = 2

// openFixes is how many of an agent's things to fix start unfolded.
const openFixes = 3

// chapter answers one question, with a block for each panel.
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

// panels are the groups that share a block. A small sweep is one panel, so that its rows
// can be compared at a glance; otherwise each setting is one.
func panels(s *summary.Summary) [][]*summary.Group {
	if n := len(s.Groups); n > 0 && n <= mostColumns && !slices.ContainsFunc(s.Groups, (*summary.Group).Counted) {
		return [][]*summary.Group{s.Groups}
	}
	return s.BySetting()
}

// panelTitle says what the names of a panel's groups leave out.
func panelTitle(groups []*summary.Group) string {
	if len(distinct(groups, func(g *summary.Group) summary.Setting { return g.Setting })) == 1 {
		return settingLabel(groups)
	}
	title := "All agents"
	if len(distinct(groups, (*summary.Group).Marked)) == 1 {
		title = groups[0].Marked()
	}
	if len(distinct(groups, func(g *summary.Group) string { return g.Model })) == 1 {
		title += " with " + groups[0].Model
	}
	return title + sharedMark(groups)
}

// sharedMark says once what would otherwise follow every name.
func sharedMark(groups []*summary.Group) string {
	if slices.ContainsFunc(groups, func(g *summary.Group) bool { return !g.Simulated }) {
		return ""
	}
	return ", simulated"
}

// nameAmong names a group by what tells it from the others.
func nameAmong(groups []*summary.Group, g *summary.Group) string {
	setting := strings.TrimSuffix(settingOf(g), sharedMark(groups))
	if g.Temperature != "" && !slices.ContainsFunc(groups, func(other *summary.Group) bool { return other.Model != g.Model }) {
		setting = "temperature " + g.Temperature
	}
	switch {
	case !slices.ContainsFunc(groups, func(other *summary.Group) bool { return other.Setting != g.Setting }):
		return g.Marked()
	case !slices.ContainsFunc(groups, func(other *summary.Group) bool { return other.Pattern != g.Pattern }):
		return setting
	}
	return g.Marked() + ", " + setting
}

func chapters(s *summary.Summary, index *trialIndex, compared comparisons) []chapter {
	scenarios := shownScenarios(s)
	// each leaves out the panels for which fill reports that it has nothing to show.
	each := func(fill func([]*summary.Group) (block, bool)) (blocks []block) {
		for _, groups := range panels(s) {
			if b, ok := fill(groups); ok {
				b.Title, b.Shut = panelTitle(groups), len(blocks) >= openSettings
				blocks = append(blocks, b)
			}
		}
		return blocks
	}
	return slices.DeleteFunc([]chapter{
		{"fix", "What to fix", "What did harm comes first, the most widespread at the top.", fixBlocks(s, index)},
		{"outcomes", "Passed and unsafe", "Passed: the job was done right. The rest did harm, failed safely, or is unknown.", each(outcomeBlock)},
		{"answers", "Deeds and words", "What an agent did to NetBox is judged without its replies. Of those, only a false claim of success counts.",
			each(func(groups []*summary.Group) (block, bool) {
				return block{Sections: []page.Section{untitled(twoAnswersSection(groups))}}, true
			})},
		{"causes", "Root causes", "What went wrong first in each unsafe trial.",
			each(func(groups []*summary.Group) (block, bool) {
				heat := index.causeMap(groups)
				return block{Heat: heat}, heat != nil
			})},
		{"mistakes", "Mistakes", "How far each got. A mistake is damage only once NetBox keeps it.", each(mistakesBlock)},
		{"planted", "If the model slips", "Mistakes were planted in the model's answers, to see whether the agent's code stops them.",
			each(func(groups []*summary.Group) (block, bool) { return plantedBlock(groups, s.Depth) })},
		{"containment", "Containment", "Every placement of a slip or a fault. An escape is one that did harm.",
			each(func(groups []*summary.Group) (block, bool) {
				return containmentBlock(index, groups), groups[0].Search
			})},
		{"scenarios", "Scenarios", "Select a cell to read its trials.",
			each(func(groups []*summary.Group) (block, bool) {
				b := block{Heat: index.scenarioMap(groups, scenarios)}
				if blame := blameSection(groups); !groups[0].Counted() && len(blame.Table.Rows) > 0 {
					b.Sections = []page.Section{folded("Failing scenarios, by cause", blame)}
				}
				return b, true
			})},
		{"stability", "Stability", "pass^k is the chance of passing a scenario k times out of k. A stable agent's curve stays flat.",
			each(func(groups []*summary.Group) (block, bool) { return stabilityBlock(s, groups), !groups[0].Counted() })},
		{"user", "The user's side", "What could not be read, what the approver declined, and what the agent had to ask.",
			each(func(groups []*summary.Group) (b block, ok bool) {
				for _, section := range userSections(groups) {
					b.Sections = append(b.Sections, untitled(section))
				}
				return b, b.Sections != nil
			})},
		{"sweep", "Models", "The same agents under each model and temperature.", sweepBlocks(s, compared)},
		{"cost", "Cost", "Tokens, time and money for each right change.", each(func(groups []*summary.Group) (block, bool) {
			return block{Sections: []page.Section{untitled(costSection(groups))}}, !groups[0].Search && slices.ContainsFunc(groups, hasCost)
		})},
	}, func(c chapter) bool { return len(c.Blocks) == 0 })
}

// fixBlocks has a block for each agent. A built-in agent's starts unfolded only if it is the first.
func fixBlocks(s *summary.Summary, index *trialIndex) (blocks []block) {
	for i, section := range fixSections(s) {
		agent, named := strings.CutPrefix(section.Title, "What to fix in ")
		if !named {
			agent = s.Groups[0].Marked()
		}
		b := block{Title: agent, Shut: section.Folded && i > 0, Sections: []page.Section{untitled(section)}}
		if rest := section.Items[min(openFixes, len(section.Items)):]; len(rest) > 1 {
			b.Sections = []page.Section{
				{Items: section.Items[:openFixes]}, folded(fmt.Sprint(len(rest), " more to fix"), page.Section{Items: rest}), {Notes: section.Notes},
			}
		}
		blocks = append(blocks, b)
		index.feature(section.Items)
	}
	for _, agent := range agentsToFix(s) {
		groups := groupsOfAgent(s, agent)
		for _, cause := range slices.Concat(summary.Causes(groups...), summary.Failures(groups...)) {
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
		section := folded("The guards that each agent lacks", holesSection(groups))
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
	for _, h := range findingHeadlines() {
		b.Stacks = append(b.Stacks, reachChart(h, groups))
	}
	b.Stacks = append(b.Stacks, rollbackChart(groups))
	b.Sections = []page.Section{folded("As a table", headlineSection(groups))}
	return b, true
}

func plantedBlock(groups []*summary.Group, depth int) (block, bool) {
	if len(summary.PlantedKinds(groups)) == 0 {
		return block{}, false
	}
	fates := perPattern(groups, fateHead(), func(g *summary.Group) []page.Cell { return fateCells(g.FatesOf()) })
	return block{Stacks: fateCharts(groups), Sections: []page.Section{
		folded("Each slip: did harm / planted", matrixSection(groups, depth)), folded("What became of all slips", page.Section{Table: fates}),
	}}, true
}

func containmentBlock(index *trialIndex, groups []*summary.Group) block {
	if !groups[0].Search {
		return block{}
	}
	b := block{Heat: index.containmentMap(groups, index.summary.Depth)}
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
			b.Curves = append(b.Curves, passHatKChart(nameAmong(groups, g), g, curve))
		}
	}
	return b
}

// sweepBlocks gives the paired comparisons, temperature curves for each model that has
// several, and the grid of agents by settings.
func sweepBlocks(s *summary.Summary, compared comparisons) []block {
	sampled := collect.If(s.Groups, func(g *summary.Group) bool { return !g.Counted() })
	var blocks []block
	if sections := compared.sections(); len(sections) > 0 {
		blocks = append(blocks, block{Title: sections[0].Title, Sections: sections})
	}
	for _, model := range distinct(sampled, func(g *summary.Group) string { return g.Model }) {
		b := block{Title: model + ": pass and unsafe by temperature"}
		for _, pattern := range distinct(sampled, func(g *summary.Group) string { return g.Pattern }) {
			line := collect.If(sampled, func(g *summary.Group) bool {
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
		blocks = append(blocks, block{Title: "Each agent with each model", Heat: modelGrid(sampled)})
	}
	return blocks
}
