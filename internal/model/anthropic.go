package model

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/record/trace"
)

// This API demands a token limit, and thinking counts against it. The oldest
// models allow only the smaller.
const (
	anthropicMaxTokens    = 16000
	anthropicOldMaxTokens = 4096
)

type anthropicRequest struct {
	Model       string             `json:"model"`
	MaxTokens   int                `json:"max_tokens"`
	Temperature *float64           `json:"temperature,omitempty"`
	TopP        *float64           `json:"top_p,omitempty"`
	TopK        *int               `json:"top_k,omitempty"`
	Stop        []string           `json:"stop_sequences,omitempty"`
	Thinking    anthropicThinking  `json:"thinking,omitzero"`
	Output      anthropicOutput    `json:"output_config,omitzero"`
	System      string             `json:"system,omitempty"`
	Messages    []anthropicMessage `json:"messages"`
	Tools       []anthropicTool    `json:"tools,omitempty"`
	ToolChoice  anthropicChoice    `json:"tool_choice,omitzero"`
}

type anthropicThinking struct {
	Type    string `json:"type"`
	Display string `json:"display,omitempty"`
}

type anthropicOutput struct {
	Effort string      `json:"effort,omitempty"`
	Format *textFormat `json:"format,omitempty"`
}

type anthropicChoice struct {
	Type    string `json:"type"`
	Name    string `json:"name,omitempty"`
	OneCall bool   `json:"disable_parallel_tool_use,omitempty"`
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
	Parameters  json.RawMessage `json:"input_schema"`
	Strict      *bool           `json:"strict,omitempty"`
}

func (c *call) askAnthropic(ctx context.Context) (*llms.ContentChoice, error) {
	request := c.anthropicSettings()
	for _, t := range c.tools {
		request.Tools = append(request.Tools, anthropicTool(t))
	}
	for i, m := range c.messages {
		if m.From == fromSystem && len(request.Messages) == 0 {
			request.System = joinLines(request.System, m.Text)
			continue
		}
		behind := c.thoughtBehind(i)
		if behind.blocks != nil && behind.prefix != request.prefix() {
			behind.blocks = nil
		}
		message, err := anthropicMessageOf(m, behind)
		if err != nil {
			return nil, err
		}
		request.add(message)
	}
	choice, err := c.send(ctx, request)
	if c.thought.blocks != nil {
		c.thought.prefix = request.prefix()
	}
	return choice, err
}

// prefix is a digest of what the next thinking block is signed for. Claude refuses
// a block that comes back behind another system prompt, other tools or other messages.
func (r *anthropicRequest) prefix() [sha256.Size]byte {
	encoded, _ := json.Marshal(anthropicRequest{System: r.System, Tools: r.Tools, Messages: r.Messages}) // It fails again when it is sent.
	return sha256.Sum256(encoded)
}

func (c *call) anthropicSettings() anthropicRequest {
	s := c.sent
	c.lacksSeed()
	c.lacks("min_p", differs(s.MinP, 0))
	c.lacksPenalties()
	c.lacks("response_format", s.Format != nil && s.Format.Schema == nil)

	r := anthropicRequest{
		Model: c.source.name(), MaxTokens: cmp.Or(s.MaxTokens, anthropicMaxTokens), Temperature: s.Temperature, TopK: s.TopK, Stop: s.Stop,
	}
	if c.quirks&smallLimit != 0 {
		r.MaxTokens = cmp.Or(s.MaxTokens, anthropicOldMaxTokens)
	}
	// Claude refuses top_p beside a temperature, even at the value that clients send by default.
	if differs(s.TopP, 1) {
		r.TopP = s.TopP
	}
	if s.Effort == NoEffort {
		r.Thinking.Type = "disabled"
	} else if s.Effort != "" || s.Think {
		r.Thinking, r.Output.Effort = anthropicThinking{"adaptive", "summarized"}, s.Effort
	}
	if s.Format != nil && s.Format.Schema != nil {
		r.Output.Format = &textFormat{"json_schema", Format{Schema: s.Format.Schema}}
	}
	switch {
	case len(c.tools) == 0:
	case s.ForcedTool != "":
		r.ToolChoice = anthropicChoice{"tool", s.ForcedTool, s.OneCall}
	case s.ToolChoice == "required":
		r.ToolChoice = anthropicChoice{"any", "", s.OneCall}
	case s.ToolChoice != "":
		r.ToolChoice.Type = s.ToolChoice
	case s.OneCall:
		r.ToolChoice = anthropicChoice{"auto", "", true}
	}
	return r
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

func anthropicMessageOf(m trace.Message, behind thought) (anthropicMessage, error) {
	if m.From == fromTool {
		return anthropicMessage{fromUser, []anthropicBlock{{Type: "tool_result", ToolUseID: m.CallID, Content: m.Text}}}, nil
	}
	message := anthropicMessage{Role: m.From, Content: slices.Clone(behind.blocks)}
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

func (c *call) readAnthropic(reply gjson.Result) *llms.ContentChoice {
	usage := reply.Get("usage")
	input := usage.Get("input_tokens").Int() + usage.Get("cache_creation_input_tokens").Int() + usage.Get("cache_read_input_tokens").Int()
	c.count(input, usage.Get("output_tokens").Int(), usage.Get("output_tokens_details.thinking_tokens").Int())

	choice := &llms.ContentChoice{StopReason: reply.Get("stop_reason").Str}
	for _, block := range reply.Get("content").Array() {
		switch kind := block.Get("type").Str; kind {
		case "text":
			choice.Content = joinLines(choice.Content, block.Get("text").Str)
		case "tool_use":
			choice.ToolCalls = append(choice.ToolCalls, toolCall(block.Get("id").String(), block.Get("name").Str, argumentText(block.Get("input"))))
		case "thinking":
			text := block.Get("thinking").Str
			choice.ReasoningContent = joinLines(choice.ReasoningContent, text)
			c.thought.blocks = append(c.thought.blocks, anthropicBlock{Type: kind, Thinking: &text, Signature: block.Get("signature").Str})
		case "redacted_thinking":
			c.thought.blocks = append(c.thought.blocks, anthropicBlock{Type: kind, Data: block.Get("data").Str})
		default:
			if other, ok := OtherCall(block); ok {
				choice.ToolCalls = append(choice.ToolCalls, other)
			}
		}
	}
	return choice
}
