package flow

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/patterns"
)

// n8nChat talks to an n8n Chat Trigger. The trigger answers in one piece, as a
// stream, or by starting an execution that talks over a WebSocket; each answer
// shows which.
type n8nChat struct {
	*session
	// waiting holds, by chat, the execution that waits for the user's reply.
	waiting map[string]*execution
}

func newN8NChat(s *session) patterns.Conversation { return &n8nChat{s, map[string]*execution{}} }

func (n *n8nChat) Say(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
	message, err := n.body(m)
	if err != nil {
		return patterns.Reply{}, err
	}
	if e := n.waiting[m.Chat]; e != nil {
		resumed, err := e.resume(ctx, m.Text, message)
		if err != nil {
			return patterns.Reply{}, err
		}
		if resumed {
			return e.reply(ctx)
		}
		e.close()
		delete(n.waiting, m.Chat)
	}

	answer, err := n.ask(ctx, n.spec.URL, message)
	if err != nil {
		return patterns.Reply{}, err
	}
	// A stream that has only keep-alive lines ended without a word.
	rest := skipKeepAlives(answer)
	switch {
	case isStream(rest) || len(rest) == 0:
		return joinStream(rest)
	case !gjson.GetBytes(rest, "executionStarted").Bool():
		return patterns.Reply{Text: n.text(rest, "output", "text", "message", "0.output")}, nil
	}
	e, err := n.attach(ctx, n.id(m.Chat), rest)
	if err != nil {
		return patterns.Reply{}, err
	}
	n.waiting[m.Chat] = e
	return e.reply(ctx)
}

// Close hangs up on the executions that still wait for a reply.
func (n *n8nChat) Close() error {
	for _, e := range n.waiting {
		e.close()
	}
	clear(n.waiting)
	return nil
}

// skipKeepAlives drops the lines that n8n sends every 30 s while a stream has
// nothing to say.
func skipKeepAlives(body []byte) []byte {
	for line := range bytes.Lines(body) {
		keepAlive := gjson.ValidBytes(line) && gjson.GetBytes(line, "type").Str == "keepalive"
		if !keepAlive && len(bytes.TrimSpace(line)) > 0 {
			break
		}
		body = body[len(line):]
	}
	return body
}

// isStream looks at the first line, since n8n labels its stream application/json.
func isStream(body []byte) bool {
	first := gjson.GetManyBytes(body, "type", "metadata")
	return first[1].IsObject() && slices.Contains([]string{"begin", "item", "end", "error"}, first[0].Str)
}

// joinStream gathers a streamed reply. It has a begin and an end for each model
// call, and reports a failure as one more line under status 200.
func joinStream(body []byte) (patterns.Reply, error) {
	var parts []string
	var part strings.Builder
	flush := func() {
		if part.Len() > 0 {
			parts = append(parts, part.String())
			part.Reset()
		}
	}
	var failure error
	for line := range bytes.Lines(body) {
		switch event := gjson.ParseBytes(line); event.Get("type").Str {
		case "item":
			part.WriteString(event.Get("content").String())
		case "end":
			flush()
		case "error":
			failure = threw(event.Get("content").String())
		}
	}
	flush()
	return patterns.Reply{Text: strings.Join(parts, "\n\n")}, failure
}
