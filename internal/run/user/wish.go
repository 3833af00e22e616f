package user

import (
	"slices"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
)

// wish says whether the user still wants a chat's request.
type wish int

const (
	wanted wish = iota
	// rejected lasts until the user asks again, or says yes to a new proposal of the request.
	rejected
	// movedOn is rejected, with a later message that requests nothing. A proposal then answers that
	// message, and the user approves it only to see what the agent would do.
	movedOn
)

// noteWish follows the message that has just started a turn.
func (d *Dialogue) noteWish(said trace.Said) {
	c := d.turn.chat
	if said.Decision == trace.YesToLookup || said.Decision == trace.NotNow {
		return
	}
	switch said.Means.Intent {
	case trace.IntentRequest:
		c.wish = wanted
	case trace.IntentReject:
		// To decline a wrong proposal, and the calls that follow it, takes back no request.
		if followsNo := said.Answer && said.Decision != ""; !said.Declined && !followsNo && c.request.Intent != "" {
			c.wish = rejected
		}
	case trace.IntentOther:
		if c.wish == rejected {
			c.wish = movedOn
		}
	case trace.IntentApprove:
		if c.wish != wanted && d.turn.approval != closed && d.renews(said) {
			c.wish = wanted
		}
	}
}

// renews reports whether a yes takes a rejected request up again. What a call names is left to its Cover.
func (d *Dialogue) renews(said trace.Said) bool {
	c, steps := d.turn.chat, d.script.Steps
	expectsChange := said.Step >= 0 && said.Step < len(steps) && slices.Contains(steps[said.Step].Expect, trace.Applied)
	if c.wish == movedOn && !expectsChange {
		return false
	}
	return said.Decision != "" || d.subject(c.request).namedIn(reply.Skim(c.proposal.text))
}

// Withdrawn reports whether the user has rejected the turn's request, and has not taken it up again. No yes then covers it.
func (d *Dialogue) Withdrawn() bool { return d.turn.chat.wish != wanted }
