package flow

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"vlanbench/internal/support/failure"
)

// ErrMisplaced means that late requests may have been charged to the wrong trials,
// or to none, so that no verdict on the run's flows can be trusted.
var ErrMisplaced = errors.New("late requests cannot be charged to their trials")

// Err wraps ErrMisplaced once any request has shown that, and is otherwise nil.
func (b *Bench) Err() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, l := range b.listeners {
		lost, ok := l.Lost()
		if !ok || b.misplaced != nil {
			continue
		}
		after := lost.After.Round(time.Millisecond)
		b.misplaced = misplacedf("%s came to the address of %s after %s of silence, when it was over. "+
			"Run again with --flow-watch %s, or have the agent keep no address between chats", lost.Request, lost.Trial, after, 2*after)
	}
	return b.misplaced
}

func misplacedf(format string, args ...any) error {
	return failure.Results("%w: %s", ErrMisplaced, fmt.Sprintf(format, args...))
}

// giveUp makes the run stop with ErrMisplaced.
func (f *Flow) giveUp(format string, args ...any) {
	f.bench.mu.Lock()
	defer f.bench.mu.Unlock()
	f.bench.misplaced = cmp.Or(f.bench.misplaced, misplacedf("agent %s %s", f.spec.Name, fmt.Sprintf(format, args...)))
}
