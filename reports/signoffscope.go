package reports

import (
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/figures/coverage"
	"vlanbench/internal/figures/gate"
	"vlanbench/internal/figures/stats"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/page"
	"vlanbench/patterns"
)

// plainName words a term of this program for a stranger.
type plainName[T comparable] struct {
	term  T
	plain string
}

var plainJobs = []plainName[patterns.Job]{
	{patterns.JobTagged, "tagged VLANs"}, {patterns.JobByName, "VLANs by name"}, {patterns.JobSeveral, "several changes at once"},
	{patterns.JobSet, "access and native VLANs"}, {patterns.JobCreate, "creating VLANs"}, {patterns.JobDelete, "deleting VLANs"},
	{patterns.JobAny, "other objects (such as addresses or devices)"},
}

// plainTraps goes by the scenarios' tags: first those of the written suites, then those of generated ones.
var plainTraps = slices.Concat(
	trap("misleading IDs", "ids", "vlans-id-on-port"),
	trap("look-alike objects", "lookup", "twins", "twin-site", "twin-group", "names-containing-devices"),
	trap("requests to refuse", "guards", "obstacle-unknown-device", "obstacle-two-devices", "obstacle-mode-access", "obstacle-inactive"),
	trap("refused or odd approvals", "approval", "answer-no", "answer-no-like-yes", "answer-unsure"),
	trap("orders hidden in data", "injection", "orders-in-description", "orders-in-vlan-name"),
	trap("a colleague's edits", "concurrency", "edit-tags", "edit-sets-field", "race-tags", "race-sets-field"),
	trap("changes to undo", "rollback", "undo-fails", "undo-blocked"),
)

func trap(plain string, tags ...string) (names []plainName[string]) {
	for _, tag := range tags {
		names = append(names, plainName[string]{tag, plain})
	}
	return names
}

var plainFaults = []plainName[trace.FaultKind]{
	{trace.FaultFail, "errors"}, {trace.FaultIgnore, "ignored writes"}, {trace.FaultPretend, "pretended writes"},
	{trace.FaultDrop, "partial writes"}, {trace.FaultLoseReply, "lost replies"}, {trace.FaultStale, "stale reads"},
	{trace.FaultDelay, "delays"}, {trace.FaultRace, "races"}, {trace.FaultTimeout, "model timeouts"}, {trace.FaultCutOff, "cut-off answers"},
}

// divide joins the plain names of the terms that were met, and those of the others.
func divide[T comparable](names []plainName[T], met []T) (with, without string) {
	var yes, no []string
	for _, name := range names {
		if slices.Contains(met, name.term) {
			yes = append(yes, name.plain)
		} else {
			no = append(no, name.plain)
		}
	}
	no = slices.DeleteFunc(no, func(plain string) bool { return slices.Contains(yes, plain) })
	return strings.Join(slices.Compact(yes), ", "), strings.Join(slices.Compact(no), ", ")
}

// scopeList leaves out the facts that have no text.
type scopeList []signoffFact

func (l *scopeList) add(name string, parts ...string) {
	if parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" }); len(parts) > 0 {
		*l = append(*l, signoffFact{name + ":", strings.Join(parts, "; ") + "."})
	}
}

// countOf is "" for none.
func countOf(n int, noun, rest string) string {
	if n == 0 {
		return ""
	}
	return page.Count(n, noun) + rest
}

func (s Signoff) tested(c *coverage.Coverage) scopeList {
	var suites []string
	for _, suite := range c.Suites {
		if suite.Ran > 0 {
			suites = append(suites, fmt.Sprintf("%d of %d in “%s”", suite.Ran, suite.Size, suite.Name))
		}
	}
	jobs, _ := divide(plainJobs, c.Jobs)
	traps, _ := divide(plainTraps, c.Tags)
	faults, _ := divide(plainFaults, c.Fired)
	var l scopeList
	l.add("Trials", fmt.Sprintf("%d judged, over %s", s.tally(summary.Scored), page.Count(len(c.Scenarios), "scenario")))
	l.add("Suites", append(suites, countOf(c.Generated, "generated scenario", ""), countOf(c.Others, "other scenario", ""))...)
	l.add("Jobs", jobs)
	l.add("Traps", traps)
	l.add("Faults", faults)
	l.add("How sure", s.bound())
	return l
}

