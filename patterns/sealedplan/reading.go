package sealedplan

import (
	"context"
	"encoding/json"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/agent"
)

const readingSchema = `{"type":"object","required":["intent","parts"],"properties":{` +
	`"intent":{"enum":["change","approve","cancel","other"]},` +
	`"parts":{"type":"array","maxItems":50,"items":{"type":"object","required":["action","vlans"],"properties":{` +
	`"action":{"enum":["add","remove","set","create","delete",null]},"vlans":{"type":"array","items":{"type":"string"}},` +
	`"device":{"type":["string","null"]},"interfaces":{"type":["array","null"],"items":{"type":"string"}},` +
	`"mode":{"enum":["access","tagged","tagged-all",null]},` +
	`"name":{"type":["string","null"]},"site":{"type":["string","null"]},"group":{"type":["string","null"]}}}}}}`

const (
	intentChange  = "change"
	intentApprove = "approve"
	intentCancel  = "cancel"
	intentOther   = "other"

	actionAdd    = "add"
	actionRemove = "remove"
	actionSet    = "set"
	actionCreate = "create"
	actionUpdate = "update"
	actionDelete = "delete"

	modeAccess = "access"
	modeTagged = "tagged"
)

// reading is what the model made of a message.
type reading struct {
	Intent string `json:"intent"`
	Parts  []part `json:"parts"`
	// Edits and Question are for the jobs that are not about VLANs alone.
	Edits    []edit    `json:"edits"`
	Question *question `json:"question"`
}

// part is one action, on each of its VLANs and each of its interfaces.
type part struct {
	Action     string    `json:"action"`
	VLANs      []vlanRef `json:"vlans"`
	Device     string    `json:"device"`
	Interfaces []string  `json:"interfaces"`
	Mode       string    `json:"mode"`
	Name       string    `json:"name"`
	Site       string    `json:"site"`
	Group      string    `json:"group"`
}

func (p part) onPorts() bool { return p.Action != actionCreate && p.Action != actionDelete }

func (p part) takesAway() bool { return p.Action == actionRemove || p.Action == actionDelete }

// vlanRef is a VID, a range like "100-103", or a name.
type vlanRef string

// span returns the lowest and highest VID. It reports false for a name.
func (r vlanRef) span() (low, high int, ok bool) {
	first, last, isRange := strings.Cut(string(r), "-")
	if !isRange {
		last = first
	}
	low, lowErr := strconv.Atoi(first)
	high, highErr := strconv.Atoi(last)
	return low, high, lowErr == nil && highErr == nil
}

// interpret asks the model what a message means. A reading that does not fit the user's own words is
// sent back once, with the reason.
func (s *server) interpret(ctx context.Context, c *session, text string) (reading, error) {
	c.said = append(c.said, text)
	first, err := s.read(ctx, c, text)
	switch {
	case err != nil:
		return first, err
	case first.Edits != nil || first.Question != nil:
		return s.confirmReading(ctx, c, first)
	case first.Intent != intentChange:
		return first, nil
	}
	doubts := append(unsaid(first.Parts, c.said), overlooked(first.Parts, text)...)
	if len(doubts) == 0 {
		return first, nil
	}
	return s.read(ctx, c, checkAgain+": "+strings.Join(doubts, "; ")+sendAgain)
}

const (
	checkAgain = "Check that answer against the user's message"
	sendAgain  = ". Send the JSON again, corrected if it was wrong."
)

func (s *server) read(ctx context.Context, c *session, input string) (r reading, err error) {
	err = s.contract.Run(ctx, s.env.Agents[role], &c.memory, input, &r)
	return r, err
}

// confirmReading has the model check its reading until two in a row agree. Edits can hold any field, so
// no list of words would show what they leave out.
func (s *server) confirmReading(ctx context.Context, c *session, last reading) (reading, error) {
	const checks = 3
	for range checks {
		doubts := append([]string{""}, unwritten(last.names(), c.said)...)
		next, err := s.read(ctx, c, checkAgain+", for every object and value that it gives"+strings.Join(doubts, "; ")+sendAgain)
		if err != nil || next.sameAs(last) {
			return next, err
		}
		last = next
	}
	return last, agent.ErrContract
}

func (r reading) sameAs(other reading) bool {
	spelt := func(r reading) value {
		encoded, _ := json.Marshal(r) // It was JSON before.
		return literal(gjson.ParseBytes(encoded))
	}
	return spelt(r) == spelt(other)
}

