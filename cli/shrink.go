package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run"
	"vlanbench/internal/run/shrink"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/page"
	"vlanbench/patterns/sealedplan"
)

func (a *app) shrinkCommand() *cobra.Command {
	const mostTries = 100
	var f runFlags
	// The reference is named here so that a program which offers only its own patterns has it too.
	options := run.ShrinkOptions{Reference: sealedplan.Pattern()}
	cmd := &cobra.Command{
		Use:   "shrink RUN TRIAL",
		Short: "Turn a failing trial into the smallest scenario that shows the same failure",
		Long: `Turn a failing trial into the smallest scenario that shows the same failure.

It removes objects, fields, steps, faults and parts of requests for as long as the agent
gets the same verdict for the same finding, and sealed-plan still passes. A real model is
asked again. Ctrl-C or a spent budget saves the best so far. The run folder is not changed.`,
		Example: "  bench shrink runs/qwen 3fa9c1 -o scenarios/lost-update.yaml",
		Args:    arguments,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.shrink(cmd.Context(), &f, options, args[0], args[1])
		},
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVarP(&options.File, "output", "o", "", "the new `FILE` to write, which also names the scenario")
	countFlag(cmd, &options.MaxTrials, "max-trials", "", run.MaxTrials, fmt.Sprintf(
		"largest `number` of trials of the agent (default %d where it may call a real model, else %d)", run.DefaultCostlyTrials, run.DefaultFreeTrials))
	f.maxCostFlag(cmd)
	countFlag(cmd, &options.Tries, "tries", "", mostTries, fmt.Sprintf(
		"`number` of trials in which to look for a failure that does not always come (default %d)", run.DefaultShrinkTries))
	configFlag(cmd, &f.configPath)
	modelServerFlags(cmd, &f.Model)
	f.serviceFlags(cmd)
	return cmd
}

func (a *app) shrink(ctx context.Context, f *runFlags, options run.ShrinkOptions, path, id string) error {
	file, err := a.loadConfig(f.configPath)
	if err != nil {
		return err
	}
	saved, record, err := openTrial(path, id)
	if err != nil {
		return err
	}
	if err := checkNewScenarioFile(options.File); err != nil {
		return err
	}
	result, stopping := a.engine().Shrink(ctx, &f.Flags, file, saved, record, options)
	if result == nil {
		return explainNotShown(stopping, record, path)
	}
	if err := writeNew(options.File, result.YAML); err != nil {
		_, printing := a.stdout.Write(result.YAML)
		return errors.Join(fmt.Errorf("%w\nThe scenario was printed instead", err), printing, stopping)
	}
	a.tellShrunk(result, options)
	a.notef("To run it: %s", shellquote.Join(commandToRun(options.File, f.configPath, record, saved.Manifest.Settings)...))
	switch {
	case result.Stopped != nil && !errors.Is(result.Stopped, shrink.ErrBudget):
		return errors.Join(failure.OrService(result.Stopped), stopping)
	case result.Checked > 0 && result.Shown == 0:
		return errors.Join(failure.Results("the failure is too rare for %s to show it reliably: shrink it again with more --tries", options.File), stopping)
	}
	return stopping
}

// checkNewScenarioFile makes the file's folder, and finds out that it cannot be written before any trial is spent on it.
func checkNewScenarioFile(path string) error {
	switch {
	case path == "":
		return errors.New("name the file to write, as in -o scenarios/lost-update.yaml")
	case !yamlfile.HasExtension(path):
		return fmt.Errorf("-o %s: the name of a scenario's file ends in .yaml", path)
	case store.Exists(filepath.Dir(path)):
		return fmt.Errorf("-o %s: that is in a run folder, where no scenario is looked for", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := writeNew(path, nil); err != nil {
		return err
	}
	return os.Remove(path)
}

// writeNew never replaces a file, and leaves no half-written one.
func writeNew(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, os.ErrExist) {
		return fmt.Errorf("%s already exists; remove it, or choose another name", path)
	} else if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

func explainNotShown(err error, record trace.Record, path string) error {
	if !errors.Is(err, shrink.ErrNotShown) {
		return err
	}
	if len(record.Choices) == 0 {
		return failure.Results("%v.\nIf the agent has not changed since the run, give more --tries", err)
	}
	var planted []string
	for _, choice := range record.Choices {
		planted = append(planted, choice.String())
	}
	return fmt.Errorf("the failure comes only with a mistake that was added to the trial on purpose, and a scenario cannot hold that: %s.\n"+
		"To see it again: bench rerun %s %s", strings.Join(planted, "; "), shellquote.Join(path), record.ID)
}

func (a *app) tellShrunk(r *shrink.Result, options run.ShrinkOptions) {
	a.notef("Wrote %s after %s: %s, down from %s.", options.File, page.Count(r.Trials, "trial"), r.After, r.Before)
	if errors.Is(r.Stopped, shrink.ErrBudget) {
		a.notef("That is the best so far, as %v.", r.Stopped)
	} else if r.Stopped != nil {
		a.notef("That is the best so far.")
	}
	if r.Unvouched == "" {
		a.notef("The scenario is fair: the built-in agent %s passes it, with a simulated model that makes no mistakes.", options.Reference.Name)
	} else {
		a.notef("%s cannot vouch for it, as its own trial of the original is %s.\nSo only objects with no link to what the steps name were removed. "+
			"If a rule of yours depends on one of those, put it back.", options.Reference.Name, r.Unvouched)
	}
	if r.Reworded {
		a.notef("A request is worded anew, as a part of it or an earlier step has gone.")
	}
	if r.Pinned {
		a.notef("It pins IDs of the trial, without which the failure did not come reliably.")
	}
	if r.Checked == 0 {
		a.notef("It showed the failure while it was being shrunk, and was not checked again.")
	} else {
		a.notef("As written, it showed the failure in %d of %s.", r.Shown, page.Count(r.Checked, "trial"))
	}
}

// commandToRun has the settings of the trial that decide whether it fails.
func commandToRun(file, configPath string, record trace.Record, settings store.Settings) []string {
	words := []string{"bench", "run", "--scenarios", file, "--patterns", record.Pattern}
	if record.Simulated {
		words = append(words, "--model", "flawless")
	} else if run.IsReal(record.Model) && record.Model != flow.OwnModel {
		words = append(words, "--model", record.Model)
	}
	if record.Temperature != nil {
		words = append(words, "--temperature", fmt.Sprint(*record.Temperature))
	}
	if settings.Approver == store.Blind {
		words = append(words, "--approver", settings.Approver)
	}
	for _, flag := range [][2]string{{"-c", configPath}, {"--reader", settings.Reader}, {"--user", settings.User}, {"--persona", settings.Persona}} {
		if flag[1] != "" {
			words = append(words, flag[:]...)
		}
	}
	return words
}
