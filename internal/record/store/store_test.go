package store

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/failure"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func sampleManifest() *Manifest {
	return &Manifest{
		Format:    Format,
		NetBox:    NetBox{Target: "fake"},
		Settings:  Settings{Seed: 1, Vary: VaryAll, Approver: Attentive},
		Patterns:  []Pattern{{Name: "p", Digest: "d", Prompts: map[string]string{"planner": "a"}}},
		Scenarios: []Scenario{{Name: "s", Digest: "d"}},
		Models:    []Model{{Name: "openai:m"}},
		Matrices:  []Matrix{{Patterns: []string{"p"}, Scenarios: []string{"s"}, Models: []string{"openai:m"}, Repeat: 4}},
	}
}

func sampleTrial(repeat int) (*trace.Record, *trace.Trace) {
	key := trace.Key{Pattern: "p", Scenario: "s", Model: "openai:m", Repeat: repeat}
	return &trace.Record{ID: key.TrialID(), Key: key, Judgement: trace.Judgement{Verdict: trace.Pass}},
		&trace.Trace{ID: key.TrialID(), Key: key, Script: &trace.Script{About: fmt.Sprintf("<line\n%d>", repeat)}}
}

// writeRun makes a folder with these repeats of the sample trial.
func writeRun(t testing.TB, m *Manifest, repeats ...int) string {
	t.Helper()
	folder := must(Lock(t.TempDir()))
	check(t, folder.SaveManifest(m))
	appendTrials(t, folder, repeats...)
	check(t, folder.Unlock())
	return folder.Path
}

func lockForTest(t *testing.T, dir string) *Folder {
	t.Helper()
	folder := must(Lock(dir))
	t.Cleanup(func() { check(t, folder.Unlock()) })
	return folder
}

func appendTrials(t testing.TB, folder *Folder, repeats ...int) {
	t.Helper()
	w := must(folder.Append())
	for _, repeat := range repeats {
		check(t, w.Add(sampleTrial(repeat)))
	}
	check(t, w.Close())
}

// repeatsIn lists the folder's trials, each of which must have its own trace.
func repeatsIn(t *testing.T, dir string) (repeats []int) {
	t.Helper()
	run := must(Open(dir))
	traces := must(run.Traces())
	defer traces.Close()
	check(t, run.Each(func(record *trace.Record) error {
		_, want := sampleTrial(record.Repeat)
		got, err := traces.Get(record.ID)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("trace of repeat %d: %s", record.Repeat, diff)
		}
		repeats = append(repeats, record.Repeat)
		return err
	}))
	slices.Sort(repeats)
	return repeats
}

func TestParallelWritersLoseNothing(t *testing.T) {
	folder := lockForTest(t, writeRun(t, sampleManifest()))
	w := must(folder.Append())
	var workers sync.WaitGroup
	var want []int
	for repeat := range 200 {
		want = append(want, repeat)
		workers.Go(func() {
			record, full := sampleTrial(repeat)
			record.Simulated = repeat%10 != 0
			if err := w.Add(record, full); err != nil {
				t.Error(err)
			}
		})
	}
	workers.Wait()
	check(t, w.Close())
	if got := repeatsIn(t, folder.Path); !slices.Equal(got, want) {
		t.Errorf("the folder holds %v", got)
	}
}

func TestAPaidTrialIsSavedAtOnceOrWithinAMoment(t *testing.T) {
	dir := writeRun(t, sampleManifest())
	synctest.Test(t, func(t *testing.T) {
		w := must(lockForTest(t, dir).Append())
		defer w.Close()
		check(t, w.Add(sampleTrial(0)))
		if got := repeatsIn(t, dir); len(got) != 1 {
			t.Fatalf("after a trial alone the folder holds %v", got)
		}
		for round := 1; round <= 3; round++ {
			check(t, w.Add(sampleTrial(2*round-1)))
			check(t, w.Add(sampleTrial(2*round)))
			time.Sleep(paidBatchTime)
			synctest.Wait()
			if got := repeatsIn(t, dir); len(got) != 2*round+1 {
				t.Fatalf("after round %d the folder holds %v", round, got)
			}
		}
	})
}

func TestTracesAreAnOrdinaryZstdStream(t *testing.T) {
	packed := must(os.ReadFile(filepath.Join(writeRun(t, sampleManifest(), 0, 1, 2), tracesFile)))
	reader := must(zstd.NewReader(bytes.NewReader(packed)))
	defer reader.Close()
	if text := must(io.ReadAll(reader)); bytes.Count(text, []byte("\n")) != 3 || !bytes.HasPrefix(text, []byte(`{"id":`)) {
		t.Errorf("unpacked to %s", text)
	}
}

