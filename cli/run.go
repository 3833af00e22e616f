package cli

import (
	"context"
	"errors"
	"fmt"

	"vlanbench/internal/run"
	"vlanbench/internal/support/printable"
	"vlanbench/reports"

	"github.com/spf13/cobra"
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
  bench run --out runs/qwen --resume --repeat 20
  bench run --fail-fast --out runs/ci`,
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
	if !f.dryRun {
		return a.printRun(a.engine().Run(ctx, &f.Flags, file))
	}
	plan, err := a.engine().DryRun(ctx, &f.Flags, file)
	if err == nil {
		_, err = fmt.Fprint(a.stdout, printable.Text(plan))
	}
	return err
}

// printRun prints the table of a run that has one. Its error also says if the run is invalid.
func (a *app) printRun(report *reports.Report, runErr error) error {
	if report == nil {
		return runErr
	}
	if err := report.Write(a.stdout, reports.Table); err != nil {
		return errors.Join(err, runErr)
	}
	return errors.Join(report.Valid(), runErr)
}

func (a *app) engine() *run.Engine {
	return &run.Engine{
		Patterns: a.patterns, Version: version(), Log: a.stderr, Confirm: a.confirm,
		NewProgress: func(trials int) run.Progress { return newProgress(a.stderr, trials) },
	}
}
