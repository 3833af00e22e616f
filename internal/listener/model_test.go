package listener

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/exit"
)

// stubModel keeps what it is asked, and answers with text and two calls.
type stubModel struct {
	llms.Model
	err      error
	messages []llms.MessageContent
	options  llms.CallOptions
}

func call(id, name, arguments string) llms.ToolCall {
	return llms.ToolCall{ID: id, Type: "function", FunctionCall: &llms.FunctionCall{Name: name, Arguments: arguments}}
}

func (m *stubModel) GenerateContent(_ context.Context, messages []llms.MessageContent, options ...llms.CallOption) (*llms.ContentResponse, error) {
	m.messages = messages
	for _, option := range options {
		option(&m.options)
	}
	return &llms.ContentResponse{Choices: []*llms.ContentChoice{{
		Content:        "Patching.",
		ToolCalls:      []llms.ToolCall{call("c3", "patch", `{"id":2`), call("c4", "lookup", "{}")},
		GenerationInfo: map[string]any{"PromptTokens": 10, "CompletionTokens": 5},
	}}}, m.err
}

func ask(t *testing.T, m llms.Model, path, body string) (status int, answer string, fatal error) {
	t.Helper()
	l := listen(t, "")
	b := l.Bind(Services{Model: m})
	defer b.Release()
	got := send(t, "POST", l.URL()+path, body)
	return got.Status, string(got.Body), b.Err()
}

func TestBothAPIsGiveTheModelTheSameRequest(t *testing.T) {
	const schema = `{"type":"object","properties":{"vid":{},"a":{}}}`
	result := func(id, name, text string) llms.MessageContent {
		return llms.MessageContent{Role: llms.ChatMessageTypeTool, Parts: []llms.ContentPart{llms.ToolCallResponse{ToolCallID: id, Name: name, Content: text}}}
	}
	want := []llms.MessageContent{
		llms.TextParts(llms.ChatMessageTypeSystem, "Rules."),
		llms.TextParts(llms.ChatMessageTypeHuman, "Add 20."),
		{Role: llms.ChatMessageTypeAI, Parts: []llms.ContentPart{call("c1", "lookup", `{"vid":20}`), call("c2", "date", "{}")}},
		result("c1", "lookup", "found"),
		result("c2", "date", "today"),
		llms.TextParts(llms.ChatMessageTypeAI, "Approve?"),
	}
	for path, body := range map[string]string{
		"/v1/chat/completions": `{"temperature":0.7,"max_tokens":99,"response_format":{"type":"json_object"},
			"tool_choice":{"type":"function","function":{"name":"lookup"}},
			"tools":[{"type":"function","function":{"name":"lookup","description":"d","parameters":` + schema + `}}],
			"messages":[{"role":"system","content":"Rules."},{"role":"user","content":[{"type":"text","text":"Add 20."}]},
			{"role":"assistant","content":[],"tool_calls":[{"id":"c1","function":{"name":"lookup","arguments":"{\"vid\":20}"}},{"id":"c2","function":{"name":"date","arguments":"{}"}}]},
			{"role":"tool","tool_call_id":"c1","content":"found"},{"role":"tool","tool_call_id":"c2","content":"today"},
			{"role":"assistant","content":"Approve?"}]}`,
		"/v1/responses": `{"temperature":0.7,"max_output_tokens":99,"text":{"format":{"type":"json_object"}},"previous_response_id":null,
			"tool_choice":{"type":"function","name":"lookup"},"instructions":"Rules.",
			"tools":[{"type":"function","name":"lookup","description":"d","parameters":` + schema + `}],
			"input":[{"role":"user","content":"Add 20."},{"type":"message","role":"assistant","content":[]},
			{"type":"function_call","call_id":"c1","name":"lookup","arguments":"{\"vid\":20}"},{"type":"function_call","call_id":"c2","name":"date","arguments":"{}"},
			{"type":"function_call_output","call_id":"c1","output":"found"},{"type":"function_call_output","call_id":"c2","output":"today"},
			{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Approve?"}]}]}`,
	} {
		m := &stubModel{}
		if status, answer, _ := ask(t, m, path, body); status != http.StatusOK {
			t.Fatalf("%s: %d %s", path, status, answer)
		}
		if diff := cmp.Diff(want, m.messages); diff != "" {
			t.Errorf("%s: %s", path, diff)
		}
		m.options.Metadata = nil
		if diff := cmp.Diff(llms.CallOptions{
			Temperature: 0.7, MaxTokens: 99, JSONMode: true,
			ToolChoice: llms.ToolChoice{Type: "function", Function: &llms.FunctionReference{Name: "lookup"}},
			Tools:      []llms.Tool{{Type: "function", Function: &llms.FunctionDefinition{Name: "lookup", Description: "d", Parameters: json.RawMessage(schema)}}},
		}, m.options); diff != "" {
			t.Errorf("%s: %s", path, diff)
		}
	}
}

