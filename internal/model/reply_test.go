package model

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/record/trace"
)

func completionOf(message string) string {
	return `{"created":1.5,"choices":[{"message":` + message + `}]}`
}

func calls(idsAndArguments ...string) (made []trace.ToolCall) {
	for i := 0; i < len(idsAndArguments); i += 2 {
		made = append(made, trace.ToolCall{ID: idsAndArguments[i], Name: "get", Arguments: idsAndArguments[i+1]})
	}
	return made
}

type replyCase struct {
	name, model, reply string
	want               trace.ModelCall
	repairs            int
}

func replyCases() []replyCase {
	const big = `{"z":9007199254740993,"a":1}`
	return []replyCase{
		{"broken arguments stay broken", "openai:m", completionOf(`{"content":null,"tool_calls":[{"id":"x","function":{"name":"get","arguments":"{\"a\":"}}]}`),
			trace.ModelCall{Calls: calls("x", `{"a":`)}, 0},
		{"arguments as an object, a number as an ID", "openai:m", completionOf(`{"tool_calls":[{"id":7,"function":{"name":"get","arguments":` + big + `}}]}`),
			trace.ModelCall{Calls: calls("7", big)}, 1},
		{"missing and doubled IDs, no arguments", "openai:m",
			completionOf(`{"tool_calls":[{"function":{"name":"get"}},{"id":"x","function":{"name":"get"}},{"id":"x","function":{"name":"get"}}]}`),
			trace.ModelCall{Calls: calls("call00001", "{}", "x", "{}", "call00002", "{}")}, 2},
		{"function_call", "openai:m", completionOf(`{"function_call":{"name":"get","arguments":"{}"}}`), trace.ModelCall{Calls: calls("call00001", "{}")}, 2},
		{"a function_call that is not there", "openai:m", `{"choices":[{"message":{},"finish_reason":"function_call"}]}`, trace.ModelCall{Stop: "tool_calls"}, 0},
		{"content in parts", "openai:m", completionOf(`{"content":[{"thinking":[{"text":"hm"}]},{"text":"a"},{"text":"b"}]}`), trace.ModelCall{Text: "ab", Reasoning: "hm"}, 1},
		{"reasoning_content", "openai:m", completionOf(`{"content":"a","reasoning_content":"hm"}`), trace.ModelCall{Text: "a", Reasoning: "hm"}, 0},
		{"reasoning", "openai:m", completionOf(`{"content":"a","reasoning":"hm"}`), trace.ModelCall{Text: "a", Reasoning: "hm"}, 0},
		{"refusal", "openai:m", completionOf(`{"content":null,"refusal":"no"}`), trace.ModelCall{Text: "no"}, 0},
		{"think block", "openai:m", completionOf(`{"content":"\n<think>hm</think>\n\na"}`), trace.ModelCall{Text: "a", Reasoning: "hm"}, 1},
		{"think block opened by the template", "openai:m", completionOf(`{"content":"hm</think>a"}`), trace.ModelCall{Text: "a", Reasoning: "hm"}, 1},
		{"think block cut off", "openai:m", completionOf(`{"content":"<think>hm"}`), trace.ModelCall{Reasoning: "hm"}, 1},
		{"think tags that are quoted", "openai:m", completionOf(`{"content":"a <think>b</think>"}`), trace.ModelCall{Text: "a <think>b</think>"}, 0},
		{"ollama", "ollama:m",
			`{"message":{"role":"assistant","content":"a","thinking":"hm","tool_calls":[{"function":{"name":"get","arguments":` + big + `}}]},"done":true,"done_reason":"stop"}`,
			trace.ModelCall{Text: "a", Reasoning: "hm", Stop: "stop", Calls: calls("call00001", big)}, 1},
		{"bytes that are not UTF-8", "ollama:m", `{"message":{"role":"assistant","content":"a` + "\xff" + `"}}`, trace.ModelCall{Text: "a\uFFFD"}, 0},
		{"anthropic", "anthropic:m",
			`{"content":[{"type":"thinking","thinking":"hm"},{"type":"text","text":"a"},{"type":"tool_use","id":"x","name":"get","input":` + big + `},{"type":"new"}],"stop_reason":"tool_use"}`,
			trace.ModelCall{Text: "a", Reasoning: "hm", Stop: "tool_use", Calls: calls("x", big)}, 0},
		{"anthropic says nothing", "anthropic:m", `{"content":[],"stop_reason":"end_turn"}`, trace.ModelCall{Stop: "end_turn"}, 0},
	}
}

func TestReplies(t *testing.T) {
	for _, c := range replyCases() {
		t.Run(c.name, func(t *testing.T) {
			call, err := beginOn(t, c.model, serve(t, ok(c.reply))).send(t, user("hi"))
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(c.want, *call, cmpopts.IgnoreFields(c.want, "Role", "Messages", "Usage", "Wire")); diff != "" {
				t.Error(diff)
			}
			if len(call.Wire.Repairs) != c.repairs {
				t.Errorf("repairs: %q, want %d", call.Wire.Repairs, c.repairs)
			}
		})
	}
}

func TestTokensAndCost(t *testing.T) {
	for name, reply := range map[string]string{
		"openai:m":    `{"choices":[{"message":{}}],"usage":{"prompt_tokens":1000,"completion_tokens":50}}`,
		"ollama:m":    `{"message":{"role":"assistant"},"prompt_eval_count":1000,"eval_count":50}`,
		"anthropic:m": `{"content":[{"type":"text"},{"type":"text"}],"usage":{"input_tokens":100,"cache_read_input_tokens":900,"output_tokens":50}}`,
	} {
		source := openQuick(t, Spec{Model: name, BaseURLs: []string{serve(t, ok(reply)).URL}, USDPerMillion: Prices{2, 8}})
		call, _ := begin(t, source, Sampling{}).send(t, user("hi"))
		call.Usage.Seconds = 0
		if want := (trace.Usage{Calls: 1, InputTokens: 1000, OutputTokens: 50, USD: 0.0024}); call.Usage != want {
			t.Errorf("%s: got %+v, want %+v", name, call.Usage, want)
		}
	}
}

func FuzzReply(f *testing.F) {
	for _, c := range replyCases() {
		f.Add(c.reply)
	}
	f.Add(`{"output":[{"type":"reasoning","encrypted_content":"e"},{"type":"function_call","call_id":"a","name":"get"}]}`)
	f.Fuzz(func(t *testing.T, reply string) {
		for name, base := range map[string]string{"openai:m": "/v1", "openai:r": "/v1/responses", "ollama:m": "", "anthropic:m": ""} {
			source := openQuick(t, Spec{Model: name, BaseURLs: []string{"http://model.test" + base}})
			source.client.Transport = roundTrip(func(*http.Request) (*http.Response, error) {
				return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(reply))}, nil
			})
			tr := begin(t, source, Sampling{})
			call, err := tr.send(t, user("hi"))
			if err != nil {
				continue
			}
			// Whatever was read must be fit to go back, with its reasoning.
			answer := llms.TextParts(llms.ChatMessageTypeAI, call.Text)
			for _, made := range call.Calls {
				if made.ID == "" {
					t.Errorf("%s: a call has no ID", name)
				}
				answer.Parts = append(answer.Parts, toolCall(made.ID, made.Name, made.Arguments))
			}
			if next, _ := tr.send(t, append(user("hi"), answer)); next.Failure != trace.FailureMalformed && !json.Valid([]byte(next.Wire.Sent)) {
				t.Errorf("%s: sent %q: %s", name, next.Wire.Sent, next.Error)
			}
		}
	})
}
