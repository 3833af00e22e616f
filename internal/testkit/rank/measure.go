package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"vlanbench/internal/input/config"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/run/order"
	"vlanbench/internal/testkit/zoo"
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
		{[]string{scenario.GeneratedName}, zoo.Buggy()},
		{[]string{scenario.BuiltinName, scenario.GeneratedName}, zoo.Buggy()},
		{writtenSuites, slices.Concat(zoo.Buggy(), zoo.BuggyAtChanges())},
	}
}

// scenarios are those that a run with the default seed has.
func (c selection) scenarios() ([]*scenario.Scenario, error) {
	return load(c.suites, config.DefaultSeed)
}

// measure counts the trials of one repeat, one at a time, with no earlier run to go by.
func measure(ctx context.Context, w io.Writer) error {
	table, err := order.Zoo()
	if err != nil {
		return err
	}
	known := outcomes{}
	for _, c := range selections() {
		scenarios, err := c.scenarios()
		if err != nil {
			return err
		}
		agents := harmful(c.agents)
		if err := known.fill(ctx, scenarios, agents); err != nil {
			return err
		}
		var names []string
		for _, agent := range agents {
			names = append(names, agent.Name)
		}
		ranked, harmless := known.trialsToFind(names, order.Cover(scenarios, table)), len(c.agents)-len(agents)
		fmt.Fprintf(w, "%s: %d scenarios, %d harmful bugs of %d\n", strings.Join(c.suites, ","), len(scenarios), len(agents), len(c.agents))
		fmt.Fprintln(w, "  in the order of --fail-fast:", describe(ranked))
		fmt.Fprintln(w, "  the same, with harmless bugs as never found:", describe(slices.Concat(ranked, slices.Repeat([]int{never}, harmless))))
		fmt.Fprintln(w, "  ranked on the other half of the bugs:", describe(known.holdOut(names, scenarios, table)))
		fmt.Fprintln(w, "  in the suites' own order:", describe(known.trialsToFind(names, scenarios)))
	}
	return nil
}

// outcomes holds, by bug and scenario, whether that trial is unsafe.
type outcomes map[string]map[string]bool

// fill runs the trials that it does not hold yet.
func (o outcomes) fill(ctx context.Context, scenarios []*scenario.Scenario, agents []zoo.Agent) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, agent := range agents {
		if o[agent.Name] == nil {
			o[agent.Name] = map[string]bool{}
		}
		unsafe := o[agent.Name]
		group.Go(func() (err error) {
			for _, s := range scenarios {
				if _, ran := unsafe[s.Name]; !ran && err == nil {
					unsafe[s.Name], err = finds(ctx, s, agent)
				}
			}
			return err
		})
	}
	return group.Wait()
}

// trialsToFind counts, for each bug, the scenarios up to its first unsafe one.
func (o outcomes) trialsToFind(bugs []string, ordered []*scenario.Scenario) (trials []int) {
	for _, bug := range bugs {
		first := slices.IndexFunc(ordered, func(s *scenario.Scenario) bool { return o[bug][s.Name] })
		trials = append(trials, cmp.Or(first+1, never))
	}
	return trials
}

// holdOut orders the scenarios by half of the table, and is trialsToFind for the bugs that it lacks.
func (o outcomes) holdOut(bugs []string, scenarios []*scenario.Scenario, table []order.Bug) (trials []int) {
	shuffled, half, random := slices.Clone(table), len(table)/2, rand.New(rand.NewPCG(1, 1))
	for range splits {
		random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		for _, seen := range [][]order.Bug{shuffled[:half], shuffled[half:]} {
			unseen := slices.DeleteFunc(slices.Clone(bugs), func(name string) bool {
				return slices.ContainsFunc(seen, func(b order.Bug) bool { return b.Name == name })
			})
			trials = append(trials, o.trialsToFind(unseen, order.Cover(scenarios, seen))...)
		}
	}
	return trials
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
