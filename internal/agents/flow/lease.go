package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"vlanbench/internal/agents/listener"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/secret"
	"vlanbench/patterns"
)

// lease is one trial's use of a lane. It is also the trial's conversation: what
// the flow says, and what it does at the listener until it falls silent.
type lease struct {
	flow     *Flow
	lane     *lane
	services listener.Services
	// pace is the flow's as the trial began.
	pace pace
	// idle is Options.Idle.
	idle func()
	// kept is how long the trial counted towards MaxWatched.
	kept time.Duration
	// replied is called as each reply arrives.
	replied func()

	binding *listener.Binding
	session *session
	wire    patterns.Conversation
	turns   int
	// timedOut is set if the flow gave no reply, so that what follows is not late.
	timedOut bool

	hangUp   func() error
	freeLane func()
}

func (f *Flow) newLease(lane *lane, name string, script *trace.Script, idle func()) *lease {
	b := f.bench
	b.mu.Lock()
	defer b.mu.Unlock()
	l := &lease{flow: f, lane: lane, pace: f.pace, idle: idle, replied: func() {}, services: listener.Services{Flow: f.spec.Name, Name: name, Script: script}}
	if f.ownAddresses || lane.capacity > 1 {
		l.services.Reach = listener.Own
	} else if f.spec.takesURLs() {
		l.services.Reach = listener.SharedAndOwn
	}
	l.freeLane = sync.OnceFunc(func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		lane.listener.running--
		b.announce()
	})
	return l
}

func (l *lease) Start(env patterns.Env) (patterns.Conversation, error) {
	l.services.NetBox, l.services.Model = env.NetBox, env.Agents[role].Model
	watch := newCallWatch()
	l.services.Screen = watch.screen
	l.binding = l.lane.listener.Bind(l.services)
	l.session = l.lane.client.newSession(l.lane.listenerURL()+l.binding.Path(), l.binding.Requests)
	l.session.agent, l.session.watch = env.Agents[role], watch
	l.session.colleagueEdits = l.services.Script != nil &&
		slices.ContainsFunc(l.services.Script.Steps, func(step trace.Step) bool { return step.Colleague != nil })
	l.wire = l.session.converse()
	l.hangUp = sync.OnceValue(func() (err error) {
		if closer, ok := l.wire.(io.Closer); ok {
			err = closer.Close()
		}
		return errors.Join(err, l.session.endProcesses())
	})
	return l, nil
}

// Log is the end of what the trial's own processes have printed beside their answers.
func (l *lease) Log() string {
	if l.session == nil {
		return ""
	}
	return l.session.log()
}

func (l *lease) Say(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
	l.turns++
	turn, cancel := context.WithTimeout(ctx, l.timeout())
	defer cancel()
	l.binding.Asked()
	reply, err := l.wire.Say(turn, m)
	l.replied()
	busy := l.binding.Replied()
	reply.Text = secret.Hide(reply.Text) // A stream may have split a key between its pieces.
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		to := ""
		if request, ok := errors.AsType[overdue](err); ok {
			to = " to " + request.what
		}
		err = fmt.Errorf("%w: %s gave no reply%s within %s", patterns.ErrUnavailable, l.lane.client.spec.Address(), to, l.timeout())
		l.timedOut = true
	}
	quiet := l.pace.settle
	if l.flow.spec.PerTrial() && errors.Is(err, patterns.ErrUnavailable) {
		_ = l.hangUp() // Close reports the error.
		quiet = 0
	} else if busy || l.timedOut {
		quiet = max(quiet, l.flow.spec.watch()) // It is probably still at work.
	}
	unsettled := l.awaitSilence(ctx, quiet)
	return reply, cmp.Or(unsettled, l.binding.Err(), err)
}

func (l *lease) OnReply(replied func()) { l.replied = replied }

func (l *lease) timeout() time.Duration { return cmp.Or(l.flow.spec.Timeout, DefaultTimeout) }

// awaitSilence stops the run for a flow that never falls silent, since its
// requests would be charged to the trials that follow. A trial's own process is ended instead.
func (l *lease) awaitSilence(ctx context.Context, quiet time.Duration) error {
	bounded, cancel := context.WithTimeout(ctx, l.timeout()+quiet)
	defer cancel()
	late, err := l.binding.Settle(bounded, quiet)
	if !l.timedOut {
		l.flow.slowDown(late, l.services.Unscored)
	}
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	if l.flow.spec.PerTrial() {
		return errors.Join(fmt.Errorf("%w: its process was still sending requests %s after its turn, and was stopped", patterns.ErrUnavailable, l.timeout()), l.hangUp())
	}
	return failure.Service("agent %s is still sending requests %s after its turn: stop its executions, "+
		"and anything else that uses the listener", l.flow.spec.Name, l.timeout())
}

// Close ends the trial's use of NetBox and the model.
func (l *lease) Close() error {
	defer l.binding.Release()
	return l.hangUp()
}

func (l *lease) Release() {
	l.freeLane()
	b := l.flow.bench
	b.mu.Lock()
	defer b.mu.Unlock()
	l.lane.listener.open--
	b.announce()
}
