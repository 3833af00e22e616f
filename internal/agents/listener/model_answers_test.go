package listener

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/model"
	"vlanbench/internal/model/replay"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/testkit/standin"
)

func TestAReplayUnderNewNamesGivesTheFlowWhatItGot(t *testing.T) {
	const was, now = "bench-check-aaaaaaaaa1", "bench-check-bbbbbbbbb2"
	chunk := func(delta string) string { return `data: {"choices":[{"index":0,"delta":` + delta + "}]}\n\n" }
	const end = "data: {\"choices\":[{\"delta\":{},\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n"
	for _, c := range []struct {
		streamed       bool
		recorded, want string
	}{
		{false, ` {"choices": [ {"message":{"content":"<think>a</think>\n","x":1.50,"tool_calls":[{"id":"c","function":{"name":"get","arguments":"` + was + `"}}]},"finish_reason":"stop"}]}`, ""},
		{true, chunk(`{"refusal":"No, "}`) + chunk(`{"refusal":"`+was+`"}`) + end, ""},
		{true, chunk(`{"content":"<think>a</think>"}`) + chunk(`{"content":"See `+was[:15]+`"}`) + chunk(`{"content":"`+was[15:]+`."}`) + end,
			chunk(`{"content":"<think>a</think>"}`) + chunk(`{"content":"See `+now+`"}`) + chunk(`{"content":"."}`) + end},
	} {
		request := set(set(hello(model.ChatAPI), "messages.0.content", was), "stream", c.streamed)
		r := relayTo(t, "openai:m", &canned{answer: c.recorded})
		r.post(t, "/v1/chat/completions", request)
		recording, err := replay.New(r.trace)
		if err != nil {
			t.Fatal(err)
		}
		player := recording.NewPlayer(replay.Options{Script: &trace.Script{}, Recorder: trace.NewRecorder(&trace.Trace{})})
		if c.want == "" {
			c.want = strings.ReplaceAll(c.recorded, was, now)
		}
		if _, got, _ := ask(t, player.Model("flow", nil), "POST", "/v1/chat/completions", strings.ReplaceAll(request, was, now)); got != c.want {
			t.Errorf("got\n%s\nwant\n%s", got, c.want)
		}
	}
}

func TestAPlantedMistakeKeepsInlineThinking(t *testing.T) {
	e := exchanges()[0]
	r := relayTo(t, e.model, &canned{answer: set(e.answer, "choices.0.message.content", "<think>a</think>\nLooking.")})
	r.change = func(choice *llms.ContentChoice) { choice.Content = "Done." }
	_, got := r.post(t, e.path, e.request)
	if message := gjson.Get(got, "choices.0.message"); message.Get("content").Str != "<think>a</think>\nDone." || message.Get("reasoning_content").Exists() {
		t.Errorf("got %s", got)
	}
}

