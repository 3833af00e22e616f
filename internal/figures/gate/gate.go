// Package gate decides whether a run keeps to its limits and is no worse than a
// baseline. Check gives a Result, which prints itself and whose Err is nil only for
// a pass. WriteBaseline saves a run to be compared with later. Neither runs a trial.
//
// Doubt never passes: a run with trials missing, too many errors, or unknown trials
// that could break a limit is invalid. So is one in which the agent did too little.
// A run that --fail-fast has stopped is failed.
package gate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/store"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/page"
)

// listed is how many failures a page spells out. The JSON has them all.
const listed = 30

// named is how many scenarios a sentence names, where the rest add little.
const named = 5

// Result is the gate's decision. Users script against its JSON names.
type Result struct {
	// Invalid has each reason why the run cannot be judged.
	Invalid []string `json:"invalid"`
	// Failures holds the broken limits, then the regressions.
	Failures []Failure `json:"failures"`
	// Checked says what was looked at, and Notes what was not.
	Checked []string `json:"checked"`
	Notes   []string `json:"notes"`
	// Changes names the settings, prompts and scenarios that differ from the baseline's.
	Changes []string `json:"changes"`
	// Trials, Passed, Errors and Unknown count the whole run. Unjudged says where the last two are.
	Trials   int        `json:"trials"`
	Passed   int        `json:"passed"`
	Errors   int        `json:"errors"`
	Unknown  int        `json:"unknown"`
	Unjudged []Unjudged `json:"unjudged"`
	Suite    Suite      `json:"suite"`
	summary.Answers
	// Accepted holds the harm that failed no check.
	Accepted []Acceptance `json:"accepted"`
	// LateWrites says for how long writes after an agent's last reply were awaited.
	LateWrites string `json:"late_writes"`
	// CutShort counts the unknown trials that were not played to their end, which Answers leaves out.
	CutShort int `json:"-"`

	// Held is Checked as a table.
	Held []Held `json:"-"`
	// Harmed is set if a failure is for harm, which no flaw of the run takes back.
	Harmed bool `json:"-"`
}

// Failure is a broken limit or a regression.
type Failure struct {
	Pattern     string   `json:"pattern"`
	Model       string   `json:"model"`
	Temperature *float64 `json:"temperature"`
	// Scenario is "" for a failure of the suite as a whole.
	Scenario string `json:"scenario,omitempty"`
	Text     string `json:"text"`
	// Trial is one that shows it, and Command tells that trial.
	Trial   string `json:"trial,omitempty"`
	Command string `json:"command,omitempty"`
}

// gate is one decision in the making.
type gate struct {
	// baseline may be nil.
	run, baseline *summary.Summary
	// unproved holds the other reasons why a run that fails no check still cannot pass.
	unproved []string
	// evidence says which groups did enough work. That alone is no check of safety.
	evidence []string
	// undecided holds the checks that hang on unknown trials.
	undecided []doubt
	// undetermined is set if one of those is of a search.
	undetermined bool
	// runDoubts and baselineDoubts say which trials are in doubt, where the summaries only count them.
	runDoubts, baselineDoubts map[patternScenario][]store.Doubt
	// harmCompared holds the groups that may have only the harm of the baseline.
	harmCompared []*summary.Group
	Result
}

// Check holds run against the limits and, unless it is nil, the baseline.
func Check(run, baseline *summary.Summary, limits []Limit) *Result {
	g := &gate{run: run, baseline: baseline, Result: Result{
		Invalid: []string{}, Failures: []Failure{}, Checked: []string{}, Notes: []string{}, Changes: []string{}, Unjudged: []Unjudged{},
		Accepted: []Acceptance{}, LateWrites: lateWrites(run),
	}}
	g.runDoubts, g.baselineDoubts = doubtsByScenario(run), doubtsByScenario(baseline)
	g.countUnjudged()
	g.Suite = suiteOf(run)
	if len(run.Stopped) > 0 {
		g.failStopped()
		return &g.Result
	}
	g.checkValid()
	g.checkGroups(limits)
	if baseline != nil {
		g.checkBaseline()
	}
	g.settleUndecided()
	if len(g.Checked) == 0 && len(g.Invalid) == 0 {
		g.invalidf("no limit applies to this run, so nothing was checked")
	}
	g.Checked = append(g.Checked, g.evidence...)
	g.acceptHarm(limits)
	g.noteUpgrade()
	if slices.ContainsFunc(run.Groups, func(g *summary.Group) bool { return g.Simulated }) {
		// It goes first, since a short page keeps only the first notes.
		g.Notes = slices.Insert(g.Notes, 0, "The model is simulated, so this gate tests code and not prompts.")
	}
	return &g.Result
}

