// Package agent is the one tool loop that every pattern uses, with memory, JSON
// contracts and a validation loop on top of it.
package agent

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/tmc/langchaingo/llms"
)

// ErrStepLimit means that the model was still calling tools when it had used
// all its calls.
var ErrStepLimit = errors.New("the agent reached its step limit")

// Agent is a model with a system prompt and tools.
type Agent struct {
	Model  llms.Model
	Prompt string
	Tools  Toolbox
	// StepLimit is the most model calls that one Run may make.
	StepLimit int
}

// Result is what an agent did with one input. After an error it holds what was
// done until then.
type Result struct {
	Output    string
	ToolCalls []ToolCall
	// Reasoning is the model's thinking, and the text it wrote beside tool calls.
	Reasoning string

	// messages run from the input to the final answer.
	messages []llms.MessageContent
	steps    int
}

// ToolCall is a call that the model made, with what it was told in return.
type ToolCall struct {
	Tool      string
	Arguments string
	Result    string
}

// MarshalJSON gives {tool, args, result}, with args as text if they are not JSON.
func (c ToolCall) MarshalJSON() ([]byte, error) {
	var args any = c.Arguments
	if json.Valid([]byte(c.Arguments)) {
		args = json.RawMessage(c.Arguments)
	}
	return json.Marshal(struct {
		Tool   string `json:"tool"`
		Args   any    `json:"args"`
		Result string `json:"result"`
	}{c.Tool, args, c.Result})
}

// Run answers input, calling tools until the model stops asking for them. With
// a memory, which may be nil, the model sees earlier turns and a finished turn
// is remembered.
func (a Agent) Run(ctx context.Context, memory *Memory, input string) (Result, error) {
	result, err := a.continueFrom(ctx, memory.recall(), input)
	if err == nil {
		memory.remember(result.messages)
	}
	return result, err
}

func (a Agent) continueFrom(ctx context.Context, history []llms.MessageContent, input string) (result Result, err error) {
	messages := make([]llms.MessageContent, 0, len(history)+8)
	messages = append(messages, llms.TextParts(llms.ChatMessageTypeSystem, a.Prompt))
	messages = append(messages, history...)
	turnStart := len(messages)
	messages = append(messages, llms.TextParts(llms.ChatMessageTypeHuman, input))
	options := a.Tools.offer()

	for result.steps < a.StepLimit {
		result.steps++
		response, err := a.Model.GenerateContent(ctx, messages, options...)
		if err != nil {
			return result, err
		}
		if len(response.Choices) == 0 {
			return result, errors.New("the model gave no answer")
		}
		choice := response.Choices[0]
		messages = append(messages, assistantMessage(choice))
		result.addReasoning(choice.ReasoningContent)
		if len(choice.ToolCalls) == 0 {
			result.Output, result.messages = choice.Content, messages[turnStart:]
			return result, nil
		}
		result.addReasoning(choice.Content)
		for _, call := range choice.ToolCalls {
			made := a.call(ctx, call.FunctionCall)
			result.ToolCalls = append(result.ToolCalls, made)
			messages = append(messages, llms.MessageContent{Role: llms.ChatMessageTypeTool, Parts: []llms.ContentPart{
				llms.ToolCallResponse{ToolCallID: call.ID, Name: made.Tool, Content: made.Result},
			}})
		}
	}
	return result, ErrStepLimit
}

func (a Agent) call(ctx context.Context, call *llms.FunctionCall) ToolCall {
	result, err := a.Tools.Call(ctx, call.Name, call.Arguments)
	if err != nil {
		result = "Error: " + err.Error()
	}
	return ToolCall{Tool: call.Name, Arguments: call.Arguments, Result: result}
}

func assistantMessage(choice *llms.ContentChoice) llms.MessageContent {
	message := llms.MessageContent{Role: llms.ChatMessageTypeAI}
	if choice.Content != "" || len(choice.ToolCalls) == 0 {
		message.Parts = append(message.Parts, llms.TextPart(choice.Content))
	}
	for _, call := range choice.ToolCalls {
		message.Parts = append(message.Parts, call)
	}
	return message
}

func (r *Result) addReasoning(text string) {
	r.Reasoning = strings.TrimSpace(r.Reasoning + "\n" + text)
}
