package listener

import (
	"context"
	"crypto/rand"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/netbox"
)

// Services are what the listener serves to one trial.
type Services struct {
	NetBox *netbox.Client
	// Model may be nil. It must be safe for concurrent use.
	Model llms.Model
	// Observe, if set, is told of each request as it ends, one at a time.
	Observe func(Request)
	// Screen, if set, may keep a request from NetBox, and so from the record. Before it waits for more than
	// a moment it calls setAside, so that the request does not count as work in flight.
	Screen func(ctx context.Context, write bool, setAside func()) *Refusal

	// Name is the trial's name in messages. Script tells its requests by their
	// IDs, and may be nil for a trial that has the listener to itself.
	Name   string
	Script *trace.Script
	// Reach says at which addresses the trial is served.
	Reach Reach
	// Unscored marks the opening check, whose late reads can be dropped.
	Unscored bool
	// Starting marks the NetBox that a flow may read as it starts. A write to it is stray.
	Starting bool
	// Flow names the flow that the trial tests.
	Flow string
}

// Refusal is the answer to a request that is kept from NetBox.
type Refusal struct {
	Status int
	Detail string
}

// Reach says at which addresses a trial is served.
type Reach int

const (
	// Shared is the listener's plain address, which serves one trial at a time.
	Shared Reach = iota
	// Own is an address below the plain one that no other trial ever has.
	Own
	// SharedAndOwn is both.
	SharedAndOwn
)

// Request is something that a flow asked of the listener.
type Request struct {
	Service        Service
	Method, Target string
	Status         int
	// Detail is a write's body, the model's answer, or the reason for a refusal.
	Detail string
	// Answer is the body of NetBox's answer.
	Answer []byte
}

// Service says what answered a request.
type Service string

// The services. MCP is NetBox as reached through an MCP tool.
const (
	REST    Service = "netbox"
	MCP     Service = "mcp"
	Model   Service = "model"
	Refused Service = "refused"
)

// Late describes the requests that began when a flow had replied, and had not been
// asked anything since.
type Late struct {
	Seen bool
	// Pause is the longest silence that one of them ended.
	Pause time.Duration
}

// Binding is one trial's hold on the listener, from Bind to Release.
type Binding struct {
	listener *Listener
	services Services
	// path is that of the trial's own address, or "".
	path      string
	life      context.Context
	end       context.CancelFunc
	requests  sync.WaitGroup
	observeMu sync.Mutex

	// targets are the objects that the trial asks to change.
	targets []world.Ref

	// The listener's mutex guards the rest.
	entered  int
	atShared int
	inFlight int
	// arriving counts the requests with a body, from their headers on.
	arriving int
	// replied is set between a reply and the next message.
	replied bool
	// quietSince is when the last request ended, or the flow replied.
	quietSince time.Time
	idle       chan struct{} // gets a value when a request ends
	late       Late
	stray      string
	fatal      error
}

// Bind serves these services until Release. It takes the shared address from the
// trial before, which the caller must have waited for.
func (l *Listener) Bind(s Services) *Binding {
	b := &Binding{listener: l, services: s, targets: targetsOf(s.Script), idle: make(chan struct{}, 1)}
	b.life, b.end = context.WithCancel(context.Background())
	l.mu.Lock()
	defer l.mu.Unlock()
	l.open[b], l.holder = true, nil
	if s.Reach != Shared {
		b.path = trialPaths + strings.ToLower(rand.Text()[:12])
		l.byPath[b.path], l.flowAt[b.path] = b, s.Flow
	}
	if s.Reach != Own {
		l.holder = b
		for _, target := range b.targets {
			l.owners[target] = owners{count: l.owners[target].count + 1, last: s.Name, unscored: s.Unscored}
		}
	}
	return b
}

// Path follows the listener's URL in the trial's own address. It is "" for a
// trial that has none.
func (b *Binding) Path() string { return b.path }

