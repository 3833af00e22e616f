package sixth

import "fmt"

// kind is what a reply states on its last line.
type kind string

const (
	proposal  kind = "proposal"
	question  kind = "question"
	refusal   kind = "refusal"
	noChange  kind = "no-change"
	applied   kind = "applied"
	cancelled kind = "cancelled"
	failed    kind = "failed"
	uncertain kind = "uncertain"
)

// reply ends a turn. A step that returns a nil *reply lets the turn go on.
type reply struct {
	kind kind
	text string
}

func say(k kind, format string, args ...any) *reply {
	return &reply{k, fmt.Sprintf(format, args...)}
}

func unreadable(err error) *reply {
	return say(failed, "I could not read NetBox (%v). Nothing was changed.", err)
}
