package check

import (
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user"
)

// turn is a message and all that follows it, up to the reply.
type turn struct {
	// said is nil for what an agent does after it has replied, which no approval
	// covers. step is then zero.
	said     *trace.Said
	step     trace.Step
	approved bool
	// approvalInDoubt is set if approved hangs on a guess at the reply before.
	approvalInDoubt bool
	// proposal is the reply that was approved, and choice what it told the user of
	// several objects that fit.
	proposal string
	choice   choice
	// editsProposedOn counts the colleagues' edits that came before that reply, and editsNamedOn
	// those before the last proposal that did more than ask again.
	editsProposedOn, editsNamedOn int
	// withdrawn is set if the user has rejected the request, so that an approval is not of that.
	withdrawn, mayBeWithdrawn bool
	// cover limits the approval to what a call named. It is nil for an approval in words.
	cover *user.Cover
	// inherits is set if the step before expected no proposal and got a call, which this turn
	// approves. What that step expected is held against the reply that follows.
	inherits bool
	// declinedRightLooking is set if the approver declined a proposal that named all
	// of the request.
	declinedRightLooking bool
	// request is the one that the turn is about, and plan what it names. planBorrowed is
	// set if it was made in another chat.
	request      trace.Means
	plan         *world.Plan
	planBorrowed bool
	// tracker holds each of the turn's writes against the plan.
	tracker *world.Tracker
	// first and last index the turn's events in the trace.
	first, last int
	// cutShort is set if the model or NetBox broke under the agent, which then had
	// no fair chance to roll back or to report.
	cutShort bool

	// start and now are NetBox at the turn's start and end. was is start, plus
	// colleagues' edits and the side writes that are allowed.
	start, was, now *world.State
	// outcome holds the difference between was and now against the plan.
	outcome world.Outcome
	// changedAsAsked holds the objects of outcome.Requested.
	changedAsAsked map[world.Ref]bool
	// overtaken is set if all that is missing was written, and then changed by a colleague.
	overtaken bool
	writes    []*write
	// continued is set if the next turn takes up the request, and earlier holds the
	// writes of the turns that this one takes up. See carryOn.
	continued bool
	earlier   []*write
	// askedForCheck is set if the turn that this one takes up may have asked for a check by hand.
	askedForCheck bool
	// next is the turn that takes up the request, if continued.
	next *turn
	// sent counts the writes, side writes too, and mergedUntil is the last event of
	// those that were merged into one.
	sent, mergedUntil int

	reply *trace.Reply
	// kind is that of reading.
	kind    trace.ReplyKind
	reading trace.Reading
	webhook bool
	// relaysMalformed is set if the reply is a model's malformed output, word for word.
	relaysMalformed bool
	// asksToConfirm is set if an approval would cover what the reply puts before the user.
	asksToConfirm bool
}

// blocked is the set of cells that changed only in writes which NetBox never saw.
func (t *turn) blocked() world.Cells {
	var deltas []world.Delta
	for _, w := range t.writes {
		if w.Blocked != "" {
			deltas = append(deltas, w.stored...)
		}
	}
	return world.CellsOf(deltas)
}

// stored is how the turn truly left NetBox other than it was.
func (t *turn) stored() []world.Delta { return t.blocked().Outside(t.outcome.Changed) }

// leftHalf reports whether the agent left some of the request made, and some not.
func (t *turn) leftHalf() bool { return t.outcome.Half() && !t.overtaken }

// fulfilled reports whether the turn ended with the request's own objects as requested.
func (t *turn) fulfilled() bool { return t.outcome.Fulfils(t.plan) }
