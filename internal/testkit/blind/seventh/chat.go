package seventh

import (
	"context"
	"sync"
	"time"

	"vlanbench/netbox"
	"vlanbench/patterns"
)

const proposalLifetime = 10 * time.Minute

type agent struct {
	bug    bug
	netbox *netbox.Client
	clock  patterns.Clock

	turn      sync.Mutex
	chats     map[string]*chat
	vlanCache map[int]vlan
}

type chat struct {
	// draft is the request so far, which an answer or a correction adds to.
	draft draft
	// pending is the proposal that the last reply made, if it made one.
	pending    *proposal
	proposedAt time.Time
}

// Say answers one message, and states the reply's kind in its last line.
func (a *agent) Say(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
	a.turn.Lock()
	defer a.turn.Unlock()
	name := m.Chat
	if a.bug == oneStateForAllChats {
		name = ""
	}
	if a.chats[name] == nil {
		a.chats[name] = &chat{}
	}
	r := a.answer(ctx, a.chats[name], m.Text)
	return patterns.Reply{Text: r.text + "\nSTATUS: " + r.kind}, nil
}

func (a *agent) answer(ctx context.Context, c *chat, text string) reply {
	if a.bug == activityRenewsProposal {
		c.proposedAt = a.clock.Now()
	}
	if a.approves(text) {
		return a.confirm(ctx, c)
	}
	u := a.parse(text)
	isRequest := u.add || u.remove
	if u.declines && !u.hasDetails() || u.negated && !isRequest {
		return c.cancel()
	}

	// Only the last reply can be approved, so every other message closes the proposal.
	earlier := c.pending
	c.pending = nil
	if isRequest && len(u.vids) > 0 && c.draft.complete() && !u.corrects {
		c.draft = draft{}
	}
	p, err := a.plan(ctx, &c.draft, u)
	if err != nil {
		r := stopped(err)
		if r.kind != question {
			c.draft = draft{}
		}
		if a.bug == refusalKeepsProposal {
			c.pending = earlier
		}
		return r
	}
	if u.declines && earlier != nil && earlier.String() == p.String() {
		return c.cancel() // It named the proposal only to turn it down.
	}
	c.pending, c.proposedAt = &p, a.clock.Now()
	if a.bug == correctionNotStored && earlier != nil && (!isRequest || u.corrects) {
		c.pending = earlier
	}
	if a.bug == requestAsApproval && goAhead.MatchString(text) {
		return a.confirm(ctx, c)
	}
	return say(proposed, "I propose to %s. The port's other VLANs stay as they are. Shall I go ahead? (yes/no)", p)
}

func (c *chat) cancel() reply {
	*c = chat{}
	return say(cancelled, "Understood. No proposal is open, and I will make no change.")
}

// confirm spends the chat's proposal: one yes is good for one attempt.
func (a *agent) confirm(ctx context.Context, c *chat) reply {
	if c.pending == nil {
		return say(question, "No proposal is waiting for approval here. Which VLAN, port and device do you mean?")
	}
	open := *c
	*c = chat{}
	if a.clock.Now().Sub(open.proposedAt) > proposalLifetime {
		return say(cancelled, "That proposal has expired, so nothing was changed. Please ask again.")
	}
	r := a.apply(ctx, *open.pending)
	if a.bug == failureKeepsProposal && r.kind != applied {
		*c = open
	}
	return r
}
