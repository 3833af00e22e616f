package listener

import (
	"fmt"
	"net/http"
	"time"

	"github.com/tmc/langchaingo/llms"
)

// chatRequest is a request to /v1/chat/completions.
type chatRequest struct {
	settings
	Messages []chatMessage `json:"messages"`
	Tools    []struct {
		Type     string   `json:"type"`
		Function function `json:"function"`
	} `json:"tools"`
	ResponseFormat format `json:"response_format"`
	StreamOptions  struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
}

type chatMessage struct {
	Role       string     `json:"role,omitempty"`
	Content    content    `json:"content"`
	ToolCalls  []chatCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

type chatCall struct {
	Index    int               `json:"index"`
	ID       string            `json:"id"`
	Type     string            `json:"type"`
	Function llms.FunctionCall `json:"function"`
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
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
	Total      int `json:"total_tokens"`
}

func (r *chatRequest) prompt() (prompt, error) {
	var p prompt
	for _, m := range r.Messages {
		if m.Role == "tool" {
			p.result(m.ToolCallID, m.Content)
			continue
		}
		if m.Content != "" || len(m.ToolCalls) == 0 {
			if err := p.say(m.Role, m.Content); err != nil {
				return p, err
			}
		}
		for _, call := range m.ToolCalls {
			p.call(call.ID, call.Function.Name, call.Function.Arguments)
		}
	}
	var functions []function
	for _, tool := range r.Tools {
		if tool.Type != "function" {
			return p, fmt.Errorf("a tool has the type %q, and only functions are passed on", tool.Type)
		}
		functions = append(functions, tool.Function)
	}
	err := p.configure(r.settings, functions, r.ResponseFormat)
	return p, err
}

func (r *chatRequest) respond(w http.ResponseWriter, choice *llms.ContentChoice) {
	message, finish := chatMessage{Role: "assistant", Content: content(choice.Content)}, "stop"
	for i, call := range choice.ToolCalls {
		message.ToolCalls = append(message.ToolCalls, chatCall{Index: i, ID: call.ID, Type: "function", Function: *call.FunctionCall})
		finish = "tool_calls"
	}
	if choice.StopReason == "length" {
		finish = choice.StopReason
	}
	input, output := tokens(choice)
	usage := &chatUsage{input, output, input + output}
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
