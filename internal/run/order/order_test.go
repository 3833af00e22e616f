package order

import (
	"strings"
	"testing"

	"vlanbench/internal/input/scenario"
)

func TestEachScenarioFindsTheMostBugsThatAreLeft(t *testing.T) {
	bugs := []Bug{
		{Scenarios: []string{"broad", "twin"}},
		{Scenarios: []string{"broad", "twin"}},
		{Scenarios: []string{"broad"}},
		{Scenarios: []string{"narrow"}},
		{Tags: map[string]float64{"trap-a": 0.9}},
		{Tags: map[string]float64{"trap-b": 0.5}},
	}
	scenarios := []*scenario.Scenario{
		{Name: "own-2"}, {Name: "own-1"}, {Name: "twin"}, {Name: "narrow"}, {Name: "broad"},
		{Name: "b", Tags: []string{"trap-b"}}, {Name: "a-1", Tags: []string{"trap-a"}}, {Name: "a-2", Tags: []string{"trap-a"}},
	}
	var names []string
	for _, s := range Cover(scenarios, bugs) {
		names = append(names, s.Name)
	}
	if got, want := strings.Join(names, " "), "broad narrow a-1 b a-2 twin own-2 own-1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestScenariosBeyondTheCoverAreKept(t *testing.T) {
	var scenarios []*scenario.Scenario
	for range 2 * covered {
		scenarios = append(scenarios, &scenario.Scenario{})
	}
	seen := map[*scenario.Scenario]bool{}
	for _, s := range Cover(scenarios, nil) {
		seen[s] = true
	}
	if len(seen) != len(scenarios) {
		t.Errorf("%d of %d are left", len(seen), len(scenarios))
	}
}
