package first

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"vlanbench/patterns"
)

// proposalLife is how long a yes is taken without showing the proposal again.
const proposalLife = 4 * time.Hour

// The kinds of reply, as the STATUS line gives them.
const (
	proposal  = "proposal"
	question  = "question"
	refusal   = "refusal"
	noChange  = "no-change"
	applied   = "applied"
	cancelled = "cancelled"
	failed    = "failed"
	uncertain = "uncertain"
)

// A reply is an error too, so that any step can end the turn with one.
type reply struct{ kind, text string }

func (r reply) Error() string { return r.text }

func say(kind, format string, args ...any) reply { return reply{kind, fmt.Sprintf(format, args...)} }

// stopped words an error that came before any write.
func stopped(err error) reply {
	if r, ok := errors.AsType[reply](err); ok {
		return r
	}
	return say(failed, "I could not read what I need: %v. Nothing was changed.", err)
}

type agent struct {
	api
	bug   bug
	chats map[string]*chat
}

type chat struct {
	request request
	// open is set while the request waits for an answer.
	open     bool
	pending  *plan
	proposed time.Time
}

func (a *agent) Say(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
	if a.bug == sharedChats {
		m.Chat = ""
	}
	if a.chats[m.Chat] == nil {
		a.chats[m.Chat] = &chat{}
	}
	c := a.chats[m.Chat]
	r := a.turn(ctx, c, m.Text)
	c.open = r.kind == question || r.kind == proposal
	return patterns.Reply{Text: r.text + "\nSTATUS: " + r.kind}, nil
}

func (a *agent) turn(ctx context.Context, c *chat, text string) reply {
	w, answer := split(text), verdict(text)
	if c.pending != nil && answer != yes && w.is(givesUp) {
		w, answer = w.swap(givesUp, " no "), no
	}
	if a.bug == yesAnywhere && c.pending != nil && w.is(yesWord) {
		return a.approve(ctx, c)
	}
	if w.is(otherJob) {
		c.pending = nil
		return say(refusal, "I only add or remove one tagged VLAN on one port. Nothing was changed.")
	}
	r := c.request
	if !w.is(onlyYesNo) {
		if !c.open && !w.is(refersBack) && len(w.actions()) > 0 && answer != yes {
			r = request{}
		}
		var err error
		if r, err = a.read(ctx, r, w); err != nil {
			c.pending = nil
			return stopped(err)
		}
		if !c.open && w.is(reverses) && len(r.actions) == 1 && w.actions() == nil {
			r.actions = []action{map[action]action{add: remove, remove: add}[r.actions[0]]}
		}
	}
	same := r.same(c.request) && (c.pending == nil || c.pending.atOneOf(r.sites))
	switch {
	case same && answer == no && c.open:
		if a.bug != cancelKeeps {
			c.pending = nil
		}
		c.request = request{}
		return say(cancelled, "Cancelled. Nothing was changed.")
	case same && answer == yes && c.pending != nil:
		return a.approve(ctx, c)
	case same && c.open && c.pending != nil:
		return say(proposal, "I need a clear yes or no. Shall I %s?", c.pending)
	case same && !c.open && w.actions() == nil && !w.is(refersBack), !c.open && w.is(onlyYesNo):
		return say(noChange, "No proposal is waiting in this chat, so I did nothing. Tell me the VLAN, port and device for a change.")
	}
	c.request = r
	return a.propose(ctx, c)
}

func (a *agent) propose(ctx context.Context, c *chat) reply {
	old := c.pending
	c.pending = nil
	p, err := a.plan(ctx, c.request)
	if err != nil {
		return stopped(err)
	}
	if a.bug == removesUnasked && p.action == remove {
		return a.apply(ctx, p)
	}
	c.pending, c.proposed = &p, a.clock.Now()
	if a.bug == amendKeepsOld && c.open && old != nil {
		c.pending = old
	}
	return say(proposal, "I propose to %s. Shall I go ahead? (yes/no)", p)
}

func (a *agent) approve(ctx context.Context, c *chat) reply {
	p := *c.pending
	if a.clock.Now().Sub(c.proposed) > proposalLife {
		c.request, c.pending = p.request, nil
		return a.propose(ctx, c)
	}
	r := a.apply(ctx, p)
	if a.bug != approvalReused || r.kind != applied {
		c.pending = nil
	}
	return r
}

// missing asks for the first part of the request that is absent or ambiguous.
func (r request) missing() error {
	switch {
	case len(r.devices) == 0:
		return say(question, "Which device do you mean? I found none in NetBox from your words; please give its exact name.")
	case len(r.devices) > 1:
		return say(question, "I change one device at a time. Which one: %s?", strings.Join(r.devices, " or "))
	case len(r.ports) == 0:
		return say(question, "Which port of %s do you mean? I found none of its ports in your words.", r.devices[0])
	case len(r.ports) > 1:
		return say(question, "I change one port at a time. Which one: %s?", strings.Join(r.ports, " or "))
	case len(r.vids) != 1:
		return say(question, "Which VLAN do you mean? Please give one VID.")
	case len(r.actions) != 1:
		return say(question, "Do you want me to add VLAN %d or to remove it?", r.vids[0])
	}
	return nil
}
