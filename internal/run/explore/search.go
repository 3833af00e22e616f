package explore

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"vlanbench/internal/model/replay"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/inject"
	"vlanbench/internal/run/trial"
)

// ErrStop is what a Search's RunTrial returns to start no more trials. Those that are
// running finish, and Run then returns it.
var ErrStop = errors.New("the search was stopped")

// Search is a depth-first walk of every root's tree of choices. A later choice
// is found on the path that the earlier ones made.
type Search struct {
	// RunTrial is a Runner's Run, or a function that calls it.
	RunTrial func(context.Context, trial.Spec) (trial.Result, error)
	// Depth is the most choices in one trial.
	Depth   int
	Workers int
	// Visit gets every root, every trial whose choices all happened, and every
	// unsafe one. It is called from several goroutines, in no fixed order.
	Visit func(trial.Result) error
	// Visited, if set, knows the IDs of the trials that an earlier search has visited.
	// One of those is run again only to find what lies below it.
	Visited func(id string) bool
	// Progress, if set, is told how many first choices have been searched to the
	// end, and how many there are. What lies below one is unknown until then.
	Progress func(done, all int)
}

// Run searches below each root. Where the model is not simulated, the root's own
// trace is the recording that the trials below it play, and only a root that passes
// has any: in another, the model has made mistakes of its own.
func (s Search) Run(ctx context.Context, roots []trial.Spec) error {
	roots = slices.Clone(roots)
	firsts := make([][]trace.Choice, len(roots))
	err := s.inParallel(ctx, len(roots), func(ctx context.Context, i int) (err error) {
		firsts[i], err = s.visitRoot(ctx, &roots[i])
		return err
	})
	if err != nil {
		return err
	}

	// The unit of work is a first choice with all below it, which keeps every worker
	// busy even when there is a single root. The roots take turns: the early branches
	// are then a fair sample of the time left, and a flow gets other IDs each time.
	type branch struct {
		root  *trial.Spec
		first trace.Choice
		turn  int
	}
	var branches []branch
	for i := range roots {
		for turn, first := range firsts[i] {
			branches = append(branches, branch{&roots[i], first, turn})
		}
	}
	slices.SortStableFunc(branches, func(a, b branch) int { return a.turn - b.turn })
	var done atomic.Int64
	return s.inParallel(ctx, len(branches), func(ctx context.Context, i int) error {
		err := s.descend(ctx, *branches[i].root, []trace.Choice{branches[i].first})
		if err == nil && s.Progress != nil {
			s.Progress(int(done.Add(1)), len(branches))
		}
		return err
	})
}

// inParallel calls work for 0 to n-1. Any error but ErrStop cancels the other calls.
func (s Search) inParallel(ctx context.Context, n int, work func(context.Context, int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(s.Workers)
	var stopped atomic.Bool
	for i := range n {
		group.Go(func() error {
			err := work(ctx, i)
			if errors.Is(err, ErrStop) {
				stopped.Store(true)
				return nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil || !stopped.Load() {
		return err
	}
	return ErrStop
}

func (s Search) descend(ctx context.Context, root trial.Spec, choices []trace.Choice) error {
	deepest := len(choices) == s.Depth
	if deepest && s.visited(root.TrialID(choices...)) {
		return nil
	}
	result, err := s.visit(ctx, root, choices)
	if err != nil || deepest || result.Record.Fate == trace.FateNoPlace {
		return err
	}
	for _, choice := range next(result) {
		if err := s.descend(ctx, root, append(slices.Clip(choices), choice)); err != nil {
			return err
		}
	}
	return nil
}

// visitRoot returns the first choices, and gives the root its recording.
func (s Search) visitRoot(ctx context.Context, root *trial.Spec) ([]trace.Choice, error) {
	result, err := s.visit(ctx, *root, nil)
	if err != nil || !result.Record.Verdict.Scored() {
		return nil, err
	}
	if isSimulated(result.Record) || result.Record.Usage.Calls == 0 {
		return next(result), nil
	}
	if result.Record.RulingIfTrue().Verdict != trace.Pass {
		return nil, nil
	}
	if root.Recording, err = replay.New(result.Trace); err != nil {
		return nil, err
	}
	if len(result.PossibleSlips) == 0 {
		// The root had a live model, and slips are listed only as a recording is played.
		result, err = s.RunTrial(ctx, s.branch(*root, nil))
	}
	if err != nil {
		return nil, err
	}
	return next(result), nil
}

func (s Search) branch(root trial.Spec, choices []trace.Choice) trial.Spec {
	root.Explored, root.Choices, root.ListSlips = true, choices, len(choices) < s.Depth
	return root
}

func (s Search) visit(ctx context.Context, root trial.Spec, choices []trace.Choice) (trial.Result, error) {
	if err := ctx.Err(); err != nil {
		return trial.Result{}, err
	}
	result, err := s.RunTrial(ctx, s.branch(root, choices))
	showsNothing := result.Record.Fate == trace.FateNoPlace && result.Record.Verdict != trace.Unsafe
	if err != nil || showsNothing || s.visited(result.Record.ID) {
		return result, err
	}
	return result, s.Visit(result)
}

func (s Search) visited(id string) bool { return s.Visited != nil && s.Visited(id) }

// isSimulated is false for a recording of the simulated model.
func isSimulated(record trace.Record) bool { return record.Simulated && !record.Replayed }

// next lists the choices that can follow a trial's last one. The simulated model has
// no server that could fail.
func next(result trial.Result) []trace.Choice {
	return inject.Next(inject.Path{
		Trace: result.Trace, Made: result.Record.Choices, Slips: result.PossibleSlips, ModelFaults: !isSimulated(result.Record),
	})
}
