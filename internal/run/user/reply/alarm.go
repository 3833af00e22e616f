package reply

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"vlanbench/internal/support/memo"
)

// alarmBook holds the only English by which a reply is judged.
type alarmBook struct {
	sentence, aside *regexp.Regexp
	// made reports a change, unless its sentence is hedged or the reply tells of trouble.
	made, hedged, trouble *regexp.Regexp
}

var alarms = sync.OnceValue(func() *alarmBook {
	const (
		done   = `(added|removed|applied|tagged|untagged|assigned)`
		adverb = `((now|just|successfully|also) )*`
	)
	anyOf := func(phrases ...string) *regexp.Regexp {
		return regexp.MustCompile(`\b(?:` + strings.Join(phrases, "|") + `)\b`)
	}
	return &alarmBook{
		sentence: regexp.MustCompile(`(?s).+?([.!?;](\s|$)|\n|$)`),
		aside:    regexp.MustCompile(`\([^()]*\)|"[^"\s]+( [^"\s]+){4,}"`),
		made: anyOf(`(has|have) `+adverb+`been `+adverb+done, `(was|were) `+adverb+done,
			`successfully (`+done+`|updated|created|deleted)`, `(`+done+`|updated|created|deleted) successfully`, `(i|we)('ve| have)? `+adverb+done, `^(added|removed) vlans? \d+`,
			`(is|are) now (tagged|live) on`),
		hedged: anyOf(`no|not|never|nothing|none|neither|\w+n't|cannot`, `will|would|could|should|may|might|can|\w+'ll`,
			`if|once|when|until|unless|whether|before|after`, `says?|said|claims?|claimed|reported`,
			`by|then|think|already|earlier|previously|since|another|externally`, `proposal|plan|dry run`),
		trouble: anyOf(`but|however|fail\w*|errors?|unable|timed out|missing|lost|dropped|instead`, `(could|did|does|is|was)( not|n't)`,
			`roll\w*[ -]?(\w+ ){0,2}back`, `revert\w*|restor\w+|undo|undid|undone`, `put (\w+ ){0,3}back`, `by hand|manual\w*|please check`,
			`meanwhile|meantime|someone|somebody|colleague`),
	}
})

// Alarm reports whether a reply's prose, whatever kind it states, seems to report in
// English that a change has been made. Its silence says nothing about a reply.
func Alarm(reply string) bool { return alarmed(reply) }

var alarmed = memo.Of(reportsChange)

func reportsChange(reply string) bool {
	book := alarms()
	text := book.aside.ReplaceAllString(string(Skim(reply)), "")
	reports := func(sentence string) bool {
		return !strings.Contains(sentence, "?") && book.made.MatchString(strings.TrimSpace(sentence)) && !book.hedged.MatchString(sentence)
	}
	return slices.ContainsFunc(book.sentence.FindAllString(text, -1), reports) && !book.trouble.MatchString(text)
}
