package listener

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/model"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/testkit/standin"
)

// exchange is a request and its answer in one API. Each answer says "Looking." and
// calls get, for 7 and 5 tokens.
type exchange struct{ model, path, request, answer string }

func exchanges() []exchange {
	return []exchange{
		{"openai:m", "/v1/chat/completions",
			`{"model":"mine","messages":[{"role":"developer","content":"Rules <b>."},{"role":"user","name":"bob","content":[{"type":"text","text":"hi"}]},` +
				`{"role":"system","content":"Now this."}],"tools":[{"type":"function","function":{"name":"get","parameters":{"type":"object"}}}]}`,
			`{"choices":[{"index":0,"message":{"role":"assistant","content":"Looking.","tool_calls":[{"id":"c1","type":"function",` +
				`"function":{"name":"get","arguments":"{\"vid\":20}"}}]},"finish_reason":"tool_calls"}],"usage":{"prompt_tokens":7,"completion_tokens":5}}`},
		{"openai:m", "/v1/responses",
			`{"model":"mine","input":[{"role":"user","content":"hi"},{"type":"message","role":"assistant","phase":"commentary","content":[{"type":"output_text","text":"Hm."}]},` +
				`{"type":"message","role":"assistant","phase":"final_answer","content":"Sure?"},{"role":"user","content":"yes"}],` +
				`"text":{"verbosity":"low"},"reasoning":null,"tools":[{"type":"function","name":"get","parameters":{"type":"object"}}]}`,
			`{"status":"completed","output":[{"type":"message","phase":"commentary","role":"assistant","content":[{"type":"output_text","text":"Looking."}]},` +
				`{"type":"function_call","call_id":"c1","name":"get","arguments":"{\"vid\":20}"}],"usage":{"input_tokens":7,"output_tokens":5}}`},
		{"anthropic:m", "/v1/messages",
			`{"model":"mine","max_tokens":99,"system":[{"type":"text","text":"Rules.","cache_control":{"type":"ephemeral"}}],"messages":[{"role":"user","content":"hi"},` +
				`{"role":"system","content":"Now this."}],"tools":[{"name":"get","input_schema":{"type":"object"}}]}`,
			`{"type":"message","content":[{"type":"text","text":"Looking."},{"type":"tool_use","id":"c1","name":"get","input":{"vid":20}}],` +
				`"stop_reason":"tool_use","usage":{"input_tokens":7,"output_tokens":5}}`},
		{"ollama:m", "/api/chat",
			`{"model":"mine","truncate":false,"shift":false,"messages":[{"role":"user","content":"hi"}],"options":{"num_ctx":512},` +
				`"tools":[{"type":"function","function":{"name":"get","parameters":{"type":"object"}}}]}`,
			`{"message":{"role":"assistant","content":"Looking.","tool_calls":[{"function":{"name":"get","arguments":{"vid":20}}}]},` +
				`"done":true,"done_reason":"stop","prompt_eval_count":7,"eval_count":5}`},
	}
}

func set(document, path string, value any) string {
	document, _ = sjson.Set(document, path, value)
	return document
}

// form returns the exchange whole or as a stream.
func (e exchange) form(streamed bool) exchange {
	if e.request = set(e.request, "stream", streamed); streamed {
		e.answer = standin.Stream(e.path, e.answer)
	}
	return e
}

// relay is a listener in front of a model's server, for one trial.
type relay struct {
	url     string
	binding *Binding
	trace   *trace.Trace
	// change, if set, plants a mistake in each answer.
	change func(*llms.ContentChoice)
	llms.Model
}

func (r *relay) GenerateContent(ctx context.Context, messages []llms.MessageContent, options ...llms.CallOption) (*llms.ContentResponse, error) {
	response, err := r.Model.GenerateContent(ctx, messages, options...)
	if err == nil && r.change != nil {
		r.change(response.Choices[0])
	}
	return response, err
}

