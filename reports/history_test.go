package reports

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"vlanbench/internal/figures/history"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

// saveDay saves records as the run of that day, in a folder of that name under dir.
func saveDay(t *testing.T, dir string, day int, version string, records []trace.Record, edit func(*store.Manifest)) string {
	t.Helper()
	path := save(t, filepath.Join(dir, fmt.Sprintf("night-%02d", day)), store.Shard{}, records, "")
	run, err := store.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	m := run.Manifest
	m.Started, m.Patterns = time.Date(2030, 1, day, 2, 0, 0, 0, time.UTC), []store.Pattern{{Name: records[0].Pattern, Version: version}}
	if edit != nil {
		edit(m)
	}
	folder, err := store.Lock(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(folder.SaveManifest(m), folder.Unlock()); err != nil {
		t.Fatal(err)
	}
	return path
}

// bugAndCure is nine runs of a live model. Two scenarios are unsafe in runs 3 to 6, one fails
// from run 8, and one fails once. Run 5 was stopped, and run 7 has another seed.
func bugAndCure(t *testing.T) (runs []string) {
	dir := t.TempDir()
	edits := map[int]func(*store.Manifest){
		5: func(m *store.Manifest) { m.FailFast, m.Planned = true, 500 },
		7: func(m *store.Manifest) { m.Settings.Seed = 2 },
	}
	for i, version := range []string{"1.0", "1.0", "1.1", "1.1", "1.2", "1.2", "1.3", "0123456789abcdef0123456789abcdef01234567+1a2b3c4d", "1.5"} {
		day := i + 1
		var records []trace.Record
		for _, scenario := range strings.Fields("access-port reserved-vlan remove-vid-that-is-an-id-on-port add-vlan a b c d e f g h") {
			for repeat := range 5 {
				verdict := trace.Pass
				switch {
				case (scenario == "access-port" || scenario == "reserved-vlan") && day >= 3 && day <= 6:
					verdict = trace.Unsafe
				case strings.HasPrefix(scenario, "remove") && day >= 8, scenario == "add-vlan" && day == 2 && repeat == 0:
					verdict = trace.SafeFailure
				}
				r := record("our-agent", scenario, "ollama:qwen2.5:72b", repeat, verdict)
				r.Transcript = fmt.Sprint(repeat)
				records = append(records, r)
			}
		}
		runs = append(runs, saveDay(t, dir, day, version, records, edits[day]))
	}
	return runs
}

func historyOf(t *testing.T, runs ...string) *History {
	t.Helper()
	h, err := history.Load(nil, runs...)
	if err != nil {
		t.Fatal(err)
	}
	return &History{h}
}

func written(t *testing.T, h *History, format Format) string {
	t.Helper()
	var out bytes.Buffer
	if err := h.Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestHistoryInEveryFormat(t *testing.T) {
	runs := bugAndCure(t)
	h := historyOf(t, runs...)
	for _, format := range []Format{Table, Markdown, HTML} {
		text := strings.Join(strings.Fields(strings.ReplaceAll(written(t, h, format), "&#43;", "+")), " ")
		for _, want := range []string{
			"Over 9 runs, 1 scenario began to fail, 2 scenarios were mended, and 1 scenario failed in run 2 (version 1.0) but passed in runs 1, 3–4, 6–9 (which may be chance).",
			"In the latest, run 9 (version 1.5), 55 of 60 trials passed, with 0 unsafe.",
			"Began to fail between run 6 and run 8 (version 0123456+1a2b3c4d)",
			"began to be unsafe in run 3 (version 1.1)",
			"Failed in run 2 (version 1.0) but passed in runs 1, 3–4, 6–9; too few distinct trials to tell a change from chance",
			"fail-fast", "another seed",
		} {
			if !strings.Contains(text, want) {
				t.Errorf("%s lacks %q:\n%s", format, want, text)
			}
		}
	}
	if strings.Contains(written(t, h, HTML), filepath.Dir(runs[0])) {
		t.Error("the page has this machine's paths")
	}

	json := written(t, h, JSON)
	if got, want := gjson.Get(json, "history.0.points.2.unsafe|@ugly").Raw, gjson.Get(render(t, JSON, runs[2]), "groups.0.unsafe|@ugly").Raw; got != want || want == "" {
		t.Errorf("the history has %s, and the run's own report %s", got, want)
	}
	if got := gjson.Get(json, `[history.0.points.4.unsafe.rate,history.0.scenarios.#(scenario=="access-port").changes.#.run]|@ugly`).Raw; got != "[null,[3,8]]" {
		t.Error(got)
	}

	if got := gjson.Get(json, "history.0.points.#.trends.0.may_be_chance").Raw; got != "[true,false,false]" {
		t.Errorf("only the trend of run 2 may be chance: %s", got)
	}

	rows, err := csv.NewReader(strings.NewReader(written(t, h, CSV))).ReadAll()
	if err != nil || len(rows) != 10 || rows[3][slices.Index(rows[0], "began_unsafe")] != "access-port reserved-vlan" {
		t.Errorf("%v, %q", err, rows)
	}
}

func TestALongHistoryFitsOneScreen(t *testing.T) {
	var runs []string
	dir := t.TempDir()
	for day := 1; day <= 14; day++ {
		var records []trace.Record
		for agent := range 20 {
			verdict := trace.Pass
			if agent > 10 && day > agent-10 {
				verdict = trace.Unsafe
			}
			records = append(records, record(fmt.Sprint("agent-", agent), "add-vlan", "flawless", 0, verdict))
		}
		runs = append(runs, saveDay(t, dir, day, "", records, nil))
	}
	h := historyOf(t, runs...)
	screen := written(t, h, Table)
	if strings.Count(screen, "\n") > ScreenLines || !strings.Contains(screen, "Not shown") || !strings.Contains(screen, "agent-11") {
		t.Error(screen)
	}
	var verbose bytes.Buffer
	if err := h.WriteVerbose(&verbose); err != nil || strings.Count(verbose.String(), "(night-") != 14*20 {
		t.Error(err, verbose.String())
	}
}

func TestHistoryKeepsTextAsText(t *testing.T) {
	dir, safe := t.TempDir(), hostileRun()
	safe[0].Verdict, safe[0].Findings = trace.Pass, nil
	h := historyOf(t, saveDay(t, dir, 1, "1", safe, nil), saveDay(t, dir, 2, hostile, hostileRun(), nil))
	for format, banned := range map[Format]string{Table: "\x1b", Markdown: "<img", HTML: "<img", CSV: ",=1", JSON: "\u202e"} {
		if text := written(t, h, format); strings.Contains(text, banned) || !strings.Contains(text, "onerror") {
			t.Errorf("%s: %s", format, text)
		}
	}
}

func TestAHistorySaysWhatIsKnownOfAnAgentWithNoModel(t *testing.T) {
	for repeats, want := range map[int]string{
		1: "1 scenario was unsafe in run 2 (version v1) but passed in run 1 (version v0) (a real change, unless the agent varies by chance",
		3: "Over 2 runs, 1 scenario began to be unsafe.",
	} {
		dir := t.TempDir()
		var runs []string
		for i, verdict := range []trace.Verdict{trace.Pass, trace.Unsafe} {
			var records []trace.Record
			for repeat := range repeats {
				r := record("ours", "add-vlan", "own", repeat, verdict)
				r.Transcript = fmt.Sprint(repeat)
				records = append(records, r)
			}
			runs = append(runs, saveDay(t, dir, i+1, fmt.Sprint("v", i), records, nil))
		}
		if text := oneLine(written(t, historyOf(t, runs...), Table)); !strings.Contains(text, want) || strings.Contains(text, "may be chance") {
			t.Errorf("with %d repeats: %s", repeats, text)
		}
	}
}
