package modelapi

import (
	"encoding/json"
	"net/http"

	"vlanbench/internal/model"
)

// messagesRequest is a request to Anthropic's /v1/messages.
type messagesRequest struct {
	sampling
	Model     string   `json:"model"`
	Stream    bool     `json:"stream"`
	MaxTokens int      `json:"max_tokens"`
	Stops     []string `json:"stop_sequences"`
	System    content  `json:"system"`
	Messages  []struct {
		Role    string  `json:"role"`
		Content content `json:"content"`
		Rest    rest    `json:",embed"`
	} `json:"messages"`
	Tools []struct {
		function
		Type   string          `json:"type"`
		Schema json.RawMessage `json:"input_schema"`
		Rest   rest            `json:",embed"`
	} `json:"tools"`
	ToolChoice struct {
		Type    string `json:"type"`
		Name    string `json:"name"`
		OneCall bool   `json:"disable_parallel_tool_use"`
	} `json:"tool_choice"`
	Thinking struct {
		Type string `json:"type"`
		Rest rest   `json:",embed"`
	} `json:"thinking"`
	Output struct {
		Effort string `json:"effort"`
		Format format `json:"format"`
		Rest   rest   `json:",embed"`
	} `json:"output_config"`
	Rest rest `json:",embed"`
}

func (r *messagesRequest) translate(p *prompt) {
	if system := p.text(r.System); system != "" {
		p.say("system", system)
	}
	for _, m := range r.Messages {
		p.leaveOut("messages", m.Rest)
		p.blocks(m.Role, m.Content)
	}
	for _, tool := range r.Tools {
		if tool.Type != "" && tool.Type != "custom" {
			p.refuse("the tool %q runs only on Anthropic's own servers", tool.Type)
		}
		tool.Parameters = tool.Schema
		p.offer(tool.function)
		p.leaveOut("tools", tool.Rest)
	}
	switch p.OneCall = r.ToolChoice.OneCall; r.ToolChoice.Type {
	case "", "auto":
	case "any", "tool":
		p.ToolChoice, p.ForcedTool = "required", r.ToolChoice.Name
	case "none":
		p.ToolChoice = "none"
	default:
		p.refuse("the tool_choice %q is unknown", r.ToolChoice.Type)
	}
	r.Stop = append(r.Stop, r.Stops...)
	p.sample(r.sampling, r.MaxTokens)
	p.shape(r.Output.Format)
	switch p.Effort = r.Output.Effort; r.Thinking.Type {
	case "":
	case "disabled":
		p.Effort = model.NoEffort
	case "adaptive":
		p.Think = true
	default:
		// No other API takes a budget of tokens.
		kind, _ := json.Marshal(r.Thinking.Type)
		r.Thinking.Rest = put(r.Thinking.Rest, "type", kind)
	}
	p.passOn(r.Thinking.Rest, "thinking")
	p.passOn(r.Output.Rest, "output_config")
	p.passOn(r.Rest)
}

// blocks adds a message as results, then text, then calls, which is their order in this API.
func (p *prompt) blocks(role string, all content) {
	var texts, calls content
	for _, b := range all {
		switch b.Type {
		case "thinking", "redacted_thinking":
			p.thinking += b.Thinking
			continue
		case "tool_use":
			calls = append(calls, b)
		case "tool_result":
			var result content
			if !isEmpty(b.Result) && decode(b.Result, &result) != nil {
				p.refuse("the content of a tool_result is neither text nor a list of blocks")
			}
			p.result(b.ToolUseID, p.text(result))
		default:
			texts = append(texts, b)
		}
		p.leaveOut("content", b.Rest)
	}
	if len(texts) > 0 {
		p.say(role, p.text(texts))
	}
	for _, call := range calls {
		p.call(call.ID, call.Name, argumentText(call.Input))
	}
}

type message struct {
	ID      string  `json:"id"`
	Type    string  `json:"type"`
	Role    string  `json:"role"`
	Model   string  `json:"model"`
	Content []block `json:"content"`
	messageEnd
	Usage messageUsage `json:"usage"`
}

type messageEnd struct {
	StopReason   *string `json:"stop_reason"`
	StopSequence *string `json:"stop_sequence"`
}

type messageUsage struct {
	Input  int `json:"input_tokens"`
	Output int `json:"output_tokens"`
}