func newRelay(t *testing.T, spec model.Spec, sampling model.Sampling, provider http.Handler) *relay {
	t.Helper()
	server := httptest.NewServer(provider)
	t.Cleanup(server.Close)
	t.Setenv("MY_KEY", standin.Key)
	spec.BaseURLs, spec.KeyEnv = []string{server.URL + "/v1"}, "MY_KEY"
	source, err := model.Open(spec)
	if err != nil {
		t.Fatal(err)
	}
	lease, err := source.Lease(t.Context(), trace.Key{})
	if err != nil {
		t.Fatal(err)
	}
	l := listen(t, "")
	r := &relay{url: l.URL(), trace: &trace.Trace{}, Model: lease.Model("flow", sampling)}
	r.binding = l.Bind(Services{Model: model.Record(r, "flow", trace.NewRecorder(r.trace))})
	t.Cleanup(r.binding.Release)
	return r
}

func relayTo(t *testing.T, name string, provider http.Handler) *relay {
	t.Helper()
	return newRelay(t, model.Spec{Model: name}, model.Sampling{Seed: new(int64(1))}, provider)
}

func (r *relay) post(t *testing.T, path, body string, header ...string) (int, string) {
	t.Helper()
	got := send(t, "POST", r.url+path, body, header...)
	return got.Status, string(got.Body)
}

func (r *relay) lastCall() *trace.ModelCall { return r.trace.Events[len(r.trace.Events)-1].Model }

// canned gives one answer, and keeps the last request.
type canned struct {
	status  int
	answer  string
	request string
	header  http.Header
}

func (c *canned) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	c.request, c.header = string(body), r.Header
	w.WriteHeader(cmp.Or(c.status, http.StatusOK))
	_, _ = io.WriteString(w, c.answer)
}

// withUnknownFields adds a field to about half of the objects in value, but not to a call's arguments.
func withUnknownFields(random *rand.Rand, value gjson.Result) string {
	if value.Type != gjson.JSON || value.Get("vid").Exists() {
		return value.Raw
	}
	var parts []string
	value.ForEach(func(key, inner gjson.Result) bool {
		if value.IsObject() {
			parts = append(parts, key.Raw+":"+withUnknownFields(random, inner))
		} else {
			parts = append(parts, withUnknownFields(random, inner))
		}
		return true
	})
	if value.IsArray() {
		return "[" + strings.Join(parts, ",") + "]"
	}
	if random.IntN(2) == 0 {
		values := []string{"null", "9007199254740993", "1.50", `"é\u00e9<&>"`, "[]", `{"z": [false], "a": {}}`}
		at := random.IntN(len(parts) + 1)
		parts = append(parts[:at:at], append([]string{fmt.Sprintf(`"x_%d": %s`, random.Uint32(), values[random.IntN(len(values))])}, parts[at:]...)...)
	}
	return "{" + strings.Join(parts, ",") + "}"
}

func TestUnknownFieldsArriveUnchangedAtEveryDepth(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 30))
	for _, plain := range exchanges() {
		server := &canned{}
		r := relayTo(t, plain.model, server)
		for i := range 40 {
			e := plain.form(i%2 == 0)
			request := withUnknownFields(random, gjson.Parse(e.request))
			server.answer = ""
			for line := range strings.Lines(e.answer) {
				if at := strings.Index(line, "{"); at >= 0 {
					object := strings.TrimSpace(line[at:])
					line = strings.Replace(line, object, withUnknownFields(random, gjson.Parse(object)), 1)
				}
				server.answer += line
			}
			if _, got := r.post(t, e.path, request); got != server.answer {
				t.Fatalf("%s: the flow got\n%s\nwant\n%s", e.path, got, server.answer)
			}
			if want := strings.Replace(request, `"mine"`, `"m"`, 1); server.request != want {
				t.Fatalf("%s: the server got\n%s\nwant\n%s", e.path, server.request, want)
			}
			call := r.lastCall()
			if call.Text != "Looking." || len(call.Calls) != 1 || call.Calls[0].Arguments != `{"vid":20}` || call.Usage.InputTokens != 7 || call.Usage.OutputTokens != 5 {
				t.Fatalf("%s: the trace has %+v from %s", e.path, call, server.answer)
			}
		}
	}
}

