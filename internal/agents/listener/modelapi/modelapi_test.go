package modelapi

import (
	"encoding/json"
	"errors"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/model"
)

const schema = `{"type":"object","properties":{"vid":{},"a":{}}}`

// sameRequest is one request, as the clients of each API write it.
func sameRequest() map[model.API]string {
	const sampling = `"temperature":0,"top_p":0.9,"top_k":40`
	const lookup = `"name":"lookup","description":"d","strict":true`
	return map[model.API]string{
		model.ChatAPI: `{` + sampling + `,"max_tokens":99,"stop":"END","reasoning_effort":"low","n":null,"parallel_tool_calls":false,
			"response_format":{"type":"json_schema","json_schema":{"schema":` + schema + `}},
			"tool_choice":{"type":"function","function":{"name":"lookup"}},
			"tools":[{"type":"function","function":{` + lookup + `,"parameters":` + schema + `}}],
			"messages":[{"role":"developer","content":"Rules."},{"role":"user","content":[{"type":"text","text":"Add 20."}]},
			{"role":"assistant","content":[],"reasoning_content":"hm","refusal":null,"tool_calls":[
				{"id":"c1","function":{"name":"lookup","arguments":"{\"vid\":9007199254740993}"}},{"id":"c2","function":{"name":"date","arguments":"{}"}}]},
			{"role":"tool","tool_call_id":"c1","name":"lookup","content":"found"},{"role":"tool","tool_call_id":"c2","content":"today"},
			{"role":"assistant","content":"Approve?"}]}`,
		model.ResponsesAPI: `{` + sampling + `,"max_output_tokens":99,"stop":["END"],"reasoning":{"effort":"low"},"parallel_tool_calls":false,
			"text":{"format":{"type":"json_schema","schema":` + schema + `}},"previous_response_id":null,
			"tool_choice":{"type":"function","name":"lookup"},"instructions":"Rules.",
			"tools":[{"type":"function",` + lookup + `,"parameters":` + schema + `}],
			"input":[{"role":"user","content":"Add 20."},{"type":"reasoning","id":"rs_1","summary":[{"type":"summary_text","text":"hm"}]},
			{"type":"message","role":"assistant","content":[]},
			{"type":"function_call","call_id":"c1","name":"lookup","arguments":"{\"vid\":9007199254740993}"},
			{"type":"function_call","call_id":"c2","name":"date","arguments":"{}"},
			{"type":"function_call_output","call_id":"c1","output":"found"},{"type":"function_call_output","call_id":"c2","output":"today"},
			{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Approve?","annotations":[]}]}]}`,
		model.AnthropicAPI: `{` + sampling + `,"max_tokens":99,"stop_sequences":["END"],"system":[{"type":"text","text":"Rules."}],
			"output_config":{"effort":"low","format":{"type":"json_schema","schema":` + schema + `}},
			"tool_choice":{"type":"tool","name":"lookup","disable_parallel_tool_use":true},
			"tools":[{` + lookup + `,"input_schema":` + schema + `}],
			"messages":[{"role":"user","content":"Add 20."},{"role":"assistant","content":[{"type":"thinking","thinking":"hm","signature":"s"},
				{"type":"tool_use","id":"c1","name":"lookup","input":{"vid":9007199254740993}},{"type":"tool_use","id":"c2","name":"date","input":{}}]},
			{"role":"user","content":[{"type":"tool_result","tool_use_id":"c1","content":[{"type":"text","text":"found"}],"is_error":false},
				{"type":"tool_result","tool_use_id":"c2","content":"today"}]},
			{"role":"assistant","content":"Approve?"}]}`,
		model.OllamaAPI: `{"options":{` + sampling + `,"num_predict":99,"stop":["END"]},"think":"low","format":` + schema + `,
			"tools":[{"type":"function","function":{` + lookup + `,"parameters":` + schema + `}}],
			"messages":[{"role":"system","content":"Rules."},{"role":"user","content":"Add 20.","images":[]},
			{"role":"assistant","content":"","thinking":"hm","tool_calls":[
				{"id":"c1","type":"function","function":{"name":"lookup","arguments":{"vid":9007199254740993}}},{"id":"c2","function":{"name":"date"}}]},
			{"role":"tool","content":"found"},{"role":"tool","content":"today"},{"role":"assistant","content":"Approve?"}]}`,
	}
}

