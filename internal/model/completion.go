package model

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"
)

// completion is the part of a chat completion that matters, in the one form
// that langchaingo's client can read.
type completion struct {
	Choices [1]struct {
		Message struct {
			Content   string           `json:"content"`
			Reasoning string           `json:"reasoning_content"`
			ToolCalls []completionCall `json:"tool_calls"`
		} `json:"message"`
		FinishReason string `json:"finish_reason"`
	} `json:"choices"`
}

type completionCall struct {
	ID       string            `json:"id"`
	Type     string            `json:"type"`
	Function llms.FunctionCall `json:"function"`
}

// mendCompletion brings the dialects of compatible servers to one form. It
// mends only the envelope: what the model wrote stays as it is, broken or not.
func (c *call) mendCompletion(reply string) ([]byte, error) {
	usage, choice := gjson.Get(reply, "usage"), gjson.Get(reply, "choices.0")
	c.usage.InputTokens, c.usage.OutputTokens = int(usage.Get("prompt_tokens").Int()), int(usage.Get("completion_tokens").Int())

	var mended completion
	from, to := choice.Get("message"), &mended.Choices[0].Message
	to.Content, to.Reasoning = c.contentOf(from)
	to.Reasoning = cmp.Or(from.Get("reasoning_content").Str, from.Get("reasoning").Str, to.Reasoning)
	for _, made := range from.Get("tool_calls").Array() {
		to.ToolCalls = append(to.ToolCalls, c.mendCall(made.Get("id").String(), made.Get("function")))
	}
	if old := from.Get("function_call"); old.IsObject() && len(to.ToolCalls) == 0 {
		to.ToolCalls = append(to.ToolCalls, c.mendCall("", old))
		c.repaired("read function_call as a tool call")
	}
	mended.Choices[0].FinishReason = strings.Replace(choice.Get("finish_reason").Str, "function_call", "tool_calls", 1)
	return json.Marshal(mended)
}

func (c *call) contentOf(message gjson.Result) (text, reasoning string) {
	content := message.Get("content")
	if !content.IsArray() {
		return cmp.Or(content.String(), message.Get("refusal").Str), ""
	}
	c.repaired("joined content that came in parts")
	for _, part := range content.Array() {
		text += cmp.Or(part.Str, part.Get("text").Str, part.Get("refusal").Str)
		reasoning += cmp.Or(part.Get("thinking").Str, part.Get("thinking.0.text").Str)
	}
	return text, reasoning
}

func (c *call) mendCall(id string, function gjson.Result) completionCall {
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
	return completionCall{id, "function", llms.FunctionCall{Name: function.Get("name").Str, Arguments: text}}
}