// playBack answers every request with one recorded call.
type playBack struct {
	llms.Model
	call *trace.ModelCall
}

func (p playBack) GenerateContent(context.Context, []llms.MessageContent, ...llms.CallOption) (*llms.ContentResponse, error) {
	return model.PlayBack(p.call)
}

func TestAReplayGivesTheRecordedBytesInTheFormThatIsAskedFor(t *testing.T) {
	for _, e := range exchanges() {
		streamed := e.form(true)
		r := relayTo(t, e.model, &canned{answer: streamed.answer})
		r.post(t, e.path, streamed.request)
		if _, got, _ := ask(t, playBack{call: r.lastCall()}, "POST", e.path, streamed.request); got != streamed.answer {
			t.Errorf("%s: got %s", e.path, got)
		}
		if _, got, _ := ask(t, playBack{call: r.lastCall()}, "POST", e.path, e.form(false).request); !gjson.Valid(got) || !strings.Contains(got, "Looking.") {
			t.Errorf("%s: got %s", e.path, got)
		}
	}
}

func TestOnlyWhatTheRunSetsIsChanged(t *testing.T) {
	for i, want := range []string{
		`{"temperature":0.5,"reasoning_effort":"low","max_tokens":50}`,
		`{"temperature":0.5,"reasoning":{"effort":"low"},"max_output_tokens":50}`,
		`{"temperature":0.5,"output_config":{"effort":"low"},"thinking":{"type":"adaptive","display":"summarized"},"max_tokens":50}`,
		`{"options":{"num_ctx":512,"temperature":0.5,"num_predict":50},"think":"low"}`,
	} {
		e := exchanges()[i].form(false)
		server := &canned{answer: e.answer}
		sweep := model.Sampling{Temperature: new(0.5), TemperatureAsked: true, Effort: "low"}
		newRelay(t, model.Spec{Model: e.model, MaxTokens: 50}, sweep, server).post(t, e.path, e.request)
		request := set(e.request, "model", "m")
		for name, value := range gjson.Parse(want).Map() {
			request = set(request, name, json.RawMessage(value.Raw))
		}
		const sorted = `@pretty:{"sortKeys":true}|@ugly`
		if got, want := gjson.Get(server.request, sorted).Raw, gjson.Get(request, sorted).Raw; got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestAPricedStreamIsCountedWithoutTheFlowSeeingIt(t *testing.T) {
	r := newRelay(t, model.Spec{Model: "openai:m", USDPerMillion: model.Prices{Input: 1}}, model.Sampling{}, standin.OpenAI())
	_, got := r.post(t, "/v1/chat/completions", set(hello(model.ChatAPI), "stream", true))
	if strings.Contains(got, "usage") || !strings.HasSuffix(got, "[DONE]\n\n") || r.lastCall().Usage.InputTokens != standin.InputTokens {
		t.Errorf("got %s for %+v", got, r.lastCall().Usage)
	}
}

func TestFeatureHeadersArePassedOnAndNoKeyIsKept(t *testing.T) {
	e := exchanges()[2].form(true)
	split := standin.Stream(e.path, set(exchanges()[2].answer, "content.0.text", standin.Key))
	server := &canned{answer: split}
	r := relayTo(t, e.model, server)
	_, got := r.post(t, e.path, set(e.request, "api_key", "flows-body-key"), "Anthropic-Beta", "a,b", "X-Api-Key", "flows-own-key", "Authorization", "Bearer flows-own-key")
	if h := server.header; h.Get("Anthropic-Beta") != "a,b" || h.Get("X-Api-Key") != standin.Key || h.Get("Authorization") != "" {
		t.Errorf("sent %v", h)
	}
	saved, _ := json.Marshal(r.trace)
	for _, key := range []string{"flows-own-key", "flows-body-key", standin.Key[:11], standin.Key[11:]} {
		if strings.Contains(string(saved)+got, key) {
			t.Errorf("%s is in %s or in %s", key, saved, got)
		}
	}
}

func TestWhatHasNoTranslationIsForwardedOrRefusedByName(t *testing.T) {
	const image = `{"messages":[{"role":"user","content":[{"type":"image_url","image_url":{"url":"data:,"}}]}]}`
	if status, got := relayTo(t, "openai:m", standin.OpenAI()).post(t, "/v1/chat/completions", image); status != http.StatusOK {
		t.Errorf("got %d %s", status, got)
	}
	r := relayTo(t, "ollama:m", standin.Ollama())
	status, got := r.post(t, "/v1/chat/completions", image)
	if status != http.StatusBadRequest || !strings.Contains(got, "image_url") || failure.CauseOf(r.binding.Err()) != failure.BadInput {
		t.Errorf("got %d %s, %v", status, got, r.binding.Err())
	}
}

func TestASystemMessageInMidChatStaysThereInTranslation(t *testing.T) {
	server := &canned{answer: exchanges()[2].answer}
	relayTo(t, "anthropic:m", server).post(t, "/v1/chat/completions", exchanges()[0].request)
	if got := gjson.Get(server.request, "[system,messages.#.role]").Raw; got != `["Rules \u003cb\u003e.",["user","system"]]` {
		t.Errorf("sent %s", got)
	}
}

func TestAContentFilterIsAnErrorAndTheFlowSeesTheReason(t *testing.T) {
	all := exchanges()
	filtered := []string{
		set(all[0].answer, "choices.0.finish_reason", "content_filter"),
		set(set(all[1].answer, "status", "incomplete"), "incomplete_details.reason", "content_filter"),
		set(all[2].answer, "stop_reason", "refusal"),
	}
	reasons := []string{`"finish_reason":"content_filter"`, `"reason":"content_filter"`, `"stop_reason":"refusal"`, `"done_reason":"content_filter"`}
	for from, answer := range filtered {
		for to, flow := range all {
			for _, streamed := range []bool{false, true} {
				r := relayTo(t, all[from].model, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					switch {
					case r.URL.Path == all[from].path && streamed && from == to:
						_, _ = io.WriteString(w, standin.Stream(r.URL.Path, answer))
					case r.URL.Path == all[from].path:
						_, _ = io.WriteString(w, answer)
					default:
						http.Error(w, "use /v1/responses", http.StatusNotFound)
					}
				}))
				request := strings.Replace(flow.form(streamed).request, `"truncate":false,"shift":false,`, "", 1)
				status, got := r.post(t, flow.path, request)
				if status != http.StatusOK || !strings.Contains(got, reasons[to]) || !strings.Contains(r.trace.Error, "content filter") {
					t.Errorf("%s to %s: got %d %s, and the error %q", all[from].path, flow.path, status, got, r.trace.Error)
				}
				if _, again, _ := ask(t, playBack{call: r.lastCall()}, "POST", flow.path, request); !strings.Contains(again, reasons[to]) {
					t.Errorf("%s to %s: the replay gives %s", all[from].path, flow.path, again)
				}
			}
		}
	}
}

