package flow

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/patterns"
)

// n8nChat talks to an n8n Chat Trigger. The trigger answers in one piece, as a
// stream, or by starting an execution that talks over a WebSocket; each answer
// shows which.
type n8nChat struct {
	client   *client
	sessions sessions
	// waiting holds, by chat, the execution that waits for the user's reply.
	waiting map[string]*execution
}

func newN8NChat(c *client) *n8nChat {
	return &n8nChat{client: c, sessions: newSessions(), waiting: map[string]*execution{}}
}

func (n *n8nChat) Say(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
	session := n.sessions.id(m.Chat)
	message, err := json.Marshal(map[string]string{"action": "sendMessage", "sessionId": session, "chatInput": m.Text})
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

	a, err := n.client.post(ctx, message)
	switch {
	case err != nil:
		return patterns.Reply{}, err
	case !a.ran():
		return patterns.Reply{}, n.client.turnedAway(a)
	case a.status == http.StatusInternalServerError:
		return patterns.Reply{}, threw(n.client.text(a.body, "message"))
	case isStream(a.body):
		return joinStream(a.body)
	case !gjson.GetBytes(a.body, "executionStarted").Bool():
		return patterns.Reply{Text: n.client.text(a.body, "output", "text", "message", "0.output")}, nil
	}
	e, err := n.client.attach(ctx, session, a.body)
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
