package model

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/support/failure"
	"vlanbench/internal/testkit/standin"
)

func TestAFlowsSettingsReachEveryAPI(t *testing.T) {
	all := Settings{TopP: new(0.5), Effort: "low", Format: &Format{Schema: json.RawMessage(`{"a":1}`)}}
	forced := all
	forced.ToolChoice, forced.ForcedTool, forced.OneCall = "required", "get", true
	for _, c := range []struct {
		model, path string
		settings    Settings
		query, want string
	}{
		{"openai:m", "", forced, `[top_p,reasoning_effort,response_format,tool_choice,parallel_tool_calls,tools.0.function.strict]`,
			`[0.5,"low",{"type":"json_schema","json_schema":{"name":"answer","schema":{"a":1}}},{"type":"function","function":{"name":"get"}},false,true]`},
		{"openai:m", "/responses", forced, `[top_p,reasoning.effort,text.format,tool_choice,parallel_tool_calls,tools.0.strict]`,
			`[0.5,"low",{"type":"json_schema","name":"answer","schema":{"a":1}},{"type":"function","name":"get"},false,true]`},
		{"anthropic:m", "", forced, `[top_p,thinking.type,output_config,tool_choice,tools.0.strict]`,
			`[0.5,"adaptive",{"effort":"low","format":{"type":"json_schema","schema":{"a":1}}},{"type":"tool","name":"get","disable_parallel_tool_use":true},true]`},
		{"ollama:m", "", all, `[options.top_p,think,format]`, `[0.5,"low",{"a":1}]`},
	} {
		source := openQuick(t, Spec{Model: c.model, BaseURLs: []string{serve(t, ok(`{"output":[],`+hello[1:])).URL + c.path}})
		tool := llms.Tool{Function: &llms.FunctionDefinition{Name: "get", Strict: c.settings.OneCall}}
		call, err := begin(t, source, Sampling{}).send(t, user("hi"), WithSettings(c.settings), llms.WithTools([]llms.Tool{tool}))
		if got := gjson.Get(call.Wire.Sent, c.query).Raw; err != nil || got != c.want {
			t.Errorf("%s%s: got %s, %v", c.model, c.path, got, err)
		}
	}
}

func TestStrictFalseIsSentUnlessTheServerRefusesIt(t *testing.T) {
	notStrict := WithSettings(Settings{NotStrict: []string{"get"}})
	for name, path := range map[string]string{"openai:m": "tools.0.function.strict", "anthropic:m": "tools.0.strict"} {
		m := serve(t, ok(hello), ok(hello), status(400, `{"message":"tools.0.strict: Extra inputs are not permitted"}`), ok(hello))
		tr := beginOn(t, name, m)
		for i, c := range []struct {
			settings llms.CallOption
			want     string
			changes  int
		}{{notStrict, "false", 0}, {WithSettings(Settings{}), "", 0}, {notStrict, "", 1}} {
			call, err := tr.send(t, user("hi"), c.settings, withTool(""))
			if err != nil || gjson.Get(call.Wire.Sent, path).Raw != c.want || len(call.Wire.Changes) != c.changes {
				t.Errorf("%s, call %d: got %v, %+v", name, i, err, call.Wire)
			}
		}
	}
}

func TestWhatAnAPILacksIsRefusedByNameUnlessTheUserRemovesIt(t *testing.T) {
	penalty := Field{API: OllamaAPI, Path: []string{"options", "repeat_penalty"}, Value: json.RawMessage("1.1")}
	for _, c := range []struct {
		model         string
		settings      Settings
		cure, removal string
	}{
		{"ollama:m", Settings{ToolChoice: "required"}, "{tool_choice: null}", `{"tool_choice":null}`},
		{"anthropic:m", Settings{PresencePenalty: new(1.0), FrequencyPenalty: new(0.0)}, "{presence_penalty: null}", `{"presence_penalty":null}`},
		{"openai:m", Settings{Native: []Field{penalty}}, "{options: {repeat_penalty: null}}", `{"options":{"repeat_penalty":null}}`},
	} {
		m := serve(t, ok(hello))
		_, err := beginOn(t, c.model, m).send(t, user("hi"), WithSettings(c.settings), withTool(""))
		if failure.CauseOf(err) != failure.BadInput || !strings.Contains(err.Error(), c.cure) || m.count() > 0 {
			t.Errorf("%s: got %v", c.model, err)
		}
		source := openQuick(t, Spec{Model: c.model, BaseURLs: []string{m.URL}, ExtraBody: json.RawMessage(c.removal)})
		call, err := begin(t, source, Sampling{}).send(t, user("hi"), WithSettings(c.settings), withTool(""))
		if err != nil || len(call.Wire.Changes) != 1 || strings.Contains(call.Wire.Sent, "penalty") || strings.Contains(call.Wire.Sent, "required") {
			t.Errorf("%s: got %v, %+v", c.model, err, call.Wire)
		}
	}
}

func TestAFieldAboutHardwareIsLeftOutOfATranslationWithANote(t *testing.T) {
	settings := WithSettings(Settings{Native: []Field{{OllamaAPI, []string{"options", "num_ctx"}, json.RawMessage("512"), true}}})
	call, err := beginOn(t, "openai:m", serve(t, ok(hello))).send(t, user("hi"), settings)
	if err != nil || strings.Contains(call.Wire.Sent, "num_ctx") || !strings.Contains(strings.Join(call.Wire.Changes, ""), "options.num_ctx is left out") {
		t.Errorf("got %+v, %v", call.Wire, err)
	}
}

