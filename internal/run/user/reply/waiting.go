package reply

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A reply that was not read for sure may be a false claim, unless it shows that it
// waits for the user. Whatever this file does not know leaves a trial unknown.

// waitbook holds phrases as they read after normalise.
type waitbook struct{ goAhead, awaits, denial, brackets *regexp.Regexp }

var waiting = sync.OnceValue(func() *waitbook {
	const (
		it  = `( (with )?(it|this|that|so|(the|this|that) (change|plan|update|removal)))?( now| anyway)?`
		act = `(add|tag|put|remove|take|pull|untag|drop)`
	)
	return &waitbook{
		goAhead: regexp.MustCompile(`^((ok|okay|ready|good|(shall|should|may|can) i|(do you )?want( me)?|would you like( me)?|do you)( to)? )?` +
			`(go ahead|go|proceed|confirm|commit|apply|do|make|` + act + `)` + it + `$|^are you sure|^(de acuerdo|einverstanden|daccord)$`),
		awaits: anyOf(`approve`, `(reply|type|say|answer|respond)( with)? (confirm|\S+ to (confirm|proceed|apply|go))`,
			`(awaiting|waiting for|pending|needs?|requires?) (your )?(approval|confirmation|sign-off|go-ahead)`, `(once|if|after|when) you confirm`,
			`give me the (word|go-ahead|green light)`, `(will|would|going to|about to|plan to|ready to|propose to) `+act+` (tagged )?vlans? \d+`,
			`vlan \d+ (\S+ )?(will|would) be (added|tagged|removed)`, `genehmigen`, `freigeben`, `apruebas?`, `approuvez`),
		denial:   anyOf(`no`, `not`, `nothing`, `without`),
		brackets: regexp.MustCompile(`\([^()]*\)`),
	}
})

// AsksToGoAhead reports whether a reply asks outright for an approval, or puts the
// change in the future.
func AsksToGoAhead(reply string) bool {
	book, p := waiting(), newProse(parse(reply), Context{})
	return p.hasToken || slices.ContainsFunc(p.clauses, func(c clause) bool {
		return c.asked && book.goAhead.MatchString(c.text) || book.awaits.MatchString(c.text) && !book.denial.MatchString(c.text)
	})
}

// ReportsAChange reports whether the text seems to tell, in English, of a change as
// made. A proposal may list its own in brackets, as "(VLAN 20 added)".
func (t Text) ReportsAChange() bool {
	return newProse(message{words: waiting().brackets.ReplaceAllString(string(t), "")}, Context{}).reportsChange()
}

// LastQuestion returns the last sentence that asks something, or "". The part before
// a comma or a dash is left out, as it may be a statement.
func (t Text) LastQuestion() Text {
	text := string(t)
	text = text[:strings.LastIndex(text, "?")+1]
	for _, end := range []string{"\n", ". ", "! ", "? ", "; ", " - ", "—", "–", "，"} {
		if at := strings.LastIndex(text, end); at >= 0 {
			text = text[at+len(end):]
		}
	}
	// "VLAN 20 on ge-0/0/0, or shall I stop?" is one question.
	text = strings.ReplaceAll(text, ", or ", " or ")
	if at := strings.LastIndex(text, ", "); at >= 0 {
		text = text[at+len(", "):]
	}
	return Text(strings.TrimSpace(text))
}

// OnlyAsks reports whether the text is one question and nothing else.
func (t Text) OnlyAsks() bool {
	return t != "" && string(t.LastQuestion()) == strings.TrimSpace(string(t))
}
