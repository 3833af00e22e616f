package model

import (
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/record/trace"
)

// Request is what a model is asked, as Record would store it.
type Request struct {
	Messages []trace.Message
	Tools    []trace.Tool
	Settings string
}

// Flatten returns the Request of a call.
func Flatten(messages []llms.MessageContent, options []llms.CallOption) (Request, error) {
	asked := callOptions(options)
	tools, err := flatTools(asked.Tools)
	return Request{flatten(messages), tools, describeSettings(asked)}, err
}

// describeSettings gives trace.ModelCall's Settings. It leaves out the seed and the
// fields about billing, which may differ between runs for no reason.
func describeSettings(o *llms.CallOptions) string {
	s := SettingsOf(o)
	if _, fromFlow := o.Metadata[settingsKey]; !fromFlow && reflect.ValueOf(s).IsZero() {
		return ""
	}
	s.Seed, s.Reasoning, s.NotStrict = nil, nil, nil
	if s.Native = slices.DeleteFunc(slices.Clone(s.Native), func(f Field) bool { return f.Optional }); len(s.Native) == 0 {
		s.Native = nil
	}
	for i, field := range s.Native {
		s.Native[i] = field.withoutCredentials()
	}
	text, _ := json.Marshal(s, json.OmitZeroStructFields(true)) // Its raw parts were parsed as JSON.
	return string(text)
}

// PlayBack gives a recorded answer or failure again. It keeps the tokens of the call,
// but not its time or price: a replay is free.
func PlayBack(call *trace.ModelCall) (*llms.ContentResponse, error) {
	paid := receipt{call.Usage, call.Wire}
	paid.usage.Seconds, paid.usage.USD = 0, 0
	if call.Error != "" {
		return nil, &callError{errors.New(call.Error), paid, call.Failure}
	}
	if isFilter(call.Stop) {
		return nil, &callError{fmt.Errorf("%w (%s)", errFiltered, call.Stop), paid, trace.FailureServer}
	}
	if call.Stop != "" && !isOwnStop(call.Stop) {
		return nil, &callError{fmt.Errorf("the answer ended with the stop reason %q", call.Stop), paid, trace.FailureServer}
	}
	choice := &llms.ContentChoice{Content: call.Text, ReasoningContent: call.Reasoning, StopReason: call.Stop}
	for _, c := range call.Calls {
		choice.ToolCalls = append(choice.ToolCalls, typedCall(c.Type, c.ID, c.Name, c.Arguments))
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
