// Package modelapi is the server's side of the model APIs that a flow may speak:
// OpenAI's Chat Completions and Responses, Anthropic's Messages, and Ollama's.
//
// Parse reads a request in any of them as the arguments of an llms.Model, and hands
// the original on beside them. If the model's server speaks the same API, it gets the
// original and Request.Forward gives the flow its reply. Otherwise the arguments are
// translated, and Request.Respond writes the answer in the flow's API. Nothing is
// dropped in silence: what has no translation is named in model.Settings.
package modelapi

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/tidwall/gjson"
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

// WithAzurePaths returns path and, if it is one of OpenAI's, the patterns by which Azure's
// clients ask for the same. Their endpoint may be a {{model_url}}, which ends in /v1.
func WithAzurePaths(path string) []string {
	paths := []string{path}
	if name, ok := strings.CutPrefix(path, "/v1"); ok && name != "/messages" {
		for _, root := range []string{"/openai", "/v1/openai"} {
			paths = append(paths, root+name, root+path, root+"/deployments/{deployment}"+name)
		}
	}
	return paths
}

// Request is what a flow asks of the model.
type Request struct {
	API      model.API
	Messages []llms.MessageContent
	Options  []llms.CallOption
	dialect  dialect
}

// dialect is a request as it is written in one API.
type dialect interface {
	translate(*prompt)
	respond(http.ResponseWriter, answer)
	streams() bool
}

// Parse reads a request in api. It fails only for one that no server's answer could
// satisfy, and the Request then has only its API.
func Parse(api model.API, body []byte, header http.Header, query url.Values) (*Request, error) {
	r := &Request{API: api}
	switch api {
	case model.ResponsesAPI:
		r.dialect = &responsesRequest{}
	case model.AnthropicAPI:
		r.dialect = &messagesRequest{}
	case model.OllamaAPI:
		r.dialect = &ollamaRequest{}
	default:
		r.dialect = &chatRequest{}
	}
	p := &prompt{api: api, raw: gjson.ParseBytes(body)}
	switch err := decode(body, r.dialect); {
	case !json.Valid(body):
		return r, fmt.Errorf("it is not JSON: %w", err)
	case !p.raw.IsObject():
		return r, errors.New("it is not a JSON object")
	case gjson.GetBytes(body, "background").Bool():
		return r, errors.New("background is set to true, and the listener keeps no response to be fetched later")
	case err != nil:
		p.refuse("%v", err)
	}
	r.dialect.translate(p)
	if len(p.messages) == 0 {
		p.refuse("there are no messages")
	}
	r.Messages = p.messages
	original := model.Original{API: api, Body: withoutOwnReasoning(body), Header: featureHeaders(header)}
	// The rest of a query, such as a key or Azure's api-version, is for the flow's own provider.
	if query.Has("beta") {
		original.Query = url.Values{"beta": query["beta"]}
	}
	r.Options = []llms.CallOption{model.WithSettings(p.Settings), model.WithOriginal(original)}
	if len(p.tools) > 0 {
		r.Options = append(r.Options, llms.WithTools(p.tools))
	}
	return r, nil
}

// featureHeaders picks the headers that change what a server does with a request. The
// rest belong to the flow's own account and connection.
func featureHeaders(all http.Header) http.Header {
	picked := http.Header{}
	for _, name := range []string{"Anthropic-Beta", "Anthropic-Version", "Openai-Beta"} {
		if values := all[name]; values != nil {
			picked[name] = values
		}
	}
	return picked
}

// decode is as lenient as the providers are. JavaScript, for one, may send half of a
// surrogate pair. It reads on past a field of an unknown type, so that the trace has the rest.
func decode(data []byte, into any) error {
	return jsonv2.Unmarshal(data, into, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true),
		jsonv1.ReportErrorsWithLegacySemantics(true))
}

// answer is a model's choice with what is known about its cost.
type answer struct {
	*llms.ContentChoice
	input, output, reasoning int
	cutOff, filtered         bool
	// original is the server's own answer in the same API, if the choice was changed from
	// one. Its signed reasoning is kept, since the server wants that back.
	original gjson.Result
}

// ErrUnreadableCall means that the flow's API cannot carry the model's answer.
// The provider's own server would fail too.
var ErrUnreadableCall = errors.New("error parsing tool call: its arguments are not a JSON object")

// Check returns nil if Respond can write choice.
func (r *Request) Check(choice *llms.ContentChoice) error {
	if err := model.CheckFunctions(choice); err != nil {
		return err
	}
	// Anthropic streams a call's input as text, and gives a call that was cut off an empty one.
	needsObjects := r.API == model.OllamaAPI || r.API == model.AnthropicAPI && !r.dialect.streams() && !trace.CutOff(choice.StopReason)
	for _, call := range choice.ToolCalls {
		if needsObjects && !isObject(call.FunctionCall.Arguments) {
			return ErrUnreadableCall
		}
	}
	return nil
}

func isObject(text string) bool {
	return jsontext.Value(text).Kind() == '{' && json.Valid([]byte(text))
}

// Respond writes the model's answer, as a stream if the flow asked for one.
func (r *Request) Respond(w http.ResponseWriter, choice *llms.ContentChoice) {
	a := answer{ContentChoice: choice, cutOff: trace.CutOff(choice.StopReason)}
	a.input, _ = choice.GenerationInfo["PromptTokens"].(int)
	a.output, _ = choice.GenerationInfo["CompletionTokens"].(int)
	a.reasoning, _ = choice.GenerationInfo["ReasoningTokens"].(int)
	if reply, forwarded := model.ReplyBehind(choice); forwarded && reply.API == r.API {
		a.original, a.ContentChoice = reply.Whole, reply.WithInlineThinking(*choice)
	}
	r.dialect.respond(w, a)
}

// RespondFiltered writes an empty answer that a content filter has stopped.
func (r *Request) RespondFiltered(w http.ResponseWriter) {
	r.dialect.respond(w, answer{ContentChoice: &llms.ContentChoice{}, filtered: true})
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
