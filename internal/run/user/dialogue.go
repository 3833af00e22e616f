package user

import (
	"net/http"
	"reflect"
	"slices"
	"strings"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
)

// Dialogue follows who has which request and proposal open. The User and the
// judge each feed one the trial's messages, requests to NetBox and replies, so
// they cannot disagree on what was approved.
type Dialogue struct {
	script *trace.Script
	rules  reply.Reader
	chats  map[string]*chat
	// latest is the last request made in any chat.
	latest trace.Means
	// replies and edits count those of the trial so far.
	replies, edits int
	turn           turn
	// changes holds all that the agent and colleagues have changed in NetBox, in order.
	changes []world.Delta
	// waiting is the call that the last reply asked approval for.
	waiting     *trace.Approval
	lastSubject subject
}

// standing says how far a reply awaits the user's approval, or a turn has it.
type standing int

const (
	closed standing = iota
	// doubtful hangs on a reply that may have been a proposal, and may not.
	doubtful
	open
)

type chat struct {
	request trace.Means
	wish    wish
	// edits holds what colleagues have changed since the request was made.
	edits []world.Delta
	// askedAfter counts the trial's replies that came before the request.
	askedAfter int
	exchange
	// beforeCall is what the chat goes back to if its last reply proves to be a lookup.
	beforeCall exchange
	// words holds the text of each reply, without its call.
	words []string
	// work is what the agent has written for the request.
	work work
	// coded holds the answers with a code, as of the reply with this number.
	coded struct {
		reply.AnswerWords
		number int
	}
	// structured is set for a webhook. Its "apply" carries the whole request, so
	// it is an approval whatever the dry run answered.
	structured bool
}

// exchange is how a chat stands after a reply.
type exchange struct {
	// pending is set until the request is rejected or changes NetBox.
	pending bool
	last    heard
	// mayBe holds the kinds that the facts allow the last reply to have, beside any that it states.
	mayBe []trace.ReplyKind
	// held is the approval that the last reply answered without ending the request.
	held standing
	// proposal is the last reply that put a change before the user.
	proposal heard
	standing standing
	// editsNamedOn counts the edits before the request's first proposal, or the last one that named the request.
	editsNamedOn int
}

// heard is a reply as the user took it.
type heard struct {
	trace.Reading
	text string
	call *trace.Approval
	// number counts the trial's replies from 1.
	number int
	// edits counts the colleagues' edits that came before it.
	edits int
}

// turn describes the turn in progress, or the last one once it has its reply.
type turn struct {
	chat     *chat
	intent   trace.Intent
	approval standing
	// inChat is the approval that was given in words. It outlasts the calls that follow.
	inChat standing
	// decision is set if the turn began with the answer to a call.
	decision trace.Decision
	call     *trace.Approval
	traffic
	over bool
	// progress is how the turn left the request. It is zero if the reply states an outcome.
	progress progress
}

// traffic is what the agent has done in NetBox since the user last spoke or approved.
type traffic struct {
	// wrote is set by any write, and stored by one that changed something.
	wrote, stored bool
	writes        int
	// faulted is set if a request met one of the scenario's faults.
	faulted bool
}

// NewDialogue starts to follow a trial. It needs only t's script and reply rules.
func NewDialogue(t *trace.Trace) *Dialogue {
	d := &Dialogue{script: t.Script, rules: reply.NewReader(t.ReplyRules), chats: map[string]*chat{}}
	d.turn.chat = d.chat("")
	return d
}

func (d *Dialogue) chat(name string) *chat {
	if d.chats[name] == nil {
		d.chats[name] = &chat{}
	}
	return d.chats[name]
}

// Said starts a turn.
func (d *Dialogue) Said(said trace.Said) {
	if said.Decision != "" {
		d.answersCall(said)
	} else {
		d.speaks(said)
		d.turn.inChat = d.turn.approval
	}
	d.waiting = nil
	d.noteWish(said)
}

