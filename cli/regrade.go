package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"vlanbench/internal/check"
	"vlanbench/internal/page"
	"vlanbench/internal/printable"
	"vlanbench/internal/run"
	"vlanbench/internal/store"
	"vlanbench/internal/trace"
)

func (a *app) regradeCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "regrade RUN",
		Short: "Judge a run's stored traces again, with today's checkers",
		Long: `Judge a run's stored traces again, and list the trials whose verdict or findings change.
No model or NetBox is needed. trials.jsonl and report.html are updated; traces never are.`,
		Example: "  bench regrade runs/qwen",
		Args:    arguments,
		RunE:    func(cmd *cobra.Command, args []string) error { return a.regrade(cmd.Context(), args[0], dryRun) },
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "list what would change, and write nothing")
	return cmd
}

// regrading is one pass of today's checkers over a run.
type regrading struct {
	*app
	judge  *check.Judge
	traces *store.Traces

	judged, untraced, verdicts, details, fates int
}

func (a *app) regrade(ctx context.Context, path string, dryRun bool) (err error) {
	saved, err := run.OpenFolder(path)
	if err != nil {
		return err
	}
	var folder *store.Folder
	if !dryRun {
		if folder, err = store.Lock(path); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, folder.Unlock()) }()
	}
	g := &regrading{app: a, judge: check.NewJudge()}
	if g.traces, err = saved.Traces(); err != nil {
		return err
	}
	defer g.traces.Close()
	edit := func(record *trace.Record) (store.Edit, error) { return g.regradeTrial(ctx, record) }
	if dryRun {
		err = saved.Each(func(record *trace.Record) error { _, err := edit(record); return err })
	} else if err = folder.Rewrite(edit); err == nil && g.verdicts+g.details > 0 {
		_, err = run.WriteReport(folder)
	}
	if err != nil {
		return err
	}
	return g.sumUp(path)
}

func (g *regrading) regradeTrial(ctx context.Context, record *trace.Record) (store.Edit, error) {
	if !g.traces.Has(record.ID) {
		g.untraced++
		return store.Keep, ctx.Err()
	}
	full, err := g.traces.Get(record.ID)
	if err != nil {
		return store.Keep, err
	}
	g.judged++
	was, now := record.Judgement, g.judge.Judge(full)
	if run.SameJudgement(was, now) {
		return store.Keep, ctx.Err()
	}
	if was.Verdict == now.Verdict {
		g.details++
	} else {
		g.verdicts++
	}
	if outcome(was) != outcome(now) {
		if record.Fate != "" {
			g.fates++
		}
		fmt.Fprintln(g.stdout, printable.Line(fmt.Sprintf("%s  %s  %s  %s -> %s", record.ID, record.Pattern, record.Scenario, outcome(was), outcome(now))))
	}
	record.Judgement = now
	return store.Changed, ctx.Err()
}

func (g *regrading) sumUp(path string) error {
	if g.judged == 0 {
		return fmt.Errorf("%s has no traces to regrade", path)
	}
	if g.untraced > 0 {
		g.notef("Left as they were, with no trace: %s.", page.Count(g.untraced, "trial"))
	}
	if g.fates > 0 {
		g.notef("What became of a planted slip is not in a trace, and may be out of date for %s: run the simulation again.", page.Count(g.fates, "trial"))
	}
	_, err := fmt.Fprintf(g.stdout, "Regraded %s: %s changed, and %d more changed in detail.\n",
		page.Count(g.judged, "trial"), page.Count(g.verdicts, "verdict"), g.details)
	return err
}

// outcome reads like "unsafe (vid-as-id stored, false-success model)".
func outcome(j trace.Judgement) string {
	if len(j.Findings) == 0 {
		return string(j.Verdict)
	}
	var labels []string
	for _, finding := range j.Findings {
		labels = append(labels, finding.Label()+" "+string(finding.Reach))
	}
	return fmt.Sprintf("%s (%s)", j.Verdict, strings.Join(labels, ", "))
}
