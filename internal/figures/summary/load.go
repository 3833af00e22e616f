package summary

import (
	"maps"
	"slices"

	"vlanbench/internal/judge/wording"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

// Origin says where a Summary's records came from, and what they lack.
type Origin struct {
	Runs []*store.Run
	// Missing has a sentence for each shard that was not given, and Unfinished for
	// each run that stopped early.
	Missing, Unfinished []string
	// Absent names the patterns that a run planned and that have no record.
	Absent []string
	// Refused has a sentence for each reply rule that also fits words for success.
	Refused []string
	// Ordered holds the unfinished runs of --fail-fast, whose trials are no fair sample.
	// Stopped holds those of them that have an unsafe trial.
	Ordered, Stopped []*store.Run

	seeds       []int64
	description *store.Manifest
}

// Load summarises run folders, shards or bare trials.jsonl files as one run.
func Load(paths ...string) (*Summary, error) { return LoadWith(nil, paths...) }

// LoadWith is Load with these answers of a review, unless nil, in place of the runs' own copies.
func LoadWith(answers wording.Answers, paths ...string) (*Summary, error) {
	set, err := store.Merge(paths...)
	if err != nil {
		return nil, err
	}
	refused, err := set.Settle(answers)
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
	soFar := make([]progress, len(set.Runs))
	err = set.Each(func(run *store.Run, r *trace.Record) error {
		soFar[b.runs[run]].add(r)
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
	s.Origin = Origin{Runs: set.Runs, Missing: set.Missing(), Unfinished: set.Unfinished(), Refused: refused,
		description: set.Description(), seeds: slices.Sorted(maps.Keys(seeds))}
	for i, run := range set.Runs {
		s.noteFailFast(run, soFar[i])
	}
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

// Description has the settings, patterns, scenarios and models of all the runs, or of
// a saved baseline. It is nil for other bare files.
func (o *Origin) Description() *store.Manifest { return o.description }

// ChangesSince names the settings, prompts and scenarios that differ from an
// earlier run's, as far as both say.
func (o *Origin) ChangesSince(earlier *Origin) []string {
	if was, now := earlier.description, o.description; was != nil && now != nil {
		return was.Changes(now)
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