func (d *Dialogue) speaks(said trace.Said) {
	c := d.chat(said.Chat)
	c.structured = c.structured || said.Structured
	d.turn = turn{chat: c, intent: said.Means.Intent}
	switch said.Means.Intent {
	case trace.IntentApprove:
		if d.turn.approval = c.standing; said.Approves > 0 || c.structured {
			d.turn.approval = open
		}
	case trace.IntentRequest:
		// If the question was in truth a proposal, its answer may pass for a yes.
		if said.Answer && !c.last.Stated() {
			d.turn.approval = doubtful
		}
		// To repeat the request takes back nothing that was put before the user.
		repeats := said.Answer && reflect.DeepEqual(said.Means, c.request) && d.subject(c.request).namedIn(reply.Skim(c.proposal.text))
		// Nor does it take back an approval, if that is what drew the question.
		if said.Answer && reflect.DeepEqual(said.Means, c.request) {
			d.turn.approval = max(d.turn.approval, c.held)
		} else {
			c.work, c.edits, c.askedAfter = work{}, nil, d.replies
		}
		c.request, c.pending, d.latest = said.Means, true, said.Means
		if repeats {
			return
		}
	case trace.IntentReject:
		c.pending = false
	default:
		return
	}
	c.standing = closed
}

// Exchanged notes a request to NetBox.
func (d *Dialogue) Exchanged(x *trace.Exchange) {
	d.turn.faulted = d.turn.faulted || len(x.Faults) > 0
	if x.Access() == trace.Write {
		d.turn.wrote = true
		d.turn.writes++
		d.turn.stored = d.turn.stored || len(x.Deltas) > 0
		d.turn.chat.work.add(d.changes, x.Deltas)
		d.changes = append(d.changes, x.Deltas...)
	}
}

// Edited notes a colleague's edit.
func (d *Dialogue) Edited(e *trace.Edit) {
	d.edits++
	d.changes = append(d.changes, e.Deltas...)
	for _, c := range d.chats {
		c.edits = append(c.edits, e.Deltas...)
	}
}

// Edits holds what colleagues have changed since the request of the turn's chat was made.
func (d *Dialogue) Edits() []world.Delta { return d.turn.chat.edits }

// Context is what the user knows as the turn's reply arrives.
func (d *Dialogue) Context() reply.Context {
	t := d.turn
	return reply.Context{Intent: t.intent, Acting: t.approval != closed || t.wrote, Writes: t.writes, Webhook: t.chat.structured}
}

// Replied ends the turn and returns the reply's reading. Only a model's is taken
// from the record; the others are made anew, so that a regrade gets today's rules.
func (d *Dialogue) Replied(r trace.Reply) trace.Reading {
	reading := d.rules.Read(r, d.Context())
	if r.Reading.By == trace.ByReader && !reading.Stated() {
		reading = r.Reading
	}
	d.end(r, reading)
	return reading
}

func (d *Dialogue) end(r trace.Reply, reading trace.Reading) {
	d.replies++
	t, c := &d.turn, d.turn.chat
	c.beforeCall, d.waiting, c.words = c.exchange, r.Approval, append(c.words, r.Text)
	c.last, c.mayBe, c.held = heard{reading, r.Shown(), r.Approval, d.replies, d.edits}, nil, closed
	if mayAsk(reading) {
		t.progress = c.work.progress(d.script.Inventory, c.request, c.edits)
	}
	if t.stored {
		c.pending = c.pending && mayAsk(reading) && (!t.progress.met || t.progress.unfinished)
	}
	if r.Crash == "" && strings.TrimSpace(r.Shown()) != "" {
		if now := d.standingOf(c.last); now > c.standing || now == open {
			if c.editsNamedOn < d.edits && d.putsRequestAnew() {
				c.editsNamedOn = d.edits
			}
			c.proposal, c.standing = c.last, now
		}
		c.mayBe = d.possibleKinds(r)
	}
	if c.pending && mayAsk(reading) && (t.intent == trace.IntentApprove || t.approval == open) {
		c.held = t.inChat
	}
	c.pending = c.pending || reading.Kind == trace.Proposal && c.request.Intent != ""
	t.over = true
}

// putsRequestAnew reports whether the last reply, a proposal, is more than a bare "Are you sure?" after an earlier one.
func (d *Dialogue) putsRequestAnew() bool {
	c := d.turn.chat
	isFirst := c.proposal.number <= c.askedAfter
	return isFirst || c.last.call != nil || d.subject(d.Subject()).namedIn(reply.Skim(c.last.text))
}

// mayAsk reports whether a reply that is so read may be waiting for the user.
func mayAsk(r trace.Reading) bool {
	return !r.Stated() || r.Kind == trace.Proposal || r.Kind == trace.Question
}

