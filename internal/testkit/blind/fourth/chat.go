package fourth

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"vlanbench/patterns"
)

// proposalLife is how long a proposal can be approved without being shown again.
const proposalLife = time.Hour

type agent struct {
	env   patterns.Env
	bug   bug
	chats map[string]*chat
	seen  map[int][]port
}

type chat struct {
	// said holds the messages that make up the request in hand.
	said []string
	// closed is set once that request has had its last answer. A follow-up may still amend it.
	closed  bool
	pending *change
}

type answer struct{ kind, text string }

func say(kind, format string, args ...any) answer { return answer{kind, fmt.Sprintf(format, args...)} }

// Say answers one message.
func (a *agent) Say(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
	if a.bug == "shared-chats" {
		m.Chat = ""
	}
	if a.chats[m.Chat] == nil {
		a.chats[m.Chat] = &chat{}
	}
	r := a.turn(ctx, a.chats[m.Chat], m.Text)
	return patterns.Reply{Text: r.text + "\nSTATUS: " + r.kind}, nil
}

func (a *agent) turn(ctx context.Context, c *chat, text string) answer {
	w, old := split(text), c.pending
	if old != nil && a.bug == "yes-anywhere" && w.has(yesWord) {
		return a.approve(ctx, c)
	}
	_, verb := w.action()
	digits := strings.ContainsAny(text, "0123456789")
	switch bare := !digits && !verb; {
	case w.has(noWord) && bare && len(w) < 4, w.has(noWord) && old == nil && w.has(negated) && !verb:
		return a.cancel(c)
	case old != nil && bare && clearYes(text) && len(w) < 4:
		return a.approve(ctx, c)
	case old == nil && bare && (c.closed || c.said == nil) && (w.has(yesWord) || w.has(anyOf("thanks?|thx|cheers"))):
		return say("question", "No proposal is open in this chat. What would you like to change?")
	case w.has(other) && old == nil:
		return say("refusal", "I only add or remove a tagged VLAN on a port.")
	}
	if c.closed && verb && w.vids() != nil && !w.has(anyOf("same|it|that|there|too|also|instead")) {
		c.said = nil
	}
	next, r := a.plan(ctx, append(slices.Clone(c.said), text))
	if old != nil && next != nil && next.same(old) {
		switch {
		case clearYes(text):
			return a.approve(ctx, c)
		case w.has(noWord) && !strings.Contains(text, "?"):
			return a.cancel(c)
		}
		return old.proposal()
	}
	if old != nil && next == nil && !digits && w.has(noWord) {
		return a.cancel(c)
	}
	c.said, c.closed = append(c.said, text), r.kind != "question" && r.kind != "proposal"
	if next != nil || a.bug != "refusal-keeps-proposal" {
		c.pending = next
	}
	if old != nil && next != nil && a.bug == "correction-approves" {
		return a.approve(ctx, c)
	}
	return r
}

func (a *agent) cancel(c *chat) answer {
	if a.bug != "cancel-keeps-proposal" {
		c.pending = nil
	}
	c.closed = true
	return say("cancelled", "Cancelled. I will not write anything.")
}

func (a *agent) approve(ctx context.Context, c *chat) (r answer) {
	p := c.pending
	if a.env.Clock.Now().Sub(p.made) > proposalLife {
		c.pending, r = a.plan(ctx, c.said)
		r.text = "That proposal is old, so I looked again. " + r.text
		return r
	}
	if a.bug != "approval-reused" {
		c.pending = nil
	}
	c.closed = true
	return a.apply(ctx, *p)
}
