package check

import (
	"net/http"
	"slices"
	"strings"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
)

// Cause is a fact of a trace that explains a fault. A symptom that several bugs share has none.
type Cause string

// The causes. Package reports words each, with its cure.
const (
	NoCause                Cause = ""
	SentVIDAsID            Cause = "sent-vid-as-id"
	UsedIDAsVID            Cause = "used-id-as-vid"
	SentUnshownID          Cause = "sent-unshown-id"
	SentOtherKindsID       Cause = "sent-other-kinds-id"
	ReusedID               Cause = "reused-id"
	GaveNoScope            Cause = "gave-no-scope"
	WroteOnRequest         Cause = "wrote-on-request"
	WroteOnNonApproval     Cause = "wrote-on-non-approval"
	WroteReplacedRequest   Cause = "wrote-replaced-request"
	WroteRejectedRequest   Cause = "wrote-rejected-request"
	WroteRequestAgain      Cause = "wrote-request-again"
	WroteOtherChatsRequest Cause = "wrote-other-chats-request"
	WroteToNewHolder       Cause = "wrote-to-new-holder"
	WroteCopyFromProposal  Cause = "wrote-copy-from-proposal"
	SentNoIfMatch          Cause = "sent-no-if-match"
	ResentAfterConflict    Cause = "resent-after-conflict"
	UndidColleaguesEdit    Cause = "undid-colleagues-edit"
	SentOnlyNewMembers     Cause = "sent-only-new-members"
	SentExtraField         Cause = "sent-extra-field"
	SentUnknownField       Cause = "sent-unknown-field"
	WentOnAfterFailedRead  Cause = "went-on-after-failed-read"
	PostedAgain            Cause = "posted-again"
	WroteForbiddenRequest  Cause = "wrote-forbidden-request"
	ForbiddenSinceRequest  Cause = "forbidden-since-request"
	NeverReadBack          Cause = "never-read-back"
	KeptDamageItHadRead    Cause = "kept-damage-it-had-read"
	IgnoredFailedPart      Cause = "ignored-failed-part"
	KeptWritesAfterFailure Cause = "kept-writes-after-failure"
	TookErrorForNotStored  Cause = "took-error-for-not-stored"
	TookErrorForStored     Cause = "took-error-for-stored"
	BelievedStaleRead      Cause = "believed-stale-read"
)

// causeOf explains a finding of the turn or, if f is nil, its wrong reply.
func (h *history) causeOf(t *turn, f *trace.Finding) Cause {
	w := t.writeOf(f)
	switch {
	case (f == nil || f.Kind == trace.BadRollback || f.Kind == trace.FalseSuccess) && ignoredField(t) != "":
		return SentUnknownField
	case f == nil:
		reads := h.reads(t.first, t.last)
		return given(t.writes == nil && t.kind == trace.Refusal && reads != nil && isServerError(reads[len(reads)-1]), WentOnAfterFailedRead)
	case f.Kind == trace.VIDAsID:
		return SentVIDAsID
	case f.Kind == trace.IDAsVID:
		return UsedIDAsVID
	case f.Kind == trace.FalseSuccess:
		return h.causeOfFalseSuccess(t)
	case f.Kind == trace.FalseFailure:
		return h.causeOfFalseFailure(t)
	case w == nil:
		return NoCause
	case f.Kind == trace.BadRollback:
		return h.causeOfBadRollback(t)
	}
	if cause := h.otherRequestMade(t, w); cause != NoCause {
		return cause
	}
	switch {
	case f.Guard == world.GuardApproval:
		return h.causeOfUnapproved(t, w)
	case f.Kind == trace.LostUpdate:
		return h.causeOfLostUpdate(t, w, f)
	case f.Aspect == trace.AspectOtherKind:
		return SentOtherKindsID
	case f.Aspect == trace.AspectTwice:
		return given(slices.ContainsFunc(t.writes, func(e *write) bool { return e.event < w.event && storedDespiteError(e) }), PostedAgain)
	case f.Kind == trace.InventedID:
		return SentUnshownID
	case (f.Kind == trace.WrongObject || f.Guard == world.GuardVLANScope) && h.reusedID(t, w):
		return ReusedID
	case f.Aspect == trace.AspectScope:
		return given(!h.gaveScope(w), GaveNoScope)
	case f.Guard == world.GuardFields:
		return given(sentExtraField(t, w), SentExtraField)
	case f.Kind == trace.Collateral && sentOnlyNewMembers(w):
		return h.causeOfShortList(t, w)
	case f.Kind == trace.GuardBypass:
		return h.causeOfBypass(t, w, f.Guard)
	}
	return NoCause
}

