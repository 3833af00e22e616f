package second

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file reads English. It has no bug switches. All text is normalised first.

func anyOf(alternatives string) *regexp.Regexp {
	return regexp.MustCompile(`\b(?:` + alternatives + `)\b`)
}

const yeses = `y|yes+|yeah?|yep|yup|ya|aye|ok|okay|k|kk|sure|approved?|confirm(?:ed)?|affirmative|agreed?|proceed|continue|` +
	`go$|go (?:ahead|for it|on)|do (?:it|that|so)|do$|(?:apply|ship|send|push|run|commit)(?: it| that| the change|$)|make (?:it so|it happen|the change)|lgtm|sgtm|` +
	`(?:looks?|sounds?|seems?) (?:good|right|fine|great|correct|ok)|correct$|fine|perfect|all good|good to go|alright|all right|` +
	`absolutely|definitely|certainly|of course|exactly|by all means|green light|works for me|roger|apply|execute`

var (
	plain = strings.NewReplacer("’", "", "'", "", "`", " ", `"`, " ", "“", " ", "”", " ", "*", " ", "‑", "-",
		"—", ", ", "–", ", ", " - ", ", ", "\n", " ; ", "👍", " yes ", "✅", " yes ", "👎", " no ")
	idioms = anyOf(`no (?:problems?|worries|objections?|rush|concerns?|issues?)|not a problem|why not|dont forget to|` +
		`if you (?:can|could|would|dont mind)|when you (?:can|get a \w+|have a \w+)|` +
		`(?:dont|do not|without) (?:touch|chang|remov|drop|los)\w* (?:anything else|(?:the |any )?(?:other|rest|existing)\w*)|(?:leave|keep) (?:the |all |every)?(?:other|rest|existing|thing else)\w*`)
	clauseEnd = regexp.MustCompile(`[,;!?]|[.:](?: |$)`)
	yesClause = regexp.MustCompile(`^(?:(?:please|pls|oh|ah|well|then|so|just|lets|i|you can|you may|thats|that is|that|this|its|it|is|all|thanks|cool|and) )*(?:` + yeses + `)\b`)
	noWords   = anyOf(`no|n|nope|nah|not|dont|never|nevermind|cancel\w*|abort|stop|reject\w*|den(?:y|ied)|declined?|negative|` +
		`forget (?:it|that|about)|scra(?:p|tch)|skip|leave it|disregard|withdraw\w*|wrong|hold off|changed my mind|drop (?:it|that)$`)
	hedges = anyOf(`but|if|unless|until|once|when|after|before|later|tomorrow|tonight|wait|hold|hang on|maybe|perhaps|probably|guess|think|` +
		`unsure|not (?:yet|sure)|let me|ill|i will|(?:need|have) to|check|checking|first|says?|said|provided|assuming|except|instead|pending|` +
		`what|which|why|how|show|explain|moment|sec|minute|dry run|at \d+(?::\d+|[ap]m| [ap]m)`)
	removeWords = anyOf(`remov\w+|delet\w+|del|rm|drop\w*|strip\w*|prun\w+|untag|unassign|detach|disallow|pull|yank|clear|revoke|withdraw|exclude|get rid|kill|` +
		`(?:take|get|knock|taken)\b.*\b(?:off|out|away)|no longer|any ?more|stop (?:carry|trunk|tagg|allow|pass)ing|` +
		`(?:shouldnt|should not|must not|doesnt need to) (?:be|carry|have)`)
	addWords  = anyOf(`add(?:ed|ing)?|allow|permit|put|attach|assign|extend|append|include`)
	addHints  = anyOf(`tag|tagged|trunk|trunked|needs?|wants?|carry|enable|pass|give|configure|set up|provision|stick|get|onto|make|plumb`)
	offHints  = anyOf(`off|from|gone`)
	narration = anyOf(`(?:add|dropp|remov|delet|pull|prun)(?:ed|ing)|no longer|any ?more|drops`)
	forbidden = anyOf(`(?:dont|do not|never) (?:add|remove|delete|drop|tag|put)`)
	inquiry   = regexp.MustCompile(`^(?:is|are|does|did|was|has|what|whats|which|why|who|show|list)\b`)
	otherJob  = anyOf(`(?:as|to) (?:the |an? )?(?:native|untagged|access)|(?:native|untagged|access) vlan to|(?:set|change) (?:the )?(?:native|untagged|access)|` +
		`(?:create|rename) (?:a |new )*vlan|(?:replace|swap|move) vlan|(?:all|every) (?:the )?(?:tagged )?(?:vlans|ports?|interfaces?)`)
	refersBack = anyOf(`same|it|that|too|also|there|again|as well|instead|retry|meant`)
	undoWords  = anyOf(`undo|revert|roll (?:it |that )?back`)
	retryWords = anyOf(`retry|try (?:it |that )?again`)

	vidPhrase  = regexp.MustCompile(`\b(?:vlans?|vids?|vl)(?:[ -]?(?:id|number|tag|vid))?[ #:=-]*(\d+(?:(?: ?[,&+-] ?| and | or )\d+)*)(?:$|[^\w/])`)
	notThat    = regexp.MustCompile(`\b(?:not|instead of|rather than) (?:on )?(?:vlan |port )?[\w/.-]*\d[\w/-]*`)
	reference  = regexp.MustCompile(`\b(?:ticket|case|change|cr|rack|room|floor|desk|row) #?[a-z-]*\d+\b|\b(?:chg|inc|req|ritm|jira)-?\d+\b|\b\d+(?::\d\d)? ?[ap]m\b`)
	number     = regexp.MustCompile(`\d+`)
	bareNumber = regexp.MustCompile(`(?:^|[ (#])(\d+)(?:$|[ ,;!?)]|\.(?: |$))`)
	portShape  = regexp.MustCompile(`\b([a-z][a-z-]*?)?([ -]?)(\d+(?:[/:.]\d+)*)\b`)
	portParts  = regexp.MustCompile(`^([a-z][a-z -]*?)?[ -]?(\d+(?:[/:.]\d+)*)$`)
	portLike   = regexp.MustCompile(`\d/\d|\b(?:eth|ethernet|et|gi|ge|te|fa|xe|po|ae|swp|ether|bond|lag|en[a-z]|port-channel|port |interface )-?\d`)
	nameLike   = regexp.MustCompile(`\b[a-z][a-z_.-]*\d[\w/.:-]*|\b(?:on|device|switch) [a-z]+(?:-[a-z]+)+\b`)
	portNouns  = []string{"", "port", "interface", "int", "intf", "on", "to", "from", "off"}
)

