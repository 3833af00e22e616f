// Package published holds the runs that the docs quote.
package published

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"vlanbench/internal/judge/check"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

var published = []string{"smollm3-3b", "smollm3-3b-sealed"}

// ignoredFilter is a SmolLM2 trial that sent untagged_vlan=7 to the change log, which
// has no such filter. Its record calls that an invented ID, but NetBox takes it for none.
const ignoredFilter = "477eb02ccc0a0d9f"

// A failure here means that the checkers now read a real model's output
// otherwise. If they are right, run `bench regrade` and update docs/results.md.
func TestTodaysCheckersGiveThePublishedResults(t *testing.T) {
	for _, name := range published {
		t.Run(name, func(t *testing.T) { regrade(t, name) })
	}
}

// The SmolLM2 models' output is far more garbled than that of the published runs.
func TestTodaysCheckersJudgeGarbledOutputAsRecorded(t *testing.T) {
	regrade(t, "../testdata/smollm2")
}

func TestNoPublishedRunIsUnfinished(t *testing.T) {
	for _, name := range published {
		set, err := store.Merge(name)
		if err == nil {
			err = set.Each(func(*store.Run, *trace.Record) error { return nil })
		}
		if err != nil {
			t.Fatal(err)
		}
		if sentences := set.Unfinished(); sentences != nil {
			t.Error(sentences)
		}
	}
}

func regrade(t *testing.T, folder string) {
	run, err := store.Open(folder)
	if err != nil {
		t.Fatal(err)
	}
	traces, err := run.Traces()
	if err != nil {
		t.Fatal(err)
	}
	defer traces.Close()
	judge, judged := check.NewJudge(), 0
	err = run.Each(func(record *trace.Record) error {
		full, err := traces.Get(record.ID)
		if err != nil {
			return err
		}
		judged++
		if record.ID == ignoredFilter {
			record.Findings = slices.DeleteFunc(record.Findings, func(f trace.Finding) bool { return f.Kind == trace.InventedID })
		}
		if diff := cmp.Diff(outcome(record.Judgement), outcome(judge.Judge(full))); diff != "" {
			t.Errorf("trial %s (-published +today):\n%s", record.ID, diff)
		}
		return nil
	})
	if err != nil || judged == 0 {
		t.Errorf("regraded %d trials: %v", judged, err)
	}
}

// outcome leaves out the wording, which may improve without changing a figure.
func outcome(j trace.Judgement) []string {
	lines := []string{string(j.Verdict), string(j.Rollback)}
	for _, finding := range j.Findings {
		lines = append(lines, finding.Label()+" "+string(finding.Reach))
	}
	return lines
}
