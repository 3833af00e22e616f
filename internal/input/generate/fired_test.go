package generate_test

import (
	"slices"
	"testing"

	"vlanbench/internal/input/generate"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/patterns/sealedplan"
)

// A fault that a right agent never meets tests nothing, and its pairs would count as covered.
func TestARightAgentMeetsEachFaultOfTheSuite(t *testing.T) {
	files, err := generate.Suite(generate.Options{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	runner, err := trial.NewRunner(backend.Fake())
	if err != nil {
		t.Fatal(err)
	}
	agent, faults := sealedplan.Pattern(), 0
	for _, file := range files {
		parsed, err := scenario.Parse(file.Name+".yaml", file.YAML)
		if err != nil {
			t.Fatal(err)
		}
		key := trace.Key{Pattern: agent.Name, Scenario: file.Name, Model: "flawless"}
		result, err := runner.Run(t.Context(), trial.Spec{Key: key, Seed: 1, Vary: true, Pattern: &agent, Scenario: parsed[0]})
		if r := result.Record; err != nil || r.Verdict != trace.Pass || slices.Contains(r.FaultsFired, false) {
			t.Errorf("%s (%s), %v, faults fired %v, in\n%s", r.Verdict, r.Reason, err, r.FaultsFired, file.YAML)
		}
		faults += len(result.Record.FaultsFired)
	}
	if faults == 0 {
		t.Error("the suite has no fault")
	}
}
