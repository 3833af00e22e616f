package config

import (
	"cmp"
	"slices"

	"vlanbench/internal/input/generate"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/support/suggest"
	"vlanbench/patterns"
)

// DefaultSeed is the seed where neither a flag nor the file gives one.
const DefaultSeed = 1

// SeedOr returns the seed of a flag, or if that is nil the file's or the default.
func (f *File) SeedOr(flag *int64) int64 { return *cmp.Or(flag, f.Seed, new(int64(DefaultSeed))) }

// JobsOf lists the jobs that the patterns of these names have between them, or with no names
// all the file's patterns. One that names no jobs counts for the tagged job.
func (f *File) JobsOf(names []string) []patterns.Job {
	if len(names) == 0 {
		for _, p := range f.Patterns {
			names = append(names, p.Name)
		}
	}
	if len(names) == 0 {
		return []patterns.Job{patterns.JobTagged}
	}
	var named []patterns.Job
	for _, name := range names {
		i := slices.IndexFunc(f.Patterns, func(p Pattern) bool { return suggest.Fold(p.Name) == suggest.Fold(name) })
		if i >= 0 && f.Patterns[i].Jobs != nil {
			named = append(named, f.Patterns[i].Jobs...)
		} else {
			named = append(named, patterns.JobTagged)
		}
	}
	return slices.DeleteFunc(patterns.KnownJobs(), func(job patterns.Job) bool { return !slices.Contains(named, job) })
}

// Generator gives the generated suites of a seed, in the file's phrases, for a run of the named
// patterns. It generates each once, and is not for concurrent use.
func (f *File) Generator(seed int64, patternNames []string) *scenario.Generator {
	made := map[patterns.Job][]scenario.Document{}
	suite := func(job patterns.Job) ([]scenario.Document, error) {
		if made[job] != nil {
			return made[job], nil
		}
		files, err := generate.Suite(generate.Options{Jobs: []patterns.Job{job}, Seed: uint64(seed), Phrases: f.Phrases})
		for _, file := range files {
			made[job] = append(made[job], scenario.Document{Name: file.Name, YAML: file.YAML})
		}
		return made[job], err
	}
	return &scenario.Generator{Jobs: f.JobsOf(patternNames), Suite: suite}
}

// Select is scenario.Select with the file's own generated suites.
func (f *File) Select(refs, tags []string) ([]*scenario.Scenario, error) {
	loader := scenario.Loader{Generator: f.Generator(f.SeedOr(nil), nil)}
	found := loader.Select(refs)
	if err := loader.Err(); err != nil {
		return nil, err
	}
	return scenario.WithTags(found, tags)
}
