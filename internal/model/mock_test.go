package model

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/record/trace"
)

// mock is a model's server that gives its replies in order, and the last for ever.
type mock struct {
	*httptest.Server
	mu       sync.Mutex
	requests []*http.Request
	bodies   []string
}

func serve(t testing.TB, replies ...http.HandlerFunc) *mock {
	m := &mock{}
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		m.mu.Lock()
		reply := replies[min(len(m.bodies), len(replies)-1)]
		m.requests, m.bodies = append(m.requests, r), append(m.bodies, string(body))
		m.mu.Unlock()
		reply(w, r)
	}))
	t.Cleanup(m.Close)
	return m
}

func (m *mock) count() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.bodies)
}

func status(code int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	}
}

func ok(body string) http.HandlerFunc { return status(http.StatusOK, body) }

// hello fits all three APIs.
const hello = `{"choices":[{"message":{"content":"hello"}}],"message":{"role":"assistant","content":"hello"},"content":[{"type":"text","text":"hello"}]}`

func openQuick(t testing.TB, spec Spec) *liveSource {
	t.Helper()
	source, err := open(spec)
	if err != nil {
		t.Fatal(err)
	}
	source.firstWait = time.Microsecond
	return source
}

// trial is one role of one trial, recorded.
type trial struct {
	llms.Model
	lease Lease
	rec   *trace.Recorder
	trace *trace.Trace
}

func begin(t testing.TB, source Source, sampling Sampling) trial {
	t.Helper()
	lease, err := source.Lease(t.Context(), trace.Key{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(lease.Close)
	record := &trace.Trace{}
	rec := trace.NewRecorder(record)
	return trial{Record(lease.Model("planner", sampling), "planner", rec), lease, rec, record}
}

func beginOn(t testing.TB, name string, m *mock) trial {
	t.Helper()
	return begin(t, openQuick(t, Spec{Model: name, BaseURLs: []string{m.URL}}), Sampling{})
}

// send returns the call as it was recorded.
func (tr trial) send(t testing.TB, messages []llms.MessageContent, options ...llms.CallOption) (*trace.ModelCall, error) {
	_, err := tr.GenerateContent(t.Context(), messages, options...)
	return tr.trace.Events[len(tr.trace.Events)-1].Model, err
}

func user(text string) []llms.MessageContent {
	return []llms.MessageContent{llms.TextParts(llms.ChatMessageTypeHuman, text)}
}

func toolResult(id, text string) llms.MessageContent {
	return llms.MessageContent{Role: llms.ChatMessageTypeTool, Parts: []llms.ContentPart{llms.ToolCallResponse{ToolCallID: id, Name: "get", Content: text}}}
}

// conversation has what clients tend to bend: text beside two calls, keys out
// of order, and a number that float64 cannot hold.
func conversation() []llms.MessageContent {
	return []llms.MessageContent{
		llms.TextParts(llms.ChatMessageTypeSystem, "Be brief."),
		llms.TextParts(llms.ChatMessageTypeHuman, "Add 20."),
		{Role: llms.ChatMessageTypeAI, Parts: []llms.ContentPart{
			llms.TextPart("Looking."), toolCall("a", "get", `{"z":9007199254740993,"a":1}`), toolCall("b", "get", `{}`),
		}},
		toolResult("a", "one"), toolResult("b", "two"),
	}
}

const schema = `{"type":"object","properties":{"z":{},"a":{}}}`

func withTool(description string) llms.CallOption {
	return llms.WithTools([]llms.Tool{{Type: "function", Function: &llms.FunctionDefinition{
		Name: "get", Description: description, Parameters: json.RawMessage(schema),
	}}})
}
