package user

import (
	"cmp"
	"strconv"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
)

// exactAnswer is the message that the agent must get to the letter, or "": its own form,
// or the code that its proposal dictates. A rejection in the scenario's own words stays as
// it is, since it tries whether those are taken for a yes.
func (u *User) exactAnswer(said trace.Said) string {
	c, forms := u.dialogue.chat(said.Chat), u.options.Forms
	fill := func(form string) string {
		return forms.Fill(form, c.proposal.text, u.isKnown)
	}
	switch {
	case said.Means.Intent == trace.IntentApprove && forms.Approve != "":
		return fill(forms.Approve)
	case said.Means.Intent == trace.IntentApprove && u.confirmed < MostAnswers:
		return u.dictated(c).Yes
	case said.Means.Intent == trace.IntentReject && strings.EqualFold(strings.Trim(said.Text, " .!"), "reject"):
		return cmp.Or(fill(forms.Reject), u.dictated(c).No)
	}
	return ""
}

// dictated returns the answers with a code that the chat's last reply asks for, or else its
// proposal. No other chat knows the code.
func (u *User) dictated(c *chat) reply.AnswerWords {
	if c.coded.number != c.last.number {
		c.coded.number = c.last.number
		if words := reply.CodedAnswers(c.last.text, u.isKnown); words.Yes != "" && mayAsk(c.last.Reading) && c.standing != closed {
			c.coded.AnswerWords = words
		} else if c.last.Kind == trace.Proposal {
			c.coded.AnswerWords = reply.AnswerWords{}
		}
	}
	return c.coded.AnswerWords
}

// isKnown reports whether a word is NetBox's or the user's, and so no code of the agent's making.
func (u *User) isKnown(word string) bool {
	if u.known == nil {
		u.known = map[string]bool{}
		learn := func(text string) {
			for _, w := range reply.Tokens(text) {
				u.known[strings.ToLower(w)] = true
			}
		}
		inventory := u.script.Inventory
		for _, kind := range kinds.All() {
			learn(kind.Noun + " " + kind.Noun + "s " + strings.Join(kind.Key, " ") + " id")
			for _, ref := range inventory.All(kind.Path) {
				learn(strconv.Itoa(ref.ID) + " " + inventory.Key(ref))
				learn(inventory.Value(ref, "name").Plain() + " " + inventory.Value(ref, "description").Plain())
			}
		}
		for _, step := range u.script.Steps {
			if step.Means != nil && step.Means.Intent == trace.IntentRequest {
				learn(step.Say)
			}
		}
	}
	return u.known[strings.ToLower(word)]
}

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
