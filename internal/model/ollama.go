package model

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/record/trace"
)

const (
	ollamaPort = "11434"
	ollamaPath = "/api/chat"
)

// ollamaRequest is for Ollama's native chat API, the only one on which it can be
// told not to drop old messages.
type ollamaRequest struct {
	Model    string          `json:"model"`
	Messages []ollamaMessage `json:"messages"`
	Tools    []chatTool      `json:"tools,omitempty"`
	// Format is "json" or a schema, and Think a boolean or a level.
	Format  json.RawMessage `json:"format,omitempty"`
	Think   json.RawMessage `json:"think,omitempty"`
	Options ollamaOptions   `json:"options"`
	Stream  bool            `json:"stream"`
	// Left out, Truncate and Shift would let Ollama forget the start of the
	// conversation, before and during the answer.
	Truncate bool `json:"truncate"`
	Shift    bool `json:"shift"`
}

type ollamaOptions struct {
	samplingFields
	NumPredict int `json:"num_predict,omitempty"`
	NumCtx     int `json:"num_ctx,omitempty"`
}

type ollamaMessage struct {
	Role      string       `json:"role"`
	Content   string       `json:"content"`
	Thinking  string       `json:"thinking,omitempty"`
	ToolCalls []ollamaCall `json:"tool_calls,omitempty"`
	ToolName  string       `json:"tool_name,omitempty"`
	CallID    string       `json:"tool_call_id,omitempty"`
}

type ollamaCall struct {
	ID       string         `json:"id,omitempty"`
	Function ollamaFunction `json:"function"`
}

type ollamaFunction struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

func (c *call) askOllama(ctx context.Context) (*llms.ContentChoice, error) {
	request := c.ollamaSettings()
	for i, m := range c.messages {
		message := ollamaMessage{Role: m.From, Content: m.Text, ToolName: m.Tool, CallID: m.CallID}
		if len(m.Calls) > 0 {
			message.Thinking = c.thoughtBehind(i).text
		}
		for _, made := range m.Calls {
			arguments, err := objectArguments(made)
			if err != nil {
				return nil, err
			}
			message.ToolCalls = append(message.ToolCalls, ollamaCall{made.ID, ollamaFunction{made.Name, arguments}})
		}
		request.Messages = append(request.Messages, message)
	}
	return c.send(ctx, request)
}

func (c *call) ollamaSettings() ollamaRequest {
	s := c.sent
	c.lacks("tool_choice", s.ToolChoice != "" && len(c.tools) > 0)
	c.lacks("parallel_tool_calls", s.OneCall && len(c.tools) > 0)
	if slices.ContainsFunc(c.tools, function.isStrict) {
		c.changed("Ollama has no strict tools, so their arguments are not held to their schemas")
	}

	r := ollamaRequest{
		Model: c.source.name(), Tools: chatTools(c.tools),
		Options: ollamaOptions{samplingOf(s), s.MaxTokens, c.source.ContextLength},
	}
	for i := range r.Tools {
		r.Tools[i].Function.Strict = nil
	}
	if s.Format != nil {
		if r.Format = s.Format.Schema; r.Format == nil {
			r.Format = quoted("json")
		}
	}
	switch {
	case s.Effort == NoEffort:
		r.Think = json.RawMessage("false")
	case s.Effort != "":
		r.Think = quoted(s.Effort)
	case s.Think:
		r.Think = json.RawMessage("true")
	}
	return r
}

// objectArguments is for the APIs that have no way to tell a model of its own
// call unless the arguments are an object.
func objectArguments(made trace.ToolCall) (json.RawMessage, error) {
	arguments := cmp.Or(made.Arguments, "{}")
	if !isObject(arguments) {
		return nil, fmt.Errorf("%w: the arguments of its call to %q are not a JSON object", errMalformed, made.Name)
	}
	return json.RawMessage(arguments), nil
}

// argumentText keeps the bytes of arguments that an API gives as JSON.
func argumentText(arguments gjson.Result) string {
	if arguments.Type == gjson.String || arguments.Type == gjson.Null {
		return cmp.Or(arguments.Str, "{}")
	}
	return arguments.Raw
}

func (c *call) readOllama(reply gjson.Result) (*llms.ContentChoice, error) {
	c.count(reply.Get("prompt_eval_count").Int(), reply.Get("eval_count").Int(), 0)
	message := reply.Get("message")
	choice := &llms.ContentChoice{
		Content: message.Get("content").Str, ReasoningContent: message.Get("thinking").Str, StopReason: reply.Get("done_reason").Str,
	}
	c.thought.text = choice.ReasoningContent
	for _, made := range message.Get("tool_calls").Array() {
		choice.ToolCalls = append(choice.ToolCalls, toolCall(made.Get("id").String(), made.Get("function.name").Str, argumentText(made.Get("function.arguments"))))
	}
	switch limit := int(gjson.Get(c.wire.Sent, "options.num_predict").Int()); {
	case reply.Get("done").Type == gjson.False:
		return nil, fmt.Errorf("%w: Ollama broke it off, as it does when a model repeats one token", errMalformed)
	case choice.StopReason == "length" && (limit <= 0 || c.usage.OutputTokens < limit):
		return nil, fmt.Errorf("%w: the answer ran out of room after %d tokens", errOverflow, c.usage.OutputTokens)
	}
	return choice, nil
}
