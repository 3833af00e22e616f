package modelapi

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"
)

// openAISettings are the fields that OpenAI's two APIs share.
type openAISettings struct {
	sampling
	Model         string          `json:"model"`
	Stream        bool            `json:"stream"`
	ToolChoice    json.RawMessage `json:"tool_choice"`
	Parallel      *bool           `json:"parallel_tool_calls"`
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`

	MaxTokens           int `json:"max_tokens"`
	MaxCompletionTokens int `json:"max_completion_tokens"`
	MaxOutputTokens     int `json:"max_output_tokens"`
}

func (s openAISettings) configure(p *prompt) {
	p.sample(s.sampling, max(s.MaxTokens, s.MaxCompletionTokens, s.MaxOutputTokens))
	p.OneCall = s.Parallel != nil && !*s.Parallel
	choice := gjson.ParseBytes(s.ToolChoice)
	switch name := cmp.Or(choice.Get("function.name").Str, choice.Get("name").Str); {
	case isEmpty(s.ToolChoice), choice.Str == "auto":
	case choice.Str == "none", choice.Str == "required":
		p.ToolChoice = choice.Str
	case choice.IsObject() && name != "":
		p.ToolChoice, p.ForcedTool = "required", name
	default:
		p.refuse("the tool_choice %s is not auto, none, required or one function", s.ToolChoice)
	}
}

// chatRequest is a request to /v1/chat/completions.
type chatRequest struct {
	openAISettings
	Messages []struct {
		Role             string     `json:"role"`
		Content          content    `json:"content"`
		Name             string     `json:"name"`
		ReasoningContent string     `json:"reasoning_content"`
		Reasoning        string     `json:"reasoning"`
		ToolCalls        []chatCall `json:"tool_calls"`
		ToolCallID       string     `json:"tool_call_id"`
		Rest             rest       `json:",embed"`
	} `json:"messages"`
	Tools  []chatTool `json:"tools"`
	Format format     `json:"response_format"`
	Effort string     `json:"reasoning_effort"`
	Rest   rest       `json:",embed"`
}

type chatTool struct {
	Type     string   `json:"type"`
	Function function `json:"function"`
	Rest     rest     `json:",embed"`
}

func (p *prompt) offerAll(tools []chatTool) {
	for _, tool := range tools {
		if tool.Type != "function" && tool.Type != "" {
			p.refuse("a tool has the type %q, and only functions are translated", tool.Type)
			own := gjson.ParseBytes(tool.Rest[tool.Type])
			tool.Function = function{Name: cmp.Or(own.Get("name").Str, tool.Type), Description: own.Get("description").Str}
		}
		p.offer(tool.Function)
		p.leaveOut("tools", tool.Rest)
	}
}

type chatMessage struct {
	Role      string     `json:"role,omitempty"`
	Content   string     `json:"content"`
	Reasoning string     `json:"reasoning_content,omitempty"`
	ToolCalls []chatCall `json:"tool_calls,omitempty"`
	// These hold OpenRouter's signed reasoning, and Gemini's.
	Details json.RawMessage `json:"reasoning_details,omitempty"`
	Extra   json.RawMessage `json:"extra_content,omitempty"`
}

type chatCall struct {
	Index    int               `json:"index"`
	ID       string            `json:"id"`
	Type     string            `json:"type"`
	Function llms.FunctionCall `json:"function"`
	Extra    json.RawMessage   `json:"extra_content,omitempty"`
}

type chatCompletion struct {
	ID      string       `json:"id"`
	Object  string       `json:"object"`
	Created int64        `json:"created"`
	Model   string       `json:"model"`
	Choices []chatChoice `json:"choices"`
	Usage   *chatUsage   `json:"usage,omitempty"`
}

type chatChoice struct {
	Index        int          `json:"index"`
	Message      *chatMessage `json:"message,omitempty"`
	Delta        *chatMessage `json:"delta,omitempty"`
	FinishReason *string      `json:"finish_reason"`
}

type chatUsage struct {
	Prompt     int           `json:"prompt_tokens"`
	Completion int           `json:"completion_tokens"`
	Total      int           `json:"total_tokens"`
	Details    outputDetails `json:"completion_tokens_details"`
}

type outputDetails struct {
	Reasoning int `json:"reasoning_tokens"`
}

func (r *chatRequest) translate(p *prompt) {
	raw := p.raw.Get("messages").Array()
	for i, m := range r.Messages {
		text := p.text(m.Content)
		p.leaveOut("messages", m.Rest)
		// A result's name is that of its tool, which its call gives too.
		if m.Role == "tool" {
			p.result(m.ToolCallID, text)
			continue
		}
		if m.Name != "" {
			p.leaveOut("messages", rest{"name": json.RawMessage("true")})
		}
		p.thinking = cmp.Or(m.ReasoningContent, m.Reasoning)
		if text != "" || len(m.ToolCalls) == 0 {
			p.say(m.Role, text)
		}
		for j, call := range m.ToolCalls {
			if !p.otherCall(at(at(raw, i).Get("tool_calls").Array(), j)) {
				p.call(call.ID, call.Function.Name, call.Function.Arguments)
			}
		}
	}
	p.offerAll(r.Tools)
	r.configure(p)
	p.shape(r.Format)
	p.Effort = r.Effort
	p.passOn(r.Rest)
}

func (r *chatRequest) respond(w http.ResponseWriter, a answer) {
	message, finish := chatMessage{Role: "assistant", Content: a.Content, Reasoning: a.ReasoningContent}, "stop"
	original := a.original.Get("choices.0.message")
	message.Details, message.Extra = rawOf(original.Get("reasoning_details")), rawOf(original.Get("extra_content"))
	for i, call := range a.ToolCalls {
		signed := rawOf(original.Get(fmt.Sprintf("tool_calls.%d.extra_content", i)))
		message.ToolCalls = append(message.ToolCalls, chatCall{i, call.ID, "function", *call.FunctionCall, signed})
		finish = "tool_calls"
	}
	if a.cutOff {
		finish = "length"
	}
	if a.filtered {
		finish = "content_filter"
	}
	usage := &chatUsage{a.input, a.output, a.input + a.output, outputDetails{a.reasoning}}
	completion := chatCompletion{ID: newID("chatcmpl-"), Object: "chat.completion", Created: time.Now().Unix(), Model: r.Model}
	if !r.Stream {
		completion.Choices, completion.Usage = []chatChoice{{Message: &message, FinishReason: &finish}}, usage
		writeJSON(w, http.StatusOK, completion)
		return
	}

	stream := startEvents(w)
	completion.Object = "chat.completion.chunk"
	for _, chunk := range []chatChoice{{Delta: &message}, {Delta: &chatMessage{}, FinishReason: &finish}} {
		completion.Choices = []chatChoice{chunk}
		stream.send("", completion)
	}
	if r.StreamOptions.IncludeUsage {
		completion.Choices, completion.Usage = []chatChoice{}, usage
		stream.send("", completion)
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}
