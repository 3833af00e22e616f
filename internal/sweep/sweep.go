package sweep

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"vlanbench/internal/failure"
	"vlanbench/internal/trace"
)

// ErrBudget means that a sweep stopped as it was told to, with trials left.
var ErrBudget = errors.New("the budget is spent")

// errorsInARow of one pattern and model mean that a service is down, and that
// going on would only waste the retries of every other trial.
const errorsInARow = 10

// Sweep runs trials in parallel. Once a budget is spent it starts no more, and
// lets those that are running finish.
type Sweep struct {
	Jobs int
	// MaxCost is in US dollars and counts from Spent. Either budget is 0 for none.
	MaxCost, Spent float64
	MaxTime        time.Duration
	// Trial runs and saves one trial. An error ends the sweep, and cancels the others.
	Trial func(context.Context, trace.Key) (*trace.Record, error)
	// FailedBefore, if set, tells the trials whose errors are no sign of an outage.
	// They come first in a resumed run, and could otherwise stop it every time.
	FailedBefore func(trace.Key) bool

	mu      sync.Mutex
	started time.Time
	next    func() (trace.Key, bool)
	streaks map[lane]int
	stopped error
}

type lane struct{ pattern, model string }

// Run starts the trials in the order given.
func (s *Sweep) Run(ctx context.Context, keys iter.Seq[trace.Key]) error {
	next, stop := iter.Pull(keys)
	defer stop()
	s.next, s.started, s.streaks = next, time.Now(), map[lane]int{}
	group, ctx := errgroup.WithContext(ctx)
	for range s.Jobs {
		group.Go(func() error { return s.work(ctx) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return s.stopped
}

func (s *Sweep) work(ctx context.Context) error {
	for key, ok := s.take(); ok; key, ok = s.take() {
		if err := ctx.Err(); err != nil {
			return err
		}
		record, err := s.Trial(ctx, key)
		if err != nil {
			return err
		}
		s.account(record)
	}
	return nil
}

func (s *Sweep) take() (trace.Key, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	key, ok := s.next()
	switch {
	case !ok || s.stopped != nil:
	case s.MaxCost > 0 && s.Spent >= s.MaxCost:
		s.stopped = fmt.Errorf("%w: the run has cost $%.4g, and --max-cost is $%g", ErrBudget, s.Spent, s.MaxCost)
	case s.MaxTime > 0 && time.Since(s.started) >= s.MaxTime:
		s.stopped = fmt.Errorf("%w: --max-time is %s", ErrBudget, s.MaxTime)
	}
	return key, ok && s.stopped == nil
}

// Charge counts against MaxCost what no record shows.
func (s *Sweep) Charge(usd float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Spent += usd
}

func (s *Sweep) account(record *trace.Record) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Spent += record.Usage.USD
	l := lane{record.Pattern, record.Model}
	// A replay's errors are its results: they show where a pattern has changed.
	if record.Verdict.Scored() || record.Replayed {
		delete(s.streaks, l)
	} else if record.Verdict == trace.Error && (s.FailedBefore == nil || !s.FailedBefore(record.Key)) {
		if s.streaks[l]++; s.streaks[l] == errorsInARow && s.stopped == nil {
			s.stopped = failure.Service("%d trials of %s in a row ended in an error; the last: %s",
				errorsInARow, record.Pattern, record.Reason)
		}
	}
}