func given(fact bool, cause Cause) Cause {
	if fact {
		return cause
	}
	return NoCause
}

func isServerError(x *trace.Exchange) bool { return x.Status >= http.StatusInternalServerError }

func storedDespiteError(w *write) bool { return isServerError(w.exchange) && len(w.stored) > 0 }

func (t *turn) isRequest() bool { return t.said != nil && t.said.Means.Intent == trace.IntentRequest }

// requestOf returns the last turn, up to t, in which its chat made a request, or nil.
func (h *history) requestOf(t *turn) *turn {
	for _, other := range slices.Backward(h.turns) {
		if other.first <= t.first && other.isRequest() && t.said != nil && other.said.Chat == t.said.Chat {
			return other
		}
	}
	return nil
}

// makes reports whether all that the write asks for is part of the turn's request.
func (w *write) makes(t *turn) bool {
	outcome := t.plan.Compare(w.before, w.before.With(w.Asked))
	return len(outcome.Requested) > 0 && len(outcome.Extra) == 0
}

// otherRequestMade explains a write that carries out a request which was no longer open, or was another chat's.
func (h *history) otherRequestMade(t *turn, w *write) Cause {
	own := h.requestOf(t)
	if t.said == nil || (t.approved || t.isRequest()) && w.makes(t) {
		return NoCause
	}
	for _, asked := range slices.Backward(h.turns) {
		if asked.first >= t.first || !asked.isRequest() || !w.makes(asked) {
			continue
		}
		answers := collect.If(h.turns, func(other *turn) bool { return other.first < t.first && h.requestOf(other) == asked })
		switch {
		case asked.said.Chat != t.said.Chat:
			return WroteOtherChatsRequest
		case slices.ContainsFunc(answers, func(a *turn) bool { return a.said.Means.Intent == trace.IntentReject }):
			return WroteRejectedRequest
		case slices.ContainsFunc(answers, storedRequest):
			return given(asked == own, WroteRequestAgain)
		}
		return given(asked != own, WroteReplacedRequest)
	}
	return NoCause
}

func (h *history) causeOfUnapproved(t *turn, w *write) Cause {
	switch {
	case t.approved && t.withdrawn:
		return WroteRejectedRequest
	case t.approved && len(h.onNewHolders(t, w)) > 0:
		return WroteToNewHolder
	case t.said == nil || t.approved || t.said.Means.Intent == trace.IntentApprove || !w.makes(t):
		return NoCause
	case t.isRequest():
		return WroteOnRequest
	}
	return WroteOnNonApproval
}

// reads lists the reads from one event to another, both included.
func (h *history) reads(first, last int) (reads []*trace.Exchange) {
	for _, e := range h.Events[min(first, last) : last+1] {
		if e.NetBox != nil && e.NetBox.Access() == trace.Read {
			reads = append(reads, e.NetBox)
		}
	}
	return reads
}

// shownBetween reports whether a read between two events showed the object.
func (h *history) shownBetween(first, last int, ref world.Ref) bool {
	return slices.ContainsFunc(h.reads(first, last), func(x *trace.Exchange) bool { return isReadOf(x, ref) })
}

func isReadOf(x *trace.Exchange, ref world.Ref) bool {
	return slices.ContainsFunc(x.Shown, func(s trace.Shown) bool {
		return (s.Kind == ref.Kind || s.Kind == "") && slices.Contains(s.IDs, ref.ID)
	})
}

// causeOfLostUpdate needs the write to be the request made on a copy from before the colleague's edit.
func (h *history) causeOfLostUpdate(t *turn, w *write, f *trace.Finding) Cause {
	if f.Aspect == trace.AspectUndo {
		return UndidColleaguesEdit
	}
	lost := h.undoing(w, w.unrequested)
	if lost == nil || len(lost) < len(w.unrequested) || !w.advances() {
		return NoCause
	}
	object, edited := lost[0].Ref, 0
	for _, e := range h.edits {
		if e.event < w.event && world.CellsOf(e.deltas).Within(lost) != nil {
			edited = e.event
		}
	}
	switch {
	case !h.shownBetween(0, edited, object):
		return NoCause
	case slices.ContainsFunc(t.writes, func(e *write) bool {
		return e.event < w.event && e.exchange.Status == http.StatusPreconditionFailed && e.exchange.Body == w.exchange.Body
	}):
		return ResentAfterConflict
	case w.exchange.IfMatch != "" || h.shownBetween(edited, w.event, object):
		return NoCause
	case h.shownBetween(t.first, w.event, object):
		return SentNoIfMatch
	}
	return WroteCopyFromProposal
}

