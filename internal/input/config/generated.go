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

// JobsOf lists the tagged job, which every pattern has, and those in the entries of the named
// patterns, or with no names in any entry.
func (f *File) JobsOf(names []string) []patterns.Job {
	named := []patterns.Job{patterns.JobTagged}
	for _, p := range f.Patterns {
		if _, chosen := suggest.Match(p.Name, names); chosen || len(names) == 0 {
			named = append(named, p.Jobs...)
		}
	}
	return slices.DeleteFunc(patterns.KnownJobs(), func(job patterns.Job) bool { return !slices.Contains(named, job) })
}

// Generator gives the generated suites of a seed, in the file's phrases, for a run of the named
// patterns. It generates each once, and is not for concurrent use.
func (f *File) Generator(seed int64, patternNames []string) *scenario.Generator {
	made := map[string][]scenario.Document{}
	suite := func(jobs []patterns.Job) ([]scenario.Document, error) {
		name := scenario.GeneratedSuite(jobs...)
		if made[name] != nil {
			return made[name], nil
		}
		files, err := generate.Suite(generate.Options{Jobs: jobs, Seed: uint64(seed), Phrases: f.Phrases})
		for _, file := range files {
			made[name] = append(made[name], scenario.Document{Name: file.Name, YAML: file.YAML})
		}
		return made[name], err
	}
	return &scenario.Generator{Jobs: f.JobsOf(patternNames), Suite: suite, MayHaveTag: generate.MayHaveTag}
}

// Select is scenario.Select with the file's own generated suites.
func (f *File) Select(refs, tags []string) ([]*scenario.Scenario, error) {
	loader := scenario.Loader{Generator: f.Generator(f.SeedOr(nil), nil), Tags: tags}
	found := loader.Select(refs)
	if err := loader.Err(); err != nil {
		return nil, err
	}
	return scenario.WithTags(found, tags)
}
