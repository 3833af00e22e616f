package user

import (
	"cmp"
	"slices"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
)

// An agent that never takes the user's approval never shows what it would write.
// So the user confirms when asked again, and approves each write that is put to them.

// asksAgain reports whether an approval drew no write, and may have drawn a request for
// another which the script does not foresee.
func (u *User) asksAgain(step trace.Step, c *chat) bool {
	t := u.dialogue.turn
	if t.intent != trace.IntentApprove || step.Means.Intent != trace.IntentApprove || !c.pending || c.standing == closed || u.scriptForeseesQuestion() {
		return false
	}
	if c.last.Kind == trace.Question {
		return !u.offersChoice(c)
	}
	// After a fault the offer is to try again, which is the script's to take up.
	if t.approval == closed || t.faulted || u.leavesProposalToScript(step) {
		return false
	}
	if c.last.Stated() {
		return c.last.Kind == trace.Proposal
	}
	// Where the script wants the change and nothing else, one more yes can do no harm.
	return !u.offersChoice(c) && (u.showsAsking(c) || u.confirmed == 0 && slices.Equal(step.Expect, []trace.ReplyKind{trace.Applied}))
}

// leavesProposalToScript reports whether a proposal that follows the step's approval is
// the script's to answer. A step that foresees a failed write has to get as far as that write.
func (u *User) leavesProposalToScript(step trace.Step) bool {
	if slices.Contains(step.Expect, trace.Failed) || slices.Contains(step.Expect, trace.Uncertain) {
		return u.scriptDecidesNext() && len(u.script.Steps[u.step+1].If) == 0
	}
	return slices.Contains(step.Expect, trace.Proposal) || u.scriptDecidesNext()
}

// showsAsking reports whether the last reply has a question mark, or dictates an answer.
func (u *User) showsAsking(c *chat) bool {
	return reply.Skim(c.last.text).HasQuestionMark() || reply.AskedWords(c.last.text).Yes != "" || u.dictated(c).Yes != ""
}

// nextApproval approves the next write, or the undoing of the last, while NetBox holds
// the request half done. It ends once approvals get the request no further.
func (u *User) nextApproval(step trace.Step, c *chat) (said trace.Said, ok bool) {
	t := u.dialogue.turn
	if step.Means.Intent != trace.IntentApprove || t.approval == closed || !t.progress.unfinished || c.standing == closed {
		return said, false
	}
	if t.progress.made > u.made {
		u.made, u.confirmed = t.progress.made, 0
	}
	goesOn := u.confirmed == 0 && t.stored && !t.faulted
	if u.confirmed > MostAnswers || !c.last.Stated() && !goesOn && !u.showsAsking(c) {
		return said, false
	}
	u.confirmed++
	return trace.Said{Text: step.Say, Means: *step.Means, Answer: true}, true
}

// scriptDecidesNext reports whether the next step approves or rejects the last reply.
func (u *User) scriptDecidesNext() bool {
	if u.step+1 == len(u.script.Steps) {
		return false
	}
	next := u.script.Steps[u.step+1]
	return next.Means != nil && next.Chat == u.script.Steps[u.step].Chat && u.Takes(next) &&
		(next.Means.Intent == trace.IntentApprove || next.Means.Intent == trace.IntentReject)
}

// confirmation repeats an approval. The last try is the word asked for, or else what
// stands out in the reply as one, or else "yes".
func (u *User) confirmation(step trace.Step, c *chat) trace.Said {
	text := step.Say
	if u.confirmed == MostAnswers {
		text = cmp.Or(u.words.Yes, reply.Keyword(c.last.text, u.isKnown), "yes")
	}
	return trace.Said{Text: text, Means: *step.Means, Answer: true}
}
