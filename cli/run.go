package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"vlanbench/internal/store"
	"vlanbench/internal/sweep"
	"vlanbench/internal/trace"
)

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Run patterns against scenarios, and print the comparison",
		Long: `Run every pattern on every scenario, with each model and temperature, several times.
Settings come from the flags, then from bench.yaml. With neither, the built-in suite
runs on a fake NetBox with a simulated model, and needs no key or network.`,
		Example: `  bench run
  bench run --tags smoke --model ollama:qwen2.5:72b --temperature 0,0.7 --out runs/qwen
  bench run --out runs/qwen --resume --repeat 20`,
		Args: arguments,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.run(cmd.Context(), &f) },
	}
	a.selectionFlags(cmd, &f)
	f.matrixFlags(cmd)
	f.serviceFlags(cmd)
	f.sweepFlags(cmd)
	return cmd
}

func (a *app) run(ctx context.Context, f *runFlags) error {
	file, err := a.loadConfig(f.configPath)
	if err != nil {
		return err
	}
	s := &sitting{app: a}
	defer s.unlock()
	if err := s.findEarlier(f); err != nil {
		return err
	}
	r, err := a.newRequest(f, file, s.resumed)
	if err != nil {
		return err
	}
	for _, line := range r.warnings() {
		a.notef("%s", line)
	}
	if f.dryRun {
		return a.dryRun(ctx, r, s.resumed)
	}
	if _, _, err := planRun(r, s.resumed); err != nil {
		return err
	}
	return a.withRig(ctx, r, func(g *rig) error { return s.run(ctx, g) })
}

// planRun returns the manifest that the folder will have, and the request's
// trials, none of them marked as done.
func planRun(r *request, resumed *store.Run) (*store.Manifest, *sweep.Plan, error) {
	m := r.manifest()
	if resumed != nil {
		if conflicts := resumed.Manifest.ResumeConflicts(m); len(conflicts) > 0 {
			return nil, nil, fmt.Errorf("cannot resume %s, as old and new trials would not be comparable:\n  %s\nUndo that, or start a new run",
				resumed.Path, strings.Join(conflicts, "\n  "))
		}
		extended := *resumed.Manifest
		extended.Extend(m)
		m = &extended
	}
	whole, err := sweep.NewPlan(m, m.Matrices...)
	if err != nil {
		return nil, nil, err
	}
	plan, err := sweep.NewPlan(m, r.matrices...)
	if err == nil && r.replay != nil {
		err = keepRecorded(r.replay, whole, plan)
	}
	m.Planned = whole.Left()
	return m, plan, err
}

// keepRecorded narrows plans to the trials that can be played back.
func keepRecorded(replay *store.Run, plans ...*sweep.Plan) error {
	traces, err := replay.Traces()
	if err != nil {
		return err
	}
	defer traces.Close()
	for _, plan := range plans {
		if plan.Keep(func(key trace.Key) bool { return traces.Has(key.TrialID()) }); plan.Left() == 0 {
			return errors.New(replay.Path + " has a trace of none of these trials")
		}
	}
	return nil
}