func TestTheAnswerArrivesUnmendedInEveryForm(t *testing.T) {
	const chat, responses = `"messages":[{"role":"user","content":"hi"}]}`, `"input":"hi"}`
	const want = `["Patching.",["c3","c4"],["patch","lookup"],["{\"id\":2","{}"],15]`
	for _, c := range []struct{ path, body, query string }{
		{"/v1/chat/completions", "{" + chat,
			`0.{"m":choices.0.message,usage}|[m.content,m.tool_calls.#.id,m.tool_calls.#.function.name,m.tool_calls.#.function.arguments,usage.total_tokens]`},
		{"/v1/chat/completions", `{"stream":true,"stream_options":{"include_usage":true},` + chat,
			`{"m":0.choices.0.delta,2.usage}|[m.content,m.tool_calls.#.id,m.tool_calls.#.function.name,m.tool_calls.#.function.arguments,usage.total_tokens]`},
		{"/v1/responses", "{" + responses,
			`0.[output.0.content.0.text,output.#.call_id,output.#.name,output.#.arguments,usage.total_tokens]`},
		{"/v1/responses", `{"stream":true,` + responses,
			`[#(type=="response.output_text.delta").delta,#(type=="response.output_item.added")#.item.call_id,#(type=="response.output_item.done")#.item.name,` +
				`#(type=="response.function_call_arguments.delta")#.delta,#(type=="response.completed").response.usage.total_tokens]`},
	} {
		_, answer, _ := ask(t, &stubModel{}, c.path, c.body)
		var objects []string
		for line := range strings.Lines(answer) {
			if line = strings.TrimPrefix(line, "data: "); line[0] == '{' {
				objects = append(objects, line)
			}
		}
		if got := gjson.Get("["+strings.Join(objects, ",")+"]", c.query).Raw; got != want {
			t.Errorf("%s %s: got %s from %s", c.path, c.body, got, answer)
		}
	}
}

func TestWhatCannotBePassedOnStopsTheRun(t *testing.T) {
	for _, c := range []struct{ path, body, want string }{
		{"/v1/responses", `{"input":"hi","previous_response_id":"resp_1"}`, "Use Responses API"},
		{"/v1/responses", `{"input":"hi","tools":[{"type":"web_search"}]}`, "Use Responses API"},
		{"/v1/responses", `{"input":"hi","text":{"format":{"type":"json_schema"}}}`, "json_schema"},
		{"/v1/chat/completions", `{"messages":[{"role":"user","content":[{"type":"image_url"}]}]}`, "image_url"},
		{"/v1/chat/completions", `{}`, "no messages"},
	} {
		status, _, fatal := ask(t, &stubModel{}, c.path, c.body)
		if code, _ := exit.CodeOf(fatal); status != http.StatusBadRequest || code != exit.Usage || !strings.Contains(fatal.Error(), c.want) {
			t.Errorf("%s: got %d, %v", c.body, status, fatal)
		}
	}
}

func TestAFailedServerIsABadGatewayAndTheRunGoesOn(t *testing.T) {
	status, answer, fatal := ask(t, &stubModel{err: errors.New("overloaded")}, "/v1/responses", `{"input":"hi"}`)
	if status != http.StatusBadGateway || gjson.Get(answer, "error.message").Str != "overloaded" || fatal != nil {
		t.Errorf("got %d %s, %v", status, answer, fatal)
	}
}
