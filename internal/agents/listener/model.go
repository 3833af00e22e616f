package listener

import (
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/agents/listener/modelapi"
	"vlanbench/internal/model"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/failure"
)

func (l *Listener) routeModel(mux *http.ServeMux) {
	modelapi.RouteCatalog(mux)
	for path, api := range modelapi.Paths() {
		mux.HandleFunc("POST "+path, l.serveModel(api))
	}
	for _, path := range modelapi.UnservedOllamaPaths() {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			l.refuse(w, r, http.StatusNotFound, "Of Ollama's API, the model answers only POST /api/chat: use a chat model node.")
		})
	}
}

func modelPaths() string { return strings.Join(slices.Sorted(maps.Keys(modelapi.Paths())), ", ") }

func (l *Listener) serveModel(api model.API) http.HandlerFunc {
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

		request, choice, err := b.complete(api, withUsualLinks(body, baseURL(r.Context())))
		seen := Request{Service: Model, Method: r.Method, Target: r.URL.Path, Status: http.StatusOK}
		if err == nil {
			seen.Detail = summarize(choice)
			b.observe(seen)
			request.Respond(w, withOwnLinks(*choice, baseURL(r.Context())))
			return
		}
		if failure.StopsRun(err) {
			b.stop(err)
		}
		seen.Status, seen.Detail = model.StatusOf(err), err.Error()
		if failure.CauseOf(err) == failure.BadInput || errors.Is(err, modelapi.ErrUnreadableCall) {
			seen.Status = http.StatusBadRequest
		}
		b.observe(seen)
		if model.FailureOf(err) == trace.FailurePlanned {
			// A scenario's fault tests the flow's own retries, which need not wait.
			w.Header().Set("Retry-After-Ms", "1")
		} else {
			// The model's own client has already retried all that is worth it.
			w.Header().Set("X-Should-Retry", "false")
		}
		modelapi.WriteError(w, api, seen.Status, err)
	}
}

func (b *Binding) complete(api model.API, body []byte) (*modelapi.Request, *llms.ContentChoice, error) {
	request, err := modelapi.Parse(api, body)
	if err != nil {
		return nil, nil, failure.Input("the flow's request cannot be passed to the model: %w", err)
	}
	if b.services.Model == nil {
		return nil, nil, failure.Input("no model is being served: name one with --model")
	}
	b.modelMu.Lock()
	defer b.modelMu.Unlock()
	response, err := b.services.Model.GenerateContent(b.life, request.Messages, request.Options...)
	if err != nil {
		return nil, nil, err
	}
	if len(response.Choices) == 0 {
		return nil, nil, errors.New("the model gave no answer")
	}
	return request, response.Choices[0], request.Check(response.Choices[0])
}

func summarize(choice *llms.ContentChoice) string {
	parts := []string{choice.Content}
	for _, call := range choice.ToolCalls {
		parts = append(parts, call.FunctionCall.Name+call.FunctionCall.Arguments)
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}
