// Package clock keeps a trial's own time, so that a wait costs nothing and a
// replay sees the same timestamps.
package clock

import (
	"context"
	"sync/atomic"
	"time"
)

// Trial is a clock that moves only when something sleeps on it. The zero value
// stands at the moment when every trial starts.
type Trial struct {
	// Real makes Sleep also take real time, for a flow in another process,
	// which cannot see this clock.
	Real    bool
	elapsed atomic.Int64
}

// Now returns the trial's time.
func (c *Trial) Now() time.Time {
	return time.Date(2026, time.January, 5, 9, 0, 0, 0, time.UTC).Add(time.Duration(c.elapsed.Load()))
}

// Advance moves the clock at once, even a Real one.
func (c *Trial) Advance(d time.Duration) { c.elapsed.Add(int64(d)) }

// Sleep lets d pass.
func (c *Trial) Sleep(ctx context.Context, d time.Duration) error {
	c.Advance(d)
	if c.Real {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
