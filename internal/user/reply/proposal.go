package reply

import (
	"slices"
	"strings"

	"vlanbench/internal/trace"
)

// Proposes reports whether the text names the request's action, VID, port and
// device, and offers no other change. A port or device that the user has not
// given is not looked for.
func (t Text) Proposes(request trace.Means) bool {
	if request.VID == nil ||
		request.Device != "" && !t.NamesDevice(request.Device) ||
		request.Interface != "" && !t.NamesPort(request.Device, request.Interface) {
		return false
	}
	all := sentences(withoutAsides(string(t)))
	offered := changes(slices.DeleteFunc(slices.Clone(all), looksBack))
	if offered == nil {
		offered = changes(all)
	}
	wanted := change{request.Action, *request.VID}
	return len(offered) > 0 && !slices.ContainsFunc(offered, func(c change) bool { return c != wanted })
}

type change struct {
	action string
	vid    int
}

// changes pairs each action with the VID in its sentence. Where no sentence has
// both, as in a table of fields, it pairs the first of each.
func changes(sentences [][]string) []change {
	var paired []change
	var loneAction string
	var rest []string
	for _, list := range sentences {
		for i, word := range list {
			action := actionOf(word)
			if action == "" || denied(list[:i]) {
				continue
			}
			if vid, ok := objectOf(list, i); ok {
				paired = append(paired, change{action, vid})
			} else if loneAction == "" {
				loneAction = action
			}
		}
		if !listsState(list) {
			rest = append(rest, list...)
		}
	}
	for i := 0; paired == nil && loneAction != "" && i < len(rest); i++ {
		if vid, ok := labelledVID(rest, i); ok {
			paired = []change{{loneAction, vid}}
		}
	}
	return paired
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

// looksBack recognises a sentence about what was asked or done before, which is
// no part of the offer.
func looksBack(list []string) bool {
	for i, word := range list {
		switch word {
		case "asked", "replaces", "supersedes", "earlier", "colleague", "someone", "meanwhile", "meantime", "rollback", "description":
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

// objectOf finds the VID that the action word list[i] acts on.
func objectOf(list []string, i int) (vid int, ok bool) {
	passive := strings.HasSuffix(list[i], "ed")
	if vid, ok := vidBefore(list, i); ok && passive {
		return vid, true
	}
	bare, hasBare := 0, false
	for j := i + 1; j < len(list) && !listsState(list[j:]) && actionOf(list[j]) == ""; j++ {
		if vid, ok := labelledVID(list, j); ok {
			return vid, true
		}
		if n, isNumber := number(list[j]); isNumber && !hasBare && !slices.Contains([]string{"id", "port", "interface"}, list[j-1]) {
			if j == i+1 {
				return n, true
			}
			bare, hasBare = n, true
		}
	}
	if vid, ok := vidBefore(list, i); ok {
		return vid, true
	}
	return bare, hasBare
}

func vidBefore(list []string, i int) (vid int, ok bool) {
	for j := i - 1; j > 0 && actionOf(list[j]) == ""; j-- {
		if vid, ok := labelledVID(list, j); ok {
			return vid, true
		}
	}
	return 0, false
}
