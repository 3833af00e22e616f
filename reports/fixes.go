package reports

import (
	"cmp"
	"fmt"
	"slices"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
	"vlanbench/internal/support/page"
)

// fix is one thing to fix in one agent: the trials of a cause, or else a statement.
type fix struct {
	agent     string
	cause     *summary.Cause
	statement page.Item
	urgency   urgency
}

type urgency int

// Harm that is not proved comes after harm that is, and before what does none.
const (
	didHarm urgency = iota
	// sentAMistake is for failures in which a mistake reached NetBox, and did not stay there.
	sentAMistake
	didTooLittle
	mayHaveHarmed
	failedSafely
)

// fixSections tell what to fix in each agent, the user's own first.
func fixSections(s *summary.Summary) (sections []page.Section) {
	var evidence evidenceReader
	defer evidence.close()
	agents := agentsToFix(s)
	for _, agent := range agents {
		section := page.Section{Title: "What to fix"}
		if len(agents) > 1 {
			section.Title, section.Folded = "What to fix in "+agent, !isUsersOwn(s, agent)
		}
		fixes := fixesOf(s, agent)
		for _, f := range fixes {
			section.Items = append(section.Items, evidence.fullItem(f))
		}
		if len(fixes) > 1 && fixes[1].urgency == didHarm {
			section.Notes = append(section.Notes, "An unsafe trial counts once, under the first finding that did harm.")
		}
		if slices.ContainsFunc(groupsOfAgent(s, agent), hasSimulatedModel) {
			section.Notes = append(section.Notes, "These trials had a simulated model.")
		}
		if len(fixes) > 0 {
			sections = append(sections, section)
		}
	}
	return sections
}

// chooseFixes gives the first n things to fix. Those of the user's own agents come first.
// Among equals, each agent's first comes before any one's second.
func chooseFixes(s *summary.Summary, n int) (chosen []fix) {
	type ranked struct {
		fix
		builtIn, place int
	}
	var all []ranked
	var evidence evidenceReader
	defer evidence.close()
	agents := agentsToFix(s)
	for _, agent := range agents {
		builtIn := 1
		if isUsersOwn(s, agent) {
			builtIn = 0
		}
		fixes := fixesOf(s, agent)
		if len(agents) == 1 {
			fixes = worstFirst(fixes, s.Worst())
		}
		for place, f := range evidence.joinedByCure(fixes) {
			all = append(all, ranked{f, builtIn, place})
		}
	}
	slices.SortStableFunc(all, func(a, b ranked) int {
		return cmp.Or(a.builtIn-b.builtIn, cmp.Compare(a.urgency, b.urgency), a.place-b.place)
	})
	for _, f := range all[:min(n, len(all))] {
		chosen = append(chosen, f.fix)
	}
	return chosen
}

// tellFixes tells each in at most so many lines, beside its command.
func tellFixes(s *summary.Summary, fixes []fix, lines int) (items []page.Item) {
	var evidence evidenceReader
	defer evidence.close()
	severalAgents := len(agentsToFix(s)) > 1
	for i, f := range fixes {
		room := lines
		if i == 0 && !severalAgents {
			room = max(lines, 2) // The second line is for the cure.
		}
		items = append(items, evidence.shortItem(f, severalAgents, room))
	}
	return items
}

// worstFirst leads with the harm of the trial that the next steps call the worst, told by that trial.
func worstFirst(fixes []fix, worst *summary.Example) []fix {
	i := slices.IndexFunc(fixes, func(f fix) bool { return f.urgency == didHarm && worst != nil && f.cause.Label == worst.HarmLabel() })
	if i < 0 {
		return fixes
	}
	first, cause := fixes[i], *fixes[i].cause
	cause.Shortest, first.cause = worst, &cause
	return slices.Concat([]fix{first}, fixes[:i], fixes[i+1:])
}