func call(id, name, arguments string) llms.ToolCall {
	return llms.ToolCall{ID: id, Type: "function", FunctionCall: &llms.FunctionCall{Name: name, Arguments: arguments}}
}

func result(id, name, text string) llms.MessageContent {
	return llms.MessageContent{Role: llms.ChatMessageTypeTool, Parts: []llms.ContentPart{llms.ToolCallResponse{ToolCallID: id, Name: name, Content: text}}}
}

func parse(t *testing.T, api model.API, body string) (*Request, *llms.CallOptions) {
	t.Helper()
	r, err := Parse(api, []byte(body), nil, nil)
	if err != nil {
		t.Fatalf("%s: %v", api, err)
	}
	var o llms.CallOptions
	for _, option := range r.Options {
		option(&o)
	}
	return r, &o
}

func TestEveryAPIGivesTheModelTheSameRequest(t *testing.T) {
	messages := []llms.MessageContent{
		llms.TextParts(llms.ChatMessageTypeSystem, "Rules."),
		llms.TextParts(llms.ChatMessageTypeHuman, "Add 20."),
		{Role: llms.ChatMessageTypeAI, Parts: []llms.ContentPart{call("c1", "lookup", `{"vid":9007199254740993}`), call("c2", "date", "{}")}},
		result("c1", "lookup", "found"),
		result("c2", "date", "today"),
		llms.TextParts(llms.ChatMessageTypeAI, "Approve?"),
	}
	tools := []llms.Tool{{Type: "function", Function: &llms.FunctionDefinition{Name: "lookup", Description: "d", Parameters: json.RawMessage(schema), Strict: true}}}
	for api, body := range sameRequest() {
		settings := model.Settings{
			Temperature: new(0.0), TopP: new(0.9), TopK: new(40), MaxTokens: 99, Stop: []string{"END"}, Effort: "low",
			Format: &model.Format{Schema: json.RawMessage(schema)}, Reasoning: map[string]string{"c1": "hm", "c2": "hm"},
		}
		if api != model.OllamaAPI {
			settings.ToolChoice, settings.ForcedTool, settings.OneCall = "required", "lookup", true
		}
		r, o := parse(t, api, body)
		if diff := cmp.Diff(messages, r.Messages) + cmp.Diff(tools, o.Tools) + cmp.Diff(settings, model.SettingsOf(o)); diff != "" {
			t.Errorf("%s: %s", api, diff)
		}
	}
}

func TestAToolThatIsNotStrictSaysSo(t *testing.T) {
	for api, body := range sameRequest() {
		_, o := parse(t, api, strings.Replace(body, `"strict":true`, `"strict":false`, 1))
		if diff := cmp.Diff([]string{"lookup"}, model.SettingsOf(o).NotStrict); diff != "" {
			t.Errorf("%s: %s", api, diff)
		}
	}
}

func TestOllamaResultsFindTheirCalls(t *testing.T) {
	r, _ := parse(t, model.OllamaAPI, `{"messages":[{"role":"assistant","tool_calls":[{"function":{"name":"a"}},{"function":{"name":"b"}}]},
		{"role":"tool","tool_name":"b","content":"2"},{"role":"tool","content":"1"}]}`)
	if diff := cmp.Diff([]llms.MessageContent{result("flow00002", "b", "2"), result("flow00001", "a", "1")}, r.Messages[1:]); diff != "" {
		t.Error(diff)
	}
}

const hi = `"messages":[{"role":"user","content":"hi"}]}`

