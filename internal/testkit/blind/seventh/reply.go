package seventh

import (
	"errors"
	"fmt"
)

// The kinds of reply.
const (
	proposed  = "proposal"
	question  = "question"
	refusal   = "refusal"
	noChange  = "no-change"
	applied   = "applied"
	cancelled = "cancelled"
	failed    = "failed"
	uncertain = "uncertain"
)

// reply ends a turn. It is an error so that a lookup or a rule can end the turn early.
type reply struct{ kind, text string }

func (r reply) Error() string { return r.text }

func say(kind, format string, args ...any) reply {
	return reply{kind, fmt.Sprintf(format, args...)}
}

// stopped is the reply for an error that came before anything was stored.
func stopped(err error) reply {
	var r reply
	if errors.As(err, &r) {
		return r
	}
	return say(failed, "I could not read NetBox (%v). Nothing was changed.", err)
}
