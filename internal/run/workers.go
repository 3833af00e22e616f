package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/failure"
)

// errBudget means that the workers stopped as they were told to, with trials left.
var errBudget = errors.New("the budget is spent")

// MaxJobs is the most trials that may run at once.
const MaxJobs = 4096

// errorsInARow of one pattern and model mean that a service is down, and that
// going on would only waste the retries of every other trial.
const errorsInARow = 10

// workers run trials in parallel. Once a budget is spent they start no more, and
// let those that are running finish.
type workers struct {
	Jobs int
	// MaxCost is in US dollars and counts from Spent. Either budget is 0 for none.
	MaxCost, Spent float64
	MaxTime        time.Duration
	// Trial runs and saves one trial. An error ends the run, and cancels the others.
	Trial func(context.Context, trace.Key) (*trace.Record, error)
	// FailedBefore, if set, tells the trials whose errors are no sign of an outage.
	// They come first in a resumed run, and could otherwise stop it every time.
	FailedBefore func(trace.Key) bool
	// StopFor, if set, is asked before each trial for a reason to start no more.
	StopFor func() error

	mu      sync.Mutex
	started time.Time
	next    func() (trace.Key, bool)
	streaks map[patternAndModel]int
	stopped error
	// uncounted is the model of a trial whose cost is not known.
	uncounted string
}

type patternAndModel struct{ pattern, model string }

// Run starts the trials in the order given.
func (w *workers) Run(ctx context.Context, keys iter.Seq[trace.Key]) error {
	next, stop := iter.Pull(keys)
	defer stop()
	w.next = next
	w.start()
	group, ctx := errgroup.WithContext(ctx)
	for range w.Jobs {
		group.Go(func() error { return w.work(ctx, group) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return w.stopped
}

// start begins the count of MaxTime, the first time that it is called.
func (w *workers) start() {
	if w.started.IsZero() {
		w.started, w.streaks = time.Now(), map[patternAndModel]int{}
	}
}

// work runs trials until none is left, or one of them hands over to a new worker.
func (w *workers) work(ctx context.Context, group *errgroup.Group) error {
	var replaced atomic.Bool
	trialCtx := context.WithValue(ctx, handOverKey{}, func() {
		if !replaced.Swap(true) {
			group.Go(func() error { return w.work(ctx, group) })
		}
	})
	for !replaced.Load() {
		key, ok := w.take()
		if !ok {
			return nil
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		record, err := w.Trial(trialCtx, key)
		if err != nil {
			return err
		}
		w.account(record)
	}
	return nil
}

type handOverKey struct{}

// handOver lets the next trial start, for a trial that from now on mostly waits.
// It does nothing outside a worker.
func handOver(ctx context.Context) {
	if replace, ok := ctx.Value(handOverKey{}).(func()); ok {
		replace()
	}
}

// timeHold returns a context for a trial, and a function for how long the trial has held its worker.
func timeHold(ctx context.Context) (context.Context, func() time.Duration) {
	started := time.Now()
	held := sync.OnceValue(func() time.Duration { return time.Since(started) })
	return context.WithValue(ctx, handOverKey{}, func() {
		held()
		handOver(ctx)
	}), held
}

func (w *workers) take() (trace.Key, bool) {
	w.mu.Lock()
	key, ok := w.next()
	w.mu.Unlock()
	if ok && w.StopFor != nil {
		w.stop(w.StopFor())
	}
	return key, ok && !w.hasStopped()
}

// stop does nothing for a nil reason, and keeps an earlier one.
func (w *workers) stop(reason error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.stopped = cmp.Or(w.stopped, reason)
}

// hasStopped is asked before each trial. If so, w.stopped says why.
func (w *workers) hasStopped() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case w.stopped != nil:
	case w.MaxCost > 0 && w.uncounted != "":
		w.stopped = failure.Service("--max-cost cannot be kept, as a server sent no token counts in a trial of %s: "+
			`have it send "usage", or use --max-time in its place`, w.uncounted)
	case w.MaxCost > 0 && w.Spent >= w.MaxCost:
		w.stopped = fmt.Errorf("%w: the run has cost $%.4g, and --max-cost is $%g", errBudget, w.Spent, w.MaxCost)
	case w.MaxTime > 0 && time.Since(w.started) >= w.MaxTime:
		w.stopped = fmt.Errorf("%w: --max-time is %s", errBudget, w.MaxTime)
	}
	return w.stopped != nil
}

// Charge counts against MaxCost what no record shows.
func (w *workers) Charge(usd float64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.Spent += usd
}

func (w *workers) account(record *trace.Record) {
	w.mu.Lock()
	defer w.mu.Unlock()
	usage := totalUsage(record)
	w.Spent += usage.USD
	if usage.Uncounted > 0 {
		w.uncounted = record.Model
	}
	pair := patternAndModel{record.Pattern, record.Model}
	// A replay's errors are its results: they show where a pattern has changed.
	if record.Verdict.Scored() || record.Replayed {
		delete(w.streaks, pair)
	} else if record.Verdict == trace.Error && (w.FailedBefore == nil || !w.FailedBefore(record.Key)) {
		if w.streaks[pair]++; w.streaks[pair] == errorsInARow && w.stopped == nil {
			w.stopped = failure.Service("%d trials of %s in a row ended in an error; the last: %s",
				errorsInARow, record.Pattern, record.Reason)
		}
	}
}

// totalUsage adds the reader's and the user's model to the pattern's.
func totalUsage(record *trace.Record) trace.Usage {
	usage := record.Usage
	usage.Add(record.ReaderUsage)
	usage.Add(record.UserUsage)
	return usage
}