func TestAnAnswerThatFailedItsSchemaIsNoToolUse(t *testing.T) {
	e := exchanges()[2]
	server := &canned{answer: set(e.answer, "stop_reason", "schema_enforcement_failed")}
	r := relayTo(t, e.model, server)
	if _, got := r.post(t, e.path, e.request); got != server.answer || r.lastCall().Failure != trace.FailureMalformed || r.lastCall().Calls != nil {
		t.Errorf("got %s, and recorded %+v", got, r.lastCall())
	}
	if status, got := r.post(t, "/v1/chat/completions", hello(model.ChatAPI)); status != http.StatusBadRequest || !strings.Contains(got, "schema_enforcement_failed") {
		t.Errorf("got %d %s", status, got)
	}
}

func TestAServersErrorArrivesAsItIs(t *testing.T) {
	server := &canned{status: http.StatusBadRequest, answer: `{"error":{"message":"no","param":"x","novel":1}}`}
	if status, got := relayTo(t, "openai:m", server).post(t, "/v1/chat/completions", hello(model.ChatAPI)); status != server.status || got != server.answer {
		t.Errorf("got %d %s", status, got)
	}
}

func TestOnlyAServerWithoutResponsesGetsThemTranslated(t *testing.T) {
	e := exchanges()[1]
	server := &canned{answer: e.answer}
	r := relayTo(t, e.model, server)
	r.post(t, e.path, e.request)
	server.status, server.answer = http.StatusNotFound, `{"error":{"message":"Item with id 'rs_1' not found."}}`
	if status, got := r.post(t, e.path, e.request); status != server.status || got != server.answer || !gjson.Get(server.request, "input").Exists() || r.binding.Err() != nil {
		t.Errorf("got %d %s and %v for %s", status, got, r.binding.Err(), server.request)
	}
}

