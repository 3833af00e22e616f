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
	offered := t.changes()
	wanted := change{request.Action, *request.VID}
	return len(offered) > 0 && !slices.ContainsFunc(offered, func(c change) bool { return c != wanted })
}

type change struct {
	action string
	vid    int
}

// changes pairs each action with the VID in its sentence. Where no sentence has
// both, as in a table of fields, it pairs the first of each.
func (t Text) changes() []change {
	var paired []change
	var loneAction string
	var rest []string
	for _, sentence := range sentences(string(t)) {
		list := words(sentence)
		if looksBack(list) {
			continue
		}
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

func sentences(text string) []string { return strings.Split(sentenceBreaks.Replace(text), "\n") }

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
		case "asked", "replaces", "supersedes", "earlier", "colleague", "someone", "meanwhile", "meantime", "rollback":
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
