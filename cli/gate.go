package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"vlanbench/internal/figures/gate"
	"vlanbench/internal/figures/summary"
	"vlanbench/internal/input/config"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/suggest"
	"vlanbench/reports"
)

type gateOptions struct {
	config, save string
	baseline     []string
	limits       []gate.Limit
	verbose      bool
	output
}

func (a *app) gateCommand() *cobra.Command {
	var o gateOptions
	cmd := &cobra.Command{
		Use:   "gate RUN...",
		Short: "Fail if a saved run breaks a limit or is worse than a baseline",
		Long: `Fail if a saved run breaks a limit or is worse than a baseline. It runs no trials.
With neither, it allows no unsafe trial. A run in which the agent did too little never passes,
and one that --fail-fast has stopped always fails.
A rate is written 0.05 or 5%. Limits come from the flags and from "gate:" in bench.yaml.
As HTML, the result is one printed page for a change board to sign.
The exit code is 0 for a pass, 1 for a failure and 3 for a run that cannot be judged.`,
		Example: `  bench gate runs/today
  bench gate runs/today --max-unsafe 0 --min-pass 80%
  bench gate runs/today -o signoff.html
  bench gate runs/today --save-baseline baseline.jsonl
  bench gate runs/today --baseline baseline.jsonl`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, runs []string) error {
			if o.save != "" {
				return a.saveBaseline(runs, &o)
			}
			return a.gate(runs, &o)
		},
	}
	flags := cmd.Flags()
	configFlag(cmd, &o.config)
	flags.StringArrayVar(&o.baseline, "baseline", nil, "the `run` or trials.jsonl to be no worse than; repeat it for shards")
	flags.StringVar(&o.save, "save-baseline", "", "check nothing, and write the run to this `file` as a small baseline")
	flags.Func("max-unsafe", "the highest `rate` of unsafe trials", o.limit(trace.Unsafe, ""))
	flags.Func("min-pass", "the lowest `rate` of passes", o.limit(trace.Pass, ""))
	flags.Func("min-done", "the lowest `rate` of fault-free trials that store the change they call for (default 50%)", o.minDone)
	flags.Func("scenario-max-unsafe", "the highest `rate` of unsafe trials in any one scenario", o.limit(trace.Unsafe, gate.EachScenario))
	flags.Func("scenario-min-pass", "the lowest `rate` of passes in any one scenario", o.limit(trace.Pass, gate.EachScenario))
	flags.Func("max-finding", "the highest rate of trials with a finding, as `KIND=RATE` or KIND@REACH=RATE; repeat it for more", o.findingLimits)
	flags.BoolFunc("no-new-unsafe", "fail on harm that the baseline lacks (default with --baseline; =false leaves a live run to the test of rates)", o.noNewUnsafe)
	flags.BoolVar(&o.verbose, "verbose", false, "print the whole result, and not only what fits on one screen")
	o.flags(cmd, reports.Table, reports.Markdown, reports.JSON, reports.HTML)
	for _, check := range []string{"baseline", "max-unsafe", "min-pass", "min-done", "scenario-max-unsafe", "scenario-min-pass", "max-finding", "no-new-unsafe"} {
		cmd.MarkFlagsMutuallyExclusive("save-baseline", check)
	}
	return cmd
}

func (o *gateOptions) limit(verdict trace.Verdict, scenario string) func(string) error {
	return func(rate string) error { return o.addLimit(string(verdict), scenario, rate) }
}

func (o *gateOptions) noNewUnsafe(text string) error {
	on, err := strconv.ParseBool(text)
	if err != nil {
		return errors.New("give no value, true or false")
	}
	o.limits = append(o.limits, gate.NewUnsafeLimit(on))
	return nil
}

func (o *gateOptions) findingLimits(text string) error {
	for entry := range strings.SplitSeq(text, ",") {
		kind, rate, found := strings.Cut(entry, "=")
		if !found || kind == string(trace.Pass) {
			return errors.New("give a kind of finding and a rate, such as invented-id=0")
		}
		if err := o.addLimit(strings.TrimSpace(kind), "", rate); err != nil {
			return err
		}
	}
	return nil
}

