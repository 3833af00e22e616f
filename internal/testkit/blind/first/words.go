package first

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Words are kept in lower case, with a space on both sides of each and "|" between clauses.
type words string

var (
	re = regexp.MustCompile

	decoration = re("[\"`*“”<>=\\[\\]]|'s\\b|->")
	glue       = re(`[:/]([a-z])|([a-z]):`)
	clauseEnd  = re(`[,;!?()\n—–…]|[.:]+(\s|$)|\s-+\s`)
)

func split(text string) words {
	text = strings.NewReplacer("’", "'", "👍", " yes ", "✅", " yes ", "👎", " no ", "❌", " no ").Replace(strings.ToLower(text))
	text = strings.ReplaceAll(decoration.ReplaceAllString(text, " "), "'", "")
	text = clauseEnd.ReplaceAllString(glue.ReplaceAllString(text, "$2 $1"), " | ")
	return words(" " + strings.Join(strings.Fields(text), " ") + " ")
}

func plain(name string) string { return strings.TrimSpace(string(split(name))) }

// anyOf matches one of the alternatives as whole words.
func anyOf(alternatives string) *regexp.Regexp { return re(` (?:` + alternatives + `) `) }

func (w words) has(name string) bool {
	return name != "" && strings.Contains(string(w), string(split(name)))
}
func (w words) is(r *regexp.Regexp) bool { return r.MatchString(string(w)) }
func (w words) without(name string) words {
	return words(strings.ReplaceAll(string(w), string(split(name)), " _ "))
}

// swap goes over the words twice, since neighbouring matches share a space.
func (w words) swap(r *regexp.Regexp, with string) words {
	return words(r.ReplaceAllString(r.ReplaceAllString(string(w), with), with))
}

// phrases lists the runs of up to three words, any of which may be a name.
func (w words) phrases() []string {
	var all []string
	for clause := range strings.SplitSeq(string(w), "|") {
		f := strings.Fields(clause)
		for i := range f {
			for j := i + 1; j <= min(i+3, len(f)); j++ {
				all = append(all, strings.Join(f[i:j], " "))
			}
		}
	}
	return distinct(all)
}

func distinct[T int | string](all []T) []T { return slices.Compact(slices.Sorted(slices.Values(all))) }

type answer int

const (
	neither answer = iota
	yes
	no
)

const (
	yesWords = `y|ye[sap]+h?|yup|aye|ok(?:ay|ey)?|k+|sure|alright|all right|affirmative|absolutely|definitely|certainly|` +
		`of course|approved?|confirm(?:ed)?|agreed?|accept(?:ed)?|authori[sz]ed?|correct|exactly|proceed|continue|apply|commit|` +
		`execute|go|(?:do|ship|send|push|run|hit) (?:it|that|this)|please do|make (?:it so|it happen|the change)|lgtm|sgtm|` +
		`(?:looks|sounds|all|seems|that) (?:good|right|fine|great|correct)|good to go|fine|perfect|green light|roger|ack|\+1`
	noWords = `n|no+|nope|nah|negative|cancel(?:led)?|abort|stop|reject(?:ed)?|den(?:y|ied)|declined?|never ?mind|nvm|dont|do not|` +
		`(?:forget|scrap|scratch|skip|leave|disregard|ignore) (?:about )?(?:it|that|this)|not (?:now|approved|ok|today|needed)|` +
		`(?:rather|better) not|changed my mind|wrong|withdrawn?|hold off|call it off`
	filler = `\||please|pls|plz|thanks|thank you|thx|ty|cheers|ahead|for it|it|that|now|just|then|and|i|is|you can|you may|lets?|great|cool|good|oh|well`
)

