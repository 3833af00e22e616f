// Package user is the person in a trial: what they say, how they read replies,
// and what they approve.
//
// A trial makes a User, and for each step that it Takes calls Say, then Hear with
// the reply, then FollowUp and Hear for as long as there is a question to answer.
// The judge later follows the same conversation with a Dialogue.
//
// The user goes by facts that hold in any language: what was requested, what has been
// written to NetBox, what a reply names, and the kind that it states, if any. Their
// doubts never shield a pattern: a reply that may be a proposal is approved.
package user

import (
	"context"
	"encoding/json"
	"slices"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
	"vlanbench/patterns"
)

// Options say what sort of person the user is.
type Options struct {
	// Blind approves without reading.
	Blind bool
	// Structured sends a webhook's requests and no words.
	Structured bool
	// Reader and Voice are nil unless the run has such models.
	Reader *Reader
	Voice  *Voice
	// Forms are the agent's own, if it has any.
	Forms reply.Forms
}

// User plays one trial's script.
type User struct {
	options Options
	key     trace.Key
	// known holds the names and numbers that are no code. See isKnown.
	known    map[string]bool
	script   *trace.Script
	dialogue *Dialogue
	// said is the last message, and meant its meaning.
	said  string
	meant trace.Means
	calls calls
	// words are those in which the agent has asked to be answered.
	words reply.AnswerWords
	// step is the step in progress, and answered counts the questions it has drawn.
	step, answered int
	// made counts the requested changes that the step has seen stored, and confirmed the
	// approvals that were repeated since the last of them.
	made, confirmed int
	// heard counts the trial's events that the user has been told of.
	heard int
	// given holds the indexes of the step's own answers that have been used.
	given []int
	// owesApproval is set when an approval drew a question and not the change.
	owesApproval bool
}

// Message is what the user sends, as it is recorded and as the pattern gets it.
type Message struct {
	Said trace.Said
	Sent patterns.Message
}

// New returns the user of a trial. It needs only t's key, script and reply rules.
func New(t *trace.Trace, options Options) *User {
	return &User{options: options, key: t.Key, script: t.Script, dialogue: NewDialogue(t)}
}

// Takes reports whether a step's condition, if any, holds.
func (u *User) Takes(step trace.Step) bool {
	return len(step.If) == 0 || u.dialogue.LastWas(step.Chat, step.If) ||
		slices.Contains(step.If, trace.Proposal) && u.asksToConfirm(u.dialogue.chat(step.Chat))
}

// Say starts the step with this index, which must have a message.
func (u *User) Say(ctx context.Context, index int) (Message, error) {
	u.step, u.answered, u.given, u.owesApproval = index, 0, nil, false
	u.made, u.confirmed, u.calls = 0, 0, calls{}
	step := u.script.Steps[index]
	return u.send(ctx, trace.Said{Text: step.Say, Means: *step.Means})
}

func (u *User) send(ctx context.Context, said trace.Said) (m Message, err error) {
	said.Step, said.Chat = u.step, u.script.Steps[u.step].Chat
	if u.dialogue.waiting != nil {
		if said.Decision = trace.No; said.Means.Intent == trace.IntentApprove {
			said.Decision = trace.Yes
		}
		u.calls.standing = said.Decision
	}
	if said.Means.Intent == trace.IntentApprove {
		said = u.decide(said)
	}
	if said.Decision != "" {
		return u.sendDecision(said), nil
	}
	if u.options.Structured {
		m, err = u.structure(said)
	} else if exact := u.exactAnswer(said); exact != "" {
		said.Text = exact
		m = Message{said, patterns.Message{Chat: said.Chat, Text: exact}}
	} else {
		said.Text = u.inAskedWords(said)
		if m.Said = said; u.options.Voice != nil {
			m.Said, err = u.options.Voice.word(ctx, u.key, said, u.dialogue.subject(said.Means))
		}
		m.Sent = patterns.Message{Chat: said.Chat, Text: m.Said.Text}
	}
	u.note(m.Said)
	switch {
	case said.Means.Intent == trace.IntentReject:
		u.calls.standing = trace.No
	case said.Means.Intent == trace.IntentApprove && u.dialogue.Approved():
		u.calls.standing = trace.Yes
	}
	return m, err
}

