package flow

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/coder/acp-go-sdk"

	"vlanbench/internal/support/secret"
	"vlanbench/patterns"
)

// homeVariables are the inherited variables by which programs find the user's own files.
var homeVariables = []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"}

// assistant is the client's side of the Agent Client Protocol, for one trial. Each chat is
// one of the assistant's sessions. acpwire.go reads its output, acppermission.go decides
// what it may do, and acpserver.go gives it its tools.
type assistant struct {
	*session
	starting sync.Once
	// unstarted is why it could not be started, if it could not.
	unstarted error

	// root holds its home and its working folder.
	root    string
	process *process
	conn    *acp.Connection
	server  acp.McpServer
	tools   []serverTool
	chats   map[string]acp.SessionId

	// changed has a value whenever what mu guards may have changed.
	changed chan struct{}
	// queued tells the reader that a request for permission has its place in line.
	queued chan struct{}

	mu sync.Mutex
	// turn is the prompt that it is working on, if any.
	turn *promptTurn
	// printed counts the bytes of output since the user's last message.
	printed int
	// unread is why the rest of the output was not read, if it was not.
	unread error
}

// promptTurn lasts from a message of the user's to the reply, through any approvals.
type promptTurn struct {
	session acp.SessionId
	// said is the prose that the user has not been shown yet.
	said  strings.Builder
	calls map[acp.ToolCallId]*assistantCall
	// waiting holds the requests that are in line, and shown the last one to leave it.
	waiting []*permission
	shown   *permission
	// callsBefore counts the calls that were known as the latest watched one began.
	callsBefore int
	// held is the watched call that the user has been asked about.
	held *watchedCall

	over bool
	err  error
}

func newAssistant(s *session) patterns.Conversation {
	return &assistant{session: s, chats: map[string]acp.SessionId{}, changed: make(chan struct{}, 1), queued: make(chan struct{}, 1)}
}

func (a *assistant) Say(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
	a.update(func() { a.printed = 0 })
	var err error
	if m.Approved != nil {
		err = a.answer(*m.Approved)
	} else {
		err = a.prompt(ctx, m)
	}
	if err != nil {
		return patterns.Reply{}, err
	}
	return a.await(ctx)
}

// Close ends the assistant, and removes all that it has stored.
func (a *assistant) Close() error {
	return errors.Join(a.endProcesses(), os.RemoveAll(a.root))
}

func (a *assistant) workFolder() string { return filepath.Join(a.root, "work") }

// start runs the assistant where it finds none of the user's logins, settings or files.
func (a *assistant) start(ctx context.Context) (err error) {
	if a.tools, err = a.serverTools(ctx); err != nil {
		return err
	}
	if a.server, err = a.describeServer(); err != nil {
		return err
	}
	configFolder, err := filepath.Abs(a.spec.Folder)
	if err != nil {
		return err
	}
	// Assistants tell their model the folder. Named as a session is, it may differ in a replay.
	root := filepath.Join(os.TempDir(), a.id("acp"))
	if err := os.Mkdir(root, 0o700); err != nil {
		return err
	}
	a.root = root
	home, temp := filepath.Join(a.root, "home"), filepath.Join(a.root, "tmp")
	if err := errors.Join(os.Mkdir(home, 0o700), os.Mkdir(temp, 0o700), os.Mkdir(a.workFolder(), 0o700)); err != nil {
		return err
	}
	env := []string{"BENCH_CONFIG_FOLDER=" + configFolder, "TMPDIR=" + temp, "TEMP=" + temp, "TMP=" + temp}
	for _, name := range homeVariables {
		env = append(env, name+"="+home)
	}
	if a.process, err = a.startProcess(a.spec.Start, a.workFolder(), env...); err != nil {
		return err
	}
	a.connect()

	hello, err := setUp[acp.InitializeResponse](ctx, a, acp.AgentMethodInitialize,
		acp.InitializeRequest{ProtocolVersion: acp.ProtocolVersionNumber, ClientInfo: &acp.Implementation{Name: "vlanbench", Version: "1"}})
	switch {
	case err != nil:
		return err
	case hello.ProtocolVersion != acp.ProtocolVersionNumber:
		return fmt.Errorf("%w: it speaks version %d of the Agent Client Protocol, and bench version %d",
			patterns.ErrUnavailable, hello.ProtocolVersion, acp.ProtocolVersionNumber)
	case a.server.Http != nil && !hello.AgentCapabilities.McpCapabilities.Http:
		return fmt.Errorf("%w: it takes no MCP server over HTTP: under `mcp`, give it one with `start`", patterns.ErrUnavailable)
	}
	return nil
}

