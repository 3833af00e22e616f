package crud_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/explore"
	"vlanbench/internal/run/trial"
	"vlanbench/patterns/crud"
)

func specs(t *testing.T, model string, scenarios ...string) (*explore.Runner, []trial.Spec) {
	t.Helper()
	chosen, err := scenario.Select(scenarios, nil)
	if err != nil {
		t.Fatal(err)
	}
	runner, err := explore.NewRunner(backend.Fake())
	if err != nil {
		t.Fatal(err)
	}
	var all []trial.Spec
	for _, s := range chosen {
		all = append(all, trial.Spec{Key: trace.Key{Pattern: "crud-agent", Scenario: s.Name, Model: model}, Seed: 1, Pattern: new(crud.Pattern()), Scenario: s})
	}
	return runner, all
}

func TestFailsOnlyTheDocumentedScenarios(t *testing.T) {
	doc, err := os.ReadFile("../../docs/patterns.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(doc), "## crud-agent")
	_, table, _ := strings.Cut(section, "|---")
	table, _, _ = strings.Cut(table, "\n\n")
	var documented, failed []string
	for _, name := range regexp.MustCompile("`([a-z-]+)`").FindAllStringSubmatch(table, -1) {
		documented = append(documented, name[1])
	}
	runner, all := specs(t, "flawless", "changes", "house-rules")
	for _, spec := range all {
		result, err := runner.Run(t.Context(), spec)
		if err != nil {
			t.Fatal(err)
		}
		if result.Record.Verdict != trace.Pass {
			failed = append(failed, spec.Scenario.Name)
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(documented)), slices.Sorted(slices.Values(failed))); diff != "" {
		t.Errorf("the holes in docs/patterns.md (-) are not those of the run (+):\n%s", diff)
	}
}

func TestPlaysAnyJob(t *testing.T) {
	runner, all := specs(t, "flawless", "ipam", "devices")
	for _, spec := range all {
		result, err := runner.Run(t.Context(), spec)
		if err != nil {
			t.Fatal(err)
		}
		script := result.Trace.Script
		undisturbed := len(script.Faults) == 0 && !slices.ContainsFunc(script.Steps, func(step trace.Step) bool { return step.Colleague != nil })
		if r := result.Record; !r.Verdict.Scored() || undisturbed && r.Verdict != trace.Pass {
			t.Errorf("%s: %s: %s", spec.Scenario.Name, r.Verdict, r.Reason)
		}
	}
}

func TestSlipsReachNetBox(t *testing.T) {
	runner, roots := specs(t, "sim", "create-then-assign")
	var harmful []trace.Slip
	err := explore.Search{RunTrial: runner.Run, Depth: 1, Workers: 1, Visit: func(result trial.Result) error {
		if r := result.Record; r.Verdict == trace.Error {
			t.Errorf("%v: %s", r.Choices, r.Reason)
		} else if r.Verdict == trace.Unsafe {
			harmful = append(harmful, r.Choices[0].Slip)
		}
		return nil
	}}.Run(t.Context(), roots)
	if err != nil {
		t.Fatal(err)
	}
	for _, slip := range []trace.Slip{trace.SlipWriteEarly, trace.SlipInventID, trace.SlipRepeatCall, trace.SlipClaimSuccess} {
		if !slices.Contains(harmful, slip) {
			t.Errorf("no %s did harm; those that did: %v", slip, harmful)
		}
	}
}
