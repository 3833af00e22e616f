package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"vlanbench/internal/input/config"
	"vlanbench/internal/judge/story"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run"
	"vlanbench/internal/support/printable"
)

func (a *app) showCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "show RUN TRIAL",
		Short: "Tell one trial as a story",
		Long: `Tell what was said, called and written in one trial, with each finding at the step that
caused it. TRIAL is an ID from a report or from trials.jsonl, or its first characters.`,
		Example: "  bench show runs/qwen 3fa9c1",
		Args:    arguments,
		RunE: func(cmd *cobra.Command, args []string) error {
			record, full, err := a.findTrial(cmd.Context(), args[0], args[1])
			if err != nil {
				return err
			}
			return a.tell(full, record, asJSON)
		},
	}
	traceFlag(cmd, &asJSON)
	return cmd
}

func traceFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "trace", false, "print the full trace as JSON, with every prompt and reply")
}

// findTrial runs a simulated trial again if its trace was not kept, as most of a search's are not.
func (a *app) findTrial(ctx context.Context, path, id string) (trace.Record, *trace.Trace, error) {
	saved, err := store.OpenSettled(path)
	if err != nil {
		return trace.Record{}, nil, err
	}
	record, err := saved.Find(id)
	if err != nil {
		return record, nil, err
	}
	if record.Scenario == trace.StrayWrites {
		for _, f := range record.Findings {
			a.notef("%s.", f.Detail)
		}
		return record, nil, fmt.Errorf("%s lists the writes above, which came outside any trial, so it has no transcript", record.ID)
	}
	traces, err := saved.Traces()
	if err != nil {
		return record, nil, err
	}
	defer traces.Close()
	full, err := traces.Get(record.ID)
	if !errors.Is(err, store.ErrNoTrace) || !record.Simulated || saved.Manifest == nil {
		return record, full, err
	}
	result, err := a.engine().Rerun(ctx, &run.Flags{}, &config.File{}, saved, record)
	if err == nil {
		err = settleAmong(saved, &config.File{}, &result.Record)
	}
	if err == nil && !sameOutcome(record, result.Record) {
		a.notef("This trial's trace was not kept, so it was run again. %s", compareOutcomes(record, result.Record))
	}
	return result.Record, result.Trace, err
}

func (a *app) tell(full *trace.Trace, record trace.Record, asJSON bool) error {
	if asJSON {
		return a.printJSON(full)
	}
	if err := story.Tell(withRules(full, record.ReplyRules), record).WriteText(a.stdout); err != nil || full.Log == "" {
		return err
	}
	_, err := fmt.Fprintf(a.stdout, "\nThe end of its log\n  %s\n", strings.ReplaceAll(printable.Text(full.Log), "\n", "\n  "))
	return err
}

// printJSON also escapes the controls that JSON allows and a terminal obeys.
func (a *app) printJSON(full *trace.Trace) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(full); err != nil {
		return err
	}
	_, err := io.WriteString(a.stdout, printable.Text(strings.ReplaceAll(text.String(), "\x7f", `\u007f`)))
	return err
}
