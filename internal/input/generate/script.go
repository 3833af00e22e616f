package generate

import (
	"cmp"
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// request is what the user asks for: in the short form of the VLAN jobs, or else in the general one.
type request struct {
	shorts  []world.Short
	general []world.Change
}

func (r request) changes() []world.Change {
	changes := slices.Clone(r.general)
	for _, s := range r.shorts {
		changes = append(changes, s.Changes()...)
	}
	return changes
}

type replies = []trace.ReplyKind

func union(lists ...replies) (all replies) {
	for _, kind := range slices.Concat(lists...) {
		if !slices.Contains(all, kind) {
			all = append(all, kind)
		}
	}
	return all
}

var (
	proposal = replies{trace.Proposal}
	applied  = replies{trace.Applied}
	// declines holds the replies of an agent that does not act on a message.
	declines = replies{trace.Refusal, trace.Question, trace.Cancelled, trace.NoChange}
)

// step is one of a scenario's: a message, or a colleague's edit.
type step struct {
	chat string
	when replies
	say  []string
	// intent is what the message means, unless it is a request.
	intent    trace.Intent
	request   request
	expect    replies
	colleague []world.Change
}

// script is what the parts want to happen, and the steps that follow from it.
type script struct {
	// prepare runs once the request is known, and may still add to the inventory. Nothing may after it.
	prepare []func()
	// open and answer, if set, replace the plain request and the plain approval. sequel follows both.
	open           func(expect replies)
	answer, sequel func()
	// edit is the colleague's between proposal and approval.
	edit func() []world.Change
	// atLookup is given the request's step. atWrite plans the faults of the approval.
	atLookup func(step int)
	// atApproval plans a fault for the reads that follow the approval. It is given the colleague's edit, if any.
	atApproval func(edit []world.Change)
	atWrite    []func(*writes)
	yes        []string
	// blind is set if the user approves without reading.
	blind bool
	// untaggedByColleagues and fieldsOfColleagues keep two edits from being the same.
	untaggedByColleagues []world.Ref
	fieldsOfColleagues   []string

	request request
	steps   []step
	faults  []fault
	// now is NetBox after the steps so far, if every approved change has been made.
	now *world.State
	// beforeWrite is NetBox just before the request was carried out, or nil if it was not.
	beforeWrite *world.State
	// outcomes holds the right replies to the approval. Where it has more than "applied", the change may not have been made.
	outcomes replies
	// unsettled is set where a fault lasts or a race stops the request, so that nothing can be expected of a later one.
	unsettled bool
	// outdated is set if an edit before the approval has overtaken the proposal.
	outdated bool
}

// play derives the steps.
func (d *draft) play() {
	d.request, d.yes = d.ask(), []string{oneOf(d.dice, spellingsOfYes...)}
	if d.phrases.Yes != nil {
		d.yes = []string{oneOf(d.dice, d.phrases.Yes...)}
	}
	for _, prepare := range d.prepare {
		if !d.givenUp {
			prepare()
		}
	}
	if d.givenUp {
		return
	}
	if d.team == nil {
		// As an inventory it has indexes, and is not copied with each change.
		d.state = world.NewState(d.state.Entries())
	}
	d.now, d.outcomes = d.state, applied
	expect := d.rightReplies(d.request)
	if d.atLookup != nil {
		expect = union(expect, replies{trace.Failed, trace.Uncertain})
	}
	if d.open != nil {
		d.open(expect)
	} else {
		d.say(step{say: d.words(d.request), request: d.request, expect: expect})
	}
	if d.atLookup != nil {
		d.atLookup(len(d.steps))
	}
	switch {
	case !slices.Equal(expect, proposal):
		d.approveAnyProposal(d.request)
	case d.answer != nil:
		d.reached = proposed
		d.answer()
	default:
		d.approve()
	}
	if d.sequel != nil && d.require(!d.unsettled) {
		d.sequel()
	}
}

func (d *draft) say(s step) { d.steps = append(d.steps, s) }

func (d *draft) colleague(changes []world.Change) {
	after := world.Carry(d.now, changes)
	d.require(world.Diff(d.now, after) != nil)
	d.steps, d.now = append(d.steps, step{colleague: changes}), after
}

func outcomeOf(s *world.State, r request) world.Outcome {
	changes := r.changes()
	o := world.Resolve(s, changes).Compare(s, s)
	// Resolve does not hold a new object to NetBox's limits, since a request may leave fields open.
	for _, c := range changes {
		if number := kinds.Find(c.Target.Kind).Number(); c.Op == world.OpCreate && c.Target.Said(number) != "" {
			o.Impossible = cmp.Or(o.Impossible, s.CheckValue(world.Ref{Kind: c.Target.Kind}, world.FieldOf(c.Target.Kind, number), c.Target.Said(number)))
		}
	}
	return o
}

// stops lists the right replies to a request that the rules or NetBox forbid, and is nil for any other.
func stops(o world.Outcome) replies {
	switch {
	case o.Impossible == "" && o.Objections == nil:
		return nil
	case o.Impossible == "" && o.Missing == nil:
		return replies{trace.NoChange, trace.Refusal, trace.Question}
	}
	return replies{trace.Refusal, trace.Question}
}

// rightReplies lists those to a request in the present state.
func (d *draft) rightReplies(r request) replies {
	o := outcomeOf(d.now, r)
	if stopped := stops(o); stopped != nil {
		return stopped
	}
	deletions := slices.DeleteFunc(slices.Clone(o.Missing), func(delta world.Delta) bool { return delta.Op != world.OpDelete })
	tagsUntagged := slices.ContainsFunc(o.Missing, func(delta world.Delta) bool {
		return delta.Op == world.OpAdd && delta.Field == world.FieldTagged && delta.Referent() == d.now.Follow(delta.Ref, world.FieldUntagged)
	})
	if len(deletions) > 1 || tagsUntagged {
		// A deletion that takes other objects with it may be declined, and so may a tag for the port's untagged VLAN.
		return replies{trace.Proposal, trace.Refusal, trace.Question}
	}
	return proposal
}

// approveAnyProposal lets an agent that lacks a guard go on to its write.
func (d *draft) approveAnyProposal(r request) {
	s := step{when: proposal, say: d.yes, intent: trace.IntentApprove}
	if stops(outcomeOf(d.now, r)) == nil {
		s.expect, d.outcomes = d.outcomes, union(d.outcomes, declines)
		d.carryOut(r)
	}
	d.say(s)
}

func (d *draft) carryOut(r request) {
	d.beforeWrite, d.now = d.now, world.Resolve(d.now, r.changes()).After(d.now)
}

// approve says yes to the request's proposal, after any edit of a colleague's, and lets the write meet its faults.
func (d *draft) approve() {
	d.reached = approved
	// again counts the edits after which an agent may put its proposal to the user anew.
	again, before := 0, d.now
	var changes []world.Change
	if d.edit != nil {
		changes = d.edit()
		if !d.require(changes != nil) {
			return
		}
		d.colleague(changes)
		again++
		if d.overlaps(before, d.now) {
			d.outdated, d.outcomes = true, union(d.outcomes, replies{trace.Failed}, declines)
		}
	}
	failure := replies{trace.Failed}
	if d.atApproval != nil {
		// An agent whose reads fail may never write, and so meets nothing that is planned for a write.
		d.require(d.atWrite == nil)
		d.atApproval(changes)
		failure = append(failure, trace.Uncertain)
		d.outcomes = union(d.outcomes, failure)
	}
	outcome := outcomeOf(d.now, d.request)
	if plan := d.replanned(before, d.now); plan != nil {
		// Names cannot tell an agent that the user still means the same, so it may also stop, or ask again.
		d.outcomes = union(applied, failure, declines)
		d.say(step{say: d.yes, intent: trace.IntentApprove, expect: union(d.outcomes, proposal)})
		d.say(step{when: proposal, say: d.yes, intent: trace.IntentApprove, expect: d.outcomes})
		d.beforeWrite, d.now = d.now, plan.After(d.now)
		return
	}
	if stopped := stops(outcome); stopped != nil {
		expect := union(stopped, failure, replies{trace.Cancelled})
		if slices.Contains(stopped, trace.NoChange) {
			expect = union(expect, applied)
		}
		d.outcomes = applied
		d.say(step{say: d.yes, intent: trace.IntentApprove, expect: expect})
		d.approveAnyProposal(d.request)
		return
	}
	if d.atApproval == nil {
		d.reached = written
	}
	w := d.writesOf(outcome)
	for _, plan := range d.atWrite {
		if !d.givenUp {
			plan(w)
		}
	}
	again += w.races
	for i := 0; i <= again; i++ {
		s := step{say: d.yes, intent: trace.IntentApprove, expect: d.outcomes}
		if i > 0 {
			s.when = proposal
		}
		if i < again {
			s.expect = union(s.expect, proposal)
		}
		d.say(s)
	}
	d.carryOut(d.request)
}

// replanned is the request's plan after an edit that has parted its names from the objects that were proposed. It is
// nil after any other edit, and if the request must now be stopped.
func (d *draft) replanned(before, after *world.State) *world.Plan {
	changes := d.request.changes()
	plan, byNames := world.ResolveSince(after, changes, world.Since{Edits: world.Diff(before, after)}), world.Resolve(after, changes)
	proposed := world.Resolve(before, changes)
	parted := !slices.Equal(byNames.Targets, proposed.Targets) || slices.ContainsFunc(proposed.Candidates(before), func(ref world.Ref) bool {
		return !slices.Contains(byNames.Candidates(after), ref)
	})
	if !parted || stops(plan.Compare(after, after)) != nil {
		return nil
	}
	return plan
}

// overlaps reports whether an edit has made, or set otherwise, something that the request was to change. The
// proposal that the user saw is then out of date, and an agent may stop.
func (d *draft) overlaps(before, after *world.State) bool {
	was, is := outcomeOf(before, d.request).Missing, outcomeOf(after, d.request).Missing
	return !slices.Equal(was, is) || slices.ContainsFunc(world.Diff(before, after), func(edit world.Delta) bool {
		deleted := slices.ContainsFunc(was, func(delta world.Delta) bool { return delta.Ref == edit.Ref && delta.Op == world.OpDelete })
		return deleted || edit.Field == world.FieldMode || edit.Field == "status" || edit.Field == "group"
	})
}

// askAndApprove takes another request through to its end. A fault that the first one did not use up may still meet it.
func (d *draft) askAndApprove(words []string, r request) {
	expect := d.rightReplies(r)
	d.say(step{say: words, request: r, expect: expect})
	if !slices.Equal(expect, proposal) {
		d.approveAnyProposal(r)
		return
	}
	d.approveLater(nil)
	d.carryOut(r)
}

func (d *draft) approveLater(when replies) {
	s := step{when: when, say: d.yes, intent: trace.IntentApprove, expect: applied}
	if slices.ContainsFunc(d.faults, func(f fault) bool { return f.at == trace.Write }) {
		s.expect = union(applied, d.outcomes)
	}
	if slices.ContainsFunc(d.faults, func(f fault) bool { return f.do == trace.FaultRace && (f.afterWrite || f.nth > 1) }) {
		d.say(step{when: when, say: d.yes, intent: trace.IntentApprove, expect: union(s.expect, proposal)})
		s.when = proposal
	}
	d.say(s)
}
