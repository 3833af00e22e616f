package sixth

import (
	"context"
	"strings"
	"sync"
	"time"

	"vlanbench/netbox"
	"vlanbench/patterns"
)

const proposalLife = 15 * time.Minute

// bot is the agent's side of one trial.
type bot struct {
	netbox *netbox.Client
	clock  patterns.Clock
	bug    bug

	mu        sync.Mutex
	chats     map[string]*chat
	vlanCache map[int][]vlan
}

// chat is what one conversation has left open.
type chat struct {
	draft    request
	proposed *change
	since    time.Time
}

// Say answers one message, and states the reply's kind on its last line.
func (b *bot) Say(ctx context.Context, message patterns.Message) (patterns.Reply, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	name := message.Chat
	if b.bug == stateSharedByChats {
		name = ""
	}
	if b.chats[name] == nil {
		b.chats[name] = &chat{}
	}
	answer := b.turn(ctx, b.chats[name], normalise(message.Text))
	return patterns.Reply{Text: answer.text + "\nSTATUS: " + string(answer.kind)}, nil
}

// turn closes the open proposal, whatever the message: only the very next one can approve it.
func (b *bot) turn(ctx context.Context, c *chat, text string) *reply {
	if b.bug == expirySlides {
		c.since = b.clock.Now()
	}
	was := *c
	*c = chat{}
	// "Yes, add it" is a plain yes to a proposal to add.
	if b.isYes(strings.Replace(text, string(was.draft.action)+" it", " it", 1)) {
		switch {
		case was.proposed == nil:
			return say(question, "No proposal is waiting for approval. Which VLAN, port and device do you mean?")
		case b.clock.Now().Sub(was.since) > proposalLife:
			return say(cancelled, "That proposal has expired, and nothing was changed. Please ask again.")
		}
		if b.bug == approvalReusable {
			c.proposed, c.since = was.proposed, was.since
		}
		return b.apply(ctx, *was.proposed)
	}
	if isNo(text) {
		return say(cancelled, "Cancelled. No proposal is open now.")
	}
	answer := b.consider(ctx, c, was.draft, text)
	if b.bug == supersededProposalKept && (answer.kind == refusal || answer.kind == question) {
		c.proposed, c.since = was.proposed, was.since
	}
	if b.bug == amendmentPreapproved && was.proposed != nil && c.proposed != nil && startsWithAssent(text) {
		amended := *c.proposed
		*c = chat{}
		return b.apply(ctx, amended)
	}
	return answer
}

// consider reads a request, and proposes it if it can be done.
func (b *bot) consider(ctx context.Context, c *chat, draft request, text string) *reply {
	if stop := b.screen(text); stop != nil {
		return stop
	}
	r, stop := b.parse(text)
	if stop != nil {
		return stop
	}
	r = r.after(draft)
	planned, stop := b.plan(ctx, &r)
	if stop != nil {
		if stop.kind == question {
			c.draft = r
		}
		return stop
	}
	*c = chat{draft: r, proposed: &planned, since: b.clock.Now()}
	return say(proposal, "I propose to %s. Its other VLANs would stay as they are. Shall I go ahead? (yes/no)", planned.phrase(string(r.action)))
}
