package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"vlanbench/internal/record/trace"
)

const bareLines = `{"pattern":"Zürich","scenario":"s","model":"sim:0.1","repeat":0,"verdict":"pass"}
{"pattern":"p","scenario":"s","model":"m","repeat":1,"verdict":"unsafe"}
`

func readBare(t *testing.T, content string) (records []*trace.Record, err error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "mine.jsonl")
	check(t, os.WriteFile(path, []byte(content), 0o666))
	err = must(Open(path)).Each(func(record *trace.Record) error {
		records = append(records, record)
		return nil
	})
	return records, err
}

func TestABareFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	want := must(readBare(t, bareLines))
	if len(want) != 2 || want[0].ID != want[0].TrialID() || !want[0].Simulated || want[1].Simulated {
		t.Fatalf("read %+v", want)
	}
	for name, content := range map[string]string{
		"BOM":           "\ufeff" + bareLines,
		"UTF-16":        must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(bareLines)),
		"CRLF":          strings.ReplaceAll(bareLines, "\n", "\r\n"),
		"blank lines":   "\n" + strings.ReplaceAll(bareLines, "\n", " \n\n"),
		"no final feed": strings.TrimSpace(bareLines),
	} {
		if diff := cmp.Diff(want, must(readBare(t, content))); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestABadLineIsNamedWithItsCause(t *testing.T) {
	for line, cause := range map[string]string{
		`{"scenario":"s","model":"m","repeat":0,"verdict":"pass"}`:                 `no "pattern"`,
		`{"pattern":"p","model":"m","repeat":0,"verdict":"pass"}`:                  `no "scenario"`,
		`{"pattern":"p","scenario":"s","repeat":0,"verdict":"pass"}`:               `no "model"`,
		`{"pattern":"p","scenario":"s","model":"m","verdict":"pass"}`:              `no "repeat"`,
		`{"pattern":"p","scenario":"s","model":"m","repeat":"1","verdict":"pass"}`: `"repeat" has a value of the wrong type`,
		`{"pattern":"p","scenario":"s","model":"m","repeat":0,"verdict":"ok"}`:     `"verdict" is "ok"`,
		`{"pattern":"p","scen`: "ends before",
		`[1]`:                  "one JSON object",
		`pattern,scenario`:     "not JSON",
	} {
		_, err := readBare(t, bareLines+line)
		wantError(t, err, "mine.jsonl:3: ", cause)
	}
}

// Whatever a folder holds, reading it ends in records or an error, and a trace
// that is found is the one that was asked for.
func FuzzRunFolder(f *testing.F) {
	dir := writeRun(f, sampleManifest(), 0, 1)
	read := func(name string) []byte { return must(os.ReadFile(filepath.Join(dir, name))) }
	f.Add(read(manifestFile), read(recordsFile), read(tracesFile))
	f.Add([]byte(`{"format":1,"shard":{"index":2,"count":3}}`), []byte(bareLines), read(tracesFile)[:40])
	f.Add([]byte(`{"format":1}`), read(recordsFile), []byte("\x50\x2a\x4d\x18\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, manifest, records, packed []byte) {
		dir := t.TempDir()
		for name, data := range map[string][]byte{manifestFile: manifest, recordsFile: records, tracesFile: packed} {
			check(t, os.WriteFile(filepath.Join(dir, name), data, 0o666))
		}
		set, err := Merge(dir)
		if err != nil {
			return
		}
		traces, err := set.Runs[0].Traces()
		if err != nil {
			return
		}
		defer traces.Close()
		_ = set.Each(func(_ *Run, record *trace.Record) error {
			if found, err := traces.Get(record.ID); err == nil && (found.ID != record.ID || found.Script == nil) {
				t.Errorf("asked for %s and got %+v", record.ID, found)
			}
			return nil
		})
		if len(set.Missing()) > MaxShards {
			t.Error("more shards are missing than there can be")
		}
	})
}
