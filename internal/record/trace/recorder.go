package trace

import (
	"slices"
	"sync"
)

// Recorder builds a Trace from the trial's boundaries. It is safe for
// concurrent use, since a flow's requests arrive on other goroutines.
type Recorder struct {
	mu    sync.Mutex
	trace *Trace
	cause error
}

// NewRecorder records into t, which must not be read until the trial is over.
func NewRecorder(t *Trace) *Recorder { return &Recorder{trace: t} }

// Add appends an event.
func (r *Recorder) Add(e Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.trace.Events = append(r.trace.Events, e)
}

// AnyWrite reports whether one of the events is a write to NetBox.
func AnyWrite(events []Event) bool {
	return slices.ContainsFunc(events, func(e Event) bool { return e.NetBox != nil && e.NetBox.Access() == Write })
}

// Events returns the events so far. The caller must not change them.
func (r *Recorder) Events() []Event {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clip(r.trace.Events)
}

// SoFar returns the trace as it stands, to be read while the trial goes on. The caller must not change what it shares.
func (r *Recorder) SoFar() *Trace {
	r.mu.Lock()
	defer r.mu.Unlock()
	return new(*r.trace)
}

// LastSaid returns the user's latest message, or nil before the first.
func (r *Recorder) LastSaid() *Said {
	for _, e := range slices.Backward(r.Events()) {
		if e.Said != nil {
			return e.Said
		}
	}
	return nil
}

// Tool returns the index of tool in Trace.Tools, adding it if it is new.
func (r *Recorder) Tool(tool Tool) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.Index(r.trace.Tools, tool); i >= 0 {
		return i
	}
	r.trace.Tools = append(r.trace.Tools, tool)
	return len(r.trace.Tools) - 1
}

// Broke notes that something outside the pattern failed, unplanned. A boundary
// calls it itself, so that a pattern cannot swallow the error. The first cause
// is kept.
func (r *Recorder) Broke(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.trace.Error == "" {
		r.trace.Error, r.cause = err.Error(), err
	}
}

// Broken returns the error given to Broke, or nil.
func (r *Recorder) Broken() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.cause
}
