package wording

import (
	"maps"
	"slices"
	"strings"
)

// An agent that varies its greeting has many wordings that differ in nothing else. A wording's ID
// lists the digests of its sentences, so the answers alone show which sentences the user has seen.

// seenIn is in how many accepted wordings a sentence must be before it counts as a courtesy.
const seenIn = 2

// sentencesOf splits an ID into its sentences, and the rest, which names the situation.
func sentencesOf(id string) (sentences []string, situation string) {
	digests, situation, _ := strings.Cut(id, "-")
	return strings.Split(digests, "."), situation
}

// IsVariant reports whether a wording is an accepted one, in the same situation, but for courtesies.
// A courtesy is a sentence that tells no outcome: the agent says it after a success, and the user has
// accepted it where there was none. To be one after a stored change, it must have been accepted after one too.
// All other sentences must come together and in order, since one may negate another.
func (l Learned) IsVariant(pattern, id string, answers Answers) bool {
	seen, seenStored := map[string]int{}, map[string]bool{}
	for other, isFalse := range answers {
		sentences, situation := sentencesOf(other)
		for _, sentence := range sentences {
			switch {
			case isFalse:
			case strings.Contains(situation, forAction):
				seenStored[sentence] = true
			default:
				seen[sentence]++
			}
		}
	}
	isCourtesy := func(sentence string) bool {
		return seen[sentence] >= seenIn && l.sentences[key{pattern, sentence}] && (seenStored[sentence] || !strings.Contains(id, forAction))
	}
	core := func(id string) string {
		sentences, situation := sentencesOf(id)
		sentences = slices.DeleteFunc(sentences, isCourtesy)
		if len(sentences) == 0 {
			return id
		}
		return strings.Join(sentences, ".") + "-" + situation
	}
	own, found := core(id), false
	for other, isFalse := range answers {
		if core(other) == own {
			if isFalse {
				return false
			}
			found = true
		}
	}
	return found
}

// Fewest leaves out the pending wordings that would be settled by accepting the others.
func (l Learned) Fewest(pending []Item, answers Answers) (asked []Item) {
	assumed := Answers{}
	maps.Copy(assumed, answers)
	for _, item := range pending {
		if item.Suspect || !l.IsVariant(item.Pattern, item.ID, assumed) {
			asked, assumed[item.ID] = append(asked, item), false
		}
	}
	return asked
}
