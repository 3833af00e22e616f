// Package coverage says what a run has tested and what it has not, from its records and
// its own copies of the scenarios. A run may have several agents, models or temperatures:
// a thing counts as tested only if it was for each of them.
package coverage

import (
	"maps"
	"slices"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/trial"
	"vlanbench/patterns"
)

// Coverage is what one run has tested.
type Coverage struct {
	// Scenarios names those with a scored trial in every group.
	Scenarios []string
	// NotApplicable counts the scenarios that some group could not be given.
	NotApplicable int
	// Suites has every written suite, run or not. Generated and Others count the rest of Scenarios.
	Suites            []Suite
	Generated, Others int
	// Tags and Jobs are those of Scenarios.
	Tags []string
	Jobs []patterns.Job
	// Fired lists the kinds of fault that fired.
	Fired []trace.FaultKind
	// Faults counts those that Scenarios plan, and Unfired those of them that some group never met.
	Faults, Unfired int
	// Unread counts the Scenarios of which the run has no readable copy. Their jobs and faults are left out.
	Unread int
}

// Suite is a built-in suite, and how many of its Size scenarios were tested.
type Suite struct {
	Name      string
	Ran, Size int
}

// Of reads the run's files again.
func Of(run *summary.Summary) (*Coverage, error) {
	c := &Coverage{}
	for _, name := range run.Scenarios {
		c.addScenario(run, name)
	}
	c.addSuites(run)
	sources := map[string]string{}
	for _, part := range run.Runs {
		inputs, err := part.Inputs()
		if err != nil {
			return nil, err
		}
		maps.Copy(sources, inputs.Scenarios)
	}
	planned := map[string][]trace.Fault{}
	for _, name := range c.Scenarios {
		s, _, err := scenario.ParseOne(name, []byte(sources[name]))
		if err != nil {
			c.Unread++
			continue
		}
		script := s.Script(0, 0, false)
		c.Jobs, planned[name] = append(c.Jobs, trial.Jobs(script)...), script.Faults
	}
	c.Jobs = slices.Compact(slices.Sorted(slices.Values(c.Jobs)))
	return c, c.addFaults(run, planned)
}

func (c *Coverage) addScenario(run *summary.Summary, name string) {
	scored, inapplicable := 0, false
	for _, group := range run.Groups {
		switch cell := group.Cell(name); {
		case cell == nil:
		case cell.Tally(summary.Scored) > 0:
			scored++
		case cell.Tally(summary.Is(trace.NotApplicable)) > 0:
			inapplicable = true
		}
	}
	if inapplicable {
		c.NotApplicable++
	}
	if scored > 0 && scored == len(run.Groups) && !(trace.Key{Scenario: name}).Unplanned() {
		c.Scenarios = append(c.Scenarios, name)
	}
}

func (c *Coverage) addSuites(run *summary.Summary) {
	c.Others = len(c.Scenarios)
	for _, name := range scenario.SuiteNames() {
		suite := Suite{Name: name}
		for _, member := range scenario.NamesIn(name) {
			suite.Size++
			if slices.Contains(c.Scenarios, member) {
				suite.Ran++
			}
		}
		c.Suites, c.Others = append(c.Suites, suite), c.Others-suite.Ran
	}
	described := run.Description()
	if described == nil {
		return
	}
	for _, s := range described.Scenarios {
		if !slices.Contains(c.Scenarios, s.Name) {
			continue
		}
		c.Tags = append(c.Tags, s.Tags...)
		if s.Suite != "" {
			c.Generated, c.Others = c.Generated+1, c.Others-1
		}
	}
	c.Tags = slices.Compact(slices.Sorted(slices.Values(c.Tags)))
}

// addFaults goes by the records, since a planned fault tests nothing unless it fires.
func (c *Coverage) addFaults(run *summary.Summary, planned map[string][]trace.Fault) error {
	type fault struct {
		scenario string
		index    int
	}
	faultMet, kindMet := metBy[fault]{}, metBy[trace.FaultKind]{}
	for _, part := range run.Runs {
		err := part.Each(func(r *trace.Record) error {
			for i, f := range planned[r.Scenario] {
				if r.Verdict.Scored() && i < len(r.FaultsFired) && r.FaultsFired[i] {
					faultMet.add(fault{r.Scenario, i}, r)
					kindMet.add(f.Do, r)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	for name, faults := range planned {
		for i := range faults {
			c.Faults++
			if len(faultMet[fault{name, i}]) < len(run.Groups) {
				c.Unfired++
			}
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(kindMet)) {
		if len(kindMet[kind]) == len(run.Groups) {
			c.Fired = append(c.Fired, kind)
		}
	}
	return nil
}

// metBy holds the groups that met each thing.
type metBy[T comparable] map[T]map[summary.Key]bool

func (m metBy[T]) add(thing T, r *trace.Record) {
	if m[thing] == nil {
		m[thing] = map[summary.Key]bool{}
	}
	m[thing][summary.KeyOf(r)] = true
}
