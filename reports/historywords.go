package reports

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"vlanbench/internal/figures/history"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/page"
)

// historyAnswer says how the latest run went, and what has changed.
func historyAnswer(h *history.History) string {
	if len(h.Series) == 0 {
		return "These runs have no trials."
	}
	var courses []*history.Course
	for _, s := range h.Series {
		courses = append(courses, s.Courses...)
	}
	var clauses []string
	count := func(status history.Status, one, many string, outcomes ...history.Outcome) {
		var scenarios []string
		for _, c := range courses {
			if c.Status == status && slices.Contains(outcomes, c.Outcome) && !slices.Contains(scenarios, c.Scenario) {
				scenarios = append(scenarios, c.Scenario)
			}
		}
		if len(scenarios) == 1 {
			clauses = append(clauses, "1 scenario "+one)
		} else if len(scenarios) > 1 {
			clauses = append(clauses, page.Count(len(scenarios), "scenario")+" "+many)
		}
	}
	both := []history.Outcome{history.Unsafe, history.Failed}
	count(history.Began, "began to be unsafe", "began to be unsafe", history.Unsafe)
	count(history.Began, "began to fail", "began to fail", history.Failed)
	count(history.Worse, "got worse", "got worse", both...)
	count(history.ComesAndGoes, "goes wrong on and off", "go wrong on and off", both...)
	count(history.Mended, "was mended", "were mended", both...)
	count(history.Better, "got better", "got better", both...)
	if trend := broadTrend(h); trend != "" {
		clauses = append(clauses, trend)
	}
	shown := len(clauses)
	unsafeIn, failedIn := sharedRuns(courses, history.Unsafe), sharedRuns(courses, history.Failed)
	count(history.MayBeChance, "was unsafe in "+unsafeIn, "were unsafe in "+unsafeIn, history.Unsafe)
	count(history.MayBeChance, "failed in "+failedIn, "failed in "+failedIn, history.Failed)
	if len(clauses) > shown {
		clauses = append(clauses[:shown], strings.Join(clauses[shown:], ", and ")+" ("+doubtOf(h)+")")
	}
	if last := len(clauses) - 1; last > 0 {
		clauses[last] = "and " + clauses[last]
	}
	switch {
	case len(clauses) > 0:
		return fmt.Sprintf("Over %s, %s. %s", page.Count(len(h.Runs), "run"), strings.Join(clauses, ", "), latestAnswer(h))
	case slices.ContainsFunc(h.Series, (*history.Series).Compared):
		return fmt.Sprintf("Over %s, no scenario is shown to have changed. %s", page.Count(len(h.Runs), "run"), latestAnswer(h))
	}
	return "There are no two runs that can be compared. " + latestAnswer(h)
}

// sharedRuns is the runsEachWay of the courses that may be chance, if it is the same for all.
func sharedRuns(courses []*history.Course, outcome history.Outcome) string {
	var runs []string
	for _, c := range courses {
		if c.Status == history.MayBeChance && c.Outcome == outcome {
			runs = append(runs, runsEachWay(c))
		}
	}
	if runs = slices.Compact(runs); len(runs) == 1 {
		return runs[0]
	}
	return "some runs only"
}

// runsEachWay reads like "run 1 but passed in runs 2–3": those with the outcome, and those without.
func runsEachWay(c *history.Course) string {
	without := slices.DeleteFunc(slices.Clone(c.Judged), func(p *history.Point) bool { return slices.Contains(c.Seen, p) })
	switch {
	case len(without) == 0 || (trace.Key{Scenario: c.Scenario}).Unplanned():
		return runRanges(c.Seen)
	case slices.ContainsFunc(without, func(p *history.Point) bool { return p.Results[c.Scenario].Failed.Hits > 0 }):
		return runRanges(c.Seen) + " but not in " + runRanges(without)
	}
	return runRanges(c.Seen) + " but passed in " + runRanges(without)
}

// mayHaveNoModel holds for an agent that called no model through bench, and has shown no chance in its repeats.
func mayHaveNoModel(s *history.Series) bool { return s.Model == "own" && s.Steady }

// doubtOf says what is known of the differences that no test has shown to be changes.
func doubtOf(h *history.History) string {
	for _, s := range h.Series {
		inDoubt := slices.ContainsFunc(s.Courses, func(c *history.Course) bool { return c.Status == history.MayBeChance })
		if inDoubt && !mayHaveNoModel(s) {
			return "which may be chance"
		}
	}
	return fmt.Sprintf("a real change, unless the agent varies by chance as a model does; runs with --repeat %d can tell", history.SteadyRepeats)
}

