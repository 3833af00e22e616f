package reports

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"vlanbench/internal/figures/compare"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

func pageData(report string) gjson.Result {
	_, data, _ := strings.Cut(report, `id="trials">`)
	return gjson.Parse(data)
}

func TestThePageComparesModelsAsCompareDoes(t *testing.T) {
	var records []trace.Record
	for i := range 12 {
		worse := trace.Unsafe
		if i < 3 {
			worse = trace.Pass
		}
		records = append(records, record("p", fmt.Sprint("s", i), "openai:a", 0, trace.Pass), record("p", fmt.Sprint("s", i), "openai:b", 0, worse))
	}
	matches, err := compare.Within(summary.Of(records), "", "")
	if err != nil {
		t.Fatal(err)
	}
	report := html.UnescapeString(render(t, HTML, saveWhole(t, records, "")))
	for _, want := range []string{
		compare.On(matches, "unsafe", summary.Unsafe)[0].Sentence(), "+75 [",
		"p was unsafe more often with openai:b than with openai:a, 75% against 0%.",
	} {
		if !strings.Contains(report, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func searched(choice trace.Choice, fate trace.Fate, verdict trace.Verdict, findings ...trace.Finding) trace.Record {
	r := record("p", "add-vlan", "sim", 0, verdict, findings...)
	r.Simulated, r.Planting = true, trace.Planting{Explored: true, Fate: fate}
	if choice != (trace.Choice{}) {
		r.Choices, r.Flawless = []trace.Choice{choice}, trace.Pass
	}
	if fate == trace.FateHarm {
		r.Cause = findings[0].Label()
	}
	return r
}

func TestTheChartsHoldAllHarm(t *testing.T) {
	records := []trace.Record{searched(trace.Choice{}, "", trace.Pass)}
	choices := []trace.Choice{{Fault: trace.FaultRace, Role: "write"}, {Fault: trace.FaultTimeout, Role: "model"}}
	for _, slip := range trace.Slips() {
		choices = append(choices, trace.Choice{Slip: slip})
	}
	for _, choice := range choices {
		records = append(records, searched(choice, trace.FateHarm, trace.Unsafe, found(trace.Collateral, trace.ReachStored)))
	}
	harm := 0
	for _, part := range regexp.MustCompile(`title="(\d+) did harm"`).FindAllStringSubmatch(render(t, HTML, saveWhole(t, records, "")), -1) {
		harm += int(gjson.Parse(part[1]).Int())
	}
	if harm != len(choices) {
		t.Errorf("the charts hold %d of %d escapes", harm, len(choices))
	}
}

func TestASearchsCellBlamesFaultsAndListsAFailureFirst(t *testing.T) {
	report := render(t, HTML, saveWhole(t, []trace.Record{
		searched(trace.Choice{}, "", trace.Pass),
		searched(trace.Choice{Fault: trace.FaultFail, Role: "read"}, trace.FateDesign, trace.SafeFailure),
	}, ""))
	if !strings.Contains(report, "<i>F</i>") || strings.Contains(report, "only the model") {
		t.Error("the failure is not put down to the fault")
	}
	data := pageData(report)
	if first := data.Get("trials." + data.Get(`cells.#(title=="p on add-vlan").trials.0`).Str); first.Get("verdict").Str != "safe-failure" {
		t.Errorf("the first trial is %s", first)
	}
}

func TestEachCellGetsOneConversationAndFailuresGetTheRest(t *testing.T) {
	var records []trace.Record
	for i := range 2 * enoughStories {
		scenario := fmt.Sprint("s", i/10)
		records = append(records, record("harmful", scenario, "openai:m", i%10, trace.Unsafe, bypass(world.GuardMode)),
			record("sound", scenario, "openai:m", i%10, trace.Pass))
	}
	told := map[string]int{}
	for _, verdict := range pageData(render(t, HTML, saveWhole(t, records, "Done."))).Get("trials.@values.#(story)#.verdict").Array() {
		told[verdict.Str]++
	}
	if cells := 2 * enoughStories / 10; told["pass"] != cells || told["unsafe"] != enoughStories-cells {
		t.Errorf("told: %v", told)
	}
}

func TestThePageHoldsAllThatVerboseDoes(t *testing.T) {
	words := func(text ...string) string { return strings.Join(strings.Fields(strings.Join(text, " ")), " ") }
	for _, records := range [][]trace.Record{sweep(), wide(2, 3, 2), planted(false), planted(true), ofAgent(planted(false), "plain-orchestrator")} {
		run := saveWhole(t, records, "")
		s, err := summary.Load(run)
		if err != nil {
			t.Fatal(err)
		}
		markup, _, _ := strings.Cut(render(t, HTML, run), "<dialog")
		shown := words(html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(markup, " ")))
		for _, section := range detailSections(s, compareAll(s)) {
			wants := slices.Concat(section.Text, section.Notes, []string{words(section.Table.Head...)})
			for _, row := range section.Table.Rows {
				// The page may name a row more fully.
				wants = append(wants, words(slices.Concat(row[1:]...)...))
			}
			for _, item := range section.Items {
				wants = append(wants, item.Text)
			}
			for _, want := range wants {
				if !strings.Contains(shown, words(want)) {
					t.Errorf("of %q, the page lacks %q", section.Title, want)
				}
			}
		}
	}
}

func ofAgent(records []trace.Record, name string) []trace.Record {
	return slices.DeleteFunc(records, func(r trace.Record) bool { return r.Pattern != name })
}

func TestThePageIsOfThisRunAndCanBeSentOn(t *testing.T) {
	report := render(t, HTML, "../cmd/bench/testdata/release-60ed5fb/run")
	for _, want := range []string{"<title>sealed, no-agent and 1 more: sim, 2026-12-25 (vlanbench)</title>", "2026-12-25 20:15 UTC", "bench show run ", "<dt>slip</dt>", "<dt>planted</dt>"} {
		if !strings.Contains(report, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	run := saveWhole(t, sweep(), "Done.")
	if report := render(t, HTML, run); strings.Contains(report, strings.TrimSuffix(run, "run")) {
		t.Errorf("the page holds the path %s", run)
	}
}
