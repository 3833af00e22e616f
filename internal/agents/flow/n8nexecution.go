package flow

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"

	"vlanbench/internal/run/trial"
	"vlanbench/internal/run/user/reply"
	"vlanbench/internal/support/jsondepth"
	"vlanbench/internal/support/secret"
	"vlanbench/patterns"
)

const (
	// continueWait is how long a message may be followed by a continueFrame. n8n
	// has no frame for "your turn": it sends both at once, or waits for the user.
	continueWait = 300 * time.Millisecond

	// browserAgent is needed on approval links: n8n takes Go's own User-Agent
	// for a link preview, and answers 200 without resuming.
	browserAgent = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"
)

// execution is one run of an n8n workflow that talks over the chat socket.
type execution struct {
	client *client
	conn   *websocket.Conn
	close  context.CancelFunc
	frames chan frame    // closed when the socket is, after ended is set
	over   chan struct{} // closed just before frames
	ended  error
	// failure is set in place of ended if a frame made us hang up.
	failure error
	// prompt is the last message if it had buttons, and otherwise empty.
	prompt gjson.Result
}

// attach opens the socket of the execution that the trigger's answer announces.
func (c *client) attach(ctx context.Context, session string, started []byte) (*execution, error) {
	u, err := url.Parse(c.spec.URL)
	if err != nil {
		return nil, err
	}
	// What precedes /webhook/ is the folder under which a proxy serves n8n.
	folder, _, found := strings.Cut(u.Path, "/webhook")
	if !found {
		folder = ""
	}
	u.Path, u.RawPath = folder+"/chat", ""
	u.RawQuery = url.Values{
		"sessionId":   {session},
		"executionId": {gjson.GetBytes(started, "executionId").String()},
		"token":       {gjson.GetBytes(started, "resumeToken").String()},
		"isPublic":    {"true"},
	}.Encode()
	// A socket needs the bare connection, which the hiding of secrets would wrap.
	sockets := *c.http
	sockets.Transport = nil
	//nolint:bodyclose // Dial closes it.
	conn, _, err := websocket.Dial(ctx, u.String(), &websocket.DialOptions{HTTPClient: &sockets, HTTPHeader: c.header})
	if err != nil {
		return nil, c.unreachable(ctx, err)
	}
	conn.SetReadLimit(maxReplyBytes)

	// The socket outlives the turn that opened it.
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	e := &execution{client: c, conn: conn, close: cancel, frames: make(chan frame, 16), over: make(chan struct{})}
	go e.listen(life)
	return e, nil
}

// listen reads between turns too, since n8n cancels an execution whose
// heartbeats go unanswered.
func (e *execution) listen(ctx context.Context) {
	defer close(e.frames)
	defer close(e.over)
	defer e.conn.CloseNow() //nolint:errcheck // Nothing is left to say.
	form := unsettledForm
	for e.ended == nil {
		var raw []byte
		if _, raw, e.ended = e.conn.Read(ctx); e.ended != nil {
			return
		}
		if err := jsondepth.Check(raw); err != nil {
			e.failure = e.client.unreadable(err)
			return
		}
		f := form.read(secret.Hide(string(raw)))
		switch {
		case f.kind == heartbeatFrame:
			// If this fails, the next read says why.
			_ = e.conn.Write(ctx, websocket.MessageText, []byte(form.ack()))
			continue
		case f.kind == errorFrame && form == unsettledForm:
			e.failure = fmt.Errorf("%w: %s refused the chat socket (%.200s)", trial.ErrTurnedAway, e.client.spec.Address(), f.text)
			return
		case f.kind == errorFrame:
			e.failure = threw(f.text)
			return
		}
		select {
		case e.frames <- f:
		case <-ctx.Done():
			e.ended = ctx.Err()
		}
	}
}

// reply gathers what the execution says until it waits for the user or ends.
func (e *execution) reply(ctx context.Context) (patterns.Reply, error) {
	var said []string
	var usersTurn <-chan time.Time
	for size := 0; size <= maxReplyBytes; {
		select {
		case <-ctx.Done():
			return patterns.Reply{}, ctx.Err()
		case <-usersTurn:
			return patterns.Reply{Text: strings.Join(said, "\n\n")}, nil
		case f, open := <-e.frames:
			if !open {
				return e.lastReply(strings.Join(said, "\n\n"))
			}
			usersTurn, e.prompt = nil, f.prompt
			if f.kind == continueFrame {
				continue
			}
			said, size = append(said, f.text), size+len(f.text)
			usersTurn = time.After(continueWait)
		}
	}
	return patterns.Reply{}, e.client.tooLarge()
}

func (e *execution) lastReply(text string) (patterns.Reply, error) {
	if e.failure != nil {
		return patterns.Reply{Text: text}, e.failure
	}
	switch websocket.CloseStatus(e.ended) {
	case websocket.StatusNormalClosure, websocket.StatusNoStatusRcvd:
		return patterns.Reply{Text: text}, nil
	case websocket.StatusPolicyViolation:
		return patterns.Reply{}, fmt.Errorf("%w: %s refused the chat socket", trial.ErrTurnedAway, e.client.spec.Address())
	}
	// n8n drops the socket, without a word, when a node throws.
	return patterns.Reply{Text: text}, threw("n8n dropped the chat socket")
}

// resume gives the execution the user's reply: a click if the words are those
// of a button, and otherwise the typed message. It reports false if the
// execution cannot take it, in which case n8n's chat window starts a new one.
func (e *execution) resume(ctx context.Context, words string, message []byte) (bool, error) {
	select {
	case <-e.over:
		return false, nil
	default:
	}
	if link := e.button(words); link != "" {
		return true, e.click(ctx, link)
	}
	if e.prompt.Get("blockUserInput").Bool() {
		return false, nil
	}
	if err := e.conn.Write(ctx, websocket.MessageText, message); err != nil {
		return false, e.client.unreachable(ctx, err)
	}
	return true, nil
}

// button returns the link that a user who says these words would click, if any.
func (e *execution) button(words string) string {
	approves, ok := reply.Decision(words)
	if !ok {
		return ""
	}
	for _, link := range e.prompt.Get("buttons.#.link").Array() {
		if u, err := url.Parse(link.Str); err == nil && u.Query().Get("approved") == strconv.FormatBool(approves) {
			return link.Str
		}
	}
	return ""
}

// click follows the link on the flow's own host, whichever host it names: n8n
// often does not know its address, and a frame must not steer our requests.
func (e *execution) click(ctx context.Context, link string) error {
	target, err := url.Parse(link)
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, e.client.spec.URL, nil)
	if err != nil {
		return err
	}
	req.URL.Path, req.URL.RawPath, req.URL.RawQuery = target.Path, target.RawPath, target.RawQuery
	req.Header.Set("User-Agent", browserAgent)
	a, err := e.client.do(req)
	if err == nil && !a.ran() {
		return fmt.Errorf("%w: the approval button of %s answered %d", trial.ErrTurnedAway, e.client.spec.Address(), a.status)
	}
	return err
}
