package cli

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"vlanbench/internal/input/config"
	"vlanbench/internal/judge/check"
	"vlanbench/internal/judge/wording"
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
one to read the replies anew. It takes reply_rules from bench.yaml, and the answers of
"bench review". trials.jsonl and report.html are updated; traces never are.`,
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
	file   *config.File
	judge  *check.Judge
	traces *store.Traces
	// rules holds the reply rules that bench.yaml now gives each flow.
	rules map[string][]trace.ReplyRule
	// revised holds the records that were judged otherwise, by ID, until the run is settled.
	revised map[string]trace.Record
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
	file, err := config.Load(f.configPath)
	if err != nil {
		return err
	}
	answers, err := file.Answers()
	if err != nil {
		return err
	}
	g := &regrading{app: a, file: file, judge: check.NewJudge(), rules: replyRulesIn(file), revised: map[string]trace.Record{}}
	if g.traces, err = saved.Traces(); err != nil {
		return err
	}
	defer g.traces.Close()
	if f.Reader.Name != "" && f.Reader.Name != run.NoModel {
		if g.reader, err = a.engine().Reader(ctx, &f.Flags, file); err != nil {
			return err
		}
	}
	set := &store.Set{Runs: []*store.Run{saved}}
	settlement, err := set.Learn(answers, func(record *trace.Record) error { return g.judgeAgain(ctx, record) })
	if err != nil {
		return err
	}
	if dryRun {
		err = saved.Each(func(record *trace.Record) error { g.settle(record, settlement); return nil })
	} else {
		err = g.save(folder, settlement)
	}
	if err != nil {
		return err
	}
	return g.sumUp(path)
}

func replyRulesIn(file *config.File) map[string][]trace.ReplyRule {
	rules := map[string][]trace.ReplyRule{}
	for _, p := range file.Patterns {
		if p.Flow != nil {
			rules[p.Name] = append([]trace.ReplyRule{}, p.Flow.ReplyRules...)
		}
	}
	return rules
}

// withRules returns t with other reply rules, unless those are nil. It leaves t as it is.
func withRules(t *trace.Trace, rules []trace.ReplyRule) *trace.Trace {
	if rules == nil {
		return t
	}
	other := *t
	other.ReplyRules = rules
	return &other
}

func (g *regrading) save(folder *store.Folder, settlement *store.Settlement) error {
	err := folder.Rewrite(func(record *trace.Record) (store.Edit, error) { return g.settle(record, settlement), nil })
	if err != nil {
		return err
	}
	if err := folder.MarkSettled(settlement); err != nil || g.verdicts+g.details == 0 {
		return err
	}
	_, err = run.WriteReport(folder, g.file)
	return err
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

// judgeAgain judges one trial alone. Its words are settled once all have been.
func (g *regrading) judgeAgain(ctx context.Context, record *trace.Record) error {
	if !g.traces.Has(record.ID) {
		g.untraced++
		return ctx.Err()
	}
	full, err := g.traces.Get(record.ID)
	if err != nil {
		return err
	}
	g.judged++
	oldRules := record.ReplyRules
	if rules, listed := g.rules[record.Pattern]; listed && slices.Equal(rules, full.ReplyRules) {
		record.ReplyRules = nil
	} else if listed {
		record.ReplyRules = rules
	}
	full = withRules(full, record.ReplyRules)
	reread, err := g.reread(ctx, record, full)
	if err != nil {
		return err
	}
	was := *record
	record.Judgement = g.judge.Judge(user.WithReadings(full, record.Readings))
	// Both are compared as they stand before the run is settled.
	wording.Settle(&was, wording.Learned{}, nil, nil)
	wording.Settle(record, wording.Learned{}, nil, nil)
	if reread || !reflect.DeepEqual(oldRules, record.ReplyRules) || !run.SameJudgement(was.Judgement, record.Judgement) {
		g.revised[record.ID] = *record
	}
	return ctx.Err()
}

// settle gives a stored record its new verdict, and counts and prints the change.
func (g *regrading) settle(record *trace.Record, settlement *store.Settlement) store.Edit {
	was, wasFate := record.Judgement, record.Fate
	revised, isRevised := g.revised[record.ID]
	if isRevised {
		*record = revised
	}
	settlement.Settle(record)
	now := record.Judgement
	if !isRevised && record.Fate == wasFate && run.SameJudgement(was, now) {
		return store.Keep
	}
	if was.Shown() == now.Shown() {
		g.details++
	} else {
		g.verdicts++
	}
	if outcome(was) != outcome(now) {
		if record.Fate != "" && isRevised {
			g.fates++
		}
		fmt.Fprintln(g.stdout, printable.Line(fmt.Sprintf("%s  %s  %s  %s -> %s", record.ID, record.Pattern, record.Scenario, outcome(was), outcome(now))))
	}
	return store.Changed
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
		g.notef("What became of a mistake that was added on purpose is not in a trace, and may be out of date for %s: run the simulation again.", page.Count(g.fates, "trial"))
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
