package model

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"
)

// readChat brings the dialects of compatible servers to one form. It mends only
// the envelope: what the model wrote stays as it is, broken or not.
func (c *call) readChat(reply gjson.Result) *llms.ContentChoice {
	c.countChat(reply.Get("usage"))
	first := reply.Get("choices.0")
	message := first.Get("message")
	choice := &llms.ContentChoice{StopReason: strings.Replace(first.Get("finish_reason").Str, "function_call", "tool_calls", 1)}
	choice.Content, choice.ReasoningContent = c.contentOf(message)
	for _, field := range []string{"reasoning", "reasoning_content"} {
		if found := message.Get(field); found.Str != "" {
			choice.ReasoningContent, c.thought.text, c.thought.textField = found.Str, found.Str, field
		}
	}
	c.thought.details, c.thought.extra = rawJSON(message.Get("reasoning_details")), rawJSON(message.Get("extra_content"))

	for i, made := range message.Get("tool_calls").Array() {
		if other, ok := OtherCall(made); ok {
			choice.ToolCalls = append(choice.ToolCalls, other)
			continue
		}
		choice.ToolCalls = append(choice.ToolCalls, c.mendCall(made.Get("id").String(), made.Get("function")))
		if extra := rawJSON(made.Get("extra_content")); extra != nil {
			unsigned := make([]json.RawMessage, i-len(c.thought.callExtra))
			c.thought.callExtra = append(append(c.thought.callExtra, unsigned...), extra)
		}
	}
	if old := message.Get("function_call"); old.IsObject() && len(choice.ToolCalls) == 0 {
		choice.ToolCalls = append(choice.ToolCalls, c.mendCall("", old))
		c.repaired("read function_call as a tool call")
	}
	return choice
}

func (c *call) countChat(usage gjson.Result) {
	input, output := usage.Get("prompt_tokens").Int(), usage.Get("completion_tokens").Int()
	reasoning := usage.Get("completion_tokens_details.reasoning_tokens").Int()
	// Gemini bills its thinking, but counts it only in the total.
	if hidden := usage.Get("total_tokens").Int() - input - output; hidden > 0 && input > 0 {
		output, reasoning = output+hidden, max(reasoning, hidden)
	}
	c.count(input, output, reasoning)
}

// rawJSON is an object or a list as it came, or nil.
func rawJSON(value gjson.Result) json.RawMessage {
	if value.Type != gjson.JSON {
		return nil
	}
	return json.RawMessage(value.Raw)
}

func (c *call) contentOf(message gjson.Result) (text, reasoning string) {
	content := message.Get("content")
	if !content.IsArray() {
		return cmp.Or(content.String(), message.Get("refusal").Str), ""
	}
	c.repaired("joined content that came in parts")
	var said, thought strings.Builder
	for _, part := range content.Array() {
		said.WriteString(cmp.Or(part.Str, part.Get("text").Str, part.Get("refusal").Str))
		thought.WriteString(cmp.Or(part.Get("thinking").Str, part.Get("thinking.0.text").Str))
	}
	return said.String(), thought.String()
}

// mendCall reads the name and the arguments of a call in either of OpenAI's APIs.
func (c *call) mendCall(id string, function gjson.Result) llms.ToolCall {
	arguments := function.Get("arguments")
	text := arguments.Str
	switch {
	case arguments.Type != gjson.String && arguments.Type != gjson.Null:
		text = arguments.Raw
		c.repaired("took arguments that came as JSON, not as a string")
	case strings.TrimSpace(text) == "":
		text = "{}"
		c.repaired("read missing arguments as {}")
	}
	return toolCall(id, function.Get("name").Str, text)
}
