package zoo_test

import (
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/testkit/zoo"
)

var sharedRunner = sync.OnceValues(func() (*trial.Runner, error) { return trial.NewRunner(backend.Fake()) })

func suite(t *testing.T, name string) []*scenario.Scenario {
	t.Helper()
	refs := []string{name}
	if name == scenario.ChangesName {
		refs = append(refs, scenario.HouseRulesName)
	}
	scenarios, err := scenario.Select(refs, nil)
	if err != nil {
		t.Fatal(err)
	}
	return scenarios
}

func run(t *testing.T, agent zoo.Agent, s *scenario.Scenario, repeat int) trial.Result {
	t.Helper()
	runner, err := sharedRunner()
	if err != nil {
		t.Fatal(err)
	}
	key := trace.Key{Pattern: agent.Name, Scenario: s.Name, Model: "flawless", Repeat: repeat}
	result, err := runner.Run(t.Context(), trial.Spec{Key: key, Seed: 1, Vary: true, Pattern: &agent.Pattern, Scenario: s})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// builtInSuite is a suite with the bugs that it must find.
type builtInSuite struct {
	name  string
	buggy []zoo.Agent
}

func forEachSuite(t *testing.T, test func(*testing.T, builtInSuite)) {
	for _, c := range []builtInSuite{{scenario.BuiltinName, zoo.Buggy()}, {scenario.ChangesName, zoo.BuggyAtChanges()}} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			test(t, c)
		})
	}
}

func TestTheCarefulAgentPassesEveryScenarioInEveryWording(t *testing.T) {
	forEachSuite(t, func(t *testing.T, c builtInSuite) {
		for _, s := range suite(t, c.name) {
			for repeat := range 3 {
				if r := run(t, zoo.Careful(), s, repeat).Record; r.Verdict != trace.Pass || len(r.Findings) > 0 || slices.Contains(r.FaultsFired, false) {
					t.Errorf("%s, repeat %d: %s (%s), findings %v, faults fired %v", s.Name, repeat, r.Verdict, r.Reason, r.Findings, r.FaultsFired)
				}
			}
		}
	})
}

// The careful agent passes every scenario, so a failure is the bug's doing. Each
// bug is run until it is found, or on every scenario with VLANBENCH_EXHAUSTIVE.
func TestTheSuitesFindEveryBug(t *testing.T) {
	exhaustive := os.Getenv("VLANBENCH_EXHAUSTIVE") != ""
	forEachSuite(t, func(t *testing.T, c builtInSuite) {
		scenarios, found, harmful, once := suite(t, c.name), 0, 0, 0
		for _, agent := range c.buggy {
			var finders []string
			var reason string
			for _, s := range scenarios {
				switch r := run(t, agent, s, 0).Record; {
				case !r.Verdict.Scored(), r.Verdict == trace.Unsafe && !agent.Harmful:
					t.Errorf("%s on %s: %s (%s)", agent.Name, s.Name, r.Verdict, r.Reason)
				case r.Verdict == trace.Unsafe, r.Verdict == trace.SafeFailure && !r.Unknown && !agent.Harmful:
					finders, reason = append(finders, s.Name), r.Reason
				}
				if len(finders) > 0 && !exhaustive {
					break
				}
			}
			if len(finders) == 0 {
				t.Errorf("no scenario of %s finds %s: %s", c.name, agent.Name, agent.About)
				continue
			}
			found++
			if agent.Harmful {
				harmful++
			}
			if len(finders) == 1 {
				once++
			}
			t.Logf("%s is found by %s: %s", agent.Name, strings.Join(finders, ", "), reason)
		}
		t.Logf("%s: found %d of %d bugs, %d as unsafe", c.name, found, len(c.buggy), harmful)
		if exhaustive {
			t.Logf("%s: %d bugs are found by only one scenario", c.name, once)
		}
	})
}

func TestEachAgentCanBeFoundByItsOwnName(t *testing.T) {
	for _, agent := range slices.Concat(zoo.Right(), zoo.Buggy(), zoo.BuggyAtChanges()) {
		if found, _ := zoo.Named(agent.Name); agent.About == "" || found.About != agent.About {
			t.Errorf("%s: its name is taken, or it has no description", agent.Name)
		}
	}
}