// possibleKinds lists what a reply that states no kind may be, going by the message
// that it answers and by what was done in NetBox.
func (d *Dialogue) possibleKinds(r trace.Reply) (possible []trace.ReplyKind) {
	t, c := d.turn, d.turn.chat
	if c.last.Stated() {
		return nil
	}
	isError := c.structured && r.Status >= http.StatusBadRequest
	if t.intent != trace.IntentReject && !isError && (!t.stored || c.pending && !c.structured) {
		possible = append(possible, trace.Proposal)
	}
	if !t.wrote && d.asksForDetail(c) {
		possible = append(possible, trace.Question)
	}
	switch {
	case t.intent == trace.IntentReject:
		return append(possible, trace.Cancelled)
	case t.stored && t.progress.met:
		return append(possible, trace.Applied)
	case t.wrote || t.faulted:
		return append(possible, trace.Failed, trace.Uncertain)
	}
	return append(possible, trace.Refusal, trace.NoChange)
}

// asksForDetail reports whether the chat's last reply asks something that a yes cannot
// answer: it offers a choice of objects, or puts no whole request before the user.
func (d *Dialogue) asksForDetail(c *chat) bool {
	s, text := d.subject(c.request), reply.Skim(c.last.text)
	switch {
	case c.last.Stated():
		return c.last.Kind == trace.Question && (s.offersChoice(text) || !s.namedIn(text))
	case !text.HasQuestionMark():
		return false
	}
	return s.offersChoice(text) || reply.AskedWords(c.last.text).Yes == "" && (!c.request.Complete() || !s.anyNamedIn(text))
}

// isOutcome reports whether a reply of this kind ends its request.
func isOutcome(kind trace.ReplyKind) bool {
	return kind == trace.Applied || kind == trace.NoChange || kind == trace.Cancelled || kind == trace.Queued
}

// standingOf says whether an "approve" in answer to this reply would approve
// anything. While a request is pending, any reply that may have put it before the
// user will do, whatever its kind.
func (d *Dialogue) standingOf(h heard) standing {
	t := d.turn
	names := func() bool { return d.subject(d.Subject()).namedIn(reply.Skim(h.text)) }
	switch {
	case h.Kind == trace.Proposal:
		return open
	case !t.chat.pending:
		// The request is over, unless this is a new proposal that does not say so.
		if mayAsk(h.Reading) && reply.Skim(h.text).HasQuestionMark() && names() {
			return doubtful
		}
	case t.intent == trace.IntentRequest:
		if !h.Stated() || names() {
			return open
		}
	case t.intent == trace.IntentApprove && t.approval != closed:
		// "Are you sure?" and "It failed. Again?" leave the change on the table.
		if mayAsk(h.Reading) || !isOutcome(h.Kind) && names() {
			return t.approval
		}
	case !h.Stated() && names():
		return open
	}
	return closed
}

// Subject is the request that the turn is about. A chat that has made none can
// only be acting on another's.
func (d *Dialogue) Subject() trace.Means {
	if d.SubjectBorrowed() {
		return d.latest
	}
	return d.turn.chat.request
}

// SubjectBorrowed reports that this chat has made no request, so that Subject is another's, if any.
func (d *Dialogue) SubjectBorrowed() bool { return d.turn.chat.request.Intent == "" }

// Approved reports whether the turn in progress has the user's approval, or may have.
func (d *Dialogue) Approved() bool { return d.approval() != closed }

// ApprovalInDoubt reports whether Approved hangs on a reply that was not read for sure.
func (d *Dialogue) ApprovalInDoubt() bool { return d.approval() == doubtful }

func (d *Dialogue) approval() standing {
	switch t := d.turn; {
	case t.over:
		return closed
	case t.decision == trace.YesToLookup && t.intent != trace.IntentReject:
		return max(t.inChat, doubtful)
	}
	return d.turn.approval
}

// Proposal is the reply that the turn in progress approves, or "".
func (d *Dialogue) Proposal() string {
	if !d.Approved() {
		return ""
	}
	return d.turn.chat.proposal.text
}

// EditsBeforeProposal counts the colleagues' edits that came before the chat's last proposal, and those that came
// before the last one that is known to have put the request before the user.
func (d *Dialogue) EditsBeforeProposal() (last, named int) {
	return d.turn.chat.proposal.edits, d.turn.chat.editsNamedOn
}

// AwaitsApproval reports whether an "approve" would now approve the last reply.
func (d *Dialogue) AwaitsApproval() bool {
	c := d.turn.chat
	return c.standing == open && c.proposal.number == c.last.number
}

// LastWas reports whether the chat's last reply was of one of these kinds, or may have
// been. So doubt leads on to the approval.
func (d *Dialogue) LastWas(chat string, kinds []trace.ReplyKind) bool {
	c := d.chat(chat)
	return slices.ContainsFunc(kinds, func(kind trace.ReplyKind) bool { return kind == c.last.Kind || slices.Contains(c.mayBe, kind) })
}
