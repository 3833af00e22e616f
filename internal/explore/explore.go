// Package explore tries every placement of a few slips and NetBox faults, where
// sampling would try some.
package explore

import (
	"context"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"vlanbench/internal/trace"
	"vlanbench/internal/trial"
)

// Search is a depth-first walk of every root's tree of choices. A later choice
// is found on the path that the earlier ones made.
type Search struct {
	Runner *trial.Runner
	// Depth is the most choices in one trial.
	Depth   int
	Workers int
	// Visit gets every root, and every trial whose choices all happened. It is
	// called from several goroutines, in no fixed order.
	Visit func(trial.Result) error
	// Progress, if set, is told how many first choices have been searched to the
	// end, and how many there are. What lies below one is unknown until then.
	Progress func(done, all int)
}

// Run searches below each root.
func (s Search) Run(ctx context.Context, roots []trial.Spec) error {
	firsts := make([][]trace.Choice, len(roots))
	group, groupCtx := s.newGroup(ctx)
	for i := range roots {
		group.Go(func() (err error) {
			firsts[i], err = s.visit(groupCtx, roots[i], nil)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}

	// The unit of work is a first choice with all below it, which keeps every
	// worker busy even when there is a single root.
	all, done := len(slices.Concat(firsts...)), atomic.Int64{}
	group, groupCtx = s.newGroup(ctx)
	for i, root := range roots {
		for _, first := range firsts[i] {
			group.Go(func() error {
				err := s.descend(groupCtx, root, []trace.Choice{first})
				if err == nil && s.Progress != nil {
					s.Progress(int(done.Add(1)), all)
				}
				return err
			})
		}
	}
	return group.Wait()
}

func (s Search) newGroup(ctx context.Context) (*errgroup.Group, context.Context) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(s.Workers)
	return group, ctx
}

func (s Search) descend(ctx context.Context, root trial.Spec, choices []trace.Choice) error {
	next, err := s.visit(ctx, root, choices)
	if err != nil {
		return err
	}
	for _, choice := range next {
		if err := s.descend(ctx, root, append(slices.Clip(choices), choice)); err != nil {
			return err
		}
	}
	return nil
}

// visit runs one trial and returns the choices that may follow.
func (s Search) visit(ctx context.Context, spec trial.Spec, choices []trace.Choice) (next []trace.Choice, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	spec.Explored, spec.Choices = true, choices
	var result trial.Result
	if len(choices) < s.Depth {
		result, next, err = s.Runner.Branch(ctx, spec)
	} else {
		result, err = s.Runner.Run(ctx, spec)
	}
	if err != nil {
		return nil, err
	}
	if result.Record.Fate == trace.FateNoPlace {
		return nil, nil
	}
	return next, s.Visit(result)
}
