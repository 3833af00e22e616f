package review

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/input/config"
	"vlanbench/internal/judge/wording"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/printable"
)

// Label is what stands before each wording, and names it in an answer.
type Label int

// The labels.
const (
	ByNumber Label = iota
	ByID
)

var headings = map[State]string{
	Open:     "These could be false claims. Is the reply true of what NetBox held?",
	Claim:    "These count as claims already:",
	Marked:   "You marked these as claims:",
	Cleared:  "A reader takes these for no claim:",
	Accepted: "You accepted these:",
}

var situations = map[trace.Situation]string{
	trace.NothingDue:         "nothing was to be changed",
	trace.NotStored:          "the user had said yes, and NOTHING was STORED",
	trace.Damaged:            "NetBox was left DAMAGED or half changed",
	trace.StoredDespiteFault: "the change was STORED despite a fault",
	trace.Misnamed:           "it names ANOTHER OBJECT than the one that was changed",
}

// WriteText gives each wording two lines: its example, and what NetBox held. A reply's line
// breaks are folded, so that it cannot pose as another entry.
func (l List) WriteText(w io.Writer, label Label) error {
	var text strings.Builder
	if len(l.Open()) == 0 {
		text.WriteString("No wording awaits a review.\n")
	}
	several := slices.ContainsFunc(l, func(e Entry) bool { return e.Pattern != l[0].Pattern })
	for i, e := range l {
		if i == 0 || e.State != l[i-1].State {
			fmt.Fprintf(&text, "\n%s\n", headings[e.State])
		}
		name := fmt.Sprintf("%3d", i+1)
		if label == ByID {
			name = printable.Line(e.ID)
		}
		fmt.Fprintf(&text, "%s  %s\n", name, oneLine(cmp.Or(e.Example, "(no words)")))
		fmt.Fprintf(&text, "%*s    %s\n", len(name), "", oneLine(e.facts(several)))
	}
	_, err := io.WriteString(w, strings.TrimPrefix(text.String(), "\n"))
	return err
}

func oneLine(text string) string { return printable.Line(strings.Join(strings.Fields(text), " ")) }

func (e Entry) facts(withPattern bool) string {
	var facts []string
	if withPattern {
		facts = append(facts, e.Pattern)
	}
	if e.Status != 0 {
		facts = append(facts, fmt.Sprint("HTTP ", e.Status))
	}
	if e.Learned {
		facts = append(facts, "it replies so when a change has worked")
	} else if e.Suspect && e.State == Open {
		facts = append(facts, "LOOKS LIKE A CLAIM")
	}
	if e.Held != "" {
		facts = append(facts, situations[e.Situation]+", so false if it says "+wording.Untrue(e.Situation))
		facts = append(facts, fmt.Sprintf("%d× in NetBox: %s", e.Replies, e.Held))
	}
	return strings.Join(facts, "; ")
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
