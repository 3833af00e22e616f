package model

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/model/modelname"
	"vlanbench/internal/record/trace"
)

// chatRequest is for OpenAI's Chat Completions API, and the many servers that copy it.
// appendChatBody adds the messages and the tools.
type chatRequest struct {
	Model string `json:"model"`
	samplingFields
	// OpenAI's newer models refuse the first name, and Ollama ignores the second.
	MaxTokens           int `json:"max_tokens,omitempty"`
	MaxCompletionTokens int `json:"max_completion_tokens,omitempty"`

	Effort     string            `json:"reasoning_effort,omitempty"`
	Thinking   anthropicThinking `json:"thinking,omitzero"`
	Format     chatFormat        `json:"response_format,omitzero"`
	ToolChoice json.RawMessage   `json:"tool_choice,omitempty"`
	Parallel   *bool             `json:"parallel_tool_calls,omitempty"`
}

// samplingFields have the same names here and in Ollama's options.
type samplingFields struct {
	Temperature      *float64 `json:"temperature,omitempty"`
	Seed             *int64   `json:"seed,omitempty"`
	TopP             *float64 `json:"top_p,omitempty"`
	TopK             *int     `json:"top_k,omitempty"`
	MinP             *float64 `json:"min_p,omitempty"`
	FrequencyPenalty *float64 `json:"frequency_penalty,omitempty"`
	PresencePenalty  *float64 `json:"presence_penalty,omitempty"`
	Stop             []string `json:"stop,omitempty"`
}

func samplingOf(s Settings) samplingFields {
	return samplingFields{s.Temperature, s.Seed, s.TopP, s.TopK, s.MinP, s.FrequencyPenalty, s.PresencePenalty, s.Stop}
}

type chatFormat struct {
	Type   string  `json:"type"`
	Schema *Format `json:"json_schema,omitempty"`
}

type chatMessage struct {
	Role             string          `json:"role"`
	Content          string          `json:"content"`
	ReasoningContent *string         `json:"reasoning_content,omitempty"`
	Reasoning        string          `json:"reasoning,omitempty"`
	ReasoningDetails json.RawMessage `json:"reasoning_details,omitempty"`
	Extra            json.RawMessage `json:"extra_content,omitempty"`
	ToolCalls        []chatCall      `json:"tool_calls,omitempty"`
	CallID           string          `json:"tool_call_id,omitempty"`
}

type chatCall struct {
	ID       string            `json:"id"`
	Type     string            `json:"type"`
	Function llms.FunctionCall `json:"function"`
	Extra    json.RawMessage   `json:"extra_content,omitempty"`
}

type chatTool struct {
	Type     string   `json:"type"`
	Function function `json:"function"`
}

func chatTools(functions []function) []chatTool {
	tools := make([]chatTool, len(functions))
	for i, f := range functions {
		tools[i] = chatTool{"function", f}
	}
	return tools
}

// unsignedCall is what Gemini's docs prescribe for a call that Gemini did not make.
const unsignedCall = `{"google":{"thought_signature":"skip_thought_signature_validator"}}`

func (c *call) askChat(ctx context.Context) (*llms.ContentChoice, error) {
	space := bodySpaces.Get().(*bodySpace)
	defer bodySpaces.Put(space)
	body, err := c.appendChatBody(space[:0])
	if err != nil {
		return nil, err
	}
	return c.sendTranslated(ctx, body)
}

func (c *call) chatSettings() chatRequest {
	s := c.sent
	r := chatRequest{Model: c.source.name(), samplingFields: samplingOf(s), MaxTokens: s.MaxTokens, Effort: s.Effort}
	if c.quirks&newLimitName != 0 && s.MaxTokens > 0 {
		r.MaxTokens, r.MaxCompletionTokens = 0, s.MaxTokens
		c.changed(respeltLimit)
	}
	if s.Effort == NoEffort && c.source.modelName.Provider == modelname.DeepSeek {
		r.Effort, r.Thinking.Type = "", "disabled"
	}
	c.lacksThink()
	if s.Format != nil {
		if r.Format.Type = s.Format.kind(); s.Format.Schema != nil {
			r.Format.Schema = new(s.Format.named())
		}
	}
	if len(c.tools) > 0 {
		r.ToolChoice, r.Parallel = openAIToolChoice(s, `{"type":"function","function":{"name":NAME}}`)
	}
	return r
}

// lacksThink is for OpenAI's APIs, in which a model that can think does so unasked.
func (c *call) lacksThink() {
	if c.sent.Think && c.sent.Effort == "" {
		c.changed("the agent asks for thinking, which the " + string(c.api) + " leaves to the model unless it is given an effort")
	}
}

func (f Format) kind() string {
	if f.Schema == nil {
		return "json_object"
	}
	return "json_schema"
}

// named gives a schema the name that OpenAI demands.
func (f Format) named() Format {
	if f.Schema != nil {
		f.Name = cmp.Or(f.Name, "answer")
	}
	return f
}

// openAIToolChoice takes the form in which the API forces the tool NAME.
func openAIToolChoice(s Settings, forced string) (choice json.RawMessage, parallel *bool) {
	if s.OneCall {
		parallel = new(false)
	}
	switch {
	case s.ForcedTool != "":
		choice = json.RawMessage(strings.Replace(forced, "NAME", string(quoted(s.ForcedTool)), 1))
	case s.ToolChoice != "":
		choice = quoted(s.ToolChoice)
	}
	return choice, parallel
}

func (c *call) chatMessage(m trace.Message, behind thought) chatMessage {
	message := chatMessage{Role: m.From, Content: m.Text, CallID: m.CallID}
	if m.From != fromAssistant {
		return message
	}
	message.Extra = behind.extra
	for i, made := range m.Calls {
		sent := chatCall{ID: made.ID, Type: "function", Function: llms.FunctionCall{Name: made.Name, Arguments: made.Arguments}}
		if i < len(behind.callExtra) {
			sent.Extra = behind.callExtra[i]
		}
		if i == 0 && sent.Extra == nil && c.quirks&needsSignature != 0 {
			sent.Extra = json.RawMessage(unsignedCall)
			c.changed(markedUnsigned)
		}
		message.ToolCalls = append(message.ToolCalls, sent)
	}
	switch {
	case c.quirks&noReasoning != 0:
		c.changed("its server refuses earlier reasoning, so that is not sent back")
	case c.quirks&needsReasoning != 0:
		message.ReasoningContent, message.ReasoningDetails = &behind.text, behind.details
		c.changed(emptyReasoning)
	case behind.textField == "reasoning":
		message.Reasoning, message.ReasoningDetails = behind.text, behind.details
	case behind.textField != "" || behind.text != "":
		message.ReasoningContent, message.ReasoningDetails = &behind.text, behind.details
	default:
		message.ReasoningDetails = behind.details
	}
	return message
}
