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

// zooTrial pairs an agent of the zoo with a scenario, or with those of a tag.
type zooTrial struct{ agent, scenarios string }

func (z zooTrial) covers(s *scenario.Scenario) bool {
	return z.scenarios == "" || z.scenarios == s.Name || slices.Contains(s.Tags, z.scenarios)
}

// zooTrials has one trial of each sort of write, or with all every scenario.
func zooTrials(all bool) []zooTrial {
	if all {
		trials := []zooTrial{
			{"careful", ""}, {"leaves-half", "rollback"}, {"deletes-vlan-in-use", "delete"}, {"no-duplicate-check", "create"},
			{"native-makes-access", "untagged"}, {"any-stack-member", "stacks"}, {"writes-lag-member", "lags"},
			{"ignores-team-rule", "rules"}, {"one-transaction", "links"},
		}
		for _, style := range zoo.Right()[1:] {
			trials = append(trials, zooTrial{style.Name, "race-at-second-write"})
		}
		return trials
	}
	return []zooTrial{
		{"careful", "trunk-becomes-access-port"}, {"careful", "assign-fails-after-create"}, {"careful", "remove-then-delete"},
		{"careful", "colleague-takes-the-vid"}, {"leaves-half", "third-write-fails"}, {"deletes-vlan-in-use", "delete-vlan-in-use"},
		{"posts-again", "create-reply-lost"}, {"any-stack-member", "port-on-stack-member"},
	}
}

func TestVerdictsOnChangesMatchTheFakes(t *testing.T) {
	const seed = 1
	trials := zooTrials(os.Getenv(suiteVariable) == "all")
	scenarios, err := scenario.Select([]string{scenario.ChangesName, scenario.HouseRulesName}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var inventories []*world.State
	for _, s := range scenarios {
		if slices.ContainsFunc(trials, func(z zooTrial) bool { return z.covers(s) }) {
			inventories = append(inventories, s.Script(seed, 0, true).Inventory)
		}
	}
	fake, remote := newRunner(t, backend.Fake()), newRunner(t, newCrowded(t, inventories, 100).open(inventories))
	var total tally
	for _, s := range scenarios {
		for _, z := range trials {
			agent, ok := zoo.Named(z.agent)
			if !ok {
				t.Fatalf("the zoo has no %s", z.agent)
			}
			if z.covers(s) {
				t.Run(s.Name+"/"+z.agent, func(t *testing.T) {
					key := trace.Key{Pattern: agent.Name, Scenario: s.Name, Model: "flawless"}
					total.compare(t, fake, remote, trial.Spec{Key: key, Seed: seed, Vary: true, Pattern: &agent.Pattern, Scenario: s})
				})
			}
		}
	}
	if t.Logf("%+v", total); total.trials < len(trials) || total.unsafe == 0 {
		t.Error("too little was compared")
	}
}
