package model

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/trace"
)

// anthropicMaxTokens stands in for an unset limit, which this API does not allow.
const anthropicMaxTokens = 4096

// anthropic speaks the Messages API. langchaingo's client for it passes a call's
// arguments through float64, which changes large numbers, fails on an empty
// answer, and cannot hand thinking back.
type anthropic struct{ name string }

func newAnthropic(name string) (protocol, error) { return anthropic{name}, nil }

func (anthropic) authorize(h http.Header, key string) {
	h.Set("Anthropic-Version", "2023-06-01")
	if key != "" {
		h.Set("X-Api-Key", key)
	}
}

type anthropicRequest struct {
	Model       string             `json:"model"`
	MaxTokens   int                `json:"max_tokens"`
	Temperature *float64           `json:"temperature,omitempty"`
	Stop        []string           `json:"stop_sequences,omitempty"`
	System      string             `json:"system,omitempty"`
	Messages    []anthropicMessage `json:"messages"`
	Tools       []anthropicTool    `json:"tools,omitempty"`
}

type anthropicMessage struct {
	Role    string           `json:"role"`
	Content []anthropicBlock `json:"content"`
}

type anthropicBlock struct {
	Type      string          `json:"type"`
	Text      string          `json:"text,omitempty"`
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Input     json.RawMessage `json:"input,omitempty"`
	ToolUseID string          `json:"tool_use_id,omitempty"`
	Content   string          `json:"content,omitempty"`
	Thinking  *string         `json:"thinking,omitempty"`
	Signature string          `json:"signature,omitempty"`
	Data      string          `json:"data,omitempty"`
}

type anthropicTool struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Schema      json.RawMessage `json:"input_schema"`
}

func (a anthropic) ask(ctx context.Context, c *call) (*llms.ContentChoice, error) {
	request := anthropicRequest{
		Model: a.name, MaxTokens: cmp.Or(c.maxTokens, anthropicMaxTokens), Temperature: c.temperature, Stop: c.options.StopWords,
	}
	for _, t := range c.tools {
		request.Tools = append(request.Tools, anthropicTool{t.Name, t.Description, json.RawMessage(t.Schema)})
	}
	for _, m := range c.messages {
		if m.From == fromSystem {
			request.System = joinLines(request.System, m.Text)
			continue
		}
		message, err := c.anthropicMessage(m)
		if err != nil {
			return nil, err
		}
		request.add(message)
	}
	body, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	reply, err := c.post(ctx, body, "content")
	if err != nil {
		return nil, err
	}
	return c.readAnthropic(gjson.Parse(reply))
}

// add keeps to the API's rules: no message is empty, and the results of one
// turn's calls come in one message.
func (r *anthropicRequest) add(m anthropicMessage) {
	if last := len(r.Messages) - 1; last >= 0 && r.Messages[last].Role == m.Role {
		r.Messages[last].Content = append(r.Messages[last].Content, m.Content...)
	} else if len(m.Content) > 0 {
		r.Messages = append(r.Messages, m)
	}
}

func (c *call) anthropicMessage(m trace.Message) (anthropicMessage, error) {
	if m.From == fromTool {
		return anthropicMessage{fromUser, []anthropicBlock{{Type: "tool_result", ToolUseID: m.CallID, Content: m.Text}}}, nil
	}
	message := anthropicMessage{Role: m.From}
	if len(m.Calls) > 0 {
		if thought, ok := c.thinking.Load(m.Calls[0].ID); ok {
			message.Content = append(message.Content, thought.([]anthropicBlock)...)
		}
	}
	if strings.TrimSpace(m.Text) != "" {
		message.Content = append(message.Content, anthropicBlock{Type: "text", Text: m.Text})
	}
	for _, made := range m.Calls {
		input, err := objectArguments(made)
		if err != nil {
			return message, err
		}
		message.Content = append(message.Content, anthropicBlock{Type: "tool_use", ID: made.ID, Name: made.Name, Input: input})
	}
	return message, nil
}

func (c *call) readAnthropic(reply gjson.Result) (*llms.ContentChoice, error) {
	usage := reply.Get("usage")
	c.usage.InputTokens = int(usage.Get("input_tokens").Int() + usage.Get("cache_creation_input_tokens").Int() + usage.Get("cache_read_input_tokens").Int())
	c.usage.OutputTokens = int(usage.Get("output_tokens").Int())

	choice := &llms.ContentChoice{StopReason: reply.Get("stop_reason").Str}
	if choice.StopReason == "model_context_window_exceeded" {
		return nil, fmt.Errorf("%w: the answer ran out of room after %d tokens", errOverflow, c.usage.OutputTokens)
	}
	var thought []anthropicBlock
	for _, block := range reply.Get("content").Array() {
		switch kind := block.Get("type").Str; kind {
		case "text":
			choice.Content = joinLines(choice.Content, block.Get("text").Str)
		case "tool_use":
			choice.ToolCalls = append(choice.ToolCalls, toolCall(block.Get("id").String(), block.Get("name").Str, argumentText(block.Get("input"))))
		case "thinking":
			text := block.Get("thinking").Str
			choice.ReasoningContent = joinLines(choice.ReasoningContent, text)
			thought = append(thought, anthropicBlock{Type: kind, Thinking: &text, Signature: block.Get("signature").Str})
		case "redacted_thinking":
			thought = append(thought, anthropicBlock{Type: kind, Data: block.Get("data").Str})
		}
	}
	if len(thought) > 0 && len(choice.ToolCalls) > 0 {
		c.thinking.Store(choice.ToolCalls[0].ID, thought)
	}
	return choice, nil
}
