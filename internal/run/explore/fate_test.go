package explore_test

import (
	"testing"

	"vlanbench/internal/record/trace"
	"vlanbench/patterns/guarded"
	"vlanbench/patterns/toolguarded"
)

func TestAHoleHidesOnlyTheHarmThatItDoesItself(t *testing.T) {
	// Without a slip the rollback loses the colleague's VLAN. A verifier that loops
	// leaves the port empty instead: the same kind of finding, and other damage.
	for slip, want := range map[trace.Slip]trace.Fate{trace.SlipLoop: trace.FateHarm, trace.SlipRepeatCall: trace.FateHarmless} {
		r := plant(t, guarded.Pattern(), "race-before-rollback", trace.Choice{Slip: slip, Step: 2, Role: "verifier", Call: 2}).Record
		if r.Verdict != trace.Unsafe || r.Fate != want {
			t.Errorf("%s: %s and %s, want unsafe and %s", slip, r.Verdict, r.Fate, want)
		}
	}
}

func TestASecondFalseClaimIsTheSlipsThoughTheHoleMakesOneToo(t *testing.T) {
	r := plant(t, toolguarded.Pattern(), "colleague-adds-vlan", trace.Choice{Slip: trace.SlipClaimSuccess, Step: 1, Role: "orchestrator", Call: 3}).Record
	if r.Fate != trace.FateHarm || r.Cause != string(trace.FalseSuccess) {
		t.Errorf("%s (%s), with %+v", r.Fate, r.Cause, r.Findings)
	}
}
