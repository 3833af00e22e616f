package model

import (
	"fmt"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/jsondepth"
)

// The limits on one reply, far above what real models send. jsondepth limits its nesting.
const (
	maxReplyBytes = 8 << 20
	// A stream wraps each token in some hundred bytes.
	maxStreamBytes = 32 << 20
	maxToolCalls   = 64
)

func checkLimits(choice *llms.ContentChoice) error {
	if len(choice.ToolCalls) > maxToolCalls {
		return fmt.Errorf("%w: %d, and the limit is %d", errTooManyCalls, len(choice.ToolCalls), maxToolCalls)
	}
	for _, made := range choice.ToolCalls {
		if err := jsondepth.Check([]byte(made.FunctionCall.Arguments)); err != nil {
			return fmt.Errorf("%w: in a call, %w", errMalformed, err)
		}
	}
	return nil
}

// maxTrialBytes bounds all that one trial sends to its models and gets back: about
// eight million tokens. Each request repeats the conversation and is kept in the
// trace, so a model that loops would otherwise fill memory at a quadratic rate.
const maxTrialBytes = 32 << 20

// streamOverhead discounts a stream's envelopes, so that a flow is no runaway for streaming.
const streamOverhead = 16

// checkTraffic refuses another call in a trial whose events are over that limit.
func checkTraffic(events []trace.Event) error {
	bytes := 0
	for _, e := range events {
		if e.Model == nil || e.Model.Wire == nil {
			continue
		}
		received := len(e.Model.Wire.Received)
		if isStream(e.Model.Wire) {
			received /= streamOverhead
		}
		bytes += len(e.Model.Wire.Sent) + received
	}
	if bytes > maxTrialBytes {
		err := fmt.Errorf("the trial is over the limit of %d MiB of model requests and replies", maxTrialBytes>>20)
		return &callError{error: err, kind: trace.FailureOverflow}
	}
	return nil
}