// block is a part of an answer or, in a stream, a piece of one.
type block struct {
	Type        string          `json:"type"`
	Text        *string         `json:"text,omitempty"`
	Thinking    *string         `json:"thinking,omitempty"`
	Signature   *string         `json:"signature,omitempty"`
	ID          string          `json:"id,omitempty"`
	Name        string          `json:"name,omitempty"`
	Input       json.RawMessage `json:"input,omitempty"`
	Data        string          `json:"data,omitempty"`
	PartialJSON string          `json:"partial_json,omitempty"`
}

// signature only lets a client send back the thinking of a model with another API.
const signature = "dmxhbmJlbmNo"

func (r *messagesRequest) respond(w http.ResponseWriter, a answer) {
	m := message{ID: newID("msg_"), Type: "message", Role: "assistant", Model: r.Model, Content: []block{}, Usage: messageUsage{a.input, a.output}}
	m.StopReason = new("end_turn")
	for _, b := range a.original.Get("content").Array() {
		switch kind := b.Get("type").Str; kind {
		case "thinking":
			m.Content = append(m.Content, block{Type: kind, Thinking: new(b.Get("thinking").Str), Signature: new(b.Get("signature").Str)})
		case "redacted_thinking":
			m.Content = append(m.Content, block{Type: kind, Data: b.Get("data").Str})
		}
	}
	if a.ReasoningContent != "" && !a.original.Exists() {
		m.Content = append(m.Content, block{Type: "thinking", Thinking: &a.ReasoningContent, Signature: new(signature)})
	}
	if a.Content != "" {
		m.Content = append(m.Content, block{Type: "text", Text: &a.Content})
	}
	for _, call := range a.ToolCalls {
		input := call.FunctionCall.Arguments
		if !r.Stream && !isObject(input) {
			input = "{}"
		}
		m.Content = append(m.Content, block{Type: "tool_use", ID: call.ID, Name: call.FunctionCall.Name, Input: json.RawMessage(input)})
		m.StopReason = new("tool_use")
	}
	if a.cutOff {
		m.StopReason = new("max_tokens")
	}
	if a.filtered {
		m.StopReason = new("refusal")
	}
	if r.Stream {
		m.stream(startEvents(w))
	} else {
		writeJSON(w, http.StatusOK, m)
	}
}

// stream tells a finished message as if it were being written.
func (m message) stream(to events) {
	type messageEvent struct {
		Type    string        `json:"type"`
		Message *message      `json:"message,omitempty"`
		Delta   *messageEnd   `json:"delta,omitempty"`
		Usage   *messageUsage `json:"usage,omitempty"`
	}
	type blockEvent struct {
		Type  string `json:"type"`
		Index int    `json:"index"`
		Block *block `json:"content_block,omitempty"`
		Delta *block `json:"delta,omitempty"`
	}
	begun := m
	begun.Content, begun.StopReason, begun.Usage.Output = []block{}, nil, 0
	to.send("message_start", messageEvent{Type: "message_start", Message: &begun})
	for i, b := range m.Content {
		empty, deltas := b.pieces()
		to.send("content_block_start", blockEvent{Type: "content_block_start", Index: i, Block: &empty})
		for _, delta := range deltas {
			to.send("content_block_delta", blockEvent{Type: "content_block_delta", Index: i, Delta: &delta})
		}
		to.send("content_block_stop", blockEvent{Type: "content_block_stop", Index: i})
	}
	to.send("message_delta", messageEvent{Type: "message_delta", Delta: &m.messageEnd, Usage: &m.Usage})
	to.send("message_stop", messageEvent{Type: "message_stop"})
}

func (b block) pieces() (empty block, deltas []block) {
	switch b.Type {
	case "thinking":
		return block{Type: b.Type, Thinking: new(""), Signature: new("")},
			[]block{{Type: "thinking_delta", Thinking: b.Thinking}, {Type: "signature_delta", Signature: b.Signature}}
	case "redacted_thinking":
		return b, nil
	case "text":
		return block{Type: b.Type, Text: new("")}, []block{{Type: "text_delta", Text: b.Text}}
	default:
		return block{Type: b.Type, ID: b.ID, Name: b.Name, Input: json.RawMessage("{}")},
			[]block{{Type: "input_json_delta", PartialJSON: string(b.Input)}}
	}
}
