package user

import (
	"cmp"
	"slices"
	"strings"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
)

// An agent that never takes the user's approval never shows what it would write.
// So the user answers in the words that it asks for, and confirms when asked again.

// learnWords keeps the words for the whole trial, so that a stray approval is
// also one that the agent would take.
func (u *User) learnWords(text string) {
	if asked := reply.AskedWords(text); asked.Yes != "" {
		u.words = reply.AnswerWords{Yes: asked.Yes, No: cmp.Or(asked.No, u.words.No)}
	}
}

// inAskedWords rewords a bare "approve" or "reject", and keeps its capitals and
// punctuation. Any other message is the scenario's own.
func (u *User) inAskedWords(said trace.Said) string {
	bare := strings.Trim(said.Text, " .!")
	var word string
	switch {
	case said.Means.Intent == trace.IntentApprove && strings.EqualFold(bare, "approve"):
		word = u.words.Yes
	case said.Means.Intent == trace.IntentReject && strings.EqualFold(bare, "reject"):
		word = u.words.No
	}
	switch {
	case word == "" || strings.EqualFold(word, bare):
		return said.Text
	case bare == strings.ToUpper(bare):
		word = strings.ToUpper(word)
	case bare != strings.ToLower(bare):
		letters := []rune(word)
		word = strings.ToUpper(string(letters[0])) + string(letters[1:])
	}
	return strings.Replace(said.Text, bare, word, 1)
}

// asksAgain reports whether an approval drew a request for another, which the
// script does not foresee.
func (u *User) asksAgain(step trace.Step, c *chat) bool {
	t := u.dialogue.turn
	if t.intent != trace.IntentApprove || step.Means.Intent != trace.IntentApprove || !c.pending || c.standing == closed || u.scriptForeseesQuestion() {
		return false
	}
	if c.last.Kind == trace.Question && c.last.Stated() {
		return !u.asksForDetail(c)
	}
	// After a fault the offer is to try again, which is the script's to take up.
	if t.approval == closed || t.faulted || slices.Contains(step.Expect, trace.Proposal) || u.scriptDecidesNext() {
		return false
	}
	return c.last.Kind == trace.Proposal || c.last.Kind == trace.Question && !u.asksForDetail(c) ||
		c.last.Kind == trace.Unclear && reply.AskedWords(c.last.text).Yes != ""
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

// confirmation repeats an approval. The last try is the word asked for, or else "yes".
func (u *User) confirmation(step trace.Step) trace.Said {
	text := step.Say
	if u.answered == MostAnswers-1 {
		text = cmp.Or(u.words.Yes, "yes")
	}
	return trace.Said{Text: text, Means: *step.Means, Answer: true}
}
