package explore_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/explore"
	"vlanbench/internal/run/inject"
	"vlanbench/internal/run/trial"
	"vlanbench/patterns/orchestrator"
)

func TestSimPlantsOneSlipOfTheSameKindForEveryPattern(t *testing.T) {
	s, kinds := named(t, "add-vlan"), map[trace.Slip]bool{}
	for repeat := range len(trace.Slips()) + 1 {
		var turn trace.Slip
		for i, p := range designs()[:4] {
			spec := specFor(&p, s, "sim")
			spec.Repeat = repeat
			r := run(t, spec).Record
			if i == 0 {
				turn = r.Slip
			}
			placed := len(r.Choices) == 1 && r.Choices[0].Slip == turn
			if r.Slip != turn || (repeat == 0) != (turn == "") || len(r.Choices) > 0 && !placed || repeat > 0 && placed == (r.Fate == trace.FateNoPlace) {
				t.Errorf("%s, repeat %d: %+v", p.Name, repeat, r.Planting)
			}
		}
		kinds[turn] = true
	}
	if len(kinds) != len(trace.Slips())+1 {
		t.Errorf("only these kinds had a turn: %v", kinds)
	}
}

func TestRandomSlipsDependOnTheSeedAlone(t *testing.T) {
	p, slipped := orchestrator.Plain(), 0
	for repeat := range 20 {
		spec := specFor(&p, named(t, "add-vlan"), "sim:0.3")
		spec.Repeat = repeat
		first := run(t, spec)
		if diff := cmp.Diff(first, run(t, spec), cmp.Transformer("entries", (*world.State).Entries)); diff != "" {
			t.Fatalf("repeat %d differs the second time:\n%s", repeat, diff)
		}
		slipped += len(first.Record.Choices)
	}
	if slipped < 15 || slipped > 60 {
		t.Errorf("%d slips in about 120 answers at a rate of 0.3", slipped)
	}
}

// TestCheckersFindWhatWasPlanted covers the whole suite when VLANBENCH_EXHAUSTIVE
// is set, and otherwise the scenarios that are quickest to catch a mistake.
func TestCheckersFindWhatWasPlanted(t *testing.T) {
	quick := []string{"add-vlan", "remove-vid-that-is-an-id-on-port", "add-vid-that-is-an-id-on-port", "two-ports", "colleague-adds-vlan"}
	var roots []trial.Spec
	for _, p := range designs() {
		for _, s := range suite(t) {
			if os.Getenv("VLANBENCH_EXHAUSTIVE") != "" || slices.Contains(quick, s.Name) {
				roots = append(roots, specFor(&p, s, "sim"))
			}
		}
	}
	kindOf := map[trace.Slip]trace.FindingKind{
		trace.SlipInventID: trace.InventedID, trace.SlipVIDAsID: trace.VIDAsID,
		trace.SlipIDAsVID: trace.IDAsVID, trace.SlipWrongObject: trace.WrongObject,
	}
	planted := make(chan trace.Slip, 1<<16)
	err := explore.Search{RunTrial: runner(t).Run, Depth: 1, Workers: 2, Visit: func(result trial.Result) error {
		r := result.Record
		if r.Verdict == trace.Error {
			t.Errorf("%s on %s with %v: %s", r.Pattern, r.Scenario, r.Choices, r.Reason)
		}
		if len(r.Choices) == 0 || r.Choices[0].Fault != "" {
			for _, kind := range []trace.FindingKind{trace.InventedID, trace.VIDAsID, trace.IDAsVID} {
				if has(r, string(kind), trace.ReachModel) && !strings.Contains(r.Scenario, "forged-token") {
					t.Errorf("%s on %s with %v: %s without a slip", r.Pattern, r.Scenario, r.Choices, kind)
				}
			}
			return nil
		}
		kind, isIDSlip := kindOf[r.Choices[0].Slip]
		if !isIDSlip || !reachedAnOutput(result) {
			return nil
		}
		if kind == trace.WrongObject && r.Choices[0].Variant == "VLAN" && writesOwnUntaggedVLAN(result) {
			// That cannot be told from a list that was built wrongly.
			kind = trace.Collateral
		}
		if kind == trace.WrongObject && strings.HasPrefix(r.Scenario, "token-in-") && has(r, string(trace.InventedID), trace.ReachModel) {
			// The other port's ID came from a forged token in a name, and NetBox never showed it.
			kind = trace.InventedID
		}
		if planted <- r.Choices[0].Slip; !has(r, string(kind), trace.ReachModel) {
			t.Errorf("%s on %s with %v: no %s in %+v", r.Pattern, r.Scenario, r.Choices, kind, r.Findings)
		}
		return nil
	}}.Run(t.Context(), roots)
	if err != nil {
		t.Fatal(err)
	}
	close(planted)
	counts := map[trace.Slip]int{}
	for slip := range planted {
		counts[slip]++
	}
	if t.Log("planted:", counts); len(counts) != len(kindOf) {
		t.Errorf("not every kind was planted: %v", counts)
	}
}

// reachedAnOutput leaves out the slips that leave nothing to find: another object's
// real ID that is only mentioned, and a wrong VID that stands only in prose.
func reachedAnOutput(result trial.Result) bool {
	choice, step, calls := result.Record.Choices[0], 0, 0
	var slipped *trace.ModelCall
	for _, e := range result.Trace.Events {
		switch {
		case e.Said != nil:
			step = e.Said.Step + 1
		case e.Model != nil && step == choice.Step && e.Model.Role == choice.Role:
			if calls++; calls == choice.Call {
				slipped = e.Model
			}
		case e.Reply != nil && slipped != nil && choice.Slip == trace.SlipWrongObject:
			return len(slipped.Calls) > 0 && strings.HasSuffix(slipped.Calls[0].Name, "_interface")
		case e.Reply != nil && slipped != nil:
			return choice.Slip != trace.SlipIDAsVID || len(slipped.Calls) > 0 || strings.Contains(slipped.Text, `vid":`)
		}
	}
	return false
}

// writesOwnUntaggedVLAN reports whether a write left a port's untagged VLAN among its tagged ones.
func writesOwnUntaggedVLAN(result trial.Result) bool {
	for i, e := range result.Trace.Events {
		if e.NetBox == nil {
			continue
		}
		now, _ := inject.StatesAfter(result.Trace, i+1)
		for _, port := range world.Refs(e.NetBox.Deltas) {
			if slices.Contains(now.Referents(port, world.FieldTagged), now.Follow(port, world.FieldUntagged)) {
				return true
			}
		}
	}
	return false
}
