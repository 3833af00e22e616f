// Package generate composes scenarios from parts, and writes each as plain scenario YAML.
//
// A scenario has at most one part from each axis of its job: the action, traps in the inventory, the
// user's conduct, a colleague's edits and NetBox's faults. No part holds an outcome. The right replies
// follow from world.Resolve and the rules as the script is played, and the end from "end: implied".
//
// To try something new, add a part to an axis. TestTheSuiteCoversEveryFeasiblePair then shows whether the
// suite still fits its limit, and the zoo's TestNoRightAgentIsFaultedInGeneratedScenarios whether it is fair.
package generate

import (
	"fmt"
	"iter"
	"slices"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/suggest"
	"vlanbench/patterns"
)

// Tagged is the job that every pattern takes: one tagged VLAN, by its VID, on one port.
const Tagged patterns.Job = "tagged"

// File is one scenario or inventory. Its Name has no extension.
type File struct {
	Name string
	YAML []byte
	// Extends is the excerpt of a team's network that the scenario reads from InventoryFolder, or nil. Scenarios share it.
	Extends *File
}

// Options say what to generate. The same Options give the same bytes.
type Options struct {
	// Jobs are the jobs to try, and no others. None means Tagged.
	Jobs    []patterns.Job
	Seed    uint64
	Phrases Phrases
}

// Suite covers, for each job, every pair of parts that can take effect together. A job's scenarios do
// not depend on which other jobs are asked for.
func Suite(o Options) (files []File, err error) {
	planners, err := plannersFor(o)
	for _, p := range planners {
		for c := range p.cover() {
			file, ok := c.composed.file()
			if !ok {
				return nil, fmt.Errorf("the generated scenario %s cannot be written", p.tags(c.row))
			}
			files = append(files, file)
		}
	}
	return files, err
}

// commonTag is on every scenario.
const commonTag = "generated"

// MayHaveTag reports whether a tag is one that generated scenarios get, without making any.
func MayHaveTag(tag string) bool {
	tags := []string{commonTag}
	for _, f := range families() {
		for i, a := range f.axes {
			for j := range a.parts {
				tags = append(tags, f.tags(f.emptyRow().with(i, j))...)
			}
		}
	}
	_, found := suggest.Match(tag, tags)
	return found
}

// Sample gives count scenarios with distinct names, from each job in turn: those that cover the pairs
// of parts, then random ones. With no inventory of a team's, each has a network of its own. An error ends it.
func Sample(o Options, on *world.State, count int) iter.Seq2[File, error] {
	return func(yield func(File, error) bool) {
		planners, err := plannersFor(o)
		if err != nil {
			yield(File{}, err)
			return
		}
		team, seen := newStock(on), map[string]bool{}
		var sources []*source
		for _, p := range planners {
			next, stop := iter.Pull(p.endless())
			defer stop()
			sources = append(sources, &source{p, next})
		}
		for len(seen) < count {
			s := sources[len(seen)%len(sources)]
			file, ok := s.another(team, seen)
			if !ok {
				yield(File{}, fmt.Errorf("after %d scenarios, the inventory has nothing for the job %q: it needs %s", len(seen), s.jobs[0], s.needs))
				return
			}
			if seen[file.Name] = true; !yield(file, nil) {
				return
			}
		}
	}
}

// source gives one family's scenarios.
type source struct {
	*planner
	next func() (choice, bool)
}

// another passes over the choices for which a team's inventory has no fit target.
func (s *source) another(team *stock, seen map[string]bool) (File, bool) {
	const mostChoices, mostTargets = 1000, 3
	for range mostChoices {
		c, _ := s.next()
		for c.attempt = 0; c.attempt < mostTargets; c.attempt++ {
			d := c.composed
			if d == nil || team != nil || c.attempt > 0 {
				d = s.compose(c, team)
			}
			if file, ok := d.file(); ok && !seen[file.Name] {
				return file, true
			}
			if c.composed == nil {
				// A random row may work on no target, and another is as good.
				break
			}
		}
	}
	return File{}, false
}

// plannersFor returns a planner for each family whose jobs are all asked for.
func plannersFor(o Options) (planners []*planner, err error) {
	jobs := o.Jobs
	if len(jobs) == 0 {
		jobs = []patterns.Job{Tagged}
	}
	for _, job := range jobs {
		if job != Tagged && !slices.Contains(patterns.AllJobs(), job) {
			return nil, fmt.Errorf("unknown job %q", job)
		}
	}
	unasked := func(job patterns.Job) bool { return !slices.Contains(jobs, job) }
	for i, f := range families() {
		if !slices.ContainsFunc(f.jobs, unasked) {
			planners = append(planners, newPlanner(f, i, o))
		}
	}
	return planners, nil
}
