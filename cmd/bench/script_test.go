package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

// TestMain puts this program on the PATH, as bench.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"bench": main})
}

// TestScripts runs the cases in testdata/script. Each has a model's server at $MODEL_URL.
func TestScripts(t *testing.T) {
	samples, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			server := newModelServer(nil)
			env.Defer(server.Close)
			env.Setenv("MODEL_URL", server.URL+"/v1")
			env.Setenv("MODEL_HOST", server.Listener.Addr().String())
			env.Setenv("SAMPLES", samples)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "trial": trialID, "same-records": sameRecords, "edit": editFile,
		},
	})
}

// exits CODE PROGRAM ARG… runs a program that must end with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = failure.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// trial RUN VERDICT sets $TRIAL to the lowest ID of a trial with that verdict.
func trialID(ts *testscript.TestScript, _ bool, args []string) {
	records, err := recordsOf(ts.MkAbs(args[0]))
	ts.Check(err)
	for _, record := range records {
		if record.Verdict == trace.Verdict(args[1]) {
			ts.Setenv("TRIAL", record.ID)
			return
		}
	}
	ts.Fatalf("no trial is %s", args[1])
}

// same-records RUN RUN… compares the first run with all the others together.
func sameRecords(ts *testscript.TestScript, differ bool, args []string) {
	for i := range args {
		args[i] = ts.MkAbs(args[i])
	}
	diff, err := diffRecords(args[0], args[1:]...)
	ts.Check(err)
	if (diff != "") != differ {
		ts.Fatalf("the records differ by %q", diff)
	}
}

// edit FILE OLD NEW replaces the first OLD.
func editFile(ts *testscript.TestScript, _ bool, args []string) {
	before, after, found := strings.Cut(ts.ReadFile(args[0]), args[1])
	if !found {
		ts.Fatalf("%s has no %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+args[2]+after), 0o666))
}

// recordsOf merges and settles runs, sorted by ID and without the time that they took.
func recordsOf(runs ...string) (records []trace.Record, err error) {
	set, err := store.Merge(runs...)
	if err != nil {
		return nil, err
	}
	if _, err := set.Settle(nil); err != nil {
		return nil, err
	}
	err = set.Each(func(_ *store.Run, record *trace.Record) error {
		record.Usage.Seconds, record.Pace = 0, trace.Pace{}
		records = append(records, *record)
		return nil
	})
	slices.SortFunc(records, func(a, b trace.Record) int { return strings.Compare(a.ID, b.ID) })
	return records, err
}

func diffRecords(whole string, parts ...string) (string, error) {
	want, err := recordsOf(whole)
	if err != nil {
		return "", err
	}
	got, err := recordsOf(parts...)
	return cmp.Diff(want, got), err
}
