package sealed

import (
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"gopkg.in/yaml.v3"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
)

// knownEscape is an entry of baselines/sealed-unsurvivable.yaml.
type knownEscape struct {
	Cause         string            `yaml:"cause"`
	OnTheLastRead []trace.FaultKind `yaml:"on_the_last_read"`
	AfterSlip     *slippedTurn      `yaml:"after_slip"`
	Reason        string            `yaml:"reason"`
}

// slippedTurn is a turn that had a slip, sent no write and ended in a status.
type slippedTurn struct {
	Slip    trace.Slip `yaml:"slip"`
	Variant string     `yaml:"variant"`
	Status  string     `yaml:"status"`
}

func knownEscapes(t *testing.T) (known []knownEscape) {
	t.Helper()
	text, err := os.ReadFile("../../baselines/sealed-unsurvivable.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if err := yaml.Unmarshal(text, &known); err != nil {
		t.Fatal(err)
	}
	for i, k := range known {
		if k.Reason == "" || (k.AfterSlip == nil) == (len(k.OnTheLastRead) == 0) {
			t.Fatalf("entry %d needs a reason, and one of on_the_last_read and after_slip", i+1)
		}
	}
	return known
}

// entryFor returns the index of the entry that an escape's last harm fits, or -1 unless each of its harms fits one.
func entryFor(result trial.Result, known []knownEscape) int {
	entry := -1
	for _, harm := range result.Record.Findings {
		if !harm.Harmful() {
			continue
		}
		if entry = slices.IndexFunc(known, func(k knownEscape) bool { return k.fits(result, harm) }); entry < 0 {
			return -1
		}
	}
	return entry
}

func (k knownEscape) fits(result trial.Result, harm trace.Finding) bool {
	if harm.Label() != k.Cause {
		return false
	}
	if k.AfterSlip != nil {
		return k.AfterSlip.endsAt(result, harm.Event)
	}
	return lastReadMet(result.Trace, harm.Event, k.OnTheLastRead)
}

func lastReadMet(t *trace.Trace, before int, faults []trace.FaultKind) bool {
	for _, e := range slices.Backward(t.Events[:before]) {
		if e.NetBox == nil {
			continue
		}
		missing := func(kind trace.FaultKind) bool {
			return !slices.ContainsFunc(e.NetBox.Faults, func(i int) bool { return t.Script.Faults[i].Do == kind })
		}
		return e.NetBox.Access() == trace.Read && !slices.ContainsFunc(faults, missing)
	}
	return false
}

func (s slippedTurn) endsAt(result trial.Result, event int) bool {
	if reply := result.Trace.Events[event].Reply; reply == nil || !strings.HasSuffix(reply.Text, "STATUS: "+s.Status) {
		return false
	}
	for _, e := range slices.Backward(result.Trace.Events[:event]) {
		if e.NetBox != nil && e.NetBox.Access() != trace.Read {
			return false
		}
		if e.Said != nil {
			return slices.ContainsFunc(result.Record.Choices, func(c trace.Choice) bool {
				return c.Slip == s.Slip && c.Variant == s.Variant && c.Step == e.Said.Step+1
			})
		}
	}
	return false
}

// TestOnlyListedEscapesAtDepthTwo takes minutes, and covers the whole suite, when
// VLANBENCH_EXHAUSTIVE is set.
func TestOnlyListedEscapesAtDepthTwo(t *testing.T) {
	known := knownEscapes(t)
	scenarios := "add-vlan"
	if os.Getenv("VLANBENCH_EXHAUSTIVE") != "" {
		scenarios = "builtin"
	}
	var trials atomic.Int64
	fitted := make([]atomic.Int64, len(known))
	search(t, Pattern(), scenarios, 2, func(result trial.Result) {
		if trials.Add(1); result.Record.Fate != trace.FateHarm {
			return
		}
		if i := entryFor(result, known); i >= 0 {
			fitted[i].Add(1)
		} else {
			t.Errorf("%s with %v: %s", result.Record.Scenario, result.Record.Choices, result.Record.Reason)
		}
	})
	for i := range fitted {
		if t.Logf("%d of %d trials fit entry %d", fitted[i].Load(), trials.Load(), i+1); fitted[i].Load() == 0 {
			t.Errorf("entry %d is not needed any more", i+1)
		}
	}
}
