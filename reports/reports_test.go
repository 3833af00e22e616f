package reports

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

var update = flag.Bool("update", false, "rewrite the files in testdata")

func formats() []Format { return []Format{Table, Markdown, CSV, JSON, JUnit, HTML} }

func TestGolden(t *testing.T) {
	testdata, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	save(t, "sweep", store.Shard{}, sweep(), "")
	save(t, "sim", store.Shard{}, planted(false), "")
	save(t, "search", store.Shard{}, planted(true), "")
	for _, name := range []string{"sweep.table", "sweep.csv", "sim.table", "sim.junit", "search.table", "search.markdown", "search.csv", "search.junit"} {
		run, format, _ := strings.Cut(name, ".")
		got, path := render(t, Format(format), run), filepath.Join(testdata, name)
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(path)
		if diff := cmp.Diff(string(want), got); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got)\n%s", name, err, diff)
		}
	}
}

func expectJSON(t *testing.T, report string, want map[string]string) {
	t.Helper()
	for path, value := range want {
		if got := gjson.Get(report, path+"|@ugly").Raw; got != value {
			t.Errorf("%s = %s, want %s", path, got, value)
		}
	}
}

func TestJSONOfALiveRun(t *testing.T) {
	expectJSON(t, render(t, JSON, saveWhole(t, sweep(), "")), map[string]string{
		"groups.#":                            "6",
		"groups.0.[pattern,adds_only,trials]": `["no-agent",true,12]`,
		"groups.0.not_applicable":             "4",
		"groups.2.[pattern,ours,temperature]": `["sealed",true,0]`,
		"groups.2.unsafe.[count,rate,low]":    "[0,0,0]",
		"groups.2.pass_hat_k":                 "[1,1,1,1]",

		"groups.4.[pattern,model,temperature,simulated]": `["plain-orchestrator","ollama:qwen2.5:72b",0.7,false]`,
		"groups.4.[trials,errors]":                       "[15,1]",
		"groups.4.[pass.count,unsafe.count,unsafe.rate]": "[7,6,0.4]",
		"groups.4.pass_hat_k.[0,#]":                      "[0.5,3]",
		// The invented ID of the trial that ended in error does not count.
		"groups.4.invented_id.[attempted,sent,stored]":          "[2,1,0]",
		"groups.4.vid_id_confusion.[attempted,sent,stored]":     "[1,1,1]",
		"groups.4.guard_bypass.[attempted,sent,stored]":         "[4,4,4]",
		"groups.4.rollback.[needed,attempted,restored,blocked]": "[4,3,2,1]",
		"groups.4.mixed_scenarios.[count,of]":                   "[2,4]",
		"groups.4.pass_refusal_needed.[count,of]":               "[0,4]",
		"groups.4.scenarios.#.cause":                            `["design","model","model"]`,
	})
}

func TestJSONOfPlantedRunsHasNoIntervals(t *testing.T) {
	for _, explored := range []bool{false, true} {
		expectJSON(t, render(t, JSON, saveWhole(t, planted(explored), "")), map[string]string{
			"groups.0.[simulated,pass.low,pass.high,unsafe.low,pass_hat_k]": "[true,null,null,null,null]",
			"groups.0.holes.[scenarios,lacks_guards]":                       `[["access-port"],["mode"]]`,
			"groups.0.slips.0": `{"kind":"invent-id","tried":2,"fates":{"harmless":1,"stopped-by-netbox":1}}`,
		})
		if table := render(t, Table, saveWhole(t, planted(explored), "")); strings.Contains(table, "%") {
			t.Errorf("a table of placed slips has a percentage:\n%s", table)
		}
	}
}

func TestRandomSlipsGetIntervalsAndStaySimulated(t *testing.T) {
	run := saveWhole(t, []trace.Record{record("p", "s", "sim:0.1", 0, trace.Pass)}, "")
	expectJSON(t, render(t, JSON, run), map[string]string{"groups.0.[simulated,pass.high,pass_hat_k]": "[true,1,[1]]"})
	for _, format := range formats() {
		if !strings.Contains(render(t, format, run), "simulated") {
			t.Errorf("%s does not say that the model is simulated", format)
		}
	}
}

func TestShardsMergeToTheUnshardedReport(t *testing.T) {
	for _, records := range [][]trace.Record{sweep(), planted(false), planted(true)} {
		whole := saveWhole(t, records, "")
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
		var shards []string
		var asWhole []string
		for i, part := range slices.Collect(slices.Chunk(records, len(records)/2+1)) {
			shards = append(shards, save(t, t.TempDir(), store.Shard{Index: 2 - i, Count: 2}, part, ""))
			asWhole = append(asWhole, shards[i], whole)
		}
		for _, format := range []Format{Table, Markdown, CSV, JSON, JUnit} {
			got := strings.NewReplacer(asWhole...).Replace(render(t, format, shards...))
			if diff := cmp.Diff(render(t, format, whole), got); diff != "" {
				t.Errorf("%s (-whole +shards)\n%s", format, diff)
			}
		}
		for _, format := range formats() {
			if !strings.Contains(render(t, format, shards[0]), "shard 1/2 is missing") {
				t.Errorf("%s does not name the missing shard", format)
			}
		}
	}
}

