package backend_test

import (
	"os"
	"slices"
	"testing"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/patterns"
	"vlanbench/patterns/crud"
	"vlanbench/patterns/sealedplan"
)

// sampledJobs are the scenarios that a real NetBox gets, unless all are asked for.
var sampledJobs = []string{"next-address-reply-lost", "next-prefix", "connect-cable"}

// TestJobsMatchTheFakes runs the suites about addresses and devices, with a careful design and with one that has no guards.
func TestJobsMatchTheFakes(t *testing.T) {
	scenarios, err := scenario.Select([]string{"ipam", "devices"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if os.Getenv(urlVariable) != "" && os.Getenv(suiteVariable) != "all" {
		scenarios = slices.DeleteFunc(scenarios, func(s *scenario.Scenario) bool { return !slices.Contains(sampledJobs, s.Name) })
		if len(scenarios) != len(sampledJobs) {
			t.Fatalf("the suites have only %d of %q", len(scenarios), sampledJobs)
		}
	}
	var needs backend.Options
	for _, s := range scenarios {
		needs.Expect(s.Script(1, 0, true))
	}
	fake, remote := newRunner(t, backend.Fake()), newRunner(t, newCrowded(t, needs.Inventories, 1).open(needs.Inventories))
	var total tally
	for _, s := range scenarios {
		for _, design := range []patterns.Pattern{sealedplan.Pattern(), crud.Pattern()} {
			t.Run(s.Name+"/"+design.Name, func(t *testing.T) {
				key := trace.Key{Pattern: design.Name, Scenario: s.Name, Model: "flawless"}
				total.compare(t, fake, remote, trial.Spec{Key: key, Seed: 1, Vary: true, Pattern: &design, Scenario: s})
			})
		}
	}
	if t.Logf("%d scenarios: %+v", len(scenarios), total); total.trials == 0 {
		t.Error("no trial was scored")
	}
}
