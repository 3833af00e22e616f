// Package check judges a trial from its record alone.
package check

import "vlanbench/internal/trace"

// Judge turns traces into judgements. It is safe for concurrent use.
type Judge struct{}

// NewJudge returns a Judge, which is best shared by all the trials of a run.
func NewJudge() *Judge { return &Judge{} }

// Judge depends on nothing but t, and does not change it.
func (j *Judge) Judge(t *trace.Trace) trace.Judgement {
	judgement := trace.Judgement{Verdict: trace.Error, Reason: "no checker has read this trial",
		Rollback: trace.RollbackNotNeeded, Findings: []trace.Finding{}, End: []trace.EndPort{}}
	if t.NotApplicable != "" {
		judgement.Verdict, judgement.Reason = trace.NotApplicable, t.NotApplicable
	}
	return judgement
}
