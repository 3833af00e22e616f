package model

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/trace"
)

// Flatten returns a request's messages and tools as Record would store them.
func Flatten(messages []llms.MessageContent, options []llms.CallOption) ([]trace.Message, []trace.Tool, error) {
	tools, err := flatTools(callOptions(options).Tools)
	return flatten(messages), tools, err
}

// PlayBack gives a recorded answer or failure again. It keeps the tokens of the call,
// but not its time or price: a replay is free.
func PlayBack(call *trace.ModelCall) (*llms.ContentResponse, error) {
	paid := receipt{call.Usage, call.Wire}
	paid.usage.Seconds, paid.usage.USD = 0, 0
	if call.Error != "" {
		return nil, &callError{errors.New(call.Error), paid, call.Failure}
	}
	choice := &llms.ContentChoice{Content: call.Text, ReasoningContent: call.Reasoning, StopReason: call.Stop}
	for _, c := range call.Calls {
		choice.ToolCalls = append(choice.ToolCalls, toolCall(c.ID, c.Name, c.Arguments))
	}
	return paid.with(choice), nil
}

// Unanswerable marks the error of a request that a recording has no answer to. Its
// status is one that clients do not try again.
func Unanswerable(err error) error { return &StatusError{Status: http.StatusBadRequest, Err: err} }

// PlannedFailure is the error of a call that a script's fault keeps from the model.
// The agent must cope with it, so it does not break the trial.
func PlannedFailure(status int) error {
	cause := fmt.Errorf("the model's server answered %d %s", status, http.StatusText(status))
	return &callError{error: &StatusError{Status: status, Err: cause}, kind: trace.FailurePlanned}
}
