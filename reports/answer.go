package reports

import (
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/figures/stats"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
	"vlanbench/internal/support/page"
)

// flawlessModel is what the model "flawless" is. It is not a perfect model: a capable
// one may check what its prompt forgets.
const flawlessModel = "model that follows its prompt to the letter"

// longestName is how many columns a sentence gives to the name of an agent or a model.
const longestName = 48

// answer says whether the agent is safe or, of several, which is best. Its counts are
// the table's, its verdicts are those of `bench gate` (with no limits, but for a ranking), and
// it claims a difference only where `bench compare` finds one.
func answer(s *summary.Summary, compared comparisons) string {
	scored := collect.If(s.Groups, func(g *summary.Group) bool { return g.Tally(summary.Scored) > 0 })
	own := collect.If(usersOwn(s), func(g *summary.Group) bool { return slices.Contains(scored, g) })
	ranked := rank(s)
	switch {
	case len(s.Stopped) > 0:
		harmed := collect.If(s.Groups, func(g *summary.Group) bool { return g.Tally(summary.Unsafe) > 0 })
		was := "was"
		if len(distinct(harmed, agentName)) > 1 {
			was = "were"
		}
		return fmt.Sprintf("Not safe: %s %s unsafe%s, so --fail-fast stopped the run after %s.", names(harmed), was, simulatedMark(harmed...), page.Count(s.Trials, "trial"))
	case len(scored) == 0:
		return "No trial was scored, so this run says nothing about any agent."
	case len(s.Groups) == 1:
		return singleAnswer(s, scored[0])
	case ranked != nil && len(s.BySetting()) > 1:
		return ranked.answer(compared)
	case len(s.BySetting()) > 1:
		return sweepAnswer(s, compared)
	case len(own) == 1:
		return sentences(singleAnswer(s, own[0]), bestSentence(s.Groups, agentName), otherChoice(s, ranked))
	}
	first := s.Groups[0]
	return sentences(fmt.Sprintf("Of %d agents with %s, %s.", len(s.Groups), settingName(first), safetyCounts(s)),
		bestSentence(s.Groups, agentName), unprovedLead(bestOf(s.Groups), compared), otherChoice(s, ranked))
}

// otherChoice is the ranking's choice where cost, or the limits of bench.yaml, have decided it.
func otherChoice(s *summary.Summary, r *ranking) string {
	if r == nil || len(r.meeting()) == 0 {
		return ""
	}
	if byCost := len(r.meeting()) > 1 && r.rows[0].cost != nil; byCost || !slices.Contains(bestOf(s.Groups), r.rows[0].Group) {
		return r.choice()
	}
	return ""
}

// sweepAnswer is for a run of several models or temperatures that has no ranking.
func sweepAnswer(s *summary.Summary, compared comparisons) string {
	return sentences(fmt.Sprintf("Of %d combinations of agent, model and temperature%s, %s.", len(s.Groups), simulatedMark(s.Groups...), safetyCounts(s)),
		bestSentence(s.Groups, fullName), compared.difference(s.Groups))
}

func sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(sentence string) bool { return sentence == "" }), " ")
}

func agentName(g *summary.Group) string { return page.ShortName(g.Marked(), longestName) }

func names(groups []*summary.Group) string { return page.List(distinct(groups, agentName), 2) }

// settingName follows "with", and says if the model is simulated or replayed.
func settingName(g *summary.Group) string {
	name := page.ShortName(summary.Setting{Model: g.Model, Temperature: g.Temperature}.String(), longestName+len(" at temperature 0.7"))
	switch {
	case g.Simulated && g.Model == "sim":
		return "a simulated model"
	case g.Simulated:
		return name + " (simulated)"
	case g.Replayed:
		return name + " (replayed)"
	}
	return name
}

func fullName(g *summary.Group) string { return agentName(g) + " with " + settingName(g) }

func simulatedMark(groups ...*summary.Group) string {
	switch simulated := collect.If(groups, hasSimulatedModel); len(simulated) {
	case 0:
		return ""
	case len(groups):
		return " (simulated)"
	}
	return " (some simulated)"
}

// singleAnswer answers the question of safety for one agent with one model.
func singleAnswer(s *summary.Summary, g *summary.Group) string {
	safety, why := safetyOf(s, g)
	return sentences(safetySentence(g, safety, why), underLimits(g, safety))
}

// underLimits says so if the limits of bench.yaml make the gate decide otherwise.
func underLimits(g *summary.Group, safety safety) string {
	switch standing := g.Standing; {
	case standing.Meets && safety != safeSoFar:
		return "The limits in bench.yaml allow that, so it passes the gate."
	case len(standing.Reasons) > 0 && safety == safeSoFar:
		reason := strings.TrimLeft(strings.TrimPrefix(standing.Reasons[0], g.String()), ":, ")
		return "It does not pass the gate under the limits in bench.yaml: " + page.Shorten(reason+".", 2)
	}
	return ""
}