func TestFieldsOfOneAPIAreKeptByName(t *testing.T) {
	for _, c := range []struct {
		api        model.API
		body, want string
	}{
		{model.ChatAPI, `{"logit_bias":{"1":2},"n":1,"user":"u","messages":[{"role":"user","name":"bob","content":"hi"}]}`, "messages.name? logit_bias user?"},
		{model.ResponsesAPI, `{"text":{"verbosity":"low"},"reasoning":{"summary":"auto"},"truncation":"auto","input":"hi"}`, "text.verbosity reasoning.summary? truncation"},
		{model.AnthropicAPI, `{"thinking":{"type":"enabled","budget_tokens":1024},` + hi, "thinking.budget_tokens thinking.type"},
		{model.OllamaAPI, `{"keep_alive":"5m","options":{"num_ctx":8192,"repeat_penalty":1.1,"mirostat":0},` + hi,
			"options.mirostat? options.num_ctx? options.repeat_penalty keep_alive?"},
	} {
		_, o := parse(t, c.api, c.body)
		var names []string
		for _, field := range model.SettingsOf(o).Native {
			name := strings.Join(field.Path, ".")
			if field.Optional {
				name += "?"
			}
			names = append(names, name)
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("%s: got %s, want %s", c.api, got, c.want)
		}
	}
}

func TestWhatHasNoTranslationIsNamed(t *testing.T) {
	for _, c := range []struct {
		api        model.API
		body, want string
	}{
		{model.ResponsesAPI, `{"input":"hi","previous_response_id":"resp_1"}`, "previous_response_id"},
		{model.ResponsesAPI, `{"input":"hi","tools":[{"type":"web_search"}]}`, "web_search"},
		{model.ResponsesAPI, `{"input":"hi","text":{"format":{"type":"json_schema"}}}`, "no schema"},
		{model.ChatAPI, `{"messages":[{"role":"user","content":[{"type":"image_url"}]}]}`, "image_url"},
		{model.ChatAPI, `{"n":2,` + hi, "n is set to 2"},
		{model.ChatAPI, `{"functions":[{}],` + hi, "functions"},
		{model.ChatAPI, `{"tool_choice":{"type":"allowed_tools"},` + hi, "allowed_tools"},
		{model.ChatAPI, `{"temperature":"hot",` + hi, "temperature"},
		{model.ChatAPI, `{}`, "no messages"},
		{model.AnthropicAPI, `{"tools":[{"type":"web_search_20250305"}],` + hi, "web_search"},
		{model.AnthropicAPI, `{"messages":[{"role":"user","content":[{"type":"document"}]}]}`, "document"},
		{model.OllamaAPI, `{"messages":[{"role":"user","images":["aGk="]}]}`, "images"},
		{model.OllamaAPI, `{"format":"yaml",` + hi, "yaml"},
	} {
		_, o := parse(t, c.api, c.body)
		if err := model.SettingsOf(o).CheckTranslated(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v", c.body, err)
		}
	}
}

func twoCalls() *llms.ContentChoice {
	return &llms.ContentChoice{
		Content: "Patching.", ReasoningContent: "hm", StopReason: "max_tokens",
		ToolCalls:      []llms.ToolCall{call("c3", "patch", `{"id":2}`), call("c4", "lookup", "{}")},
		GenerationInfo: map[string]any{"PromptTokens": 10, "CompletionTokens": 5},
	}
}

// objectsOf is the JSON objects of an answer or a stream, as one list.
func objectsOf(r *Request, choice *llms.ContentChoice) string {
	w := httptest.NewRecorder()
	r.Respond(w, choice)
	var objects []string
	for line := range strings.Lines(w.Body.String()) {
		if line = strings.TrimPrefix(line, "data: "); line[0] == '{' {
			objects = append(objects, line)
		}
	}
	return "[" + strings.Join(objects, ",") + "]"
}

