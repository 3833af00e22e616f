package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"

	"vlanbench/internal/backend"
	"vlanbench/internal/explore"
	"vlanbench/internal/failure"
	"vlanbench/internal/page"
	"vlanbench/internal/store"
	"vlanbench/internal/trace"
	"vlanbench/internal/trial"
)

// Each level multiplies the trials by about a hundred.
const maxDepth = 4

func (a *app) exploreCommand() *cobra.Command {
	var f runFlags
	depth := 1
	cmd := &cobra.Command{
		Use:   "explore",
		Short: "Try every mistake a model could make, and show which designs survive",
		Long: `For each pattern and scenario, try every placement of up to --depth slips of the
simulated model and faults of the fake NetBox, and count what became of each.
Traces are kept for the escapes; bench show runs any other trial again.`,
		Example: `  bench explore --tags smoke
  bench explore --depth 2 --patterns sealed --out runs/sealed`,
		Args: arguments,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.explore(cmd.Context(), &f, depth) },
	}
	countFlag(cmd, &depth, "depth", "", maxDepth, "`number` of slips and faults in one trial, at most (default 1)")
	a.selectionFlags(cmd, &f)
	return cmd
}

func (a *app) explore(ctx context.Context, f *runFlags, depth int) error {
	file, err := a.loadConfig(f.configPath)
	if err != nil {
		return err
	}
	f.models.names, f.Repeat, f.NetBox = []string{defaultModel}, 1, backend.TargetFake
	r, err := a.newRequest(f, file, nil)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(r.contenders, (*contender).isFlow); i >= 0 {
		return errors.New(r.contenders[i].Name + " is a flow, which a search cannot rerun at will: name the others with --patterns")
	}
	if f.out != "" && store.Exists(f.out) {
		return errors.New(f.out + " already holds a run, and a search cannot be resumed: choose another --out")
	}
	folder, err := newFolder(f.out)
	if err != nil {
		return err
	}
	defer func() { _ = folder.Unlock() }() // The lock ends with the process anyway.

	m := r.manifest()
	m.Settings.Depth = depth
	err = a.withRig(ctx, r, func(g *rig) error { return a.search(ctx, g, folder, m) })
	if ctx.Err() != nil {
		return fmt.Errorf("%w. %s holds a part of the search", errInterrupted, folder.Path)
	}
	if err != nil {
		return failure.OrService(err)
	}
	return a.conclude(folder)
}

func (a *app) search(ctx context.Context, g *rig, folder *store.Folder, m *store.Manifest) error {
	var roots []trial.Spec
	// By scenario, so that the early branches are a fair sample for the time left.
	for _, s := range g.scenarios {
		for _, c := range g.contenders {
			root, err := g.spec(trace.Key{Pattern: c.Name, Scenario: s.Name, Model: defaultModel})
			if err != nil {
				return err
			}
			roots = append(roots, root)
		}
	}
	m.NetBox.Version = g.backend.Version()
	if err := describeRun(folder, g.request, m); err != nil {
		return err
	}
	writer, err := folder.Append()
	if err != nil {
		return err
	}

	a.notef("Searching %s on %s to depth %d in %s.",
		page.Count(len(g.contenders), "pattern"), page.Count(len(g.scenarios), "scenario"), m.Settings.Depth, folder.Path)
	progress := newProgress(a.stderr, len(roots)*100) // a first guess
	var trials atomic.Int64
	err = explore.Search{
		Runner: g.runner, Depth: m.Settings.Depth, Workers: g.jobs(), Progress: progress.estimate,
		Visit: func(result trial.Result) error {
			if result.Record.Fate != trace.FateHarm {
				result.Trace = nil
			}
			trials.Add(1)
			progress.add(&result.Record)
			return writer.Add(&result.Record, result.Trace)
		},
	}.Run(ctx, roots)
	progress.finish()
	if err := errors.Join(err, writer.Close()); err != nil {
		return err
	}
	// Only a finished search has a number of trials.
	m.Planned = int(trials.Load())
	return folder.SaveManifest(m)
}
