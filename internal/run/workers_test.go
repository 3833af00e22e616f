package run

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/failure"
)

// runWorkers runs 100 trials of one simulated second each, and counts those that finish.
func runWorkers(t *testing.T, s *workers, outcome func(trace.Key) (trace.Record, error)) (finished int, took time.Duration, err error) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		var count atomic.Int64
		s.Trial = func(ctx context.Context, key trace.Key) (*trace.Record, error) {
			select {
			case <-time.After(time.Second):
			case <-ctx.Done():
				return nil, ctx.Err()
			}
			count.Add(1)
			record, err := outcome(key)
			record.Key = key
			return &record, err
		}
		start := time.Now()
		err = s.Run(t.Context(), planOf(t, store.Shard{}, matrixOf(1, 1, 1, 100)).Pending())
		finished, took = int(count.Load()), time.Since(start)
	})
	return finished, took, err
}

func passing(trace.Key) (trace.Record, error) {
	return trace.Record{Judgement: trace.Judgement{Verdict: trace.Pass}, Usage: trace.Usage{USD: 1}}, nil
}

func TestJobsRunSideBySide(t *testing.T) {
	if finished, took, err := runWorkers(t, &workers{Jobs: 25}, passing); finished != 100 || took != 4*time.Second || err != nil {
		t.Errorf("%d trials in %s: %v", finished, took, err)
	}
}

func TestBudgetsLetRunningTrialsFinish(t *testing.T) {
	for _, c := range []struct {
		sweep *workers
		want  int
	}{
		{&workers{Jobs: 4, MaxTime: 2500 * time.Millisecond}, 12},
		{&workers{Jobs: 1, MaxCost: 10, Spent: 3}, 7},
		{&workers{Jobs: 4, MaxCost: 10, Spent: 10}, 0},
		{&workers{Jobs: 1, MaxCost: 100}, 100},
	} {
		if finished, _, err := runWorkers(t, c.sweep, passing); finished != c.want || errors.Is(err, errBudget) != (c.want < 100) {
			t.Errorf("%d trials, want %d: %v", finished, c.want, err)
		}
	}
}

func TestOnlyAnUnbrokenStreakOfErrorsStopsARun(t *testing.T) {
	for passEvery, want := range map[int]int{errorsInARow: 100, errorsInARow + 1: errorsInARow + 1} {
		finished, _, err := runWorkers(t, &workers{Jobs: 1}, func(key trace.Key) (trace.Record, error) {
			if key.Repeat%passEvery == 0 {
				return passing(key)
			}
			return trace.Record{Judgement: trace.Judgement{Verdict: trace.Error}}, nil
		})
		if finished != want || (failure.CauseOf(err) == failure.ServiceDown) != (want < 100) {
			t.Errorf("with a pass every %d: %d trials, want %d: %v", passEvery, finished, want, err)
		}
	}
}

func TestOldErrorsDoNotKeepAResumedRunFromTheRest(t *testing.T) {
	old := func(key trace.Key) bool { return key.Repeat < 2*errorsInARow }
	finished, _, err := runWorkers(t, &workers{Jobs: 1, FailedBefore: old}, func(key trace.Key) (trace.Record, error) {
		if old(key) {
			return trace.Record{Judgement: trace.Judgement{Verdict: trace.Error}}, nil
		}
		return passing(key)
	})
	if finished != 100 || err != nil {
		t.Errorf("%d trials: %v", finished, err)
	}
}

func TestAFatalErrorEndsTheRun(t *testing.T) {
	wrongKey := errors.New("wrong key")
	finished, _, err := runWorkers(t, &workers{Jobs: 4}, func(trace.Key) (trace.Record, error) { return trace.Record{}, wrongKey })
	if finished > 4 || !errors.Is(err, wrongKey) {
		t.Errorf("%d trials: %v", finished, err)
	}
}

func TestACostLimitStopsARunWhoseCostIsNotKnown(t *testing.T) {
	uncounted := func(trace.Key) (trace.Record, error) {
		return trace.Record{Judgement: trace.Judgement{Verdict: trace.Pass}, Usage: trace.Usage{Calls: 1, Uncounted: 1}}, nil
	}
	if finished, _, err := runWorkers(t, &workers{Jobs: 1, MaxCost: 5}, uncounted); finished != 1 || err == nil || !strings.Contains(err.Error(), "no token counts") {
		t.Errorf("%d trials, and %v", finished, err)
	}
	if finished, _, err := runWorkers(t, &workers{Jobs: 1}, uncounted); finished != 100 || err != nil {
		t.Errorf("with no limit: %d trials, and %v", finished, err)
	}
}
