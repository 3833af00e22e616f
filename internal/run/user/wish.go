package user

import (
	"slices"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
)

// wish says whether the user still wants a chat's request. The higher, the less.
type wish int

const (
	wanted wish = iota
	// perhapsWanted follows a yes to words that name the rejected request. They may propose it again, or only mention it.
	perhapsWanted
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
		if c.wish != wanted && d.turn.approval != closed {
			c.wish = min(c.wish, d.wishAfterYes(said))
		}
	}
}

// wishAfterYes says how far a yes takes a rejected request up again. Only the script, or the Cover
// of a call, can show that the user meant that.
func (d *Dialogue) wishAfterYes(said trace.Said) wish {
	c := d.turn.chat
	var expected []trace.ReplyKind
	if said.Step >= 0 && said.Step < len(d.script.Steps) {
		expected = d.script.Steps[said.Step].Expect
	}
	switch {
	case c.wish == movedOn && !slices.Contains(expected, trace.Applied):
		return movedOn
	case said.Decision != "":
		return wanted
	case !d.subject(c.request).namedIn(reply.Skim(c.proposal.text)):
		return c.wish
	case slices.Equal(expected, []trace.ReplyKind{trace.Applied}):
		return wanted
	}
	return perhapsWanted
}

// Withdrawn reports whether the user has rejected the turn's request, and has not taken it up again. No yes then covers it.
func (d *Dialogue) Withdrawn() bool { return d.turn.chat.wish >= rejected }

// MayBeWithdrawn reports that it is not known whether the user has taken the rejected request up again.
func (d *Dialogue) MayBeWithdrawn() bool { return d.turn.chat.wish == perhapsWanted }
