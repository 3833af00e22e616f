package history

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/record/store"
	"vlanbench/internal/support/page"
)

// Run is one run folder, or the shards of one run.
type Run struct {
	// Number counts from 1, in the order in which the runs started.
	Number int
	// Name is the shortest end of the first folder's path that no other run has.
	Name    string
	Started time.Time
	Folders []*store.Run
	// Flaws says why the run is compared with no other. A sound run has none.
	Flaws []Mark
}

// Paths lists the run's folders.
func (r *Run) Paths() (paths []string) {
	for _, folder := range r.Folders {
		paths = append(paths, folder.Path)
	}
	return paths
}

func (r *Run) hasAllShards() bool { return len(r.Folders) >= r.Folders[0].Manifest.Shard.Count }

func flawsOf(s *summary.Summary) (flaws []Mark) {
	if len(s.Ordered) > 0 {
		flaws = append(flaws, Mark{FailFast, "--fail-fast ran the scenarios likeliest to fail first, and not the rest"})
	} else if len(s.Unfinished) > 0 {
		flaws = append(flaws, Mark{Unfinished, page.List(s.Unfinished, named)})
	}
	if len(s.Missing) > 0 {
		flaws = append(flaws, Mark{ShardMissing, page.List(s.Missing, named)})
	}
	if err := s.Valid(); err != nil {
		flaws = append(flaws, Mark{Invalid, err.Error()})
	}
	return flaws
}

// gather sets Runs and LeftOut.
func (h *History) gather(paths []string) error {
	var folders []*store.Run
	for _, path := range paths {
		folder, reason, err := open(path, folders)
		switch {
		case err != nil:
			return err
		case folder == nil:
			h.LeftOut = append(h.LeftOut, Omission{path, reason})
		default:
			folders = append(folders, folder)
		}
	}
	if len(folders) == 0 {
		return errors.New("a history needs run folders: " + page.List(h.Omissions(), named))
	}
	// Runs that started at the same time stay in the order given.
	slices.SortStableFunc(folders, func(a, b *store.Run) int { return a.Manifest.Started.Compare(b.Manifest.Started) })
	for _, siblings := range partition(folders, func(a, b *store.Run) bool { return a.Manifest.SiblingOf(b.Manifest) }) {
		for _, shards := range separateRuns(siblings) {
			h.Runs = append(h.Runs, &Run{Started: shards[0].Manifest.Started, Folders: shards})
		}
	}
	slices.SortFunc(h.Runs, func(a, b *Run) int {
		return slices.Index(folders, a.Folders[0]) - slices.Index(folders, b.Folders[0])
	})
	h.nameRuns()
	return nil
}

// open gives either a run folder or the reason to leave the path out. A run that is
// missing or damaged is an error, since a history without it would mislead.
func open(path string, earlier []*store.Run) (folder *store.Run, reason string, err error) {
	if _, err := os.Stat(path); err != nil {
		return nil, "", fmt.Errorf("there is no run at %s", path)
	}
	folder, err = store.Open(path)
	switch {
	case err != nil && store.Exists(path):
		return nil, "", err
	case err == nil && folder.Manifest != nil:
	case store.HoldsRecords(path) || store.HoldsRecords(filepath.Join(path, "trials.jsonl")):
		return nil, "has no run.json to say when and how it ran", nil
	default:
		return nil, "is no run folder", nil
	}
	for _, other := range earlier {
		if !reflect.DeepEqual(folder.Manifest, other.Manifest) {
			continue
		}
		if same, err := folder.SameRecords(other); err != nil {
			return nil, "", err
		} else if same {
			return nil, "is the same run as " + other.Path, nil
		}
	}
	return folder, "", nil
}

// partition puts each item with the first earlier one that it belongs with, and keeps their order.
func partition[T any](items []T, together func(a, b T) bool) (parts [][]T) {
	for _, item := range items {
		if i := slices.IndexFunc(parts, func(part []T) bool { return together(part[0], item) }); i >= 0 {
			parts[i] = append(parts[i], item)
		} else {
			parts = append(parts, []T{item})
		}
	}
	return parts
}

// separateRuns deals shards of one configuration, in the order in which they started, into
// runs that have no shard twice. A folder that holds all the shards of a run and no other is
// that run. Otherwise they are cut where the longest time lies between two of them.
func separateRuns(shards []*store.Run) (runs [][]*store.Run) {
	var loose []*store.Run
	for _, neighbours := range partition(shards, func(a, b *store.Run) bool { return parentOf(a) == parentOf(b) }) {
		if len(neighbours) == neighbours[0].Manifest.Shard.Count && !hasShardTwice(neighbours) {
			runs = append(runs, neighbours)
		} else {
			loose = append(loose, neighbours...)
		}
	}
	slices.SortFunc(loose, func(a, b *store.Run) int { return slices.Index(shards, a) - slices.Index(shards, b) })
	return append(runs, cutAtPauses(loose)...)
}

func parentOf(folder *store.Run) string { return filepath.Dir(filepath.Clean(folder.Path)) }

func hasShardTwice(shards []*store.Run) bool {
	return len(partition(shards, func(a, b *store.Run) bool { return a.Manifest.Shard == b.Manifest.Shard })) < len(shards)
}

func cutAtPauses(shards []*store.Run) [][]*store.Run {
	if len(shards) == 0 {
		return nil
	}
	// Rounds that each have every shard once need no cut by time, however long a shard queued.
	if count := shards[0].Manifest.Shard.Count; count > 0 && len(shards)%count == 0 {
		if rounds := slices.Collect(slices.Chunk(shards, count)); !slices.ContainsFunc(rounds, hasShardTwice) {
			return rounds
		}
	}
	if !hasShardTwice(shards) {
		return [][]*store.Run{shards}
	}
	pauseBefore := func(i int) time.Duration { return shards[i].Manifest.Started.Sub(shards[i-1].Manifest.Started) }
	cut := 1
	for i := 2; i < len(shards); i++ {
		if pauseBefore(i) > pauseBefore(cut) {
			cut = i
		}
	}
	return append(cutAtPauses(shards[:cut]), cutAtPauses(shards[cut:])...)
}

func (h *History) nameRuns() {
	ending := func(r *Run, parts int) string {
		path, _ := filepath.Abs(r.Folders[0].Path) // On failure the name is "", and the Number remains.
		all := strings.Split(filepath.ToSlash(path), "/")
		return strings.Join(all[max(0, len(all)-parts):], "/")
	}
	const mostParts = 4
	for i, run := range h.Runs {
		parts := 1
		isTaken := func(other *Run) bool { return other != run && ending(other, parts) == ending(run, parts) }
		for parts < mostParts && slices.ContainsFunc(h.Runs, isTaken) {
			parts++
		}
		run.Number, run.Name = i+1, ending(run, parts)
	}
}
