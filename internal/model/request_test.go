package model

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/support/failure"
)

func TestExactRequest(t *testing.T) {
	t.Setenv("MY_KEY", " secret-key\n")
	const functions = `"tools":[{"type":"function","function":{"name":"get","description":"Gets.","parameters":` + schema + `}}]`
	for _, c := range []struct {
		spec                      Spec
		path, header, value, body string
	}{
		{Spec{Model: "openai:o3"}, "/v1/chat/completions", "Authorization", "Bearer secret-key",
			`{"model":"o3","temperature":0,"seed":0,"max_tokens":99,"messages":[{"role":"system","content":"Be brief."},{"role":"user","content":"Add 20."},` +
				`{"role":"assistant","content":"Looking.","tool_calls":[{"id":"a","type":"function","function":{"name":"get","arguments":"{\"z\":9007199254740993,\"a\":1}"}},` +
				`{"id":"b","type":"function","function":{"name":"get","arguments":"{}"}}]},` +
				`{"role":"tool","content":"one","tool_call_id":"a"},{"role":"tool","content":"two","tool_call_id":"b"}],` + functions + `}`},
		{Spec{Model: "ollama:qwen2.5:72b", ContextLength: 8192}, "/api/chat", "Authorization", "Bearer secret-key",
			`{"model":"qwen2.5:72b","messages":[{"role":"system","content":"Be brief."},{"role":"user","content":"Add 20."},` +
				`{"role":"assistant","content":"Looking.","tool_calls":[{"id":"a","function":{"name":"get","arguments":{"z":9007199254740993,"a":1}}},` +
				`{"id":"b","function":{"name":"get","arguments":{}}}]},` +
				`{"role":"tool","content":"one","tool_name":"get","tool_call_id":"a"},{"role":"tool","content":"two","tool_name":"get","tool_call_id":"b"}],` + functions +
				`,"options":{"temperature":0,"seed":0,"num_predict":99,"num_ctx":8192},"stream":false,"truncate":false,"shift":false}`},
		{Spec{Model: "anthropic:claude"}, "/v1/messages", "X-Api-Key", "secret-key",
			`{"model":"claude","max_tokens":99,"temperature":0,"system":"Be brief.","messages":[{"role":"user","content":[{"type":"text","text":"Add 20."}]},` +
				`{"role":"assistant","content":[{"type":"text","text":"Looking."},{"type":"tool_use","id":"a","name":"get","input":{"z":9007199254740993,"a":1}},` +
				`{"type":"tool_use","id":"b","name":"get","input":{}}]},` +
				`{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":"one"},{"type":"tool_result","tool_use_id":"b","content":"two"}]}],` +
				`"tools":[{"name":"get","description":"Gets.","input_schema":` + schema + `}]}`},
	} {
		t.Run(c.spec.Model, func(t *testing.T) {
			m := serve(t, ok(hello))
			c.spec.BaseURLs, c.spec.KeyEnv, c.spec.MaxTokens = []string{m.URL + "/v1"}, "MY_KEY", 99
			call, err := begin(t, openQuick(t, c.spec), Sampling{Temperature: new(0.0), Seed: new(int64(0))}).send(t, conversation(), withTool("Gets."))
			if err != nil {
				t.Fatal(err)
			}
			got := []string{m.requests[0].URL.Path, m.requests[0].Header.Get(c.header), m.bodies[0], call.Wire.Sent, call.Wire.Received}
			if diff := cmp.Diff([]string{c.path, c.value, c.body, c.body, hello}, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestWhatIsUnsetIsAbsent(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "")
	t.Setenv("ANTHROPIC_API_KEY", "")
	for name, want := range map[string]string{
		"openai:m":    `{"model":"m","messages":[{"role":"user","content":"hi"}]}`,
		"ollama:m":    `{"model":"m","messages":[{"role":"user","content":"hi"}],"options":{},"stream":false,"truncate":false,"shift":false}`,
		"anthropic:m": `{"model":"m","max_tokens":16000,"messages":[{"role":"user","content":[{"type":"text","text":"hi"}]}]}`,
	} {
		m := serve(t, ok(hello))
		if _, err := beginOn(t, name, m).send(t, user("hi")); err != nil {
			t.Fatal(err)
		}
		if h := m.requests[0].Header; m.bodies[0] != want || h.Get("Authorization")+h.Get("X-Api-Key") != "" {
			t.Errorf("%s sent %s with %v", name, m.bodies[0], h)
		}
	}
}

func TestTheRunsTemperatureBeatsTheCallers(t *testing.T) {
	for _, c := range []struct {
		run    *float64
		caller llms.CallOption
		want   string
	}{
		{nil, WithSettings(Settings{Temperature: new(0.0)}), "0"},
		{nil, llms.WithTemperature(0.3), "0.3"},
		{new(0.7), WithSettings(Settings{Temperature: new(0.0)}), "0.7"},
	} {
		m := serve(t, ok(hello))
		source := openQuick(t, Spec{Model: "openai:gpt-5", BaseURLs: []string{m.URL}})
		call, _ := begin(t, source, Sampling{Temperature: c.run}).send(t, user("hi"), c.caller)
		if got := gjson.Get(call.Wire.Sent, "temperature").Raw; got != c.want {
			t.Errorf("sent temperature %q, want %s", got, c.want)
		}
	}
}

func TestAnthropicGetsItsThinkingBackAndNoEmptyMessage(t *testing.T) {
	const blocks = `{"type":"thinking","thinking":"","signature":"s"},{"type":"redacted_thinking","data":"d"},{"type":"tool_use","id":"a","name":"get","input":{}}`
	tr := beginOn(t, "anthropic:m", serve(t, ok(`{"content":[`+blocks+`]}`)))
	if _, err := tr.send(t, append(user("hi"), user("again")...)); err != nil {
		t.Fatal(err)
	}
	call, _ := tr.send(t, []llms.MessageContent{
		user("hi")[0], llms.TextParts(llms.ChatMessageTypeAI, ""), user("again")[0],
		{Role: llms.ChatMessageTypeAI, Parts: []llms.ContentPart{toolCall("a", "get", "{}")}}, toolResult("a", "one"),
	})
	if got := gjson.Get(call.Wire.Sent, "messages.1.content").Raw; got != "["+blocks+"]" {
		t.Errorf("sent %s", call.Wire.Sent)
	}
}

func TestBaseURLsAsPeopleTypeThem(t *testing.T) {
	t.Setenv("OPENAI_BASE_URL", "")
	t.Setenv("ANTHROPIC_BASE_URL", "")
	t.Setenv("OLLAMA_HOST", "gpu1")
	for _, c := range []struct{ model, base, want string }{
		{"openai:m", "", "https://api.openai.com/v1/chat/completions"},
		{"openai:m", " http://h:8000/v1/ ", "http://h:8000/v1/chat/completions"},
		{"openai:m", "http://h/v1/chat/completions", "http://h/v1/chat/completions"},
		{"openai:m", "https://h/x?api-version=1", "https://h/x/chat/completions?api-version=1"},
		{"anthropic:m", "", "https://api.anthropic.com/v1/messages"},
		{"anthropic:m", "http://h/v1", "http://h/v1/messages"},
		{"ollama:m", "", "http://gpu1:11434/api/chat"},
		{"ollama:m", "gpu2:80", "http://gpu2:80/api/chat"},
		{"ollama:m", "https://h/v1/", "https://h/api/chat"},
		{"ollama:m", "http://h/api", "http://h/api/chat"},
	} {
		spec := Spec{Model: c.model}
		if c.base != "" {
			spec.BaseURLs = []string{c.base}
		}
		if _, servers, err := spec.resolve(); err != nil || servers[0].endpoint.String() != c.want {
			t.Errorf("%s at %q: got %v, %v; want %s", c.model, c.base, servers, err, c.want)
		}
	}
}

func TestBadSpecs(t *testing.T) {
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_BASE_URL", "UNSET"} {
		t.Setenv(name, "")
	}
	t.Setenv("TWO_LINES", "hunter2\nmore")
	for want, spec := range map[string]Spec{
		`unknown model "gpt-4"`:        {Model: "gpt-4"},
		"has no name":                  {Model: "ollama:"},
		"only an ollama: model":        {Model: "openai:m", ContextLength: 4096},
		"not an address":               {Model: "openai:m", BaseURLs: []string{"me:hunter2@h/v1"}},
		"OPENAI_API_KEY is not set":    {Model: "openai:m"},
		"UNSET is not set":             {Model: "ollama:m", KeyEnv: "UNSET"},
		"TWO_LINES holds a line break": {Model: "openai:m", KeyEnv: "TWO_LINES"},
	} {
		_, err := Open(spec)
		if code := failure.CauseOf(err); code != failure.BadInput || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v (cause %d), want %q", err, code, want)
		}
	}
}
