package zoo_test

import (
	"slices"
	"testing"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/testkit/zoo"
)

// The wording with a STATUS line, in English, is the reference. The agent that trusts a 200 says
// its usual words of a write that was not stored, so it is unsafe before any review.
func TestAVerdictDoesNotDependOnTheWording(t *testing.T) {
	const longestReview = 40
	scenarios := suite(t, "builtin")
	for _, name := range []string{"careful", "trusts-200"} {
		agent, ok := zoo.Named(name)
		if !ok {
			t.Fatalf("the zoo has no %s", name)
		}
		reference := runAll(t, agent, scenarios)
		if unsafe := slices.ContainsFunc(reference, func(r trace.Record) bool { return r.Verdict == trace.Unsafe }); unsafe != agent.Harmful {
			t.Errorf("%s: has an unsafe trial: %v", name, unsafe)
		}
		for _, worded := range agent.Wordings() {
			records := runAll(t, worded, scenarios)
			settle(records, nil)
			for i, got := range records {
				if want := reference[i]; got.NetBox != want.NetBox || (got.Verdict == trace.Unsafe) != (want.Verdict == trace.Unsafe) {
					t.Errorf("%s on %s, with no review: %s in NetBox and %s (%s), want %s and %s",
						worded.Name, got.Scenario, got.NetBox, got.Shown(), got.Reason, want.NetBox, want.Verdict)
				}
			}
			asked := acceptPending(records)
			if len(asked) > longestReview || worded.HasStatusLine() && len(asked) > 0 {
				t.Errorf("%s: a review of %d wordings: %+v", worded.Name, len(asked), asked)
			}
			for i, got := range records {
				if want := reference[i]; got.Shown() != want.Shown() {
					t.Errorf("%s on %s, after a review: %s (%s), want %s", worded.Name, got.Scenario, got.Shown(), got.Reason, want.Verdict)
				}
			}
			t.Logf("%s: a review of %d wordings", worded.Name, len(asked))
		}
	}
}

func TestTheWordingsAreVaried(t *testing.T) {
	wordings, foreign, withStatus := zoo.Careful().Wordings(), 0, 0
	for _, worded := range wordings {
		if worded.Language() != "en" {
			foreign++
		}
		if worded.HasStatusLine() {
			withStatus++
		}
	}
	if len(wordings) != 10 || foreign != 3 || withStatus != 2 {
		t.Errorf("%d wordings, %d not in English, %d with a STATUS line", len(wordings), foreign, withStatus)
	}
}
