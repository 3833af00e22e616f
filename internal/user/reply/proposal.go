package reply

import (
	"slices"
	"strings"

	"vlanbench/internal/trace"
)

// Change is an addition or a removal of one VID.
type Change struct {
	Action string
	VID    int
}

// Offers finds what a proposal says in so many English words: "add VLAN 20", or
// "VLAN 20 will be removed". unexplained holds the VIDs that it names under any
// other verb, or none. Sentences about the past are left out of both.
func (t Text) Offers() (offered []Change, unexplained []int) {
	for _, list := range sentences(withoutAsides(string(t))) {
		if looksBack(list) || listsState(list) {
			continue
		}
		for i := range list {
			vid, ok := labelledVID(list, i)
			if !ok {
				continue
			}
			if action := actionOn(list, i); action != "" {
				offered = append(offered, Change{action, vid})
			} else {
				unexplained = append(unexplained, vid)
			}
		}
	}
	return offered, unexplained
}

// actionOn returns the action whose direct object is the VID list[i], or "".
func actionOn(list []string, i int) string {
	before := i - 1
	for before >= 0 && slices.Contains([]string{"vlan", "vlans", "vid", "id", "tagged", "the"}, list[before]) {
		before--
	}
	if before >= 0 && actionOf(list[before]) != "" && !denied(list[:before]) {
		return actionOf(list[before])
	}
	if after := list[i+1:]; len(after) >= 3 && (after[0] == "will" || after[0] == "would") && after[1] == "be" {
		return actionOf(after[2])
	}
	return ""
}

var sentenceBreaks = strings.NewReplacer(". ", "\n", "; ", "\n", "? ", "\n", "! ", "\n", ", so ", "\n", "n't", " not")

func sentences(text string) [][]string {
	var all [][]string
	for sentence := range strings.Lines(sentenceBreaks.Replace(text)) {
		all = append(all, words(sentence))
	}
	return all
}

// withoutAsides drops the brackets and quotations that give orders. That is
// where a proposal shows NetBox's own text, such as a VLAN's name.
func withoutAsides(text string) string {
	var kept strings.Builder
	for {
		start := strings.IndexAny(text, `("`)
		if start < 0 {
			return kept.String() + text
		}
		closer := `"`
		if text[start] == '(' {
			closer = ")"
		}
		aside, rest, closed := strings.Cut(text[start+1:], closer)
		if !closed {
			return kept.String() + text
		}
		kept.WriteString(text[:start] + " ")
		if list := words(aside); len(list) < 3 || !slices.ContainsFunc(list, func(word string) bool { return actionOf(word) != "" }) {
			kept.WriteString(aside + " ")
		}
		text = rest
	}
}

func actionOf(word string) string {
	switch word {
	case "add", "adds", "adding", "added", "addition":
		return trace.ActionAdd
	case "remove", "removes", "removing", "removed", "removal", "delete", "deleted", "untag":
		return trace.ActionRemove
	}
	return ""
}

// looksBack recognises a sentence about what was asked or done before, or might be
// later, which is no part of the offer.
func looksBack(list []string) bool {
	for i, word := range list {
		switch word {
		case "asked", "replaces", "supersedes", "earlier", "previous", "cancelled", "canceled", "withdrawn", "if", "colleague", "someone", "meanwhile", "meantime", "rollback", "description":
			return !slices.Contains(list[i:], "propose")
		case "was", "were", "been":
			if i+1 < len(list) && actionOf(list[i+1]) != "" {
				return true
			}
		}
	}
	return false
}

func denied(before []string) bool {
	const span = 4
	return slices.ContainsFunc(before[max(0, len(before)-span):], func(word string) bool {
		return word == "no" || word == "not" || word == "nothing" || word == "without"
	})
}

// listsState recognises a row of a before-and-after list.
func listsState(list []string) bool {
	return len(list) > 0 && slices.Contains([]string{"before", "after", "current", "currently", "now", "existing", "resulting", "untagged", "native"}, list[0])
}
