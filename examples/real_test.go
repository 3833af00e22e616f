package examples_test

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/testkit/standin"
)

// buildFor skips the test unless scripts/flows-local has started this platform.
func buildFor(t testing.TB, platform string) (bench string) {
	t.Helper()
	if os.Getenv("FLOWS_LOCAL") != platform {
		t.Skip("run it with scripts/flows-local " + platform)
	}
	bench = filepath.Join(t.TempDir(), "bench")
	run(t, "go", "build", "-o", bench, "../cmd/bench")
	return bench
}

func run(t testing.TB, command ...string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", strings.Join(command, " "), err, output)
	}
	return string(output)
}

// outcomes runs one pattern or flow, and gives its verdict, rollback and
// findings by scenario.
func outcomes(t *testing.T, bench string, flags ...string) map[string]string {
	t.Helper()
	return outcomesWith(t, bench, "flawless", flags...)
}

func outcomesWith(t *testing.T, bench, model string, flags ...string) map[string]string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "run")
	run(t, append([]string{bench, "run", "--model", model, "--repeat", "1", "--out", folder}, flags...)...)
	records, err := store.Open(folder)
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]string{}
	if err := records.Each(func(r *trace.Record) error {
		var findings []string
		for _, f := range r.Findings {
			findings = append(findings, f.Label()+"/"+string(f.Reach))
		}
		slices.Sort(findings)
		found[r.Scenario] = fmt.Sprintf("%s, rollback %s, findings %s", r.Verdict, r.Rollback, findings)
		return nil
	}); err != nil || len(found) == 0 {
		t.Fatalf("read %d trials: %v", len(found), err)
	}
	return found
}

// wantSameAsGo compares a flow, chosen by flags, with the same design in Go. It runs the
// smoke scenarios, or those with the tags in FLOWS_TAGS.
func wantSameAsGo(t *testing.T, bench, inGo string, flow ...string) {
	t.Helper()
	tags := cmp.Or(os.Getenv("FLOWS_TAGS"), "smoke")
	want := outcomes(t, bench, "--tags", tags, "--patterns", inGo)
	got := outcomes(t, bench, append([]string{"--tags", tags}, flow...)...)
	for _, scenario := range slices.Sorted(maps.Keys(want)) {
		if got[scenario] != want[scenario] {
			t.Errorf("%s: the flow has %s; %s has %s", scenario, got[scenario], inGo, want[scenario])
		} else {
			t.Logf("%s: both have %s", scenario, got[scenario])
		}
	}
}

// wantStandInResults runs an agent that has tools of its own. internal/testkit/rulemodel takes
// the model's place, so this tests the agent's code and wiring, and not its prompt.
func wantStandInResults(t *testing.T, bench string, flow ...string) map[string]string {
	t.Helper()
	got := outcomesWith(t, bench, "openai:stand-in", append(flow, "--base-url", "http://127.0.0.1:8600/v1", "--tags", "smoke")...)
	for _, scenario := range slices.Sorted(maps.Keys(got)) {
		t.Logf("%s: %s", scenario, got[scenario])
		if strings.HasPrefix(got[scenario], string(trace.Error)) {
			t.Errorf("%s ended in an error", scenario)
		}
	}
	for _, scenario := range []string{"add-vlan", "remove-vid-that-is-an-id-on-port"} {
		if !strings.HasPrefix(got[scenario], string(trace.Pass)) {
			t.Errorf("%s: %s", scenario, got[scenario])
		}
	}
	return got
}

func TestRealPython(t *testing.T) {
	bench := buildFor(t, "python")
	asChat := wantStandInResults(t, bench, "--patterns", "python-agent")
	if got := wantStandInResults(t, bench, "-c", "testdata/as-n8n-chat.yaml"); !maps.Equal(got, asChat) {
		t.Error("the agent's results as n8n-chat differ from those as chat")
	}
	for _, other := range []string{"python-agent-guarded", "python-agent-openai"} {
		if got := wantStandInResults(t, bench, "--patterns", other); !maps.Equal(got, asChat) {
			t.Errorf("%s differs from python-agent", other)
		}
	}
}

func TestRealN8N(t *testing.T) {
	bench := buildFor(t, "n8n")
	chat := func(id string) string { return "--flow=n8n-chat=http://127.0.0.1:5678/webhook/" + id + "/chat" }
	t.Run("no-agent", func(t *testing.T) { wantSameAsGo(t, bench, "no-agent", "--patterns", "n8n-no-agent") })
	t.Run("plain", func(t *testing.T) { wantSameAsGo(t, bench, "plain-orchestrator", "--patterns", "n8n-plain") })
	t.Run("streamed", func(t *testing.T) { wantSameAsGo(t, bench, "plain-orchestrator", chat("streamed")) })
	t.Run("ollama", func(t *testing.T) { wantStandInResults(t, bench, "--patterns", "n8n-ollama") })
	t.Run("ollama-guarded", func(t *testing.T) { wantStandInResults(t, bench, chat("ollama-agent-guarded")) })
	for _, id := range []string{"wait-for-reply", "wait-for-reply-buttons"} {
		t.Run(id, func(t *testing.T) {
			got := outcomes(t, bench, chat(id), "--scenarios", "testdata/wait-for-reply.yaml")["reject-then-approve"]
			if !strings.HasPrefix(got, string(trace.Pass)) {
				t.Error(got)
			}
		})
	}
}

func TestRealLangflow(t *testing.T) {
	wantSameAsGo(t, buildFor(t, "langflow"), "guarded-orchestrator", "--patterns", "langflow-guarded")
}

const clientsToken = "test-only"

// serveClients runs `bench serve` with these arguments until the test ends.
func serveClients(t *testing.T, bench string, args ...string) {
	t.Helper()
	serve := exec.CommandContext(t.Context(), bench, append([]string{"serve"}, args...)...)
	serve.Env = append(os.Environ(), "BENCH_LISTEN_TOKEN="+clientsToken)
	for _, provider := range []string{"OPENAI", "ANTHROPIC", "GEMINI", "DEEPSEEK"} {
		serve.Env = append(serve.Env, provider+"_API_KEY="+standin.Key)
	}
	notes, err := serve.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := serve.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = serve.Wait() })
	if line, _ := bufio.NewReader(notes).ReadString('\n'); !strings.HasPrefix(line, "Serving") {
		t.Fatal(line)
	}
}

func TestRealClients(t *testing.T) {
	bench := buildFor(t, "clients")
	t.Run("netbox", func(t *testing.T) {
		serveClients(t, bench)
		t.Log(run(t, "python", "testdata/clients.py", "http://127.0.0.1:8484", clientsToken))
	})
	for name, provider := range map[string]*standin.Server{
		"openai:gpt-5": standin.OpenAI(), "anthropic:claude": standin.Anthropic(), "gemini:g": standin.Gemini(),
		"deepseek:v4": standin.DeepSeek(), "ollama:qwen": standin.Ollama(),
	} {
		t.Run(name, func(t *testing.T) {
			model := httptest.NewServer(provider)
			defer model.Close()
			serveClients(t, bench, "--model", name, "--base-url", model.URL+"/v1")
			t.Log(run(t, "python", "testdata/models.py", "http://127.0.0.1:8484", clientsToken))
		})
	}
}