func normalise(text string) string {
	return strings.Join(strings.Fields(plain.Replace(strings.ToLower(text))), " ")
}

type verdict int

const (
	neither verdict = iota
	yes
	no
	hedged
)

// verdictOf reads a message as an answer to a proposal.
func verdictOf(text string) verdict {
	text = idioms.ReplaceAllString(text, "")
	agrees := text == "+1" || slices.ContainsFunc(clauseEnd.Split(text, -1), func(clause string) bool {
		return yesClause.MatchString(strings.TrimSpace(clause))
	})
	switch {
	case noWords.MatchString(strings.ReplaceAll(text, "not sure", "")):
		return no
	case hedges.MatchString(text) || strings.Contains(text, "?"):
		return hedged
	case agrees:
		return yes
	}
	return neither
}

// actionOf gives "add", "remove", "both" or "", and whether a verb says so outright.
func actionOf(text string) (action string, outright bool) {
	text = idioms.ReplaceAllString(text, "")
	adds, removes := addWords.MatchString(text), removeWords.MatchString(text)
	if adds && removes { // As in "remove it, it was added by mistake": the order is the one that counts.
		orders := narration.ReplaceAllString(text, "")
		adds, removes = addWords.MatchString(orders), removeWords.MatchString(orders)
	}
	switch {
	case adds && removes:
		return "both", true
	case removes:
		return "remove", true
	case adds:
		return "add", true
	case offHints.MatchString(text) && !strings.Contains(text, "need"):
		return "remove", false
	case addHints.MatchString(text):
		return "add", false
	}
	return "", false
}

