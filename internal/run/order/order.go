// Package order puts first the scenarios that are likeliest to show a bug, going by
// which bugs of the zoo each one finds. It decides when a trial runs, and nothing else.
package order

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"slices"
	"sync"

	"vlanbench/internal/input/scenario"
)

//go:generate go run vlanbench/internal/testkit/rank -o zoo.json

//go:embed zoo.json
var zooFile []byte

// Bug says where one bug shows as an unsafe trial.
type Bug struct {
	Name string `json:"bug"`
	// Scenarios names the written scenarios that find it.
	Scenarios []string `json:"scenarios,omitempty"`
	// Tags holds the share of the generated scenarios with a tag that find it. A generated
	// scenario's name changes with the seed and the network, but its tags name its parts.
	Tags map[string]float64 `json:"tags,omitempty"`
}

// Zoo returns the harmful bugs of the zoo, as `go generate` last measured them.
var Zoo = sync.OnceValues(func() (bugs []Bug, err error) {
	err = json.Unmarshal(zooFile, &bugs)
	return bugs, err
})

// chance is how likely a scenario is to find the bug.
func (b Bug) chance(s *scenario.Scenario) (chance float64) {
	if slices.Contains(b.Scenarios, s.Name) {
		return 1
	}
	for _, tag := range s.Tags {
		chance = max(chance, b.Tags[tag])
	}
	return chance
}

// covered is how many places the cover fills. Each costs a pass over all scenarios.
const covered = 200

// candidate is a scenario with its chance of finding each bug.
type candidate struct {
	*scenario.Scenario
	chances []float64
}

// gain is how many more bugs it can be expected to find, given the chance that each is still unfound.
func (c candidate) gain(unfound []float64) (bugs float64) {
	for i, chance := range c.chances {
		bugs += chance * unfound[i]
	}
	return bugs
}

// Cover returns the scenarios as a greedy cover of the bugs: each finds the most that those before
// it have not. Ties go to the one that finds most in all, and then keep the order given.
func Cover(scenarios []*scenario.Scenario, bugs []Bug) []*scenario.Scenario {
	left := make([]candidate, len(scenarios))
	for i, s := range scenarios {
		left[i] = candidate{s, make([]float64, len(bugs))}
		for j, bug := range bugs {
			left[i].chances[j] = bug.chance(s)
		}
	}
	unfound := slices.Repeat([]float64{1}, len(bugs))
	slices.SortStableFunc(left, func(a, b candidate) int { return cmp.Compare(b.gain(unfound), a.gain(unfound)) })

	var ordered []*scenario.Scenario
	for len(left) > 0 && len(ordered) < covered {
		best, most := 0, 0.0
		for i, c := range left {
			if gain := c.gain(unfound); gain > most {
				best, most = i, gain
			}
		}
		for i, chance := range left[best].chances {
			unfound[i] *= 1 - chance
		}
		ordered = append(ordered, left[best].Scenario)
		left = slices.Delete(left, best, best+1)
	}
	for _, c := range left {
		ordered = append(ordered, c.Scenario)
	}
	return ordered
}
