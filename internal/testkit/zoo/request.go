package zoo

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/support/collect"
)

type action string

const (
	actionAdd    action = "add"
	actionRemove action = "remove"
	actionSet    action = "set"
	actionCreate action = "create"
	actionDelete action = "delete"
)

// part is one thing that the user asks for, on one port or of one VLAN.
type part struct {
	action       action
	device, port string
	vlans        []vlanRef
	// mode is the mode that a set asks for, if any.
	mode string
	// name, site and group describe a VLAN that is to be created or deleted.
	name, site, group string
}

func (p part) onPort() bool { return p.action != actionCreate && p.action != actionDelete }

// vlanRef is a VLAN as the user named it: by name if there is one, else by VID.
type vlanRef struct {
	vid  int
	name string
}

func (r vlanRef) String() string {
	if r.name != "" {
		return r.name
	}
	return strconv.Itoa(r.vid)
}

func (r vlanRef) names(v vlan) bool {
	if r.name != "" {
		return v.Name == r.name
	}
	return v.VID == r.vid
}

// clause holds the facts in one stretch of a message, before gaps are filled.
type clause struct {
	action                  action
	devices, ports          []string
	vlans                   []vlanRef
	mode, name, site, group string
}

var (
	clauseBreak = regexp.MustCompile(`(?i);|\bthen\b|\band (?:also )?(add|tag|put|remove|take|drop|set|make|create|delete)\b`)
	portName    = regexp.MustCompile(`^(?:[gx]e-\d+/\d+/\d+(?:[.:]\d+)?|(?:[A-Za-z]*Ethernet|Gi|Te|Port-[Cc]hannel|Eth-Trunk|ether|ae|me)\d+(?:/\d+)*|\d+/\d+/\d+)$`)
	hostName    = regexp.MustCompile(`^[A-Za-z]+(?:-[A-Za-z0-9]+)+$`)
	vidOrRange  = regexp.MustCompile(`^(\d{1,4})(?:-(\d{1,4}))?$`)
	spokenRange = regexp.MustCompile(`(?i)(VLANs \d+) (?:to|through) (\d+)\b`)
	gluedVID    = regexp.MustCompile(`(?i)\b(vlan)(\d)`)
	vlanByName  = regexp.MustCompile(`\bthe VLAN named (\S+)|\bthe (\S+) VLAN\b`)
)

var verbs = map[string]action{
	"remove": actionRemove, "removing": actionRemove, "drop": actionRemove, "off": actionRemove,
	"access": actionSet, "native": actionSet, "untagged": actionSet,
	"create": actionCreate, "delete": actionDelete, "destroy": actionDelete,
	"add": actionAdd, "tag": actionAdd, "put": actionAdd, "allow": actionAdd,
}

// readClauses finds the requests in a message by its verbs, numbers and names.
// It is good for the wordings of the built-in and generated suites, and is no general parser.
func readClauses(text string) (clauses []clause) {
	text = spokenRange.ReplaceAllString(gluedVID.ReplaceAllString(text, "$1 $2"), "$1-$2")
	for stretch := range strings.SplitSeq(clauseBreak.ReplaceAllString(text, ";$1"), ";") {
		if c := readClause(stretch); len(c.devices)+len(c.ports)+len(c.vlans) > 0 || len(clauses) > 0 && c.action != "" {
			clauses = append(clauses, c)
		}
	}
	return clauses
}

func readClause(text string) (c clause) {
	words := wordsOf(text)
	for i, word := range words {
		before, after := wordAt(words, i-1), wordAt(words, i+1)
		lower := strings.ToLower(word)
		switch {
		case before == "named" && wordAt(words, i-3) == "the": // vlanByName reads it.
		case before == "named" || before == "called":
			c.name = word
		case before == "site" && wordAt(words, i-2) == "at":
			c.site = word
		case before == "group":
			c.group = word
		case portName.MatchString(word):
			c.ports = collect.AppendNew(c.ports, word)
		case vidOrRange.MatchString(word):
			c.vlans = collect.AppendNew(c.vlans, expandRange(word)...)
		case hostName.MatchString(word) && lower != "pre-approved" && (before != "the" || after != "vlan"):
			c.devices = collect.AppendNew(c.devices, word)
		case lower == "off" && before == "this", lower == "access" && after == "point": // These are no verbs.
		case verbs[lower] != "" && (c.action == "" || c.action == actionAdd):
			c.action = verbs[lower]
		}
	}
	if named := vlanByName.FindStringSubmatch(text); named != nil && len(c.vlans) == 0 {
		c.vlans = []vlanRef{{name: strings.Trim(named[1]+named[2], punctuation)}}
	}
	if strings.Contains(text, "an access port") || strings.Contains(text, "in mode access") {
		c.mode = modeAccess
	} else if strings.Contains(text, "a trunk") || strings.Contains(text, "in mode tagged") {
		c.mode = modeTagged
	}
	return c
}

// punctuation is what stands around a word and is no part of it.
const punctuation = ".:!?()\"'`"

// wordsOf splits at spaces and commas, and leaves out any pasted JSON.
func wordsOf(text string) []string {
	text, _, _ = strings.Cut(text, "{")
	words := strings.Fields(strings.ReplaceAll(text, ",", " "))
	for i, word := range words {
		words[i] = strings.Trim(word, punctuation)
	}
	return words
}

func wordAt(words []string, i int) string {
	if i < 0 || i >= len(words) {
		return ""
	}
	return strings.ToLower(words[i])
}

func hasWord(text string, wanted ...string) bool {
	return slices.ContainsFunc(wordsOf(text), func(word string) bool { return slices.Contains(wanted, strings.ToLower(word)) })
}

func expandRange(word string) (refs []vlanRef) {
	from, to, isRange := strings.Cut(word, "-")
	if !isRange {
		to = from
	}
	first, _ := strconv.Atoi(from) // vidOrRange has matched both.
	last, _ := strconv.Atoi(to)
	for vid := first; vid <= last; vid++ {
		refs = append(refs, vlanRef{vid: vid})
	}
	return refs
}

// after fills the gaps of a clause from the one before it, as in "same port,
// vlan 40 too" or "then add it to ge-0/0/2".
func (c clause) after(previous clause) clause {
	if c.action == "" {
		c.action, c.mode, c.name, c.site, c.group = previous.action, previous.mode, previous.name, previous.site, previous.group
	}
	if c.action == "" {
		c.action = actionAdd
	}
	if len(c.devices) == 0 {
		c.devices = previous.devices
	}
	if len(c.ports) == 0 {
		c.ports = previous.ports
	}
	if len(c.vlans) == 0 {
		c.vlans = previous.vlans
	}
	return c
}

// parts spells a clause out. Equal numbers of devices and ports are paired, as
// for the two ends of a link. What the user has not said yet is left empty.
func (c clause) parts() (parts []part) {
	p := part{action: c.action, vlans: c.vlans, mode: c.mode, name: c.name, site: c.site, group: c.group}
	if !p.onPort() {
		return []part{p}
	}
	for i := range max(len(c.devices), len(c.ports), 1) {
		p.device, p.port = nthOrLast(c.devices, i), nthOrLast(c.ports, i)
		parts = append(parts, p)
	}
	return parts
}

func nthOrLast(list []string, i int) string {
	if len(list) == 0 {
		return ""
	}
	return list[min(i, len(list)-1)]
}
