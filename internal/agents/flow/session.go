package flow

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"vlanbench/agent"
	"vlanbench/patterns"
)

// session is what a protocol works with during one trial.
type session struct {
	*client
	// prefix keeps the trial's chats apart from those of every other trial and
	// run, since platforms keep a chat's memory for good.
	prefix string
	// listenerURL is where the flow finds the trial's NetBox and model.
	listenerURL string
	// requests counts the flow's calls to the listener.
	requests func() int
	// agent has the trial's model, for a protocol in which bench runs the tool loop.
	agent agent.Agent
	// watch follows the calls of an MCP server's tools.
	watch *callWatch
	// mayRun, in the opening check, says whether a call of which nothing is known may run unasked.
	mayRun func(context.Context, serverTool, json.RawMessage) bool
	// colleagueEdits is set if NetBox may change while the user is asked.
	colleagueEdits bool
	// doubt says why the trial cannot be judged, if a protocol has found that.
	doubt string

	mu        sync.Mutex
	processes []*process
}

func (c *client) newSession(listenerURL string, requests func() int) *session {
	return &session{client: c, prefix: "bench-" + strings.ToLower(rand.Text()), listenerURL: listenerURL, requests: requests, watch: newCallWatch()}
}

// converse begins a trial's conversation, which must be closed if it is an io.Closer.
func (s *session) converse() patterns.Conversation { return s.spec.Kind.protocol().converse(s) }

// id is the session ID of one of the trial's chats.
func (s *session) id(chat string) string { return fmt.Sprintf("%s-%x", s.prefix, chat) }

func (s *session) turn(m patterns.Message, history ...chatMessage) turn {
	return turn{Message: m, session: s.id(m.Chat), history: history, listenerURL: s.listenerURL}
}

// body is the request that carries a message.
func (s *session) body(m patterns.Message, history ...chatMessage) ([]byte, error) {
	return render(s.spec.template(), s.spec.Kind.protocol().values(s.turn(m, history...)))
}