// broadTrend names the latest run in which a live model's rates got worse by more than
// chance. That can be so while no one scenario shows it.
func broadTrend(h *history.History) string {
	latest := 0
	for _, s := range h.Series {
		for _, p := range s.Points {
			if !p.Exact && !s.ChangedAt(p) && slices.ContainsFunc(p.Trends, func(t history.Trend) bool { return t.Rose && !t.MayBeChance }) {
				latest = max(latest, p.Run.Number)
			}
		}
	}
	if latest == 0 {
		return ""
	}
	return fmt.Sprint("the rates got worse in run ", latest)
}

func latestAnswer(h *history.History) string {
	var latest []*history.Point
	var of []*history.Series
	for _, run := range slices.Backward(h.Runs) {
		for _, s := range h.Series {
			if s.Latest().Run == run {
				latest, of = append(latest, s.Latest()), append(of, s)
			}
		}
		if len(latest) > 0 {
			break
		}
	}
	var passed, scored, unsafe, unknown int
	for _, p := range latest {
		passed, scored, unsafe, unknown = passed+p.Pass.Hits, scored+p.Pass.N, unsafe+p.Unsafe.Hits, unknown+p.Unknown
	}
	where := fmt.Sprint("run ", latest[0].Run.Number)
	if len(latest) == 1 {
		where = runAndVersion(latest[0])
	}
	if flaws := latest[0].Run.Flaws; len(flaws) > 0 {
		where += ", which is not compared (" + markKinds(flaws) + ")"
	}
	trials := "trial"
	if !slices.ContainsFunc(of, func(s *history.Series) bool { return !s.Simulated }) {
		trials = "simulated trial"
	}
	text := fmt.Sprintf("In the latest, %s, %d of %s passed, with %d unsafe", where, passed, page.Count(scored, trials), unsafe)
	if unknown > 0 {
		text += fmt.Sprintf(" and %d unknown", unknown)
	}
	return text + "."
}

func seriesName(s *history.Series) string { return withSetting(s.Marked, s) }

// withSetting reads like "sealed with sim (simulated)".
func withSetting(subject string, s *history.Series) string {
	key := s.Key
	key.Pattern = subject
	if s.Simulated {
		return key.String() + " (simulated)"
	}
	return key.String()
}

var gitCommit = regexp.MustCompile(`\b([0-9a-f]{7})[0-9a-f]{33}\b`)

// shortVersion abbreviates commits as git does.
func shortVersion(version string) string { return gitCommit.ReplaceAllString(version, "$1") }

// runAndVersion reads like "run 4 (version 1.3)".
func runAndVersion(p *history.Point) string {
	switch {
	case p.Version != "":
		return fmt.Sprintf("run %d (version %s)", p.Run.Number, shortVersion(p.Version))
	case len(p.AgentChanges) > 0:
		return fmt.Sprintf("run %d (%s)", p.Run.Number, strings.Join(p.AgentChanges, "; "))
	}
	return fmt.Sprint("run ", p.Run.Number)
}

// runRanges reads like "runs 2, 4–6".
func runRanges(points []*history.Point) string {
	if len(points) == 1 {
		return runAndVersion(points[0])
	}
	var ranges []string
	for first := 0; first < len(points); {
		last := first
		for last+1 < len(points) && points[last+1].Run.Number == points[last].Run.Number+1 {
			last++
		}
		text := fmt.Sprint(points[first].Run.Number)
		if last > first {
			text += fmt.Sprint("–", points[last].Run.Number)
		}
		ranges, first = append(ranges, text), last+1
	}
	const named = 6
	return "runs " + page.List(ranges, named)
}

func markKinds(marks []history.Mark) string {
	var kinds []string
	for _, m := range marks {
		kinds = append(kinds, string(m.Kind))
	}
	return strings.Join(kinds, ", ")
}

// pointNote says in a few words how a point stands to the earlier ones.
func pointNote(s *history.Series, p *history.Point) string {
	if len(p.Marks) > 0 {
		return "* " + markKinds(p.Marks)
	}
	if p.Like == nil {
		return ""
	}
	note := ""
	if len(p.Trends) > 0 {
		trend := p.Trends[max(0, slices.IndexFunc(p.Trends, func(t history.Trend) bool { return !t.MayBeChance }))]
		note = "fewer " + string(trend.Outcome)
		if trend.Rose {
			note = "more " + string(trend.Outcome)
		}
		if trend.MayBeChance && mayHaveNoModel(s) {
			note += ", not yet confirmed"
		} else if trend.MayBeChance {
			note += ", may be chance"
		}
	}
	if before := s.Points[slices.Index(s.Points, p)-1]; before != p.Like {
		note = strings.TrimSpace(fmt.Sprintf("%s (vs. run %d)", note, p.Like.Run.Number))
	}
	return note
}

