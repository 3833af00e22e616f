package flow

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"vlanbench/internal/support/jsondepth"
	"vlanbench/internal/support/secret"
	"vlanbench/patterns"
)

// command talks to a program in lines of JSON: one in for each message, and one out.
type command struct {
	*session
	process *process
	// answers is closed when the output ends, after unread is set.
	answers chan []byte
	// unread is why the rest of the output was not read, if it was not.
	unread error
}

func newCommand(s *session) patterns.Conversation { return &command{session: s} }

// commandAnswer holds the fields that make a line of output an answer.
type commandAnswer struct {
	Reply    json.RawMessage `json:"reply"`
	Approval json.RawMessage `json:"approval"`
}

func (c *command) Say(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
	line, err := c.line(m)
	if err != nil {
		return patterns.Reply{}, err
	}
	if c.process == nil {
		if c.process, err = c.startProcess(c.spec.Start, c.spec.Folder); err != nil {
			return patterns.Reply{}, err
		}
		c.answers = make(chan []byte, 2) // An answer, and one too many.
		go c.read()
	} else if len(c.answers) > 0 {
		// It would pass for the answer to this message.
		return patterns.Reply{}, c.broke(errors.New("it printed two answers to one message"))
	}
	// A process that does not read may block this, and its end is reported below.
	go c.process.stdin.Write(line) //nolint:errcheck
	select {
	case <-ctx.Done():
		return patterns.Reply{}, ctx.Err()
	case answer, open := <-c.answers:
		switch {
		case open:
			return c.decode(answer)
		case c.unread != nil:
			return patterns.Reply{}, c.broke(c.unread)
		}
		return patterns.Reply{}, c.process.died()
	}
}

// line is the message as one line of JSON.
func (c *command) line(m patterns.Message) ([]byte, error) {
	body, err := c.body(m)
	if err == nil && m.Approved != nil {
		body, err = withDecision(body, c.id(m.Chat), *m.Approved)
	}
	if err != nil {
		return nil, err
	}
	var line bytes.Buffer
	err = json.Compact(&line, body)
	return append(line.Bytes(), '\n'), err
}

// read passes on the answers and logs the other lines. It reads between turns too, so
// that a full pipe never holds back the work of a process that has replied.
func (c *command) read() {
	defer close(c.answers)
	lines := bufio.NewScanner(c.process.stdout)
	lines.Buffer(nil, maxReplyBytes)
	for lines.Scan() {
		line := bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff"))
		if isAnswer(line) {
			select {
			case c.answers <- bytes.Clone(line):
				continue
			default: // Say reports the one too many.
			}
		}
		c.process.Log(append(bytes.Clone(line), '\n'))
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		c.unread = fmt.Errorf("it printed a line of more than %d MiB", maxReplyBytes>>20)
	}
}

func isAnswer(line []byte) bool {
	var a commandAnswer
	return bytes.HasPrefix(bytes.TrimSpace(line), []byte("{")) && json.Unmarshal(line, &a) == nil && (a.Reply != nil || a.Approval != nil)
}

func (c *command) decode(line []byte) (patterns.Reply, error) {
	if err := jsondepth.Check(line); err != nil {
		return patterns.Reply{}, c.broke(err)
	}
	var a struct {
		Reply    string             `json:"reply"`
		Approval *patterns.ToolCall `json:"approval"`
	}
	hidden := secret.Hide(string(line))
	if err := json.Unmarshal([]byte(hidden), &a); err != nil || a.Approval != nil && a.Approval.Tool == "" {
		return patterns.Reply{}, c.broke(fmt.Errorf(`it must be {"reply": TEXT} or {"approval": {"tool": NAME, "arguments": {…}}}, and is %.200s`, hidden))
	}
	if a.Approval != nil && a.Approval.Arguments == nil {
		a.Approval.Arguments = json.RawMessage("{}")
	}
	return patterns.Reply{Text: a.Reply, Approval: a.Approval}, nil
}

// broke ends a process whose answers can no longer be matched to the messages.
func (c *command) broke(cause error) error {
	return errors.Join(c.unreadable(cause), c.process.close())
}
