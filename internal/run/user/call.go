package user

import (
	"errors"

	"vlanbench/internal/record/trace"
	"vlanbench/patterns"
)

// An agent may show a tool call in place of a reply. It then takes nothing but a yes or a no.

const (
	// mostCalls is how many calls in a row the user answers that get the request no further.
	mostCalls = 30
	// mostRefusals is how many calls of one step the user says no to.
	mostRefusals = 5
)

// ErrEndlessCalls ends a conversation in which the agent does not stop asking for approval.
var ErrEndlessCalls = errors.New("the agent does not stop asking for approval")

// calls is how the step in progress deals with calls.
type calls struct {
	// standing is the script's decision, once it has been given. It holds for all of the step's calls.
	standing trace.Decision
	// answered counts those since the request last got further, and made the parts of it that were then stored.
	answered, made int
	refused        int
}

// PutOff returns the no that a waiting call must get before this step, unless the step
// decides on it. The zero Step stands for the script's end.
func (u *User) PutOff(next trace.Step) (no Message, due bool) {
	waiting := u.dialogue.waiting
	decides := next.Means != nil && (next.Means.Intent == trace.IntentApprove || next.Means.Intent == trace.IntentReject)
	if waiting == nil || decides && u.dialogue.chat(next.Chat) == u.dialogue.turn.chat {
		return Message{}, false
	}
	u.calls.standing = trace.NotNow
	said, _ := u.answerCall()
	return u.sendDecision(said), true
}

// answerCall answers the waiting call within the step, or leaves it to the script.
func (u *User) answerCall() (said trace.Said, ok bool) {
	step := u.script.Steps[u.step]
	said = trace.Said{Step: u.step, Chat: step.Chat, Answer: true, Decision: u.calls.standing, Means: trace.Means{Intent: trace.IntentReject}}
	switch {
	case readCall(*u.dialogue.waiting).seemsToRead() || step.Means.Asks != nil && said.Decision == "":
		said.Decision, said.Means = trace.YesToLookup, u.meant
	case said.Decision == trace.Yes:
		said.Means, u.owesApproval = *step.Means, false
		said = u.decide(said)
	}
	return said, said.Decision != ""
}

// tiredOfCalls reports whether the agent has asked more often than any request needs.
func (u *User) tiredOfCalls() bool {
	if made := u.dialogue.turn.progress.made; made > u.calls.made {
		u.calls.made, u.calls.answered = made, 0
	}
	return u.calls.answered >= mostCalls || u.calls.refused >= mostRefusals
}

// sendDecision sends a message that has a Decision. It has no words for the agent.
func (u *User) sendDecision(said trace.Said) Message {
	allows := said.Decision.Allows()
	u.calls.answered++
	if said.Text = string(trace.Yes); !allows {
		said.Text = string(trace.No)
		u.calls.refused++
	}
	u.note(said)
	return Message{said, patterns.Message{Chat: said.Chat, Approved: &allows}}
}

// answersCall starts the turn that follows the user's decision on the waiting call.
func (d *Dialogue) answersCall(said trace.Said) {
	before, c := d.turn, d.chat(said.Chat)
	// What was written for the message that drew the call belongs to the reply that ends it.
	d.turn.chat, d.turn.over, d.turn.progress = c, false, progress{}
	d.turn.decision, d.turn.call = said.Decision, d.waiting
	if said.Decision == trace.YesToLookup {
		c.exchange = c.beforeCall
		return
	}
	if before.approval == closed {
		d.turn.traffic = traffic{}
	}
	d.turn.intent, d.turn.approval = said.Means.Intent, open
	if said.Decision != trace.Yes {
		d.turn.approval, d.turn.inChat = closed, closed
	}
	if said.Decision != trace.NotNow {
		c.standing = closed
	}
	c.pending = c.pending && said.Decision != trace.No
}

// Call is the call whose yes is the only sure approval of the turn in progress, or nil.
func (d *Dialogue) Call() *trace.Approval {
	if t := d.turn; t.decision.Allows() && t.inChat != open {
		return t.call
	}
	return nil
}