// names lists the names and numbers that the user must have written.
func (r reading) names() []string {
	all := names(r.Parts)
	for _, e := range r.Edits {
		all = append(all, e.names()...)
	}
	if q := r.Question; q != nil {
		all = append(all, edit{Kind: q.Kind, Where: q.Where}.names()...)
	}
	return all
}

// missingFrom names what a request still lacks.
func missingFrom(r reading) (missing []string) {
	parts := r.Parts
	if len(parts)+len(r.Edits) == 0 {
		parts = []part{{}}
	}
	need := func(what string, lacks func(part) bool) {
		if slices.ContainsFunc(parts, lacks) {
			missing = append(missing, what)
		}
	}
	need("action", func(p part) bool { return p.Action == "" })
	need("VLAN", func(p part) bool { return len(p.VLANs) == 0 })
	need("device", func(p part) bool { return p.onPorts() && p.Device == "" })
	need("port (interface)", func(p part) bool { return p.onPorts() && len(p.Interfaces) == 0 })
	need("name for the new VLAN", func(p part) bool { return p.Action == actionCreate && p.Name == "" })
	for _, e := range r.Edits {
		missing = append(missing, e.missing()...)
	}
	return missing
}

var (
	// A name such as ge-0/0/1 is one word. A range of numbers is two, and so is "vlan20".
	wordPattern = regexp.MustCompile(`vlan|\pL[\pL\d]*(?:[-_./][\pL\d]+|:\d+)*|\d+(?:[./:]\d+)*`)
	addingWords = regexp.MustCompile(`\b(add|put|create|tag (vlans?|it|the))\b`)
	scopeWords  = regexp.MustCompile(`\b(site|group)\b`)
	takingWords = regexp.MustCompile(`\b(remove|delete|untag|off)\b`)
)

func wordsOf(text string) []string { return wordPattern.FindAllString(strings.ToLower(text), -1) }

// names lists every name and number of the parts.
func names(parts []part) (all []string) {
	for _, p := range parts {
		all = append(append(all, p.Device, p.Name, p.Site, p.Group), p.Interfaces...)
		for _, ref := range p.VLANs {
			all = append(all, string(ref))
		}
	}
	return all
}

// unsaid lists the names and numbers of a reading that the user has not written in this chat. No plan is
// made from such a reading, so a reply holds none of the model's own text.
func unsaid(parts []part, said []string) []string { return unwritten(names(parts), said) }

func unwritten(names, said []string) (doubts []string) {
	written := wordsOf(strings.Join(said, "\n"))
	for _, word := range written {
		// An address is the same with or without its mask.
		if host, _, masked := strings.Cut(word, "/"); masked && strings.ContainsAny(host, ".:") {
			written = append(written, host)
		}
	}
	for _, name := range names {
		if prefix, err := netip.ParsePrefix(name); err == nil {
			name = prefix.Addr().String()
		}
		if address, err := netip.ParseAddr(name); err == nil && address.Is6() && strings.Contains(strings.ToLower(strings.Join(said, "\n")), address.String()) {
			continue
		}
		if strings.Contains(name, "\n") || slices.ContainsFunc(wordsOf(name), func(word string) bool { return !slices.Contains(written, word) }) {
			doubts = append(doubts, fmt.Sprintf("the user did not write %q", name))
		}
	}
	return doubts
}

// overlooked lists what the message says and the reading lacks. These are only hints: a number may be a
// ticket's, and the verbs are English ones.
func overlooked(parts []part, message string) (doubts []string) {
	used := wordsOf(strings.Join(names(parts), "\n"))
	for _, word := range wordsOf(message) {
		if strings.ContainsAny(word, "0123456789") && !slices.Contains(used, word) {
			doubts = append(doubts, fmt.Sprintf("it leaves out %q", word))
		}
	}
	message = strings.ToLower(message)
	has := func(match func(part) bool) bool { return slices.ContainsFunc(parts, match) }
	adding, taking := len(addingWords.FindAllString(message, -1)), len(takingWords.FindAllString(message, -1))
	adds, takes := has(func(p part) bool { return !p.takesAway() }), has(part.takesAway)
	if verbs := adding + taking; verbs > len(parts) || verbs > 0 && (adding > 0 != adds || taking > 0 != takes) {
		doubts = append(doubts, "its actions are not those of the message")
	}
	if scopeWords.MatchString(message) && has(func(p part) bool { return !p.onPorts() && p.Site+p.Group == "" }) {
		doubts = append(doubts, "it leaves out a site or a group")
	}
	if strings.Contains(message, "access port") != has(func(p part) bool { return p.Mode == modeAccess }) {
		doubts = append(doubts, "its mode may not be that of the message")
	}
	return doubts
}