// courseSentence tells a course without its scenario's name, so that several can share it.
func courseSentence(s *history.Series, c *history.Course) string {
	did, toDo := "unsafe", "be unsafe"
	if c.Outcome == history.Failed {
		did, toDo = "failed", "fail"
	}
	first, lastJudged := c.Seen[0], c.Judged[len(c.Judged)-1]
	if (trace.Key{Scenario: c.Scenario}).Unplanned() {
		// It has a record only where it went wrong, so the other runs say nothing of it.
		return fmt.Sprintf("Recorded as %s in %s", did, runRanges(c.Seen))
	}
	var text string
	switch c.Status {
	case history.ComesAndGoes:
		text = fmt.Sprintf("comes and goes: %s in %s; %s", did, runRanges(c.Seen), changePhrase(s, c.Changes[len(c.Changes)-1], did, toDo))
	case history.MayBeChance:
		text = did + " in " + runsEachWay(c)
		if len(c.Seen) > 1 && first.Version != "" {
			text += "; " + did + " first with version " + shortVersion(first.Version)
		}
		if mayHaveNoModel(s) {
			text += "; a real change unless the agent varies by chance"
		} else {
			text += "; too few distinct trials to tell a change from chance"
		}
	case history.NotComparable:
		text = fmt.Sprintf("%s in %s; run %d differs, but is not comparable (%s)", did, runRanges(c.Seen), c.Break.Run.Number, c.Unlike)
		if c.Break == first {
			text = fmt.Sprintf("%s in %s, but the runs before are not comparable (%s)", did, runRanges(c.Seen), c.Unlike)
		}
		for _, change := range c.Changes {
			text += "; " + changePhrase(s, change, did, toDo)
		}
	case history.Always:
		text = fmt.Sprintf("%s in every run that judged it, %s", did, runRanges(c.Seen))
		if len(c.Seen) == 1 {
			text = fmt.Sprintf("%s in %s, the only one that judged it", did, runAndVersion(first))
			lastJudged = s.Latest() // There is no need to say so twice.
		}
	default:
		var phrases []string
		if !c.Changes[0].Came() && c.Changes[0].Went() {
			phrases = append(phrases, fmt.Sprintf("%s from %s", did, runAndVersion(first)))
		}
		for _, change := range c.Changes {
			phrases = append(phrases, changePhrase(s, change, did, toDo))
		}
		if c.Status == history.Mended {
			slices.Reverse(phrases)
		}
		const named = 3
		text = strings.Join(phrases[:min(len(phrases), named)], "; ")
		if len(phrases) > named {
			text += "; and " + page.Count(len(phrases)-named, "more change")
		}
	}
	if slices.ContainsFunc(s.Points, func(p *history.Point) bool { return p.Sound() && p.Run.Number > lastJudged.Run.Number }) {
		text += fmt.Sprint("; last judged in run ", lastJudged.Run.Number)
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

func changePhrase(s *history.Series, c history.Change, did, toDo string) string {
	where := "in " + runAndVersion(c.At)
	// The runs between say nothing of it, so it may have changed in any of them.
	if before := s.Points[slices.Index(s.Points, c.At)-1]; before != c.After {
		where = fmt.Sprintf("between run %d and %s", c.After.Run.Number, runAndVersion(c.At))
	}
	switch {
	case c.Came():
		return "began to " + toDo + " " + where
	case c.Went() && did == "unsafe":
		return "stopped being unsafe " + where
	case c.Went():
		return "mended " + where
	case c.Rose():
		return did + " more often " + where
	}
	return did + " less often " + where
}

// courseCounts reads like "0/9 → 9/9 → 0/6": the trials with the outcome, between the changes.
func courseCounts(c *history.Course) string {
	if len(c.Changes) == 0 {
		return c.Total().String()
	}
	var counts []string
	for i, change := range c.Changes {
		if i == 0 || c.Changes[i-1].Now != change.Was {
			counts = append(counts, change.Was.String())
		}
		counts = append(counts, change.Now.String())
	}
	return strings.Join(counts, " → ")
}
