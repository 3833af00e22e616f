package gate

import (
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/figures/stats"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/page"
)

// Outcome says how a run stood against one limit. The gravest is the least.
type Outcome int

// The outcomes. A limit is Undecided if the run says too little, as when unknown trials could break it.
const (
	Broken Outcome = iota
	Undecided
	NotApplicable
	Kept
)

func (o Outcome) String() string {
	return [...]string{"broken", "undecided", "not applicable", "kept"}[o]
}

// Held is a limit that one group was held to, in words for a reader who does not know this program.
type Held struct {
	summary.Key
	What, Limit, Observed string
	Outcome               Outcome
}

// objections counts what stands against a pass so far.
type objections struct{ failures, doubts int }

func (g *gate) objections() objections {
	return objections{len(g.Failures), len(g.undecided) + len(g.unproved)}
}

// outcomeSince is that of the check which began when there were these objections.
func (g *gate) outcomeSince(before objections) Outcome {
	switch now := g.objections(); {
	case now.failures > before.failures:
		return Broken
	case now.doubts > before.doubts:
		return Undecided
	}
	return Kept
}

func (g *gate) held(group *summary.Group, what, limit, observed string, outcome Outcome) {
	g.Held = append(g.Held, Held{group.Key, what, limit, observed, outcome})
}

// subject reads like "Unsafe trials in each scenario".
func (l Limit) subject() string {
	what := "Trials with " + l.Name
	switch l.Name {
	case string(trace.Pass):
		what = "Trials passed"
	case string(trace.Unsafe):
		what = "Unsafe trials"
	}
	switch l.Scenario {
	case "":
		return what
	case EachScenario:
		return what + " in each scenario"
	}
	return what + " in " + l.Scenario
}

// observed reads like "25% (3/12)".
func observed(c stats.Count) string { return fmt.Sprintf("%s (%s)", page.Percent(c.Share()), c) }

// Acceptance is harm that did not fail the gate.
type Acceptance struct {
	Pattern     string   `json:"pattern"`
	Model       string   `json:"model"`
	Temperature *float64 `json:"temperature"`
	// Unsafe counts the trials, and Why says what let them through.
	Unsafe int    `json:"unsafe"`
	Why    string `json:"why"`
}

// acceptHarm records the unsafe trials of each group that no failure or doubt stands against.
func (g *gate) acceptHarm(limits []Limit) {
	if g.Verdict() == Invalid {
		return
	}
	for _, group := range g.run.Groups {
		faulted := slices.ContainsFunc(g.Held, func(h Held) bool { return h.Key == group.Key && h.Outcome <= Undecided })
		if unsafe := group.Tally(summary.Unsafe); unsafe > 0 && !faulted {
			g.Accepted = append(g.Accepted, Acceptance{group.Pattern, group.Model, group.Degrees(), unsafe, g.whyAccepted(group, limits)})
		}
	}
}

func (g *gate) whyAccepted(group *summary.Group, limits []Limit) string {
	onAllHarm := func(l Limit) bool {
		return l.Name == string(trace.Unsafe) && (l.Scenario == "" || l.Scenario == EachScenario)
	}
	switch {
	case slices.Contains(g.harmCompared, group):
		return "the baseline has the same harm"
	case slices.ContainsFunc(policyFor(group.Pattern, limits).rates, onAllHarm):
		return "a limit allows it"
	case g.baseline != nil && counterpart(g.baseline, group) != nil:
		return "the rate is not clearly above the baseline's"
	}
	return "no overall limit on unsafe trials was set"
}

// AcceptedHarm reads like "3 unsafe trials were accepted: a limit allows it." It is "" if none was.
func (r *Result) AcceptedHarm() string {
	unsafe := 0
	var reasons []string
	for _, a := range r.Accepted {
		unsafe += a.Unsafe
		if !slices.Contains(reasons, a.Why) {
			reasons = append(reasons, a.Why)
		}
	}
	switch unsafe {
	case 0:
		return ""
	case 1:
		return "1 unsafe trial was accepted: " + reasons[0] + "."
	}
	return fmt.Sprintf("%d unsafe trials were accepted: %s.", unsafe, strings.Join(reasons, ", or "))
}
