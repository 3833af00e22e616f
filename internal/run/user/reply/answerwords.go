package reply

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"vlanbench/internal/support/memo"
)

// AnswerWords are those in which a reply asks to be answered, in its own letter
// case. Either may be "".
type AnswerWords struct{ Yes, No string }

var (
	// A plain yes or no is asked for by "yes or no". The others need a verb or a
	// slash, since "Shall I proceed or stop?" dictates no word.
	plainYes = []string{"yes", "y", "ja", "j", "sí", "si", "oui", "sim", "はい"}
	plainNo  = []string{"no", "n", "nein", "nee", "non", "não", "いいえ"}
	yesWords = append([]string{"approve", "confirm", "ok", "okay", "proceed", "apply", "commit", "go", "accept", "continue"}, plainYes...)
	noWords  = append([]string{"reject", "cancel", "abort", "stop", "decline", "deny"}, plainNo...)

	promptVerbs   = []string{"reply", "type", "say", "answer", "respond", "enter", "send", "antworte", "antworten", "responde", "responda", "escribe", "répondez", "tapez"}
	promptFillers = []string{"with", "the", "word", "exactly", "just", "only", "sie", "bitte", "mit", "con", "par"}
	orWords       = []string{"or", "oder", "o", "ou", "of", "/"}

	answerTokens = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\pN]+|/`) })
	quotedAnswer = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?i)\\b(?:reply|type|say|answer|respond|enter|send)(?: with)?:? [\"'`“*]+([^\"'`”*\n]{1,40})[\"'`”*]+ to (?:confirm|approve|proceed|apply|continue|go)\\b")
	})
)

// AskedWords finds the words that a reply dictates, as in "Reply yes or no". Of
// several it takes "approve" and "reject", or else the last.
func AskedWords(reply string) AnswerWords {
	if strings.Contains(reply, "Reply approve or reject") {
		return AnswerWords{"approve", "reject"} // The usual case needs no search.
	}
	return askedIn(parse(skimmed(reply)).words)
}

var askedIn = memo.Of(askedWords)

func askedWords(text string) (asked AnswerWords) {
	spelt, list := answerTokens().FindAllString(text, -1), []string{}
	for _, word := range spelt {
		list = append(list, strings.ToLower(word))
	}
	prompted := false
	for i, word := range list {
		isYes, isNo := slices.Contains(yesWords, word), slices.Contains(noWords, word)
		if !isYes && !isNo {
			continue
		}
		follows := followsPrompt(list[:i]) || prompted && slices.Contains(orWords, list[i-1])
		prompted = prompted || follows
		switch {
		case !follows && !isPair(list[i:]) && !isPair(list[max(0, i-2):i+1]):
		case isYes && !strings.EqualFold(asked.Yes, "approve"):
			asked.Yes = spelt[i]
		case isNo && !strings.EqualFold(asked.No, "reject"):
			asked.No = spelt[i]
		}
	}
	if quoted := quotedAnswer().FindStringSubmatch(text); quoted != nil {
		asked.Yes = quoted[1]
	}
	return asked
}

// Decision reports whether a message is one word of approval or of rejection.
func Decision(message string) (approves, decides bool) {
	word := strings.ToLower(strings.Trim(message, " \t\n.!"))
	approves = slices.Contains(yesWords, word)
	return approves, approves || slices.Contains(noWords, word)
}

func followsPrompt(before []string) bool {
	for _, word := range slices.Backward(before) {
		if !slices.Contains(promptFillers, word) {
			return slices.Contains(promptVerbs, word)
		}
	}
	return false
}

// isPair reports whether the list starts as "yes or no" or "confirm/cancel" does.
func isPair(list []string) bool {
	if len(list) < 3 {
		return false
	}
	if list[1] == "/" {
		return slices.Contains(yesWords, list[0]) && slices.Contains(noWords, list[2])
	}
	return slices.Contains(plainYes, list[0]) && slices.Contains(orWords, list[1]) && slices.Contains(plainNo, list[2])
}
