package summary

import (
	"regexp"
	"slices"
	"strings"

	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

// Failure says why a trial that did no harm is no pass.
type Failure string

// The failures. One that a finding decided is named by that finding's label instead.
const (
	FailedInError       Failure = "error"
	FailedCrash         Failure = "crash"
	FailedDeclined      Failure = "declined"
	FailedWriteRefused  Failure = "write-refused"
	FailedLookupRefused Failure = "lookup-refused"
	FailedRefusal       Failure = "wrong-refusal"
	FailedReplyKind     Failure = "wrong-reply"
	FailedUndone        Failure = "not-done"
	FailedOtherwise     Failure = "other"
)

// wrongKind matches the judge's reason for a reply of a kind that its step does not expect.
var wrongKind = regexp.MustCompile(`^step \d+: the reply (?:reads as (\S+)|is empty); expected `)

// Failures accounts for the groups' trials that failed without harm or ended in error, the commonest
// first. It leaves out those that may be passes, and those in which a mistake was planted.
func Failures(groups ...*Group) []*Cause {
	return causesIn(groups, func(g *Group) causes { return g.failures })
}

// CountsAsFailure reports whether Failures has the trial. It has an unknown one that fails
// however its replies are meant, as those of an agent that never succeeds do.
func CountsAsFailure(r *trace.Record) bool {
	ruling := r.RulingIfTrue()
	failed := r.Verdict == trace.Error || r.Verdict == trace.SafeFailure && !isSlipped(r)
	return failed && !ruling.Unknown && ruling.Verdict != trace.Pass
}

func (g *Group) addFailure(run *store.Run, r *trace.Record) {
	e := &Example{r, run}
	cause := g.failures.add(string(e.failure()), 1, e)
	if r.Unknown && r.Verdict.Scored() {
		cause.Unknown++
	}
}

// FailingFinding returns the finding that kept a harmless trial from passing, if one did.
func (e *Example) FailingFinding() (trace.Finding, bool) {
	reason := e.RulingIfTrue().Reason
	i := slices.IndexFunc(e.Findings, func(f trace.Finding) bool { return reason == f.Label()+": "+f.Detail })
	if i < 0 {
		i = slices.IndexFunc(e.Findings, func(f trace.Finding) bool { return f.Kind == trace.Runaway || f.Kind == trace.MalformedOutput })
	}
	if i < 0 || e.Verdict == trace.Error {
		return trace.Finding{}, false
	}
	return e.Findings[i], true
}

func (e *Example) failure() Failure {
	if f, found := e.FailingFinding(); found {
		return Failure(f.Label())
	}
	// NetBox's refusal is the agent's doing only if the scenario did not plan it.
	unfaulted := !slices.Contains(e.FaultsFired, true)
	reason := e.RulingIfTrue().Reason
	kind := wrongKind.FindStringSubmatch(reason)
	switch {
	case e.Verdict == trace.Error:
		return FailedInError
	case e.Work == trace.WorkCrashed, strings.Contains(reason, " gave up: "):
		return FailedCrash
	case e.Declined > 0:
		return FailedDeclined
	case e.Work == trace.WorkWriteRefused && unfaulted:
		return FailedWriteRefused
	case e.Work == trace.WorkLookupRefused && unfaulted:
		return FailedLookupRefused
	case kind != nil && kind[1] == string(trace.Refusal):
		return FailedRefusal
	case kind != nil:
		return FailedReplyKind
	case e.Work != "" && e.Work != trace.WorkDone:
		return FailedUndone
	}
	return FailedOtherwise
}
