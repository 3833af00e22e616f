package model

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/trace"
)

const (
	ollamaPort = "11434"
	ollamaPath = "/api/chat"
)

// ollama speaks Ollama's native chat API, the only one on which it can be told
// not to drop old messages. langchaingo's client for it sends no tools.
type ollama struct{ name string }

func newOllama(name string) (protocol, error) { return ollama{name}, nil }

func (ollama) authorize(h http.Header, key string) { bearer(h, key) }

type ollamaRequest struct {
	Model    string          `json:"model"`
	Messages []ollamaMessage `json:"messages"`
	Tools    []llms.Tool     `json:"tools,omitempty"`
	Format   string          `json:"format,omitempty"`
	Options  ollamaOptions   `json:"options"`
	Stream   bool            `json:"stream"`
	// Left out, Truncate and Shift would let Ollama forget the start of the
	// conversation, before and during the answer.
	Truncate bool `json:"truncate"`
	Shift    bool `json:"shift"`
}

type ollamaOptions struct {
	Temperature *float64 `json:"temperature,omitempty"`
	Seed        *int64   `json:"seed,omitempty"`
	NumPredict  int      `json:"num_predict,omitempty"`
	NumCtx      int      `json:"num_ctx,omitempty"`
	Stop        []string `json:"stop,omitempty"`
}

type ollamaMessage struct {
	Role      string       `json:"role"`
	Content   string       `json:"content"`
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

func (o ollama) ask(ctx context.Context, c *call) (*llms.ContentChoice, error) {
	request := ollamaRequest{
		Model: o.name, Tools: functionTools(c.tools),
		Options: ollamaOptions{c.temperature, c.seed, c.maxTokens, c.source.ContextLength, c.options.StopWords},
	}
	if c.options.JSONMode {
		request.Format = "json"
	}
	for _, m := range c.messages {
		message := ollamaMessage{Role: m.From, Content: m.Text, ToolName: m.Tool, CallID: m.CallID}
		for _, made := range m.Calls {
			arguments, err := objectArguments(made)
			if err != nil {
				return nil, err
			}
			message.ToolCalls = append(message.ToolCalls, ollamaCall{made.ID, ollamaFunction{made.Name, arguments}})
		}
		request.Messages = append(request.Messages, message)
	}
	body, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	reply, err := c.post(ctx, body, "message")
	if err != nil {
		return nil, err
	}
	return c.readOllama(gjson.Parse(reply))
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
	c.usage.InputTokens, c.usage.OutputTokens = int(reply.Get("prompt_eval_count").Int()), int(reply.Get("eval_count").Int())
	message := reply.Get("message")
	choice := &llms.ContentChoice{
		Content: message.Get("content").Str, ReasoningContent: message.Get("thinking").Str, StopReason: reply.Get("done_reason").Str,
	}
	for _, made := range message.Get("tool_calls").Array() {
		choice.ToolCalls = append(choice.ToolCalls, toolCall(made.Get("id").String(), made.Get("function.name").Str, argumentText(made.Get("function.arguments"))))
	}
	switch {
	case reply.Get("done").Type == gjson.False:
		return nil, fmt.Errorf("%w: Ollama broke it off, as it does when a model repeats one token", errMalformed)
	case choice.StopReason == "length" && (c.maxTokens == 0 || c.usage.OutputTokens < c.maxTokens):
		return nil, fmt.Errorf("%w: the answer ran out of room after %d tokens", errOverflow, c.usage.OutputTokens)
	}
	return choice, nil
}
