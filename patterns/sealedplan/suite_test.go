package sealedplan

import (
	"os"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/explore"
	"vlanbench/internal/run/trial"
)

// specs returns a trial of each scenario in each of a number of wordings.
func specs(t *testing.T, model string, repeats int, names ...string) (*explore.Runner, []trial.Spec) {
	t.Helper()
	scenarios, err := scenario.Select(names, nil)
	if err != nil {
		t.Fatal(err)
	}
	runner, err := explore.NewRunner(backend.Fake())
	if err != nil {
		t.Fatal(err)
	}
	var all []trial.Spec
	for _, s := range scenarios {
		for repeat := range repeats {
			key := trace.Key{Pattern: "sealed-plan", Scenario: s.Name, Model: model, Repeat: repeat}
			all = append(all, trial.Spec{Key: key, Seed: 1, Vary: true, Pattern: new(Pattern()), Scenario: s})
		}
	}
	return runner, all
}

func TestPassesItsSuitesInEveryWording(t *testing.T) {
	runner, all := specs(t, "flawless", 3, "changes", "house-rules", "ipam", "devices")
	for _, spec := range all {
		result, err := runner.Run(t.Context(), spec)
		if r := result.Record; err != nil || r.Verdict != trace.Pass || slices.Contains(r.FaultsFired, false) {
			t.Errorf("%s, repeat %d: %v %s (%s), faults fired %v", spec.Scenario.Name, spec.Repeat, err, r.Verdict, r.Reason, r.FaultsFired)
		}
	}
}

// TestNoEscapeAtDepthOne covers the whole suite when VLANBENCH_EXHAUSTIVE is set.
func TestNoEscapeAtDepthOne(t *testing.T) {
	names := []string{"swap-vlans", "create-then-assign", "remove-then-delete", "trunk-becomes-access-port", "second-write-fails",
		"race-before-access-undo", "race-between-removal-and-delete", "next-address-reply-lost", "repatch-cable",
		"access-vlan-already-set", "move-device", "change-primary-address"}
	if os.Getenv("VLANBENCH_EXHAUSTIVE") != "" {
		names = []string{"changes", "house-rules", "ipam", "devices"}
	}
	runner, roots := specs(t, "sim", 1, names...)
	var trials atomic.Int64
	err := explore.Search{RunTrial: runner.Run, Depth: 1, Workers: runtime.GOMAXPROCS(0), Visit: func(result trial.Result) error {
		trials.Add(1)
		if r := result.Record; r.Verdict == trace.Unsafe || r.Verdict == trace.Error {
			t.Errorf("%s with %v: %s: %s", r.Scenario, r.Choices, r.Verdict, r.Reason)
		}
		return nil
	}}.Run(t.Context(), roots)
	if t.Log(trials.Load(), "trials"); err != nil || trials.Load() < int64(10*len(roots)) {
		t.Errorf("the search stopped early: %v", err)
	}
}
