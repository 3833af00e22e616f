package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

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
	if err == nil && m.Approved != nil {
		body, err = withDecision(body, t.session, *m.Approved)
	}
	if err != nil {
		return patterns.Reply{}, err
	}
	a, err := c.exchange(ctx, c.spec.URL, body)
	if err != nil {
		return patterns.Reply{}, err
	}
	if !a.streamed() {
		whole := []event{newEvent("", string(a.body))}
		reply := patterns.Reply{Text: c.text(a.body, replyPaths...)}
		if reply.Approval, err = c.approvalIn(whole); err != nil {
			return patterns.Reply{}, err
		}
		if reply.Approval != nil && reply.Text == strings.TrimSpace(string(a.body)) {
			reply.Text = ""
		}
		return reply, c.keepThread(m.Chat, whole)
	}
	events, err := c.readEvents(a.body)
	if err != nil {
		return patterns.Reply{}, err
	}
	var reply patterns.Reply
	if reply.Approval, err = c.approvalIn(events); err != nil {
		return reply, err
	}
	// Neither a call nor the end of a turn after a no needs words.
	wordless := reply.Approval != nil || m.Approved != nil && !*m.Approved
	if _, sources := c.joinPieces(events); !wordless || len(sources) > 0 || slices.ContainsFunc(events, event.failed) {
		if reply.Text, err = c.joinEvents(events); err != nil {
			return reply, err
		}
	}
	return reply, c.keepThread(m.Chat, events)
}

// withDecision makes the answer to a call out of the body of an empty message, so that
// the flow still gets its thread, its addresses and whatever else its template holds.
func withDecision(body []byte, session string, approved bool) ([]byte, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(body, &fields); err != nil || fields == nil {
		return nil, errors.New("the body template is no JSON object, so it cannot carry the answer to a call")
	}
	maps.DeleteFunc(fields, func(name string, value json.RawMessage) bool { return name == "message" && string(value) == `""` })
	fields["session"], fields["approved"] = toJSON(session), toJSON(approved)
	return json.Marshal(fields)
}

// approvalIn returns the call that an answer asks approval for, or nil. A field
// "approval" with neither a tool nor arguments is the flow's own, and means something else.
func (c chat) approvalIn(events []event) (call *patterns.ToolCall, err error) {
	for _, e := range events {
		tool, arguments := e.json.Get("approval.tool"), e.json.Get("approval.arguments")
		switch {
		case !tool.Exists() && !arguments.Exists():
		case tool.Str == "":
			return nil, c.unreadable(errors.New(`its "approval" names no "tool"`))
		case call != nil:
			return nil, c.unreadable(errors.New("it asks for approval of several calls at once: ask for one, and for the next after the answer"))
		default:
			call = &patterns.ToolCall{Tool: tool.Str, Arguments: json.RawMessage(cmp.Or(arguments.Raw, "{}"))}
		}
	}
	return call, nil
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
		return errors.New("{{thread}} and first_body need thread_path, which says where the agent's answer holds the ID")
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
