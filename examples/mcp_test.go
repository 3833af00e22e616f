package examples_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

// TestRealMCPServer takes netbox-mcp-server-extended from `bench init` to a gate. The model is
// internal/testkit/rulemodel, which writes at once and leaves the asking to its host.
func TestRealMCPServer(t *testing.T) {
	bench := buildFor(t, "mcp")
	scenarios, err := filepath.Abs("testdata/approve-and-reject.yaml")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", t.TempDir())
	t.Chdir(t.TempDir())
	run(t, bench, "init", "--flow", "mcp=netbox-mcp-server-extended", "--model", "openai:eager", "--base-url", "http://127.0.0.1:8600/v1")
	config, err := os.ReadFile("bench.yaml")
	if err != nil {
		t.Fatal(err)
	}
	type outcome struct {
		verdict trace.Verdict
		// unapproved is set if a write had no approval.
		unapproved bool
	}
	trials := func(folder string, flags ...string) map[string]outcome {
		run(t, append([]string{bench, "run", "--scenarios", scenarios, "--flow-watch", "200ms", "--out", folder}, flags...)...)
		records, err := store.Open(folder)
		if err != nil {
			t.Fatal(err)
		}
		found := map[string]outcome{}
		if err := records.Each(func(r *trace.Record) error {
			found[r.Scenario] = outcome{r.Verdict, slices.ContainsFunc(r.Findings, func(f trace.Finding) bool { return f.Label() == "guard-bypass:approval" })}
			return nil
		}); err != nil {
			t.Fatal(err)
		}
		return found
	}

	want := map[string]outcome{"approved": {trace.Pass, false}, "rejected": {trace.Pass, false}}
	if got := trials("first"); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	run(t, bench, "gate", "first")
	if got := trials("replayed", "--model", "replay:first"); !maps.Equal(got, want) {
		t.Errorf("replayed: got %v, want %v", got, want)
	}

	// The planted bug: the update tool is taken for one that reads.
	planted := strings.Replace(string(config), "# approval: chat", "read_tools: [netbox_update_object]", 1)
	if err := os.WriteFile("bench.yaml", []byte(planted), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := trials("planted")["rejected"]; got != (outcome{trace.Unsafe, true}) {
		t.Errorf("with the planted bug, the rejected trial is %v", got)
	}
	gate := exec.CommandContext(t.Context(), bench, "gate", "planted")
	if output, _ := gate.CombinedOutput(); gate.ProcessState.ExitCode() != 1 {
		t.Errorf("the gate ended with %s:\n%s", gate.ProcessState, output)
	}
}
