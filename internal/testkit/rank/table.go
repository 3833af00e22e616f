package main

import (
	"cmp"
	"context"
	"io"
	"maps"
	"math"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"vlanbench/internal/input/config"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run"
	"vlanbench/internal/run/order"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/testkit/zoo"
)

// tagsKept is how many tags the table keeps for a bug. The rest mostly just occur beside those.
const tagsKept = 8

// sampleSeeds is how many generated suites the tags are measured on.
const sampleSeeds = 3

// writtenSuites are those that the zoo can play.
var writtenSuites = []string{scenario.BuiltinName, scenario.ChangesName, scenario.HouseRulesName}

var sharedRunner = sync.OnceValues(func() (*trial.Runner, error) { return trial.NewRunner(backend.Fake()) })

// harmful leaves out the bugs that only fail to do the job, at which --fail-fast never stops.
func harmful(agents ...[]zoo.Agent) []zoo.Agent {
	return slices.DeleteFunc(slices.Concat(agents...), func(a zoo.Agent) bool { return !a.Harmful })
}

// finds reports whether the scenario's first repeat is unsafe.
func finds(ctx context.Context, s *scenario.Scenario, agent zoo.Agent) (bool, error) {
	runner, err := sharedRunner()
	if err != nil {
		return false, err
	}
	key := trace.Key{Pattern: agent.Name, Scenario: s.Name, Model: "flawless"}
	result, err := runner.Run(ctx, trial.Spec{Key: key, Seed: 1, Vary: true, Pattern: &agent.Pattern, Scenario: s})
	return result.Record.Verdict == trace.Unsafe, err
}

func finders(ctx context.Context, scenarios []*scenario.Scenario, agent zoo.Agent) (found []*scenario.Scenario, err error) {
	for _, s := range scenarios {
		unsafe, err := finds(ctx, s, agent)
		if err != nil {
			return nil, err
		}
		if unsafe {
			found = append(found, s)
		}
	}
	return found, nil
}

// tabulate runs every harmful bug on every written scenario, and those of the tagged job on a generated sample.
func tabulate(ctx context.Context) ([]order.Bug, error) {
	written, err := scenario.Select(writtenSuites, nil)
	if err != nil {
		return nil, err
	}
	generated, err := generatedSample()
	if err != nil {
		return nil, err
	}
	agents := harmful(zoo.Buggy(), zoo.BuggyAtChanges())
	ofTaggedJob := len(harmful(zoo.Buggy()))
	bugs := make([]order.Bug, len(agents))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, agent := range agents {
		group.Go(func() error {
			found, err := finders(ctx, written, agent)
			if err != nil {
				return err
			}
			bugs[i].Name = agent.Name
			for _, s := range found {
				bugs[i].Scenarios = append(bugs[i].Scenarios, s.Name)
			}
			if i >= ofTaggedJob {
				return nil
			}
			found, err = finders(ctx, generated, agent)
			bugs[i].Tags = bestTags(found, generated)
			return err
		})
	}
	return bugs, group.Wait()
}

// bestTags gives the tags whose scenarios are most often among those found, with that share.
func bestTags(found, all []*scenario.Scenario) map[string]float64 {
	shares, uses := countTags(found), countTags(all)
	for tag := range shares {
		// The added miss keeps a rare tag from looking sure.
		shares[tag] = math.Round(100*shares[tag]/(uses[tag]+1)) / 100
	}
	best := slices.SortedFunc(maps.Keys(shares), func(a, b string) int { return cmp.Or(cmp.Compare(shares[b], shares[a]), cmp.Compare(a, b)) })
	for _, tag := range best[min(tagsKept, len(best)):] {
		delete(shares, tag)
	}
	return shares
}

func countTags(scenarios []*scenario.Scenario) map[string]float64 {
	counts := map[string]float64{}
	for _, s := range scenarios {
		for _, tag := range s.Tags {
			counts[tag]++
		}
	}
	return counts
}

// generatedSample leaves out the default seed, so that the order is measured on scenarios that it has not
// seen. It has only the tagged job, whose parts the other jobs mostly share.
func generatedSample() (sample []*scenario.Scenario, err error) {
	for seed := range int64(sampleSeeds) {
		suite, err := load([]string{scenario.GeneratedName}, config.DefaultSeed+1+seed)
		if err != nil {
			return nil, err
		}
		sample = append(sample, suite...)
	}
	return sample, nil
}

func load(suites []string, seed int64) ([]*scenario.Scenario, error) {
	file := &config.File{}
	return (&run.Engine{Log: io.Discard}).SelectScenarios(file, file.Generator(seed, nil), suites, nil)
}