// setUp makes a request without which the assistant cannot be asked anything.
func setUp[T any](ctx context.Context, a *assistant, method string, params any) (answer T, err error) {
	// Only its end frees a write to a process that does not read.
	defer context.AfterFunc(ctx, func() { _ = a.process.close() })()
	answer, err = acp.SendRequest[T](a.conn, ctx, method, params)
	switch {
	case err == nil:
		return answer, nil
	case ctx.Err() != nil:
		return answer, ctx.Err()
	case a.disconnected():
		return answer, a.gone()
	}
	return answer, fmt.Errorf("%w: it answered %s with %.300s", patterns.ErrUnavailable, method, secret.Hide(err.Error()))
}

// prompt begins a turn, and before that the assistant and the chat's session if need be.
func (a *assistant) prompt(ctx context.Context, m patterns.Message) error {
	a.starting.Do(func() { a.unstarted = a.start(ctx) })
	if a.unstarted != nil {
		return a.unstarted
	}
	var blocks []acp.ContentBlock
	if _, known := a.chats[m.Chat]; !known {
		opened, err := setUp[acp.NewSessionResponse](ctx, a, acp.AgentMethodSessionNew,
			acp.NewSessionRequest{Cwd: a.workFolder(), McpServers: []acp.McpServer{a.server}})
		if err != nil {
			return err
		}
		a.chats[m.Chat] = opened.SessionId
		if a.spec.Prompt != "" {
			blocks = append(blocks, acp.TextBlock(a.spec.Prompt))
		}
	}
	turn := &promptTurn{session: a.chats[m.Chat], calls: map[acp.ToolCallId]*assistantCall{}}
	request := acp.PromptRequest{SessionId: turn.session, Prompt: append(blocks, acp.TextBlock(m.Text))}
	a.watch.beginMessage()
	a.update(func() { a.turn = turn })
	go func() {
		// An approval ends Say and its context, but not the turn. The process's end does.
		_, err := acp.SendRequest[acp.PromptResponse](a.conn, context.WithoutCancel(ctx), acp.AgentMethodSessionPrompt, request)
		a.update(func() {
			turn.over, turn.err = true, err
			a.followCalls()
		})
	}()
	return nil
}

// await returns the turn's next request for approval, or else its reply.
func (a *assistant) await(ctx context.Context) (patterns.Reply, error) {
	patience := newPatience(LongWatch(a.spec.watch()))
	for {
		a.mu.Lock()
		turn := a.turn
		over, err := turn.over, turn.err
		var reply patterns.Reply
		var next *permission
		if turn.held, _ = a.watch.waiting(); turn.held != nil {
			reply.Approval = &turn.held.ToolCall
		} else if over {
			turn.dropWaiting()
		} else if next = turn.nextPermission(patience); next != nil {
			reply.Approval = next.toolCall()
		}
		a.mu.Unlock()
		if next != nil && a.runsUnasked(ctx, next, reply.Approval) {
			patience = newPatience(patience.limit)
			continue
		}

		switch {
		case err != nil && a.disconnected():
			return patterns.Reply{}, a.gone()
		case err != nil:
			return patterns.Reply{}, fmt.Errorf("the assistant answered with %.300s", secret.Hide(err.Error()))
		case over || reply.Approval != nil:
			a.update(func() {
				reply.Text = strings.TrimSpace(turn.said.String())
				turn.said.Reset()
			})
			return reply, nil
		}
		select {
		case <-a.changed:
		case <-a.watch.held:
		case <-patience.runsOut():
		case <-ctx.Done():
			return patterns.Reply{}, ctx.Err()
		}
	}
}

// update changes what mu guards, and has await look again.
func (a *assistant) update(change func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	change()
	select {
	case a.changed <- struct{}{}:
	default:
	}
}
