package main

import (
	"slices"
	"testing"

	"vlanbench/internal/run/order"
)

const cure = "run `go generate ./internal/run/order`"

// The table may lag behind the zoo and the suites for as long as its order keeps this promise.
func TestTheMedianHarmfulBugIsFoundWithinTenTrials(t *testing.T) {
	bugs, err := order.Zoo()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range selections() {
		scenarios, err := c.scenarios()
		if err != nil {
			t.Fatal(err)
		}
		first, agents, found := order.Cover(scenarios, bugs)[:10], harmful(c.agents), 0
		for _, agent := range agents {
			for _, s := range first {
				unsafe, err := finds(t.Context(), s, agent)
				if err != nil {
					t.Fatal(err)
				}
				if unsafe {
					found++
					break
				}
			}
		}
		if 2*found <= len(agents) {
			t.Errorf("the first ten scenarios of %v find %d of %d bugs: %s", c.suites, found, len(agents), cure)
		}
	}
}

// A renamed scenario or part would silently go last.
func TestTheTableNamesWhatTheSuitesHave(t *testing.T) {
	bugs, err := order.Zoo()
	if err != nil {
		t.Fatal(err)
	}
	exists := map[string]bool{}
	for _, c := range selections() {
		scenarios, err := c.scenarios()
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range scenarios {
			for _, name := range slices.Concat([]string{s.Name}, s.Tags) {
				exists[name] = true
			}
		}
	}
	named := map[string]bool{}
	for _, bug := range bugs {
		for _, name := range bug.Scenarios {
			named[name] = true
		}
		for tag := range bug.Tags {
			named[tag] = true
		}
	}
	var gone []string
	for name := range named {
		if !exists[name] {
			gone = append(gone, name)
		}
	}
	if 10*len(gone) >= len(named) {
		t.Errorf("%d of the table's %d scenarios and tags are gone, %v: %s", len(gone), len(named), gone, cure)
	}
}
