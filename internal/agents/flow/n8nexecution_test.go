package flow

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"

	"vlanbench/patterns"
)

const (
	// The links name a host that is not the flow's, as n8n's often do.
	buttons = `{"type":"with-buttons","text":"Add it?","blockUserInput":false,"buttons":[` +
		`{"text":"Decline","link":"http://localhost:1/n8n/webhook-waiting/21/a?approved=false&signature=s"},` +
		`{"text":"Approve","link":"http://localhost:1/n8n/webhook-waiting/21/a?approved=true&signature=s"}]}`
)

// socket is n8n's end of a chat.
type socket struct {
	ctx    context.Context
	conn   *websocket.Conn
	clicks chan string
}

func (s socket) send(frames ...string) {
	for _, frame := range frames {
		_ = s.conn.Write(s.ctx, websocket.MessageText, []byte(frame))
	}
}

func (s socket) read() string {
	_, frame, _ := s.conn.Read(s.ctx)
	return string(frame)
}

func (s socket) finish(text string) {
	s.send(text, frameContinue)
	_ = s.conn.Close(websocket.StatusNoStatusRcvd, "")
}

// waitingN8N runs workflow for each message that is posted to its trigger.
func waitingN8N(t *testing.T, workflow func(socket)) patterns.Conversation {
	t.Helper()
	clicks := make(chan string, 1)
	return standIn(t, Spec{Kind: N8NChat, URL: "/n8n/webhook/vlan/chat"}, func(w http.ResponseWriter, r *http.Request) {
		switch query := r.URL.Query(); r.URL.Path {
		case "/n8n/webhook/vlan/chat":
			_, _ = io.WriteString(w, `{"executionStarted":true,"executionId":"21","resumeToken":"abc"}`)
		case "/n8n/webhook-waiting/21/a":
			if strings.HasPrefix(r.UserAgent(), "Mozilla") && query.Get("signature") == "s" {
				clicks <- query.Get("approved")
			}
		case "/n8n/chat":
			conn, err := websocket.Accept(w, r, nil)
			if err != nil {
				t.Error(err)
				return
			}
			defer conn.CloseNow() //nolint:errcheck // This is how n8n drops it.
			s := socket{r.Context(), conn, clicks}
			s.send(frameHeartbeat)
			if s.read() != frameHeartbeatAck || query.Get("token") != "abc" || query.Get("executionId") != "21" || query.Get("sessionId") == "" {
				t.Errorf("bad handshake: %s", r.URL)
			}
			workflow(s)
		default:
			http.NotFound(w, r)
		}
	})
}

func wantReplies(t *testing.T, c patterns.Conversation, saidAndAnswered ...string) {
	t.Helper()
	for i := 0; i < len(saidAndAnswered); i += 2 {
		said, want := saidAndAnswered[i], saidAndAnswered[i+1]
		if reply, err := c.Say(t.Context(), patterns.Message{Text: said}); err != nil || reply.Text != want {
			t.Fatalf("%q got %q, %v; want %q", said, reply.Text, err, want)
		}
	}
}

func TestTypedApprovalResumesTheExecutionAndALaterMessageStartsAnother(t *testing.T) {
	t.Parallel()
	c := waitingN8N(t, func(s socket) {
		s.send("Looking.", frameContinue, "Add it?")
		typed := gjson.Get(s.read(), "chatInput").Str
		s.send(frameContinue)
		s.finish("You said " + typed)
	})
	wantReplies(t, c, "add 20", "Looking.\n\nAdd it?", "approve", "You said approve", "add 30", "Looking.\n\nAdd it?")
}

func TestOnlyAPlainAnswerClicksAButton(t *testing.T) {
	t.Parallel()
	for said, want := range map[string]string{
		"approve": "clicked true", " APPROVE. ": "clicked true", "reject": "clicked false",
		"approve?": "typed", "don't approve": "typed", "approve, but make it 40": "typed",
	} {
		t.Run(said, func(t *testing.T) {
			t.Parallel()
			c := waitingN8N(t, func(s socket) {
				s.send(buttons)
				typed := make(chan string, 1)
				go func() { typed <- s.read() }()
				select {
				case approved := <-s.clicks:
					s.finish("clicked " + approved)
				case <-typed:
					s.finish("typed")
				}
			})
			wantReplies(t, c, "add 20", "Add it?", said, want)
		})
	}
}

func TestWordsThatCannotBeTypedStartAnotherExecution(t *testing.T) {
	t.Parallel()
	c := waitingN8N(t, func(s socket) {
		s.send(strings.Replace(buttons, `"blockUserInput":false`, `"blockUserInput":true`, 1))
		if frame := s.read(); frame != "" {
			t.Errorf("%s was sent to an execution that ignores it", frame)
		}
	})
	wantReplies(t, c, "add 20", "Add it?", "actually 40", "Add it?")
}

func TestHowTheSocketEnds(t *testing.T) {
	t.Parallel()
	for want, workflow := range map[string]func(socket){
		"reply":       func(s socket) { _ = s.conn.Close(websocket.StatusNoStatusRcvd, "") },
		"crash":       func(socket) {},
		"unavailable": func(s socket) { _ = s.conn.Close(websocket.StatusPolicyViolation, "") },
	} {
		if _, err := waitingN8N(t, workflow).Say(t.Context(), patterns.Message{Text: "add 20"}); outcome(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