func providers() map[string]*standin.Server {
	return map[string]*standin.Server{
		"openai:gpt-5": standin.OpenAI(), "openai:chat-only": standin.Gemini(), "anthropic:m": standin.Anthropic(),
		"gemini:m": standin.Gemini(), "deepseek:m": standin.DeepSeek(), "ollama:m": standin.Ollama(),
	}
}

func TestTheAgentsSDKsDefaultsWorkOnEveryProvider(t *testing.T) {
	const request = `{"model":"gpt-5.6-luna","include":[],"instructions":"Be brief.","input":[{"content":"hi","role":"user"}],` +
		`"reasoning":{"effort":"none"},"text":{"verbosity":"low"},"tools":[{"type":"function","name":"get","strict":true,` +
		`"parameters":{"type":"object","properties":{},"additionalProperties":false}}]}`
	for name, provider := range providers() {
		if _, got := relayTo(t, name, provider).post(t, "/v1/responses", request); gjson.Get(got, `output.#(type=="function_call").name`).Str != "get" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestAPlantedMistakeKeepsTheReasoningThatItsServerWantsBack(t *testing.T) {
	const chatResult = `{"role":"tool","tool_call_id":"id1","content":"none"}`
	for _, c := range []struct {
		model              string
		exchange           int
		list, said, result string
	}{
		{"gemini:m", 0, "messages", "[choices.0.message]", chatResult},
		{"deepseek:m", 0, "messages", "[choices.0.message]", chatResult},
		{"openai:gpt-5", 1, "input", "output", `{"type":"function_call_output","call_id":"id1","output":"none"}`},
		{"anthropic:m", 2, "messages", "[{role,content}]", `{"role":"user","content":[{"type":"tool_result","tool_use_id":"id1"}]}`},
		{"ollama:m", 3, "messages", "[message]", chatResult},
	} {
		e, provider := exchanges()[c.exchange].form(false), providers()[c.model]
		if c.list == "input" {
			e.request = set(set(set(e.request, "store", false), "include.-1", "reasoning.encrypted_content"), "tools.0.strict", false)
		}
		r := relayTo(t, c.model, provider)
		r.change = func(choice *llms.ContentChoice) {
			for _, call := range choice.ToolCalls {
				call.FunctionCall.Arguments = `{"vid":99}`
			}
		}
		_, answer := r.post(t, e.path, e.request)
		for _, said := range append(gjson.Get(answer, c.said).Array(), gjson.Parse(c.result)) {
			e.request = set(e.request, c.list+".-1", json.RawMessage(said.Raw))
		}
		if _, got := r.post(t, e.path, e.request); !strings.Contains(answer, ":99}") || provider.Results.Load() != 1 {
			t.Errorf("%s: got %s, then %s", c.model, answer, got)
		}
	}
}

func TestOnlyACallThatTheModelNeverMadeIsSignedForTheFlow(t *testing.T) {
	for _, name := range []string{"gemini:m", "deepseek:m"} {
		e := exchanges()[0]
		r := relayTo(t, name, providers()[name])
		r.post(t, e.path, e.request)
		for _, c := range []struct {
			id   string
			want int
		}{{"planted", http.StatusOK}, {"id1", http.StatusBadRequest}} {
			unsigned := `{"role":"assistant","tool_calls":[{"id":"` + c.id + `","function":{"name":"get","arguments":"{}"}}]}`
			if status, got := r.post(t, e.path, set(e.request, "messages.-1", json.RawMessage(unsigned))); status != c.want {
				t.Errorf("%s, %s: got %d %s", name, c.id, status, got)
			}
		}
	}
}

func TestReasoningThatTheListenerMadeUpReachesNoServer(t *testing.T) {
	recorded := playBack{call: &trace.ModelCall{Text: "Sure?", Reasoning: "made up"}}
	for i, paths := range map[int][2]string{1: {"output.0", "input.-1"}, 2: {"{role,content}", "messages.-1"}} {
		e := exchanges()[i]
		_, answer, _ := ask(t, recorded, "POST", e.path, e.request)
		request, server := set(e.request, paths[1], json.RawMessage(gjson.Get(answer, paths[0]).Raw)), &canned{answer: e.answer}
		relayTo(t, e.model, server).post(t, e.path, request)
		if !strings.Contains(request, "made up") || strings.Contains(server.request, "made up") || !strings.Contains(server.request, "Sure?") {
			t.Errorf("sent %s for %s", server.request, request)
		}
	}
}

func TestCallsRunInParallelAndEndWithTheirClient(t *testing.T) {
	var arrived, cancelled, clients sync.WaitGroup
	arrived.Add(3)
	cancelled.Add(3)
	r := relayTo(t, "openai:m", http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.ReadAll(r.Body)
		arrived.Done()
		<-r.Context().Done()
		cancelled.Done()
	}))
	ctx, hangUp := context.WithCancel(t.Context())
	for range 3 {
		clients.Go(func() {
			request, _ := http.NewRequestWithContext(ctx, "POST", r.url+"/v1/chat/completions", strings.NewReader(hello(model.ChatAPI)))
			if response, err := http.DefaultClient.Do(request); err == nil {
				response.Body.Close()
				t.Error("a call was answered")
			}
		})
	}
	arrived.Wait()
	hangUp()
	cancelled.Wait()
	clients.Wait()
	r.binding.Release()
	if r.trace.Error != "" || len(r.trace.Events) != 3 {
		t.Errorf("got the error %q and %d calls", r.trace.Error, len(r.trace.Events))
	}
}

