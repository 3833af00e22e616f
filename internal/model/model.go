// Package model connects trials to language models: real ones on a server, and
// ones replayed from an earlier run. Record notes the calls to any of them.
package model

import (
	"context"
	"errors"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/trace"
)

// Source is one model of a run. It is safe for concurrent use.
type Source interface {
	// Seat waits until the model has room for another trial. A trial that uses
	// several sources takes one seat from each, in the same order as every other
	// trial, or two of them could wait for each other.
	Seat(context.Context, trace.Key) (Seat, error)
}

// Seat is one trial's place on one server.
type Seat interface {
	// Model returns the model that plays role. Each of its answers has exactly
	// one choice, whose tool calls all have an ID and a function.
	Model(role string, s Sampling) llms.Model
	Close()
}

// Sampling is what varies between the trials of one model. What is nil is left
// out of the request.
type Sampling struct {
	Temperature *float64
	Seed        *int64
}

// ErrServerLost marks the failure of a server while the model has another that
// this trial has not tried. The trial should begin again with a new Seat, which
// is on that other server.
var ErrServerLost = errors.New("the trial must move to another server")

const temperatureAsked = "vlanbench:temperature"

// WithTemperature is llms.WithTemperature for a caller that may mean 0, which
// langchaingo cannot tell from no temperature. Sampling.Temperature beats it.
func WithTemperature(t float64) llms.CallOption {
	return func(o *llms.CallOptions) {
		if o.Metadata == nil {
			o.Metadata = map[string]any{}
		}
		o.Temperature, o.Metadata[temperatureAsked] = t, true
	}
}

func (s Sampling) temperature(o *llms.CallOptions) *float64 {
	if s.Temperature == nil && (o.Temperature != 0 || o.Metadata[temperatureAsked] != nil) {
		return &o.Temperature
	}
	return s.Temperature
}

func callOptions(options []llms.CallOption) *llms.CallOptions {
	var o llms.CallOptions
	for _, option := range options {
		option(&o)
	}
	return &o
}

// receipt travels from a model to Record, with an answer or with a failure.
type receipt struct {
	usage trace.Usage
	wire  *trace.Wire
}

const receiptKey = "vlanbench:receipt"

func (r receipt) with(choice *llms.ContentChoice) *llms.ContentResponse {
	choice.GenerationInfo = map[string]any{
		receiptKey:         r,
		"PromptTokens":     r.usage.InputTokens,
		"CompletionTokens": r.usage.OutputTokens,
		"TotalTokens":      r.usage.InputTokens + r.usage.OutputTokens,
	}
	return &llms.ContentResponse{Choices: []*llms.ContentChoice{choice}}
}

// callError is a call that gave no answer.
type callError struct {
	error
	receipt
	kind trace.ModelFailure
}

func (e *callError) Unwrap() error { return e.error }

// FailureOf says whose fault a model's error is. Whatever is not known to be the
// model's own counts as its server's.
func FailureOf(err error) trace.ModelFailure {
	if failed, ok := errors.AsType[*callError](err); ok {
		return failed.kind
	}
	return trace.FailureServer
}