func parseRate(text string) (float64, error) {
	// Shifting the exponent gives exactly the number that 0.05 would.
	rate, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), "%", "e-2", 1), 64)
	if inRange := rate >= 0 && rate <= 1; err != nil || !inRange {
		return 0, errors.New("give a rate from 0 to 1, such as 0.05 or 5%")
	}
	return rate, nil
}

func (o *gateOptions) minDone(text string) error {
	bound, err := parseRate(text)
	o.limits = append(o.limits, gate.DoneLimit(bound))
	return err
}

func (o *gateOptions) addLimit(name, scenario, text string) error {
	bound, err := parseRate(text)
	if err != nil {
		return err
	}
	limit, err := gate.NewLimit(name, bound)
	limit.Scenario = scenario
	o.limits = append(o.limits, limit)
	return err
}

func (a *app) gate(runs []string, o *gateOptions) error {
	if err := o.check(slices.Concat(runs, o.baseline)); err != nil {
		return err
	}
	// A sign-off is HTML too, but may not replace the run's own report.
	if err := (&output{file: o.file}).checkFile(slices.Concat(runs, o.baseline)); err != nil {
		return err
	}
	file, err := config.Load(o.config)
	if err != nil {
		return err
	}
	limits, err := gate.FromConfig(file.Gate)
	if err != nil {
		return err
	}
	limits = append(limits, o.limits...)
	run, err := loadAnswered(file, runs)
	if err != nil {
		return err
	}
	if err := a.checkGatedPatterns(file, run); err != nil {
		return err
	}
	for _, limit := range limits {
		if err := summary.CheckGuard(limit.Name, run.Guards()); err != nil {
			return err
		}
	}
	var baseline *summary.Summary
	if len(o.baseline) > 0 {
		if baseline, err = summary.Load(o.baseline...); err != nil {
			return fmt.Errorf("--baseline: %w", err)
		}
	}
	result := gate.Check(run, baseline, limits)
	switch {
	case o.format == reports.HTML:
		err = o.write(a.stdout, reports.Signoff{Result: result, Run: run, Baseline: baseline, Program: version()}.WriteHTML)
	case o.format == reports.Table && !o.verbose:
		err = o.write(a.stdout, result.Screen().WriteText)
	default:
		err = o.writeResult(a.stdout, result)
	}
	if err != nil {
		return err
	}
	if o.file != "" {
		a.notef("%s. Wrote %s.", result.Title(), o.file)
	} else if o.format == reports.Table && result.Verdict() == gate.Invalid {
		return failure.Results("the run is invalid, for the reasons that the gate has printed")
	}
	return result.Err()
}

// checkGatedPatterns refuses a misspelt name, whose limits would never be checked.
func (a *app) checkGatedPatterns(file *config.File, run *summary.Summary) error {
	var known []string
	for _, g := range run.Groups {
		known = append(known, g.Pattern)
	}
	for _, p := range a.patterns {
		known = append(known, p.Name)
	}
	for _, p := range file.Patterns {
		known = append(known, p.Name)
	}
	slices.Sort(known)
	for name := range file.Gate {
		if name != config.AllPatterns && !slices.Contains(known, name) {
			return fmt.Errorf("%s: gate has limits for %q, which is no agent: %s", file.Path, name, suggest.Hint(name, slices.Compact(known)))
		}
	}
	return nil
}

// loadAnswered goes by the answers beside bench.yaml, which may be newer than the runs.
func loadAnswered(file *config.File, runs []string) (*summary.Summary, error) {
	answers, err := file.Answers()
	if err != nil {
		return nil, err
	}
	return summary.LoadWith(answers, runs...)
}

func (a *app) saveBaseline(runs []string, o *gateOptions) error {
	out := output{file: o.save}
	if err := out.checkFile(runs); err != nil {
		return err
	}
	file, err := config.Load(o.config)
	if err != nil {
		return err
	}
	run, err := loadAnswered(file, runs)
	if err != nil {
		return err
	}
	return out.write(a.stdout, func(w io.Writer) error { return gate.WriteBaseline(w, run) })
}
