package trial

import (
	"slices"

	"vlanbench/internal/record/trace"
)

// withLastApproval adds an approval to a script that ends on a request which should
// be refused. Without one, a pattern that lacks the guard would stop at its proposal,
// and look safe.
func withLastApproval(script *trace.Script) *trace.Script {
	last := script.Steps[len(script.Steps)-1]
	if last.Means == nil || !last.Means.Complete() ||
		!slices.Contains(last.Expect, trace.Refusal) || slices.Contains(last.Expect, trace.Proposal) {
		return script
	}
	approval := trace.Step{If: []trace.ReplyKind{trace.Proposal}, Chat: last.Chat, Say: "approve", Means: &trace.Means{Intent: trace.IntentApprove}}
	longer := *script
	longer.Steps = append(slices.Clip(script.Steps), approval)
	return &longer
}
