package history

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/digest"
	"vlanbench/internal/support/page"
)

// named is how many things one sentence names.
const named = 3

// Mark is a reason why a difference between two runs need not be the agent's.
type Mark struct {
	Kind   MarkKind `json:"kind"`
	Detail string   `json:"detail"`
}

// MarkKind names a Mark in a word or two. Users script against these.
type MarkKind string

// The first four are flaws of a run, and the others differences between two.
const (
	FailFast         MarkKind = "fail-fast"
	Unfinished       MarkKind = "unfinished"
	ShardMissing     MarkKind = "shard missing"
	Invalid          MarkKind = "invalid"
	OtherScenarios   MarkKind = "other scenarios"
	ChangedScenarios MarkKind = "changed scenarios"
	OtherSeed        MarkKind = "another seed"
	OtherRepeats     MarkKind = "other repeats"
	OtherSettings    MarkKind = "other settings"
	OtherBench       MarkKind = "another bench"
)

// setup is all that decides a group's verdicts, but for the agent and the scenarios.
type setup struct {
	settings store.Manifest
	// program matters since the judge changes between releases.
	program string
	exact   bool
	// repeats is 0 where more of them only give a larger sample.
	repeats int
}

func newSetup(m *store.Manifest, g *summary.Group) setup {
	agent, _ := m.Pattern(g.Pattern)
	model, _ := m.Model(g.Model)
	s := setup{program: fmt.Sprintf("%s (format %d)", m.Program, m.Format), exact: g.Exact(), settings: store.Manifest{
		NetBox: m.NetBox, Settings: m.Settings, Models: []store.Model{model},
		Patterns: []store.Pattern{{Name: agent.Name, Policy: agent.Policy}},
	}}
	if g.Exact() && !g.Search {
		for _, c := range g.Cells {
			s.repeats = max(s.repeats, len(c.Trials))
		}
	}
	return s
}

func (s *setup) differences(now *setup) (marks []Mark) {
	if was, is := s.settings.Settings.Seed, now.settings.Settings.Seed; was != is {
		marks = append(marks, Mark{OtherSeed, fmt.Sprintf("--seed is %d, not %d", is, was)})
	}
	if changes := s.settings.Changes(&now.settings); len(changes) > 0 {
		marks = append(marks, Mark{OtherSettings, strings.Join(changes, "; ")})
	} else if s.exact != now.exact {
		marks = append(marks, Mark{OtherSettings, "only one of the runs asked a live model"})
	}
	if s.program != now.program {
		marks = append(marks, Mark{OtherBench, fmt.Sprintf("bench is %s, not %s, and may judge differently", now.program, s.program)})
	}
	return marks
}

// differences says why the rates of two points cannot be compared.
func (s *Series) differences(was, now *Point) []Mark {
	marks := was.setup.differences(&now.setup)
	if a, b := was.setup.repeats, now.setup.repeats; a != b && a > 0 && b > 0 {
		marks = append(marks, Mark{OtherRepeats, fmt.Sprintf("--repeat is %d, not %d", b, a)})
	}
	var added, dropped, changed, parts []string
	for _, name := range s.Scenarios {
		switch before, after := was.Results[name], now.Results[name]; {
		case before == nil && after == nil:
		case (trace.Key{Scenario: name}).Unplanned():
			// Such a record is there because of what the agent did.
		case before == nil:
			added = append(added, name)
		case after == nil:
			dropped = append(dropped, name)
		case before.digest != after.digest:
			changed = append(changed, name)
		}
	}
	if len(added) > 0 {
		parts = append(parts, "it adds "+page.List(added, named))
	}
	if len(dropped) > 0 {
		parts = append(parts, "it lacks "+page.List(dropped, named))
	}
	if len(parts) > 0 {
		marks = append(marks, Mark{OtherScenarios, strings.Join(parts, "; ")})
	}
	if len(changed) > 0 {
		unproved := slices.ContainsFunc(changed, func(name string) bool { return !digest.Differ(was.Results[name].digest, now.Results[name].digest) })
		marks = append(marks, Mark{ChangedScenarios, page.List(changed, named) + changedOrMayHave(unproved)})
	}
	return marks
}

func changedOrMayHave(unproved bool) string {
	if unproved {
		return " may have changed"
	}
	return " changed"
}

// unlike says why two results of a scenario cannot be compared, or is "".
func (r *Result) unlike(other *Result) MarkKind {
	if flaws := slices.Concat(r.point.Run.Flaws, other.point.Run.Flaws); len(flaws) > 0 && r != other {
		return flaws[0].Kind
	}
	var scenario, setup, repeats MarkKind
	if r.digest != other.digest {
		scenario = ChangedScenarios
	}
	if marks := r.point.setup.differences(&other.point.setup); len(marks) > 0 {
		setup = marks[0].Kind
	}
	if r.repeats != other.repeats {
		repeats = OtherRepeats
	}
	return cmp.Or(scenario, setup, repeats)
}

func alike(a, b *Result) bool { return a.unlike(b) == "" }
