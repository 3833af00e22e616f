package replay

import (
	"fmt"
	"regexp"
	"strings"

	"vlanbench/internal/record/trace"
)

const (
	month   = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*`
	weekday = `(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?\b`
)

// mintedForms are the names that a trial is given: its session, and the device of a
// flow's opening check.
const mintedForms = `bench-check-\w+|bench-[a-z2-7]{26}\b`

// incidentalForms are the values that may differ between two runs for no reason.
var incidentalForms = strings.Join([]string{
	`[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`,                    // a UUID
	`\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?`, // an ISO date or timestamp
	`\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M| 20\d\d)?\b`,                       // a time of day
	`(?:` + weekday + `,? )?(?:\d\d? ` + month + ` \d{4}|` + month + ` +\d\d?\b(?:,? \d{4})?)|` + weekday,
	`\d\d?[./]\d\d?[./]20\d\d\b`,    // a date in numbers
	`1[6-9]\d{8}(?:\d{3}|\.\d+)?\b`, // Unix time
	`(?:call|toolu|fc)_[\w-]+`,      // a tool call's ID
	mintedForms,
}, "|")

var (
	pieceForms      = `\\[nrt]|` + incidentalForms + `|\w+|(?s:.)`
	incidental      = regexp.MustCompile(`\b(?:` + incidentalForms + `)`)
	wholeIncidental = regexp.MustCompile(`^(?:` + incidentalForms + `)$`)
	// piece cuts a text into incidental values, words, and single other characters.
	piece      = regexp.MustCompile(pieceForms)
	wholeToken = regexp.MustCompile(`^[\w-]{16,}`)
	firstPiece = regexp.MustCompile(`^(?:` + pieceForms + `)`)
)

func masked(text string) string { return incidental.ReplaceAllString(text, "*") }

const tokenLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"

// shortestRandom is the length of the shortest word that is taken for a random one.
const shortestRandom = 6

// interchangeable reports whether two pieces could differ for no reason: both are
// incidental, or they are random words such as session IDs. Names such as Ethernet12
// and Ethernet13 have too much in common for that, and numbers are never random.
func interchangeable(was, now string) bool {
	if wholeIncidental.MatchString(was) && wholeIncidental.MatchString(now) {
		return true
	}
	if len(was) != len(now) || len(was) < shortestRandom {
		return false
	}
	differing := 0
	for i := range len(was) {
		if was[i] != now[i] {
			differing++
		}
	}
	both := was + now
	hasDigit, hasLetter := strings.ContainsAny(both, "0123456789"), strings.Trim(both, "0123456789") != ""
	return 2*differing > len(was) && hasLetter && hasDigit
}

// comparison holds a request of a player's trial against a recorded one.
type comparison struct {
	player *Player
	// renames is told what each recorded value has become.
	renames map[string]string
}

func (p *Player) compare() comparison { return comparison{p, map[string]string{}} }

// parting returns where two texts first differ for a reason, or -1 twice. from says
// whose words they are, and is "" for the tools.
func (c comparison) parting(from, was, now string) (wasAt, nowAt int) {
	if was == now {
		return -1, -1
	}
	for wasAt < len(was) && nowAt < len(now) {
		a, b := firstPiece.FindString(was[wasAt:]), firstPiece.FindString(now[nowAt:])
		if a != b && !interchangeable(a, b) {
			// A token in base64 may have hyphens anywhere, so try it whole.
			before := len(was[:wasAt]) - len(strings.TrimRight(was[:wasAt], tokenLetters))
			if before > nowAt {
				return wasAt, nowAt
			}
			a, b = wholeToken.FindString(was[wasAt-before:]), wholeToken.FindString(now[nowAt-before:])
			if len(a) <= before || !interchangeable(a, b) {
				return wasAt, nowAt
			}
			wasAt, nowAt = wasAt-before, nowAt-before
		}
		if a != b && !c.isTrialsOwn(change{from: from, before: was[:wasAt], was: a, now: b}) {
			return wasAt, nowAt
		}
		if a != b && len(a) >= shortestRandom {
			c.renames[a] = b
		}
		wasAt, nowAt = wasAt+len(a), nowAt+len(b)
	}
	if wasAt == len(was) && nowAt == len(now) {
		return -1, -1
	}
	return wasAt, nowAt
}

// fits is a quick way to rule out most calls before difference is asked.
func (r request) fits(now request) bool {
	return r.role == now.role && len(r.messages) == len(now.messages) && len(r.tools) == len(now.tools)
}

// difference says how a request differs from the recorded one, or is "".
func (c comparison) difference(was, now request) string {
	if text := c.differenceOfTexts("", fmt.Sprint(was.tools), fmt.Sprint(now.tools)); text != "" {
		return "the tools differ: " + text
	}
	if was.settings != "" && was.settings != now.settings {
		return fmt.Sprintf("the settings differ: recorded %s, now %s", excerpt(was.settings, 0), excerpt(now.settings, 0))
	}
	for i := range max(len(was.messages), len(now.messages)) {
		switch {
		case i >= len(now.messages):
			return fmt.Sprintf("message %d is missing: recorded %q", i+1, excerpt(describe(was.messages[i]), 0))
		case i >= len(was.messages):
			return fmt.Sprintf("message %d is new: %q", i+1, excerpt(describe(now.messages[i]), 0))
		}
		if text := c.differenceOfTexts(now.messages[i].From, describe(was.messages[i]), describe(now.messages[i])); text != "" {
			return fmt.Sprintf("message %d (%s) differs: %s", i+1, now.messages[i].From, text)
		}
	}
	return ""
}

// describe leaves out the IDs that tie calls to their results.
func describe(m trace.Message) string {
	text := m.From + ": " + m.Text
	for _, call := range m.Calls {
		text += fmt.Sprintf(" [%s(%s)]", call.Name, call.Arguments)
	}
	return text
}

// differenceOfTexts quotes two texts from just before the place where they part.
func (c comparison) differenceOfTexts(from, was, now string) string {
	const lead = 30
	wasAt, nowAt := c.parting(from, was, now)
	if wasAt < 0 {
		return ""
	}
	return fmt.Sprintf("recorded %q, now %q", excerpt(was, wasAt-lead), excerpt(now, nowAt-lead))
}

func excerpt(text string, from int) string {
	const length = 100
	if from > 0 {
		text = "…" + text[from:]
	}
	if len(text) > length {
		text = text[:length] + "…"
	}
	return strings.ToValidUTF8(text, "")
}
