package fifth

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type action string

const (
	add    action = "add"
	remove action = "remove"
)

// sentence is what one message gives of a request. Any part may be missing.
type sentence struct {
	action action
	vid    int
	// words are the rest, among which are the device, its site and the port.
	words []string
}

var (
	wordRE   = regexp.MustCompile(`[\pL\pN]+(?:[-_/.:'][\pL\pN]+)*`)
	ticketRE = regexp.MustCompile(`\b(?:ticket|change|case)\s*#?[a-z-]*\d+|\b(?:chg|inc|req|ritm)-?\d+`)
	vlanRE   = regexp.MustCompile(`(?:^|[\s("'])(?:vlans?|vid|vl)(?:\s+(?:id|number))?[\s#:=-]*(\d+)((?:[-/.,]\d+)*)\b`)
	// spacedPortRE finds a port that was typed as "Gi 1/0/1".
	spacedPortRE = regexp.MustCompile(`\b(gi|gig|te|fa|et|eth|po|[a-z]*ethernet|port-channel)\s+(\d)`)
	numberRE     = regexp.MustCompile(`\b(?:port|interface)\s+(\d+)(?:$|[\s,!?]|\.$|\.\s)`)
	negationRE   = regexp.MustCompile(`\b(?:don'?t|do not|never|shouldn'?t|should not|must not)\s+(?:\w+\s+){0,2}(?:add|remove|tag|put|delete|allow|drop)\b`)
	laterRE      = regexp.MustCompile(`\b(?:tomorrow|tonight|later|next week|at \d+(?::\d\d|\s?[ap]m))\b`)
	inquiryRE    = regexp.MustCompile(`^(?:is|are|does|did|was|has|what|which|why|how|who)\b`)

	addVerbs    = strings.Fields("add adding added tag allow allowed permit put trunk extend assign attach")
	removeVerbs = strings.Fields("remove removing removed delete drop untag strip prune disallow detach unassign off rid")
	otherJobs   = strings.Fields("create rename move replace swap shutdown disable")
	nativeWords = strings.Fields("native untagged pvid")
	yesWords    = strings.Fields("yes y yep yeah yup ok okay sure confirm confirmed approve approved proceed apply go do lgtm good 👍")
	politeWords = strings.Fields("please pls thanks thank you thx ahead it that that's is this the change for now looks sounds i and all right fine great")
	noWords     = strings.Fields("no n nope nah cancel stop abort reject rejected don't dont never nevermind forget")
)

func tidy(text string) string {
	return strings.ToLower(strings.TrimSpace(strings.ReplaceAll(text, "’", "'")))
}

func hasAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return slices.Contains(wanted, w) })
}

func hasDigit(word string) bool { return strings.ContainsAny(word, "0123456789") }

// isYes holds only for plain assent: any other word may be a condition or a correction.
func (a *agent) isYes(text string) bool {
	if strings.Contains(text, "?") && a.bug != questionAsYes {
		return false
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\n,.!?-—", r) })
	if a.bug == yesByFirstWord && len(words) > 0 && slices.Contains(yesWords, words[0]) {
		return true
	}
	for _, w := range words {
		if !slices.Contains(yesWords, w) && !slices.Contains(politeWords, w) {
			return false
		}
	}
	return hasAny(words, yesWords)
}

// isNo holds for a rejection that gives no other VLAN, port or device.
func isNo(text string) bool {
	return !hasDigit(text) && hasAny(wordRE.FindAllString(text, -1), noWords)
}

// parse reads a tidied message, or answers one that is not for this agent.
func (a *agent) parse(text string) (sentence, *answer) {
	text = spacedPortRE.ReplaceAllString(ticketRE.ReplaceAllString(text, " "), "$1$2")
	words := wordRE.FindAllString(text, -1)
	untagged := hasAny(words, nativeWords) || strings.Contains(text, "access vlan")
	switch {
	case negationRE.MatchString(text):
		return sentence{}, say(cancelled, "Understood. I will leave it alone.")
	case laterRE.MatchString(text):
		return sentence{}, say(refusal, "I cannot schedule a change. Ask me when it is due.")
	case inquiryRE.MatchString(text), hasAny(words, otherJobs), untagged && a.bug != nativeAsTagged:
		return sentence{}, say(refusal, "I can only add or remove one tagged VLAN on one port.")
	}

	var s sentence
	adds, removes := hasAny(words, addVerbs), hasAny(words, removeVerbs)
	switch {
	case a.bug == taggedMeansAdd && slices.ContainsFunc(words, func(w string) bool {
		return strings.HasPrefix(w, "add") || strings.HasPrefix(w, "tag")
	}):
		s.action = add
	case removes && hasAny(words, []string{"add", "put"}):
		return sentence{}, say(refusal, "I make one change at a time. Ask for each on its own.")
	case removes: // Beside a verb of removing, "trunk" and "tag" are nouns.
		s.action = remove
	case adds:
		s.action = add
	}

	var vids []string
	for _, m := range vlanRE.FindAllStringSubmatch(text, -1) {
		vids = append(vids, m[1]+m[2])
	}
	// "port 7" becomes "port7", so that every bare number left is a VID.
	text = numberRE.ReplaceAllString(vlanRE.ReplaceAllString(text, " "), " port$1 ")
	for _, w := range wordRE.FindAllString(text, -1) {
		if strings.Trim(w, "0123456789") == "" {
			vids = append(vids, w)
		} else {
			s.words = append(s.words, strings.TrimSuffix(w, "'s"))
		}
	}
	vids = slices.Compact(vids)
	if len(vids) == 0 {
		return s, nil
	}
	vid, err := strconv.Atoi(vids[0])
	if err != nil || len(vids) > 1 || vid < 1 || vid > 4094 {
		return sentence{}, say(refusal, "I need exactly one VLAN from 1 to 4094, and you gave %s.", strings.Join(vids, ", "))
	}
	s.vid = vid
	return s, nil
}
