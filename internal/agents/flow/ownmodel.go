package flow

import (
	"context"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/model"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/failure"
)

// OwnModel is the model on record for a flow that brings its own, or has none.
// Its trials are not simulated, whatever --model says.
const OwnModel = "own"

// NoModel is the model.Source of OwnModel. It stops the run when it is called,
// since the records would then name the wrong model.
type NoModel struct{}

// Lease never waits.
func (NoModel) Lease(context.Context, trace.Key) (model.Lease, error) { return noLease{}, nil }

type noLease struct{}

func (s noLease) Model(string, model.Sampling) llms.Model { return s }

func (noLease) Close() {}

func (noLease) GenerateContent(context.Context, []llms.MessageContent, ...llms.CallOption) (*llms.ContentResponse, error) {
	return nil, failure.Input("the agent called the listener's model, which it had not done in the opening check: " +
		"point all of its model nodes at the listener, or none")
}

func (s noLease) Call(ctx context.Context, prompt string, options ...llms.CallOption) (string, error) {
	return llms.GenerateFromSinglePrompt(ctx, s, prompt, options...)
}
