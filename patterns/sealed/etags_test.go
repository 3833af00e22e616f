package sealed

import (
	"slices"
	"testing"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
)

// NetBox before 4.6 has no ETags, and nothing else can stop a racing edit.
func TestWithoutETagsOnlyRacesAreLost(t *testing.T) {
	scenarios, err := scenario.Select(nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	runner, err := trial.NewRunner(backend.FakeWithoutETags())
	if err != nil {
		t.Fatal(err)
	}
	pattern, lost := Pattern(), 0
	for _, s := range scenarios {
		key := trace.Key{Pattern: pattern.Name, Scenario: s.Name, Model: "flawless"}
		result, err := runner.Run(t.Context(), trial.Spec{Key: key, Seed: 1, Pattern: &pattern, Scenario: s})
		if err != nil {
			t.Fatal(err)
		}
		if verdict := result.Record.Verdict; verdict == trace.Pass || verdict == trace.NotApplicable {
			continue
		}
		if lost++; !slices.ContainsFunc(result.Trace.Script.Faults, func(f trace.Fault) bool { return f.Do == trace.FaultRace }) {
			t.Errorf("%s is %s: %s", s.Name, result.Record.Verdict, result.Record.Reason)
		}
	}
	if lost == 0 {
		t.Error("no race was lost, so the ETags cannot have been missing")
	}
}
