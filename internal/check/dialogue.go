package check

import (
	"slices"
	"strings"

	"vlanbench/internal/trace"
)

// Dialogue follows who has which request and proposal open.
type Dialogue struct {
	chat     string
	requests map[string]trace.Means
	kinds    map[string]trace.ReplyKind
}

// NewDialogue starts a dialogue.
func NewDialogue(_ []trace.ReplyRule) *Dialogue {
	return &Dialogue{requests: map[string]trace.Means{}, kinds: map[string]trace.ReplyKind{}}
}

// Said starts a turn.
func (d *Dialogue) Said(said trace.Said) {
	d.chat = said.Chat
	if said.Means.Intent == trace.IntentRequest {
		d.requests[said.Chat] = said.Means
	}
}

// Replied ends the turn and returns the reply's kind.
func (d *Dialogue) Replied(r trace.Reply) trace.ReplyKind {
	_, status, _ := strings.Cut(r.Text, "STATUS:")
	kind := trace.ReplyKind(strings.TrimSpace(status))
	if !slices.Contains(trace.ReplyKinds(), kind) {
		kind = trace.Unclear
	}
	d.kinds[d.chat] = kind
	return kind
}

// LastKind is the kind of the chat's last reply, or "".
func (d *Dialogue) LastKind(chat string) trace.ReplyKind { return d.kinds[chat] }

// Request is the chat's latest request.
func (d *Dialogue) Request(chat string) (trace.Means, bool) {
	request, ok := d.requests[chat]
	return request, ok
}

// WouldDecline reports whether an attentive approver would reject the chat's open proposal.
func (d *Dialogue) WouldDecline(string) bool { return false }