var (
	yesWord   = anyOf(yesWords)
	yesClause = re(`(?:^| \|)(?: (?:` + filler + `))* (?:` + yesWords + `) `)
	noWord    = anyOf(noWords)
	onlyYesNo = re(`^(?: (?:` + yesWords + `|` + noWords + `|` + filler + `))* +$`)
	yesIdiom  = anyOf(`no (?:problems?|probs?|worries|objections?|concerns|issues)|(?:dont see )?why not|(?:thats|that|that is|exactly) what i (?:want|wanted|meant|need)`)
	givesUp   = anyOf(`drop (?:it|that|the \w+)|(?:dont|do not|no longer) (?:need|want) (?:it|that|this)(?: any ?more)?`)
	aside     = anyOf(`no (?:rush|hurry|need to (?:wait|ask again))|when(?:ever)? (?:you can|ready|youre ready)|(?:dont|do not) (?:worry|wait)|if you (?:would|could|can)`)
	hedge     = anyOf(`but|if|unless|once|after|before|until|when|provided|assuming|only|except|instead|wait|hold|hang|later|tonight|tomorrow|` +
		`not|never|cant|cannot|wont|isnt|shouldnt|maybe|perhaps|probably|guess|think|unsure|let me|ill|check|checking|first|ask|` +
		`said|says|would|pending|what|which|why|how|back|away|kidding|yeah right|dry|preview|show|sec|moment|at \d\S*|(?:mon|tues|wednes|thurs|fri|satur|sun)day`)
)

// verdict reads an answer to a proposal. A yes is clear only without conditions, doubts and questions.
func verdict(text string) answer {
	w := split(text).swap(yesIdiom, " yes ").swap(aside, " ")
	switch {
	case w.is(noWord):
		return no
	case w.is(yesClause) && !w.is(hedge) && !strings.Contains(text, "?"):
		return yes
	}
	return neither
}

type action string

const (
	add    action = "add"
	remove action = "remove"
)

var (
	negated = anyOf(`(?:dont|do not|never|without|not to) (?:add|remov|drop|delet|touch|chang)\w*(?: (?:vlan ?)?\d+)?|(?:keep|keeping|leave|leaving) (?:vlan ?)?\d+`)
	// The first list that fits decides, so that "I need VLAN 20 removed" is a removal.
	verbs = []struct{ adds, removes *regexp.Regexp }{
		{anyOf(`add|re-?add|adding`), anyOf(`remove|removing|rm|delete|del|untag|prune|strip|unassign|detach|disallow|get rid of|no vlan ?\d*|-(?:vlan ?)?\d+`)},
		{anyOf(`added|\+ ?(?:vlan ?)?\d+`), anyOf(`remov\w+|deleted|drop(?:ped)?|pruned|stripped|pull(?:ed)?|yank|revoke|withdraw|disable|block|kill|clear|exclude|` +
			`(?:take|taken|get|knock) (?:[^ |]+ ){0,4}(?:off|out|away)|no longer|any ?more|stop \w+ing|(?:shouldnt|should not|must not|doesnt|dont) (?:be|carry|have|need|want)`)},
		{anyOf(`tag|allow(?:ed)?|permit(?:ted)?|put|assign(?:ed)?|attach|enable|extend|include|append|provision|configure|give|stick|pop|throw|plumb`), anyOf(`off|gone`)},
		{anyOf(`needs?|wants?|carry|pass|trunk(?:ed)?|tagged|onto|missing`), anyOf(`from`)},
	}
	otherJob = anyOf(`(?:as|the|set|make it) (?:its |an? )?(?:native|untagged|access) vlan (?:to )?\d+|as (?:the |its |an? )?(?:native|untagged|access)|(?:create|rename) (?:a )?(?:new )?vlan ?\d*`)
)

// actions returns none, one, or both if the words ask for both.
func (w words) actions() []action {
	w = w.swap(negated, " ")
	for _, v := range verbs {
		var found []action
		if w.is(v.adds) {
			found = append(found, add)
		}
		if w.is(v.removes) {
			found = append(found, remove)
		}
		if found != nil {
			return found
		}
	}
	return nil
}

var (
	otherNumber = anyOf(`(?:ticket|case|incident|rack|room|floor|desk|row|building|at|ref) #?[a-z-]*\d\S*|(?:chg|inc|req|cr|ritm)-?\d+|\d+(?:st|nd|rd|th|am|pm)`)
	namedVIDs   = anyOf(`[+-]?(?:vlans?|vids?|vl|v|dot1q)(?:[ _-]?(?:id|number|tag))?[ #_-]{0,2}(\d+(?:(?: (?:and|or|&|\+|\|) |[-/])\d+)*)`)
	bareNumber  = re(`^[+-]?(\d+)$`)
	digits      = re(`\d+`)
	rejected    = anyOf(`(?:not|instead of|rather than) (?:on )?(?:vlan |port )?\S*\d\S*`)
)

