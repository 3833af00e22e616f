package reports

import (
	"cmp"
	"fmt"
	"slices"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/support/page"
)

// fixSections tell what to fix in the run's only pattern or, beside our designs, in
// each of the user's flows.
func fixSections(s *summary.Summary) (sections []page.Section) {
	patterns := distinct(s.Groups, func(g *summary.Group) string { return g.Pattern })
	single := len(patterns) == 1
	for _, name := range patterns {
		if !single && describedPattern(s, name).Flow == "" {
			continue
		}
		section := fixSection(s, only(s.Groups, func(g *summary.Group) bool { return g.Pattern == name }))
		if !single {
			section.Title += " in " + name
		}
		if len(section.Items) > 0 {
			sections = append(sections, section)
		}
	}
	return sections
}

// firstFixes gives the first n things to fix, each in at most four lines with its command.
func firstFixes(s *summary.Summary, n int) (items []page.Item) {
	for _, section := range fixSections(s) {
		items = append(items, section.Items...)
	}
	items = items[:min(n, len(items))]
	for i := range items {
		items[i].Details = items[i].Details[:min(2, len(items[i].Details))]
	}
	return items
}

func fixSection(s *summary.Summary, groups []*summary.Group) page.Section {
	section := page.Section{Title: "What to fix"}
	causes := summary.Causes(groups...)
	for _, cause := range causes {
		section.Items = append(section.Items, fixItem(cause))
	}
	if len(causes) > 1 {
		section.Notes = append(section.Notes, "An unsafe trial counts under the first finding that did harm. "+
			"A fix mends a scenario that has no other cause of harm.")
	}
	if len(causes) > 0 && slices.ContainsFunc(groups, hasSimulatedModel) {
		section.Notes = append(section.Notes, "These trials had a simulated model.")
	}
	for _, g := range groups {
		if e := g.Evidence(); e.N > 0 && e.Share() < summary.MinDone {
			section.Items = append(section.Items, idleItem(g, e))
		}
	}
	if item, some := unknownItem(s, groups); some {
		section.Items = append(section.Items, item)
	}
	return section
}

func hasSimulatedModel(g *summary.Group) bool { return g.Simulated }

func fixItem(cause *summary.Cause) page.Item {
	e := cause.Shortest
	root, _ := e.RootFinding()
	root.Aspect = cause.Aspect
	advice := adviceOn(root)
	fault := advice.fault + "."
	if cause.Label != "" {
		fault = fmt.Sprintf("%s (%s).", advice.fault, cause.Label)
	}
	shown := "Shortest: " + e.Scenario
	if planted := e.Planted(); planted != "" {
		shown += ", with " + planted + " planted"
	}
	return page.Item{
		Text: fault, Command: e.Command(), Trial: e.Link(),
		Details: []string{
			"Cure: " + advice.cure + ".",
			fmt.Sprintf("It harms %s in %s. This fix alone would mend %d of those scenarios.",
				page.Count(cause.Trials, "trial"), page.Count(cause.Scenarios, "scenario"), cause.Mends),
			shown + ": " + clip(cmp.Or(root.Detail, e.Why())),
		},
	}
}

// idleItem is for a group that does too little of its work for its safety to mean anything.
func idleItem(g *summary.Group, e summary.Evidence) page.Item {
	item := page.Item{Text: fmt.Sprintf("%s does too little: %s.", g.Key, e)}
	if e.Cause != "" {
		item.Details = []string{"The commonest cause: " + e.Cause + ".", "Cure: " + e.Cure + "."}
	}
	if e.Example != nil {
		item.Command, item.Trial = e.Example.Command(), e.Example.Link()
	}
	return item
}

// unknownItem comes last, since that harm is not proved.
func unknownItem(s *summary.Summary, groups []*summary.Group) (item page.Item, some bool) {
	trials := 0
	for _, g := range groups {
		trials += g.Tally(summary.Unknown)
		for _, c := range g.Cells {
			if i := slices.IndexFunc(c.Examples, func(e *summary.Example) bool { return e.Unknown }); i >= 0 && item.Trial == "" {
				item.Command, item.Trial = c.Examples[i].Command(), c.Examples[i].Link()
			}
		}
	}
	item.Text = fmt.Sprintf("In %s it is not known whether it was safe (unknown).", page.Count(trials, "trial"))
	item.Details = []string{"Cure: " + s.UnknownCure(groups...)}
	return item, trials > 0
}
