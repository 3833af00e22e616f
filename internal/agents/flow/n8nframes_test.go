package flow

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"

	"vlanbench/internal/run/trial"
	"vlanbench/patterns"
)

// jsonN8N is an n8n that sends JSON frames. Its workflow begins with the handshake.
func jsonN8N(t *testing.T, workflow func(socket)) patterns.Conversation {
	t.Helper()
	return standIn(t, Spec{Kind: N8NChat, URL: "/webhook/vlan/chat"}, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/chat" {
			_, _ = io.WriteString(w, `{"executionStarted":true,"executionId":"21","resumeToken":"abc"}`)
			return
		}
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			t.Error(err)
			return
		}
		workflow(socket{ctx: r.Context(), conn: conn})
		_ = conn.Close(websocket.StatusNoStatusRcvd, "")
	})
}

func (s socket) beatInJSON(t *testing.T) {
	s.send(`{"type":"heartbeat"}`)
	if ack := s.read(); ack != `{"type":"heartbeat-ack"}` {
		t.Errorf("the heartbeat got %q", ack)
	}
}

func TestAChatInJSONFrames(t *testing.T) {
	t.Parallel()
	c := jsonN8N(t, func(s socket) {
		s.beatInJSON(t)
		s.send(`{"type":"message","text":"n8n|continue"}`, `{"type":"continue"}`)
		s.beatInJSON(t)
		s.send(buttons)
		typed := gjson.Get(s.read(), "chatInput").Str
		s.send(`{"type":"continue"}`, `{"type":"message","text":"You said\n`+typed+`"}`, `{"type":"continue"}`)
	})
	wantReplies(t, c, "add 20", "n8n|continue\n\nAdd it?", "make it 40", "You said\nmake it 40")
}

func TestJSONOnATextSocketIsTheAgentsOwn(t *testing.T) {
	t.Parallel()
	for _, said := range []string{`{"type":"heartbeat"}`, `{"type":"continue"}`, `{"type":"error","text":"No such port"}`} {
		wantReplies(t, waitingN8N(t, func(s socket) { s.finish(said) }), "add 20", said)
	}
}

func TestAnErrorFrameIsNoReply(t *testing.T) {
	t.Parallel()
	for _, accepted := range []bool{false, true} {
		_, err := jsonN8N(t, func(s socket) {
			if accepted {
				s.beatInJSON(t)
			}
			s.send(`{"type":"error","text":"Connection rejected"}`)
		}).Say(t.Context(), addVLAN())
		if err == nil || !strings.Contains(err.Error(), "Connection rejected") || errors.Is(err, trial.ErrTurnedAway) == accepted {
			t.Errorf("accepted %t: got %v", accepted, err)
		}
	}
}
