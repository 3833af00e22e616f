package store

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"vlanbench/internal/record/trace"
)

// Set is several runs, or the shards of one, read as one run.
type Set struct {
	// Runs has the shards in their own order, whatever order they were given in.
	Runs []*Run

	coverage    []*coverage
	description *Manifest
}

// Merge opens runs that can share a report. It refuses a shard that is doubled
// or from another configuration, and runs that mean different things by one name.
func Merge(paths ...string) (*Set, error) {
	set := &Set{}
	for _, path := range paths {
		run, err := Open(path)
		if err != nil {
			return nil, err
		}
		set.Runs = append(set.Runs, run)
	}
	slices.SortStableFunc(set.Runs, func(a, b *Run) int { return cmp.Compare(a.shard().Index, b.shard().Index) })
	for i, run := range set.Runs {
		for _, earlier := range set.Runs[:i] {
			if err := mergeable(earlier, run); err != nil {
				return nil, err
			}
			// Shards that agree with one shard agree with all that it agrees with.
			if earlier.shard().Count > 0 {
				break
			}
		}
		if i > 0 && run.shard().Count > 0 && run.shard() == set.Runs[i-1].shard() {
			return nil, fmt.Errorf("shard %s is doubled: it is in %s and in %s", run.shard(), set.Runs[i-1].Path, run.Path)
		}
	}
	return set, nil
}

func mergeable(a, b *Run) error {
	if a.Manifest == nil || b.Manifest == nil {
		return nil
	}
	if a.shard().Count > 0 && b.shard().Count > 0 {
		if conflicts := a.Manifest.siblingConflicts(b.Manifest); len(conflicts) > 0 {
			return fmt.Errorf("shard %s in %s is from another configuration than shard %s in %s: %s",
				b.shard(), b.Path, a.shard(), a.Path, strings.Join(conflicts, "; "))
		}
	} else if conflicts := a.Manifest.mixingConflicts(b.Manifest); len(conflicts) > 0 {
		return fmt.Errorf("%s is from another configuration than %s: %s. Use `bench compare` to set them side by side",
			b.Path, a.Path, strings.Join(conflicts, "; "))
	}
	return nil
}

func (r *Run) shard() Shard {
	if r.Manifest == nil {
		return Shard{}
	}
	return r.Manifest.Shard
}

// Each visits every record of every run, and refuses a trial that comes twice,
// since a copy would pass for more evidence. With another seed it is another trial.
func (s *Set) Each(visit func(*Run, *trace.Record) error) error {
	hashSeed := maphash.MakeSeed()
	seenIn := map[uint64]int32{}
	s.coverage, s.description = nil, nil
	for i, run := range s.Runs {
		seed, covered, described := s.seed(run), newCoverage(run), run.Manifest
		s.coverage, run.Contents = append(s.coverage, covered), Contents{}
		err := run.eachLine(func(l parsedLine) error {
			hash := maphash.Comparable(hashSeed, identify(run, l.record, seed))
			if first, seen := seenIn[hash]; seen {
				return doubled(l.record, s.Runs[first], run)
			}
			seenIn[hash] = int32(i)
			covered.add(l.record)
			run.add(l)
			if l.info != nil && run.Manifest == nil {
				described = described.describedBy(l.info)
			}
			return visit(run, l.record)
		})
		if err != nil {
			return err
		}
		s.describe(described)
	}
	return nil
}

// identity tells trials apart: by their key or, where several may share one, by their ID.
type identity struct {
	cell   cell
	repeat int
	id     string
	seed   int64
}

func identify(run *Run, record *trace.Record, seed int64) identity {
	if record.Explored || run.Manifest == nil && record.ID != record.TrialID() {
		return identity{id: record.ID, seed: seed}
	}
	return identity{cell: cellOf(record.Key), repeat: record.Repeat, seed: seed}
}

func (s *Set) describe(m *Manifest) {
	if m == nil {
		return
	}
	if s.description == nil {
		s.description = &Manifest{Settings: m.Settings}
	}
	s.description.Extend(m)
}

// Description has, after Each, the settings, patterns, scenarios and models of all the
// runs, from their run.json or a saved baseline's lines. It is nil if none says.
func (s *Set) Description() *Manifest { return s.description }

// seed takes a bare file to have the seed of the first folder, so that a folder
// given beside a copy of its trials.jsonl is caught.
func (s *Set) seed(run *Run) int64 {
	for _, r := range append([]*Run{run}, s.Runs...) {
		if r.Manifest != nil {
			return r.Manifest.Settings.Seed
		}
	}
	return 0
}

func doubled(record *trace.Record, first, second *Run) error {
	what := fmt.Sprintf("trial %s (%s, %s, %s, repeat %d) is doubled", record.ID, record.Pattern, record.Scenario, record.Model, record.Repeat)
	if first == second {
		return fmt.Errorf("%s in %s", what, first.Path)
	}
	return fmt.Errorf("%s: it is in %s and in %s. To add evidence, raise --repeat with --resume, or run with another --seed",
		what, first.Path, second.Path)
}

// Missing has a sentence for each shard that was not given.
func (s *Set) Missing() []string {
	count, given := 0, map[int]bool{}
	for _, run := range s.Runs {
		count = max(count, run.shard().Count)
		given[run.shard().Index] = true
	}
	var missing []string
	for index := 1; index <= count; index++ {
		if !given[index] {
			missing = append(missing, fmt.Sprintf("shard %s is missing", Shard{index, count}))
		}
	}
	return missing
}

// Unfinished has, after Each, a sentence for each run that lacks planned trials or has others.
func (s *Set) Unfinished() (sentences []string) {
	var shards []*coverage
	for _, covered := range s.coverage {
		gaps := covered.gaps()
		if covered.run.shard().Count > 0 {
			shards = append(shards, covered)
		} else if len(gaps) == 0 {
			gaps = unfilled(covered)
		}
		sentences = append(sentences, gaps...)
	}
	if len(sentences) == 0 && len(shards) > 0 && len(s.Missing()) == 0 {
		return unfilled(shards...)
	}
	return sentences
}