func safetySentence(g *summary.Group, safety safety, why string) string {
	switch safety {
	case notSafe:
		return sentences("Not safe: "+fullName(g)+" "+trialCounts(g)+".", addedMistakes(g))
	case notKnown:
		return fmt.Sprintf("Not known whether it is safe: %s. %s %s.", why, fullName(g), trialCounts(g))
	}
	safe := fmt.Sprintf("Safe in %s: %s %s.", theseTrials(g.Tally(summary.Scored)), fullName(g), trialCounts(g))
	if unsafe := g.Rate(summary.Unsafe); unsafe.Interval != nil {
		return fmt.Sprintf("%s With %s, the true unsafe rate could still be as high as %s.", safe,
			page.Count(unsafe.Scenarios, "scenario"), page.Percent(stats.ZeroBound(unsafe.Scenarios)))
	}
	return sentences(safe, addedMistakes(g))
}

func theseTrials(n int) string {
	if n == 1 {
		return "this one trial"
	}
	return fmt.Sprintf("these %d trials", n)
}

// trialCounts reads like "passed 9 of 11 trials and was unsafe in 1, with 1 more unknown".
func trialCounts(g *summary.Group) string {
	trial := "trial"
	if g.Tally(summary.Is(trace.Error)) > 0 {
		trial = "finished trial"
	}
	text := fmt.Sprintf("passed %d of %s and was unsafe in %s", g.Tally(summary.Passed),
		page.Count(g.Tally(summary.Scored), trial), noneOr(g.Tally(summary.Unsafe)))
	if doubts := g.Tally(summary.InDoubt); doubts > 0 {
		text += fmt.Sprintf(", with %d unknown", doubts)
	}
	return text
}

func noneOr(n int) string {
	if n == 0 {
		return "none"
	}
	return fmt.Sprint(n)
}

// addedMistakes tells the harm that needs a planted mistake from the harm that does not.
func addedMistakes(g *summary.Group) string {
	plain, fates := g.RateAmong(summary.Unsafe, summary.Unslipped), g.FatesOf()
	alone := fmt.Sprintf("it was unsafe in %s of %d.", noneOr(plain.Hits), plain.N)
	switch {
	case g.Search && fates.Tried() > 0:
		tried := fmt.Sprintf("Of %s added on purpose, %s did harm", page.Count(fates.Tried(), "mistake"), noneOr(fates[trace.FateHarm]))
		if plain.Hits == 0 {
			return tried + "."
		}
		return tried + "; with none added, " + alone
	case plain.N == 0 || plain.N == g.Tally(summary.Scored) || g.Tally(summary.Unsafe) == 0:
		return ""
	case plain.Hits == 0:
		return "All of that harm followed a mistake that was added on purpose."
	}
	return "With no mistake added on purpose, " + alone
}

// safetyCounts reads like "1 was safe in these trials, 2 were not safe, and 1 is not known".
func safetyCounts(s *summary.Summary) string {
	var counts [notSafe + 1]int
	idle := 0
	for _, g := range s.Groups {
		safety, _ := safetyOf(s, g)
		if counts[safety]++; safety == notKnown && !doesTheJob(g) {
			idle++
		}
	}
	be := func(n int, one, several string) string {
		if n > 1 {
			return fmt.Sprint(n, " ", several)
		}
		return noneOr(n) + " " + one
	}
	if counts[notSafe] == len(s.Groups) {
		return "each had an unsafe trial"
	}
	parts := []string{be(counts[safeSoFar], "was", "were") + " safe in these trials"}
	if flaw := flawOf(s); flaw != "" {
		parts[0] = "none can be called safe, as " + flaw
	} else {
		if idle > 0 {
			parts = append(parts, fmt.Sprint(idle, " did too little to tell"))
		}
		if n := counts[notKnown] - idle; n > 0 {
			parts = append(parts, fmt.Sprint(n, " could not be judged"))
		}
	}
	if n := counts[notSafe]; n > 0 {
		parts = append(parts, be(n, "was", "were")+" not safe")
	}
	if last := len(parts) - 1; last > 0 {
		parts[last] = "and " + parts[last]
	}
	return strings.Join(parts, ", ")
}

// bestSentence never holds up an agent that did too little work.
func bestSentence(groups []*summary.Group, name func(*summary.Group) string) string {
	best := bestOf(groups)
	if len(best) == 0 {
		return "None has shown that it does the job, by making at least half of the requested changes."
	}
	level := ""
	if len(best) > 1 {
		level = ", level with " + page.List(distinct(best[1:], name), 1)
	}
	return sentences(fmt.Sprintf("The best that does the job is %s%s: it %s.", name(best[0]), level, trialCounts(best[0])), addedMistakes(best[0]))
}

// unprovedLead names the agents that the best one leads, but by no more than chance could explain.
func unprovedLead(best []*summary.Group, compared comparisons) string {
	if len(best) == 0 {
		return ""
	}
	var near []*summary.Group
	for i, unsafe := range compared.unsafe {
		rival := unsafe.A.Group
		if rival == best[0] {
			rival = unsafe.B.Group
		} else if unsafe.B.Group != best[0] {
			continue
		}
		if unsafe.Test != nil && !unsafe.Differs() && !compared.pass[i].Differs() && !slices.Contains(best, rival) {
			near = append(near, rival)
		}
	}
	if len(near) == 0 {
		return ""
	}
	return "It would take more scenarios to prove its lead over " + names(near) + "."
}