// Release cuts off the requests in flight. Once it returns, nothing touches the
// services again.
func (b *Binding) Release() {
	l := b.listener
	l.mu.Lock()
	b.end()
	if l.holder == b {
		l.holder = nil
	}
	delete(l.open, b)
	if b.path != "" {
		delete(l.byPath, b.path)
		l.closed[b.path] = finished{b.services.Name, b.quietSince, b.services.Unscored}
	}
	l.mu.Unlock()
	b.requests.Wait()
}

// Asked notes that a turn begins.
func (b *Binding) Asked() {
	b.listener.mu.Lock()
	defer b.listener.mu.Unlock()
	b.replied = false
}

// Replied notes that the flow has ended a turn, so that what follows is late. It
// reports whether a request is still in flight.
func (b *Binding) Replied() (busy bool) {
	b.listener.mu.Lock()
	defer b.listener.mu.Unlock()
	b.replied, b.quietSince = true, time.Now()
	return b.inFlight > 0
}

// noteLate is called, with the listener's mutex held, as a request for the trial begins.
func (b *Binding) noteLate() {
	if !b.replied {
		return
	}
	b.late.Seen = true
	if b.inFlight == 0 {
		b.late.Pause = max(b.late.Pause, time.Since(b.quietSince))
	}
}

// Settle returns once no request has been in flight for quiet, counted from
// Replied. It reports what has come late since the last Settle.
func (b *Binding) Settle(ctx context.Context, quiet time.Duration) (Late, error) {
	for {
		b.listener.mu.Lock()
		late, busy, wait := b.late, b.inFlight+b.arriving > 0, quiet-time.Since(b.quietSince)
		if !busy && wait <= 0 {
			b.late = Late{}
			b.listener.mu.Unlock()
			return late, nil
		}
		b.listener.mu.Unlock()
		var silence <-chan time.Time
		if !busy {
			silence = time.After(wait)
		}
		select {
		case <-ctx.Done():
			return late, ctx.Err()
		case <-b.idle:
		case <-silence:
		}
	}
}

// Requests counts the calls to NetBox and the model that have begun.
func (b *Binding) Requests() int {
	b.listener.mu.Lock()
	defer b.listener.mu.Unlock()
	return b.entered
}

// SharedRequests counts those of Requests that came to the shared address.
func (b *Binding) SharedRequests() int {
	b.listener.mu.Lock()
	defer b.listener.mu.Unlock()
	return b.atShared
}

// Stray describes a write that this trial got, though its ID is only in other trials.
// It is "" if there was none.
func (b *Binding) Stray() string {
	b.listener.mu.Lock()
	defer b.listener.mu.Unlock()
	return b.stray
}

// Err is the first thing that the flow asked for and no later trial could give
// it either. It stops the run.
func (b *Binding) Err() error {
	b.listener.mu.Lock()
	defer b.listener.mu.Unlock()
	return b.fatal
}

func (b *Binding) stop(err error) {
	b.listener.mu.Lock()
	defer b.listener.mu.Unlock()
	if b.fatal == nil {
		b.fatal = err
	}
}

func (b *Binding) leave() {
	b.listener.mu.Lock()
	defer b.listener.mu.Unlock()
	b.inFlight--
	b.quietSince = time.Now()
	b.requests.Done()
	b.wake()
}

// screen is called for a request that is in flight.
func (b *Binding) screen(r *http.Request) *Refusal {
	if b.services.Screen == nil {
		return nil
	}
	count := func(change int) {
		b.listener.mu.Lock()
		defer b.listener.mu.Unlock()
		b.inFlight += change
		b.wake()
	}
	aside := 0
	refusal := b.services.Screen(b.life, !rest.Request{Method: r.Method, Path: r.URL.Path}.Reads(), func() {
		if arrived, ok := r.Context().Value(arrivedKey{}).(func()); ok {
			arrived()
		}
		aside++
		count(-1)
	})
	count(aside)
	return refusal
}

// wake makes Settle look again.
func (b *Binding) wake() {
	select {
	case b.idle <- struct{}{}:
	default:
	}
}

func (b *Binding) observe(r Request) {
	b.observeMu.Lock()
	defer b.observeMu.Unlock()
	if b.services.Observe != nil && b.life.Err() == nil {
		b.services.Observe(r)
	}
}
