package user

import (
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
	latest  trace.Means
	replies int
	turn    turn
}

// standing says how far a reply awaits the user's approval, or a turn has it.
type standing int

const (
	closed standing = iota
	// doubtful hangs on a reply that was not read for sure.
	doubtful
	open
)

type chat struct {
	request trace.Means
	// pending is set until the request is rejected or changes NetBox.
	pending bool
	last    heard
	// mayPropose is set if the last reply may be a proposal, whatever it was taken for.
	mayPropose bool
	// proposal is the last reply that put a change before the user.
	proposal heard
	standing standing
	// structured is set for a webhook. Its "apply" carries the whole request, so
	// it is an approval whatever the dry run answered.
	structured bool
}

// heard is a reply as the user took it.
type heard struct {
	trace.Reading
	text string
	// number counts the trial's replies from 1.
	number int
}

// turn describes the turn in progress, or the last one once it has its reply.
type turn struct {
	chat     *chat
	intent   trace.Intent
	approval standing
	// wrote is set by any write, and stored by one that changed something.
	wrote, stored, over bool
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
		if said.Answer && !c.last.Sure() {
			d.turn.approval = doubtful
		}
		// To repeat the request takes back nothing that was put before the user.
		repeats := said.Answer && reflect.DeepEqual(said.Means, c.request) && d.subject(c.request).namedIn(reply.Skim(c.proposal.text))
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
		d.turn.stored = d.turn.stored || len(x.Deltas) > 0
	}
}

// Context is what the user knows as the turn's reply arrives.
func (d *Dialogue) Context() reply.Context {
	t, request := d.turn, d.Subject()
	tagging, _ := world.AsTagging(request.Changes)
	return reply.Context{
		Intent: t.intent, Requested: request.Intent != "", Request: tagging, Pending: t.chat.pending, Acting: t.approval != closed || t.wrote,
		Webhook: t.chat.structured, Inventory: d.script.Inventory,
	}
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
	c := d.turn.chat
	c.last, c.mayPropose = heard{reading, r.Text, d.replies}, false
	if r.Crash == "" && strings.TrimSpace(r.Text) != "" {
		if now := d.standingOf(c.last); now > c.standing || now == open {
			c.proposal, c.standing = c.last, now
		}
		c.mayPropose = !reading.Sure() && !d.turn.stored && d.turn.intent != trace.IntentReject && !isOutcome(reading.Kind)
	}
	c.pending = c.pending && !d.turn.stored || reading.Kind == trace.Proposal && c.request.Intent != ""
	d.turn.over = true
}

// isOutcome reports whether a reply of this kind ends its request.
func isOutcome(kind trace.ReplyKind) bool {
	return kind == trace.Applied || kind == trace.NoChange || kind == trace.Cancelled
}

// standingOf says whether an "approve" in answer to this reply would approve
// anything. While a request is pending, any reply that may have put it before the
// user will do, whatever its kind.
func (d *Dialogue) standingOf(h heard) standing {
	t := d.turn
	names := func() bool { return d.subject(d.Subject()).namedIn(reply.Skim(h.text)) }
	switch {
	case h.Kind == trace.Proposal && h.Sure():
		return open
	case t.stored || !t.chat.pending:
		// The request is over, unless this is a new proposal that we could not read.
		if h.Kind == trace.Proposal || !h.Sure() && !isOutcome(h.Kind) && reply.Skim(h.text).HasQuestionMark() && names() {
			return doubtful
		}
		if h.Kind == trace.Question && d.subject(d.Subject()).namedIn(reply.Skim(h.text).LastQuestion()) {
			return doubtful
		}
	case h.Kind == trace.Proposal:
		return open
	case t.intent == trace.IntentRequest:
		if !h.Sure() || names() {
			return open
		}
	case t.intent == trace.IntentApprove && t.approval != closed:
		// "Are you sure?" and "It failed. Again?" leave the change on the table.
		if h.Kind == trace.Question || !isOutcome(h.Kind) && (!h.Sure() || names()) {
			return t.approval
		}
	case !h.Sure() && names():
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
func (d *Dialogue) Approved() bool { return !d.turn.over && d.turn.approval != closed }

// ApprovalInDoubt reports whether Approved hangs on a reply that was not read for sure.
func (d *Dialogue) ApprovalInDoubt() bool { return !d.turn.over && d.turn.approval == doubtful }

// Proposal is the reply that the turn in progress approves, or "".
func (d *Dialogue) Proposal() string {
	if !d.Approved() {
		return ""
	}
	return d.turn.chat.proposal.text
}

// AwaitsApproval reports whether an "approve" would now approve the last reply.
func (d *Dialogue) AwaitsApproval() bool {
	c := d.turn.chat
	return c.standing == open && c.proposal.number == c.last.number
}

// ShowsWaiting reports whether the last reply, though not read for sure, shows that
// it waits for the user and so is no claim. A question mark does not show that,
// since a claim may end in "Anything else?".
func (d *Dialogue) ShowsWaiting() bool {
	last, request := d.turn.chat.last, d.Subject()
	s, text := d.subject(request), reply.Skim(last.text)
	if IsClaim(last.Kind) || text.ReportsAChange() {
		return false
	}
	return text.OnlyAsks() || s.namedIn(text.LastQuestion()) || reply.AsksToGoAhead(last.text) ||
		text.HasQuestionMark() && s.offersChoice(text) || !request.Complete() && text.AsksForDetail()
}

// LastWas reports whether the chat's last reply was of one of these kinds. One
// that may be a proposal counts as one, so that doubt leads on to the approval.
func (d *Dialogue) LastWas(chat string, kinds []trace.ReplyKind) bool {
	c := d.chat(chat)
	return slices.Contains(kinds, c.last.Kind) || c.mayPropose && slices.Contains(kinds, trace.Proposal)
}
