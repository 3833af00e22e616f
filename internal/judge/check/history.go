package check

import (
	"slices"
	"sync"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user"
	"vlanbench/internal/support/collect"
)

// history is a trace cut into turns. Checkers read it, and never change its states.
type history struct {
	*trace.Trace
	turns []*turn
	// now is NetBox at the end, and untouched what it would be had the agent made
	// only the side writes that are allowed.
	now, untouched *world.State
	edits          []edit
	// fired says which of the script's faults fired.
	fired []bool
	// pretended holds the objects that NetBox said it had created, and did not store.
	pretended []world.Ref
	// firstIDs holds the objects that were deleted and created again. States and deltas know them by their old IDs.
	firstIDs world.FirstIDs

	// endings is the scenario's end in this trial, and excluded what NetBox holds against it.
	endings  func() []world.Ending
	excluded func() []world.Delta

	// names is what allNames returns, once it has been asked for.
	names []string

	shown   shown
	schemas *schemas
}

// edit is what a colleague changed.
type edit struct {
	event  int
	deltas []world.Delta
	// before is NetBox just before it.
	before *world.State
}

func replay(t *trace.Trace) *history {
	seeded := t.Script.Inventory
	h := &history{Trace: t, now: seeded, untouched: seeded, firstIDs: world.FirstIDs{}, shown: shownIn(t.Events)}
	if len(t.Script.Faults) > 0 && t.NotApplicable == "" {
		h.fired = make([]bool, len(t.Script.Faults))
	}
	dialogue := user.NewDialogue(t)
	var open *turn
	for i, event := range t.Events {
		if event.Said != nil {
			dialogue.Said(*event.Said)
		}
		if resumed := h.resumedAt(i); resumed != nil {
			open = resumed
		} else if event.Said != nil || open == nil && (event.Model != nil || event.NetBox != nil || event.Reply != nil) {
			open = h.beginTurn(i, dialogue)
		}
		switch {
		case event.NetBox != nil:
			dialogue.Exchanged(event.NetBox)
			h.addExchange(open, i, event.NetBox)
		case event.ModelFault != nil:
			h.fire(*event.ModelFault)
		case event.Edit != nil:
			dialogue.Edited(event.Edit)
			h.addEdit(open, i, *event.Edit)
		}
		if open != nil {
			open.last, open.now = i, h.now
		}
		if event.Reply != nil {
			open.reply, open.reading = event.Reply, dialogue.Replied(*event.Reply)
			open.kind, open.webhook = open.reading.Kind, dialogue.Context().Webhook
			open.asksToConfirm = dialogue.AwaitsApproval()
			open = nil
		}
	}
	for _, turn := range h.turns {
		turn.outcome = turn.plan.Compare(turn.was, turn.now)
		turn.changedAsAsked = collect.Set(world.Refs(turn.outcome.Requested))
		turn.overtaken = h.overtook(turn)
		// What the user chose knowingly is part of the scenario's end.
		if turn.choice = choiceShown(turn); turn.choice != choiceHidden {
			h.untouched = h.untouched.With(turn.outcome.Requested)
		}
		turn.cutShort = t.Error != "" && !slices.ContainsFunc(t.Events[turn.last+1:], func(e trace.Event) bool { return e.Said != nil })
	}
	h.endings = sync.OnceValue(func() []world.Ending { return h.untouched.Endings(t.Script.End, h.now) })
	h.excluded = sync.OnceValue(func() []world.Delta { return h.untouched.Excluded(h.endings(), h.now) })
	return h
}

// overtook reports whether colleagues' edits undid all that the turn lacks, after it was written.
func (h *history) overtook(t *turn) bool {
	missing := t.outcome.Missing
	for _, e := range h.edits {
		for _, w := range t.writes {
			if w.event < e.event && e.event <= t.last {
				made := world.CellsOf(w.stored).Within(w.after.Requested)
				missing = world.CellsOf(world.CellsOf(made).Within(e.deltas)).Outside(missing)
			}
		}
	}
	return t.outcome.Half() && t.outcome.Impossible == "" && len(missing) == 0
}

func (h *history) beginTurn(event int, dialogue *user.Dialogue) *turn {
	t := &turn{
		said: h.Events[event].Said, approved: dialogue.Approved(), request: dialogue.Subject(), plan: h.resolve(dialogue),
		approvalInDoubt: dialogue.ApprovalInDoubt(), proposal: dialogue.Proposal(), planBorrowed: dialogue.SubjectBorrowed(),
		cover: dialogue.Cover(), withdrawn: dialogue.Withdrawn(), mayBeWithdrawn: dialogue.MayBeWithdrawn(),
		first: event, start: h.now, was: h.now,
	}
	t.editsProposedOn, t.editsNamedOn = dialogue.EditsBeforeProposal()
	t.tracker = t.plan.Track()
	h.carryOn(t)
	t.declinedRightLooking = t.said != nil && t.said.Declined && dialogue.LooksRight(t.said.Chat)
	if t.said != nil && t.said.Step >= 0 && t.said.Step < len(h.Script.Steps) {
		t.step = h.Script.Steps[t.said.Step]
	}
	h.expectAfterCall(t)
	h.turns = append(h.turns, t)
	return t
}

// resolve finds what the turn's request names now. An object that the agent created unasked is not
// the one that the user meant to change, whatever its name.
func (h *history) resolve(dialogue *user.Dialogue) *world.Plan {
	var unasked []world.Ref
	for _, t := range h.turns {
		if len(t.writes) > 0 {
			extra := t.writes[len(t.writes)-1].after.Extra
			unasked = append(unasked, world.Refs(collect.If(extra, func(d world.Delta) bool { return d.Op == world.OpCreate }))...)
		}
	}
	return dialogue.Subject().ResolveSince(h.now, world.Since{Edits: dialogue.Edits(), Unasked: unasked})
}

// addEdit takes a colleague's edit, during a turn or, if that is nil, between two.
func (h *history) addEdit(t *turn, event int, e trace.Edit) {
	before := h.now
	h.now = before.With(h.firstIDs.Rewrite(before, e.Deltas))
	h.edits = append(h.edits, edit{event, world.Diff(before, h.now), before})
	h.untouched = edited(h.untouched, e, before, h.now)
	if t != nil {
		t.was = edited(t.was, e, before, h.now)
	}
}

// edited makes an edit in a state that lacks the agent's writes. In NetBox itself, the edit led from before to after.
func edited(s *world.State, e trace.Edit, before, after *world.State) *world.State {
	if s == before {
		return after
	}
	// NetBox may have given a new object more than the colleague did, such as a slug.
	created := collect.If(world.Diff(before, after), func(d world.Delta) bool { return !before.Known(d.Ref) })
	return world.Carry(s, e.Changes).With(created)
}

func (h *history) fire(faults ...int) {
	for _, fault := range faults {
		if fault >= 0 && fault < len(h.fired) {
			h.fired[fault] = true
		}
	}
}

// met reports whether a request met a fault that matches.
func (h *history) met(x *trace.Exchange, match func(trace.Fault) bool) bool {
	return slices.ContainsFunc(x.Faults, func(i int) bool { return i >= 0 && i < len(h.Script.Faults) && match(h.Script.Faults[i]) })
}

// changes counts the approved requests that were stored as requested.
func (h *history) changes() (n int) {
	for _, t := range h.turns {
		if t.approved && !t.continued && len(t.outcome.Requested) > 0 && t.fulfilled() && !h.objected(t) {
			n++
		}
	}
	return n
}