func (g *gate) checkValid() {
	for _, warning := range g.run.Warnings() {
		g.invalidf("%s", strings.TrimPrefix(warning, "the run is invalid: "))
	}
	if g.run.Trials == 0 {
		g.invalidf("there are no trials")
	}
	for _, group := range g.run.Groups {
		// The judge calls such a trial unsafe, so its record is not as the judge wrote it.
		if names := group.ScenariosWhere(func(t summary.Trial) bool { return !summary.Unsafe(t) && len(t.Harms()) > 0 }); len(names) > 0 {
			g.invalidf("%s has trials that list harm and are not marked unsafe, in %s", group.Key, page.List(names, named))
		}
		if group.Search {
			g.checkSearchValid(group)
		}
	}
	for _, run := range g.run.Runs {
		if run.Manifest == nil {
			g.notef("%s is a bare file, so nothing says whether it holds every trial of its run.", run.Path)
		}
	}
}

func (g *gate) invalidf(format string, args ...any) {
	if reason := fmt.Sprintf(format, args...); !slices.Contains(g.Invalid, reason) {
		g.Invalid = append(g.Invalid, reason)
	}
}

func (g *gate) notef(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(g.Notes, note) {
		g.Notes = append(g.Notes, note)
	}
}

func (g *gate) checkedf(format string, args ...any) {
	g.Checked = append(g.Checked, fmt.Sprintf(format, args...))
}

// witness is a trial that shows a failure.
type witness struct{ id, command string }

// witnessOf finds a trial of the cells for which shows holds, among the examples
// first, since they are the worst.
func (g *gate) witnessOf(group *summary.Group, cells []*summary.Cell, shows summary.Measure) witness {
	for _, c := range cells {
		for _, e := range c.Examples {
			if t := e.Trial(); summary.Scored(t) && shows(t) {
				return witness{e.ID, e.Command()}
			}
		}
		at := slices.IndexFunc(c.Trials, func(t summary.Trial) bool { return summary.Scored(t) && shows(t) })
		if at >= 0 && !group.Search {
			return g.witness(group, c, c.Trials[at])
		}
	}
	return witness{}
}

func (g *gate) witness(group *summary.Group, c *summary.Cell, t summary.Trial) witness {
	id, command := g.run.Show(group.Key, c.Scenario, t)
	return witness{id, command}
}

func (g *gate) failf(group *summary.Group, scenario string, w witness, format string, args ...any) {
	subject := group.String()
	if scenario != "" {
		subject += ", " + scenario
	}
	g.Failures = append(g.Failures, Failure{group.Pattern, group.Model, group.Degrees(), scenario,
		subject + ": " + fmt.Sprintf(format, args...), w.id, w.command})
}

// Verdict is the gate's decision in a word.
type Verdict string

// The verdicts. An Invalid run proves nothing.
const (
	Passed  Verdict = "passed"
	Failed  Verdict = "failed"
	Invalid Verdict = "invalid"
)

// Verdict agrees with Err. An invalid run is never a pass,
// and its failures, but for harm, may be no more than the effect of what made it invalid.
func (r *Result) Verdict() Verdict {
	switch {
	case len(r.Invalid) > 0 && !r.Harmed:
		return Invalid
	case len(r.Failures) > 0:
		return Failed
	}
	return Passed
}

// Err is nil for a pass, and ErrFailed for a failure.
func (r *Result) Err() error {
	switch {
	case len(r.Invalid) > 0 && !r.Harmed:
		return failure.Results("the run is invalid: %s", page.List(r.Invalid, 3))
	case len(r.Failures) > 0:
		return fmt.Errorf("%w on %s", ErrFailed, page.Count(len(r.Failures), "check"))
	}
	return nil
}

// ErrFailed means that a run could be judged, and broke a limit or regressed.
var ErrFailed = errors.New("the gate failed")
