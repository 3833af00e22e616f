package listener

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/agents/listener/modelapi"
	"vlanbench/internal/model"
	"vlanbench/internal/support/failure"
)

// stubModel fails with err, or else makes one call with these arguments.
type stubModel struct {
	llms.Model
	err       error
	arguments string
}

func (m stubModel) GenerateContent(context.Context, []llms.MessageContent, ...llms.CallOption) (*llms.ContentResponse, error) {
	call := llms.ToolCall{ID: "c1", Type: "function", FunctionCall: &llms.FunctionCall{Name: "patch", Arguments: m.arguments}}
	return &llms.ContentResponse{Choices: []*llms.ContentChoice{{ToolCalls: []llms.ToolCall{call}}}}, m.err
}

// ask has no NetBox, so a request that strays there cannot pass.
func ask(t *testing.T, m llms.Model, method, path, body string) (status int, answer string, fatal error) {
	t.Helper()
	l := listen(t, "")
	b := l.Bind(Services{Model: m})
	defer b.Release()
	got := send(t, method, l.URL()+path, body)
	return got.Status, string(got.Body), b.Err()
}

func hello(api model.API) string {
	if api == model.ResponsesAPI {
		return `{"input":"hi"}`
	}
	return `{"messages":[{"role":"user","content":"hi"}]}`
}

func TestEveryModelAPIPassesOnTheAnswerOrTheStatus(t *testing.T) {
	for path, api := range modelapi.Paths() {
		for _, c := range []struct {
			err    error
			status int
			says   string
		}{
			{nil, http.StatusOK, `"patch"`},
			{errors.New("overloaded"), http.StatusBadGateway, "overloaded"},
			{&model.StatusError{Status: http.StatusGatewayTimeout, Err: errors.New("too slow")}, http.StatusGatewayTimeout, "too slow"},
			{model.PlannedFailure(http.StatusTooManyRequests), http.StatusTooManyRequests, `"error"`},
		} {
			status, answer, fatal := ask(t, stubModel{err: c.err, arguments: "{}"}, "POST", path, hello(api))
			if status != c.status || !strings.Contains(answer, c.says) || fatal != nil {
				t.Errorf("%s: got %d %s, %v", path, status, answer, fatal)
			}
		}
	}
}

func TestACallThatTheAPICannotCarryFailsAndTheRunGoesOn(t *testing.T) {
	status, answer, fatal := ask(t, stubModel{arguments: `{"id":`}, "POST", "/api/chat", hello(model.OllamaAPI))
	if status != http.StatusBadRequest || !strings.Contains(gjson.Get(answer, "error").Str, "parsing tool call") || fatal != nil {
		t.Errorf("got %d %s, %v", status, answer, fatal)
	}
}

func TestWhatCannotBePassedOnStopsTheRun(t *testing.T) {
	status, _, fatal := ask(t, stubModel{}, "POST", "/v1/responses", `{"input":"hi","background":true}`)
	if status != http.StatusBadRequest || failure.CauseOf(fatal) != failure.BadInput || !strings.Contains(fatal.Error(), "background") {
		t.Errorf("got %d, %v", status, fatal)
	}
}

func TestOllamasPathsAreNotNetBoxs(t *testing.T) {
	for _, c := range []struct{ method, path, query, want string }{
		{"GET", "/api/tags", "models.0.name", "bench:latest"},
		{"POST", "/api/show", "capabilities.1", "tools"},
		{"POST", "/api/generate", "detail", "only POST /api/chat"},
	} {
		if _, answer, _ := ask(t, nil, c.method, c.path, ""); !strings.Contains(gjson.Get(answer, c.query).Str, c.want) {
			t.Errorf("%s: got %s", c.path, answer)
		}
	}
}
