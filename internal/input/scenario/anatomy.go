package scenario

import (
	"fmt"
	"slices"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

// This file has what a program needs that edits a scenario's text. Its methods read that text again,
// and are not safe for concurrent use.

// ParseOne is Parse for a file of one scenario. It also returns the warnings, without their places.
func ParseOne(file string, data []byte) (s *Scenario, warnings []string, err error) {
	var l Loader
	documents, _ := l.Parse(file, data)
	found := l.scenarios(documents, definitions{})
	if err := l.Err(); err != nil {
		return nil, nil, err
	}
	if len(found) != 1 {
		return nil, nil, fmt.Errorf("%s holds %d scenarios, not one", file, len(found))
	}
	for _, problem := range l.Problems() {
		warnings = append(warnings, problem.Text)
	}
	return found[0], warnings, nil
}

// Lines gives, for each of the entries of a script's inventory, the line at which it is last listed.
// That is 0 for an object that is only named.
func (s *Scenario) Lines() []int {
	net := readNetwork(s.source.Get("inventory"))
	return collect.Map(s.template.Inventory.Entries(), func(e world.Entry) int {
		if o := net.byRef[e.Ref]; o != nil && o.depth > 0 {
			return o.at.Line()
		}
		return 0
	})
}

// Outcomes counts the states in which the steps can leave NetBox, by whether "end" allows them.
// Both are 0 if there are too many to tell.
func (s *Scenario) Outcomes() (allowed, excluded int) {
	var steps []step
	for i, at := range s.source.Get("steps").Items() {
		steps = append(steps, step{Step: s.template.Steps[i], at: at})
	}
	for _, o := range newForecast(&s.template, steps, true).outcomes {
		endings := o.untouched.Endings(s.template.End, o.state)
		missed := slices.ContainsFunc(endings, func(e world.Ending) bool { return !e.Met(o.state) })
		if missed || o.untouched.Excluded(endings, o.state) != nil {
			excluded++
		} else {
			allowed++
		}
	}
	return allowed, excluded
}

// VIDsIn lists the VIDs of a text such as "10,20-25". It is nil for any other text.
func VIDsIn(text string) (vids []int) {
	ranges, _ := parseRanges(text)
	for _, r := range ranges {
		if r.low > r.high || r.high > maxVID {
			return nil
		}
		for vid := r.low; vid <= r.high; vid++ {
			vids = append(vids, vid)
		}
	}
	return vids
}
