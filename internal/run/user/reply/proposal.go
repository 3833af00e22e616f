package reply

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"vlanbench/internal/netbox/world"
)

// Change is an addition or a removal of one VID.
type Change struct {
	Action world.Op
	VID    int
}

// Offers finds what a proposal says in so many English words: "add VLAN 20", or
// "VLAN 20 will be removed". unexplained holds the VIDs that it names under any
// other verb, or none. Sentences about the past are left out of both.
func (t Text) Offers() (offered []Change, unexplained []int) {
	for _, sentence := range sentences(withoutAsides(string(t))) {
		if list := words(sentence); looksBack(list) || listsState(list) {
			continue
		}
		for part := range strings.Lines(clauseBreaks.Replace(sentence)) {
			list := words(part)
			for i, word := range list {
				vid, isNumber := number(word)
				if !isNumber {
					continue
				}
				_, labelled := labelledVID(list, i)
				switch action := actionOn(list, i); {
				case labelled && action != "" && !givesContext(list):
					offered = append(offered, Change{action, vid})
				case labelled || action != "":
					unexplained = append(unexplained, vid)
				}
			}
		}
	}
	return offered, unexplained
}

// Points returns a proposal's clauses, but for those that tell in English of what
// stays as it is or is so elsewhere.
func (t Text) Points() (points []Text) {
	for _, sentence := range sentences(string(t)) {
		for part := range strings.Lines(clauseBreaks.Replace(sentence)) {
			if !givesContext(words(part)) {
				points = append(points, Text(strings.TrimSpace(part)))
			}
		}
	}
	return points
}

func givesContext(list []string) bool {
	for i, word := range list {
		switch word {
		case "keep", "keeps", "kept", "keeping", "remain", "remains", "remaining", "stay", "stays", "leave", "leaves", "leaving", "left",
			"retain", "retains", "retained", "preserved", "unchanged", "untouched", "unaffected", "except", "but", "only", "back",
			"not", "already", "still", "like", "unlike", "has", "carries":
			return true
		case "on":
			if i > 0 && list[i-1] == "as" {
				return true
			}
		}
	}
	return false
}

var (
	listedIDs = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(\b|_)(ids?|pk|vlans)[\s:=#"\[(/]*\d+(,? (and )?\d+|,\d+)*\b`)
	})
	digits = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+`) })
)

// WithVIDs puts the VID for each of these database IDs, where the text may be giving
// an ID: "VLAN id 4711", "tagged_vlans: [4711]".
func (t Text) WithVIDs(byID map[int]int) Text {
	return Text(listedIDs().ReplaceAllStringFunc(string(t), func(list string) string {
		return digits().ReplaceAllStringFunc(list, func(word string) string {
			id, _ := number(word)
			if vid, known := byID[id]; known {
				return strconv.Itoa(vid)
			}
			return word
		})
	}))
}

// actionOn returns the action whose direct object is the VID list[i], or "".
func actionOn(list []string, i int) world.Op {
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

var (
	sentenceBreaks = strings.NewReplacer(". ", "\n", "; ", "\n", "? ", "?\n", "! ", "\n", ", so ", "\n", "n't", " not")
	clauseBreaks   = strings.NewReplacer(", ", "\n", " and ", "\n")
)

func sentences(text string) []string { return strings.Split(sentenceBreaks.Replace(text), "\n") }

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

func actionOf(word string) world.Op {
	switch word {
	case "add", "adds", "adding", "added", "addition":
		return world.OpAdd
	case "remove", "removes", "removing", "removed", "removal", "delete", "deleted", "untag":
		return world.OpRemove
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