// A crash or a full disk can cut a trial's bytes anywhere, trace first.
func TestAWriteCutAnywhereCanBeResumed(t *testing.T) {
	before, after := writeRun(t, sampleManifest(), 0), writeRun(t, sampleManifest(), 0, 1)
	read := func(dir, name string) []byte { return must(os.ReadFile(filepath.Join(dir, name))) }
	traces, records := read(after, tracesFile), read(after, recordsFile)
	oldRecords := len(read(before, recordsFile))
	folder := lockForTest(t, before)
	for cut := len(read(before, tracesFile)); cut < len(traces)+len(records)-oldRecords; cut += 7 {
		check(t, os.WriteFile(filepath.Join(before, tracesFile), traces[:min(cut, len(traces))], 0o666))
		check(t, os.WriteFile(filepath.Join(before, recordsFile), records[:oldRecords+max(0, cut-len(traces))], 0o666))
		kept := repeatsIn(t, before)
		check(t, folder.Rewrite(func(*trace.Record) (Edit, error) { return Keep, nil }))
		appendTrials(t, folder, []int{0, 1, 2}[len(kept):]...)
		if got := repeatsIn(t, before); !slices.Equal(got, []int{0, 1, 2}) {
			t.Fatalf("cut at %d: the folder holds %v", cut, got)
		}
	}
}

func TestNothingFollowsAFailedWrite(t *testing.T) {
	folder := lockForTest(t, writeRun(t, sampleManifest(), 0))
	w := must(folder.Append())
	working := w.traces
	w.traces = must(os.Open(working.Name()))
	err := w.Add(sampleTrial(1))
	if failure.CauseOf(err) != failure.ServiceDown {
		t.Errorf("a failed write gave %v", err)
	}
	check(t, w.traces.Close())
	w.traces = working
	wantError(t, w.Add(sampleTrial(2)), "cannot save a trial")
	wantError(t, w.Close(), "cannot save a trial")
	if got := repeatsIn(t, folder.Path); !slices.Equal(got, []int{0}) {
		t.Errorf("the folder holds %v", got)
	}
}

func TestDamageInTheMiddleIsNamedAndNotCutAway(t *testing.T) {
	dir := writeRun(t, sampleManifest(), 0, 1)
	path := filepath.Join(dir, tracesFile)
	data := must(os.ReadFile(path))
	data[0]++
	check(t, os.WriteFile(path, data, 0o666))
	folder := lockForTest(t, dir)
	_, err := folder.Append()
	wantError(t, err, tracesFile, "damaged at byte 0")
	if !bytes.Equal(must(os.ReadFile(path)), data) {
		t.Error("the file was changed")
	}
}

func TestRewriteKeepsUnknownFieldsAndSurvivesFailure(t *testing.T) {
	folder := lockForTest(t, writeRun(t, sampleManifest()))
	path := filepath.Join(folder.Path, recordsFile)
	line := `{"pattern":"p","scenario":"s","model":"m","repeat":0,"verdict":"pass","later":1}` + "\n"
	check(t, os.WriteFile(path, []byte(line), 0o666))
	check(t, folder.Rewrite(func(*trace.Record) (Edit, error) { return Keep, nil }))
	wantError(t, folder.Rewrite(func(*trace.Record) (Edit, error) { return Drop, errors.New("halt") }), "halt")
	if got := string(must(os.ReadFile(path))); got != line {
		t.Errorf("the file holds %q", got)
	}
}

func TestOneWriterAndNoOverwriting(t *testing.T) {
	dir := writeRun(t, sampleManifest(), 0)
	first := must(Lock(dir))
	_, err := Lock(dir)
	wantError(t, err, "another process")
	check(t, first.Unlock())
	check(t, must(Lock(dir)).Unlock())

	wantError(t, CheckUnused(dir), "--resume")
	check(t, os.Remove(filepath.Join(dir, manifestFile)))
	wantError(t, CheckUnused(dir), "already holds a trials.jsonl")

	parent, now := t.TempDir(), time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)
	if a, b := must(NewDir(parent, now)), must(NewDir(parent, now)); a == b {
		t.Errorf("two runs of the same second share %s", a)
	}
}

func TestFindTakesAnUnambiguousPrefix(t *testing.T) {
	run := must(Open(writeRun(t, sampleManifest(), 0, 1, 2)))
	want, _ := sampleTrial(1)
	if got := must(run.Find(strings.ToUpper(want.ID[:6]))); got.ID != want.ID {
		t.Errorf("found %s, want %s", got.ID, want.ID)
	}
	_, err := run.Find("")
	wantError(t, err, "3 trials", "more of the ID")
	_, err = run.Find("xyz")
	wantError(t, err, `no trial "xyz"`)
}

func TestAFileOfARunIsNotTakenForItsRecords(t *testing.T) {
	_, err := Open(filepath.Join(writeRun(t, sampleManifest()), manifestFile))
	wantError(t, err, "give its folder")
}

func TestANewerFormatIsRefused(t *testing.T) {
	m := sampleManifest()
	m.Format = Format + 1
	_, err := Open(writeRun(t, m))
	wantError(t, err, "newer bench")
}

func BenchmarkEach(b *testing.B) {
	repeats := make([]int, 1000)
	run := must(Open(writeRun(b, sampleManifest(), repeats...)))
	for b.Loop() {
		check(b, run.Each(func(*trace.Record) error { return nil }))
	}
	b.ReportMetric(float64(b.N*len(repeats))/b.Elapsed().Seconds(), "records/s")
}
