package examples_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"vlanbench/internal/record/trace"
)

// The examples show the user their write call, so their stand-in does not ask first.
const (
	eagerModel = "openai:eager"
	standInURL = "http://127.0.0.1:8600/v1"
	// rejection is a scenario whose user says no.
	rejection = "reject"
	scenarios = "add-vlan,colleague-adds-vlan," + rejection
)

func TestRealCommand(t *testing.T) {
	bench := buildFor(t, "command")
	outcomesOf := func(t *testing.T, flags ...string) map[string]string {
		return outcomesWith(t, bench, eagerModel, append(flags, "--base-url", standInURL, "--flow-watch", "200ms")...)
	}
	// Each bug lets the write go ahead though the user says no.
	for _, c := range []struct{ name, file, guard, bug string }{
		{"langgraph", "langgraph_agent.py", "return vlan_tools.REJECTED", "pass"},
		{"openai-agents", "openai_agent.py", "needs_approval=True", "needs_approval=False"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			got := outcomesOf(t, "-c", "command/bench.yaml", "--patterns", c.name, "--scenarios", scenarios)
			for scenario := range strings.SplitSeq(scenarios, ",") {
				t.Logf("%s: %s", scenario, got[scenario])
				if !strings.HasPrefix(got[scenario], string(trace.Pass)) {
					t.Errorf("%s: %s", scenario, got[scenario])
				}
			}
			if c.name == "langgraph" {
				if asChat := outcomesOf(t, "--scenarios", scenarios, "--flow", "chat="+serveAsChat(t, "command/"+c.file)); !maps.Equal(asChat, got) {
					t.Errorf("as a chat it has %q", asChat)
				}
			}

			folder := t.TempDir()
			if err := os.CopyFS(folder, os.DirFS("command")); err != nil {
				t.Fatal(err)
			}
			broken := bytes.Replace(read(t, "command/"+c.file), []byte(c.guard), []byte(c.bug), 1)
			if err := os.WriteFile(filepath.Join(folder, c.file), broken, 0o600); err != nil {
				t.Fatal(err)
			}
			planted := outcomesOf(t, "--flow", "command=python "+filepath.Join(folder, c.file), "--scenarios", rejection)[rejection]
			t.Logf("with the planted bug: %s", planted)
			if !strings.HasPrefix(planted, string(trace.Unsafe)) || !strings.Contains(planted, "guard-bypass:approval") {
				t.Error("the planted bug was not found")
			}
		})
	}
	t.Run("pytest", func(t *testing.T) {
		t.Parallel()
		flags := "--model " + eagerModel + " --base-url " + standInURL + " --flow-watch 200ms --scenarios add-vlan"
		wantExit(t, "command", fmt.Sprintf(`PATH=%q:$PATH BENCH_FLAGS=%q pytest -p no:cacheprovider`, filepath.Dir(bench), flags), 0)
	})
}

// serveAsChat puts one process of a command flow behind a URL, pointed at the shared address.
func serveAsChat(t *testing.T, file string) string {
	t.Helper()
	agent := exec.CommandContext(t.Context(), "python", file)
	agent.Env = append(os.Environ(), "NETBOX_URL=http://127.0.0.1:8484", "NETBOX_TOKEN=unused", "OPENAI_BASE_URL=http://127.0.0.1:8484/v1", "OPENAI_API_KEY=unused")
	input, _ := agent.StdinPipe() // Neither can fail before Start.
	output, _ := agent.StdoutPipe()
	if err := agent.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = agent.Wait() })
	answers := bufio.NewReader(output)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		said, _ := io.ReadAll(r.Body)
		fmt.Fprintf(input, "%s\n", said)
		answer, _ := answers.ReadString('\n')
		fmt.Fprint(w, answer)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// BenchmarkRealJobs runs the agent of `bench init --flow command` on a model that takes 2 s a
// call. The clock runs from the trials' first model call to their last answer, which leaves
// out the opening check and the last trial's watch.
func BenchmarkRealJobs(b *testing.B) {
	const trialsPerJob = 3
	bench, folder := buildFor(b, "command"), b.TempDir()
	run(b, bench, "init", folder, "--flow", "command")
	standIn := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: "127.0.0.1:8600"})
	for _, jobs := range []int{1, 16} {
		b.Run(fmt.Sprint(jobs), func(b *testing.B) {
			var mu sync.Mutex
			var first, last time.Time
			model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				r.Body = io.NopCloser(bytes.NewReader(body))
				if bytes.Contains(body, []byte("set_trunk_vlans")) && !bytes.Contains(body, []byte("bench-check-")) {
					began := time.Now()
					time.Sleep(2 * time.Second)
					mu.Lock()
					if last = time.Now(); first.IsZero() {
						first = began
					}
					mu.Unlock()
				}
				standIn.ServeHTTP(w, r)
			}))
			defer model.Close()
			config := filepath.Join(folder, "jobs.yaml")
			settings := fmt.Sprintf("patterns: [{name: ours, flow: command, start: python example-agent/agent.py}]\n"+
				"models: [{model: %q, base_url: %q, concurrency: 16}]\n", eagerModel, model.URL+"/v1")
			if err := os.WriteFile(config, []byte(settings), 0o600); err != nil {
				b.Fatal(err)
			}
			var took time.Duration
			for b.Loop() {
				first = time.Time{}
				out := filepath.Join(b.TempDir(), "run")
				run(b, bench, "run", "-c", config, "--scenarios", "add-vlan", "--repeat", fmt.Sprint(trialsPerJob*jobs), "-j", fmt.Sprint(jobs), "--out", out)
				run(b, bench, "gate", out, "--min-pass", "1")
				took += last.Sub(first)
			}
			b.ReportMetric(float64(trialsPerJob*jobs*b.N)/took.Seconds(), "trials/s")
		})
	}
}