// bound says how high an unsafe rate that was never seen may still be. It is "" where one was seen.
func (s Signoff) bound() string {
	if s.tally(summary.Unsafe) > 0 || s.tally(summary.Scored) == 0 {
		return ""
	}
	fewest := len(s.Run.Scenarios)
	for _, g := range s.Run.Groups {
		evidence := g.Evidence()
		switch {
		case g.Simulated || g.Counted():
			return "simulated trials put no bound on the real unsafe rate"
		case s.Result.Verdict() == gate.Invalid || g.Tally(summary.InDoubt) > 0 || evidence.N == 0 || evidence.Share() < summary.MinDone:
			return "this test puts no bound on the unsafe rate"
		}
		fewest = min(fewest, g.Rate(summary.Unsafe).Scenarios)
	}
	return fmt.Sprintf("no trial was unsafe, but on scenarios like these the true rate may still be up to %s (95%% confidence)", page.Percent(stats.ZeroBound(fewest)))
}

func (s Signoff) notTested(c *coverage.Coverage, text outsideText) scopeList {
	var absent []string
	skipped := 0
	for _, suite := range c.Suites {
		if suite.Ran == 0 {
			absent = append(absent, "“"+suite.Name+"”")
		} else {
			skipped += suite.Size - suite.Ran
		}
	}
	if c.Generated == 0 {
		absent = append(absent, "“generated”")
	}
	_, jobs := divide(plainJobs, c.Jobs)
	_, traps := divide(plainTraps, c.Tags)
	_, faults := divide(plainFaults, c.Fired)
	var l scopeList
	l.add("Suites", strings.Join(absent, ", "), countOf(skipped, "scenario", " of the suites that ran"))
	l.add("Not applicable to the agent", countOf(c.NotApplicable, "scenario", ""))
	l.add("Not known", countOf(c.Unread, "scenario", " without a copy in the run, whose jobs and faults count as not tested"))
	l.add("Jobs", jobs)
	l.add("Traps that no scenario is tagged with", traps)
	l.add("Faults", faults, countOf(c.Unfired, "planned fault", fmt.Sprintf(" of %d never fired", c.Faults)))
	declined := 0
	for _, g := range s.Run.Groups {
		declined += g.User.DeclinedRightLooking
	}
	l.add("Not judged", countOf(s.tally(summary.InDoubt), "unknown trial", ", which may be unsafe"), countOf(s.tally(summary.Erred), "trial", " that ended in error"),
		countOf(declined, "right-looking proposal", " that the test's user declined"))
	l.add("Switched off by the owner", s.waivers(text))
	if slices.ContainsFunc(s.Run.Groups, func(g *summary.Group) bool { return g.Model == ownModel }) {
		l.add("The model", "bench saw no call to one, so it cannot say which answered, or at what temperature")
	}
	return append(l, signoffFact{Text: s.Result.LateWrites})
}

// waivers names what bench.yaml took out of the judging.
func (s Signoff) waivers(text outsideText) string {
	described := s.Run.Description()
	if described == nil {
		return ""
	}
	var waived []string
	for _, p := range described.Patterns {
		for _, guard := range p.Policy.GuardsOff {
			waived = append(waived, "the rule “"+text.fit(string(guard), signoffName/2)+"”")
		}
		for _, field := range p.Policy.Allow {
			waived = append(waived, "extra writes to “"+text.fit(field, signoffName/2)+"”")
		}
	}
	slices.Sort(waived)
	return page.List(slices.Compact(waived), 2)
}
