package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"vlanbench/internal/config"
	"vlanbench/internal/failure"
	"vlanbench/internal/flow"
	"vlanbench/internal/store"
	"vlanbench/internal/trace"
	"vlanbench/internal/trial"
)

func (a *app) rerunCommand() *cobra.Command {
	var f runFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "rerun RUN TRIAL",
		Short: "Run one trial again, and tell it",
		Long: `Run one trial again with the scenario, variant, IDs, wording and seed that it had, on
today's patterns and checkers. A real model is asked again. The run folder is not changed.`,
		Example: "  bench rerun runs/qwen 3fa9c1",
		Args:    arguments,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.rerun(cmd.Context(), &f, args[0], args[1], asJSON)
		},
	}
	configFlag(cmd, &f.configPath)
	f.models.registerServer(cmd)
	f.serviceFlags(cmd)
	traceFlag(cmd, &asJSON)
	return cmd
}

func (a *app) rerun(ctx context.Context, f *runFlags, path, id string, asJSON bool) error {
	file, err := a.loadConfig(f.configPath)
	if err != nil {
		return err
	}
	run, err := openFolder(path)
	if err != nil {
		return err
	}
	record, err := run.Find(id)
	if err != nil {
		return err
	}
	result, err := a.repeatTrial(ctx, f, file, run, record)
	if err != nil {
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

// repeatTrial takes from bench.yaml only where models and flows are to be found.
func (a *app) repeatTrial(ctx context.Context, f *runFlags, file *config.File, run *store.Run, record trace.Record) (result trial.Result, err error) {
	services := &config.File{Models: serversOf(file), Listen: file.Listen}
	services.Patterns = slices.DeleteFunc(slices.Clone(file.Patterns), func(p config.Pattern) bool { return p.Flow == nil })
	f.patterns, f.models.names = []string{record.Pattern}, []string{record.Model}
	if record.Replayed {
		f.models.names = []string{replayPrefix + run.Path}
	} else if record.Model == flow.OwnModel {
		f.models.names = []string{defaultModel}
	}
	r, err := a.newRequest(f, services, narrowed(run, record))
	if err != nil {
		return result, err
	}
	was, _ := run.Manifest.Pattern(record.Pattern)
	if r.contenders[0].describe().Digest != was.Digest {
		a.notef("The prompts or settings of %s have changed since the run.", record.Pattern)
	}
	err = a.withRig(ctx, r, func(g *rig) error {
		spec, err := g.spec(record.Key)
		if err != nil {
			return err
		}
		if record.Explored {
			spec.Explored, spec.Choices = true, record.Choices
		}
		result, err = g.run(ctx, spec)
		return err
	})
	return result, err
}

// serversOf lists the file's models, those of single roles too, without the
// settings that would make it another trial.
func serversOf(file *config.File) []config.Model {
	models := slices.Clone(file.Models)
	for _, p := range file.Patterns {
		for _, role := range slices.Sorted(maps.Keys(p.Models)) {
			models = append(models, p.Models[role])
		}
	}
	for i := range models {
		models[i].MaxTokens, models[i].ContextLength = 0, 0
	}
	return models
}

// narrowed is the run as if it had been asked for this trial alone.
func narrowed(run *store.Run, record trace.Record) *store.Run {
	m := *run.Manifest
	m.Scenarios = []store.Scenario{{Name: record.Scenario}}
	m.Matrices = []store.Matrix{{Scenarios: []string{record.Scenario}, Models: []string{record.Model}, Repeat: 1}}
	one := *run
	one.Manifest = &m
	return &one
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
