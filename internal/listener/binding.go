package listener

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/netbox"
)

// Services are what the listener serves during one trial.
type Services struct {
	NetBox *netbox.Client
	// Model may be nil. Its calls are made one at a time.
	Model llms.Model
	// Observe, if set, is told of each request as it ends, one at a time.
	Observe func(Request)
}

// Request is something that a flow asked of the listener.
type Request struct {
	Service        Service
	Method, Target string
	Status         int
	// Detail is a write's body, the model's answer, or the reason for a refusal.
	Detail string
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

var errVacant = errors.New("no trial is running")

// Binding is one trial's hold on the listener.
type Binding struct {
	listener *Listener
	services Services
	life     context.Context
	end      context.CancelFunc
	requests sync.WaitGroup
	modelMu  sync.Mutex

	mu       sync.Mutex
	entered  int
	inFlight int
	lastEnd  time.Time
	fatal    error
}

// Bind serves these services until Release. It waits for the trial before it.
func (l *Listener) Bind(s Services) *Binding {
	<-l.vacant
	b := &Binding{listener: l, services: s}
	b.life, b.end = context.WithCancel(context.Background())
	l.binding.Store(b)
	return b
}

// Release cuts off the requests in flight. Once it returns, nothing touches the
// services again.
func (b *Binding) Release() {
	b.mu.Lock()
	b.end()
	b.mu.Unlock()
	b.requests.Wait()
	b.listener.binding.Store(nil)
	b.listener.vacant <- struct{}{}
}

// Settle returns once no request has been in flight for quiet, counted from now.
func (b *Binding) Settle(ctx context.Context, quiet time.Duration) error {
	for wait := quiet; wait > 0; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
		b.mu.Lock()
		if wait = quiet; b.inFlight == 0 {
			wait -= time.Since(b.lastEnd)
		}
		b.mu.Unlock()
	}
	return nil
}

// Requests counts the calls to NetBox and the model that have begun.
func (b *Binding) Requests() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.entered
}

// Err is the first thing that the flow asked for and no later trial could give
// it either. It carries an exit code.
func (b *Binding) Err() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.fatal
}

func (b *Binding) stop(err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.fatal == nil {
		b.fatal = err
	}
}

// enter counts a request as in flight until leave. The request must then run on
// the binding's life and not on its connection's: a flow that hangs up has not
// broken NetBox or the model, and its write must still land.
func (l *Listener) enter() (*Binding, error) {
	b := l.binding.Load()
	if b == nil {
		return nil, errVacant
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.life.Err() != nil {
		return nil, errVacant
	}
	b.entered++
	b.inFlight++
	b.requests.Add(1)
	return b, nil
}

func (b *Binding) leave() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.inFlight--
	b.lastEnd = time.Now()
	b.requests.Done()
}

func (b *Binding) observe(r Request) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.services.Observe != nil && b.life.Err() == nil {
		b.services.Observe(r)
	}
}
