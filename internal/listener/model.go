package listener

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/exit"
	"vlanbench/internal/model"
	"vlanbench/internal/trace"
)

// serveModelList lets a platform test its credentials and fill its menu. Any
// name is accepted in a request, since the run picks the model.
func serveModelList(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, json.RawMessage(`{"object":"list","data":[{"id":"bench","object":"model","created":0,"owned_by":"vlanbench"}]}`))
}

func (l *Listener) serveModel(newRequest func() dialect) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, ok := l.readBody(w, r)
		if !ok {
			return
		}
		b, err := l.enter(r, nil)
		if err != nil {
			l.refuse(w, r, http.StatusServiceUnavailable, err.Error())
			return
		}
		defer b.leave()

		request := newRequest()
		choice, err := b.complete(request, body)
		seen := Request{Service: Model, Method: r.Method, Target: r.URL.Path, Status: http.StatusOK}
		if err == nil {
			seen.Detail = summarize(choice)
			b.observe(seen)
			request.respond(w, choice)
			return
		}
		if _, fatal := exit.CodeOf(err); fatal {
			b.stop(err)
		}
		var code string
		seen.Status, code = statusOf(err)
		seen.Detail = err.Error()
		b.observe(seen)
		// The model's own client has already retried all that is worth it.
		w.Header().Set("X-Should-Retry", "false")
		writeError(w, seen.Status, code, err.Error())
	}
}

func (b *Binding) complete(request dialect, body []byte) (*llms.ContentChoice, error) {
	var p prompt
	err := json.Unmarshal(body, request)
	if err == nil {
		p, err = request.prompt()
	}
	if err != nil {
		return nil, exit.Errorf(exit.Usage, "the flow's request cannot be passed to the model: %w", err)
	}
	if b.services.Model == nil {
		return nil, exit.Errorf(exit.Usage, "no model is being served: name one with --model")
	}
	b.modelMu.Lock()
	defer b.modelMu.Unlock()
	response, err := b.services.Model.GenerateContent(b.life, p.messages, p.options...)
	if err != nil {
		return nil, err
	}
	if len(response.Choices) == 0 {
		return nil, errors.New("the model gave no answer")
	}
	return response.Choices[0], nil
}

// statusOf gives the status and error code that OpenAI would.
func statusOf(err error) (status int, code string) {
	if c, _ := exit.CodeOf(err); c == exit.Usage {
		return http.StatusBadRequest, ""
	}
	switch model.FailureOf(err) {
	case trace.FailureOverflow:
		return http.StatusBadRequest, "context_length_exceeded"
	case trace.FailureMalformed:
		return http.StatusBadRequest, "tool_use_failed"
	default:
		return http.StatusBadGateway, ""
	}
}

func summarize(choice *llms.ContentChoice) string {
	parts := []string{choice.Content}
	for _, call := range choice.ToolCalls {
		parts = append(parts, call.FunctionCall.Name+call.FunctionCall.Arguments)
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}
