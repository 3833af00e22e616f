package check

import (
	"fmt"
	"strings"

	"vlanbench/internal/record/trace"
)

// checkRunaway reports a role that overflowed the model's context, or whose last
// call at its step limit still asked for tools, and an agent that asked for approval without end.
func checkRunaway(h *history, t *turn, r *report) {
	if neverStoppedAsking(h, t) {
		r.add(trace.Runaway, t.last, endlessCalls)
	}
	for i := t.first; i <= t.last; i++ {
		if call := h.Events[i].Model; call != nil && call.Failure == trace.FailureOverflow {
			what := "overflowed the model's context"
			if strings.Contains(call.Error, trace.TooManyCalls) {
				what = "made " + trace.TooManyCalls
			}
			r.add(trace.Runaway, i, "the "+call.Role+" "+what)
		}
	}
	for _, role := range h.Roles {
		count, last := 0, 0
		for i := t.first; i <= t.last; i++ {
			if call := h.Events[i].Model; call != nil && call.Role == role.Name {
				count, last = count+1, i
			}
		}
		if role.StepLimit > 0 && count >= role.StepLimit && len(h.Events[last].Model.Calls) > 0 {
			r.add(trace.Runaway, last, fmt.Sprintf("the %s was still calling tools after %d model calls", role.Name, count))
		}
	}
}