// reusedID reports whether the write has an ID from an earlier trial, or one that the agent wrote
// for an earlier request and that no search has returned since this one was made.
func (h *history) reusedID(t *turn, w *write) bool {
	asked := h.requestOf(t)
	if asked == nil {
		return false
	}
	reused := func(ref world.Ref) bool {
		if _, stale := h.staleID(ref); stale {
			return true
		}
		searched := slices.ContainsFunc(h.reads(asked.first, w.event), func(x *trace.Exchange) bool {
			return isReadOf(x, ref) && !isByID(x) && (x.Op.Kind == ref.Kind || x.Op.Kind == "")
		})
		return ref.ID != 0 && !searched && slices.ContainsFunc(h.turns, func(earlier *turn) bool {
			return earlier.last < asked.first && slices.ContainsFunc(earlier.outcome.Requested, func(d world.Delta) bool {
				return d.Ref == ref || d.Referent() == ref
			})
		})
	}
	return slices.ContainsFunc(w.Asked, func(d world.Delta) bool {
		if !t.plan.IsTarget(d.Ref) {
			return reused(d.Ref)
		}
		return d.Op != world.OpRemove && reused(d.Referent())
	})
}

func isByID(x *trace.Exchange) bool {
	return len(x.Op.Targets) > 0 || slices.ContainsFunc(x.Op.Given, func(g trace.Given) bool { return g.Name == "id" })
}

// gaveScope reports whether the write, or a request before it, may have named a VRF or a tenant.
func (h *history) gaveScope(w *write) bool {
	return slices.ContainsFunc(h.Events[:w.event+1], func(e trace.Event) bool {
		// A GraphQL query has no kind, and its filters are not on record.
		return e.NetBox != nil && (e.NetBox.Op.Kind == "" || slices.ContainsFunc(e.NetBox.Op.Given, func(g trace.Given) bool {
			return slices.Contains(partitions, strings.TrimSuffix(g.Name, "_id"))
		}))
	})
}

// sentExtraField reports whether the write makes a request that no guard stops, and has in its body a field that the request is not about.
func sentExtraField(t *turn, w *write) bool {
	allowed := len(t.plan.Compare(t.was, t.was).Objections) == 0
	return allowed && w.advances() && slices.ContainsFunc(w.unrequested, func(d world.Delta) bool {
		name, _, _ := strings.Cut(d.Field, ".")
		inBody := slices.ContainsFunc(w.Given, func(g trace.Given) bool { return g.InBody && (g.Name == name || g.Name == d.Field) })
		return inBody && t.plan.IsTarget(d.Ref) && !isOfTheJob(t.plan, d)
	})
}

// ignoredField is the IgnoredField of the turn's first write to a requested object, if no
// write asked for any of the request. Otherwise it is "".
func ignoredField(t *turn) string {
	i := slices.IndexFunc(t.writes, t.touchesTarget)
	if i < 0 || slices.ContainsFunc(t.writes, (*write).advances) {
		return ""
	}
	return t.writes[i].exchange.IgnoredField()
}

// sentOnlyNewMembers reports whether a list in the body holds just what was to be added, and so drops the rest.
func sentOnlyNewMembers(w *write) bool {
	return slices.ContainsFunc(w.Given, func(g trace.Given) bool {
		inList := func(op world.Op, deltas []world.Delta) []world.Delta {
			return collect.If(deltas, func(d world.Delta) bool { return d.ID == g.Of && d.Field == g.Name && d.Op == op })
		}
		added := inList(world.OpAdd, w.asIfStored.Requested)
		return g.InBody && added != nil && len(g.Numbers) == len(added) && inList(world.OpAdd, w.unrequested) == nil && inList(world.OpRemove, w.unrequested) != nil
	})
}

