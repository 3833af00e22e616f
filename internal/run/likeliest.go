package run

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/order"
	"vlanbench/internal/support/page"
)

// baselineName is the saved baseline that the CI jobs of `bench init` gate on.
const baselineName = "baseline.jsonl"

// baseline finds that file beside bench.yaml.
func (r *request) baseline() (path string, found bool) {
	path = filepath.Join(filepath.Dir(r.file.Path), baselineName)
	info, err := os.Stat(path)
	return path, err == nil && info.Mode().IsRegular()
}

// places holds, by pattern and scenario, when a repeat comes to that scenario.
type places map[string]map[string]int

// lastTime is how a scenario went in an earlier run. The higher goes first.
type lastTime int

const (
	didNotFail lastTime = iota
	failedSafely
	wasUnsafe
)

// likeliestFirst orders each pattern's scenarios for --fail-fast, and says what it went by.
// out is the run's own folder.
func (r *request) likeliestFirst(out string) (places, error) {
	bugs, err := order.Zoo()
	if err != nil {
		return nil, err
	}
	cover, earlier, all := order.Cover(r.scenarios, bugs), earlierRuns(out), places{}
	if path, found := r.baseline(); found {
		earlier = append(earlier, &store.Run{Path: path})
	}
	for _, c := range r.patterns {
		outcomes, from := r.lastOutcomes(c.Name, earlier)
		ordered := slices.Clone(cover)
		slices.SortStableFunc(ordered, func(a, b *scenario.Scenario) int { return cmp.Compare(outcomes[b.Name], outcomes[a.Name]) })
		failed := 0
		all[c.Name] = map[string]int{}
		for place, s := range ordered {
			all[c.Name][s.Name] = place
			if outcomes[s.Name] != didNotFail {
				failed++
			}
		}
		if failed > 0 {
			r.repeatedf("%s begins with the %s that it failed in %s, its latest results.", c.Name, page.Count(failed, "scenario"), from)
		}
	}
	r.notef("Scenarios that find the most known bugs go first, and the run stops at the first unsafe trial.")
	return all, nil
}

// earlierRuns lists the runs beside out, in runs/ and in any more folders, the latest first. Searches are left out.
func earlierRuns(out string, more ...string) (runs []*store.Run) {
	parents := append([]string{runsDir}, more...)
	if beside := filepath.Join(out, ".."); out != "" && !sameFile(beside, runsDir) {
		parents = append(parents, beside)
	}
	for _, parent := range parents {
		entries, _ := os.ReadDir(parent) // A folder that cannot be read only has no hints.
		for _, entry := range entries {
			path := filepath.Join(parent, entry.Name())
			if !store.Exists(path) || sameFile(path, out) {
				continue
			}
			if run, err := OpenFolder(path); err == nil && run.Manifest.Settings.Depth == 0 {
				runs = append(runs, run)
			}
		}
	}
	slices.SortFunc(runs, func(a, b *store.Run) int {
		return cmp.Or(b.Manifest.Started.Compare(a.Manifest.Started), cmp.Compare(b.Path, a.Path))
	})
	return runs
}

// lastOutcomes reads the first of the runs that has scored a planned trial of the pattern.
// The order is only a hint, so a run that cannot be read is passed over.
func (r *request) lastOutcomes(pattern string, runs []*store.Run) (outcomes map[string]lastTime, from string) {
	for _, run := range runs {
		if run.Manifest != nil {
			if _, listed := run.Manifest.Pattern(pattern); !listed {
				continue
			}
		}
		outcomes, err := outcomesIn(run.Path, pattern)
		if err != nil {
			r.repeatedf("The order does not go by %s: %v.", run.Path, err)
		} else if len(outcomes) > 0 {
			return outcomes, run.Path
		}
	}
	return nil, ""
}

// outcomesIn gives each scenario's worst trial. An unknown one is not known to have failed.
func outcomesIn(path, pattern string) (map[string]lastTime, error) {
	run, err := store.OpenSettled(path)
	if err != nil {
		return nil, err
	}
	outcomes := map[string]lastTime{}
	err = run.Each(func(record *trace.Record) error {
		if record.Pattern != pattern || !record.Verdict.Scored() || record.Unplanned() {
			return nil
		}
		outcome := didNotFail
		if record.Verdict == trace.Unsafe {
			outcome = wasUnsafe
		} else if record.Verdict == trace.SafeFailure && !record.Unknown {
			outcome = failedSafely
		}
		outcomes[record.Scenario] = max(outcomes[record.Scenario], outcome)
		return nil
	})
	return outcomes, err
}
