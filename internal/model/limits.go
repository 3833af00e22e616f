package model

import (
	"fmt"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/jsondepth"
)

// The limits on one reply, far above what real models send. jsondepth limits its nesting.
const (
	maxReplyBytes = 8 << 20
	maxToolCalls  = 64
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
