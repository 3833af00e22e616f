package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/kballard/go-shellquote"

	"vlanbench/internal/failure"
	"vlanbench/internal/page"
	"vlanbench/internal/store"
	"vlanbench/internal/sweep"
	"vlanbench/internal/trace"
)

// sitting is one process's work on a run folder: all of the run, or a part
// that --resume goes on from.
type sitting struct {
	*app
	// folder is nil until it is locked, which a new run does as late as it can.
	folder  *store.Folder
	resumed *store.Run
	// answered is set once a model or a flow has played a trial to its verdict.
	answered   atomic.Bool
	discarding sync.Mutex
}

// findEarlier locks and opens the run to resume. With --resume and an --out that
// holds no run, it starts one, so that a scheduler can always pass --resume.
func (s *sitting) findEarlier(f *runFlags) (err error) {
	if f.resume && f.out == "" {
		var found bool
		if f.out, found = store.Latest(runsDir); !found {
			return fmt.Errorf("there is no run in %s to resume: name its folder with --out", runsDir)
		}
	}
	if f.out == "" {
		return nil
	}
	if store.Exists(f.out) && !f.dryRun {
		if s.folder, err = store.Lock(f.out); err != nil {
			return err
		}
	}
	if !f.resume || !store.Exists(f.out) {
		return store.CheckUnused(f.out)
	}
	s.resumed, err = store.Open(f.out)
	if err == nil && s.resumed.Manifest.Settings.Depth > 0 {
		return fmt.Errorf("%s is a search, which cannot be resumed", f.out)
	}
	return err
}

func (s *sitting) unlock() {
	if s.folder != nil {
		_ = s.folder.Unlock() // The lock ends with the process anyway.
	}
}

func (s *sitting) run(ctx context.Context, g *rig) error {
	m, plan, err := planRun(g.request, s.resumed)
	if err != nil {
		return err
	}
	m.NetBox.Version = g.backend.Version()
	work := &sweep.Sweep{Jobs: g.jobs(), MaxCost: g.maxCost(), MaxTime: cmp.Or(g.flags.MaxTime, g.file.MaxTime), FailedBefore: plan.FailedBefore}
	if s.resumed == nil {
		s.folder, err = newFolder(g.flags.out)
	} else {
		work.Spent, err = s.resume(plan, m)
	}
	if err != nil {
		return err
	}
	writer, err := s.folder.Append()
	if err != nil {
		return err
	}
	before, err := s.folder.Checkpoint()
	if err == nil {
		err = describeRun(s.folder, g.request, m)
	}
	if err != nil {
		return errors.Join(err, writer.Close())
	}
	g.discard = func(usd float64) error {
		work.Charge(usd)
		return s.discard(m, usd)
	}
	stopped := s.sweep(ctx, g, work, plan, writer)
	if err := writer.Close(); err != nil {
		stopped = err
	}
	return s.end(ctx, stopped, m, before)
}

// resume returns all that the run has cost so far.
func (s *sitting) resume(plan *sweep.Plan, m *store.Manifest) (usd float64, err error) {
	kept, removed, err := plan.Resume(s.folder)
	m.DiscardedUSD += removed
	return kept + m.DiscardedUSD, err
}

func (s *sitting) discard(m *store.Manifest, usd float64) error {
	s.discarding.Lock()
	defer s.discarding.Unlock()
	m.DiscardedUSD += usd
	return s.folder.SaveManifest(m)
}

func (s *sitting) sweep(ctx context.Context, g *rig, work *sweep.Sweep, plan *sweep.Plan, writer *store.Writer) error {
	keys, left := plan.Pending(), plan.Left()
	if g.backend.Serial() {
		keys, work.Jobs = plan.PendingByScenario(), 1
	}
	verb := "Running"
	if s.resumed != nil {
		verb = "Resuming with"
	}
	s.notef("%s %s in %s, %d at a time.", verb, page.Count(left, "trial"), s.folder.Path, work.Jobs)
	progress := newProgress(s.stderr, left)
	defer progress.finish()
	work.Trial = func(ctx context.Context, key trace.Key) (*trace.Record, error) {
		spec, err := g.spec(key)
		if err != nil {
			return nil, err
		}
		result, err := g.run(ctx, spec)
		if err != nil {
			return nil, trialError{err, key.Model}
		}
		if result.Record.Verdict.Scored() && (result.Record.Usage.Calls > 0 || spec.External) {
			s.answered.Store(true)
		}
		progress.add(&result.Record)
		return &result.Record, writer.Add(&result.Record, result.Trace)
	}
	return work.Run(ctx, keys)
}

// end reports the run, or says how to go on with it.
func (s *sitting) end(ctx context.Context, stopped error, m *store.Manifest, before *store.Checkpoint) error {
	goOn := "Finished trials are saved. To go on, repeat the command with --resume --out " + shellquote.Join(s.folder.Path)
	badInput := failure.CauseOf(stopped) == failure.BadInput
	switch {
	case stopped == nil && m.Planned == 0:
		s.notef("No trial falls to shard %s.", m.Shard)
		return nil
	case stopped == nil:
		return s.conclude(s.folder)
	case errors.Is(stopped, sweep.ErrBudget):
		s.notef("Stopped, as %v.\n%s", stopped, goOn)
		return s.conclude(s.folder)
	case ctx.Err() != nil:
		return fmt.Errorf("%w. %s", errInterrupted, goOn)
	case badInput && !s.answered.Load():
		// A mistyped model would otherwise stay in run.json, for ever unfinished.
		return errors.Join(stopped, before.Restore())
	case badInput:
		return errors.Join(fmt.Errorf("%w\n%s", stopped, goOn), s.forgetRefused(stopped, m))
	default:
		return failure.OrService(fmt.Errorf("%w\n%s", stopped, goOn))
	}
}