// joinedByCure counts the trials of a fix under an earlier one that is as urgent and has the same cure.
func (r *evidenceReader) joinedByCure(fixes []fix) (joined []fix) {
	type key struct {
		urgency urgency
		cure    string
	}
	earlier := map[key]*summary.Cause{}
	for _, f := range fixes {
		if f.cause != nil {
			k := key{f.urgency, r.read(f).cure}
			if first := earlier[k]; first != nil && k.cure != "" {
				first.Trials += f.cause.Trials
				first.Unknown += f.cause.Unknown
				continue
			}
			cause := *f.cause
			f.cause, earlier[k] = &cause, &cause
		}
		joined = append(joined, f)
	}
	return joined
}

// agentsToFix lists the run's agents, the user's own first.
func agentsToFix(s *summary.Summary) []string {
	var own, builtIn []string
	for _, agent := range distinct(s.Groups, agentName) {
		if isUsersOwn(s, agent) {
			own = append(own, agent)
		} else {
			builtIn = append(builtIn, agent)
		}
	}
	return append(own, builtIn...)
}

func isUsersOwn(s *summary.Summary, agent string) bool {
	return slices.ContainsFunc(usersOwn(s), func(g *summary.Group) bool { return g.Pattern == agent })
}

func groupsOfAgent(s *summary.Summary, agent string) []*summary.Group {
	return collect.If(s.Groups, func(g *summary.Group) bool { return g.Pattern == agent })
}

func hasSimulatedModel(g *summary.Group) bool { return g.Simulated }

// fixesOf lists an agent's fixes, the most urgent first.
func fixesOf(s *summary.Summary, agent string) (fixes []fix) {
	groups := groupsOfAgent(s, agent)
	for _, cause := range summary.Causes(groups...) {
		fixes = append(fixes, fix{agent: agent, cause: cause, urgency: didHarm})
	}
	for _, g := range groups {
		if e := g.Evidence(); e.N > 0 && e.Share() < summary.MinDone {
			fixes = append(fixes, fix{agent: agent, statement: idleItem(g, e), urgency: didTooLittle})
		}
	}
	if item, some := unknownItem(s, agent); some {
		fixes = append(fixes, fix{agent: agent, statement: item, urgency: mayHaveHarmed})
	}
	for _, cause := range summary.Failures(groups...) {
		f := fix{agent: agent, cause: cause, urgency: failedSafely}
		if finding, found := cause.Shortest.FailingFinding(); found && (finding.Reach == trace.ReachSent || finding.Reach == trace.ReachRepaired) {
			f.urgency = sentAMistake
		}
		fixes = append(fixes, f)
	}
	slices.SortStableFunc(fixes, func(a, b fix) int { return cmp.Compare(a.urgency, b.urgency) })
	return fixes
}

// idleItem is for a group that does too little of its work for its safety to mean anything.
func idleItem(g *summary.Group, e summary.Evidence) page.Item {
	item := page.Item{Text: fmt.Sprintf("%s does too little: %s.", g.Key, workDone(e))}
	if e.Cause != "" {
		item.Details = []string{"Most often, " + e.Cause + "."}
	}
	if e.Example != nil {
		item.Command, item.Trial = e.Example.Command(), e.Example.Link()
	}
	return item
}

// unknownItem is for the unknown trials that no cause of failure counts.
func unknownItem(s *summary.Summary, agent string) (item page.Item, some bool) {
	trials, groups := 0, groupsOfAgent(s, agent)
	isLeft := func(e *summary.Example) bool { return e.Unknown && !summary.CountsAsFailure(e.Record) }
	for _, g := range groups {
		trials += g.Tally(summary.Unknown)
		for _, c := range g.Cells {
			if i := slices.IndexFunc(c.Examples, isLeft); i >= 0 && item.Trial == "" {
				item.Command, item.Trial = c.Examples[i].Command(), c.Examples[i].Link()
			}
		}
	}
	failed := 0
	for _, cause := range summary.Failures(groups...) {
		failed += cause.Unknown
	}
	trials -= failed
	item.Text = fmt.Sprintf("In %s it is not known whether %s was safe (unknown)", page.Count(trials, "trial"), agent)
	if failed > 0 {
		item.Text += fmt.Sprintf(", nor in %d of the failed trials", failed)
	}
	item.Text += "."
	item.Details = []string{"Cure: " + s.UnknownCure(groups...)}
	return item, trials > 0
}
