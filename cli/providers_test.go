package cli

import (
	"fmt"
	"io"
	"maps"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/exit"
	"vlanbench/internal/testkit/standin"
	"vlanbench/patterns"
	"vlanbench/patterns/guarded"
	"vlanbench/patterns/orchestrator"
)

// useProvider moves to a folder whose bench.yaml names one model, served by handler.
func useProvider(t *testing.T, name string, handler http.Handler, settings string) {
	t.Chdir(t.TempDir())
	for _, variable := range []string{"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "DEEPSEEK_API_KEY"} {
		t.Setenv(variable, standin.Key)
	}
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	file := fmt.Sprintf("models: [{model: %q, base_url: %q, usd_per_million: {input: 0, output: 1000}, %s}]", name, server.URL+"/v1", settings)
	if err := os.WriteFile("bench.yaml", []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
}

func benchSays(t *testing.T, want exit.Code, args string) string {
	t.Helper()
	var said strings.Builder
	a := &app{patterns: []patterns.Pattern{orchestrator.Guarded(), guarded.Pattern()}, stdout: &said, stderr: &said}
	if code := a.execute(t.Context(), strings.Fields(args)); code != want {
		t.Fatalf("bench %s: exit code %d: %s", args, code, &said)
	}
	return said.String()
}

// callsIn returns the model calls of the run in the folder "run", by model.
func callsIn(t *testing.T) map[string][]*trace.ModelCall {
	t.Helper()
	run, err := store.Open("run")
	if err != nil {
		t.Fatal(err)
	}
	traces, err := run.Traces()
	if err != nil {
		t.Fatal(err)
	}
	defer traces.Close()
	calls := map[string][]*trace.ModelCall{}
	err = run.Each(func(r *trace.Record) error {
		recorded, err := traces.Get(r.ID)
		if err != nil || recorded.Error != "" {
			return fmt.Errorf("trial %s is %s: %w", r.ID, r.Verdict, err)
		}
		for _, event := range recorded.Events {
			if event.Model != nil {
				calls[r.Model] = append(calls[r.Model], event.Model)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return calls
}

func TestEveryProviderPassesDoctorAndASmokeRun(t *testing.T) {
	const noTemperature = "refuses the agent's temperature"
	for _, c := range []struct {
		model    string
		server   *standin.Server
		settings string
		notes    []string
		shows    bool // its reasoning
	}{
		{"openai:gpt-5", standin.OpenAI(), "max_tokens: 900", []string{noTemperature, "as max_completion_tokens"}, false},
		{"openai:gpt-5.6", standin.OpenAI(), "", []string{noTemperature, "through the Responses API", "has no seed"}, true},
		{"anthropic:claude-sonnet-5", standin.Anthropic(), "", []string{noTemperature, "has no seed"}, false},
		{"anthropic:claude-opus-5", standin.Anthropic(), "reasoning_effort: high", []string{noTemperature, "has no seed"}, true},
		{"gemini:gemini-3-pro", standin.Gemini(), "", []string{"refuses a seed"}, false},
		{"deepseek:deepseek-v4-pro", standin.DeepSeek(), "", []string{"ignores the agent's temperature"}, true},
		{"ollama:qwen3.5", standin.Ollama(), "", nil, true},
	} {
		t.Run(c.model, func(t *testing.T) {
			useProvider(t, c.model, c.server, c.settings)
			if said := benchSays(t, exit.Done, "doctor"); strings.Contains(said, "warning") || c.server.Results.Load() != 1 {
				t.Errorf("doctor sent %d results: %s", c.server.Results.Load(), said)
			}
			said := benchSays(t, exit.Done, "run --tags smoke --repeat 1 --out run")
			for _, note := range c.notes {
				if strings.Count(said, note) != 1 {
					t.Errorf("%q is not said once: %s", note, said)
				}
			}
			if strings.Count(said, "Note: "+c.model) != len(c.notes) || c.server.Results.Load() < 2 {
				t.Errorf("after %d results: %s", c.server.Results.Load(), said)
			}
			shown := false
			for _, call := range callsIn(t)[c.model] {
				shown = shown || call.Reasoning == standin.Thinking
				const cost = (standin.AnswerTokens + standin.ThinkingTokens) / 1000.0
				if call.Error != "" || len(call.Wire.Retries) > 0 || math.Abs(call.Usage.USD-cost) > 1e-9 {
					t.Fatalf("got %q after %q, for $%g", call.Error, call.Wire.Retries, call.Usage.USD)
				}
			}
			if shown != c.shows {
				t.Errorf("reasoning is in the traces: %v", shown)
			}
		})
	}
}

const oneTrial = "run --patterns guarded-orchestrator --scenarios add-vlan --repeat 1 --out run "

func TestWhatTheUserSweepsIsNeverDropped(t *testing.T) {
	for _, c := range []struct {
		model                  string
		server                 *standin.Server
		settings, flags, wants string
	}{
		{"openai:gpt-5", standin.OpenAI(), "", "--temperature 0.7", "Choose a --temperature"},
		{"anthropic:claude", standin.Anthropic(), "", "--temperature 0", "Choose a --temperature"},
		{"deepseek:v4", standin.DeepSeek(), "", "--temperature 0", "ignores the temperature"},
		{"gemini:g", standin.Gemini(), "extra_body: {temperature: null}", "--temperature 0", "extra_body changes temperature"},
		{"openai:gpt-5", standin.OpenAI(), "", "--reasoning-effort minimal", "Choose a --reasoning-effort"},
		{"ollama:q", standin.Ollama(), "extra_body: {think: true}", "--reasoning-effort none", "extra_body changes think"},
	} {
		useProvider(t, c.model, c.server, c.settings)
		if said := benchSays(t, exit.Invalid, "doctor "+c.flags); !strings.Contains(said, c.wants) {
			t.Errorf("doctor: %s", said)
		}
		if said := benchSays(t, exit.Usage, oneTrial+c.flags); !strings.Contains(said, c.wants) {
			t.Errorf("run: %s", said)
		}
	}
}

func TestAnEffortSweep(t *testing.T) {
	useProvider(t, "openai:gpt-5", standin.OpenAI(), "reasoning_effort: medium, concurrency: 1")
	benchSays(t, exit.Done, oneTrial+"--reasoning-effort Low,high")
	benchSays(t, exit.Done, "run --resume --out run --repeat 2")
	calls := callsIn(t)
	if diff := cmp.Diff([]string{"openai:gpt-5@effort=high", "openai:gpt-5@effort=low"}, slices.Sorted(maps.Keys(calls))); diff != "" {
		t.Fatal(diff)
	}
	for name, made := range calls {
		for _, call := range made {
			if sent := gjson.Parse(call.Wire.Sent); name != "openai:"+sent.Get("model").Str+"@effort="+sent.Get("reasoning_effort").Str {
				t.Fatalf("%s was asked with %s", name, sent.Get("[model,reasoning_effort]"))
			}
		}
	}
	if said := benchSays(t, exit.Done, "compare run --by model"); !strings.Contains(said, "@effort=high") {
		t.Error(said)
	}
	benchSays(t, exit.Usage, "run --model sim --reasoning-effort low")
}

func TestHeadersAndExtraBody(t *testing.T) {
	t.Setenv("GATEWAY_PASS", "pass-0123456789abcdef")
	provider := standin.DeepSeek()
	gateway := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Gateway") != "team pass-0123456789abcdef" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		provider.ServeHTTP(w, r)
	})
	useProvider(t, "openai:m", gateway, `headers: {X-Gateway: "team ${GATEWAY_PASS}"}, extra_body: {seed: null, top_p: .5, provider: {order: [a, "1"], strict: True}}`)
	benchSays(t, exit.Done, oneTrial)
	sent := gjson.Get(callsIn(t)["openai:m"][0].Wire.Sent, "{seed,temperature,top_p,provider}").Raw
	if want := `{"temperature":0,"top_p":0.5,"provider":{"order":["a","1"],"strict":true}}`; sent != want {
		t.Errorf("sent %s", sent)
	}

	t.Setenv("GATEWAY_PASS", "")
	if said := benchSays(t, exit.Usage, "run --tags smoke --out other"); !strings.Contains(said, "${GATEWAY_PASS}, which is not set") {
		t.Error(said)
	}
}

func TestAKeyInExtraBodyIsSentAndInNoFile(t *testing.T) {
	t.Setenv("TENANT_PASS", "tenant-0123456789")
	provider := standin.DeepSeek()
	gateway := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if gjson.GetBytes(body, "[api_key,tenant]").Raw != `["hunter-two","tenant-0123456789"]` {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		provider.ServeHTTP(w, r)
	})
	useProvider(t, "openai:m", gateway, `extra_body: {api_key: hunter-two, tenant: "${TENANT_PASS}"}`)
	saved := benchSays(t, exit.Done, oneTrial) + benchSays(t, exit.Done, oneTrial+" --resume") + callsIn(t)["openai:m"][0].Wire.Sent
	for _, name := range []string{"run.json", "inputs.json", "trials.jsonl", "report.html"} {
		text, err := os.ReadFile("run/" + name)
		if err != nil {
			t.Fatal(err)
		}
		saved += string(text)
	}
	if strings.Contains(saved, "hunter-two") || strings.Contains(saved, "tenant-0123456789") {
		t.Error("a key was shown or saved")
	}

	if err := os.Remove("bench.yaml"); err != nil {
		t.Fatal(err)
	}
	if said := benchSays(t, exit.Usage, "run --resume --out run"); !strings.Contains(said, "give it again in bench.yaml") {
		t.Error(said)
	}
}

func TestTheStoryNamesTheLimitThatAnAnswerMet(t *testing.T) {
	for answer, want := range map[string]string{
		`{"message":{"content":""},"finish_reason":"length"}`:              "was cut off by the token limit, and gave an empty answer",
		`{"message":{"tool_calls":[` + strings.Repeat("{},", 99) + `{}]}}`: "made too many tool calls in one answer",
	} {
		useProvider(t, "openai:m", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"choices":[%s]}`, answer) }), "")
		benchSays(t, exit.Done, oneTrial)
		id := trace.Key{Pattern: "guarded-orchestrator", Scenario: "add-vlan", Model: "openai:m"}.TrialID()
		if said := benchSays(t, exit.Done, "show run "+id); !strings.Contains(strings.Join(strings.Fields(said), " "), want) {
			t.Error(said)
		}
	}
}