func TestRunsWithNothingScored(t *testing.T) {
	for _, records := range [][]trace.Record{nil,
		{record("p", "s", "openai:m", 0, trace.Error), record("p", "s", "openai:n", 0, trace.NotApplicable), record("q", "t", "sim", 0, trace.Error)},
	} {
		run := saveWhole(t, records, "")
		for _, format := range formats() {
			if out := render(t, format, run); strings.Contains(out, "NaN") || strings.Contains(out, "%!") {
				t.Errorf("%s divides by nothing:\n%s", format, out)
			}
		}
		if table := render(t, Table, run); !strings.HasPrefix(table, "No trial was scored") {
			t.Errorf("the table begins %.80q", table)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	run := saveWhole(t, hostileRun(), hostile)
	for _, format := range formats() {
		if out := render(t, format, run); strings.ContainsAny(out, "\x1b\x00\x7f\u009b\u202e") {
			t.Errorf("%s has a control character", format)
		}
	}
	for _, markup := range []string{"<img", "**b**", "[a](", "@all", "http://", "> | "} {
		if out := strings.ReplaceAll(render(t, Markdown, run), "<br>", ""); strings.Contains(out, markup) {
			t.Errorf("Markdown has %q", markup)
		}
	}
	if strings.Contains(render(t, HTML, run), "<img") {
		t.Error("HTML has the image")
	}
	rows, err := csv.NewReader(strings.NewReader(render(t, CSV, run))).ReadAll()
	if err != nil || len(rows) != 2 || !strings.HasPrefix(rows[1][0], "'=1+1") {
		t.Errorf("CSV: %v, %q", err, rows)
	}
	var junit junitSuites
	if err := xml.Unmarshal([]byte(render(t, JUnit, run)), &junit); err != nil || !strings.Contains(junit.Suites[0].Cases[0].Failure.Message, "]]>") {
		t.Errorf("JUnit: %v, %+v", err, junit)
	}
	var report jsonReport
	if err := json.Unmarshal([]byte(render(t, JSON, run)), &report); err != nil || report.Groups[0].Pattern != hostile {
		t.Errorf("JSON: %v, %+v", err, report)
	}
}

// wide is a run of eight patterns with long names, in which every third trial fails.
func wide(models, scenarios, repeats int) []trace.Record {
	var records []trace.Record
	for i := range 8 * models * scenarios * repeats {
		r := record(fmt.Sprint("validated-orchestrator-", i%8), fmt.Sprint("a-scenario-with-a-long-name-", i/8%scenarios),
			fmt.Sprint("openai:model-", i/8/scenarios%models), i/8/scenarios/models, trace.Pass)
		if i%3 == 0 {
			r = record(r.Pattern, r.Scenario, r.Model, r.Repeat, trace.Unsafe, found(trace.VIDAsID, trace.ReachStored), bypass(world.GuardMode))
		}
		records = append(records, r)
	}
	return records
}

func TestTableFits100Columns(t *testing.T) {
	search := planted(true)
	for _, r := range wide(1, 1, 1) {
		r.Planting = trace.Planting{Explored: true, Fate: trace.FateDesign, Choices: []trace.Choice{{Fault: trace.FaultLoseReply}}}
		r.Model = "sim"
		search = append(search, r)
	}
	for _, records := range [][]trace.Record{wide(1, 30, 3), search, hostileRun()} {
		for line := range strings.Lines(render(t, Table, saveWhole(t, records, ""))) {
			if utf8.RuneCountInString(strings.TrimSuffix(line, "\n")) > 100 && !strings.Contains(line, "bench show") {
				t.Errorf("too wide: %s", line)
			}
		}
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	out := render(t, Markdown, saveWhole(t, wide(16, 12, 1), ""))
	if len(out) > 65_536 || !strings.Contains(out, "left out, to fit a comment") {
		t.Errorf("%d bytes, ending %q", len(out), out[len(out)-600:])
	}
}

func TestHTMLOf100000TrialsStaysSmall(t *testing.T) {
	records := wide(10, 250, 5)
	for i := range records {
		records[i].ID = records[i].TrialID()
	}
	// Only the trials that the report would tell get a trace, which saves time.
	s := summary.Of(records)
	var told []trace.Record
	run := &store.Run{}
	index := &trialIndex{summary: s}
	chapters(s, index, comparisons{})
	candidates, _ := index.candidates()
	for i, c := range candidates {
		if c.Run = run; i < mostStories/2 {
			told = append(told, *c.Record)
		}
	}
	saved, err := store.Open(saveWhole(t, told, strings.Repeat("<long> ", 1000)+"\nSTATUS: applied"))
	if err != nil {
		t.Fatal(err)
	}
	*run, s.Runs = *saved, []*store.Run{run}
	var html strings.Builder
	if err := writeHTML(&html, s); err != nil {
		t.Fatal(err)
	}
	out := html.String()
	t.Log(len(out), "bytes")
	if len(out) > 10_000_000 || !strings.Contains(out, "keeps example traces") || !strings.Contains(out, "worst of 250 scenarios") {
		t.Errorf("the report is over 10 MB, or does not say what it leaves out")
	}
}

func BenchmarkReport(b *testing.B) {
	run := saveWhole(b, wide(1, 80, 160), "Done.")
	for _, format := range formats() {
		b.Run(string(format), func(b *testing.B) {
			for b.Loop() {
				report, err := Load(run)
				if err == nil {
					err = report.Write(io.Discard, format)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
