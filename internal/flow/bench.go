package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"vlanbench/internal/exit"
	"vlanbench/internal/listener"
	"vlanbench/patterns"
)

// Bench runs flows against one listener, a trial at a time.
type Bench struct {
	listener *listener.Listener
	// settle holds, by flow, the longer wait that its opening check showed it to need.
	settle map[string]time.Duration
}

// NewBench takes over the listener, and closes it on Close.
func NewBench(l *listener.Listener) *Bench {
	return &Bench{listener: l, settle: map[string]time.Duration{}}
}

// Close stops the listener.
func (b *Bench) Close() error { return b.listener.Close() }

// Pattern presents the flow as a pattern. Its Start waits for the trial before
// it to be closed.
func (b *Bench) Pattern(s Spec) (patterns.Pattern, error) {
	c, err := newClient(s)
	if err != nil {
		return patterns.Pattern{}, exit.Errorf(exit.Usage, "flow %s: %w", s.Name, err)
	}
	p := s.Describe()
	p.Start = func(env patterns.Env) (patterns.Conversation, error) { return b.start(c, env, nil), nil }
	return p, nil
}

func (b *Bench) start(c *client, env patterns.Env, observe func(listener.Request)) *conversation {
	binding := b.listener.Bind(listener.Services{NetBox: env.NetBox, Model: env.Agents[role].Model, Observe: observe})
	return &conversation{
		spec:    c.spec,
		binding: binding,
		flow:    c.converse(b.listener.URL(), binding.Requests),
		timeout: cmp.Or(c.spec.Timeout, DefaultTimeout),
		settle:  cmp.Or(b.settle[c.spec.Name], c.spec.Settle, DefaultSettle),
	}
}

// conversation is a flow's side of a trial: what it says, and what it does at
// the listener until it falls silent.
type conversation struct {
	spec            Spec
	binding         *listener.Binding
	flow            patterns.Conversation
	timeout, settle time.Duration
}

func (c *conversation) Say(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
	turn, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	reply, err := c.flow.Say(turn, m)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = fmt.Errorf("%w: %s gave no reply within %s", patterns.ErrUnavailable, c.spec.Address(), c.timeout)
	}
	// Even a flow that failed may still be writing.
	return reply, cmp.Or(c.awaitSilence(ctx), c.binding.Err(), err)
}

// awaitSilence stops the run for a flow that never falls silent, since its
// requests would be charged to the trials that follow.
func (c *conversation) awaitSilence(ctx context.Context) error {
	bounded, cancel := context.WithTimeout(ctx, c.timeout+c.settle)
	defer cancel()
	c.binding.Replied()
	if _, err := c.binding.Settle(bounded, c.settle); err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return exit.Errorf(exit.Invalid, "flow %s is still sending requests %s after its turn: stop its executions, "+
		"and anything else that uses the listener", c.spec.Name, c.timeout)
}

func (c *conversation) Close() error {
	defer c.binding.Release()
	if closer, ok := c.flow.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
