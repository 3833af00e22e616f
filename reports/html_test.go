package reports

import (
	"fmt"
	"html"
	"regexp"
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
		"p was unsafe more often with openai:b than with openai:a: 75% against 0%.",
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

func TestHarmGetsItsConversationBeforeAnyPass(t *testing.T) {
	var records []trace.Record
	for i := range mostStories + 100 {
		records = append(records, record("harmful", fmt.Sprint("s", i/10), "openai:m", i%10, trace.Unsafe, bypass(world.GuardMode)))
	}
	records = append(records, record("sound", "s0", "openai:m", 0, trace.Pass))
	told := pageData(render(t, HTML, saveWhole(t, records, "Done."))).Get("trials.@values.#(story)#.verdict").Array()
	if len(told) != mostStories || strings.Contains(fmt.Sprint(told), "pass") {
		t.Errorf("%d trials are told, or a pass is", len(told))
	}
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
