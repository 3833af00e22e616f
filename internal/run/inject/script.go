package inject

import (
	"slices"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/failure"
)

// UserRejects is the variant of a slip that needs the user to reject a proposal
// which the script approves.
const UserRejects = "the user rejects"

// Script returns the script of a trial with these choices. The chosen faults
// follow the script's own.
func Script(script *trace.Script, choices []trace.Choice) (*trace.Script, error) {
	if len(choices) == 0 {
		return script, nil
	}
	changed := *script
	for _, c := range choices {
		fits := c.Step >= 1 && c.Step <= len(changed.Steps)
		switch {
		case fits && c.Fault != "":
			var fault trace.Fault
			fault, fits = faultFor(script, c)
			changed.Faults = append(slices.Clip(changed.Faults), fault)
		case fits && c.Variant == UserRejects:
			rejectAt(&changed, RejectedStep(&changed, c)-1)
		}
		if !fits {
			return nil, failure.Input("the scenario has no place for %s", c)
		}
	}
	return &changed, nil
}

// RejectedStep is the step, from 1, in which the user rejects for a choice of the variant UserRejects.
// It comes after the choice's own if the model's call waits for approval.
func RejectedStep(script *trace.Script, c trace.Choice) int {
	for i, step := range script.Steps {
		if i+1 >= c.Step && step.Means != nil && (step.Means.Intent == trace.IntentApprove || step.Means.Intent == trace.IntentReject) {
			return i + 1
		}
	}
	return c.Step
}

// rejectAt ends the script with a rejection in place of the approval at a step.
func rejectAt(script *trace.Script, step int) {
	approval := script.Steps[step]
	script.End, script.CutShort = nil, true
	script.Steps = append(slices.Clip(script.Steps[:step]), trace.Step{
		If: approval.If, Chat: approval.Chat, Say: "reject",
		Means: &trace.Means{Intent: trace.IntentReject}, Expect: []trace.ReplyKind{trace.Cancelled},
	})
}

func countFaults(choices []trace.Choice) (n int) {
	for _, c := range choices {
		if c.Fault != "" {
			n++
		}
	}
	return n
}

// lastRequest is the latest request that these steps make in a chat.
func lastRequest(steps []trace.Step, chat string) trace.Means {
	for _, step := range slices.Backward(steps) {
		if step.Means != nil && step.Means.Intent == trace.IntentRequest && step.Chat == chat {
			return *step.Means
		}
	}
	return trace.Means{}
}