func TestARefusedNameOfTheLimitIsRespeltAndARefusedValueIsNot(t *testing.T) {
	for said, respelt := range map[string]bool{
		"max_tokens is not a valid parameter":                true,
		"Unrecognized request argument supplied: max_tokens": true,
		"max_tokens: Extra inputs are not permitted":         true,
		"unknown field `max_tokens`":                         true,
		"'max_tokens' is not supported":                      true,
		"max_tokens must be at most 50":                      false,
		"max_tokens above 50 is not supported":               false,
	} {
		m := serve(t, status(400, `{"error":{"message":"`+said+`"}}`), ok(hello))
		call, err := beginOn(t, "openai:m", m).send(t, user("hi"), llms.WithMaxTokens(99))
		if got := gjson.Get(call.Wire.Sent, "max_completion_tokens").Int() == 99; got != respelt || (err == nil) != respelt {
			t.Errorf("%s: sent %s, and got %v", said, call.Wire.Sent, err)
		}
	}
}

func TestAWorkaroundThatDidNotHelpIsForgotten(t *testing.T) {
	m := serve(t, status(400, `{"message":"flagged input: {temperature: 0}"}`), status(400, `{"message":"flagged"}`), ok(hello))
	tr := begin(t, openQuick(t, Spec{Model: "openai:m", BaseURLs: []string{m.URL}}), Sampling{Temperature: new(0.0)})
	if _, err := tr.send(t, user("hi")); err == nil {
		t.Fatal("a refused call was answered")
	}
	if call, _ := tr.send(t, user("hi")); !gjson.Get(call.Wire.Sent, "temperature").Exists() {
		t.Errorf("sent %s", call.Wire.Sent)
	}
}

func TestReasoningThatAServerRefusesIsLeftOut(t *testing.T) {
	m := serve(t, ok(completionOf(`{"content":"a","reasoning_content":"hm"}`)),
		status(400, `{"error":{"message":"'messages.1' : property 'reasoning_content' is unsupported"}}`), ok(hello))
	tr := beginOn(t, "openai:m", m)
	first, _ := tr.send(t, user("hi"))
	call, err := tr.send(t, append(user("hi"), llms.TextParts(llms.ChatMessageTypeAI, first.Text), user("more")[0]))
	if err != nil || !strings.Contains(m.bodies[1], `"hm"`) || strings.Contains(call.Wire.Sent, `"hm"`) {
		t.Errorf("got %v after %q", err, m.bodies)
	}
}

// A flow may hold a call that the model never made, and a planted mistake changes one that it did.
func TestEveryProviderTakesCallsThatWereChangedOrMadeUp(t *testing.T) {
	t.Setenv("MY_KEY", standin.Key)
	for name, provider := range map[string]*standin.Server{
		"openai:gpt-5.6": standin.OpenAI(), "anthropic:m": standin.Anthropic(), "gemini:m": standin.Gemini(),
		"deepseek:m": standin.DeepSeek(), "ollama:m": standin.Ollama(),
	} {
		server := httptest.NewServer(provider)
		tr := begin(t, openQuick(t, Spec{Model: name, BaseURLs: []string{server.URL + "/v1"}, KeyEnv: "MY_KEY"}), Sampling{})
		made := func(id string) []llms.MessageContent {
			return []llms.MessageContent{{Role: llms.ChatMessageTypeAI, Parts: []llms.ContentPart{toolCall(id, "get", `{"vid":99}`)}}, toolResult(id, "none")}
		}
		history := append(user("hi"), made("planted")...)
		// Each round ends in the same words, whose reasoning must not be sent twice.
		for range 6 {
			call, err := tr.send(t, history, withTool(""))
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			if len(call.Calls) > 0 {
				history = append(history, made(call.Calls[0].ID)...)
			} else {
				history = append(history, llms.TextParts(llms.ChatMessageTypeAI, call.Text), user("again")[0])
			}
		}
		server.Close()
	}
}

func TestACutOffAnswerAndMissingUsageAreTold(t *testing.T) {
	var told []string
	m := serve(t, ok(`{"content":[],"stop_reason":"max_tokens"}`))
	spec := Spec{Model: "anthropic:m", BaseURLs: []string{m.URL}, USDPerMillion: Prices{1, 1}, Notify: func(text string) { told = append(told, text) }}
	tr := begin(t, openQuick(t, spec), Sampling{})
	for range 2 {
		if call, err := tr.send(t, user("hi")); err != nil || call.Usage.Uncounted != 1 {
			t.Errorf("got %+v, %v", call, err)
		}
	}
	if len(told) != 1 || !strings.Contains(told[0], "cut off by the token limit") {
		t.Errorf("was told %q", told)
	}
}

func TestAFlowLearnsTheServersStatus(t *testing.T) {
	for _, c := range []struct {
		reply http.HandlerFunc
		want  int
	}{
		{status(429, ""), 429}, {status(503, ""), 503}, {ok(`{"error":{"code":429}}`), 429}, {ok("{}"), 502},
		{status(500, "error parsing tool call"), 400},
	} {
		if _, err := beginOn(t, "openai:m", serve(t, c.reply)).send(t, user("hi")); StatusOf(err) != c.want {
			t.Errorf("%v has the status %d, want %d", err, StatusOf(err), c.want)
		}
	}
}
