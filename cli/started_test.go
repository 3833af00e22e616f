//go:build unix

package cli

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/kballard/go-shellquote"
	"github.com/tidwall/gjson"

	"vlanbench/internal/support/exit"
)

// TestStartedAgent is no test, but the flow that the others start. It looks up the
// device and refuses, and with DIES it ends at the first trial.
func TestStartedAgent(t *testing.T) {
	if os.Getenv("BENCH_FLOW_PORT") == "" {
		t.Skip("only a start command runs it")
	}
	t.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("BENCH_FLOW_PORT"), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		device := gjson.GetBytes(body, "device").Str
		if os.Getenv("DIES") != "" && device != "" && !strings.HasPrefix(device, "bench-check") {
			fmt.Println("out of memory, with", os.Getenv("DIES"))
			os.Exit(9)
		}
		if device != "" {
			if answer, err := http.Get(os.Getenv("NETBOX_URL") + "/api/dcim/devices/?name=" + device); err == nil {
				answer.Body.Close()
			}
		}
		fmt.Fprint(w, "No.\nSTATUS: refusal")
	})))
}

func writeIn(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// startedAgent returns what writes a bench.yaml whose flow has these settings too.
func startedAgent(t *testing.T) (configure func(settings string)) {
	t.Helper()
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	return func(settings string) {
		writeIn(t, "bench.yaml", fmt.Sprintf(`{listen: "127.0.0.1:0", scenarios: add-vlan, repeat: 1,
patterns: [{name: ours, flow: webhook, url: "http://%s", start: %q, watch: 10ms, %s}]}`,
			socket.Addr(), shellquote.Join(os.Args[0], "-test.run=TestStartedAgent"), settings))
	}
}

const runStarted = "run --yes --out runs/a --resume"

func wantRefused(t *testing.T, args, want string) {
	t.Helper()
	if said := benchSays(t, exit.Usage, args); !strings.Contains(said, want) {
		t.Errorf("bench %s did not say %q:\n%s", args, want, said)
	}
}

func TestResumeRefusesAnotherVersionOfAStartedFlow(t *testing.T) {
	t.Chdir(t.TempDir())
	configure := startedAgent(t)
	git := func(args string) {
		t.Helper()
		if said, err := exec.Command("git", strings.Fields("-c user.name=test -c user.email=test@localhost -c commit.gpgsign=false "+args)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v: %s", args, err, said)
		}
	}
	writeIn(t, "agent.py", "first")
	git("init")
	git("add .")
	git("commit -m first")
	configure("")
	benchSays(t, exit.Done, runStarted)

	// None of these is a change to the agent.
	records, _ := os.ReadFile("runs/a/trials.jsonl")
	writeIn(t, "accepted.jsonl", string(records))
	writeIn(t, "__pycache__/agent.pyc", "")
	writeIn(t, ".schemas/bench.schema.json", "")
	wantRefused(t, runStarted, "nothing is left to do")
	benchSays(t, exit.Done, runStarted+" --repeat 2")

	const refusal = "the version of ours is"
	writeIn(t, "prompt.md", "new")
	wantRefused(t, runStarted, refusal)
	git("clean -f prompt.md")
	writeIn(t, "agent.py", "second")
	wantRefused(t, runStarted, refusal)
	git("commit -am second")
	wantRefused(t, runStarted, refusal)
}

func TestResumeRefusesAnotherStatedVersionOrEnv(t *testing.T) {
	t.Chdir(t.TempDir())
	configure := startedAgent(t)
	configure("version: 1.10")
	benchSays(t, exit.Done, runStarted)
	for settings, want := range map[string]string{
		"version: 1.1": "is 1.1, not 1.10", "": "is unknown, not 1.10", "version: 1.10, env: {GUARD: off}": `"env" of ours has changed`,
	} {
		configure(settings)
		wantRefused(t, runStarted, want)
	}
}

func TestResumeRefusesAFinishedRunOfAnUnknownVersion(t *testing.T) {
	t.Chdir(t.TempDir())
	configure := startedAgent(t)
	configure("")
	benchSays(t, exit.Done, runStarted)
	wantRefused(t, runStarted, "nothing is left to do")
	// The first trial's version stays unknown, whatever is stated later.
	configure("version: 2")
	benchSays(t, exit.Done, runStarted+" --repeat 2")
	wantRefused(t, runStarted+" --repeat 2", "nothing is left to do")
}

func TestTheLastOutputOfAFlowThatDiesIsShownAndSaved(t *testing.T) {
	t.Chdir(t.TempDir())
	configure := startedAgent(t)
	t.Setenv("OUR_KEY", "k3y-0123456789-of-ours")
	configure(`env: {DIES: "{{env.OUR_KEY}}"}`)
	var said strings.Builder
	(&app{stdout: io.Discard, stderr: &lockedWriter{to: &said}}).execute(t.Context(), strings.Fields(runStarted))
	saved, err := os.ReadFile("runs/a/flow.log")
	for _, text := range []string{said.String(), string(saved)} {
		if !strings.Contains(text, "(exit status 9)") || !strings.Contains(text, "out of memory, with [redacted]") {
			t.Errorf("got %v: %s", err, text)
		}
	}
}

// lockedWriter takes notes from several goroutines, as a terminal does.
type lockedWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *lockedWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(p)
}
