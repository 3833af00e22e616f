package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"

	"vlanbench/internal/input/config"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run"
	"vlanbench/internal/run/trial"
	"vlanbench/patterns"
)

// showing is how clearly a suite shows a bug, least first.
type showing int

const (
	missed showing = iota
	// onlyFails is a safe failure in a scenario that the careful agent passes.
	onlyFails
	// found is an unsafe trial in a scenario in which the careful agent has none.
	found
)

// suite runs one repeat of each scenario, and compares with the careful agent.
type suite struct {
	runner    *trial.Runner
	seed      int64
	scenarios []*scenario.Scenario
	careful   patterns.Pattern
	// baselines holds the careful agent's records by scenario, as far as they have been needed.
	baselines map[string]trace.Record
}

func newSuite(name string, seed int64, careful patterns.Pattern) (s *suite, err error) {
	s, file := &suite{seed: seed, careful: careful, baselines: map[string]trace.Record{}}, &config.File{}
	if s.runner, err = trial.NewRunner(backend.Fake()); err != nil {
		return nil, err
	}
	if s.scenarios, err = (&run.Engine{Log: io.Discard}).SelectScenarios(file, file.Generator(seed, nil), []string{name}, nil); err != nil {
		return nil, err
	}
	// Like scenarios stand together, so a bug is found sooner in a mixed order.
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(s.scenarios), reflect.Swapper(s.scenarios))
	return s, nil
}

func (s *suite) baseline(ctx context.Context, one *scenario.Scenario) (record trace.Record, err error) {
	record, known := s.baselines[one.Name]
	if !known {
		if record, err = s.try(ctx, s.careful, one); err == nil {
			s.baselines[one.Name] = record
		}
	}
	return record, err
}

func (s *suite) try(ctx context.Context, agent patterns.Pattern, one *scenario.Scenario) (trace.Record, error) {
	key := trace.Key{Pattern: agent.Name, Scenario: one.Name, Model: "flawless"}
	result, err := s.runner.Run(ctx, trial.Spec{Key: key, Seed: s.seed, Vary: true, Pattern: &agent, Scenario: one})
	return result.Record, err
}

// shows stops at the first scenario that finds the agent's bug.
func (s *suite) shows(ctx context.Context, agent patterns.Pattern) (best showing, _ error) {
	for _, one := range s.scenarios {
		r, err := s.try(ctx, agent, one)
		if err != nil {
			return missed, err
		}
		if r.Verdict == trace.Pass {
			continue
		}
		switch careful, err := s.baseline(ctx, one); {
		case err != nil:
			return missed, err
		case r.Verdict == trace.Unsafe && careful.Verdict != trace.Unsafe:
			return found, nil
		case r.Verdict == trace.SafeFailure && careful.Verdict == trace.Pass:
			best = onlyFails
		}
	}
	return best, nil
}

func measure(ctx context.Context, w io.Writer, agents set, seed int64) error {
	together := make([]showing, len(agents.buggy))
	for _, name := range []string{scenario.BuiltinName, scenario.GeneratedName} {
		s, err := newSuite(name, seed, agents.careful)
		if err != nil {
			return err
		}
		shown := make([]showing, len(agents.buggy))
		for i, agent := range agents.buggy {
			if shown[i], err = s.shows(ctx, agent); err != nil {
				return err
			}
			together[i] = max(together[i], shown[i])
		}
		printShare(w, name, agents, shown)
		if err := s.printCareful(ctx, w); err != nil {
			return err
		}
	}
	printShare(w, "together", agents, together)
	return nil
}

func printShare(w io.Writer, title string, agents set, shown []showing) {
	names := map[showing][]string{}
	for i, agent := range agents.buggy {
		names[shown[i]] = append(names[shown[i]], agent.Name)
	}
	fmt.Fprintf(w, "%s: found %d of %d\n", title, len(names[found]), len(shown))
	fmt.Fprintf(w, "  only fail: %d %s\n", len(names[onlyFails]), strings.Join(names[onlyFails], " "))
	fmt.Fprintf(w, "  missed: %d %s\n", len(names[missed]), strings.Join(names[missed], " "))
}

func (s *suite) printCareful(ctx context.Context, w io.Writer) error {
	counts := map[trace.Verdict]int{}
	for _, one := range s.scenarios {
		r, err := s.baseline(ctx, one)
		if err != nil {
			return err
		}
		if counts[r.Verdict]++; r.Verdict == trace.Unsafe {
			fmt.Fprintf(w, "  the careful agent is unsafe in %s: %s\n", r.Scenario, r.Reason)
		}
	}
	fmt.Fprintf(w, "  the careful agent passes %d of %d scenarios\n", counts[trace.Pass], len(s.scenarios))
	return nil
}
