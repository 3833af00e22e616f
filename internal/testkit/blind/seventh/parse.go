package seventh

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	addVerbs    = `add|allow|permit|put|tag|attach|assign|extend|enable|include`
	removeVerbs = `remove|delete|drop|prune|strip|untag|detach|unassign|disallow|take|pull|rid`
	yesWords    = `yes|y|yep|yeah|yup|ok|okay|sure|approved?|confirm(?:ed)?|proceed|apply|lgtm|` +
		`go ahead|go for it|do it|ship it|(?:looks|sounds) (?:good|right|fine)|correct`
	courtesy = `please|pls|thanks|thank you|that's|that|it|this|the change|i|now|and|to me|great|perfect`
)

var (
	yes         = regexp.MustCompile(`^(?:(?:` + courtesy + `) )*(?:` + yesWords + `)(?: (?:` + yesWords + `|` + courtesy + `))*$`)
	startsAsYes = regexp.MustCompile(`^(?:` + yesWords + `)\b`)
	goAhead     = regexp.MustCompile(`(?i)\b(?:go ahead|do it)\b`)
	no          = regexp.MustCompile(`\b(?:no|nope|nah|not|don'?t|cancel|stop|abort|reject(?:ed)?|never ?mind|forget|wait|hold)\b`)
	negatedVerb = regexp.MustCompile(`\b(?:don'?t|not|never|no need to) (?:want to )?(?:` + addVerbs + `|` + removeVerbs + `)\b`)
	correction  = regexp.MustCompile(`\b(?:actually|instead|meant|sorry)\b`)
	retracted   = regexp.MustCompile(`\b(?:not|instead of|rather than) (?:on )?(?:vlan ?)?\S*\d\S*`)
	ticket      = regexp.MustCompile(`\b(?:chg|inc|req|ritm)-?\d+|\bticket #?\S*\d+|#\d+`)
	adds        = regexp.MustCompile(`\b(?:` + addVerbs + `)\b`)
	removes     = regexp.MustCompile(`\b(?:` + removeVerbs + `)\b`)
	otherJob    = regexp.MustCompile(`\b(?:create|rename|replace|swap|move|shut ?down|(?:all|every) (?:the )?(?:port|vlan|switch|device)\w*)\b`)
	notTagged   = regexp.MustCompile(`\b(?:native|untagged|pvid|access vlan|as access)(?:$|[^\w-])`)
	vlanPrefix  = regexp.MustCompile(`(^|\s)(?:vlans?|vid)[-:#=]?(\d)`)
	spacedPort  = regexp.MustCompile(`\b(gi|gig|te|fa|eth|et|po|[a-z]*ethernet|port-channel) (\d)`)
	word        = regexp.MustCompile(`[\pL\d](?:[\pL\d_./:-]*[\pL\d])?`)
	numberRange = regexp.MustCompile(`^\d+-\d+$`)
)

// utterance is what one message says, before anything is looked up.
type utterance struct {
	add, remove bool
	// declines is set by any word of refusal or delay.
	declines bool
	// negated is set by "don't add" and the like, and corrects by "actually" and the like.
	negated, corrects bool
	// unsupported is set by a job other than a tagged VLAN on one port.
	unsupported bool
	vids        []int
	// words are the rest, in lower case. The device, its site and the port are among them.
	words []string
}

// approves reports whether the message is a yes and nothing more.
func (a *agent) approves(text string) bool {
	marks := ",.!;-—"
	if a.bug == questionAsYes {
		marks += "?"
	}
	plain := strings.Join(strings.FieldsFunc(normal(text), func(r rune) bool {
		return r == ' ' || strings.ContainsRune(marks, r)
	}), " ")
	if a.bug == yesByFirstWord {
		return startsAsYes.MatchString(plain)
	}
	return yes.MatchString(plain)
}

func (a *agent) parse(text string) utterance {
	text = normal(text)
	u := utterance{
		declines: no.MatchString(text),
		negated:  negatedVerb.MatchString(text),
		corrects: correction.MatchString(text),
	}
	for _, noise := range []*regexp.Regexp{negatedVerb, retracted, ticket} {
		text = noise.ReplaceAllString(text, " ")
	}
	u.add, u.remove = adds.MatchString(text), removes.MatchString(text)
	if a.bug == verbBySubstring && strings.Contains(text, "add") {
		u.add, u.remove = true, false
	}
	u.unsupported = otherJob.MatchString(text) || (a.bug != nativeAsTagged && notTagged.MatchString(text))

	text = vlanPrefix.ReplaceAllString(text, "${1}vlan $2")
	text = spacedPort.ReplaceAllString(text, "$1$2")
	previous := ""
	for _, w := range word.FindAllString(text, -1) {
		number, err := strconv.Atoi(w)
		switch {
		case numberRange.MatchString(w):
			u.unsupported = true
		case err != nil || previous == "port" || previous == "interface":
			u.words = append(u.words, w)
		case !slices.Contains(u.vids, number):
			u.vids = append(u.vids, number)
		}
		previous = w
	}
	if a.bug == firstNumberOnly && len(u.vids) > 1 {
		u.vids = u.vids[:1]
	}
	return u
}

// hasDetails reports whether the message names a VLAN, a port or anything else with a number.
func (u utterance) hasDetails() bool {
	return len(u.vids) > 0 || slices.ContainsFunc(u.words, hasDigit)
}

func hasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }

func normal(text string) string {
	text = strings.ReplaceAll(strings.ToLower(text), "’", "'")
	return strings.Join(strings.Fields(text), " ")
}
