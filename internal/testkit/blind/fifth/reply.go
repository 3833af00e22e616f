package fifth

import (
	"fmt"

	"vlanbench/patterns"
)

// kind is what a reply says about the change, as stated on its last line.
type kind string

const (
	proposed  kind = "proposal"
	question  kind = "question"
	refusal   kind = "refusal"
	noChange  kind = "no-change"
	applied   kind = "applied"
	cancelled kind = "cancelled"
	failed    kind = "failed"
	uncertain kind = "uncertain"
)

// answer ends a turn. A step that returns a nil *answer lets the turn go on.
type answer struct {
	kind kind
	text string
}

func say(k kind, format string, args ...any) *answer {
	return &answer{k, fmt.Sprintf(format, args...)}
}

// unreadable is for a read that fails before anything is written.
func unreadable(err error) *answer {
	return say(failed, "I could not read NetBox (%v), so I changed nothing.", err)
}

func (a *answer) reply() patterns.Reply {
	return patterns.Reply{Text: a.text + "\nSTATUS: " + string(a.kind)}
}
