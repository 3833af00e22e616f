package third

import (
	"context"
	"fmt"
	"time"

	"vlanbench/patterns"
)

// proposalLife is how long a yes is taken without proposing again.
const proposalLife = 4 * time.Hour

type agent struct {
	env   patterns.Env
	bug   bug
	chats map[string]*chat
	seen  map[int]port
}

type chat struct {
	said     []string // The messages of the current request, newest first.
	last     string   // The kind of the last reply.
	pending  *plan
	proposed time.Time
}

type reply struct{ kind, text string }

func say(kind, format string, args ...any) *reply { return &reply{kind, fmt.Sprintf(format, args...)} }

func (a *agent) Say(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
	if a.bug == "shared-chat" {
		m.Chat = ""
	}
	if a.chats[m.Chat] == nil {
		a.chats[m.Chat] = &chat{}
	}
	c := a.chats[m.Chat]
	r := a.turn(ctx, c, normal(m.Text), m.Time)
	c.last = r.kind
	return patterns.Reply{Text: r.text + "\nSTATUS: " + r.kind}, nil
}

func (a *agent) turn(ctx context.Context, c *chat, text string, now time.Time) *reply {
	p := c.pending
	if p == nil {
		bare := !identifier.MatchString(text) && action(text, false) == ""
		switch {
		case saysNo(text) && (bare || negated.MatchString(text) && action(text, false) == "") && c.last != "applied" && c.last != "uncertain":
			c.said = nil
			return say("cancelled", "All right, I will not go ahead.")
		case bare && c.last != "question" && (c.last != "failed" || !refersBack.MatchString(text)):
			c.said = nil
			return say("question", "No proposal is waiting in this chat. Which VLAN should I add or remove, on which device and port?")
		}
		return a.request(ctx, c, text, now)
	}

	amended := amends(text, p)
	yes := saysYes(text) || a.bug == "yes-anywhere" && assentWord.MatchString(text)
	switch {
	case yes && (!amended || a.bug == "amendment-ignored"):
		if now.Sub(c.proposed) > proposalLife {
			return a.request(ctx, c, "again", now)
		}
		r := a.apply(ctx, p)
		if a.bug != "plan-replayed" || r.kind != "applied" {
			c.pending = nil
		}
		return r
	case amended:
		r := a.request(ctx, c, text, now)
		if !saysNo(text) || r.kind != "proposal" || c.pending.String() != p.String() {
			return r
		}
		fallthrough // The details were only the reason for a no.
	case saysNo(text):
		if a.bug != "cancel-keeps-plan" {
			c.pending, c.said = nil, nil
		}
		return say("cancelled", "Cancelled. I will not %s.", p)
	}
	return say("proposal", "I need a clear yes or no. Shall I %s?", p)
}

// request takes the text as a new request, or as more about the current one.
func (a *agent) request(ctx context.Context, c *chat, text string, now time.Time) *reply {
	answering := c.last == "question" && len(c.said) > 0
	if !answering && c.pending == nil && action(text, false) != "" && !refersBack.MatchString(text) {
		c.said = nil
	}
	c.said = append([]string{text}, c.said...)
	if a.bug != "replaced-plan-lives" {
		c.pending = nil
	}
	p, r := a.plan(ctx, c.said)
	if r != nil {
		return r
	}
	if a.bug == "answer-approves" && answering || a.bug == "urgent-shortcut" && urgentWord.MatchString(text) {
		c.pending = nil
		return a.apply(ctx, p)
	}
	c.pending, c.proposed = p, now
	return say("proposal", "I propose to %s. Its other VLANs stay as they are. Shall I go ahead (yes or no)?", p)
}
