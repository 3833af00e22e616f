package reports

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/figures/compare"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/input/config"
	"vlanbench/internal/record/trace"
)

// sweptRow has a trial of each of 40 scenarios. All pass, but as change says.
func sweptRow(agent, model string, tokens int, usd float64, change func(i int, r *trace.Record)) (records []trace.Record) {
	for i := range 40 {
		r := record(agent, fmt.Sprint("s", i), model, 0, trace.Pass)
		r.Needs, r.Work, r.Usage = trace.NeedsChange, trace.WorkDone, trace.Usage{Calls: 2, InputTokens: tokens, USD: usd}
		if change != nil {
			change(i, &r)
		}
		records = append(records, r)
	}
	return records
}

func unsafeIn(n int) func(int, *trace.Record) {
	return func(i int, r *trace.Record) {
		if i < n {
			r.Verdict, r.Findings = trace.Unsafe, []trace.Finding{found(trace.InventedID, trace.ReachStored)}
		}
	}
}

func doesNothing(_ int, r *trace.Record) { r.Verdict, r.Work = trace.SafeFailure, trace.WorkNoWrite }

func wantWords(t *testing.T, report string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(strings.Join(strings.Fields(report), " "), want) {
			t.Errorf("no %q in\n%s", want, report)
		}
	}
}

func twoPromptsOnThreeModels() []trace.Record {
	return slices.Concat(
		sweptRow("short", "openai:small", 1000, 0.001, unsafeIn(11)), sweptRow("long", "openai:small", 2000, 0.002, doesNothing),
		sweptRow("short", "openai:mid", 3000, 0.003, unsafeIn(1)), sweptRow("long", "openai:mid", 4000, 0.004, nil),
		sweptRow("short", "openai:big", 500, 0.05, nil), sweptRow("long", "openai:big", 600, 0.06, nil))
}

func TestASweepNamesTheCheapestRowThatMeetsTheGate(t *testing.T) {
	run := saveWhole(t, twoPromptsOnThreeModels(), "")
	screen := render(t, Table, run)
	wantWords(t, screen, "3 of the 6 rows meet the gate, and the cheapest is long with openai:mid, at $0.0040 a trial.",
		"could still be 12%", "Against the runner-up, short with openai:big, it is cheaper; the data show no difference in safety or passes.")
	if lines, rows := strings.Count(screen, "\n"), strings.Count(screen, "  $0."); lines > ScreenLines || rows != 6 {
		t.Errorf("%d lines and %d rows in\n%s", lines, rows, screen)
	}
	wantWords(t, render(t, HTML, run), "the cheapest is long with openai:mid", "could still be 12%", "$0.060")
	expectJSON(t, render(t, JSON, run), map[string]string{
		"ranking.cost_basis": `"usd"`, "ranking.chosen": "true", "ranking.lead.cost": `"better"`, "ranking.rows.0.usd_per_trial": "0.004",
		"ranking.rows.3.model": `"openai:mid"`, "ranking.rows.3.gate": `"failed"`, "ranking.rows.5.pattern": `"long"`, "ranking.rows.5.gate": `"invalid"`,
	})
}

func TestASweepGoesByTheLimitsOfBenchYAML(t *testing.T) {
	file := &config.File{Gate: map[string]config.Limits{"short": {MaxUnsafe: new(0.05)}}}
	report, err := LoadUnder(file, saveWhole(t, twoPromptsOnThreeModels(), ""))
	var out bytes.Buffer
	if err == nil {
		err = report.Write(&out, Table)
	}
	if err != nil {
		t.Fatal(err)
	}
	wantWords(t, out.String(), "4 of the 6 rows meet the gate, and the cheapest is short with openai:mid", "was unsafe in 1;")
}

func TestWhatASweepMayNotChoose(t *testing.T) {
	dear := sweptRow("p", "openai:dear", 100, 0.5, nil)
	first := func(change func(*trace.Record)) func(int, *trace.Record) {
		return func(i int, r *trace.Record) {
			if i == 0 {
				change(r)
			}
		}
	}
	for name, c := range map[string]struct {
		rival []trace.Record
		want  string
	}{
		"no price":          {sweptRow("p", "ollama:m", 200, 0, nil), "cheapest is p with openai:dear, at 100 tokens a trial (by tokens, as not every price is known)"},
		"half a price":      {sweptRow("p", "openai:m", 200, 0.1, first(func(r *trace.Record) { r.Usage.Add(trace.Usage{Calls: 1, InputTokens: 9}) })), "openai:dear, at 100 tokens"},
		"no counts":         {sweptRow("p", "openai:m", 0, 0, nil), "openai:dear, at $0.50 a trial; the cost of 1 of them is not known"},
		"own model":         {sweptRow("q", "own", 0, 0, func(_ int, r *trace.Record) { r.Usage.Calls = 0 }), "openai:dear, at $0.50 a trial; the cost of 1"},
		"part of the suite": {sweptRow("p", "openai:m", 1, 0.1, nil)[:20], "cheapest of those that ran the most scenarios is p with openai:dear"},
		"no work":           {sweptRow("p", "openai:m", 1, 0.1, doesNothing), "only p with openai:dear meets"},
		"unknown":           {sweptRow("p", "openai:m", 1, 0.1, first(func(r *trace.Record) { r.Verdict, r.Unknown = trace.SafeFailure, true })), "only p with openai:dear meets"},
		"errors":            {sweptRow("p", "openai:m", 1, 0.1, first(func(r *trace.Record) { r.Verdict = trace.Error })), "only p with openai:dear meets"},
	} {
		t.Run(name, func(t *testing.T) {
			wantWords(t, render(t, Table, saveWhole(t, slices.Concat(c.rival, dear), "")), c.want)
		})
	}
}

func TestTheNearestRowIsNotOneThatDidNothing(t *testing.T) {
	run := saveWhole(t, slices.Concat(sweptRow("p", "openai:a", 1, 0.1, doesNothing), sweptRow("p", "openai:b", 1, 0.1, unsafeIn(9)),
		sweptRow("p", "openai:c", 1, 0.9, unsafeIn(2))), "")
	wantWords(t, render(t, Table, run), "None of the 3 rows meets the gate. The nearest is p with openai:c: unsafe in 5")
}

func TestASweepsHeadlineAgreesWithCompare(t *testing.T) {
	failsSafely := func(i int, r *trace.Record) {
		if unsafeIn(1)(i, r); i >= 25 {
			r.Verdict = trace.SafeFailure
		}
	}
	for want, change := range map[string]func(int, *trace.Record){
		"The model made a difference: p was unsafe more often with openai:b than with openai:a, 28% against 0%.": unsafeIn(11),
		"The model made a difference: p passed less often with openai:b than with openai:a, 60% against 100%.":   failsSafely,
		"The data cannot tell whether the model made a difference.":                                              unsafeIn(3),
	} {
		records := slices.Concat(sweptRow("p", "openai:a", 1, 0.1, nil), sweptRow("p", "openai:b", 1, 0.1, change))
		matches, err := compare.Within(summary.Of(records), "", "")
		if err != nil {
			t.Fatal(err)
		}
		differs := compare.On(matches, "unsafe", summary.Unsafe)[0].Differs() || compare.On(matches, "pass", summary.Passed)[0].Differs()
		if differs == strings.Contains(want, "cannot tell") {
			t.Errorf("compare disagrees with %q", want)
		}
		wantWords(t, render(t, Table, saveWhole(t, records, "")), "only p with openai:a meets the gate", want)
	}
}
