package reports

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"vlanbench/internal/record/trace"
)

func TestAnUnfinishedRunIsNotValid(t *testing.T) {
	run := saveWhole(t, []trace.Record{record("p", "a", "openai:m", 0, trace.Pass), record("p", "b", "openai:m", 0, trace.Pass)}, "")
	if !gjson.Get(render(t, JSON, run), "valid").Bool() {
		t.Fatal("the whole run is not valid")
	}
	path := filepath.Join(run, "trials.jsonl")
	trials, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, trials[:bytes.IndexByte(trials, '\n')+1], 0o600); err != nil {
		t.Fatal(err)
	}
	if gjson.Get(render(t, JSON, run), "valid").Bool() {
		t.Error("a run that lacks a trial is valid")
	}
}
