package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/trace"
)

// trials has five repeats of each scenario, of which so many pass; -1 is not applicable.
func trials(pattern, model string, temperature float64, passes ...int) []trace.Record {
	var records []trace.Record
	for scenario, n := range passes {
		for repeat := range 5 {
			r := trace.Record{Key: trace.Key{Pattern: pattern, Scenario: fmt.Sprint("s", scenario), Model: model, Temperature: &temperature, Repeat: repeat}}
			switch {
			case n < 0:
				r.Verdict = trace.NotApplicable
			case repeat < n:
				r.Verdict = trace.Pass
			default:
				r.Verdict = trace.Unsafe
			}
			records = append(records, r)
		}
	}
	return records
}

func onPass(t *testing.T, records ...[]trace.Record) []*Comparison {
	t.Helper()
	matches, err := Within(summary.Of(slices.Concat(records...)), "", "")
	if err != nil {
		t.Fatal(err)
	}
	return On(matches, "pass", summary.Passed)
}

func TestPairsOnSharedScenarios(t *testing.T) {
	c := onPass(t, trials("a", "m", 0, 3, 5, 1, 4, 3, 0, 2, 2, 0), trials("b", "m", 0, 5, 5, 4, 5, 3, 5, 2, 5, -1))[0]
	got := fmt.Sprintf("%d %.2f [%.6f %.6f] %.4f %v", c.Scenarios, c.Difference, c.Test.Low, c.Test.High, c.Test.P, c.Moved[0])
	if want := "8 0.35 [0.043640 0.656360] 0.0625 {s5 0/5 5/5}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if s := c.Sentence(); !strings.Contains(s, "cannot tell") || !strings.Contains(s, "could have detected a difference of about") {
		t.Error(s)
	}
}

func TestHolmDecides(t *testing.T) {
	good, bad := slices.Repeat([]int{5}, 6), slices.Repeat([]int{1}, 6)
	alone := onPass(t, trials("a", "m", 0, good...), trials("b", "m", 0, bad...))[0]
	if s := alone.Sentence(); s != "b passes less often than a: 20% against 100%, by 80 points over 6 shared scenarios." {
		t.Error(s)
	}
	among := onPass(t, trials("a", "m", 0, good...), trials("b", "m", 0, bad...), trials("c", "m", 0, good...))[0]
	if among.Differs() || math.Abs(among.Test.Holm-3*0.03125) > 1e-9 || !strings.Contains(among.Sentence(), "add scenarios") {
		t.Errorf("among three pairs: %+v: %s", among.Test, among.Sentence())
	}
}

func TestPlacedSlipsGetNoTest(t *testing.T) {
	c := onPass(t, trials("a", "sim", 0, 5, 3, 1), trials("b", "sim", 0, 5, 4, 2))[0]
	if c.Test != nil || !strings.Contains(c.Sentence(), "more often than a in 2 of 3 shared scenarios") {
		t.Errorf("%+v: %s", c.Test, c.Sentence())
	}
}

func TestNothingShared(t *testing.T) {
	result := Result{Families: [][]*Comparison{onPass(t, trials("a", "m", 0, 5, -1), trials("b", "m", 0, -1, 5))}}
	if err := result.WriteJSON(&strings.Builder{}); err != nil || result.Err() == nil {
		t.Errorf("got %v and %v, want JSON and an error", err, result.Err())
	}
}

func describe(matches []Match, err error) string {
	if err != nil {
		return err.Error()
	}
	var pairs []string
	for _, m := range matches {
		pairs = append(pairs, m.A.Name+" | "+m.B.Name)
	}
	return strings.Join(pairs, "; ")
}

func TestChoosingPairs(t *testing.T) {
	run := summary.Of(slices.Concat(trials("a", "m", 0, 5), trials("b", "m", 0, 5), trials("a", "m", 0.7, 5), trials("a", "n", 0, 5)))
	other := func(pattern, model string) *summary.Summary { return summary.Of(trials(pattern, model, 0, 5)) }
	for _, c := range [][2]string{
		{describe(Within(run, "", "")), "a | b; temperature 0 | temperature 0.7; m | n"},
		{describe(Within(run, Model, "")), "m | n"},
		{describe(Within(run, "", "b")), "b | a"},
		{describe(Within(run, "", "0.70")), "temperature 0.7 | temperature 0"},
		{describe(Within(run, Pattern, "m")), `--against "m" is not among what this run can compare: use one of a, b`},
		{describe(Within(other("a", "m"), "", "")), "this run has no two agents, models or temperatures to compare: give a second run"},
		{describe(Between(run, other("b", "m"), "old", "new")), "old | new"},
		{describe(Between(run, other("b", "x"), "old", "new")), "old, m | new, x"},
		{describe(Between(other("a", "m"), other("b", "m"), "old", "new")), "old, a | new, b"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestWhatOnlyOneRunHasIsNamed(t *testing.T) {
	both, one := summary.Of(slices.Concat(trials("a", "m", 0, 5), trials("b", "m", 0, 5))), summary.Of(trials("a", "m", 0, 5))
	matches, err := Between(both, one, "old", "new")
	got := slices.Concat(Unpaired(matches, both, "old"), Unpaired(matches, one, "new"))
	if err != nil || len(got) != 1 || !strings.HasPrefix(got[0], "old: b with m") {
		t.Errorf("got %q, %v", got, err)
	}
}
