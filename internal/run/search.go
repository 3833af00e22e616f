package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"vlanbench/internal/config"
	"vlanbench/internal/explore"
	"vlanbench/internal/failure"
	"vlanbench/internal/page"
	"vlanbench/internal/store"
	"vlanbench/internal/trace"
	"vlanbench/internal/trial"
	"vlanbench/reports"
)

// SearchFlags are the flags that only a search has.
type SearchFlags struct {
	// Depth is the most slips and faults in one trial.
	Depth int
}

// newSearchRequest asks for one trial of each pattern and scenario, with the
// simulated model on the fake NetBox. Those are the roots of the search.
func (e *Engine) newSearchRequest(flags *Flags, search SearchFlags, file *config.File) (*request, error) {
	r := &request{Engine: e, flags: flags, file: file, asked: file, earlier: noEarlierRun(), searchDepth: search.Depth}
	r.settings = r.chooseSettings()
	roots := store.Matrix{Models: []string{defaultModel}, Repeat: 1}
	var badPatterns, badScenarios error
	roots.Patterns, badPatterns = r.choosePatterns(store.Inputs{})
	roots.Scenarios, badScenarios = r.chooseScenarios(store.Inputs{})
	r.matrices = []store.Matrix{roots}
	return r, errors.Join(badPatterns, badScenarios, r.checkModels())
}

// Search tries every placement of slips and faults, and saves what became of each.
func (e *Engine) Search(ctx context.Context, flags *Flags, search SearchFlags, file *config.File) (*reports.Report, error) {
	r, err := e.newSearchRequest(flags, search, file)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(r.patterns, (*chosenPattern).isFlow); i >= 0 {
		return nil, errors.New(r.patterns[i].Name + " is a flow, which a search cannot rerun at will: name the others with --patterns")
	}
	if flags.Out != "" && store.Exists(flags.Out) {
		return nil, errors.New(flags.Out + " already holds a run, and a search cannot be resumed: choose another --out")
	}
	folder, err := newFolder(flags.Out)
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Unlock() }() // The lock ends with the process anyway.

	err = r.withServices(ctx, func(svc *services) error { return svc.search(ctx, folder) })
	if ctx.Err() != nil {
		return nil, fmt.Errorf("%w. %s holds a part of the search", ErrInterrupted, folder.Path)
	}
	if err != nil {
		return nil, failure.OrService(err)
	}
	return e.conclude(folder)
}

func (svc *services) search(ctx context.Context, folder *store.Folder) error {
	var roots []trial.Spec
	// By scenario, so that the early branches are a fair sample for the time left.
	for _, s := range svc.scenarios {
		for _, c := range svc.patterns {
			root, err := svc.spec(trace.Key{Pattern: c.Name, Scenario: s.Name, Model: defaultModel})
			if err != nil {
				return err
			}
			roots = append(roots, root)
		}
	}
	m := svc.manifest()
	m.NetBox.Version = svc.backend.Version()
	if err := describeRun(folder, svc.request, m); err != nil {
		return err
	}
	writer, err := folder.Append()
	if err != nil {
		return err
	}

	svc.notef("Searching %s on %s to depth %d in %s.",
		page.Count(len(svc.patterns), "pattern"), page.Count(len(svc.scenarios), "scenario"), m.Settings.Depth, folder.Path)
	progress := svc.NewProgress(len(roots) * 100) // a first guess
	var trials atomic.Int64
	err = explore.Search{
		Runner: svc.runner, Depth: m.Settings.Depth, Workers: svc.jobs(), Progress: progress.Estimate,
		Visit: func(result trial.Result) error {
			if result.Record.Fate != trace.FateHarm {
				result.Trace = nil
			}
			trials.Add(1)
			progress.Add(&result.Record)
			return writer.Add(&result.Record, result.Trace)
		},
	}.Run(ctx, roots)
	progress.Finish()
	if err := errors.Join(err, writer.Close()); err != nil {
		return err
	}
	// Only a finished search has a number of trials.
	m.Planned = int(trials.Load())
	return folder.SaveManifest(m)
}
