package listener

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"vlanbench/internal/netbox/backend/rest"
)

// maxStrayWrites bounds what a listener remembers. One is enough to fail a gate.
const maxStrayWrites = 100

// StrayWrite is a write for NetBox that reached the listener, and that no trial answers for.
type StrayWrite struct {
	// Flow is "" if no fact says which of the listener's flows sent it.
	Flow string
	// Detail gives the request, and why it is no trial's.
	Detail string
	At     time.Time
}

// StrayWrites lists them in the order in which they came.
func (l *Listener) StrayWrites() []StrayWrite {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.strays)
}

// isWrite reports whether a request could change a NetBox. Models, MCP and GraphQL
// are asked by POST too, so that counts only below an /api/.
func isWrite(r *http.Request) bool {
	if r.Method == http.MethodPost {
		return strings.Contains(r.URL.Path, "/api/")
	}
	return !rest.Request{Method: r.Method}.Reads()
}

// noteStray remembers a request that no trial answers for, if it is a write.
func (l *Listener) noteStray(r *http.Request, why string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.addStray(r, l.flowAt[callerOf(r.Context()).path], why)
}

// addStray is noteStray for a caller that holds the mutex.
func (l *Listener) addStray(r *http.Request, flow, why string) {
	if isWrite(r) && len(l.strays) < maxStrayWrites {
		l.strays = append(l.strays, StrayWrite{flow, describe(r) + " is part of no trial: " + why, time.Now()})
	}
}

// holdOpen keeps the trial at a request's address from settling until done is called,
// so that a body that is slow to arrive still finds it.
func (l *Listener) holdOpen(r *http.Request) (done func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	b := cmp.Or(l.byPath[callerOf(r.Context()).path], l.holder)
	if b == nil || r.ContentLength == 0 {
		return func() {}
	}
	b.arriving++
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		b.arriving--
		b.wake()
	}
}