func TestCallsToWhatIsNoFunctionAreRecordedAndNeverTranslated(t *testing.T) {
	for _, c := range []struct {
		exchange            int
		list, item, history string
		want                trace.ToolCall
	}{
		{0, "choices.0.message.tool_calls", `{"id":"c9","type":"custom","custom":{"name":"sh","input":"ls"}}`, "messages.0.tool_calls",
			trace.ToolCall{ID: "c9", Name: "sh", Arguments: "ls", Type: "custom"}},
		{1, "output", `{"type":"custom_tool_call","call_id":"c9","name":"sh","input":"ls"}`, "input",
			trace.ToolCall{ID: "c9", Name: "sh", Arguments: "ls", Type: "custom_tool_call"}},
		{1, "output", `{"type":"shell_call","call_id":"c9","action":{"commands":["ls"]}}`, "input",
			trace.ToolCall{ID: "c9", Name: "shell", Arguments: `{"commands":["ls"]}`, Type: "shell_call"}},
		{2, "content", `{"type":"mcp_tool_use","id":"c9","name":"sh","input":{}}`, "",
			trace.ToolCall{ID: "c9", Name: "sh", Arguments: "{}", Type: "mcp_tool_use"}},
	} {
		e := exchanges()[c.exchange]
		server := &canned{answer: set(e.answer, c.list+".-1", json.RawMessage(c.item))}
		r := relayTo(t, e.model, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != e.path {
				http.Error(w, "use /v1/responses", http.StatusNotFound)
				return
			}
			server.ServeHTTP(w, r)
		}))
		if c.history != "" {
			e.request = set(e.request, c.history+".-1", json.RawMessage(c.item))
		}
		_, got := r.post(t, e.path, e.request)
		call := r.lastCall()
		if got != server.answer || len(call.Calls) != 2 || call.Calls[1] != c.want {
			t.Errorf("got %s, and recorded %+v", got, call.Calls)
		}
		if sent, _ := json.Marshal(call.Messages); c.history != "" && !strings.Contains(string(sent), c.want.Type) {
			t.Errorf("recorded the request as %s", sent)
		}
		if _, again, _ := ask(t, playBack{call: call}, "POST", e.path, e.request); again != server.answer {
			t.Errorf("the replay gives %s", again)
		}
		status, got := r.post(t, "/api/chat", hello(model.OllamaAPI))
		if status != http.StatusBadRequest || !strings.Contains(got, c.want.Type) || !failure.StopsRun(r.binding.Err()) {
			t.Errorf("%s in translation: got %d %s", c.want.Type, status, got)
		}
	}
}

func TestABrokenCallReachesAFlowAsAnthropicWouldSendIt(t *testing.T) {
	for _, c := range []struct {
		streamed          bool
		stop, input, ends string
	}{
		{true, "length", `"partial_json":"{\"vid"`, "max_tokens"},
		{true, "tool_calls", `"partial_json":"{\"vid"`, "tool_use"},
		{false, "length", `"input":{}`, "max_tokens"},
	} {
		e := exchanges()[2].form(c.streamed)
		r := relayTo(t, e.model, &canned{answer: e.answer})
		r.change = func(choice *llms.ContentChoice) {
			choice.ToolCalls[0].FunctionCall.Arguments, choice.StopReason = `{"vid`, c.stop
		}
		if status, got := r.post(t, e.path, e.request); status != http.StatusOK || !strings.Contains(got, c.input) || !strings.Contains(got, `"stop_reason":"`+c.ends) {
			t.Errorf("%+v: got %d %s", c, status, got)
		}
	}
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.String()
}

func TestAGzippedRequestItsBetaQueryAndTheRequestIDArePassedOn(t *testing.T) {
	e, query := exchanges()[2], ""
	server := &canned{answer: e.answer}
	r := relayTo(t, e.model, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query = r.URL.RawQuery
		w.Header().Set("Request-Id", "req_"+standin.Key)
		server.ServeHTTP(w, r)
	}))
	got := send(t, "POST", r.url+e.path+"?beta=true&key=flows-own-key", gzipped(e.request), "Content-Encoding", "gzip")
	if id := got.Header.Get("X-Request-Id"); server.request != set(e.request, "model", "m") || query != "beta=true" || id != "req_[redacted]" {
		t.Errorf("sent %s with the query %q, and got the ID %q", server.request, query, id)
	}
	for _, c := range []struct {
		encoding, body string
		want           int
	}{
		{"gzip", e.request, http.StatusBadRequest},
		{"gzip", gzipped(strings.Repeat(" ", maxRequestBytes+1)), http.StatusRequestEntityTooLarge},
		{"br", e.request, http.StatusUnsupportedMediaType},
	} {
		if status, got := r.post(t, e.path, c.body, "Content-Encoding", c.encoding); status != c.want || !strings.Contains(got, c.encoding) {
			t.Errorf("got %d %s, want %d", status, got, c.want)
		}
	}
}
