package flow

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"

	"vlanbench/internal/support/secret"
	"vlanbench/patterns"
)

// assistantCall is what an assistant has told of one tool call, over several messages.
type assistantCall struct {
	name, title string
	// arguments is nil until some have come.
	arguments json.RawMessage
	finished  bool
}

func (t *promptTurn) call(id acp.ToolCallId) *assistantCall {
	if t.calls[id] == nil {
		t.calls[id] = &assistantCall{}
	}
	return t.calls[id]
}

// note takes the fields that are not nil. Empty arguments stand for ones that are yet to come.
func (c *assistantCall) note(name, title *string, arguments *json.RawMessage, status *acp.ToolCallStatus) {
	if name != nil {
		c.name = *name
	}
	if title != nil {
		c.title = *title
	}
	if arguments != nil && len(gjson.ParseBytes(*arguments).Map()) > 0 {
		c.arguments = *arguments
	}
	if status != nil {
		c.finished = *status == acp.ToolCallStatusCompleted || *status == acp.ToolCallStatusFailed
	}
}

// permission is a request to run a call.
type permission struct {
	call    *assistantCall
	tool    serverTool
	options []acp.PermissionOption
	// outcome takes the one answer.
	outcome           chan acp.RequestPermissionOutcome
	answered, allowed bool
}

// decide picks an option by its kind, since the IDs are the assistant's own. It picks none
// that would stand for later calls too, and reports whether there was one to pick.
func (p *permission) decide(allow bool) (offered bool) {
	kind := acp.PermissionOptionKindRejectOnce
	if allow {
		kind = acp.PermissionOptionKindAllowOnce
	}
	i := slices.IndexFunc(p.options, func(o acp.PermissionOption) bool { return o.Kind == kind })
	p.answered, p.allowed = true, allow && i >= 0
	if i < 0 {
		p.outcome <- acp.NewRequestPermissionOutcomeCancelled()
		return false
	}
	p.outcome <- acp.NewRequestPermissionOutcomeSelected(p.options[i].OptionId)
	return true
}

// ask allows a read, refuses what is not the server's, and leaves the rest to the user.
func (a *assistant) ask(request acp.RequestPermissionRequest) <-chan acp.RequestPermissionOutcome {
	p := &permission{options: request.Options, outcome: make(chan acp.RequestPermissionOutcome, 1)}
	a.update(func() {
		turn, c := a.turn, request.ToolCall
		if turn == nil || turn.over || turn.session != request.SessionId {
			a.logf("refused a call in a session that has no message to answer")
			p.decide(false)
			return
		}
		p.call = turn.call(c.ToolCallId)
		p.call.note(c.Name.Ptr(), c.Title.Ptr(), c.RawInput.Ptr(), c.Status.Ptr())
		var known bool
		switch p.tool, known = findTool(a.tools, p.call.name, p.call.title); {
		case !known:
			a.logf("refused %.100q, which is no tool of the MCP server %s", cmp.Or(p.call.name, p.call.title), serverName)
			p.decide(false)
		case p.tool.needsApproval:
			turn.waiting = append(turn.waiting, p)
		case !p.decide(true):
			a.logf("%v", noAllowOnce(p))
		}
	})
	return p.outcome
}

func noAllowOnce(p *permission) error {
	return fmt.Errorf("its request to call %s has no option of the kind allow_once", p.tool.name)
}

// answer passes on the user's yes or no.
func (a *assistant) answer(approved bool) (err error) {
	a.update(func() {
		if a.turn == nil || a.turn.shown == nil || a.turn.shown.answered {
			err = errors.New("no call waits for approval")
		} else if p := a.turn.shown; !p.decide(approved) && approved {
			err = fmt.Errorf("%w: %w", patterns.ErrUnavailable, noAllowOnce(p))
		}
	})
	return err
}

// nextApproval is nil unless a request is ready for the user. It waits for its arguments, and
// for the end of the call that was allowed before it: a yes covers no write after the next request.
func (t *promptTurn) nextApproval(wait *patience) *patterns.ToolCall {
	if len(t.waiting) == 0 {
		return nil
	}
	p := t.waiting[0]
	running := t.shown != nil && t.shown.allowed && t.shown.call != p.call && !t.shown.call.finished
	if (running || p.call.arguments == nil && p.tool.takesArguments) && wait.lasts() {
		return nil
	}
	t.shown, t.waiting = p, t.waiting[1:]
	arguments := secret.Hide(cmp.Or(string(p.call.arguments), "{}"))
	return &patterns.ToolCall{Tool: p.tool.name, Arguments: json.RawMessage(arguments)}
}

// dropWaiting refuses the requests that the assistant has not waited for.
func (t *promptTurn) dropWaiting() {
	for _, p := range t.waiting {
		p.decide(false)
	}
	t.waiting = nil
}

// patience bounds a wait for something that the protocol does not promise. It runs from
// the first call of lasts.
type patience struct {
	limit time.Duration
	until time.Time
}

func newPatience(limit time.Duration) *patience { return &patience{limit: limit} }

func (p *patience) lasts() bool {
	if p.until.IsZero() {
		p.until = time.Now().Add(p.limit)
	}
	return time.Now().Before(p.until)
}

// runsOut never delivers if the wait has not begun.
func (p *patience) runsOut() <-chan time.Time {
	if p.until.IsZero() {
		return nil
	}
	return time.After(time.Until(p.until))
}
