package flow

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"sync"

	"vlanbench/internal/agents/listener"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user"
	"vlanbench/patterns"
)

// callWatch tells by a call's requests whether it writes, where nothing else says so. The call runs
// unasked, and its first write waits at the listener for the user's answer. So the user sees
// no read, and no write goes through without a yes.
type callWatch struct {
	// held has a value whenever a write may have begun to wait.
	held chan struct{}

	// mu guards the rest, and the calls.
	mu    sync.Mutex
	calls []*watchedCall
	// current is the trial's latest call, and nil if that is not watched.
	current *watchedCall
	// asked is set once a call has had a yes, after which a late write may be that one's.
	asked bool
	// approved is the latest call that had a yes since the user's last message, or nil.
	approved *patterns.ToolCall
	// While dummy is set no request reaches NetBox, and dummyArrived notes that one came.
	dummy, dummyArrived bool
}

type watchedCall struct {
	patterns.ToolCall
	// read is set by a read before its first write, and late by a write after its end.
	read, wrote, late, over bool
	// decided is closed once answered and allowed are set.
	decided           chan struct{}
	answered, allowed bool
}

func newCallWatch() *callWatch { return &callWatch{held: make(chan struct{}, 1)} }

// begin takes the requests from now on for the call's.
func (w *callWatch) begin(call patterns.ToolCall) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.current = &watchedCall{ToolCall: call, decided: make(chan struct{})}
	w.calls = append(w.calls, w.current)
}

// end notes that the current call, if any, has returned.
func (w *callWatch) end() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.current != nil {
		w.current.over = true
	}
}

// moveOn notes another call, to which a write is more likely to belong than to one that has returned.
func (w *callWatch) moveOn() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.current != nil && w.current.over {
		w.current = nil
	}
}

// beginApproved lets the writes of a call pass that the user has seen beforehand.
func (w *callWatch) beginApproved(call *patterns.ToolCall) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.current, w.asked, w.approved = nil, true, call
}

// beginMessage notes that the user has said something other than a yes or no to a call.
func (w *callWatch) beginMessage() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.approved = nil
}

// takesOver reports whether the call is handed the arguments of one that just had a yes. If it then
// sends no write, that may be because a preview has written, so it is not sure to be a read.
func (w *callWatch) takesOver(tool string, arguments json.RawMessage) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.approved != nil && user.HandsOn(
		trace.Approval{Tool: w.approved.Tool, Arguments: string(w.approved.Arguments)},
		trace.Approval{Tool: tool, Arguments: string(arguments)})
}

// waiting returns the call whose write waits for the user, or nil, and whether it has read before.
func (w *callWatch) waiting() (call *watchedCall, read bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	i := slices.IndexFunc(w.calls, func(c *watchedCall) bool { return c.wrote && !c.answered })
	if i < 0 {
		return nil, false
	}
	return w.calls[i], w.calls[i].read
}

// decide lets all of the call's writes pass, or has them refused.
func (w *callWatch) decide(c *watchedCall, allow bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	c.answered, c.allowed, w.asked = true, allow, w.asked || allow
	if allow {
		w.approved = &c.ToolCall
	}
	close(c.decided)
}

// screen is the trial's listener.Services.Screen.
func (w *callWatch) screen(ctx context.Context, write bool, setAside func()) *listener.Refusal {
	c, refusal := w.note(write, setAside)
	if c == nil {
		return refusal
	}
	select {
	case <-c.decided:
		if c.allowed {
			return nil
		}
	case <-ctx.Done():
	}
	return &listener.Refusal{Status: http.StatusForbidden, Detail: rejectedCall}
}

// note returns the call on whose answer a request depends, if any.
func (w *callWatch) note(write bool, setAside func()) (*watchedCall, *listener.Refusal) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch c := w.current; {
	case w.dummy:
		w.dummyArrived = true
		return nil, &listener.Refusal{Status: http.StatusNotFound, Detail: "Not found."}
	case c == nil:
	case !write:
		c.read = c.read || !c.wrote
	case c.over:
		c.late = c.late || !c.wrote && !w.asked
	case c.answered:
		return c, nil
	default:
		setAside()
		c.wrote = true
		select {
		case w.held <- struct{}{}:
		default:
		}
		return c, nil
	}
	return nil, nil
}

// reachesListener makes a call whose requests are all turned away, and reports whether there was one.
func (w *callWatch) reachesListener(call func()) bool {
	w.mu.Lock()
	w.dummy, w.dummyArrived = true, false
	w.mu.Unlock()
	call()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.dummy = false
	return w.dummyArrived
}

// writers names the tools that have written, but for those that have also served only to read.
// late is set if one of them wrote when its call had returned, too late to be held.
func (w *callWatch) writers() (tools []string, late bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, c := range w.calls {
		onlyRead := func(other *watchedCall) bool {
			return other.Tool == c.Tool && other.read && !other.wrote && !other.late
		}
		if c.late || c.wrote && !slices.ContainsFunc(w.calls, onlyRead) {
			tools, late = append(tools, c.Tool), late || c.late
		}
	}
	return tools, late
}
