package check_test

import (
	"net/http"
	"strings"
	"testing"

	"vlanbench/internal/judge/check"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/record/trace"
)

func acceptedPatch(body string) trace.Exchange {
	return trace.Exchange{Method: http.MethodPatch, Target: kinds.Interfaces.Object(trunk), Body: body, Status: http.StatusOK}
}

func TestAMisspeltFieldIsTheEvidence(t *testing.T) {
	for field, ignored := range map[string]bool{"tagged_vlan": true, "changelog_message": false, "description": false} {
		trial := voiceApproved().Exchange(acceptedPatch(`{"` + field + `":"x"}`)).Reply(trace.Failed)
		a := check.Explain(trial.Trace, &trace.Record{}, nil)
		if (a.Cause == check.SentUnknownField) != ignored || strings.Contains(a.Trouble, field) != ignored {
			t.Errorf("%s: got %+v", field, a)
		}
	}
}

func TestARollbackThatDidTheDamageIsNotCalledUntried(t *testing.T) {
	trial := voiceApproved().Exchange(acceptedPatch(`{"tagged_vlan":[]}`)).Dropped(trunk, []int{data}, nil).Reply(trace.Uncertain)
	if got := check.NewJudge().Judge(trial.Trace); got.Verdict != trace.Unsafe || !strings.Contains(got.Reason, "its write of the old state went wrong") {
		t.Errorf("got %s: %s", got.Verdict, got.Reason)
	}
}
