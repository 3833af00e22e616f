package summary

import (
	"maps"
	"slices"
	"strings"

	"vlanbench/internal/failure"
	"vlanbench/internal/store"
	"vlanbench/internal/trace"
)

// errorBudget is the percentage of trials that may end in error in a valid run.
const errorBudget = 5

// Origin says where a Summary's records came from, and what they lack.
type Origin struct {
	Runs []*store.Run
	// Missing has a sentence for each shard that was not given, and Unfinished for
	// each run that stopped early.
	Missing, Unfinished []string
	// Absent names the patterns that a run planned and that have no record.
	Absent []string

	seeds []int64
}

// Load summarises run folders, shards or bare trials.jsonl files as one run.
func Load(paths ...string) (*Summary, error) {
	set, err := store.Merge(paths...)
	if err != nil {
		return nil, err
	}
	b := newBuilder()
	seeds := map[int64]bool{}
	for i, run := range set.Runs {
		b.runs[run] = uint16(i)
		if run.Manifest != nil {
			seeds[run.Manifest.Settings.Seed] = true
		}
	}
	err = set.Each(func(run *store.Run, r *trace.Record) error {
		if r.RunSeed != nil {
			seeds[*r.RunSeed] = true
		}
		b.add(run, r)
		return nil
	})
	if err != nil {
		return nil, err
	}
	p := planOf(set.Runs)
	s := b.finish(p)
	s.Origin = Origin{Runs: set.Runs, Missing: set.Missing(), Unfinished: set.Unfinished(), seeds: slices.Sorted(maps.Keys(seeds))}
	for _, name := range p.patterns {
		if !slices.Contains(s.Absent, name) && !slices.ContainsFunc(s.Groups, func(g *Group) bool { return g.Pattern == name }) {
			s.Absent = append(s.Absent, name)
		}
	}
	return s, nil
}

func planOf(runs []*store.Run) plan {
	var p plan
	for _, run := range runs {
		if run.Manifest == nil {
			continue
		}
		for _, pattern := range run.Manifest.Patterns {
			p.patterns = append(p.patterns, pattern.Name)
		}
		for _, scenario := range run.Manifest.Scenarios {
			p.scenarios = append(p.scenarios, scenario.Name)
		}
		for _, model := range run.Manifest.Models {
			p.models = append(p.models, model.Name)
		}
	}
	return p
}

// Manifest is the first run's run.json, or nil if there are only bare files.
// Runs that merge agree on all their settings but the seed.
func (o *Origin) Manifest() *store.Manifest {
	for _, run := range o.Runs {
		if run.Manifest != nil {
			return run.Manifest
		}
	}
	return nil
}

// ChangesSince names the settings, prompts and scenarios that differ from an
// earlier run's, as far as both say.
func (o *Origin) ChangesSince(earlier *Origin) []string {
	if was, now := earlier.Manifest(), o.Manifest(); was != nil && now != nil {
		return was.Conflicts(now)
	}
	return nil
}

// Seeds lists the distinct seeds of the runs that say theirs, in ascending order.
func (o *Origin) Seeds() []int64 { return o.seeds }

// Show gives the ID of one of a group's trials, and the command that shows it.
func (o *Origin) Show(key Key, scenario string, t Trial) (id, command string) {
	id = trace.Key{Pattern: key.Pattern, Scenario: scenario, Model: key.Model, Temperature: key.Degrees(), Repeat: int(t.Repeat)}.TrialID()
	if int(t.run) < len(o.Runs) {
		command = ShowCommand(o.Runs[t.run], id)
	}
	return id, command
}

// Valid returns an error if too many trials ended in error.
func (s *Summary) Valid() error {
	if s.Errors*100 > s.Trials*errorBudget {
		return failure.Results("the run is invalid: %d of %d trials ended in error, and at most %d%% may",
			s.Errors, s.Trials, errorBudget)
	}
	return nil
}

// Whole returns an error if a shard is missing.
func (o *Origin) Whole() error {
	if len(o.Missing) > 0 {
		return failure.Results("the run is incomplete: %s", strings.Join(o.Missing, "; "))
	}
	return nil
}

// Warnings has a sentence for each reason to distrust the figures.
func (s *Summary) Warnings() []string {
	var warnings []string
	if err := s.Valid(); err != nil {
		warnings = append(warnings, err.Error())
	}
	warnings = slices.Concat(warnings, s.Missing, s.Unfinished)
	if len(s.Absent) > 0 {
		warnings = append(warnings, "no trial was run of "+strings.Join(s.Absent, ", "))
	}
	return warnings
}