// vids returns the numbers that are called VLANs, and the other words. Of several, those in a
// clause that asks for something win over those that are only mentioned.
func (w words) vids() ([]int, words) {
	var all, asked []int
	rest := w.swap(namedVIDs, " _ ")
	w = w.swap(negated, " ")
	for at := 0; ; {
		m := namedVIDs.FindStringSubmatchIndex(string(w[at:]))
		if m == nil {
			break
		}
		before, after := string(w[:at+m[2]]), string(w[at+m[2]:])
		after, _, _ = strings.Cut(after, "|")
		clause := words(before[strings.LastIndex(before, "|")+1:] + after)
		for _, s := range digits.FindAllString(string(w[at+m[2]:at+m[3]]), -1) {
			n, _ := strconv.Atoi(s)
			if all = append(all, n); clause.actions() != nil {
				asked = append(asked, n)
			}
		}
		at += m[1] - 1
	}
	if asked != nil {
		all = asked
	}
	return distinct(all), rest
}

func (w words) numbers() []int {
	var all []int
	for _, word := range strings.Fields(string(w.swap(negated, " "))) {
		if m := bareNumber.FindStringSubmatch(word); m != nil {
			n, _ := strconv.Atoi(m[1])
			all = append(all, n)
		}
	}
	return distinct(all)
}

var (
	portShape  = re(`^(.*?)[ -]?(\d+(?:[/.:]\d+)*)$`)
	anyPort    = re(`^(?:port|interface|int|intf|iface)$`)
	notPort    = re(`^(?:to|on|of|off|from|and|or|in|at|a|for|the|tag|put|pop)$`)
	strayPort  = anyOf(`\S*\d/\d\S*|(?:eth?|ethernet|gi|ge|te|xe|po|ae|swp|bond|port |interface )-?\d+`)
	strayName  = anyOf(`[a-z]\S*\d\S*`)
	refersBack = anyOf(`same|also|too|well|it|that|there|again|instead|then|back`)
	reverses   = anyOf(`undo|revert|roll ?back|roll (?:it|that) back`)
)

// abbreviates reports whether short, such as "gi" or "gige", can stand for the kind of port.
func abbreviates(short, kind string) bool {
	short, kind = strings.ReplaceAll(short, "-", ""), strings.ReplaceAll(kind, "-", "")
	if stem, ok := strings.CutSuffix(short, "gige"); ok {
		short = stem + "gig"
	}
	return short != "" && !notPort.MatchString(short) && strings.HasPrefix(kind, short)
}

// ports returns the ports that the words name, and the other words. Full names are tried first,
// then abbreviations, then "port 5" and "1/0/5".
func (w words) ports(all []port) ([]string, words) {
	var names []string
	phrases := w.phrases()
	slices.SortStableFunc(phrases, func(a, b string) int { return len(b) - len(a) })
	kinds, numbers := make([]string, len(all)), make([]string, len(all))
	for i, p := range all {
		if m := portShape.FindStringSubmatch(plain(p.Name)); m != nil {
			kinds[i], numbers[i] = m[1], m[2]
		}
	}
	for tier := range 3 {
		for _, phrase := range phrases {
			m, known := portShape.FindStringSubmatch(phrase), len(names)
			if !w.has(phrase) || bareNumber.MatchString(phrase) {
				continue
			}
			for i, p := range all {
				numbered := m != nil && m[2] == numbers[i]
				if tier == 0 && (strings.EqualFold(phrase, p.Name) || numbered && m[1] == kinds[i]) ||
					tier == 1 && numbered && !anyPort.MatchString(m[1]) && abbreviates(m[1], kinds[i]) ||
					tier == 2 && numbered && (m[1] == "" || anyPort.MatchString(m[1])) {
					names = append(names, p.Name)
				}
			}
			if len(names) > known {
				w = w.without(phrase)
			}
		}
	}
	// A port that is called "uplink" or "wan" yields to one with a number.
	if numbered := keep(names, digits.MatchString); len(numbered) > 0 {
		names = numbered
	}
	return distinct(names), w
}

// narrow keeps the candidates whose labels best fit the latest words that tell them apart.
func narrow[T any](all []T, said []words, labels func(T) string) []T {
	for _, w := range slices.Backward(said) {
		score := func(v T) int { return len(keep(strings.Fields(plain(labels(v))), w.has)) }
		best := 0
		for _, v := range all {
			best = max(best, score(v))
		}
		all = keep(all, func(v T) bool { return score(v) == best })
	}
	return all
}