func TestTheAnswerArrivesInEveryForm(t *testing.T) {
	const chat = `m.reasoning_content,m.content,m.tool_calls.#.id,m.tool_calls.#.function.name,m.tool_calls.0.function.arguments,usage.completion_tokens,f]`
	const ollama = `m.content,m.tool_calls.#.id,m.tool_calls.#.function.name,m.tool_calls.0.function.arguments.@tostr,e.eval_count,e.done_reason]`
	for _, c := range []struct {
		api               model.API
		body, query, stop string
	}{
		{model.ChatAPI, "{" + hi, `0.{"m":choices.0.message,"f":choices.0.finish_reason,usage}|[` + chat, "length"},
		{model.ChatAPI, `{"stream":true,"stream_options":{"include_usage":true},` + hi,
			`{"m":0.choices.0.delta,"f":1.choices.0.finish_reason,2.usage}|[` + chat, "length"},
		{model.ResponsesAPI, `{"input":"hi"}`,
			`0.[output.0.summary.0.text,output.1.content.0.text,output.#.call_id,output.#.name,output.2.arguments,usage.output_tokens,status]`, "incomplete"},
		{model.ResponsesAPI, `{"stream":true,"input":"hi"}`,
			`[#(type=="response.reasoning_summary_text.delta").delta,#(type=="response.output_text.delta").delta,` +
				`#(type=="response.output_item.added")#.item.call_id,#(type=="response.output_item.done")#.item.name,` +
				`#(type=="response.function_call_arguments.delta").delta,@reverse.0.response.usage.output_tokens,@reverse.0.type]`, "response.incomplete"},
		{model.AnthropicAPI, "{" + hi,
			`0.[content.0.thinking,content.1.text,content.#.id,content.#.name,content.2.input.@tostr,usage.output_tokens,stop_reason]`, "max_tokens"},
		{model.AnthropicAPI, `{"stream":true,` + hi,
			`[#(delta.type=="thinking_delta").delta.thinking,#(delta.type=="text_delta").delta.text,#.content_block.id,#.content_block.name,` +
				`#(delta.type=="input_json_delta").delta.partial_json,@reverse.1.usage.output_tokens,@reverse.1.delta.stop_reason]`, "max_tokens"},
		{model.OllamaAPI, `{"stream":false,` + hi, `{"m":0.message,"e":0}|[m.thinking,` + ollama, "length"},
		{model.OllamaAPI, "{" + hi, `{"t":0.message.thinking,"m":1.message,"e":#(done==true)}|[t,` + ollama, "length"},
	} {
		r, _ := parse(t, c.api, c.body)
		answer := objectsOf(r, twoCalls())
		want := `["hm","Patching.",["c3","c4"],["patch","lookup"],"{\"id\":2}",5,"` + c.stop + `"]`
		if got := gjson.Get(answer, c.query).Raw; got != want {
			t.Errorf("%s %s: got %s from %s", c.api, c.body, got, answer)
		}
	}
}

func TestBrokenArgumentsAreNeverMended(t *testing.T) {
	broken := &llms.ContentChoice{ToolCalls: []llms.ToolCall{call("c", "patch", `{"id":2`)}}
	for api, body := range sameRequest() {
		r, _ := parse(t, api, body)
		err := r.Check(broken)
		if api == model.AnthropicAPI || api == model.OllamaAPI {
			if !errors.Is(err, ErrUnreadableCall) {
				t.Errorf("%s: got %v", api, err)
			}
		} else if answer := objectsOf(r, broken); err != nil || !strings.Contains(answer, `"{\"id\":2"`) {
			t.Errorf("%s: got %v, %s", api, err, answer)
		}
	}
}

func FuzzRequest(f *testing.F) {
	for _, body := range sameRequest() {
		f.Add([]byte(body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, api := range Paths() {
			r, err := Parse(api, body, nil, nil)
			if err != nil {
				continue
			}
			if answer := objectsOf(r, twoCalls()); !json.Valid([]byte(answer)) {
				t.Errorf("%s: %d messages, answered with %s", api, len(r.Messages), answer)
			}
		}
	})
}
