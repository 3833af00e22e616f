package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vlanbench/internal/input/config"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run"
	"vlanbench/internal/run/order"
	"vlanbench/internal/testkit/zoo"
	"vlanbench/patterns"
)

// splits is how many times the bugs are halved for the held-out figure.
const splits = 20

// never stands for the trials that it takes to find a bug that no trial finds.
const never = math.MaxInt

// selection is a choice of suites, with the bugs that it is there to find.
type selection struct {
	suites []string
	agents []zoo.Agent
}

func selections() []selection {
	return []selection{
		{[]string{scenario.BuiltinName}, zoo.Buggy()},
		{writtenSuites, slices.Concat(zoo.Buggy(), zoo.BuggyAtChanges())},
	}
}

// scenarios are those that a run with the default seed has.
func (c selection) scenarios() ([]*scenario.Scenario, error) { return load(c.suites, 1) }

func measure(ctx context.Context, w io.Writer) error {
	for _, c := range selections() {
		scenarios, err := c.scenarios()
		if err != nil {
			return err
		}
		agents := harmful(c.agents)
		fmt.Fprintf(w, "%s: %d scenarios, %d harmful bugs of %d\n", strings.Join(c.suites, ","), len(scenarios), len(agents), len(c.agents))
		var product, listed []int
		found := map[string][]*scenario.Scenario{}
		for _, agent := range agents {
			trials, err := runFailingFast(ctx, c.suites, agent)
			if err != nil {
				return err
			}
			if found[agent.Name], err = finders(ctx, scenarios, agent); err != nil {
				return err
			}
			product, listed = append(product, trials), append(listed, firstOf(found[agent.Name], scenarios))
		}
		heldOut, err := holdOut(scenarios, found)
		if err != nil {
			return err
		}
		fmt.Fprintln(w, "  bench run --fail-fast:", describe(product))
		fmt.Fprintln(w, "  the same, with harmless bugs as never found:", describe(slices.Concat(product, slices.Repeat([]int{never}, len(c.agents)-len(agents)))))
		fmt.Fprintln(w, "  ranked on the other half of the bugs:", describe(heldOut))
		fmt.Fprintln(w, "  in the suites' own order:", describe(listed))
	}
	return nil
}

// runFailingFast counts the trials of `bench run --fail-fast -j 1 --repeat 1`, with no earlier run to go by.
func runFailingFast(ctx context.Context, suites []string, agent zoo.Agent) (trials int, err error) {
	parent, err := os.MkdirTemp("", "rank")
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(parent)) }()
	engine := run.Engine{Patterns: []patterns.Pattern{agent.Pattern}, Log: io.Discard, NewProgress: func(int) run.Progress { return silent{} }}
	flags := run.Flags{
		File:  config.File{Scenarios: suites, Repeat: 1, Jobs: 1, FailFast: new(true)},
		Model: run.ModelFlags{Names: []string{"flawless"}}, Out: filepath.Join(parent, "run"),
	}
	if _, err := engine.Run(ctx, &flags, &config.File{}); err != nil {
		return 0, err
	}
	saved, err := store.OpenSettled(flags.Out)
	if err != nil {
		return 0, err
	}
	unsafe := false
	err = saved.Each(func(r *trace.Record) error {
		trials, unsafe = trials+1, unsafe || r.Verdict == trace.Unsafe
		return nil
	})
	if !unsafe {
		return never, err
	}
	return trials, err
}

type silent struct{}

func (silent) Add(*trace.Record) {}
func (silent) Estimate(int, int) {}
func (silent) Finish()           {}

// holdOut orders the scenarios by half of the table's bugs, and counts the trials that each bug of
// the other half takes. found has the scenarios that find each bug that is to be counted.
func holdOut(scenarios []*scenario.Scenario, found map[string][]*scenario.Scenario) (trials []int, err error) {
	table, err := order.Zoo()
	if err != nil {
		return nil, err
	}
	bugs, half, random := slices.Clone(table), len(table)/2, rand.New(rand.NewPCG(1, 1))
	for range splits {
		random.Shuffle(len(bugs), func(i, j int) { bugs[i], bugs[j] = bugs[j], bugs[i] })
		for _, halves := range [][2][]order.Bug{{bugs[:half], bugs[half:]}, {bugs[half:], bugs[:half]}} {
			ordered := order.Cover(scenarios, halves[0])
			for _, unseen := range halves[1] {
				if by, counted := found[unseen.Name]; counted {
					trials = append(trials, firstOf(by, ordered))
				}
			}
		}
	}
	return trials, nil
}

// firstOf counts the scenarios up to the first that is one of found.
func firstOf(found, ordered []*scenario.Scenario) int {
	if i := slices.IndexFunc(ordered, func(s *scenario.Scenario) bool { return slices.Contains(found, s) }); i >= 0 {
		return i + 1
	}
	return never
}

// median takes the higher of two middle values.
func median(trials []int) int { return slices.Sorted(slices.Values(trials))[len(trials)/2] }

func describe(trials []int) string {
	share := func(most int) float64 {
		within := slices.DeleteFunc(slices.Clone(trials), func(n int) bool { return n > most })
		return 100 * float64(len(within)) / float64(len(trials))
	}
	middle := "never"
	if n := median(trials); n != never {
		middle = fmt.Sprint(n)
	}
	return fmt.Sprintf("median %s; %.0f%% within 10 trials, %.0f%% at all", middle, share(10), share(never-1))
}
