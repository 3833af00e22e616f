package model

import (
	"context"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"vlanbench/internal/record/trace"
)

// restFor is how long a server that failed gets no trial that another can take.
const restFor = 30 * time.Second

type server struct {
	// name is the base URL without credentials, for messages.
	name     string
	endpoint *url.URL
	// quirks holds the workarounds that the server is known to need.
	quirks atomic.Uint32

	busy      int
	restUntil time.Time
}

// pool spreads trials over a model's servers.
type pool struct {
	servers []*server
	// limit is the most trials on each server, or 0.
	limit int

	mu sync.Mutex
	// waiting is in order of arrival, which the sweep chose to suit prompt caches.
	waiting []*claim
	// failed holds, by trial, the servers that failed a trial which is moving on.
	failed map[string][]*server
	turn   int
}

func newPool(servers []*server, limit int) *pool {
	return &pool{servers: servers, limit: limit, failed: map[string][]*server{}}
}

// claim is a trial's request for a server and then its hold on it.
type claim struct {
	trial   string
	avoid   []*server
	server  *server
	granted chan struct{}
}

func (p *pool) take(ctx context.Context, key trace.Key) (*claim, error) {
	c := &claim{trial: key.TrialID(), granted: make(chan struct{})}
	p.mu.Lock()
	c.avoid = p.failed[c.trial]
	delete(p.failed, c.trial)
	p.waiting = append(p.waiting, c)
	p.grant()
	p.mu.Unlock()

	select {
	case <-c.granted:
		return c, nil
	case <-ctx.Done():
		p.release(c)
		return nil, ctx.Err()
	}
}

func (p *pool) release(c *claim) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if c.server != nil {
		c.server.busy--
	}
	p.waiting = slices.DeleteFunc(p.waiting, func(w *claim) bool { return w == c })
	p.grant()
}

func (p *pool) grant() {
	now := time.Now()
	p.waiting = slices.DeleteFunc(p.waiting, func(c *claim) bool {
		if c.server = p.choose(c.avoid, now); c.server == nil {
			return false
		}
		c.server.busy++
		p.turn++
		close(c.granted)
		return true
	})
}

// choose returns the least busy server that has room, taking equals in turn. A
// resting one is used only when all are resting.
func (p *pool) choose(avoid []*server, now time.Time) *server {
	var best *server
	for i := range p.servers {
		s := p.servers[(p.turn+i)%len(p.servers)]
		if !slices.Contains(avoid, s) && (best == nil || s.betterThan(best, now)) {
			best = s
		}
	}
	if p.limit > 0 && best.busy >= p.limit {
		return nil
	}
	return best
}

func (s *server) betterThan(other *server, now time.Time) bool {
	if resting := now.Before(s.restUntil); resting != now.Before(other.restUntil) {
		return !resting
	}
	return s.busy < other.busy
}

// canMove reports whether the model has a server that c's trial has not tried.
func (p *pool) canMove(c *claim) bool { return len(c.avoid)+1 < len(p.servers) }

// fail rests c's server, and keeps c's trial off it if that is to begin again.
func (p *pool) fail(c *claim) {
	p.mu.Lock()
	defer p.mu.Unlock()
	c.server.restUntil = time.Now().Add(restFor)
	if p.canMove(c) {
		p.failed[c.trial] = append(slices.Clone(c.avoid), c.server)
	}
}
