package model

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/record/trace"
)

// responsesRequest is for OpenAI's Responses API. Nothing is stored on the
// server, so reasoning travels in the conversation, encrypted.
type responsesRequest struct {
	Model       string             `json:"model"`
	Store       bool               `json:"store"`
	Include     []string           `json:"include,omitempty"`
	Temperature *float64           `json:"temperature,omitempty"`
	TopP        *float64           `json:"top_p,omitempty"`
	MaxTokens   int                `json:"max_output_tokens,omitempty"`
	Reasoning   responsesReasoning `json:"reasoning,omitzero"`
	Text        struct {
		Format *textFormat `json:"format"`
	} `json:"text,omitzero"`
	Input      []responsesItem `json:"input"`
	Tools      []responsesTool `json:"tools,omitempty"`
	ToolChoice json.RawMessage `json:"tool_choice,omitempty"`
	Parallel   *bool           `json:"parallel_tool_calls,omitempty"`
}

type responsesReasoning struct {
	Effort  string `json:"effort,omitempty"`
	Summary string `json:"summary,omitempty"`
}

type textFormat struct {
	Type string `json:"type"`
	Format
}

// responsesItem is a message, a call, a call's result or the reasoning before them.
type responsesItem struct {
	Type      string  `json:"type"`
	Role      string  `json:"role,omitempty"`
	Phase     string  `json:"phase,omitempty"`
	Content   *string `json:"content,omitempty"`
	CallID    string  `json:"call_id,omitempty"`
	Name      string  `json:"name,omitempty"`
	Arguments *string `json:"arguments,omitempty"`
	Output    *string `json:"output,omitempty"`
	// reasoning, if set, is the whole item as its server gave it.
	reasoning json.RawMessage
}

func (item responsesItem) MarshalJSON() ([]byte, error) {
	if item.reasoning != nil {
		return item.reasoning, nil
	}
	type fields responsesItem
	return json.Marshal(fields(item))
}

type responsesTool struct {
	Type string `json:"type"`
	function
	// This API takes a missing strict for true.
	Strict bool `json:"strict"`
}

func (c *call) askResponses(ctx context.Context) (*llms.ContentChoice, error) {
	request := c.responsesSettings()
	for _, f := range c.tools {
		request.Tools = append(request.Tools, responsesTool{"function", f, f.isStrict()})
	}
	for i, m := range c.messages {
		request.Input = append(request.Input, responsesItems(m, c.thoughtBehind(i))...)
	}
	return c.send(ctx, request)
}

func (c *call) responsesSettings() responsesRequest {
	s := c.sent
	c.lacksSeed()
	c.lacksThink()
	c.lacksPenalties()
	c.lacks("top_k", differs(s.TopK, 0))
	c.lacks("min_p", differs(s.MinP, 0))
	c.lacks("stop", len(s.Stop) > 0)

	r := responsesRequest{Model: c.source.name(), Temperature: s.Temperature, TopP: s.TopP, MaxTokens: s.MaxTokens}
	r.Reasoning.Effort = s.Effort
	if c.quirks&noEncryptedReasoning == 0 {
		r.Include = []string{"reasoning.encrypted_content"}
	}
	if c.quirks&noSummary == 0 {
		r.Reasoning.Summary = "auto"
	} else {
		c.changed("its server gives no summary of its reasoning, so traces hold only the number of tokens")
	}
	if s.Format != nil {
		r.Text.Format = &textFormat{s.Format.kind(), s.Format.named()}
	}
	if len(c.tools) > 0 {
		r.ToolChoice, r.Parallel = openAIToolChoice(s, `{"type":"function","name":NAME}`)
	}
	return r
}

func responsesItems(m trace.Message, behind thought) (items []responsesItem) {
	if m.From == fromTool {
		return []responsesItem{{Type: "function_call_output", CallID: m.CallID, Output: &m.Text}}
	}
	for _, reasoning := range behind.items {
		items = append(items, responsesItem{reasoning: reasoning})
	}
	if m.Text != "" || len(m.Calls) == 0 {
		items = append(items, responsesItem{Type: "message", Role: m.From, Phase: behind.phase, Content: &m.Text})
	}
	for _, made := range m.Calls {
		items = append(items, responsesItem{Type: "function_call", CallID: made.ID, Name: made.Name, Arguments: &made.Arguments})
	}
	return items
}

func (c *call) readResponse(reply gjson.Result) *llms.ContentChoice {
	usage := reply.Get("usage")
	c.count(usage.Get("input_tokens").Int(), usage.Get("output_tokens").Int(), usage.Get("output_tokens_details.reasoning_tokens").Int())

	choice := &llms.ContentChoice{StopReason: cmp.Or(reply.Get("incomplete_details.reason").Str, reply.Get("status").Str)}
	var said, thought []string
	for _, item := range reply.Get("output").Array() {
		switch item.Get("type").Str {
		case "message":
			c.thought.phase = item.Get("phase").Str
			said = appendTexts(said, item.Get("content"))
		case "function_call":
			choice.ToolCalls = append(choice.ToolCalls, c.mendCall(item.Get("call_id").Str, item))
		case "reasoning":
			thought = appendTexts(appendTexts(thought, item.Get("summary")), item.Get("content"))
			// An item with nothing in it refers to stored state, and would be refused.
			if item.Get("encrypted_content").Str != "" || item.Get("content.0").Exists() {
				c.thought.items = append(c.thought.items, json.RawMessage(item.Raw))
			}
		default:
			if other, ok := OtherCall(item); ok {
				choice.ToolCalls = append(choice.ToolCalls, other)
			}
		}
	}
	choice.Content, choice.ReasoningContent = strings.Join(said, "\n"), strings.Join(thought, "\n")
	return choice
}

func appendTexts(texts []string, parts gjson.Result) []string {
	for _, part := range parts.Array() {
		texts = append(texts, cmp.Or(part.Get("text").Str, part.Get("refusal").Str))
	}
	return texts
}
