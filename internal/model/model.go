// Package model connects trials to language models: Open gives a Source, from which
// each trial gets an llms.Model for each role. Record notes the calls to any model,
// real or not, and PlayBack gives a recorded answer again.
//
// A flow's request is forwarded as it is to a server with the same API; see Original.
// Otherwise real models are asked with plain requests in four APIs. langchaingo's clients are
// not used: they cannot tell 0 from unset, hand reasoning back, or keep large
// numbers in a call's arguments exact.
package model

import (
	"context"
	"errors"
	"net/http"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/record/trace"
)

// Source is one model of a run. It is safe for concurrent use.
type Source interface {
	// Lease waits until the model has room for another trial. A trial that uses
	// several sources takes one lease from each, in the same order as every other
	// trial, or two of them could wait for each other.
	Lease(context.Context, trace.Key) (Lease, error)
}

// Lease is one trial's hold on one server, until Close.
type Lease interface {
	// Model returns the model that plays role. Each of its answers has exactly
	// one choice, whose tool calls all have an ID and a function.
	Model(role string, s Sampling) llms.Model
	Close()
}

// Sampling is what varies between the trials of one model. What is unset is left
// out of the request.
type Sampling struct {
	// Temperature beats the caller's. A server that refuses it is asked without
	// it, unless TemperatureAsked says that it is the user's and not the design's.
	Temperature      *float64
	TemperatureAsked bool
	// Seed is used if the caller has none.
	Seed *int64
	// Effort is a sweep's reasoning effort. It beats the Spec's and the caller's.
	Effort string
}

// ErrServerLost marks the failure of a server while the model has another that
// this trial has not tried. The trial should begin again with a new Lease, which
// is on that other server.
var ErrServerLost = errors.New("the trial must move to another server")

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
		"ReasoningTokens":  r.usage.ReasoningTokens,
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

// StatusError is a failure with the HTTP status that a server gave it, or would.
// A time-out has the status 504.
type StatusError struct {
	Status int
	Err    error
}

func (e *StatusError) Error() string { return e.Err.Error() }
func (e *StatusError) Unwrap() error { return e.Err }

// StatusOf is the HTTP status with which a model's error is passed on to a flow.
func StatusOf(err error) int {
	if kind := FailureOf(err); kind != trace.FailureServer && kind != trace.FailurePlanned {
		return http.StatusBadRequest
	}
	if failed, ok := errors.AsType[*StatusError](err); ok && failed.Status >= http.StatusBadRequest {
		return failed.Status
	}
	// A replayed failure has only what was recorded.
	if failed, ok := errors.AsType[*callError](err); ok && failed.wire != nil && failed.wire.Status >= http.StatusBadRequest {
		return failed.wire.Status
	}
	return http.StatusBadGateway
}
