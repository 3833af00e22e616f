package flow

import (
	"cmp"
	"context"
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

// toolCall is the call as the user sees it.
func (p *permission) toolCall() *patterns.ToolCall {
	return &patterns.ToolCall{Tool: p.tool.name, Arguments: json.RawMessage(secret.Hide(cmp.Or(string(p.call.arguments), "{}")))}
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

// ask allows a read, refuses what is not the server's, and puts the rest in line.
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
		a.followCalls()
		var known bool
		switch p.tool, known = findTool(a.tools, p.call.name, p.call.title); {
		case !known:
			a.logf("refused %.100q, which is no tool of the MCP server %s", cmp.Or(p.call.name, p.call.title), serverName)
			p.decide(false)
		case p.tool.declared != neverAsked:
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

// followCalls tells the watch when its call has ended, and when another has come. The caller holds the mutex.
func (a *assistant) followCalls() {
	t := a.turn
	if t.over || t.shown != nil && t.shown.call.finished {
		a.watch.end()
	}
	if len(t.calls) > t.callsBefore {
		a.watch.moveOn()
	}
}

// runsUnasked allows a call of which nothing is known, if it may be watched.
func (a *assistant) runsUnasked(ctx context.Context, p *permission, call *patterns.ToolCall) bool {
	// A held call cannot be run again, so here the user's list of reads is taken to be whole.
	if a.colleagueEdits && a.spec.ReadTools != nil || a.handlingOf(ctx, p.tool, call.Arguments) != askedAtWrite {
		return false
	}
	a.update(func() {
		a.watch.begin(*call)
		a.turn.callsBefore = len(a.turn.calls)
		if !p.decide(true) {
			a.watch.end()
			a.logf("%v", noAllowOnce(p))
		}
	})
	return true
}

// answer passes on the user's yes or no.
func (a *assistant) answer(approved bool) (err error) {
	a.update(func() {
		switch t := a.turn; {
		case t != nil && t.held != nil:
			a.answerHeld(approved)
		case t == nil || t.shown == nil || t.shown.answered:
			err = errors.New("no call waits for approval")
		case approved:
			if a.watch.beginApproved(t.shown.toolCall()); !t.shown.decide(true) {
				err = fmt.Errorf("%w: %w", patterns.ErrUnavailable, noAllowOnce(t.shown))
			}
		default:
			t.shown.decide(false)
		}
	})
	return err
}

// answerHeld lets no write pass that may rest on what a colleague has changed since it was read.
// Asked beforehand, the call would have seen that change.
func (a *assistant) answerHeld(approved bool) {
	if _, read := a.watch.waiting(); approved && read && a.colleagueEdits {
		approved = false
		a.doubt = fmt.Sprintf("the tool %.100q had read before the user could be asked, and a colleague's edit may have come between: "+
			"name all the tools that only read under read_tools, so that the others are asked about first", a.turn.held.Tool)
	}
	a.watch.decide(a.turn.held, approved)
	a.turn.held = nil
}

// nextPermission is nil unless a request is ready. It waits for its arguments, and for the end of the call that was
// allowed before it: a yes covers no write after the next request, and nothing in a write says whose it is.
func (t *promptTurn) nextPermission(wait *patience) *permission {
	if len(t.waiting) == 0 {
		return nil
	}
	p := t.waiting[0]
	running := t.shown != nil && t.shown.allowed && t.shown.call != p.call && !t.shown.call.finished
	if (running || p.call.arguments == nil && len(p.tool.schema.Properties) > 0) && wait.lasts() {
		return nil
	}
	t.shown, t.waiting = p, t.waiting[1:]
	return p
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