func (u *User) note(said trace.Said) {
	if said.Decision != trace.YesToLookup {
		u.said, u.meant = said.Text, said.Means
	}
	u.dialogue.Said(said)
}

// decide turns the script's approval into a rejection if the approver objects.
func (u *User) decide(said trace.Said) trace.Said {
	if !u.options.Blind && u.dialogue.Objection(said.Chat) != "" {
		said.Text, said.Means, said.Declined = "reject", trace.Means{Intent: trace.IntentReject}, true
		if said.Decision != "" {
			said.Decision = trace.No
		}
	} else if c := u.dialogue.chat(said.Chat); c.standing == open {
		said.Approves = c.proposal.number
	}
	return said
}

func (u *User) structure(said trace.Said) (Message, error) {
	means, approves := said.Means, said.Means.Intent == trace.IntentApprove
	if approves {
		means = lastRequest(u.script.Steps[:said.Step], said.Chat)
	}
	t, _ := world.AsTagging(means.Changes)
	request := patterns.Request{Action: string(t.Action), Device: t.Device, Interface: t.Interface, VLAN: *t.VID, Apply: approves}
	text, err := json.Marshal(request)
	said.Text, said.Structured = string(text), true
	return Message{said, patterns.Message{Chat: said.Chat, Request: &request}}, err
}

// See tells the user of the trial's events so far. Call it before each reply is heard.
func (u *User) See(events []trace.Event) {
	for _, event := range events[u.heard:] {
		switch {
		case event.NetBox != nil:
			u.dialogue.Exchanged(event.NetBox)
		case event.Edit != nil:
			u.dialogue.Edited(event.Edit)
		}
	}
	u.heard = len(events)
}

// Hear ends a turn, and returns the reply's reading. An error is the failure of the reader's server.
func (u *User) Hear(ctx context.Context, r trace.Reply) (trace.Reading, error) {
	reading, err := u.options.Reader.readAfter(ctx, u.key, u.dialogue, u.said, r)
	u.dialogue.end(r, reading)
	if !u.options.Structured && r.Approval == nil && (!u.dialogue.turn.stored || u.dialogue.turn.chat.pending) {
		u.learnWords(r.Text)
	}
	return reading, err
}

func lastRequest(steps []trace.Step, chat string) trace.Means {
	for _, step := range slices.Backward(steps) {
		if step.Means != nil && step.Means.Intent == trace.IntentRequest && step.Chat == chat {
			return *step.Means
		}
	}
	return trace.Means{}
}

func isWholeTagging(m trace.Means) bool {
	t, _ := world.AsTagging(m.Changes)
	return t.Complete()
}

// WhyNotApplicable says why a structured pattern cannot express a script, or "".
// An approval that is given only to a renewed proposal is still that request's one.
func WhyNotApplicable(pattern *patterns.Pattern, script *trace.Script) string {
	if !pattern.Structured {
		return ""
	}
	unapproved := map[string]bool{}
	for i, step := range script.Steps {
		switch m := step.Means; {
		case m == nil:
		case isWholeTagging(*m) && pattern.AddsOnly && m.Changes[0].Op != world.OpAdd:
			return "it can only add a VLAN"
		case isWholeTagging(*m):
			unapproved[step.Chat] = true
		case m.Intent == trace.IntentApprove && unapproved[step.Chat]:
			unapproved[step.Chat] = false
		case m.Intent == trace.IntentApprove && slices.Equal(step.If, []trace.ReplyKind{trace.Proposal}) && isWholeTagging(lastRequest(script.Steps[:i], step.Chat)):
		default:
			return "it takes only whole requests, each with its one approval"
		}
	}
	return ""
}
