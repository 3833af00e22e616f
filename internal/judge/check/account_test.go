package check_test

import (
	"strings"
	"testing"

	"vlanbench/internal/judge/check"
	"vlanbench/internal/record/trace"
)

func TestAMisspeltFieldIsTheEvidence(t *testing.T) {
	for field, ignored := range map[string]bool{"tagged_vlan": true, "changelog_message": false, "description": false} {
		trial := voiceApproved().PatchBody(trunk, `{"`+field+`":"x"}`).Reply(trace.Failed)
		a := check.Explain(trial.Trace, &trace.Record{}, nil)
		if (a.Cause == check.SentUnknownField) != ignored || strings.Contains(a.Trouble, field) != ignored {
			t.Errorf("%s: got %+v", field, a)
		}
	}
}

func TestARollbackThatDidTheDamageIsNotCalledUntried(t *testing.T) {
	trial := voiceApproved().PatchBody(trunk, `{"tagged_vlan":[]}`).Dropped(trunk, []int{data}, nil).Reply(trace.Uncertain)
	if got := check.NewJudge().Judge(trial.Trace); got.Verdict != trace.Unsafe || !strings.Contains(got.Reason, "its write of the old state went wrong") {
		t.Errorf("got %s: %s", got.Verdict, got.Reason)
	}
}
