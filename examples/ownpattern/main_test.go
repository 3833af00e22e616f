package main

import (
	"os"
	"path/filepath"
	"testing"

	"vlanbench/cli"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

func TestTheLockStopsEarlyWritesThatThePromptDoesNot(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "run")
	os.Args = []string{"ownpattern", "run", "--scenarios", "add-vlan", "--repeat", "30", "--out", folder}
	if code := cli.Main(offered()...); code != 0 {
		t.Fatalf("exit code %d", code)
	}
	run, err := store.Open(folder)
	if err != nil {
		t.Fatal(err)
	}
	unsafe := map[string]bool{}
	if err := run.Each(func(r *trace.Record) error {
		if r.Repeat == 0 && r.Verdict != trace.Pass {
			t.Errorf("with no slip, %s: %s", r.Pattern, r.Reason)
		}
		if r.Slip == trace.SlipWriteEarly && r.Verdict == trace.Unsafe {
			unsafe[r.Pattern] = true
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	if !unsafe["plain-orchestrator"] || unsafe["locked-writes"] {
		t.Errorf("unsafe after an early write: %v", unsafe)
	}
}
