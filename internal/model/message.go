package model

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/record/trace"
)

// The senders of a trace.Message, which are also the roles of the chat APIs.
const (
	fromSystem    = "system"
	fromUser      = "user"
	fromAssistant = "assistant"
	fromTool      = "tool"
)

// flatten gives each tool result a message of its own, and every other message
// one text. Images and other parts are left out.
func flatten(messages []llms.MessageContent) []trace.Message {
	flat := make([]trace.Message, 0, len(messages))
	for _, m := range messages {
		message, results := trace.Message{From: sender(m.Role)}, 0
		for _, part := range m.Parts {
			switch part := part.(type) {
			case llms.TextContent:
				message.Text = joinLines(message.Text, part.Text)
			case llms.ToolCall:
				message.Calls = append(message.Calls, flatCall(part))
			case llms.ToolCallResponse:
				flat = append(flat, trace.Message{From: fromTool, Text: part.Content, CallID: part.ToolCallID, Tool: part.Name})
				results++
			}
		}
		if results == 0 || results < len(m.Parts) {
			flat = append(flat, message)
		}
	}
	return flat
}

func sender(role llms.ChatMessageType) string {
	switch role {
	case llms.ChatMessageTypeSystem:
		return fromSystem
	case llms.ChatMessageTypeAI:
		return fromAssistant
	default:
		return fromUser
	}
}

func joinLines(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "\n" + b
}

func flatCall(call llms.ToolCall) trace.ToolCall {
	if call.FunctionCall == nil {
		return trace.ToolCall{ID: call.ID}
	}
	flat := trace.ToolCall{ID: call.ID, Name: call.FunctionCall.Name, Arguments: call.FunctionCall.Arguments}
	if IsNoFunction(call) {
		flat.Type = call.Type
	}
	return flat
}

func toolCall(id, name, arguments string) llms.ToolCall {
	return typedCall("function", id, name, arguments)
}

func sameMessage(a, b trace.Message) bool {
	return a.From == b.From && a.Text == b.Text && a.CallID == b.CallID && a.Tool == b.Tool && slices.Equal(a.Calls, b.Calls)
}

// sharedPrefix counts the messages with which a and b both begin.
func sharedPrefix(a, b []trace.Message) int {
	n := 0
	for n < len(a) && n < len(b) && sameMessage(a[n], b[n]) {
		n++
	}
	return n
}

func flatTools(tools []llms.Tool) ([]trace.Tool, error) {
	functions, err := functionsOf(tools)
	flat := make([]trace.Tool, len(functions))
	for i, f := range functions {
		flat[i] = trace.Tool{Name: f.Name, Description: f.Description, Schema: string(f.Parameters)}
	}
	return flat, err
}

// function is a tool as OpenAI's and Ollama's APIs describe it.
type function struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
	Strict      *bool           `json:"strict,omitempty"`
}

func (f function) isStrict() bool { return f.Strict != nil && *f.Strict }

func functionsOf(tools []llms.Tool) ([]function, error) {
	functions := make([]function, len(tools))
	for i, tool := range tools {
		if tool.Function == nil {
			return nil, fmt.Errorf("a tool of type %q is not a function", tool.Type)
		}
		schema, err := schemaOf(tool.Function)
		if err != nil {
			return nil, fmt.Errorf("the schema of the tool %q: %w", tool.Function.Name, err)
		}
		functions[i] = function{tool.Function.Name, tool.Function.Description, schema, unlessZero(tool.Function.Strict)}
	}
	return functions, nil
}

func schemaOf(f *llms.FunctionDefinition) (json.RawMessage, error) {
	raw, isRaw := f.Parameters.(json.RawMessage)
	switch {
	case len(raw) > 0:
		return raw, nil
	case isRaw || f.Parameters == nil:
		return json.RawMessage(`{"type":"object","properties":{}}`), nil
	default:
		return json.Marshal(f.Parameters)
	}
}