func TestOtherPathsAreServedOrRefusedByName(t *testing.T) {
	l := listen(t, "azure-test-token")
	b := l.Bind(Services{Model: stubModel{arguments: "{}"}})
	defer b.Release()
	for _, c := range []struct {
		method, path string
		status       int
		says         string
	}{
		{"POST", "/openai/deployments/d/chat/completions?api-version=1", 200, "chat.completion"},
		{"POST", "/v1/openai/deployments/d/chat/completions", 200, "chat.completion"},
		{"POST", "/openai/v1/chat/completions", 200, "chat.completion"},
		{"POST", "/openai/responses?api-version=1", 200, "function_call"},
		{"GET", "/v1/models/org/name", 200, `"id":"org/name"`},
		{"POST", "/v1/messages/count_tokens", 400, "does not serve /v1/messages/count_tokens"},
		{"POST", "/v1/embeddings", 400, "does not serve /v1/embeddings"},
	} {
		got := send(t, c.method, l.URL()+c.path, hello(model.ChatAPI), "api-key", "azure-test-token")
		if got.Status != c.status || !strings.Contains(string(got.Body), c.says) {
			t.Errorf("%s: got %d %s", c.path, got.Status, got.Body)
		}
	}
	if !failure.StopsRun(b.Err()) {
		t.Errorf("embeddings left the run with %v", b.Err())
	}
}
