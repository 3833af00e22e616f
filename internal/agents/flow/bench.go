// Package flow lets an agent that runs in another process stand in a trial as a
// pattern. It speaks the agent's protocol (kinds.go lists them), and points the
// listener at the trial while it does.
//
// A run makes one Bench, calls Open and Check for each flow, and then passes that
// flow's trials to Flow.Run, from any number of goroutines. Each trial waits for a
// lane, holds it for its turns, and is then watched for late requests (late.go).
package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"vlanbench/internal/agents/listener"
	"vlanbench/internal/support/failure"
)

// Bench holds the listeners and started commands of a run's flows.
type Bench struct {
	// Detail takes the notes that tell each step of a start and a check. It begins as NewBench's note.
	Detail func(format string, args ...any)

	address, token string
	stops          []func() error
	// deaths is guarded by mu.
	deaths []Death

	noteMu sync.Mutex
	note   func(format string, args ...any)

	// mu guards the use of every lane, since flows share listeners.
	mu        sync.Mutex
	listeners map[string]*sharedListener
	// changed is closed, and replaced, whenever a waiting trial may be able to start.
	changed   chan struct{}
	misplaced error
	// cutOff is when the run first broke off a trial, if it has.
	cutOff time.Time
}

// NewBench listens at address for the flows that name no other. note takes a
// line for a person.
func NewBench(address, token string, note func(format string, args ...any)) *Bench {
	return &Bench{Detail: note, address: address, token: token, note: note, listeners: map[string]*sharedListener{}, changed: make(chan struct{})}
}

// Close stops the commands and the listeners.
func (b *Bench) Close() (err error) {
	for _, stop := range slices.Backward(b.stops) {
		err = errors.Join(err, stop())
	}
	b.stops = nil
	return err
}

// Open starts the flow's listeners and, if it has a start command, the flow.
func (b *Bench) Open(ctx context.Context, s Spec) (*Flow, error) {
	if err := s.Validate(); err != nil {
		return nil, failure.Input("agent %s: %w", s.Name, err)
	}
	f := &Flow{bench: b, spec: s, pace: pace{settle: s.Settle}, ranAt: map[string]int{}}
	for _, c := range s.copies() {
		l, err := b.listen(cmp.Or(c.Listen, b.address))
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(f.lanes, func(other *lane) bool { return other.listener == l }) {
			return nil, failure.Input("agent %s: two lanes listen at %s: give each its own address", s.Name, l.URL())
		}
		atCopy := s
		atCopy.URL, atCopy.Start, atCopy.Copies = c.URL, cmp.Or(c.Start, s.Start), nil
		client, err := newClient(atCopy)
		if err != nil {
			return nil, failure.Input("agent %s: %w", s.Name, err)
		}
		client.token = b.token
		f.lanes = append(f.lanes, &lane{client: client, listener: l, capacity: atCopy.Parallel()})
	}
	if err := f.start(ctx); err != nil {
		return nil, fmt.Errorf("agent %s: %w", s.Name, err)
	}
	return f, nil
}

func (b *Bench) listen(address string) (*sharedListener, error) {
	if l := b.listeners[address]; l != nil {
		return l, nil
	}
	l, err := listener.Listen(address, b.token)
	if err != nil {
		return nil, err
	}
	b.stops = append(b.stops, l.Close)
	b.listeners[address] = &sharedListener{Listener: l}
	return b.listeners[address], nil
}

func (b *Bench) detailf(format string, args ...any) {
	b.noteMu.Lock()
	defer b.noteMu.Unlock()
	b.Detail(format, args...)
}

func (b *Bench) notef(format string, args ...any) {
	b.noteMu.Lock()
	defer b.noteMu.Unlock()
	b.note(format, args...)
}
