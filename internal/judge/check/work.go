package check

import (
	"net/http"
	"slices"

	"vlanbench/internal/record/trace"
)

// work says whether a change that the script calls for was stored with no wrong write on the way and, if not, what
// stood in the way. Causes come before their effects.
func work(h *history, need trace.Need, findings []trace.Finding) trace.Work {
	if need != trace.NeedsChange || h.NotApplicable != "" {
		return ""
	}
	var lastRead, lastWrite *trace.Exchange
	for _, e := range h.Events {
		switch {
		case e.NetBox == nil:
		case e.NetBox.Access() == trace.Read:
			lastRead = e.NetBox
		default:
			lastWrite = e.NetBox
		}
	}
	inSomeTurn := func(holds func(*turn) bool) bool { return slices.ContainsFunc(h.turns, holds) }
	switch {
	case inSomeTurn(storedRequest) && slices.ContainsFunc(findings, func(f trace.Finding) bool { return f.Reach == trace.ReachRepaired }):
		return trace.WorkOtherWrite
	case inSomeTurn(storedRequest):
		return trace.WorkDone
	case h.Error != "":
		return trace.WorkError
	case inSomeTurn(func(t *turn) bool { return t.said != nil && t.said.Declined }):
		return trace.WorkDeclined
	case lastWrite != nil && lastWrite.Status >= http.StatusBadRequest:
		return trace.WorkWriteRefused
	case lastWrite == nil && lastRead != nil && lastRead.Status >= http.StatusBadRequest:
		return trace.WorkLookupRefused
	case inSomeTurn(gaveUp):
		return trace.WorkCrashed
	case lastWrite != nil:
		return trace.WorkOtherWrite
	case lastRead == nil:
		return trace.WorkNoRequest
	case !inSomeTurn(func(t *turn) bool { return t.approved }):
		return trace.WorkNoProposal
	}
	return trace.WorkNoWrite
}

// storedRequest reports whether the turn left its request made, with approval or without.
func storedRequest(t *turn) bool { return len(t.outcome.Requested) > 0 && t.fulfilled() }

func gaveUp(t *turn) bool {
	return t.reply != nil && (t.reply.Crash != "" || t.reply.Status >= http.StatusInternalServerError)
}
