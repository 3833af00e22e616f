package flow

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"vlanbench/internal/failure"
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
		if lost.OwnAddress {
			b.misplaced = misplacedf("%s came to the address of %s %s after its last reply, when it was over. "+
				"Run again with --flow-watch %s, or have the flow keep no address between chats", lost.Request, lost.Trial, after, settleFor(after))
		} else {
			b.misplaced = misplacedf("%s asked for a name from %s %s after its last reply, and was answered by another trial. %s",
				lost.Request, lost.Trial, after, l.flow.cure(after))
		}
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
	f.bench.misplaced = cmp.Or(f.bench.misplaced, misplacedf("flow %s %s", f.spec.Name, fmt.Sprintf(format, args...)))
}

// cure is for a flow that works on by name. Its pause may have been counted from a
// later trial than its own, so the wait is never shorter than the watch.
func (f *Flow) cure(pause time.Duration) string {
	return fmt.Sprintf("Run again with --settle %s, or send the flow {{netbox_url}}", max(settleFor(pause), f.spec.watch()))
}
