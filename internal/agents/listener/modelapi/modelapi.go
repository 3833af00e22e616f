// Package modelapi is the server's side of the model APIs that a flow may speak:
// OpenAI's Chat Completions and Responses, Anthropic's Messages, and Ollama's.
//
// Parse turns a request in any of them into the arguments of an llms.Model, and
// Request.Respond writes that model's answer in the same API, so every model can
// serve every flow. Nothing in a request is dropped in silence: what no model can
// be given is refused here by name, and the rest goes on in model.Settings.
package modelapi

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/model"
	"vlanbench/internal/record/trace"
)

// Paths gives the API that is served by a POST to each path.
func Paths() map[string]model.API {
	return map[string]model.API{
		"/v1/chat/completions": model.ChatAPI,
		"/v1/responses":        model.ResponsesAPI,
		"/v1/messages":         model.AnthropicAPI,
		"/api/chat":            model.OllamaAPI,
	}
}

// Request is what a flow asks of the model.
type Request struct {
	Messages []llms.MessageContent
	Options  []llms.CallOption
	dialect  dialect
}

// dialect is a request as it is written in one API.
type dialect interface {
	translate(*prompt)
	respond(http.ResponseWriter, answer)
}

// Parse reads the body of a request in api.
func Parse(api model.API, body []byte) (*Request, error) {
	var d dialect
	switch api {
	case model.ResponsesAPI:
		d = &responsesRequest{}
	case model.AnthropicAPI:
		d = &messagesRequest{}
	case model.OllamaAPI:
		d = &ollamaRequest{}
	default:
		d = &chatRequest{}
	}
	if err := decode(body, d); err != nil {
		return nil, err
	}
	p := &prompt{api: api}
	d.translate(p)
	if len(p.messages) == 0 {
		p.refuse("there are no messages")
	}
	options := []llms.CallOption{model.WithSettings(p.Settings)}
	if len(p.tools) > 0 {
		options = append(options, llms.WithTools(p.tools))
	}
	return &Request{p.messages, options, d}, p.err
}

// decode is as lenient as the providers are. JavaScript, for one, may send half of a surrogate pair.
func decode(data []byte, into any) error {
	return jsonv2.Unmarshal(data, into, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// answer is a model's choice with what is known about its cost.
type answer struct {
	*llms.ContentChoice
	input, output, reasoning int
	cutOff                   bool
}

// ErrUnreadableCall means that the flow's API cannot carry the model's answer.
// The provider's own server would fail too.
var ErrUnreadableCall = errors.New("error parsing tool call: its arguments are not a JSON object")

// Check returns ErrUnreadableCall, or nil if Respond can write choice.
func (r *Request) Check(choice *llms.ContentChoice) error {
	switch r.dialect.(type) {
	case *messagesRequest, *ollamaRequest:
		for _, call := range choice.ToolCalls {
			if jsontext.Value(call.FunctionCall.Arguments).Kind() != '{' || !json.Valid([]byte(call.FunctionCall.Arguments)) {
				return ErrUnreadableCall
			}
		}
	}
	return nil
}

// Respond writes the model's answer, as a stream if the flow asked for one.
func (r *Request) Respond(w http.ResponseWriter, choice *llms.ContentChoice) {
	a := answer{ContentChoice: choice, cutOff: trace.CutOff(choice.StopReason)}
	a.input, _ = choice.GenerationInfo["PromptTokens"].(int)
	a.output, _ = choice.GenerationInfo["CompletionTokens"].(int)
	a.reasoning, _ = choice.GenerationInfo["ReasoningTokens"].(int)
	r.dialect.respond(w, a)
}

// WriteError reports a failure as api does, so that the flow's client can tell its kind.
func WriteError(w http.ResponseWriter, api model.API, status int, err error) {
	if api == model.OllamaAPI {
		writeJSON(w, status, struct {
			Error string `json:"error"`
		}{err.Error()})
		return
	}
	type problem struct {
		Type    string `json:"type"`
		Message string `json:"message"`
		Code    string `json:"code,omitempty"`
	}
	p := problem{Type: "invalid_request_error", Message: err.Error()}
	switch {
	case status == http.StatusTooManyRequests:
		p.Type, p.Code = "rate_limit_error", "rate_limit_exceeded"
	case status >= http.StatusInternalServerError:
		p.Type = "api_error"
	case model.FailureOf(err) == trace.FailureOverflow:
		p.Code = "context_length_exceeded"
	case model.FailureOf(err) == trace.FailureMalformed:
		p.Code = "tool_use_failed"
	}
	writeJSON(w, status, struct {
		Type  string  `json:"type"`
		Error problem `json:"error"`
	}{"error", p})
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The flow has hung up.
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
