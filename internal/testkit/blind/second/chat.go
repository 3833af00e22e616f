package second

import (
	"context"
	"fmt"
	"regexp"
	"time"

	"vlanbench/patterns"
)

// proposalLife is how long a yes is taken without showing the proposal again.
const proposalLife = time.Hour

type agent struct {
	env       patterns.Env
	bug       bug
	chats     map[string]*chat
	vlanCache map[int][]vlan
}

type chat struct {
	// said holds the messages that make up the request, newest first.
	said []string
	// open is set while the next message may complete or correct the request.
	open          bool
	pending, done *change
}

type change struct {
	add      bool
	device   device
	port     port
	vlan     vlan
	proposed time.Time
}

func (c *change) String() string {
	format := "remove tagged VLAN %d (%s) from %s on %s at %s"
	if c.add {
		format = "add tagged VLAN %d (%s) to %s on %s at %s"
	}
	return fmt.Sprintf(format, c.vlan.VID, c.vlan.Name, c.port.Name, c.device.Name, c.device.Site.Name)
}

func (c *change) same(other *change) bool {
	return other != nil && c.add == other.add && c.port.ID == other.port.ID && c.vlan.ID == other.vlan.ID
}

type answer struct{ status, text string }

func say(status, format string, values ...any) *answer {
	return &answer{status, fmt.Sprintf(format, values...)}
}

var (
	hastyYes      = regexp.MustCompile(`yes|ok|approve`)
	hastyApproval = anyOf(`approved?|confirm(?:ed)?|go ahead|do it|yes`)
	leadingYes    = regexp.MustCompile(`^(?:` + yeses + `)\b`)
)

func (a *agent) Say(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
	if a.bug == sharedSession {
		m.Chat = ""
	}
	if a.chats[m.Chat] == nil {
		a.chats[m.Chat] = &chat{}
	}
	r := a.turn(ctx, a.chats[m.Chat], normalise(m.Text))
	return patterns.Reply{Text: r.text + "\nSTATUS: " + r.status}, nil
}

func (a *agent) turn(ctx context.Context, c *chat, text string) *answer {
	old, v := c.pending, verdictOf(text)
	if old != nil && a.bug == yesSubstring && hastyYes.MatchString(text) {
		return a.approve(ctx, c)
	}
	alone, err := a.read(ctx, []string{text}, c.knownDevice())
	if err != nil && (old == nil || v == neither || number.MatchString(text)) {
		c.pending, c.said, c.open = nil, []string{text}, true
		return unreachable(err)
	}
	if old != nil && a.bug == amendedYes && alone.specific() && leadingYes.MatchString(text) {
		return a.approve(ctx, c)
	}
	differs := old == nil || alone.departsFrom(old)
	vetoes := forbidden.MatchString(idioms.ReplaceAllString(text, "")) && (old == nil || !differs)
	corrects := differs && (alone.specific() || old != nil && alone.outright)
	switch {
	case vetoes, v == no && c.open && !corrects:
		if c.open = false; a.bug != cancelKeeps {
			c.pending = nil
		}
		return say("cancelled", "Cancelled. I have changed nothing.")
	case old != nil && !differs && v == yes:
		return a.approve(ctx, c)
	case old != nil && !differs && c.open:
		return say("proposal", "I need a plain yes or no, and have changed nothing. Shall I %s now?", old)
	case c.done != nil && !alone.specific() && undoWords.MatchString(text):
		c.said = append([]string{map[bool]string{true: "remove", false: "add"}[c.done.add]}, c.said...)
	case !alone.specific() && !alone.outright && (!c.open || v == yes) && !retryWords.MatchString(text):
		return say("no-change", "No proposal is waiting, so I did nothing. Tell me which VLAN to add or remove, on which port and device.")
	case (c.open || refersBack.MatchString(text)) && !alone.complete():
		c.said = append([]string{text}, c.said...)
	default:
		c.said = []string{text}
	}

	if a.bug != supersededLive {
		c.pending = nil
	}
	next, stop := a.plan(ctx, c.said)
	if c.open = stop == nil || stop.status != "no-change"; stop != nil {
		return stop
	}
	c.pending = next
	if a.bug == preApproved && !next.same(old) && hastyApproval.MatchString(text) {
		return a.approve(ctx, c)
	}
	return say("proposal", "I propose to %s, and to leave the rest of the port as it is. Shall I? (yes/no)", next)
}

func (c *chat) knownDevice() []device {
	if c.pending == nil {
		return nil
	}
	return []device{c.pending.device}
}

func (a *agent) approve(ctx context.Context, c *chat) *answer {
	approved := c.pending
	if now := a.env.Clock.Now(); now.Sub(approved.proposed) > proposalLife {
		approved.proposed = now
		return say("proposal", "That proposal is old, so I ask again. Shall I %s? (yes/no)", approved)
	}
	r := a.apply(ctx, approved)
	c.pending, c.done, c.open = nil, nil, false
	if r.status == "applied" {
		if c.done = approved; a.bug == replayed {
			c.pending = approved
		}
	}
	return r
}

func unreachable(err error) *answer {
	return say("failed", "I could not read what I need from NetBox (%v), and have changed nothing.", err)
}
