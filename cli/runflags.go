package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"vlanbench/internal/input/config"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/record/store"
	"vlanbench/internal/run"
	"vlanbench/internal/support/suggest"
)

// runFlags are the flags of the commands that run trials.
type runFlags struct {
	run.Flags
	configPath string
	dryRun     bool
	pricing    run.Pricing
}

// selectionFlags are those that a run and a search share.
func (a *app) selectionFlags(cmd *cobra.Command, f *runFlags) {
	cmd.Flags().SortFlags = false
	configFlag(cmd, &f.configPath)
	listFlag(cmd, &f.PatternNames, "patterns", "`names` of the agents to test (default: all)", asTyped)
	listFlag(cmd, &f.Scenarios, "scenarios", "scenario `files`, folders or names; the suites are builtin (the default), changes, house-rules, ipam, devices, generated and generated:JOB,…", asTyped)
	listFlag(cmd, &f.Tags, "tags", "keep the scenarios that have any of these `tags`", asTyped)
	seedFlag(cmd, &f.Seed, "`number` that generated scenarios, IDs, simulated mistakes and model seeds are drawn from (default 1)")
	userFlags(cmd, &f.Flags)
	countFlag(cmd, &f.Jobs, "jobs", "j", run.MaxJobs, "`number` of trials at once (default: the cores, or what the models take)")
	cmd.Flags().StringVar(&f.Out, "out", "", "run `folder` (default: a new one in runs/)")

	completeList(cmd, "patterns", func() []string { return a.patternNames(f.configPath) })
	completeList(cmd, "scenarios", builtinWords(func(s *scenario.Scenario) []string { return []string{s.Name} }))
	completeList(cmd, "tags", builtinWords(func(s *scenario.Scenario) []string { return s.Tags }))
}

func seedFlag(cmd *cobra.Command, seed **int64, usage string) {
	parsedFlag(cmd, "seed", "", usage, func(text string) error {
		number, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
		if *seed = &number; err != nil {
			return errors.New("use a whole number")
		}
		return nil
	})
}

func (f *runFlags) matrixFlags(cmd *cobra.Command) {
	countFlag(cmd, &f.Repeat, "repeat", "", run.MaxTrials, "`number` of times to run each scenario (default 10)")
	choiceFlag(cmd, &f.Vary, "vary", "`what` changes between repeats: all (IDs and wording) or none (default all)", store.VaryAll, store.VaryNone)
	listFlag(cmd, &f.Temperatures, "temperature", "`numbers` to sweep (default: each agent's own)", parseTemperature)
	modelFlags(cmd, &f.Model)
}

// serviceFlags say where NetBox and the flows are.
func (f *runFlags) serviceFlags(cmd *cobra.Command) {
	checkedFlag(cmd, "netbox", "", "`NetBox` to use: fake, docker, or a URL with its token in NETBOX_TOKEN (default fake)", func(text string) error {
		f.NetBox = text
		if _, word := suggest.Match(text, []string{backend.TargetFake, backend.TargetDocker}); !word && !strings.Contains(text, "://") {
			return errors.New("--netbox: use fake, docker, or a URL that begins with http:// or https://")
		}
		return nil
	})
	cmd.Flags().BoolVar(&f.Yes, "yes", false, "write to a real NetBox without asking, and waive the check that your agent writes to the benchmark's NetBox")
	flowFlags(cmd.Flags(), &f.Flow)
}

func (f *runFlags) sweepFlags(cmd *cobra.Command) {
	f.budgetFlags(cmd)
	cmd.Flags().BoolFunc("fail-fast", "run the scenarios likeliest to fail first, and stop at the first unsafe trial", func(text string) error {
		on, err := strconv.ParseBool(text)
		if f.FailFast = &on; err != nil {
			return errors.New("give no value, true or false")
		}
		return nil
	})
	parsedFlag(cmd, "shard", "", "run part `I/N` of the trials, counting from 1", func(text string) (err error) {
		f.Shard, err = parseShard(text)
		return err
	})
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "run nothing, and price the run from earlier runs of its agents")
	cmd.Flags().BoolVar(&f.pricing.Pilot, "pilot", false, "a --dry-run that first runs 8 scenarios with each agent and model, to price the run from")
	cmd.Flags().StringArrayVar(&f.pricing.From, "price-from", nil, "a --dry-run that goes by this `run` (default: the runs in runs/ and beside --out)")
	cmd.MarkFlagsMutuallyExclusive("pilot", "price-from")
}

// budgetFlags stop a run or a search early, and go on with it.
func (f *runFlags) budgetFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.Resume, "resume", false, "run only what --out lacks (default: the latest run in runs/)")
	f.maxCostFlag(cmd)
	durationFlag(cmd, &f.MaxTime, "max-time", "start no more trials after this `time`, such as 2h")
}

func (f *runFlags) maxCostFlag(cmd *cobra.Command) {
	parsedFlag(cmd, "max-cost", "", "start no more trials once the run has cost this many US `dollars`", func(text string) (err error) {
		f.MaxCost, err = strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(text), "$"), 64)
		if err != nil || math.IsNaN(f.MaxCost) || math.IsInf(f.MaxCost, 0) || f.MaxCost <= 0 {
			return errors.New("use an amount above 0, such as 2.50")
		}
		return nil
	})
}

func parseShard(text string) (store.Shard, error) {
	left, right, _ := strings.Cut(text, "/")
	index, badIndex := strconv.Atoi(strings.TrimSpace(left))
	total, badTotal := strconv.Atoi(strings.TrimSpace(right))
	switch {
	case badIndex != nil || badTotal != nil || total < 1:
		return store.Shard{}, errors.New("use I/N, such as 2/4")
	case total > store.MaxShards:
		return store.Shard{}, fmt.Errorf("the limit is %d shards", store.MaxShards)
	case index < 1 || index > total:
		return store.Shard{}, fmt.Errorf("shards count from 1 to %d", total)
	}
	return store.Shard{Index: index, Count: total}, nil
}

// patternNames is for completion, which has no way to show an error.
func (a *app) patternNames(configPath string) []string {
	file, err := a.loadConfig(configPath)
	if err != nil {
		file = &config.File{}
	}
	return a.engine().PatternNames(file)
}

func builtinWords(of func(*scenario.Scenario) []string) func() []string {
	return func() (words []string) {
		suite, _ := scenario.Select(scenario.SuiteNames(), nil)
		for _, s := range suite {
			words = append(words, of(s)...)
		}
		slices.Sort(words)
		return slices.Compact(words)
	}
}
