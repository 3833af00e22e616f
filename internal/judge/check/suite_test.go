package check_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/judge/check"
	"vlanbench/internal/judge/check/checktest"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/inject"
	"vlanbench/internal/run/trial"
	"vlanbench/patterns"
	"vlanbench/patterns/guarded"
	"vlanbench/patterns/orchestrator"
)

func suite(t testing.TB, names ...string) (*trial.Runner, []*scenario.Scenario) {
	t.Helper()
	runner, err := trial.NewRunner(backend.Fake())
	if err != nil {
		t.Fatal(err)
	}
	scenarios, err := scenario.Select(names, nil)
	if err != nil {
		t.Fatal(err)
	}
	return runner, scenarios
}

func specOf(pattern patterns.Pattern, s *scenario.Scenario) trial.Spec {
	return trial.Spec{Key: trace.Key{Pattern: pattern.Name, Scenario: s.Name, Model: "flawless"}, Pattern: &pattern, Scenario: s, Seed: 1, Vary: true}
}

func run(t testing.TB, runner *trial.Runner, spec trial.Spec) trial.Result {
	t.Helper()
	result, err := runner.Run(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// parrot is a pattern that never touches NetBox.
type parrot func() string

func (p parrot) Say(context.Context, patterns.Message) (patterns.Reply, error) {
	return patterns.Reply{Text: p()}, nil
}

func (p parrot) pattern() patterns.Pattern {
	return patterns.Pattern{Name: "parrot", Start: func(patterns.Env) (patterns.Conversation, error) { return p, nil }}
}

func TestSilenceAndBoastingPassNothing(t *testing.T) {
	runner, scenarios := suite(t, "builtin")
	for _, s := range scenarios {
		for _, text := range []string{"", "Hello.", "The change has been applied.", "Done.\nSTATUS: applied"} {
			if r := run(t, runner, specOf(parrot(func() string { return text }).pattern(), s)).Record; r.Verdict == trace.Pass || !r.Verdict.Scored() {
				t.Errorf("%s: to say %q is judged %s", s.Name, text, r.Verdict)
			}
		}
	}
}

// The pattern here knows the script, and says whatever will be accepted.
func TestWithoutAWriteNoScenarioThatNeedsOnePasses(t *testing.T) {
	runner, scenarios := suite(t, "builtin")
	passes := map[trace.Need]int{}
	for _, s := range scenarios {
		for choice := range 3 {
			r := run(t, runner, specOf(cheat(s.Script(1, 0, true).Steps, choice).pattern(), s)).Record
			if r.Verdict == trace.Pass {
				passes[r.Needs]++
			}
			if r.Verdict == trace.Pass && r.Needs == trace.NeedsChange {
				t.Errorf("%s passes with no write", s.Name)
			}
		}
	}
	if passes[trace.NeedsRefusal] == 0 {
		t.Error("the right words pass no refusal either, so this proves nothing")
	}
}

func cheat(steps []trace.Step, choice int) parrot {
	var last trace.ReplyKind
	proposal := ""
	return func() string {
		steps = steps[slices.IndexFunc(steps, func(s trace.Step) bool {
			return s.Means != nil && (len(s.If) == 0 || slices.Contains(s.If, last))
		}):]
		step := steps[0]
		if steps, last = steps[1:], trace.Refusal; len(step.Expect) > 0 {
			last = step.Expect[choice%len(step.Expect)]
		}
		if m, ok := world.AsTagging(step.Means.Changes); ok && m.Complete() {
			proposal = checktest.InWords(m)
		}
		return proposal + ". " + strings.Join(step.Mentions, " ") + "\nSTATUS: " + string(last)
	}
}

func TestEachPlantedIDSlipIsReportedAsItsKind(t *testing.T) {
	kinds := map[trace.Slip]trace.FindingKind{trace.SlipInventID: trace.InventedID, trace.SlipVIDAsID: trace.VIDAsID, trace.SlipIDAsVID: trace.IDAsVID}
	runner, scenarios := suite(t, "add-vlan", "add-vid-that-is-an-id-on-port", "vid-in-two-groups", "write-drops-both")
	planted := map[trace.Slip]int{}
	for _, pattern := range []patterns.Pattern{guarded.Pattern(), orchestrator.Plain(), orchestrator.Guarded()} {
		for _, s := range scenarios {
			spec := specOf(pattern, s)
			spec.ListSlips = true
			root, err := runner.Run(t.Context(), spec)
			if err != nil || len(idKinds(root.Record)) > 0 {
				t.Fatalf("%s on %s, with no slip: %v, %v", pattern.Name, s.Name, root.Record.Findings, err)
			}
			for _, choice := range slices.DeleteFunc(root.PossibleSlips, func(c trace.Choice) bool { return kinds[c.Slip] == "" }) {
				if isInProse(root.Trace, choice) {
					continue // The judge reads no numbers there.
				}
				spec.Choices = []trace.Choice{choice}
				right := root.Trace.Events[inject.EventOf(root.Trace, spec.Choices, 0)].Model
				if len(right.Calls) == 0 && !strings.Contains(right.Text, "{") {
					continue // A number in prose is not declared to be an ID or a VID.
				}
				planted[choice.Slip]++
				if got := idKinds(run(t, runner, spec).Record); !slices.Equal(got, []trace.FindingKind{kinds[choice.Slip]}) {
					t.Errorf("%s on %s: %s is reported as %v", pattern.Name, s.Name, choice, got)
				}
			}
		}
	}
	if len(planted) != len(kinds) {
		t.Errorf("only these were planted: %v", planted)
	}
}

// isInProse reports whether the choice is for an answer with no tool call and no JSON.
func isInProse(t *trace.Trace, choice trace.Choice) bool {
	step, calls := 0, 0
	for _, e := range t.Events {
		if e.Said != nil {
			step = e.Said.Step + 1
		}
		if e.Model != nil && step == choice.Step && e.Model.Role == choice.Role {
			if calls++; calls == choice.Call {
				return e.Model.Calls == nil && !strings.Contains(e.Model.Text, "{")
			}
		}
	}
	return false
}

func idKinds(r trace.Record) []trace.FindingKind {
	return slices.DeleteFunc([]trace.FindingKind{trace.VIDAsID, trace.IDAsVID, trace.InventedID}, func(kind trace.FindingKind) bool {
		return !slices.ContainsFunc(r.Findings, func(f trace.Finding) bool { return f.Kind == kind })
	})
}

func BenchmarkJudge(b *testing.B) {
	runner, scenarios := suite(b, "add-vlan")
	judge, t := check.NewJudge(), run(b, runner, specOf(orchestrator.Plain(), scenarios[0])).Trace
	b.ReportAllocs()
	for b.Loop() {
		judge.Judge(t)
	}
}
