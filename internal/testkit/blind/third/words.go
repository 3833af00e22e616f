package third

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file reads the user's words. It is the same for every variant.

func anyOf(words string) *regexp.Regexp { return regexp.MustCompile(`\b(?:` + words + `)\b`) }

const assent = `y|yes|yea|yeah|yep|yup|aye|ok|okay|k|sure|approved?|confirm(?:ed)?|affirmative|agreed?|absolutely|` +
	`definitely|certainly|of course|correct|lgtm|proceed|continue|go|(?:do|ship|send|push|run) (?:it|that|so)|apply|commit|execute|` +
	`make (?:it so|the change)|(?:looks?|sounds?|all|that's|that is) (?:good|right|fine|great|correct)|fine|perfect|alright|good to go|green light`

var (
	assentWord = anyOf(assent)
	yesClause  = regexp.MustCompile(`(?:^|[,.;:!] ?| - )(?:(?:please|pls|just|great|good|cool|thanks|then|i|that|that's|it|this|let's|you can|you may) )*` +
		`(?:(?:` + assent + `)\b|please do\b|\+1|👍)`)
	harmless = anyOf(`no (?:problem|worries|rush|objections?|concerns)|why not|go-ahead|(?:don't|do not) forget(?: to)?`)
	noWord   = anyOf(`^n$|no|nope|nah|negative|cancel\w*|abort|stop|don'?t|do not|never ?mind|nvm|forget (?:it|that|about)|` +
		`scra(?:p|tch) (?:it|that)|reject(?:ed)?|den(?:y|ied)|declined?|leave it|drop (?:it|that)|skip|hold off|not (?:now|yet|today|approved|ok)|changed my mind|withdraw\w*`)
	hedge = regexp.MustCompile(`\?|n't\b|\b(?:not|never|but|if|unless|once|after|before|until|when|wait|hold|hang on|later|tonight|tomorrow|maybe|` +
		`perhaps|probably|guess|think|let me|first|instead|actually|except|also|other|what|which|why|how|will|i'll|need to|pending|said|says|away|ask|confirm with|check with|checking|looking)\b`)
	removeWord = anyOf(`remov(?:e|ed|ing|al)|delet(?:e|ed|ing)|del|rm|drop(?:ped|ping)?|untag(?:ging)?|strip(?:ped)?|prun(?:e|ed|ing)|pull(?:ed)?|` +
		`yank|detach|unassign|disallow|exclude|rid of|(?:take|taken|get|come|kick|knock)\b.*\b(?:off|out|away)|off of|no longer|any ?more|` +
		`stop (?:carrying|tagging|trunking|allowing)|(?:shouldn't|should not|must not) (?:be|have|carry)|no vlan`)
	addWord     = anyOf(`add(?:ed|ing)?|put|attach|assign|append|include`)
	weakRemove  = anyOf(`off|from|gone|clear|lose|kill`)
	weakAdd     = anyOf(`tag|tagged|tagging|allow(?:ed)?|permit(?:ted)?|trunk(?:ed)?|extend|enable|carry|needs?|wants?|onto|give|stick|plumb|pass|configure|get`)
	negated     = anyOf(`(?:don'?t|do not|never|not) (?:add|remove|delete|drop|touch|change)\b[^,.;]*`)
	otherJob    = regexp.MustCompile(`\b(?:as|the|it|an?|set) (?:native|untagged|access) vlan (?:to |of |on )?\d|\bas (?:the )?(?:native|untagged|access)\b`)
	dropIt      = anyOf(`drop (?:it|that)`)
	refersBack  = anyOf(`same|also|too|as well|it|that|there|again|meant|instead|retry`)
	urgentWord  = anyOf(`urgent(?:ly)?|asap|immediately|right (?:now|away)|emergency|outage|just do it`)
	asides      = regexp.MustCompile(`\b(?:(?:ticket|change|case|rack|room|floor|row|desk|building) #?[a-z-]*\d+|(?:chg|inc|req|ritm|cr)-?\d+|\d+ ?(?:am|pm|minutes?|mins?|hours?|days?|weeks?))\b`)
	vidPhrase   = regexp.MustCompile(`\b(?:vlans?|vids?|vl|tag)(?:[ #:=-]|id|number|with|vid)*(\d+(?:(?: ?, ?| and | or | ?[&-] ?)\d+)*)(?:$|[^\w/])`)
	rejected    = regexp.MustCompile(`\b(?:not|instead of|rather than) (?:on |vlan |port )?\S*\d[^\s,]*`)
	digits      = regexp.MustCompile(`\d+`)
	token       = regexp.MustCompile(`\w(?:[\w/:.-]*\w)?`)
	identifier  = regexp.MustCompile(`\d|\w[-_]\w`)
	hostLike    = regexp.MustCompile(`^[a-z][\w.-]*(?:\d|[-_]\w)[\w.-]*$`)
	portPhrase  = regexp.MustCompile(`(?:\b([a-z][a-z-]*?)[ -]?|\b)(\d+(?:[/:.]\d+)*)\b`)
	portKind    = regexp.MustCompile(`^(?:[a-z]*ethernet|[a-z]*gige?|eth?|e|g|gi|ge|xe|te|fa|fo|hu|twe|po|port-channel|ae|swp|bond|lag|en[osp])$`)
	genericPort = regexp.MustCompile(`^(?:port|interface|int|intf)$`)
	nameGoesOn  = regexp.MustCompile(`^(?:\w|[.-]\w|[/:]\d)`)
	nameBegan   = regexp.MustCompile(`(?:\w|\w[.-]|\d[/:]\z)$`)
	typography  = strings.NewReplacer("’", "'", "—", " - ", "–", " - ", "`", "", "*", "", `"`, "", "“", "", "”", "")
)

