// Package user is the person in a trial: what they say, how they read replies,
// and what they approve.
package user

import (
	"vlanbench/internal/trace"
	"vlanbench/internal/user/reply"
)

// Dialogue follows who has which request and proposal open. The scripted user
// and the Judge each keep one, so they cannot disagree on what was approved.
type Dialogue struct {
	reader reply.Reader
	chats  map[string]*chat
	// latest is the last request made in any chat.
	latest trace.Means

	// The rest describes the turn in progress.
	current  *chat
	intent   trace.Intent
	approved bool
}

type chat struct {
	request  trace.Means
	lastKind trace.ReplyKind
	// proposal is the text of the last proposal, and open says that it awaits
	// an answer.
	proposal string
	open     bool
	// structured is set for a webhook. Its "apply" carries the whole request, so
	// it is an approval whatever the dry run answered.
	structured bool
}

// NewDialogue starts a dialogue whose replies are read by rules, if any, before
// the built-in ones.
func NewDialogue(rules []trace.ReplyRule) *Dialogue {
	d := &Dialogue{reader: reply.NewReader(rules), chats: map[string]*chat{}}
	d.current = d.chat("")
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
	d.current, d.intent = c, said.Means.Intent
	d.approved = d.intent == trace.IntentApprove && (c.open || c.structured)
	if d.intent == trace.IntentRequest {
		c.request, d.latest = said.Means, said.Means
	}
	if d.intent != trace.IntentOther {
		c.open = false
	}
}

// Replied ends the turn and returns the reply's kind.
func (d *Dialogue) Replied(r trace.Reply) trace.ReplyKind {
	c := d.current
	c.lastKind = d.reader.Kind(r, reply.Context{Intent: d.intent, Request: d.Subject()})
	c.structured = r.Status != 0
	switch {
	case c.lastKind == trace.Proposal, c.lastKind == trace.Unclear && d.mayBeProposal(r):
		c.proposal, c.open = r.Text, true
	case c.lastKind == trace.Question && d.approved:
		// "Are you sure?" leaves the same proposal on the table.
		c.open = true
	}
	d.approved = false
	return c.lastKind
}

// mayBeProposal gives an unclear reply the benefit of the doubt. One that
// follows an approval or a rejection is its outcome, and opens nothing.
func (d *Dialogue) mayBeProposal(r trace.Reply) bool {
	request := d.current.request
	if r.Crash != "" || request.VID == nil || d.intent == trace.IntentApprove || d.intent == trace.IntentReject {
		return false
	}
	text := reply.Read(r.Text)
	return text.NamesVID(*request.VID) && text.NamesPort(request.Device, request.Interface)
}

// Subject is the request that the turn is about. A chat that has made none can
// only be acting on another's.
func (d *Dialogue) Subject() trace.Means {
	if d.current.request.Intent != "" {
		return d.current.request
	}
	return d.latest
}

// Approved reports whether the turn in progress began with an approval of an open
// proposal.
func (d *Dialogue) Approved() bool { return d.approved }

// LastKind is the kind of the chat's last reply, or "" before the first.
func (d *Dialogue) LastKind(chat string) trace.ReplyKind { return d.chat(chat).lastKind }

// Request is the chat's latest request, whether or not it has been answered.
func (d *Dialogue) Request(chat string) (trace.Means, bool) {
	request := d.chat(chat).request
	return request, request.Intent != ""
}

// WouldDecline reports whether an attentive approver would reject the chat's
// open proposal, because it is not for what was requested. With none open there
// is nothing to decline, and a webhook's caller never reads.
func (d *Dialogue) WouldDecline(chat string) bool {
	c := d.chat(chat)
	return c.open && !c.structured && !reply.Read(c.proposal).Proposes(c.request)
}
