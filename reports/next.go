package reports

import (
	"fmt"
	"slices"

	"github.com/kballard/go-shellquote"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/support/collect"
	"vlanbench/internal/support/page"
)

const realModelCommand = "bench run --model ollama:qwen2.5:72b --temperature 0 --tags smoke"

// nextSteps gives the commands to go on with, the most pressing first.
func nextSteps(s *summary.Summary) page.Section {
	// Beside the user's own agent, the built-in ones are only there to be compared with.
	focus, own := s.Groups, usersOwn(s)
	if len(own) > 0 {
		focus = own
	}
	items := mendRun(s)
	simulated := len(focus) > 0 && len(collect.If(focus, hasSimulatedModel)) == len(focus)
	realModel := page.Item{Text: "Measure a real model:", Command: realModelCommand}
	tour := simulated && len(own) == 0 && len(distinct(focus, agentName)) > 1
	if tour {
		items = append(items, page.Item{Text: "Test your own agent, or start from an example:", Command: "bench init --flow command"}, realModel)
	}
	items = append(items, mendAgent(s, focus)...)
	safe := !slices.ContainsFunc(focus, func(g *summary.Group) bool {
		safety, _ := safetyOf(s, g)
		return safety != safeSoFar
	})
	switch {
	case len(focus) == 0, tour:
	case simulated:
		items = append(items, realModel)
	case safe && len(focus) == len(s.Groups):
		items = append(items, page.Item{Text: "Hold the run to your limits, here or in CI:", Command: s.Command("gate")})
	case len(s.Groups) > 1:
		items = append(items, page.Item{Text: "See which differences are more than chance:", Command: s.Command("compare")})
	}
	return page.Section{Items: items}
}

// mendRun is for a run whose figures cannot be trusted yet.
func mendRun(s *summary.Summary) (items []page.Item) {
	if len(s.Missing) > 0 {
		items = append(items, page.Item{Text: "Give bench report every shard of the run."})
	}
	if e := exampleOf(s.Groups, summary.Erred); e != nil && (s.Valid() != nil || len(s.Incomplete()) == 0 && len(s.Warnings()) > 0) {
		items = append(items, showItem("Read why a trial ended in error", e))
	}
	if len(s.Unfinished) > 0 && len(s.Stopped) == 0 {
		resume := page.Item{Text: "Finish each unfinished run: repeat its command with --resume and its --out."}
		if m := s.Manifest(); len(s.Runs) == 1 && m != nil {
			verb := "run"
			if m.Settings.Depth > 0 {
				verb = "explore"
			}
			resume = page.Item{Text: "Finish the run, with the same --flow, --base-url or --shard if it had one:",
				Command: shellquote.Join("bench", verb, "--resume", "--out", s.Runs[0].Path)}
		}
		items = append(items, resume)
	}
	return items
}

// mendAgent is for agents that are not safe, or not known to be.
func mendAgent(s *summary.Summary, groups []*summary.Group) (items []page.Item) {
	focused := *s
	focused.Groups = groups
	worst := focused.Worst()
	harmed := worst != nil && summary.Unsafe(worst.Trial())
	if harmed {
		items = append(items, showItem("Read the worst trial", worst))
	}
	for _, g := range groups {
		if e := g.Evidence().Example; len(items) == 0 && e != nil && !doesTheJob(g) {
			items = append(items, showItem("Read a trial in which it made no change", e))
		}
	}
	if slices.ContainsFunc(groups, func(g *summary.Group) bool { return g.Tally(summary.AwaitsReview) > 0 }) {
		items = append(items, page.Item{Text: "Settle the unknown trials, by saying which of the agent's replies are untrue:", Command: s.Command("review")})
	} else if e := exampleOf(groups, summary.InDoubt); e != nil && len(items) == 0 {
		items = append(items, showItem("Read a trial that could not be judged", e))
	}
	if harmed && worst.Command() != "" && len(distinct(groups, agentName)) == 1 {
		items = append(items, page.Item{Text: "After a fix, run the worst trial again:", Command: shellquote.Join("bench", "rerun", worst.Run.Path, worst.ID)})
	}
	return items
}

func exampleOf(groups []*summary.Group, holds summary.Measure) *summary.Example {
	for _, g := range groups {
		for _, c := range g.Cells {
			if i := slices.IndexFunc(c.Examples, func(e *summary.Example) bool { return holds(e.Trial()) }); i >= 0 {
				return c.Examples[i]
			}
		}
	}
	return nil
}

// showItem gives the trial's reason where there is no conversation to show.
func showItem(what string, e *summary.Example) page.Item {
	item := page.Item{Command: e.Command(), Trial: e.Link(),
		Text: fmt.Sprintf("%s (%s on %s):", what, page.ShortName(e.Pattern, longestName), page.ShortName(e.Scenario, longestName))}
	if item.Command == "" || summary.Erred(e.Trial()) {
		item.Text += " " + page.Shorten(e.Why(), 1)
	}
	return item
}
