package listener

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/model"
)

// dialect is a request in one of OpenAI's two APIs. Both are translated to and
// from langchaingo's messages, so that every model can serve either.
type dialect interface {
	prompt() (prompt, error)
	respond(http.ResponseWriter, *llms.ContentChoice)
}

// prompt is what a flow asks of the model.
type prompt struct {
	messages []llms.MessageContent
	options  []llms.CallOption
}

// settings are the fields of either API that need no translation.
type settings struct {
	Model       string          `json:"model"`
	Stream      bool            `json:"stream"`
	Temperature *float64        `json:"temperature"`
	ToolChoice  json.RawMessage `json:"tool_choice"`
	Stop        json.RawMessage `json:"stop"`

	MaxTokens           int `json:"max_tokens"`
	MaxCompletionTokens int `json:"max_completion_tokens"`
	MaxOutputTokens     int `json:"max_output_tokens"`
}

func (s settings) sampling() (options []llms.CallOption) {
	if s.Temperature != nil {
		options = append(options, model.WithTemperature(*s.Temperature))
	}
	// n8n sends -1 for no limit.
	if limit := max(s.MaxTokens, s.MaxCompletionTokens, s.MaxOutputTokens); limit > 0 {
		options = append(options, llms.WithMaxTokens(limit))
	}
	var stops []string
	for _, stop := range gjson.ParseBytes(s.Stop).Array() {
		stops = append(stops, stop.String())
	}
	if len(stops) > 0 {
		options = append(options, llms.WithStopWords(stops))
	}
	return options
}

type function struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

type format struct {
	Type string `json:"type"`
}

// content is a message's text, which comes as a string, null or a list of parts.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, (*string)(c))
	}
	var parts []struct{ Type, Text string }
	if err := json.Unmarshal(data, &parts); err != nil {
		return err
	}
	texts := make([]string, len(parts))
	for i, part := range parts {
		if !strings.HasSuffix(part.Type, "text") {
			return fmt.Errorf("a message holds a part of type %q, and only text is passed on", part.Type)
		}
		texts[i] = part.Text
	}
	*c = content(strings.Join(texts, "\n"))
	return nil
}

func (p *prompt) say(role string, text content) error {
	from, ok := map[string]llms.ChatMessageType{
		"system": llms.ChatMessageTypeSystem, "developer": llms.ChatMessageTypeSystem,
		"user": llms.ChatMessageTypeHuman, "assistant": llms.ChatMessageTypeAI,
	}[role]
	if !ok {
		return fmt.Errorf("a message has the unknown role %q", role)
	}
	p.messages = append(p.messages, llms.TextParts(from, string(text)))
	return nil
}

// call adds a tool call to the assistant's message, starting one if need be.
func (p *prompt) call(id, name, arguments string) {
	if len(p.messages) == 0 || p.messages[len(p.messages)-1].Role != llms.ChatMessageTypeAI {
		p.messages = append(p.messages, llms.MessageContent{Role: llms.ChatMessageTypeAI})
	}
	last := &p.messages[len(p.messages)-1]
	last.Parts = append(last.Parts, llms.ToolCall{
		ID: id, Type: "function", FunctionCall: &llms.FunctionCall{Name: name, Arguments: arguments},
	})
}

// result adds a tool's answer. The wire gives only the call's ID, and some
// providers need the tool's name.
func (p *prompt) result(id string, text content) {
	response := llms.ToolCallResponse{ToolCallID: id, Content: string(text)}
	for _, message := range p.messages {
		for _, part := range message.Parts {
			if call, ok := part.(llms.ToolCall); ok && call.ID == id {
				response.Name = call.FunctionCall.Name
			}
		}
	}
	p.messages = append(p.messages, llms.MessageContent{Role: llms.ChatMessageTypeTool, Parts: []llms.ContentPart{response}})
}

// configure sets all but the messages. It refuses what it cannot pass on, since
// dropping it would measure another flow than the user's.
func (p *prompt) configure(s settings, functions []function, answer format) error {
	p.options = s.sampling()
	var tools []llms.Tool
	for _, f := range functions {
		if len(f.Parameters) == 0 {
			f.Parameters = json.RawMessage(`{"type":"object","properties":{}}`)
		}
		tools = append(tools, llms.Tool{Type: "function", Function: &llms.FunctionDefinition{
			Name: f.Name, Description: f.Description, Parameters: f.Parameters,
		}})
	}
	if len(tools) > 0 {
		p.options = append(p.options, llms.WithTools(tools))
	}
	switch choice := gjson.ParseBytes(s.ToolChoice); {
	case choice.IsObject():
		name := cmp.Or(choice.Get("function.name").Str, choice.Get("name").Str)
		p.options = append(p.options, llms.WithToolChoice(llms.ToolChoice{Type: "function", Function: &llms.FunctionReference{Name: name}}))
	case choice.Str != "" && choice.Str != "auto":
		p.options = append(p.options, llms.WithToolChoice(choice.Str))
	}
	switch answer.Type {
	case "", "text":
	case "json_object":
		p.options = append(p.options, llms.WithJSONMode())
	default:
		return fmt.Errorf("the response format %q is not passed on: choose text or JSON in the flow's model node", answer.Type)
	}
	if len(p.messages) == 0 {
		return errors.New("there are no messages")
	}
	return nil
}

func newID(prefix string) string { return prefix + strings.ToLower(rand.Text()) }

// events sends server-sent events. The model has finished before the first.
type events struct{ w http.ResponseWriter }

func startEvents(w http.ResponseWriter) events {
	w.Header().Set("Content-Type", "text/event-stream")
	return events{w}
}

func (e events) send(name string, data any) {
	if name != "" {
		fmt.Fprintf(e.w, "event: %s\n", name)
	}
	encoded, _ := json.Marshal(data) // Only our own plain structs come here.
	fmt.Fprintf(e.w, "data: %s\n\n", encoded)
}

func tokens(choice *llms.ContentChoice) (input, output int) {
	input, _ = choice.GenerationInfo["PromptTokens"].(int)
	output, _ = choice.GenerationInfo["CompletionTokens"].(int)
	return input, output
}
