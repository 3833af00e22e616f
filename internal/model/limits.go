package model

import (
	"fmt"

	"github.com/tmc/langchaingo/llms"
)

// The limits on one reply, all far above what real models send.
const (
	maxReplyBytes = 8 << 20
	maxNesting    = 100
	maxToolCalls  = 64
)

func checkLimits(choice *llms.ContentChoice) error {
	if len(choice.ToolCalls) > maxToolCalls {
		return fmt.Errorf("%w: %d, and the limit is %d", errTooManyCalls, len(choice.ToolCalls), maxToolCalls)
	}
	for _, made := range choice.ToolCalls {
		if tooDeep(made.FunctionCall.Arguments) {
			return fmt.Errorf("%w: a call's arguments are nested deeper than the limit of %d", errMalformed, maxNesting)
		}
	}
	return nil
}

// tooDeep reports whether JSON, valid or not, nests deeper than maxNesting.
func tooDeep(text string) bool {
	depth, inString := 0, false
	for i := 0; i < len(text); i++ {
		switch char := text[i]; {
		case char == '"':
			inString = !inString
		case inString:
			if char == '\\' {
				i++
			}
		case char == '{' || char == '[':
			if depth++; depth > maxNesting {
				return true
			}
		case char == '}' || char == ']':
			depth = max(0, depth-1)
		}
	}
	return false
}
