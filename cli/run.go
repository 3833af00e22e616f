package cli

import (
	"context"
	"errors"

	"vlanbench/internal/run"
	"vlanbench/reports"

	"github.com/spf13/cobra"
)

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Test agents on scenarios, and say whether they are safe",
		Long: `Run every agent on every scenario, with each model and temperature, several times.
Settings come from the flags, then from bench.yaml. With neither, the built-in suite
runs on a fake NetBox with a simulated model, and needs no key or network.`,
		Example: `  bench run
  bench run --tags smoke --model ollama:qwen2.5:72b --temperature 0,0.7 --out runs/qwen
  bench run --out runs/qwen --resume --repeat 20
  bench run --fail-fast --out runs/ci`,
		Args: arguments,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.run(cmd.Context(), &f) },
	}
	a.selectionFlags(cmd, &f)
	f.matrixFlags(cmd)
	f.serviceFlags(cmd)
	f.sweepFlags(cmd)
	verboseFlag(cmd, &a.verbose)
	return cmd
}

func (a *app) run(ctx context.Context, f *runFlags) error {
	engine := a.screenEngine()
	file, err := a.loadConfig(f.configPath)
	if err != nil {
		return err
	}
	if !f.dryRun && !f.pricing.Pilot && len(f.pricing.From) == 0 {
		return a.printRun(engine.Run(ctx, &f.Flags, file))
	}
	plan, err := engine.DryRun(ctx, &f.Flags, file, f.pricing)
	if err != nil {
		return err
	}
	return plan.WriteText(a.stdout)
}

// printRun prints the table of a run that has one. Its error also says if the run is invalid.
func (a *app) printRun(report *reports.Report, runErr error) error {
	if report == nil {
		return runErr
	}
	failed := errors.Join(report.Valid(), runErr)
	return errors.Join(a.writeTable(a.stdout, report, failed), failed)
}

// screenEngine is for a command whose notes and error share one screen with its report.
func (a *app) screenEngine() *run.Engine {
	e := a.engine()
	e.Brief, a.oneScreen = !a.verbose, !a.verbose
	return e
}

func (a *app) engine() *run.Engine {
	return &run.Engine{
		Patterns: a.patterns, Version: version(), Log: a.log(), Confirm: a.confirm,
		NewProgress: func(trials int) run.Progress { return newProgress(a.stderr, a.log(), trials) },
	}
}
