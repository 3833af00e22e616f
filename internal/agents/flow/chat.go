package flow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"

	"vlanbench/patterns"
)

// replyPaths are where a chat's answer usually holds its reply.
var replyPaths = []string{"reply", "output", "response", "answer", "text", "content", "message", "@this"}

// chat talks to any endpoint that takes a message as JSON, and keeps each
// session's history itself.
type chat struct {
	*session
	// threads holds, by chat, the ID that the flow last gave it.
	threads map[string]json.RawMessage
}

func newChat(s *session) patterns.Conversation { return chat{s, map[string]json.RawMessage{}} }

func (c chat) Say(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
	t, template := c.turn(m), c.spec.template()
	if t.thread = c.threads[m.Chat]; t.thread == nil && c.spec.FirstBody != "" {
		template = c.spec.FirstBody
	}
	body, err := render(template, c.spec.Kind.protocol().values(t))
	if err != nil {
		return patterns.Reply{}, err
	}
	a, err := c.exchange(ctx, c.spec.URL, body)
	if err != nil {
		return patterns.Reply{}, err
	}
	if !a.streamed() {
		return patterns.Reply{Text: c.text(a.body, replyPaths...)}, c.keepThread(m.Chat, []event{newEvent("", string(a.body))})
	}
	events, err := c.readEvents(a.body)
	if err != nil {
		return patterns.Reply{}, err
	}
	text, err := c.joinEvents(events)
	if err != nil {
		return patterns.Reply{Text: text}, err
	}
	return patterns.Reply{Text: text}, c.keepThread(m.Chat, events)
}

// keepThread notes the last thread ID in an answer. Without any, the user's next
// message would silently begin another thread.
func (c chat) keepThread(chat string, events []event) error {
	if c.spec.ThreadPath == "" {
		return nil
	}
	for _, e := range events {
		if id := e.json.Get(c.spec.ThreadPath); id.Str != "" || id.Type == gjson.Number {
			c.threads[chat] = json.RawMessage(id.Raw)
		}
	}
	if c.threads[chat] == nil {
		return c.unreadable(fmt.Errorf("it has no ID at thread_path %q", c.spec.ThreadPath))
	}
	return nil
}

// CheckThread reports why the flow's own thread ID could not be sent back.
func (s Spec) CheckThread() error {
	switch {
	case s.ThreadPath == "" && (s.uses("thread") || s.FirstBody != ""):
		return errors.New("{{thread}} and first_body need thread_path, which says where the flow's answer holds the ID")
	case s.ThreadPath != "" && !s.uses("thread"):
		return errors.New("thread_path needs {{thread}} in the body, which sends the ID back")
	case s.FirstBody == "":
		return nil
	}
	// What the flow is told of a trial is read from its body, and must hold for every message.
	first := Spec{Body: s.FirstBody}
	for _, name := range []string{"netbox_url", "mcp_url", "model_url", "now"} {
		if first.uses(name) != s.uses(name) {
			return fmt.Errorf("{{%s}} must be in both body and first_body, or in neither", name)
		}
	}
	return nil
}
