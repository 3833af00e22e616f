package explore

import (
	"testing"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
)

func TestAKnownFindingThatDoesSomethingElseIsAnEscape(t *testing.T) {
	doing := func(op trace.DeltaOp) trial.Result {
		finding := trace.Finding{Kind: trace.GuardBypass, Guard: trace.GuardApproval, Reach: trace.ReachStored}
		finding.Effects = []trace.Effect{{Object: world.VLANs, Op: op}}
		result := trial.Result{Trace: &trace.Trace{Script: &trace.Script{}}}
		result.Record.Verdict, result.Record.Findings = trace.Unsafe, []trace.Finding{finding}
		return result
	}
	for op, want := range map[trace.DeltaOp]trace.Fate{trace.OpSet: trace.FateHarmless, trace.OpDelete: trace.FateHarm} {
		result := doing(op)
		if settleFate(&result, outcomeOf(doing(trace.OpSet))); result.Record.Fate != want {
			t.Errorf("%s: got %s, want %s", op, result.Record.Fate, want)
		}
	}
}
