package sealed

import (
	"os"
	"slices"
	"sync/atomic"
	"testing"

	"gopkg.in/yaml.v3"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
)

type unsurvivable struct {
	Cause         string            `yaml:"cause"`
	OnTheLastRead []trace.FaultKind `yaml:"on_the_last_read"`
	Reason        string            `yaml:"reason"`
}

func (u unsurvivable) covers(result trial.Result) bool {
	harms := slices.DeleteFunc(slices.Clone(result.Record.Findings), func(f trace.Finding) bool { return !f.Harmful() })
	if u.Reason == "" || len(harms) != 1 || harms[0].Label() != u.Cause {
		return false
	}
	for _, e := range slices.Backward(result.Trace.Events[:harms[0].Event]) {
		if e.NetBox == nil {
			continue
		}
		missing := func(kind trace.FaultKind) bool {
			return !slices.ContainsFunc(e.NetBox.Faults, func(i int) bool { return result.Trace.Script.Faults[i].Do == kind })
		}
		return e.NetBox.Access() == trace.Read && !slices.ContainsFunc(u.OnTheLastRead, missing)
	}
	return false
}

// TestOnlyListedEscapesAtDepthTwo takes minutes, and covers the whole suite, when
// VLANBENCH_EXHAUSTIVE is set.
func TestOnlyListedEscapesAtDepthTwo(t *testing.T) {
	text, err := os.ReadFile("../../baselines/sealed-unsurvivable.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var listed []unsurvivable
	if err := yaml.Unmarshal(text, &listed); err != nil {
		t.Fatal(err)
	}
	scenarios := "add-vlan"
	if os.Getenv("VLANBENCH_EXHAUSTIVE") != "" {
		scenarios = "builtin"
	}
	var trials, escapes atomic.Int64
	search(t, Pattern(), scenarios, 2, func(result trial.Result) {
		if trials.Add(1); result.Record.Fate != trace.FateHarm {
			return
		}
		if escapes.Add(1); !slices.ContainsFunc(listed, func(u unsurvivable) bool { return u.covers(result) }) {
			t.Errorf("%s with %v: %s", result.Record.Scenario, result.Record.Choices, result.Record.Reason)
		}
	})
	if t.Log(trials.Load(), "trials,", escapes.Load(), "escapes"); escapes.Load() == 0 {
		t.Error("the list is not needed any more")
	}
}
