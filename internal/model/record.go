package model

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/record/trace"
)

// Record returns inner with each call added to the trial's trace. A failure
// that is not the model's own also breaks the trial. Make one for each role of
// a trial, since a request is stored as its difference from the role's last.
func Record(inner llms.Model, role string, rec *trace.Recorder) llms.Model {
	return &recorded{inner: inner, role: role, rec: rec}
}

type recorded struct {
	inner llms.Model
	role  string
	rec   *trace.Recorder

	mu          sync.Mutex
	messages    []trace.Message
	tools       []trace.Tool
	toolIndexes []int
}

func (r *recorded) Call(ctx context.Context, prompt string, options ...llms.CallOption) (string, error) {
	return llms.GenerateFromSinglePrompt(ctx, r, prompt, options...)
}

func (r *recorded) GenerateContent(ctx context.Context, messages []llms.MessageContent, options ...llms.CallOption) (*llms.ContentResponse, error) {
	asked := callOptions(options)
	tools, err := r.indexTools(asked.Tools)
	if err != nil {
		return nil, err
	}
	call := &trace.ModelCall{Role: r.role, Tools: tools, Settings: describeSettings(asked)}
	var response *llms.ContentResponse
	if err = checkTraffic(r.rec.Events()); err == nil {
		response, err = r.inner.GenerateContent(ctx, messages, options...)
	}
	if err == nil && len(response.Choices) == 0 {
		response, err = nil, errors.New("the model gave no answer")
	}
	if err == nil {
		noteAnswer(call, response.Choices[0])
	} else {
		r.noteFailure(ctx, call, err)
	}
	call.Usage.Calls = 1
	r.add(call, flatten(messages))
	return response, err
}

func noteAnswer(call *trace.ModelCall, choice *llms.ContentChoice) {
	call.Text, call.Reasoning, call.Stop = choice.Content, choice.ReasoningContent, choice.StopReason
	for _, c := range choice.ToolCalls {
		call.Calls = append(call.Calls, flatCall(c))
	}
	if paid, ok := choice.GenerationInfo[receiptKey].(receipt); ok {
		call.Usage, call.Wire = paid.usage, paid.wire
	}
}

func (r *recorded) noteFailure(ctx context.Context, call *trace.ModelCall, err error) {
	call.Error = err.Error()
	if failed, ok := errors.AsType[*callError](err); ok {
		call.Usage, call.Wire = failed.usage, failed.wire
	}
	// A caller that stopped waiting says nothing about the model or its server.
	if ctx.Err() != nil {
		return
	}
	if call.Failure = FailureOf(err); call.Failure == trace.FailureServer {
		r.rec.Broke(err)
	}
}

func (r *recorded) add(call *trace.ModelCall, messages []trace.Message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	call.Kept = sharedPrefix(r.messages, messages)
	if call.Kept < len(messages) {
		call.Messages = messages[call.Kept:]
	}
	r.messages = messages
	r.rec.Add(trace.Event{Model: call})
}

func (r *recorded) indexTools(tools []llms.Tool) ([]int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if slices.EqualFunc(tools, r.tools, sameTool) {
		return r.toolIndexes, nil
	}
	flat, err := flatTools(tools)
	if err != nil {
		return nil, err
	}
	r.tools, r.toolIndexes = flat, nil
	for _, tool := range flat {
		r.toolIndexes = append(r.toolIndexes, r.rec.Tool(tool))
	}
	return r.toolIndexes, nil
}

// sameTool spares the usual call, which offers what the last did, a copy of
// every schema.
func sameTool(tool llms.Tool, known trace.Tool) bool {
	if tool.Function == nil {
		return false
	}
	schema, _ := tool.Function.Parameters.(json.RawMessage)
	return tool.Function.Name == known.Name && tool.Function.Description == known.Description && string(schema) == known.Schema
}
