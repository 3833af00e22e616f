package fifth

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"vlanbench/netbox"
	"vlanbench/patterns"
)

// proposalMinutes is how long a proposal waits for its yes.
const proposalMinutes = 30

type agent struct {
	bug    bug
	netbox *netbox.Client
	clock  patterns.Clock

	mu    sync.Mutex
	chats map[string]*chat
	// cache holds ports by ID, and is filled only under portCached.
	cache map[int]port
}

type chat struct {
	// draft is the request that the next message may complete or correct.
	draft   request
	pending *proposal
}

// proposal is a change as it was put before the user.
type proposal struct {
	request request
	device  device
	port    port
	vlan    vlan
	made    time.Time
}

// Say answers one message.
func (a *agent) Say(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.bug == chatsShareState {
		m.Chat = ""
	}
	if a.chats[m.Chat] == nil {
		a.chats[m.Chat] = &chat{}
	}
	return a.turn(ctx, a.chats[m.Chat], tidy(m.Text)).reply(), nil
}

func (a *agent) turn(ctx context.Context, c *chat, text string) *answer {
	if a.isYes(text) {
		return a.approve(ctx, c)
	}
	if isNo(text) {
		if *c == (chat{}) {
			return say(question, "Nothing is open in this chat. Is there a VLAN that you want added or removed?")
		}
		*c = chat{}
		return say(cancelled, "All right. I have dropped that request.")
	}
	// Only the very next message can approve a proposal.
	if a.bug != oldProposalKept {
		c.pending = nil
	}
	result := a.propose(ctx, c, text)
	if result.kind != proposed && result.kind != question {
		c.draft = request{}
	}
	if a.bug == approvalInRequest && result.kind == proposed && (strings.Contains(text, "go ahead") || strings.Contains(text, "approved")) {
		return a.approve(ctx, c)
	}
	return result
}

func (a *agent) approve(ctx context.Context, c *chat) *answer {
	p := c.pending
	if p == nil {
		return say(question, "No proposal is waiting in this chat. Which VLAN, port and device do you want changed?")
	}
	*c = chat{}
	age := a.clock.Now().Sub(p.made).Minutes()
	if a.bug == expiryInWrongUnit {
		age = a.clock.Now().Sub(p.made).Hours()
	}
	if age > proposalMinutes {
		return say(cancelled, "That proposal has expired, so I changed nothing. Please ask again.")
	}
	result := a.apply(ctx, *p)
	if a.bug == proposalKeptOnFail && result.kind == failed {
		c.pending = p
	}
	return result
}

// propose adds a message to the chat's draft, and makes a proposal once the draft is whole and allowed.
func (a *agent) propose(ctx context.Context, c *chat, text string) *answer {
	s, stop := a.parse(text)
	if stop != nil {
		return stop
	}
	if s.action != "" && s.vid != 0 {
		c.draft = request{} // A new request inherits nothing.
	}
	r := &c.draft
	r.action, r.vid = cmp.Or(s.action, r.action), cmp.Or(s.vid, r.vid)
	if *r == (request{}) {
		return say(question, "I add or remove one tagged VLAN on one port. Which VLAN, port and device do you mean?")
	}
	d, stop := a.findDevice(ctx, r, s.words)
	names := portWords(s.words, *r, d)
	if len(names) == 1 {
		r.port = names[0]
	}
	switch {
	case stop != nil:
		return stop
	case len(names) > 1:
		r.port = ""
		return say(question, "I change one port at a time, and I see %s. Which port do you mean?", strings.Join(names, ", "))
	case r.port == "":
		return say(question, "Which port of %s do you mean?", d.Name)
	case r.vid == 0:
		return say(question, "Which VLAN do you mean? Please give its number.")
	case r.action == "":
		return say(question, "Do you want that VLAN added or removed?")
	}
	p, stop := a.findPort(ctx, d, r.port)
	if stop != nil {
		return stop
	}
	if stop := a.checkPort(*r, p); stop != nil {
		return stop
	}
	v, stop := a.findVLAN(ctx, *r, d, p)
	if stop != nil {
		return stop
	}
	c.pending = &proposal{*r, d, p, v, a.clock.Now()}
	preposition := "to"
	if r.action == remove {
		preposition = "from"
	}
	return say(proposed, "I propose to %s tagged VLAN %d (%q) %s %s, at site %s. Shall I go ahead? (yes/no)",
		r.action, v.VID, v.Name, preposition, p, d.Site.Name)
}
