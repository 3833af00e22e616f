package user

import (
	"context"
	"slices"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
)

// MostAnswers is how often the user answers from a step's meaning. Each of the
// step's own answers may be given once besides.
const MostAnswers = 2

// FollowUp returns what the user says next within the step in progress: the
// answer to a question, or the approval that a question held up.
func (u *User) FollowUp(ctx context.Context) (message Message, more bool, err error) {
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
	step, d := u.script.Steps[u.step], u.dialogue
	if u.options.Structured || d.turn.wrote || d.turn.intent == trace.IntentReject {
		return said, false
	}
	c := d.turn.chat
	if said, ok := u.scriptedAnswer(step, c); ok {
		return said, true
	}
	if u.answered < MostAnswers && u.asksAgain(step, c) {
		said = u.confirmation(step)
		u.answered++
		return said, true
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
	// An answer's own words tell a question that the phrases could not.
	mayAsk := c.last.Kind == trace.Question || !c.last.Sure() && c.last.Kind != trace.Proposal && text.HasQuestionMark()
	for i, answer := range step.Answers {
		fits := len(answer.When) == 0 && u.isQuestion(c) || mayAsk && slices.ContainsFunc(answer.When, text.Mentions)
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
	return c.last.Kind == trace.Question && (c.last.Stated() || u.asksForDetail(c))
}

func (u *User) asksForDetail(c *chat) bool {
	s, text := u.dialogue.subject(c.request), reply.Skim(c.last.text)
	switch {
	case s.offersChoice(text):
		return true
	case s.namedIn(text.LastQuestion()):
		return text.NeedsMoreThanYes()
	}
	return text.AsksForDetail()
}

// asksToConfirm recognises a proposal that calls itself a question: it puts the
// request before the user, and a yes would answer it.
func (u *User) asksToConfirm(c *chat) bool {
	return c.last.Kind == trace.Question && c == u.dialogue.turn.chat && u.dialogue.AwaitsApproval() &&
		u.dialogue.turn.intent == trace.IntentRequest && !u.scriptForeseesQuestion() && !u.asksForDetail(c)
}

func (u *User) answerFromMeaning(step trace.Step, c *chat) (said trace.Said, ok bool) {
	// If a guess was wrong the same reply will come again, and is then approved.
	tired := u.answered >= MostAnswers || u.answered > 0 && !c.last.Sure()
	if tired || u.scriptForeseesQuestion() || !u.isQuestion(c) || u.asksToConfirm(c) {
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
