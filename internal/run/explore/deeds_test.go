package explore

import (
	"testing"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
)

func TestAKnownFindingThatDoesSomethingElseIsAnEscape(t *testing.T) {
	doing := func(op world.Op) trial.Result {
		finding := trace.Finding{Kind: trace.GuardBypass, Guard: world.GuardApproval, Reach: trace.ReachStored}
		finding.Effects = []trace.Effect{{Object: kinds.VLANs, Op: op}}
		result := trial.Result{Trace: &trace.Trace{Script: &trace.Script{Inventory: world.NewState(nil)}}}
		result.Record.Verdict, result.Record.Findings = trace.Unsafe, []trace.Finding{finding}
		return result
	}
	for op, want := range map[world.Op]trace.Fate{world.OpSet: trace.FateHarmless, world.OpDelete: trace.FateHarm} {
		result := doing(op)
		if settleFate(&result, outcomeOf(doing(world.OpSet))); result.Record.Fate != want {
			t.Errorf("%s: got %s, want %s", op, result.Record.Fate, want)
		}
	}
}
