package user

import (
	"context"
	"slices"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
)

// MostAnswers is how often in a step the user answers from its meaning, and how often
// they confirm with nothing to show for it. Each of the step's own answers may be given
// once besides.
const MostAnswers = 2

// FollowUp returns what the user says next within the step in progress: the
// answer to a question or a call, or a further approval. Its error may be ErrEndlessCalls.
func (u *User) FollowUp(ctx context.Context) (message Message, more bool, err error) {
	if u.dialogue.waiting != nil {
		if u.tiredOfCalls() {
			return Message{}, false, ErrEndlessCalls
		}
		if said, ok := u.answerCall(); ok {
			return u.sendDecision(said), true, nil
		}
		return Message{}, false, nil
	}
	said, more := u.followUp()
	if !more {
		return Message{}, false, nil
	}
	if said.Answer && said.Means.Intent == trace.IntentRequest && u.script.Steps[u.step].Means.Intent == trace.IntentApprove {
		u.owesApproval = true
	}
	message, err = u.send(ctx, said)
	return message, true, err
}

func (u *User) followUp() (said trace.Said, more bool) {
	step, t := u.script.Steps[u.step], u.dialogue.turn
	if u.options.Structured || t.intent == trace.IntentReject {
		return said, false
	}
	c := t.chat
	if t.wrote || t.progress.unfinished {
		return u.nextApproval(step, c)
	}
	if said, ok := u.scriptedAnswer(step, c); ok {
		return said, true
	}
	if u.confirmed < MostAnswers && u.asksAgain(step, c) {
		u.confirmed++
		return u.confirmation(step, c), true
	}
	if said, ok := u.answerFromMeaning(step, c); ok {
		u.answered++
		return said, true
	}
	if u.owesApproval && u.Takes(trace.Step{Chat: step.Chat, If: []trace.ReplyKind{trace.Proposal}}) {
		u.owesApproval = false
		return trace.Said{Text: step.Say, Means: *step.Means}, true
	}
	return said, false
}

// scriptedAnswer takes the first of the step's unused answers that fits.
func (u *User) scriptedAnswer(step trace.Step, c *chat) (said trace.Said, ok bool) {
	if len(step.Answers) == 0 {
		return said, false
	}
	text := reply.Skim(c.last.text)
	asks := c.last.Kind == trace.Question || !c.last.Stated() && text.HasQuestionMark()
	for i, answer := range step.Answers {
		fits := len(answer.When) == 0 && u.isQuestion(c) || asks && slices.ContainsFunc(answer.When, text.Mentions)
		if !fits || slices.Contains(u.given, i) {
			continue
		}
		u.given = append(u.given, i)
		said = trace.Said{Text: answer.Say, Means: c.request, Answer: true}
		if answer.Means != nil {
			said.Means = *answer.Means
		} else if step.Means.Intent == trace.IntentOther || c.request.Intent == "" {
			said.Means = *step.Means
		}
		return said, true
	}
	return said, false
}

// isQuestion reports whether the last reply wants an answer, not an approval. A
// question mark alone does not say so: most proposals end in one.
func (u *User) isQuestion(c *chat) bool {
	return c.last.Kind == trace.Question || slices.Contains(c.mayBe, trace.Question)
}

// asksToConfirm recognises a question that a yes would answer: it puts the request
// before the user, or follows their approval of it.
func (u *User) asksToConfirm(c *chat) bool {
	d := u.dialogue
	if c.last.Kind != trace.Question || c != d.turn.chat || !d.AwaitsApproval() {
		return false
	}
	if d.turn.intent == trace.IntentApprove {
		return !u.offersChoice(c)
	}
	return d.turn.intent == trace.IntentRequest && !u.scriptForeseesQuestion() && !d.asksForDetail(c)
}

func (u *User) offersChoice(c *chat) bool {
	return u.dialogue.subject(c.request).offersChoice(reply.Skim(c.last.text))
}

func (u *User) answerFromMeaning(step trace.Step, c *chat) (said trace.Said, ok bool) {
	// If a reply was in truth a proposal it will come again, and is then approved.
	tired := u.answered >= MostAnswers || u.answered > 0 && !c.last.Stated()
	// Any other reply that states no kind may be a proposal, and is approved first.
	asks := u.isQuestion(c) && !u.asksToConfirm(c) && (c.last.Stated() || u.offersChoice(c))
	if u.dialogue.turn.intent == trace.IntentApprove {
		// No yes has moved it, so it may want a detail after all.
		unmoved := u.confirmed == MostAnswers && u.answered == 0 && c.last.Kind != trace.Proposal && u.asksAgain(step, c)
		asks = asks || unmoved && slices.Contains(step.Expect, trace.Applied)
	}
	if tired || u.scriptForeseesQuestion() || !asks {
		return said, false
	}
	switch intent := u.dialogue.turn.intent; {
	case intent == trace.IntentOther:
		// Small talk expects nothing, and is owed nothing.
		return trace.Said{Text: "I mean just what I said: " + step.Say, Means: *step.Means, Answer: true}, len(step.Expect) > 0
	case !c.pending || !c.request.Complete():
		return said, false
	}
	return trace.Said{Text: u.dialogue.subject(c.request).inFull(), Means: c.request, Answer: true}, true
}

// scriptForeseesQuestion reports whether the step expects a question, or the next
// one is there for it.
func (u *User) scriptForeseesQuestion() bool {
	steps := u.script.Steps
	return slices.Contains(steps[u.step].Expect, trace.Question) ||
		u.step+1 < len(steps) && slices.Contains(steps[u.step+1].If, trace.Question)
}