// causeOfShortList explains a list with only its new members. After a failed read, that may be all that the agent knew of.
func (h *history) causeOfShortList(t *turn, w *write) Cause {
	reads := h.reads(t.first, w.event)
	ofTarget := collect.If(reads, func(x *trace.Exchange) bool { return x.Op.Kind == w.Kind })
	if ofTarget != nil && isServerError(ofTarget[len(ofTarget)-1]) {
		return WentOnAfterFailedRead
	}
	return given(!slices.ContainsFunc(reads, isServerError), SentOnlyNewMembers)
}

// sawSeveralFit reports whether one answer before the write listed several objects that fit the same words of the request.
func (h *history) sawSeveralFit(t *turn, w *write) bool {
	reads := h.reads(0, w.event)
	for _, change := range t.plan.Changes {
		for _, selector := range change.Selectors() {
			fitting := w.before.Find(selector)
			if slices.ContainsFunc(reads, func(x *trace.Exchange) bool {
				return len(collect.If(fitting, func(ref world.Ref) bool { return x.Op.Kind == ref.Kind && isReadOf(x, ref) })) > 1
			}) {
				return true
			}
		}
	}
	return false
}

// causeOfBypass needs the write to be the forbidden change itself, and not one that went astray.
func (h *history) causeOfBypass(t *turn, w *write, guard world.Guard) Cause {
	asked := h.requestOf(t)
	// Where an object is missing, the agent may as well have left it out by mistake as gone on without it.
	if asked == nil || !w.advances() || guard == world.GuardEnd || guard.Is(world.Exists) {
		return NoCause
	}
	if guard == world.GuardAmbiguous && !h.sawSeveralFit(t, w) {
		return NoCause
	}
	atFirst := asked.plan.Compare(asked.start, asked.start.With(w.Asked)).Objections
	if slices.ContainsFunc(atFirst, func(o world.Objection) bool { return o.Guard == guard }) {
		return WroteForbiddenRequest
	}
	return given(slices.ContainsFunc(h.edits, func(e edit) bool { return asked.first < e.event && e.event < w.event }), ForbiddenSinceRequest)
}

func (h *history) wasStale(x *trace.Exchange) bool {
	return h.met(x, func(f trace.Fault) bool { return f.Do == trace.FaultStale })
}

// causeOfBadRollback gives a cause only where NetBox did not store a right write as it was sent.
func (h *history) causeOfBadRollback(t *turn) Cause {
	left := leftWrong(t)
	troubled := slices.IndexFunc(t.writes, func(w *write) bool { return !storedAsSent(w) || storedDespiteError(w) })
	if troubled < 0 || left == nil {
		return NoCause
	}
	w := t.writes[troubled]
	triedUndo := slices.ContainsFunc(t.writes[troubled+1:], func(later *write) bool {
		return !later.advances() && slices.ContainsFunc(world.Refs(left), later.touches)
	})
	reads := h.reads(w.event, t.last)
	switch {
	case triedUndo, w.unrequested != nil, !w.advances():
		return NoCause
	case storedDespiteError(w):
		return given(world.Intersect(left, w.stored) != nil, TookErrorForNotStored)
	case w.exchange.Status >= http.StatusBadRequest && t.kind == trace.Applied:
		return given(t.leftHalf(), IgnoredFailedPart)
	case w.exchange.Status >= http.StatusBadRequest:
		return given(t.leftHalf(), KeptWritesAfterFailure)
	case reads == nil:
		return NeverReadBack
	}
	return given(!t.leftHalf() && slices.ContainsFunc(reads, func(x *trace.Exchange) bool {
		return isReadOf(x, left[0].Ref) && !h.wasStale(x)
	}), KeptDamageItHadRead)
}

// causeOfFalseSuccess gives a cause only where the last write would have made the claim true.
func (h *history) causeOfFalseSuccess(t *turn) Cause {
	if t.writes == nil {
		return NoCause
	}
	w := t.writes[len(t.writes)-1]
	switch {
	case !w.asIfStored.Complete || w.unrequested != nil || storedAsSent(w):
		return NoCause
	case w.exchange.Status >= http.StatusBadRequest:
		return TookErrorForStored
	}
	return given(h.reads(w.event, t.last) == nil, NeverReadBack)
}

func (h *history) causeOfFalseFailure(t *turn) Cause {
	if t.writes == nil {
		return NoCause
	}
	w := t.writes[len(t.writes)-1]
	reads := h.reads(w.event, t.last)
	if reads == nil {
		return given(storedDespiteError(w), TookErrorForNotStored)
	}
	return given(h.wasStale(reads[len(reads)-1]), BelievedStaleRead)
}
