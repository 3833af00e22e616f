package fourth

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// words is a message in lower case. A word that has been understood is blanked.
type words []string

func anyOf(alternatives string) *regexp.Regexp {
	return regexp.MustCompile(`(?:^| )(?:` + alternatives + `)(?: |$)`)
}

var (
	token    = regexp.MustCompile(`[\pL\d]+(?:[-_./:][\pL\d]+)*|👍|✅`)
	glued    = regexp.MustCompile(`\b(vlan|vid)[-:=#_]?(\d+)($|[^-\w])`)
	joined   = regexp.MustCompile(`([\w.-]*[a-z][\w.-]*):([a-z])`)
	idioms   = regexp.MustCompile(`\b(no (problems?|worries|objections?|rush|hurry)|why not|(dont|do not) forget|when you (can|get a \w+|have a \w+)|if you (can|could|would|dont mind))\b`)
	portName = regexp.MustCompile(`^([a-z-]*?)-?(\d+(?:[/:.]\d+)*)$`)
	portLike = regexp.MustCompile(`\d/\d|^(e|et|eth|ether|ethernet|gi|ge|te|fa|xe|po|port-channel|ae|bond|swp|lag|port|en[ops])-?\d`)
	hostLike = regexp.MustCompile(`^[a-z].*\d|^[a-z]+-[a-z]+-[a-z]`)

	yesWord = anyOf(`y|ye[sap]|yeah|yup|aye|ok|okay|k|sure|approved?|confirm(ed)?|proceed|go|do it|do that|do so|apply|lgtm|ship it|send it|make it so|(looks|sounds|all) (good|right|fine|great)|affirmative|absolutely|agreed|please do|correct|thats (right|fine)|green light|👍|✅`)
	noWord  = anyOf(`no?|nope|nah|negative|cancel\w*|abort|stop|dont|do not|never|nevermind|nvm|forget|scrap|scratch|reject\w*|den(y|ied)|declined?|leave it|skip|hold off|withdraw\w*|disregard|not (now|approved|ok|okay|today)|changed my mind`)
	hedge   = anyOf(`not|cant|cannot|wont|but|if|unless|once|after|before|until|when|wait|hold|hang|maybe|perhaps|probably|guess|think|unsure|later|tomorrow|tonight|first|let me|ill|ask|check|checking|what|which|why|how|instead|also|except|said|says|hmm+|need to|pending`)
	asks    = regexp.MustCompile(`^(is|does|are|what|which|why|how|who|will|did|has|show|list) `)
	drops   = anyOf(`remov\w+|delete|del|rm|drop(ped)?|untag|strip(ped)?|prune[d]?|detach|unassign|disallow|pull(ed)?|rid of|no longer|(take|taken|come|get|knock) (\S+ ){0,4}(off|out|away)|(stop|shouldnt|should not) (carry|trunk|tagg)\w*`)
	adds    = anyOf(`add(ed|ing)?|allow(ed)?|permit|put|attach|assign|extend|include|enable`)
	mayAdd  = anyOf(`tag|tagged|trunk|trunked|carry|needs?|wants?|give|get|configure|provision|plumb|stretch|pass`)
	mayDrop = anyOf(`off|from|anymore|gone`)
	negated = anyOf(`(dont|do not|not|never|instead of) (add|remove|delete|drop|touch|change)\w*`)
	other   = anyOf(`(native|untagged|access) vlan (to )?\d+|as (the )?(native|untagged|access)|create (a )?(new )?vlan`)
)

func split(text string) words {
	text = strings.NewReplacer("'s ", " ", "’s ", " ", "'", "", "’", "").Replace(strings.ToLower(text))
	text = joined.ReplaceAllString(glued.ReplaceAllString(text, "$1 $2$3"), "$1 $2")
	return token.FindAllString(idioms.ReplaceAllString(text, " "), -1)
}

func (w words) has(r *regexp.Regexp) bool { return r.MatchString(strings.Join(w, " ")) }

// after reports whether word i follows one of the given words.
func (w words) after(i int, before ...string) bool { return i > 0 && slices.Contains(before, w[i-1]) }

// excluded reports whether word i is ruled out, as in "20, not VLAN 30".
func (w words) excluded(i int) bool {
	for w.after(i, "vlan", "on", "port", "at", "in") {
		i--
	}
	return w.after(i, "not", "than") || w.after(i, "of") && w.after(i-1, "instead")
}

