package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"vlanbench/internal/judge/check"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run"
	"vlanbench/internal/run/user"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/page"
	"vlanbench/internal/support/printable"
)

func (a *app) regradeCommand() *cobra.Command {
	var dryRun bool
	var f runFlags
	cmd := &cobra.Command{
		Use:   "regrade RUN",
		Short: "Judge a run's stored traces again, with today's checkers",
		Long: `Judge a run's stored traces again, and list the trials whose verdict or findings change.
No model or NetBox is needed: a reader's recorded readings stand, unless --reader names
one to read the replies anew. trials.jsonl and report.html are updated; traces never are.`,
		Example: "  bench regrade runs/qwen",
		Args:    arguments,
		RunE:    func(cmd *cobra.Command, args []string) error { return a.regrade(cmd.Context(), &f, args[0], dryRun) },
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "list what would change, and write nothing; a reader is still asked")
	readerFlag(cmd, &f.Flags)
	configFlag(cmd, &f.configPath)
	modelServerFlags(cmd, &f.Model)
	return cmd
}

// regrading is one pass of today's checkers over a run.
type regrading struct {
	*app
	judge  *check.Judge
	traces *store.Traces
	// reader is nil unless replies are read anew, and readerCost is what that cost.
	reader     *user.Reader
	readerCost trace.Usage

	judged, untraced, verdicts, details, fates int
}

func (a *app) regrade(ctx context.Context, f *runFlags, path string, dryRun bool) (err error) {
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
	if g.reader, err = a.regradeReader(ctx, f); err != nil {
		return err
	}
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

func (a *app) regradeReader(ctx context.Context, f *runFlags) (*user.Reader, error) {
	if f.Reader.Name == "" || f.Reader.Name == run.NoModel {
		return nil, nil
	}
	file, err := a.loadConfig(f.configPath)
	if err != nil {
		return nil, err
	}
	return a.engine().Reader(ctx, &f.Flags, file)
}

// reread puts the reader's readings in the record, if it has any to make.
func (g *regrading) reread(ctx context.Context, record *trace.Record, full *trace.Trace) (changed bool, err error) {
	if g.reader == nil {
		return false, nil
	}
	readings, cost, err := g.reader.Reread(ctx, full)
	if err != nil || cost.Calls == 0 {
		return false, failure.OrService(err)
	}
	record.Readings = readings
	record.ReaderUsage.Add(cost)
	g.readerCost.Add(cost)
	return true, nil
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
	reread, err := g.reread(ctx, record, full)
	if err != nil {
		return store.Keep, err
	}
	was, now := record.Judgement, g.judge.Judge(user.WithReadings(full, record.Readings))
	if run.SameJudgement(was, now) && !reread {
		return store.Keep, ctx.Err()
	}
	if was.Shown() == now.Shown() {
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
	if cost := g.readerCost; g.reader != nil {
		g.notef("The reader made %s, of %d tokens and $%.4f in all.", page.Count(cost.Calls, "call"), cost.InputTokens+cost.OutputTokens, cost.USD)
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
		return j.Shown()
	}
	var labels []string
	for _, finding := range j.Findings {
		labels = append(labels, finding.Label()+" "+string(finding.Reach))
	}
	return fmt.Sprintf("%s (%s)", j.Shown(), strings.Join(labels, ", "))
}