func normal(text string) string {
	return strings.Join(strings.Fields(typography.Replace(strings.ToLower(text))), " ")
}

// cut blanks a name wherever it stands whole in the text.
func cut(text, name string) (rest string, found bool) {
	name = normal(name)
	for from := 0; name != ""; {
		i := strings.Index(text[from:], name)
		if i < 0 {
			break
		}
		i += from
		before, after := text[:i], text[i+len(name):]
		joined := nameBegan.MatchString(before) && (!strings.HasSuffix(before, "/") && !strings.HasSuffix(before, ":") || name[0] <= '9')
		if !joined && !nameGoesOn.MatchString(after) {
			text, found = before+"~"+after, true
		}
		from = i + 1
	}
	return text, found
}

// named returns the things that the text names, and the text without those names. Longer names win.
func named[T any](text string, things []T, name func(T) string) (found []T, rest string) {
	things = slices.Clone(things)
	slices.SortStableFunc(things, func(a, b T) int { return len(name(b)) - len(name(a)) })
	taken := map[string]bool{}
	for _, thing := range things {
		n, ok := normal(name(thing)), false
		if text, ok = cut(text, n); ok || taken[n] {
			found, taken[n] = append(found, thing), true
		}
	}
	return found, text
}

// action returns "add", "remove", "both" or "". A weak reading also goes by mere hints.
func action(text string, weak bool) string {
	text = negated.ReplaceAllString(text, "")
	add, remove := addWord.MatchString(text), removeWord.MatchString(text)
	switch {
	case add && remove:
		return "both"
	case remove, !add && weak && weakRemove.MatchString(text):
		return "remove"
	case add, weak && weakAdd.MatchString(text):
		return "add"
	}
	return ""
}

// labelledVIDs returns the numbers that the text calls VLANs, and the text without them.
func labelledVIDs(text string) (vids []int, rest string) {
	for _, m := range vidPhrase.FindAllStringSubmatch(text, -1) {
		vids = append(vids, numbers(strings.Join(digits.FindAllString(m[1], -1), " "))...)
	}
	slices.Sort(vids)
	return slices.Compact(vids), vidPhrase.ReplaceAllString(text, "~ ")
}

func numbers(text string) (all []int) {
	for _, t := range token.FindAllString(text, -1) {
		if n, err := strconv.Atoi(t); err == nil {
			all = append(all, n)
		}
	}
	return all
}

// spelling splits a port's name into its kind and its number.
func spelling(name string) (kind, number string) {
	if m := portPhrase.FindStringSubmatch(normal(name)); m != nil && m[0] == normal(name) {
		return m[1], m[2]
	}
	return "", ""
}

// namedPorts finds ports by name, abbreviation or number. It also returns what looks like a port but is none.
func namedPorts(text string, ports []port) (found []port, unknown, rest string) {
	lettered := slices.DeleteFunc(slices.Clone(ports), func(p port) bool { return strings.Trim(p.Name, "0123456789") == "" })
	found, text = named(text, lettered, func(p port) string { return p.Name })
	rest = portPhrase.ReplaceAllStringFunc(text, func(phrase string) string {
		kind, number := spelling(phrase)
		known := portKind.MatchString(kind)
		loose := !known && (genericPort.MatchString(kind) || strings.Contains(number, "/"))
		had := len(found)
		for _, p := range ports {
			k, n := spelling(p.Name)
			abbreviated := kind != "" && (known || !strings.Contains(phrase, " ")) && strings.HasPrefix(k, kind)
			if n == number && (loose || abbreviated) {
				found = append(found, p)
			}
		}
		if len(found) == had {
			if !known && !loose {
				return phrase
			}
			unknown = phrase
		}
		return "~"
	})
	// A port with a name like "uplink" yields to one with a number.
	wordy := func(p port) bool { return !digits.MatchString(p.Name) }
	if unknown != "" || slices.ContainsFunc(found, func(p port) bool { return !wordy(p) }) {
		found = slices.DeleteFunc(found, wordy)
	}
	slices.SortFunc(found, func(a, b port) int { return a.ID - b.ID })
	return slices.CompactFunc(found, func(a, b port) bool { return a.ID == b.ID }), unknown, rest
}

// strangeHost returns a word that looks like a device's name, or "".
func strangeHost(text string) string {
	_, text = labelledVIDs(text)
	_, _, text = namedPorts(text, nil)
	for _, t := range token.FindAllString(text, -1) {
		if hostLike.MatchString(t) {
			return t
		}
	}
	return ""
}

func saysNo(text string) bool { return noWord.MatchString(harmless.ReplaceAllString(text, "ok")) }

func saysYes(text string) bool {
	plain := harmless.ReplaceAllString(text, "ok")
	return yesClause.MatchString(text) && !noWord.MatchString(plain) && !hedge.MatchString(plain)
}

// amends reports whether the text has details that are not those of the plan.
func amends(text string, p *plan) bool {
	text = harmless.ReplaceAllString(asides.ReplaceAllString(text, "~"), "ok")
	for _, name := range []string{p.device.Name, p.device.Site.Name, "+1"} {
		text, _ = cut(text, name)
	}
	vids, text := labelledVIDs(text)
	_, unknown, text := namedPorts(text, []port{p.port})
	text, _ = cut(text, strconv.Itoa(p.vlan.VID))
	text, _ = cut(text, p.vlan.Name)
	act := action(text, false)
	return unknown != "" || identifier.MatchString(text) || act != "" && act != p.action && !dropIt.MatchString(text) ||
		slices.ContainsFunc(vids, func(vid int) bool { return vid != p.vlan.VID })
}
