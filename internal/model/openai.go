package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"
	"github.com/tmc/langchaingo/llms/openai"

	"vlanbench/internal/trace"
)

// openAI is langchaingo's client for any OpenAI-compatible server, with a step
// on each side of the wire. Left alone, that client sends a temperature that was
// never set, drops seed 0, and loses or panics on replies that real servers give.
type openAI struct {
	name   string
	client *openai.LLM
}

func newOpenAI(name string) (protocol, error) {
	// The client never learns the model's name, for some of which it rewrites the
	// request. The rest is set only to keep it from reading the environment.
	client, err := openai.New(openai.WithModel("-"), openai.WithToken("-"), openai.WithOrganization(""),
		openai.WithBaseURL("http://unused.invalid"), openai.WithHTTPClient(openAIWire{}))
	return openAI{name, client}, err
}

func (openAI) authorize(h http.Header, key string) { bearer(h, key) }

// openAICall reaches openAIWire through the context. It brings err back, since
// the client would turn that into plain text.
type openAICall struct {
	*call
	name string
	err  error
}

type openAICallKey struct{}

func (o openAI) ask(ctx context.Context, c *call) (*llms.ContentChoice, error) {
	exchange := &openAICall{call: c, name: o.name}
	response, err := o.client.GenerateContent(context.WithValue(ctx, openAICallKey{}, exchange), openAIMessages(c.messages),
		func(to *llms.CallOptions) {
			to.ToolChoice, to.JSONMode, to.StopWords = c.options.ToolChoice, c.options.JSONMode, c.options.StopWords
			to.Tools = functionTools(c.tools)
		})
	if err != nil {
		return nil, cmp.Or(exchange.err, err)
	}
	return response.Choices[0], nil
}

func functionTools(tools []trace.Tool) (functions []llms.Tool) {
	for _, t := range tools {
		functions = append(functions, llms.Tool{Type: "function", Function: &llms.FunctionDefinition{
			Name: t.Name, Description: t.Description, Parameters: json.RawMessage(t.Schema),
		}})
	}
	return functions
}

func openAIMessages(messages []trace.Message) []llms.MessageContent {
	out := make([]llms.MessageContent, len(messages))
	for i, m := range messages {
		switch m.From {
		case fromSystem:
			out[i] = llms.TextParts(llms.ChatMessageTypeSystem, m.Text)
		case fromAssistant:
			out[i] = llms.TextParts(llms.ChatMessageTypeAI, m.Text)
		case fromTool:
			out[i].Role = llms.ChatMessageTypeTool
			out[i].Parts = []llms.ContentPart{llms.ToolCallResponse{ToolCallID: m.CallID, Content: m.Text}}
		default:
			out[i] = llms.TextParts(llms.ChatMessageTypeHuman, m.Text)
		}
		for _, c := range m.Calls {
			out[i].Parts = append(out[i].Parts, toolCall(c.ID, c.Name, c.Arguments))
		}
	}
	return out
}

// openAIWire is the client's HTTP client.
type openAIWire struct{}

func (openAIWire) Do(request *http.Request) (*http.Response, error) {
	c := request.Context().Value(openAICallKey{}).(*openAICall)
	var reply []byte
	if reply, c.err = c.exchange(request); c.err != nil {
		return nil, c.err
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(reply))}, nil
}

func (c *openAICall) exchange(request *http.Request) ([]byte, error) {
	var drafted strings.Builder
	if _, err := io.Copy(&drafted, request.Body); err != nil {
		return nil, err
	}
	body, err := c.withSettings(drafted.String())
	if err != nil {
		return nil, err
	}
	reply, err := c.post(request.Context(), body, "choices.0.message")
	if err != nil {
		return nil, err
	}
	return c.mendCompletion(reply)
}

// withSettings puts exactly what was asked in place of the client's model and
// temperature, and leaves its other bytes alone.
func (c *openAICall) withSettings(drafted string) ([]byte, error) {
	settings := struct {
		Model               string   `json:"model"`
		Temperature         *float64 `json:"temperature,omitempty"`
		Seed                *int64   `json:"seed,omitempty"`
		MaxTokens           int      `json:"max_tokens,omitempty"`
		MaxCompletionTokens int      `json:"max_completion_tokens,omitempty"`
	}{Model: c.name, Temperature: c.temperature, Seed: c.seed, MaxTokens: c.maxTokens}
	// OpenAI's newer models refuse the old name, and Ollama ignores the new one.
	if host := c.claim.server.endpoint.Hostname(); strings.HasSuffix(host, "api.openai.com") || strings.HasSuffix(host, ".openai.azure.com") {
		settings.MaxTokens, settings.MaxCompletionTokens = 0, c.maxTokens
	}
	head, err := json.Marshal(settings)
	if err != nil {
		return nil, err
	}
	body := append(make([]byte, 0, len(head)+len(drafted)), head[:len(head)-1]...)
	for key, value := range gjson.Parse(drafted).ForEach {
		if key.Str != "model" && key.Str != "temperature" {
			body = append(append(append(append(body, ','), key.Raw...), ':'), value.Raw...)
		}
	}
	return append(body, '}'), nil
}
