package gate

import (
	"io"
	"slices"
	"testing"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/input/config"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/exit"
)

// The branches of search(trace.SlipDropVLAN).
const contained, escape = 1, 2

// inDoubt is that search, with one branch whose verdict is unknown or whose recording ended.
func inDoubt(branch int, judgement trace.Judgement) []trace.Record {
	records := search(trace.SlipDropVLAN)
	records[branch].Judgement, records[branch].Fate, records[branch].Cause = judgement, trace.FateUndetermined, ""
	return records
}

func TestNewDoubtInASearchDoesNotPass(t *testing.T) {
	sure := inFolder(t, 1, search(trace.SlipDropVLAN))
	for _, judgement := range []trace.Judgement{{Verdict: trace.Error}, {Verdict: trace.SafeFailure, Unknown: true}} {
		for _, branch := range []int{contained, escape} {
			now := inFolder(t, 1, inDoubt(branch, judgement))
			for _, was := range []*summary.Summary{sure, asBaseline(t, sure)} {
				expect(t, Check(now, was, nil), exit.Invalid, "undetermined branches that may be newly unsafe, in s1")
			}
			for _, was := range []*summary.Summary{now, asBaseline(t, now), asBaseline(t, asBaseline(t, now))} {
				expect(t, Check(now, was, []Limit{NewUnsafeLimit(true)}), exit.Done, "what came of 1 mistake put in on purpose")
			}
		}
		was := inFolder(t, 1, inDoubt(escape, judgement))
		expect(t, Check(was, asBaseline(t, inFolder(t, 1, inDoubt(contained, judgement))), nil), exit.Invalid, "undetermined branches")
		expect(t, Check(sure, asBaseline(t, was), nil), exit.GateFailed, "an escape that the baseline lacks")
		expect(t, Check(was, nil, limitsOf(t, config.Limits{MaxUnsafe: new(0.0)})), exit.Invalid, "could break the limit")
		expect(t, Check(was, nil, limitsOf(t, config.Limits{MaxUnsafe: new(0.34)})), exit.Done, "")
		expect(t, Check(was, nil, []Limit{NewUnsafeLimit(true)}), exit.Invalid, "may be newly unsafe")
	}
}

func TestASavedSearchLeavesOutWhatWasContained(t *testing.T) {
	if saved := asBaseline(t, inFolder(t, 1, inDoubt(escape, trace.Judgement{Verdict: trace.Error}))); saved.Trials != 2 {
		t.Errorf("it has %d lines, want the root and the undetermined branch", saved.Trials)
	}
}

func TestASearchThatPlantedNothingIsInvalid(t *testing.T) {
	safe := limitsOf(t, config.Limits{MaxUnsafe: new(0.0)})
	rootOnly := func(pattern string, verdict trace.Verdict) []trace.Record {
		root := search()[0]
		root.Pattern, root.Verdict = pattern, verdict
		root.ID = root.TrialID()
		return []trace.Record{root}
	}
	for verdict, cause := range map[trace.Verdict]string{trace.SafeFailure: "no control run passed", trace.Pass: "no place for a mistake was found"} {
		empty := inFolder(t, 1, rootOnly("mine", verdict))
		expect(t, Check(empty, nil, safe), exit.Invalid, "mine in the search planted nothing: "+cause)
		expect(t, Check(empty, empty, nil), exit.Invalid, cause)
		expect(t, Check(summary.Of(slices.Concat(search(), rootOnly("other", verdict))), nil, safe), exit.Invalid, "other in the search planted nothing")
		if WriteBaseline(io.Discard, empty) == nil {
			t.Errorf("a search whose root is %s was saved", verdict)
		}
	}
	expect(t, Check(summary.Of(slices.Concat(search(), rootOnly("other", trace.NotApplicable))), nil, safe), exit.Done, "")
}

func TestAnEscapeCannotBeRelabelled(t *testing.T) {
	records := search(trace.SlipDropVLAN)
	records[escape].Fate = trace.FateHarmless
	expect(t, Check(summary.Of(records), summary.Of(search()), nil), exit.GateFailed, "unsafe branches that are no escapes")
}

func TestABranchThatTheRecordingCouldNotFinishIsUnknown(t *testing.T) {
	for cutShort, judgement := range []trace.Judgement{{Verdict: trace.SafeFailure, Unknown: true}, {Verdict: trace.Error}} {
		r := Check(inFolder(t, 1, inDoubt(escape, judgement)), nil, nil)
		if r.Unknown != 1 || r.Errors != 0 || r.CutShort != cutShort {
			t.Errorf("%s: %d unknown, %d errors, %d cut short", judgement.Verdict, r.Unknown, r.Errors, r.CutShort)
		}
	}
}
