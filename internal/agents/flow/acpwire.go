package flow

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/coder/acp-go-sdk"

	"vlanbench/internal/support/jsondepth"
)

// connect puts the SDK behind read. Left to read for itself, it would drop the connection
// to an assistant that streams faster than updates are decoded.
func (a *assistant) connect() {
	fromReader, toSDK := io.Pipe()
	a.conn = acp.NewConnection(a.handle, a.process.stdin, fromReader)
	a.conn.SetLogger(slog.New(slog.DiscardHandler))
	go func() {
		err := a.read(toSDK)
		a.update(func() { a.unread = err })
		_ = toSDK.Close() // A pipe's Close cannot fail.
	}()
}

// read applies the updates, passes on requests and responses, and logs any other output.
func (a *assistant) read(sdk io.Writer) error {
	lines := bufio.NewScanner(a.process.stdout)
	lines.Buffer(nil, maxReplyBytes)
	for lines.Scan() {
		line := append(bytes.Clone(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff"))), '\n')
		var flooded bool
		a.update(func() {
			a.printed += len(line)
			flooded = a.printed > maxLogBytes
		})
		if flooded {
			return fmt.Errorf("it printed more than %d MiB in one turn", maxLogBytes>>20)
		}
		if err := a.route(line, sdk); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("it printed a line of more than %d MiB", maxReplyBytes>>20)
	}
	return nil
}

func (a *assistant) route(line []byte, sdk io.Writer) error {
	var message struct {
		Version string           `json:"jsonrpc"`
		ID      *json.RawMessage `json:"id"`
		Method  string           `json:"method"`
		Params  json.RawMessage  `json:"params"`
	}
	if isRPC := json.Unmarshal(line, &message) == nil && message.Version != ""; !isRPC {
		a.process.Log(line)
		return nil
	}
	if err := jsondepth.Check(line); err != nil {
		return err
	}
	if message.ID == nil {
		if message.Method == acp.ClientMethodSessionUpdate {
			return a.hear(message.Params)
		}
		return nil
	}
	if _, err := sdk.Write(line); err != nil {
		return err
	}
	if message.Method == acp.ClientMethodSessionRequestPermission {
		// The SDK handles requests concurrently, and the user must get them in order.
		select {
		case <-a.queued:
		case <-a.process.Ended():
		}
	}
	return nil
}

// hear takes in a session's update. One of a sort that the SDK does not know is only logged.
func (a *assistant) hear(params json.RawMessage) (err error) {
	var n acp.SessionNotification
	if unknown := json.Unmarshal(params, &n); unknown != nil {
		a.logf("skipped an update: %v", unknown)
	}
	a.update(func() {
		turn := a.turn
		if turn == nil || turn.session != n.SessionId {
			return
		}
		switch u := n.Update; {
		case u.AgentMessageChunk != nil && u.AgentMessageChunk.Content.Text != nil:
			turn.said.WriteString(u.AgentMessageChunk.Content.Text.Text)
		case u.ToolCall != nil:
			turn.said.WriteString("\n\n") // What it says after a call is a new paragraph.
			turn.call(u.ToolCall.ToolCallId).note(u.ToolCall.Name, &u.ToolCall.Title, &u.ToolCall.RawInput, &u.ToolCall.Status)
		case u.ToolCallUpdate != nil:
			c := u.ToolCallUpdate
			turn.call(c.ToolCallId).note(c.Name.Ptr(), c.Title.Ptr(), c.RawInput.Ptr(), c.Status.Ptr())
		}
		a.followCalls()
		if turn.said.Len() > maxReplyBytes {
			err = fmt.Errorf("it is larger than %d MiB", maxReplyBytes>>20)
		}
	})
	return err
}

// handle answers the assistant's requests. It gets no files and no terminal.
func (a *assistant) handle(ctx context.Context, method string, params json.RawMessage) (any, *acp.RequestError) {
	if method != acp.ClientMethodSessionRequestPermission {
		a.logf("refused %.100q", method)
		return nil, acp.NewMethodNotFound(method)
	}
	var request acp.RequestPermissionRequest
	err := json.Unmarshal(params, &request)
	var outcome <-chan acp.RequestPermissionOutcome
	if err == nil {
		outcome = a.ask(request)
	}
	select {
	case a.queued <- struct{}{}:
	case <-ctx.Done():
	}
	if err != nil {
		return nil, acp.NewInvalidParams(err.Error())
	}
	select {
	case chosen := <-outcome:
		return acp.RequestPermissionResponse{Outcome: chosen}, nil
	case <-ctx.Done():
		return acp.RequestPermissionResponse{Outcome: acp.NewRequestPermissionOutcomeCancelled()}, nil
	}
}

// logf adds a line of ours to the trial's log.
func (a *assistant) logf(format string, args ...any) {
	a.process.Log(fmt.Appendf(nil, "bench: "+format+"\n", args...))
}

// disconnected reports whether the assistant's output has ended. A write to a process that has
// just died fails a moment before that is seen.
func (a *assistant) disconnected() bool {
	select {
	case <-a.conn.Done():
		return true
	case <-time.After(exitWait):
		return false
	}
}

// gone ends a disconnected assistant, and says what became of it.
func (a *assistant) gone() error {
	a.mu.Lock()
	unread := a.unread
	a.mu.Unlock()
	if unread != nil {
		return errors.Join(a.unreadable(unread), a.process.close())
	}
	return a.process.died()
}
