package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"vlanbench/internal/input/config"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run"
	"vlanbench/internal/support/failure"
)

func (a *app) rerunCommand() *cobra.Command {
	var f runFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "rerun RUN TRIAL",
		Short: "Run one trial again, and tell it",
		Long: `Run one trial again with the scenario, variant, IDs, wording and seed that it had, on
today's agents and checkers. A real model is asked again. The run folder is not changed.`,
		Example: "  bench rerun runs/qwen 3fa9c1",
		Args:    arguments,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.rerun(cmd.Context(), &f, args[0], args[1], asJSON)
		},
	}
	configFlag(cmd, &f.configPath)
	modelServerFlags(cmd, &f.Model)
	f.serviceFlags(cmd)
	traceFlag(cmd, &asJSON)
	return cmd
}

func (a *app) rerun(ctx context.Context, f *runFlags, path, id string, asJSON bool) error {
	file, err := a.loadConfig(f.configPath)
	if err != nil {
		return err
	}
	saved, record, err := openTrial(path, id)
	if err != nil {
		return err
	}
	result, err := a.engine().Rerun(ctx, &f.Flags, file, saved, record)
	if err != nil {
		return err
	}
	if err := settleAmong(saved, file, &result.Record); err != nil {
		return err
	}
	if err := a.tell(result.Trace, result.Record, asJSON); err != nil {
		return err
	}
	a.notef("%s", compareOutcomes(record, result.Record))
	if result.Record.Verdict == trace.Error {
		return failure.Results("the trial ended in an error: %s", result.Record.Reason)
	}
	return nil
}

// openTrial finds a trial that is to be run again, with the run that holds its scenario.
func openTrial(path, id string) (*store.Run, trace.Record, error) {
	saved, err := run.OpenFolder(path)
	if err != nil {
		return nil, trace.Record{}, err
	}
	record, err := saved.Find(id)
	return saved, record, err
}

// settleAmong judges a new trial's words by what they and the saved run show together.
func settleAmong(saved *store.Run, file *config.File, record *trace.Record) error {
	if !store.HasStake(record) {
		return nil
	}
	answers, err := file.Answers()
	if err != nil {
		return err
	}
	settlement, err := (&store.Set{Runs: []*store.Run{saved}}).Learn(answers, nil)
	if err != nil {
		return err
	}
	settlement.Learned.Add(record)
	settlement.Settle(record)
	return nil
}

func sameOutcome(was, now trace.Record) bool {
	return was.Verdict == now.Verdict && was.Transcript == now.Transcript
}

func compareOutcomes(was, now trace.Record) string {
	transcript := "the same transcript"
	if was.Transcript != now.Transcript {
		transcript = "another transcript"
	}
	return fmt.Sprintf("Recorded: %s. Now: %s, with %s.", was.Verdict, now.Verdict, transcript)
}
