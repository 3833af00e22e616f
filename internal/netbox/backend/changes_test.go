package backend_test

import (
	"os"
	"slices"
	"testing"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/internal/testkit/zoo"
)

// TestChangesMatchTheFakes runs the suite that sets, creates and deletes: each
// scenario with a careful agent, and each buggy agent on the first scenario that it
// fails. A real NetBox gets one scenario of each action, unless all are asked for.
func TestChangesMatchTheFakes(t *testing.T) {
	scenarios, err := scenario.Select([]string{"changes", "house-rules"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if os.Getenv(urlVariable) != "" && os.Getenv(suiteVariable) != "all" {
		scenarios = oneOfEachAction(scenarios)
	}
	var inventories []*world.State
	for _, s := range scenarios {
		inventories = append(inventories, s.Script(1, 0, true).Inventory)
	}
	fake, remote := newRunner(t, backend.Fake()), newRunner(t, newCrowded(t, inventories, 0).open(inventories))
	unfound := zoo.BuggyAtChanges()
	var total tally
	for _, s := range scenarios {
		spec := func(agent zoo.Agent) trial.Spec {
			return trial.Spec{Key: trace.Key{Pattern: agent.Name, Scenario: s.Name, Model: "flawless"}, Seed: 1, Vary: true, Pattern: &agent.Pattern, Scenario: s}
		}
		t.Run(s.Name, func(t *testing.T) {
			total.compare(t, fake, remote, spec(zoo.Careful()))
			unfound = slices.DeleteFunc(unfound, func(agent zoo.Agent) bool {
				result, err := fake.Run(t.Context(), spec(agent))
				if err == nil && result.Record.Verdict == trace.Pass {
					return false
				}
				total.compare(t, fake, remote, spec(agent))
				return true
			})
		})
	}
	t.Logf("%d scenarios: %+v", len(scenarios), total)
}

// oneOfEachAction picks the first scenario that asks for each action and has something to write.
func oneOfEachAction(scenarios []*scenario.Scenario) (picked []*scenario.Scenario) {
	seen := map[world.Op]bool{}
	for _, s := range scenarios {
		script := s.Script(1, 0, true)
		i := slices.IndexFunc(script.Steps, func(step trace.Step) bool { return step.Means != nil && len(step.Means.Changes) > 0 })
		if i < 0 || len(script.End) == 0 {
			continue
		}
		if action := script.Steps[i].Means.Changes[0].Op; !seen[action] {
			seen[action], picked = true, append(picked, s)
		}
	}
	return picked
}
