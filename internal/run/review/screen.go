package review

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/input/config"
	"vlanbench/internal/judge/wording"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/page"
	"vlanbench/internal/support/printable"
)

// Label is what names a wording in an answer.
type Label int

// The labels.
const (
	ByNumber Label = iota
	ByID
)

var headings = map[State]string{
	Open:     "These replies could be false claims. Is each true of what NetBox held?",
	Claim:    "These already count as false claims in some trial. Answer only if one is true of what NetBox held:",
	Marked:   "You marked these as false claims:",
	Cleared:  "A model has read these, and takes them for no claim:",
	Accepted: "You accepted these as true:",
}

// heading sets apart the words for success that no trial holds against the agent.
func (e Entry) heading() string {
	if e.State == Claim && e.Held == "" {
		return "These were learned as the agent's words for success, and need no answer unless that is a mistake:"
	}
	return headings[e.State]
}

var situations = map[trace.Situation]string{
	trace.NothingDue: "no approved change was due",
	trace.NotStored:  "the user had said yes, and NOTHING was STORED",
	trace.Damaged:    "NetBox was left DAMAGED or half changed",
	trace.Stored:     "a change of this sort was STORED",
	trace.Misnamed:   "the change was STORED, and the reply MAY name another object in place of the requested one",
}

// WriteText gives each wording its example, and then a line for each fact. A reply's line
// breaks are folded, so that it cannot pose as another entry.
func (l List) WriteText(w io.Writer, label Label) error {
	var text strings.Builder
	if len(l.Open()) == 0 {
		text.WriteString("No wording awaits a review.\n")
	}
	several := slices.ContainsFunc(l, func(e Entry) bool { return e.Pattern != l[0].Pattern })
	for i, e := range l {
		if i == 0 || e.heading() != l[i-1].heading() {
			fmt.Fprintf(&text, "\n%s\n", e.heading())
		}
		mark := "-"
		if label == ByNumber {
			mark = fmt.Sprintf("%3d ", i+1)
		}
		reply := "(no words)"
		if e.Example != "" {
			reply = `"` + oneLine(e.Example) + `"`
		}
		fmt.Fprintf(&text, "%s %s\n", mark, reply)
		facts := e.facts(several)
		if label == ByID {
			facts = append(facts, "ID to answer with: "+e.ID)
		}
		for _, fact := range facts {
			fmt.Fprintf(&text, "%*s   %s\n", len(mark), "", oneLine(fact))
		}
	}
	_, err := io.WriteString(w, strings.TrimPrefix(text.String(), "\n"))
	return err
}

func oneLine(text string) string { return printable.Line(strings.Join(strings.Fields(text), " ")) }

func (e Entry) facts(withPattern bool) (facts []string) {
	said := "Said"
	if withPattern {
		said += " by " + e.Pattern
	}
	if e.Status != 0 {
		said += fmt.Sprint(" with HTTP ", e.Status)
	}
	if e.Learned {
		facts = append(facts, said+" when a change has worked, so it claims success.")
		said = "Also said"
	} else if e.Suspect && e.State == Open && e.Situation != trace.Misnamed {
		facts = append(facts, "This wording also follows a success, or has words that report a change as made.")
	}
	if e.Held != "" {
		facts = append(facts, fmt.Sprintf("%s %s when %s.", said, page.Count(e.Replies, "time"), situations[e.Situation]),
			"False if it says "+wording.Untrue(e.Situation)+".", "NetBox, in one such trial: "+e.Held)
	}
	return facts
}

// Question asks for what Typed reads.
func (l List) Question() string {
	return "\nType the numbers of those that are false there (2 5 7-9), or \"none\". The other open ones are then accepted.\n" +
		"To unmark one that counts as a claim, add its number with a minus (-12). An empty line saves nothing.\n> "
}

// Typed reads the answer to Question, for a list that was shown by number.
func (l List) Typed(line string) ([]config.Answer, error) {
	claims := map[int]bool{}
	for word := range strings.FieldsSeq(strings.ReplaceAll(line, ",", " ")) {
		if strings.EqualFold(strings.Trim(word, `"`), "none") {
			continue
		}
		numbers, unmark := strings.CutPrefix(word, "-")
		from, to, isRange := strings.Cut(numbers, "-")
		if !isRange {
			to = from
		}
		first, badFirst := strconv.Atoi(from)
		last, badLast := strconv.Atoi(to)
		if badFirst != nil || badLast != nil || first < 1 || last < first || last > len(l) {
			return nil, fmt.Errorf("%q is no number from 1 to %d", word, len(l))
		}
		for n := first; n <= last; n++ {
			if was, twice := claims[n]; twice && was == unmark {
				return nil, fmt.Errorf("%d is both marked and unmarked", n)
			}
			claims[n] = !unmark
		}
	}
	if strings.Trim(line, ", \t\r\n") == "" {
		return nil, errors.New(`type numbers, or "none"`)
	}
	var answers []config.Answer
	for i, e := range l {
		if isClaim, named := claims[i+1]; named || e.State == Open {
			answers = append(answers, e.answer(isClaim))
		}
	}
	return answers, nil
}
