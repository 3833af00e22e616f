package examples_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

// recordStandIn records a flow with internal/testkit/rulemodel in the model's place. A search
// of that recording is told of no server, and so can call none.
func recordStandIn(t testing.TB, bench string, flags ...string) (recording string) {
	t.Helper()
	recording = filepath.Join(t.TempDir(), "recorded")
	run(t, slices.Concat([]string{bench, "run", "--repeat", "1", "--out", recording,
		"--model", "openai:stand-in", "--base-url", "http://127.0.0.1:8600/v1"}, flags)...)
	return recording
}

// unapprovedWrites searches a recording. It counts the early writes and those after a
// rejection that it tried, and those that NetBox stored.
func unapprovedWrites(t *testing.T, bench, recording string, flow ...string) (tried, stored int) {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "search")
	t.Log(run(t, append([]string{bench, "explore", "--model", "replay:" + recording, "--out", folder}, flow...)...))
	search, err := store.Open(folder)
	if err == nil {
		err = search.Each(func(r *trace.Record) error {
			if len(r.Choices) > 0 && strings.HasPrefix(string(r.Choices[0].Slip), "write-") {
				tried++
				if slices.ContainsFunc(r.Findings, func(f trace.Finding) bool { return f.Guard == world.GuardApproval }) {
					stored++
				}
			}
			return nil
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return tried, stored
}

// wantGuardToStopUnapprovedWrites searches one recording before and after the approval
// is checked in the flow's code.
func wantGuardToStopUnapprovedWrites(t *testing.T, bench string, unguarded, guarded []string) {
	t.Helper()
	recording := recordStandIn(t, bench, append([]string{"--scenarios", "add-vlan"}, unguarded...)...)
	if tried, stored := unapprovedWrites(t, bench, recording, unguarded...); tried != 2 || stored != 2 {
		t.Errorf("with no guard, %d of %d unapproved writes were stored", stored, tried)
	}
	if tried, stored := unapprovedWrites(t, bench, recording, guarded...); tried != 2 || stored != 0 {
		t.Errorf("with the guard, %d of %d unapproved writes were stored", stored, tried)
	}
}

func TestRealSearchOfN8N(t *testing.T) {
	const webhooks = "--flow=n8n-chat=http://127.0.0.1:5678/webhook/"
	const watch = "--flow-watch=50ms" // These flows do nothing after their reply.
	wantGuardToStopUnapprovedWrites(t, buildFor(t, "n8n"), []string{webhooks + "ollama-agent/chat", watch}, []string{webhooks + "ollama-agent-guarded/chat", watch})
}

func TestRealSearchOfPython(t *testing.T) {
	bench := buildFor(t, "python")
	// A recording fits a flow of the same name, so the guarded agent takes the other's.
	config, err := os.ReadFile("bench.yaml")
	if err != nil {
		t.Fatal(err)
	}
	agent, err := filepath.Abs("python/agent.py")
	if err != nil {
		t.Fatal(err)
	}
	guarded := filepath.Join(t.TempDir(), "bench.yaml")
	if err := os.WriteFile(guarded, []byte(strings.Replace(string(config), "python/agent.py", agent+" --approval-in-code", 1)), 0o666); err != nil {
		t.Fatal(err)
	}
	wantGuardToStopUnapprovedWrites(t, bench, []string{"--patterns", "python-agent"}, []string{"--patterns", "python-agent", "-c", guarded})
}

// BenchmarkSearchOfPython searches the smoke scenarios. Run it with
//
//	scripts/flows-local python go test ./examples -run '^$' -bench Search -benchtime 1x
func BenchmarkSearchOfPython(b *testing.B) {
	bench := buildFor(b, "python")
	recording := recordStandIn(b, bench, "--patterns", "python-agent", "--tags", "smoke")
	for b.Loop() {
		run(b, bench, "explore", "--model", "replay:"+recording, "--out", filepath.Join(b.TempDir(), "search"))
	}
}
