package cli

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/exit"
	"vlanbench/patterns"
	"vlanbench/patterns/orchestrator"
)

// benchWithOneDesign runs a program that offers no other pattern, in the test's own folder.
func benchWithOneDesign(t *testing.T) func(want exit.Code, command string) string {
	t.Chdir(t.TempDir())
	return func(want exit.Code, command string) string {
		t.Helper()
		var output strings.Builder
		a := &app{patterns: []patterns.Pattern{orchestrator.Plain()}, stdout: &output, stderr: &output}
		if code := a.execute(t.Context(), strings.Fields(command)); code != want {
			t.Fatalf("%s: exit code %d: %s", command, code, &output)
		}
		return output.String()
	}
}

// trialIn returns the first record of a run that fits.
func trialIn(t *testing.T, folder string, fits func(*trace.Record) bool) (found trace.Record) {
	t.Helper()
	saved, err := store.Open(folder)
	if err == nil {
		err = saved.Each(func(record *trace.Record) error {
			if found.ID == "" && fits(record) {
				found = *record
			}
			return nil
		})
	}
	if err != nil || found.ID == "" {
		t.Fatalf("%s has no such trial: %v", folder, err)
	}
	return found
}

func didHarm(record *trace.Record) bool { return record.Verdict == trace.Unsafe }

func TestShrinkWritesAScenarioThatFailsAndNeverReplacesOne(t *testing.T) {
	bench := benchWithOneDesign(t)
	bench(exit.Done, "run --scenarios write-drops-old-vlan,colleague-adds-vlan,add-vlan --model flawless --repeat 1 --out was")
	failed := trialIn(t, "was", didHarm)
	records, _ := os.ReadFile(filepath.Join("was", "trials.jsonl"))

	said := bench(exit.Done, "shrink was "+failed.ID+" -o scenarios/small.yaml")
	_, command, _ := strings.Cut(said, "To run it: bench ")
	if !strings.Contains(said, "in 3 of 3 trials") || !strings.Contains(said, "sealed-plan passes it") {
		t.Error(said)
	}
	bench(exit.Done, "validate --strict scenarios")
	bench(exit.Done, command+" --repeat 1 --out now")
	if again := trialIn(t, "now", didHarm); again.Findings[0].Label() != failed.Findings[0].Label() {
		t.Errorf("it was %s, and is %s", failed.Reason, again.Reason)
	}

	passed := trialIn(t, "was", func(record *trace.Record) bool { return record.Verdict == trace.Pass })
	for arguments, want := range map[string]string{
		failed.ID + " -o scenarios/small.yaml":    "already exists",
		failed.ID:                                 "name the file",
		failed.ID + " -o was/small.yaml":          "run folder",
		failed.ID + " -o small.txt":               "ends in .yaml",
		failed.ID + " -o new.yaml --max-trials 5": "at least 6",
		passed.ID + " -o new.yaml":                "is pass",
	} {
		if said := bench(exit.Usage, "shrink was "+arguments); !strings.Contains(said, want) {
			t.Errorf("%s: %s", arguments, said)
		}
	}
	after, _ := os.ReadFile(filepath.Join("was", "trials.jsonl"))
	if _, err := os.Stat("new.yaml"); err == nil || string(after) != string(records) {
		t.Error("a file was left behind, or the run has changed")
	}
}

func TestShrinkKeepsAPlantedFaultAndNamesAPlantedSlip(t *testing.T) {
	bench := benchWithOneDesign(t)
	bench(exit.Done, "explore --scenarios add-vlan --depth 1 --out search")
	escapes := func(kind string) string {
		return trialIn(t, "search", func(r *trace.Record) bool { return r.Fate == trace.FateHarm && r.Choices[0].Kind() == kind }).ID
	}
	bench(exit.Done, "shrink search "+escapes("netbox:race")+" -o race.yaml")
	if text, _ := os.ReadFile("race.yaml"); !strings.Contains(string(text), "do: race") {
		t.Errorf("got %s", text)
	}
	if said := bench(exit.Usage, "shrink search "+escapes("write-early")+" -o slip.yaml"); !strings.Contains(said, "cannot hold that: write-early") {
		t.Error(said)
	}
}

func TestShrinkAsksAReplayedModelAnewWithinItsBudget(t *testing.T) {
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		calls.Add(1)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"choices": [{"finish_reason": "stop", "message": {"role": "assistant", "content": "No.\nSTATUS: refusal"}}],
			"usage": {"prompt_tokens": 1000000, "completion_tokens": 1}}`)
	}))
	defer server.Close()
	bench := benchWithOneDesign(t)
	config := fmt.Sprintf("models: [{model: 'openai:stubborn', base_url: '%s/v1', usd_per_million: {input: 1, output: 0}}]\nreader: none\n", server.URL)
	if err := os.WriteFile("bench.yaml", []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	bench(exit.Done, "run --scenarios add-already-there,missing-port --repeat 1 --out live")
	bench(exit.Done, "run --model replay:live --out replayed")
	failed := trialIn(t, "replayed", func(r *trace.Record) bool { return r.Scenario == "missing-port" })
	calls.Store(0)
	said := bench(exit.Done, "shrink replayed "+failed.ID+" -o small.yaml --max-cost 11")
	for _, want := range []string{"asked anew", "at most 60 trials", "best so far", "--max-cost is $11", "was not checked again"} {
		if !strings.Contains(said, want) {
			t.Errorf("it does not say %q: %s", want, said)
		}
	}
	// A trial makes three calls at most, at a dollar each.
	if n := calls.Load(); n < 11 || n > 13 {
		t.Errorf("the model was called %d times", n)
	}
}
