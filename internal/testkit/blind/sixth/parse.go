package sixth

import (
	"cmp"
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

// request is what the user has asked for so far. Any part may be missing.
type request struct {
	action action
	vid    int
	port   string
	// words are the rest of the latest message, in which names are looked for.
	words []string
	// device and siteID are remembered from the lookups of earlier messages.
	device string
	siteID int
}

const portTypes = `gi|gig|gige|ge|te|ten|xe|et|eth|fa|fo|hu|twe|po|port-channel|ae|lag|bond|swp|[a-z]*ethernet|[a-z]+gige|port`

var (
	wordPattern = regexp.MustCompile(`[\pL\d]+(?:[-_./:'][\pL\d]+)*`)
	assent      = regexp.MustCompile(`\b(y|yes|yep|yeah|yup|ok|okay|sure|confirm(ed)?|approved?|proceed|apply|lgtm|correct|go ahead|go for it|do it|please do|ship it|make it so|(looks|sounds) (good|right))\b`)
	courtesy    = regexp.MustCompile(`\b(please|pls|thanks|thank you|thx|that's|that|it|now|and|i|the change|to me|great|perfect|fine|right|good)\b`)
	dissent     = regexp.MustCompile(`\b(no|n|nope|nah|not|don'?t|cancel|stop|abort|wait|hold|never ?mind|forget|reject|scratch)\b`)
	withdrawal  = regexp.MustCompile(`\b(cancel|stop|abort|hold off|never ?mind|forget)\b`)
	negation    = regexp.MustCompile(`\b(not|never)\s+(\w+\s+)?(add|remove|tag|untag|put|allow|delete|drop|take|change|want)\b`)
	contraction = regexp.MustCompile(`\b(do|does|should|must|wo)n'?t\b`)
	inquiry     = regexp.MustCompile(`^(is|are|does|did|was|has|what|which|why|who|how|show|list|check)\b`)
	untagged    = regexp.MustCompile(`(^|\s)(native|untagged|pvid|access vlan|as (the |an )?access)\b`)
	deferred    = regexp.MustCompile(`(^|\s)(tomorrow|tonight|later|unless|only if|after|until|next week|(mon|tues|wednes|thurs|fri|satur|sun)day|at \d+(:\d\d|\s?[ap]m))(\s|[,.!?]|$)`)
	otherJob    = regexp.MustCompile(`(^|\s)(create|rename|replace|swap|move|shut|shutdown|disable|mtu|all (the )?(ports|interfaces|vlans)|every)(\s|$)`)
	removing    = regexp.MustCompile(`\b(remove[ds]?|removing|delete|drop|untag|prune|strip|detach|unassign|disallow|rm|no longer|get rid of|(take|pull)\b.*\b(off|out|from))\b`)
	adding      = regexp.MustCompile(`\b(add(ed|ing)?|allow|put|permit|attach|assign|extend|tag)\b`)
	hintsAtAdd  = regexp.MustCompile(`\b(trunk|needs?|carry|enable)\b`)
	vlanPhrase  = regexp.MustCompile(`\b(?:vlans?|vid|vl)[\s#:=-]*(?:id\s*)?(\d+)\b`)
	vlanList    = regexp.MustCompile(`\b((?:vlans?|vid|vl)[\s#:=-]*\d+)(?:(?:\s*[,&+/-]\s*|\s+(?:and|or|to|through)\s+)\d+)+(\s|[,.!?]|$)`)
	ticket      = regexp.MustCompile(`\b(ticket|change|case|request)\s*#?\d+|#\d+`)
	spacedPort  = regexp.MustCompile(`(^|\s)(` + portTypes + `)\s+(\d)`)
	portWord    = regexp.MustCompile(`^(?:(?:` + portTypes + `)-?\d[-\d/.:]*|[a-z-]*\d+/[-\d/.:]+)$`)
)

func normalise(text string) string {
	return strings.ToLower(strings.TrimSpace(strings.ReplaceAll(text, "’", "'")))
}

func startsWithAssent(text string) bool {
	at := assent.FindStringIndex(text)
	return at != nil && at[0] == 0
}

// isYes reports whether the text is assent and nothing more.
func (b *bot) isYes(text string) bool {
	if b.bug == yesByFirstWord && startsWithAssent(text) {
		return true
	}
	if strings.Contains(text, "?") && b.bug != questionAsYes {
		return false
	}
	rest := courtesy.ReplaceAllString(assent.ReplaceAllString(text, " "), " ")
	return assent.MatchString(text) && !wordPattern.MatchString(rest)
}

// isNo reports whether the text drops the request without correcting or replacing it.
func isNo(text string) bool {
	if hasDigit(text) {
		return withdrawal.MatchString(text) && !adding.MatchString(text) && !removing.MatchString(text)
	}
	return dissent.MatchString(text)
}

// screen turns away a message that asks for anything but one tagged change, now.
func (b *bot) screen(text string) *reply {
	if b.bug != negationMissed {
		text = contraction.ReplaceAllString(text, "$1 not")
	}
	switch {
	case negation.MatchString(text):
		return say(cancelled, "Understood. I will leave it as it is.")
	case inquiry.MatchString(text), otherJob.MatchString(text):
		return say(refusal, "I can only add or remove one tagged VLAN on one port.")
	case untagged.MatchString(text) && b.bug != nativeReadAsTagged:
		return say(refusal, "I cannot change a native or access VLAN, only tagged ones.")
	case deferred.MatchString(text) && b.bug != scheduleIgnored:
		return say(refusal, "I cannot wait for a time or a condition. Ask me when the change is due.")
	}
	return nil
}

// parse reads the parts of a request that the text has.
func (b *bot) parse(text string) (request, *reply) {
	var r request
	several := say(refusal, "I can only change one VLAN on one port at a time. Please ask for each separately.")
	switch adds, removes := adding.MatchString(text), removing.MatchString(text); {
	case adds && removes:
		return r, several
	case removes:
		r.action = remove
	case adds, hintsAtAdd.MatchString(text):
		r.action = add
	}
	if b.bug == rangeCutShort {
		text = vlanList.ReplaceAllString(text, "$1$2")
	}
	if vlanList.MatchString(text) {
		return r, several
	}
	var numbers, ports []string
	for _, match := range vlanPhrase.FindAllStringSubmatch(text, -1) {
		numbers = append(numbers, match[1])
	}
	text = ticket.ReplaceAllString(vlanPhrase.ReplaceAllString(text, " "), " ")
	for _, word := range wordPattern.FindAllString(spacedPort.ReplaceAllString(text, "$1$2$3"), -1) {
		word = strings.TrimSuffix(word, "'s")
		if left, right, joined := strings.Cut(word, ":"); joined && portWord.MatchString(right) {
			r.words, word = append(r.words, left), right
		}
		switch {
		case strings.Trim(word, "0123456789") == "":
			numbers = append(numbers, word)
		case portWord.MatchString(word):
			ports = append(ports, word)
		default:
			r.words = append(r.words, word)
		}
	}
	numbers, ports = slices.Compact(numbers), slices.Compact(ports)
	if len(numbers) > 1 || len(ports) > 1 {
		return r, several
	}
	if len(ports) == 1 {
		r.port = ports[0]
	}
	if len(numbers) == 1 {
		vid, err := strconv.Atoi(numbers[0])
		if err != nil || vid < 1 || vid > 4094 {
			return r, say(refusal, "I cannot use VLAN %s: a VID is from 1 to 4094.", numbers[0])
		}
		r.vid = vid
	}
	return r, nil
}

// after completes an answer or a correction from the earlier request. A new request stands alone.
func (r request) after(earlier request) request {
	if r.action != "" && r.vid != 0 && r.port != "" {
		return r
	}
	r.action = cmp.Or(r.action, earlier.action)
	r.vid = cmp.Or(r.vid, earlier.vid)
	r.port = cmp.Or(r.port, earlier.port)
	r.device, r.siteID = earlier.device, earlier.siteID
	return r
}

// mentions reports whether the latest message has the name as whole words.
func (r request) mentions(name string) bool {
	words := strings.Join(wordPattern.FindAllString(strings.ToLower(name), -1), " ")
	return words != "" && strings.Contains(" "+strings.Join(r.words, " ")+" ", " "+words+" ")
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }
