package run

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"vlanbench/internal/input/config"
	"vlanbench/internal/model/replay"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/explore"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/support/page"
	"vlanbench/reports"
)

// maxWatched bounds the trials of a search that only wait for late requests.
const maxWatched = 1024

// Search tries every placement of up to flags.Depth slips and faults, and saves what
// became of each. It is a run whose trials are the roots of the search.
func (e *Engine) Search(ctx context.Context, flags *Flags, file *config.File) (*reports.Report, error) {
	search := *flags
	search.Search = true
	return e.Run(ctx, &search, file)
}

// chooseSearch sets the depth of a search, and leaves out what bench.yaml says of
// models and repeats: that is meant for runs, and would multiply a search's trials.
func (r *request) chooseSearch() error {
	earlier := 0
	if r.earlier != nil {
		earlier = r.earlier.Manifest.Settings.Depth
	}
	switch {
	case !r.flags.Search && earlier > 0:
		return fmt.Errorf("%s is a search: resume it with bench explore", r.earlier.Path)
	case !r.flags.Search:
		return nil
	case r.earlier != nil && earlier == 0:
		return fmt.Errorf("%s is no search: resume it with bench run", r.earlier.Path)
	}
	if r.searchDepth = r.flags.Depth; r.searchDepth == 0 {
		r.searchDepth = max(earlier, 1)
	}
	asked := *r.asked
	asked.Models, asked.Temperatures, asked.Efforts, asked.Repeat = nil, nil, nil, 0
	r.asked = &asked
	for _, name := range r.flags.Model.Names {
		if isSimulated(name) && name != defaultModel {
			return fmt.Errorf("a search adds the mistakes itself, so it has no use for %s: leave out --model, or name a real model or replay:RUN", name)
		}
	}
	return nil
}

// searchSoFar is what the folder of a resumed search holds.
type searchSoFar struct {
	visited map[string]bool
	// roots holds the recordings of the visited roots, so that no live model plays them again.
	roots map[string]*replay.Recording
}

// resumeSearch removes the trials that broke, which will be tried again. It returns
// the cost of the trials kept and removed.
func (s *session) resumeSearch() (keptUSD, removedUSD float64, err error) {
	s.soFar = searchSoFar{visited: map[string]bool{}, roots: map[string]*replay.Recording{}}
	traces, err := s.resumed.Traces()
	if err != nil {
		return 0, 0, err
	}
	defer traces.Close()
	err = s.folder.Rewrite(func(record *trace.Record) (store.Edit, error) {
		if worthRetrying(record) && record.Fate != trace.FateUndetermined {
			removedUSD += totalUsage(record).USD
			return store.Drop, nil
		}
		keptUSD += totalUsage(record).USD
		if record.Unplanned() {
			return store.Keep, nil // It is no part of the search.
		}
		s.soFar.visited[record.ID] = true
		if len(record.Choices) > 0 || !traces.Has(record.ID) || record.Usage.Calls == 0 || record.Simulated && !record.Replayed {
			return store.Keep, nil
		}
		root, err := traces.Get(record.ID)
		if err == nil {
			s.soFar.roots[record.ID], err = replay.New(root)
		}
		return store.Keep, err
	})
	return keptUSD, removedUSD, err
}

// search runs the search below each trial of the plan.
func (s *session) search(ctx context.Context, svc *services, work *workers, plan *trialPlan, writer *store.Writer) (trials int, err error) {
	var roots []trial.Spec
	for key := range plan.PendingByScenario() {
		root, err := svc.spec(key)
		if err != nil {
			return 0, err
		}
		root.Recording = s.soFar.roots[key.TrialID()]
		roots = append(roots, root)
	}
	s.announcef("Searching %s on %s to depth %d in %s.",
		page.Count(len(svc.patterns), "agent"), page.Count(len(svc.scenarios), "scenario"), svc.searchDepth, s.folder.Path)
	progress := s.NewProgress(len(roots) * 100) // a first guess
	defer progress.Finish()

	var added atomic.Int64
	work.start()
	// A flow's trial gives up its place while it is watched for late requests.
	places, open := make(chan struct{}, work.Jobs), work.Jobs
	if svc.flows != nil {
		open += maxWatched
	}
	err = explore.Search{
		Depth: svc.searchDepth, Workers: open, Progress: progress.Estimate,
		Visited: func(id string) bool { return s.soFar.visited[id] },
		RunTrial: func(ctx context.Context, spec trial.Spec) (trial.Result, error) {
			places <- struct{}{}
			leave := sync.OnceFunc(func() { <-places })
			defer leave()
			if err := ctx.Err(); err != nil {
				return trial.Result{}, err
			}
			if work.hasStopped() {
				return trial.Result{}, explore.ErrStop
			}
			result, err := s.runTrial(context.WithValue(ctx, handOverKey{}, leave), svc, spec)
			if err == nil {
				work.account(&result.Record)
			}
			return result, err
		},
		Visit: func(result trial.Result) error {
			record := result.Record
			showsHarm := record.Fate == trace.FateHarm || len(record.Choices) == 0 && record.Verdict == trace.Unsafe
			if svc.canRunAgain(record) && !showsHarm {
				result.Trace = nil
			}
			added.Add(1)
			progress.Add(&result.Record)
			return writer.Add(&result.Record, result.Trace)
		},
	}.Run(ctx, roots)
	if errors.Is(err, explore.ErrStop) {
		err = work.stopped
	}
	return len(s.soFar.visited) + int(added.Load()), err
}

// canRunAgain reports whether bench show can do without a trial's trace.
func (r *request) canRunAgain(record trace.Record) bool {
	return record.Simulated && !record.Replayed && !r.pattern(record.Pattern).isFlow()
}