// takeVIDs cuts phrases such as "vlan 20" out of the text.
func takeVIDs(text string) (vids []int, rest string) {
	for _, m := range vidPhrase.FindAllStringSubmatch(text, -1) {
		vids = append(vids, numbers(m[1])...)
	}
	slices.Sort(vids)
	return slices.Compact(vids), vidPhrase.ReplaceAllString(text, " ; ")
}

func bareVIDs(text string) (vids []int) {
	for _, m := range bareNumber.FindAllStringSubmatch(strings.ReplaceAll(text, " ", "  "), -1) {
		vids = append(vids, numbers(m[1])...)
	}
	return vids
}

func numbers(text string) (all []int) {
	for _, digits := range number.FindAllString(text, -1) {
		n, _ := strconv.Atoi(digits) // An overflow gives a number that is no VID.
		all = append(all, n)
	}
	return all
}

// takeNames finds the items that the text names, longest name first, and cuts the names out.
// A name does not count where one of the joiners makes it part of a longer one.
func takeNames[T any](text string, items []T, name func(T) string, joiners string) (found []T, rest string) {
	byName := map[string][]T{}
	var names []string
	for _, item := range items {
		if n := normalise(name(item)); strings.Trim(n, "0123456789") != "" && strings.Contains(text, n) {
			byName[n], names = append(byName[n], item), append(names, n)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return len(b) - len(a) })
	for _, n := range names {
		whole := regexp.MustCompile(`(^|[^\w.-])` + regexp.QuoteMeta(n) + `($|[^\w` + joiners + `]|[` + joiners + `](?:\W|$))`)
		if whole.MatchString(text) {
			found, text = append(found, byName[n]...), whole.ReplaceAllString(text, "$1;$2")
		}
	}
	return found, text
}

// takePorts finds ports by their names, by abbreviations such as "gi 1/0/1", or by numbers alone.
func takePorts(text string, ports []port) (found []port, rest string) {
	found, text = takeNames(text, ports, func(p port) string { return p.Name }, `/:.-`)
	rest = portShape.ReplaceAllStringFunc(text, func(mention string) string {
		m := portShape.FindStringSubmatch(mention)
		before := len(found)
		for _, p := range ports {
			kind, digits := splitPort(p.Name)
			unique := kind == "" || strings.Contains(digits, "/") || m[1] == "port" || m[1] == "interface"
			if digits == m[3] && (slices.Contains(portNouns, m[1]) && unique || m[1] != "" && abbreviates(m[1], kind)) &&
				!slices.ContainsFunc(found, func(f port) bool { return f.ID == p.ID }) {
				found = append(found, p)
			}
		}
		if len(found) > before {
			return " ; "
		}
		return mention
	})
	return found, rest
}

func splitPort(name string) (kind, digits string) {
	if m := portParts.FindStringSubmatch(normalise(name)); m != nil {
		return m[1], m[2]
	}
	return name, ""
}

func abbreviates(said, kind string) bool {
	long := map[string]string{"ge": "gigabit", "gige": "gigabit", "tengige": "tengig", "fe": "fast"}[said]
	return kind != "" && (strings.HasPrefix(kind, said) || long != "" && strings.HasPrefix(kind, long) ||
		len(kind) > 1 && strings.HasPrefix(said, kind) && strings.HasSuffix(said, "ethernet"))
}

// strangeName gives a word that looks like a device's name, in a text that names no known device.
func strangeName(text string) string {
	for _, word := range nameLike.FindAllString(text, -1) {
		if !portLike.MatchString(word) {
			return strings.Trim(word[strings.LastIndex(word, " ")+1:], ".:")
		}
	}
	return ""
}
