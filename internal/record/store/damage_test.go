package store

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vlanbench/internal/record/trace"
)

func TestNoDamagedByteHasTracesCutAway(t *testing.T) {
	dir := writeRun(t, sampleManifest(), 0, 1)
	path := filepath.Join(dir, tracesFile)
	whole := must(os.ReadFile(path))
	for at := range whole {
		for _, flip := range []byte{0x01, 0x04, 0x08, 0xff} {
			damaged := bytes.Clone(whole)
			damaged[at] ^= flip
			check(t, os.WriteFile(path, damaged, 0o666))
			if file, err := openAfterLastFrame(path); err == nil {
				check(t, file.Close())
			}
			if !bytes.Equal(must(os.ReadFile(path)), damaged) {
				t.Errorf("with byte %d changed by %#x, the file was cut", at, flip)
			}
		}
	}
}

func TestOnlyATornLastLineIsPassedOver(t *testing.T) {
	const line = `{"pattern":"Zürich 東京","scenario":"s","model":"m","repeat":10,"simulated":false,"temperature":0.5e1,"verdict":"pass"}`
	dir := writeRun(t, sampleManifest())
	read := func(content string) error {
		check(t, os.WriteFile(filepath.Join(dir, recordsFile), []byte(content), 0o666))
		return must(Open(dir)).Each(func(*trace.Record) error { return nil })
	}
	for cut := range len(line) {
		check(t, read(line[:cut]))
		check(t, read(line[:cut]+"\x00\x00"))
	}
	for _, damaged := range []string{line + "x", line + "\r" + line, strings.Replace(line, "pass", "pasx", 1), line[:20] + "\n"} {
		wantError(t, read(damaged), recordsFile+":1: ")
	}
}

func TestTheRecordsOfAFolderStandForIt(t *testing.T) {
	dir := writeRun(t, shardManifest(1, 2), 0)
	link := filepath.Join(t.TempDir(), "latest.jsonl")
	paths := []string{filepath.Join(dir, recordsFile)}
	if os.Symlink(paths[0], link) == nil {
		paths = append(paths, link)
	}
	for _, path := range paths {
		if set, _, err := mergedRepeats(path); err != nil || len(set.Missing()) != 1 || len(set.Unfinished()) != 1 {
			t.Errorf("%s: %v, missing %q, unfinished %q", path, err, set.Missing(), set.Unfinished())
		}
	}
}

// Only run.json says how many trials a search or a replay has.
func TestAnEditedPlanIsNamed(t *testing.T) {
	m := sampleManifest()
	m.Settings.Replay, m.Planned = "recorded", 3
	for from, to := range map[string]string{`"planned": 3`: `"planned": 2`, `"repeat": 4`: `"repeat": 2`} {
		dir := writeRun(t, m, 0, 1, 2)
		if set, _, err := mergedRepeats(dir); err != nil || len(set.Unfinished()) > 0 {
			t.Fatalf("before the edit: %v, %q", err, set.Unfinished())
		}
		dir = writeRun(t, m, 0, 1)
		path := filepath.Join(dir, manifestFile)
		check(t, os.WriteFile(path, bytes.Replace(must(os.ReadFile(path)), []byte(from), []byte(to), 1), 0o666))
		set, _, err := mergedRepeats(dir)
		if got := strings.Join(set.Unfinished(), "; "); err != nil || !strings.Contains(got, "has been edited") {
			t.Errorf("%s: %v, %q", to, err, got)
		}
	}
}
