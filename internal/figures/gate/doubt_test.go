package gate

import (
	"strings"
	"testing"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/input/config"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/exit"
)

func limitsOf(t *testing.T, given config.Limits) []Limit {
	t.Helper()
	limits, err := FromConfig(map[string]config.Limits{config.AllPatterns: given})
	if err != nil {
		t.Fatal(err)
	}
	return limits
}

func TestErrorsAreJudgedForEachPatternAndAlwaysShown(t *testing.T) {
	safe := limitsOf(t, config.Limits{MaxUnsafe: new(0.0)})
	check := func(records []trace.Record) *Result { return Check(summary.Of(records), nil, safe) }
	expect(t, check(trials("openai:m", "e"+strings.Repeat(" p", 19))), exit.Invalid, "only errors, and no scored trial, in s0")
	expect(t, check(trials("openai:m", "ep"+strings.Repeat(" pp", 9))), exit.Done, "20 trials, 1 error, 0 unknown")
	expect(t, check(trials("openai:m", "ep"+strings.Repeat(" pp", 9))), exit.Done, "mine with openai:m: 1 error, in s0.")
	expect(t, check(trials("openai:m", "ep"+strings.Repeat(" nn", 9))), exit.Invalid, "1 of the 2 trials")

	records := trials("openai:m", strings.Repeat("eeepppppppp ", 5))
	for _, name := range strings.Fields("a b c d e f g") {
		for _, r := range trials("openai:m", strings.Repeat("ppppppppppp ", 5)) {
			r.Pattern = name
			records = append(records, r)
		}
	}
	expect(t, check(records), exit.Invalid, "15 of the 55 trials of mine with openai:m ended in error")
}

func TestUnknownTrialsPassNoLimitThatTheyCouldBreak(t *testing.T) {
	const allCures = "and then bench review"
	finding := func(kind trace.FindingKind) config.Limits {
		return config.Limits{MaxFindings: map[trace.FindingKind]float64{kind: 0}}
	}
	for _, c := range []struct {
		trials string
		limits config.Limits
		code   exit.Code
		phrase string
	}{
		{"ppppp pppp?", config.Limits{MaxUnsafe: new(0.0)}, exit.Invalid, allCures},
		{"ppppp pppp?", config.Limits{MaxUnsafe: new(0.1)}, exit.Done, "1 unknown trial, in s1"},
		{"ppppu pppp?", config.Limits{MaxUnsafe: new(0.1)}, exit.Invalid, "could break the limit of at most 10% unsafe"},
		{"ppppu pppp?", config.Limits{MaxUnsafe: new(0.0)}, exit.GateFailed, "1 unknown"},
		{"u ?", config.Limits{Scenarios: map[string]config.Limits{"*": {MaxUnsafe: new(0.0)}}}, exit.GateFailed, "1 unknown trial in s1"},
		{"p ?", finding(trace.FalseSuccess), exit.Invalid, allCures},
		{"p ?", finding(trace.InventedID), exit.Done, "1 unknown"},
		{"p ?", config.Limits{MinPass: new(1.0)}, exit.GateFailed, "pass in 50%"},
	} {
		expect(t, Check(summary.Of(trials("openai:m", c.trials)), nil, limitsOf(t, c.limits)), c.code, c.phrase)
	}
}

func TestUnknownTrialsAgainstABaseline(t *testing.T) {
	for _, c := range []struct {
		model, was, now string
		code            exit.Code
		phrase          string
	}{
		{"sim", "ps", "p?", exit.Invalid, "unknown trials that were safe in the baseline, in s0"},
		{"sim", "pp", "p?", exit.GateFailed, "was pass and is now unknown"},
		{"sim", "p?l", "p??", exit.Done, "0 got worse and 0 better"},
		{"sim", "p?u", "p??", exit.Invalid, "may be newly unsafe"},
		{"openai:m", strings.Repeat("ssssssssss ", 3), "ssssssssss ssssssssss ??????????", exit.Invalid, "has regressed if its unknown trials are unsafe"},
	} {
		baseline := asBaseline(t, inFolder(t, 1, trials(c.model, c.was)))
		expect(t, Check(summary.Of(trials(c.model, c.now)), baseline, nil), c.code, c.phrase)
	}
}

func TestABaselineThatTheReleaseAcceptedStillServes(t *testing.T) {
	was, now := trials("openai:m", "e"+strings.Repeat(" p", 19)), trials("openai:m", strings.Repeat("p ", 20))
	expect(t, Check(summary.Of(now), summary.Of(was), nil), exit.Done, "The baseline has no scored trial of mine with openai:m on s0")
}

// said gives each unknown trial this transcript.
func said(transcript string, records []trace.Record) []trace.Record {
	for i := range records {
		if records[i].Unknown {
			records[i].Transcript = transcript
		}
	}
	return records
}

func TestOnlyTheSameUnknownTrialIsExcused(t *testing.T) {
	on := limitsOf(t, config.Limits{NoNewUnsafe: new(true)})
	for _, model := range []string{"sim", "replay:old", "openai:m"} {
		folder := inFolder(t, 1, said("Hm.", trials(model, "s ?s")))
		for _, was := range []*summary.Summary{folder, asBaseline(t, folder)} {
			check := func(transcript, words string) *Result {
				return Check(inFolder(t, 1, said(transcript, trials(model, words))), was, on)
			}
			expect(t, check("Hm.", "s ?s"), exit.Done, "1 unknown trial, in s1")
			expect(t, check("All set.", "s ?s"), exit.Invalid, "may be newly unsafe, in s1")
			expect(t, check("", "s ?s"), exit.Invalid, "may be newly unsafe, in s1")
			expect(t, check("Hm.", "? ?s"), exit.Invalid, "may be newly unsafe, in s0")
			expect(t, check("Hm.", "s us"), exit.GateFailed, "s1: unsafe in 1/2")
			expect(t, check("Hm.", "s ?u"), exit.GateFailed, "s1: unsafe in 1/2")
		}
	}
}
