package flow

import (
	"context"

	"vlanbench/patterns"
)

// chat talks to any endpoint that takes a message as JSON, and keeps each
// session's history itself.
type chat struct{ *session }

func (c chat) Say(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
	body, err := c.body(m)
	if err != nil {
		return patterns.Reply{}, err
	}
	answer, err := c.ask(ctx, c.spec.URL, body)
	if err != nil {
		return patterns.Reply{}, err
	}
	return patterns.Reply{Text: c.text(answer, "reply", "output", "response", "answer", "text", "content", "message", "@this")}, nil
}
