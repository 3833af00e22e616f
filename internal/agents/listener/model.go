package listener

import (
	"context"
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
		for _, alias := range modelapi.WithAzurePaths(path) {
			mux.HandleFunc("POST "+alias, l.serveModel(api))
		}
	}
	for _, path := range modelapi.WithAzurePaths("/v1/embeddings") {
		mux.HandleFunc(path, l.refuseEmbeddings)
	}
	for _, path := range []string{"/v1/messages/count_tokens", "/v1/responses/input_tokens"} {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			l.refuse(w, r, http.StatusBadRequest, "The listener does not serve "+path+": let the agent count tokens at its provider.")
		})
	}
	for _, path := range modelapi.UnservedOllamaPaths() {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			l.refuse(w, r, http.StatusNotFound, "Of Ollama's API, the model answers only POST /api/chat: use a chat model node.")
		})
	}
}

func modelPaths() string { return strings.Join(slices.Sorted(maps.Keys(modelapi.Paths())), ", ") }

// refuseEmbeddings stops the run, since a flow that lacks its retrieval is not the user's flow.
func (l *Listener) refuseEmbeddings(w http.ResponseWriter, r *http.Request) {
	refusal := failure.Input("the listener does not serve /v1/embeddings: point the agent's embedding model at its provider")
	if b, err := l.enter(r, nil); err == nil {
		defer b.leave()
		b.stop(refusal)
	}
	l.refuse(w, r, http.StatusBadRequest, refusal.Error())
}

func (l *Listener) serveModel(api model.API) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !l.decompress(w, r) {
			return
		}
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
		ctx, cancel := context.WithCancel(b.life)
		defer cancel()
		defer context.AfterFunc(r.Context(), cancel)()

		seen := Request{Service: Model, Method: r.Method, Target: r.URL.Path, Status: http.StatusOK}
		request, err := modelapi.Parse(api, withUsualLinks(body, baseURL(r.Context())), r.Header, r.URL.Query())
		if err != nil {
			b.fail(w, request, seen, failure.Input("the agent's request cannot be passed to the model: %w", err))
			return
		}
		choice, err := b.complete(ctx, request)
		if err == nil {
			seen.Detail = summarize(choice)
			err = b.answer(w, request, seen, choice, baseURL(r.Context()))
		}
		if err != nil {
			b.fail(w, request, seen, err)
		}
	}
}

func (b *Binding) complete(ctx context.Context, request *modelapi.Request) (*llms.ContentChoice, error) {
	if b.services.Model == nil {
		return nil, failure.Input("no model is being served: name one with --model")
	}
	response, err := b.services.Model.GenerateContent(ctx, request.Messages, request.Options...)
	if err != nil {
		return nil, err
	}
	if len(response.Choices) == 0 {
		return nil, errors.New("the model gave no answer")
	}
	return response.Choices[0], nil
}

// answer gives the flow its server's own reply where that still says what choice does,
// and otherwise writes choice in the flow's API.
func (b *Binding) answer(w http.ResponseWriter, request *modelapi.Request, seen Request, choice *llms.ContentChoice, base string) error {
	reply, forwarded := model.ReplyBehind(choice)
	if forwarded && request.Takes(reply) && reply.Says(choice) {
		b.observe(seen)
		reply.Body = model.Renamed(reply.Body, map[string]string{usualBase: base + "/"})
		request.Forward(w, reply)
		return nil
	}
	if err := request.Check(choice); err != nil {
		return err
	}
	b.observe(seen)
	request.Respond(w, withOwnLinks(*choice, base))
	return nil
}

// fail tells the flow why its call has no answer, in its server's own words if it can.
func (b *Binding) fail(w http.ResponseWriter, request *modelapi.Request, seen Request, err error) {
	if failure.StopsRun(err) {
		b.stop(err)
	}
	if model.FailureOf(err) == trace.FailurePlanned {
		// A scenario's fault tests the flow's own retries, which need not wait.
		w.Header().Set("Retry-After-Ms", "1")
	} else {
		// The model's own client has already retried all that is worth it.
		w.Header().Set("X-Should-Retry", "false")
	}
	seen.Detail = err.Error()
	switch reply, forwarded := model.ReplyBehindError(err); {
	case forwarded && request.Takes(reply):
		seen.Status = reply.Status
		b.observe(seen)
		request.Forward(w, reply)
	case model.Filtered(err):
		b.observe(seen)
		request.RespondFiltered(w)
	default:
		seen.Status = model.StatusOf(err)
		if failure.CauseOf(err) == failure.BadInput || errors.Is(err, modelapi.ErrUnreadableCall) {
			seen.Status = http.StatusBadRequest
		}
		b.observe(seen)
		modelapi.WriteError(w, request.API, seen.Status, err)
	}
}

func summarize(choice *llms.ContentChoice) string {
	parts := []string{choice.Content}
	for _, call := range choice.ToolCalls {
		parts = append(parts, call.FunctionCall.Name+call.FunctionCall.Arguments)
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}
