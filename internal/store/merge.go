package store

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"vlanbench/internal/trace"
)

// Set is several runs, or the shards of one, read as one run.
type Set struct {
	// Runs has the shards in their own order, whatever order they were given in.
	Runs []*Run

	counts []int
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
	} else if conflicts := a.Manifest.Conflicts(b.Manifest); len(conflicts) > 0 {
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
	type trial struct {
		id   string
		seed int64
	}
	hashSeed := maphash.MakeSeed()
	seenIn := map[uint64]int32{}
	s.counts = make([]int, len(s.Runs))
	for i, run := range s.Runs {
		seed := s.seed(run)
		err := run.Each(func(record *trace.Record) error {
			hash := maphash.Comparable(hashSeed, trial{record.ID, seed})
			if first, seen := seenIn[hash]; seen {
				return doubled(record, s.Runs[first], run)
			}
			seenIn[hash] = int32(i)
			s.counts[i]++
			return visit(run, record)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// seed takes a bare file to have the seed of the first folder, so that a folder
// given beside its own trials.jsonl is caught.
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

// Unfinished has, after Each, a sentence for each run that lacks planned trials.
func (s *Set) Unfinished() []string {
	var unfinished []string
	for i, count := range s.counts {
		run := s.Runs[i]
		name := run.Path
		if run.shard().Count > 0 {
			name = fmt.Sprintf("shard %s in %s", run.shard(), run.Path)
		}
		switch m := run.Manifest; {
		case m == nil:
		case count < m.Planned:
			unfinished = append(unfinished, fmt.Sprintf("%s is unfinished: %d of its %d trials were not run", name, m.Planned-count, m.Planned))
		case m.Planned == 0 && m.Settings.Depth > 0:
			unfinished = append(unfinished, name+" is unfinished: its search was stopped")
		}
	}
	return unfinished
}