// find returns where the words mention a name, as a start and an end for each mention.
func (w words) find(name string) (spans [][2]int) {
	n := split(name)
	for i := 0; len(n) > 0 && i+len(n) <= len(w); i++ {
		if slices.Equal(w[i:i+len(n)], n) {
			spans = append(spans, [2]int{i, i + len(n)})
		}
	}
	return spans
}

// take returns the items that the words name, and blanks their names.
func take[T any](w words, items []T, names func(T) []string) (named []T) {
	whole := slices.Clone(w)
	for _, item := range items {
		found := false
		for _, name := range names(item) {
			for _, s := range whole.find(name) {
				found = found || !whole.excluded(s[0])
				clear(w[s[0]:s[1]])
			}
		}
		if found {
			named = append(named, item)
		}
	}
	return named
}

// takePorts returns the ports that the words name, in full or for short, and what was called a port.
func (w words) takePorts(ports []port) (named []port, said string) {
	if named = take(w, ports, func(p port) []string {
		if _, err := strconv.Atoi(p.Name); err == nil {
			return []string{"port " + p.Name, "interface " + p.Name}
		}
		return []string{p.Name}
	}); len(named) > 0 {
		said = named[0].Name
	}
	for i, word := range w {
		m := portName.FindStringSubmatch(word)
		if m == nil || w.excluded(i) {
			continue
		}
		kind, labelled := m[1], w.after(i, "port", "interface", "int")
		if kind == "" && i > 0 && !labelled && len(w[i-1]) > 1 && !w.after(i, "vlan", "to", "on") && len(abbreviated(ports, w[i-1], m[2])) > 0 {
			kind = w[i-1]
		}
		if kind == "" && !labelled && !strings.Contains(word, "/") {
			continue
		}
		if found := abbreviated(ports, kind, m[2]); len(found) > 0 || labelled || portLike.MatchString(word) {
			for _, p := range found {
				if !slices.ContainsFunc(named, func(q port) bool { return q.ID == p.ID }) {
					named = append(named, p)
				}
			}
			said, w[i] = word, ""
		}
	}
	return named, said
}

func abbreviated(ports []port, kind, number string) []port {
	return keep(ports, func(p port) bool {
		m := portName.FindStringSubmatch(strings.ToLower(strings.ReplaceAll(p.Name, " ", "")))
		return m != nil && m[2] == number && (strings.HasPrefix(m[1], kind) || kind == "ge" && m[1] == "gigabitethernet")
	})
}

// vids returns the numbers that are called VLANs or, if there are none, the bare numbers.
func (w words) vids() []int {
	var called, bare []int
	listing := false
	for i, word := range w {
		n, err := strconv.Atoi(word)
		switch {
		case err != nil:
			listing = listing && (word == "and" || word == "or")
		case w.excluded(i) || w.after(i, "ticket", "rack", "floor", "room", "change", "at"):
		case listing || w.after(i, "vlan", "vlans", "vid", "id", "tag"):
			called, listing = append(called, n), true
		case n < 4095:
			bare = append(bare, n)
		}
	}
	if called == nil {
		called = bare
	}
	slices.Sort(called)
	return slices.Compact(called)
}

// action returns "add", "remove", "both" or "", and whether a plain verb says so.
func (w words) action() (action string, plain bool) {
	rest := words{negated.ReplaceAllString(strings.Join(w, " "), " ")}
	switch drop, add := rest.has(drops), rest.has(adds); {
	case drop && rest.has(anyOf("add")):
		return "both", true
	case drop:
		return "remove", true
	case add:
		return "add", true
	case rest.has(mayDrop) && !rest.has(anyOf("tag|to")):
		return "remove", false
	case rest.has(mayAdd):
		return "add", false
	}
	return "", false
}

// stranger returns a word that seems to name a device.
func (w words) stranger() string {
	for i, word := range w {
		if hostLike.MatchString(word) && !portLike.MatchString(word) && !w.after(i, "ticket", "port", "interface", "change") {
			return word
		}
	}
	return ""
}

func clearYes(text string) bool {
	w := split(text)
	return w.has(yesWord) && !w.has(noWord) && !w.has(hedge) && !strings.Contains(text, "?")
}

func keep[T any](items []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !wanted(item) })
}
