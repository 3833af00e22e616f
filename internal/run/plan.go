package run

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

// MaxTrials is the most trials that one request may name, over all its shards.
const MaxTrials = 50_000_000

// trialPlan is the trials of a request that fall to one shard, and which of them are done.
type trialPlan struct {
	// cells are in the order in which a repeat runs them.
	cells []cell
	// done has, for each cell, an entry for each of its repeats.
	done     map[cell][]bool
	repeats  int
	sharding sharding
	// failed holds the trials that ended in an error before the run was resumed.
	failed map[attempt]bool
}

type attempt struct {
	cell
	repeat int
}

// newPlan plans the union of asked, which m's matrices must cover.
func newPlan(m *store.Manifest, asked ...store.Matrix) (*trialPlan, error) {
	p := &trialPlan{done: map[cell][]bool{}, sharding: newSharding(m), failed: map[attempt]bool{}}
	size := 0.0
	for _, matrix := range asked {
		cells := inRunningOrder(m, matrix)
		if size += float64(len(cells)) * float64(matrix.Repeat); size > MaxTrials {
			return nil, fmt.Errorf("that is %.0f trials, over the limit of %d for one run: lower --repeat", size, MaxTrials)
		}
		p.repeats = max(p.repeats, matrix.Repeat)
		for _, c := range cells {
			if p.done[c] == nil {
				p.cells = append(p.cells, c)
			}
			p.done[c] = make([]bool, max(matrix.Repeat, len(p.done[c])))
		}
	}
	return p, nil
}

// scenariosAtOnce trades balance for speed. Each pattern runs this many
// scenarios in a row, so a model's server can reuse the prompt that it has
// cached; then the next pattern runs the same ones, so a run that stops has
// given every pattern and model the same scenarios, give or take these.
const scenariosAtOnce = 4

func inRunningOrder(m *store.Manifest, matrix store.Matrix) []cell {
	var cells []cell
	for some := range slices.Chunk(slices.Clone(matrix.Scenarios), scenariosAtOnce) {
		matrix.Scenarios = some
		cells = append(cells, cellsOf(m, matrix)...)
	}
	return cells
}

// Reorder changes the order within a repeat. No trial's key or shard depends on that.
func (p *trialPlan) Reorder(by places) {
	slices.SortStableFunc(p.cells, func(a, b cell) int { return by[a.pattern][a.scenario] - by[b.pattern][b.scenario] })
}

// Pending yields the trials that are not done, a whole repeat at a time.
func (p *trialPlan) Pending() iter.Seq[trace.Key] {
	return func(yield func(trace.Key) bool) { p.yieldPending(p.cells, yield) }
}

// PendingByScenario yields the same trials a whole scenario at a time, for a
// NetBox that is slow to change its inventory.
func (p *trialPlan) PendingByScenario() iter.Seq[trace.Key] {
	return func(yield func(trace.Key) bool) {
		var order []string
		byScenario := map[string][]cell{}
		for _, c := range p.cells {
			if byScenario[c.scenario] == nil {
				order = append(order, c.scenario)
			}
			byScenario[c.scenario] = append(byScenario[c.scenario], c)
		}
		for _, scenario := range order {
			if !p.yieldPending(byScenario[scenario], yield) {
				return
			}
		}
	}
}

func (p *trialPlan) yieldPending(cells []cell, yield func(trace.Key) bool) bool {
	for repeat := range p.repeats {
		for _, c := range cells {
			if done := p.done[c]; repeat < len(done) && !done[repeat] && p.sharding.owns(c, repeat) && !yield(c.key(repeat)) {
				return false
			}
		}
	}
	return true
}

// Keep leaves out every trial for which wanted is false.
func (p *trialPlan) Keep(wanted func(trace.Key) bool) {
	for key := range p.Pending() {
		p.done[cellOf(key)][key.Repeat] = !wanted(key)
	}
}

// Left counts the trials that are not done.
func (p *trialPlan) Left() (count int) {
	for range p.Pending() {
		count++
	}
	return count
}

// Resume marks as done what the folder holds, and removes the errors that this
// plan will try again. It returns the cost of the trials kept and removed.
func (p *trialPlan) Resume(folder *store.Folder) (keptUSD, removedUSD float64, err error) {
	err = folder.Rewrite(func(record *trace.Record) (store.Edit, error) {
		if p.note(record) {
			removedUSD += totalUsage(record).USD
			p.failed[attempt{cellOf(record.Key), record.Repeat}] = true
			return store.Drop, nil
		}
		keptUSD += totalUsage(record).USD
		return store.Keep, nil
	})
	return keptUSD, removedUSD, err
}

// FailedBefore reports whether Resume removed an error of this trial.
func (p *trialPlan) FailedBefore(key trace.Key) bool {
	return p.failed[attempt{cellOf(key), key.Repeat}]
}

// Skip marks as done what a run holds, as Resume does, and changes no file.
func (p *trialPlan) Skip(run *store.Run) error {
	return run.Each(func(record *trace.Record) error {
		p.note(record)
		return nil
	})
}

func (p *trialPlan) note(record *trace.Record) (tryAgain bool) {
	done := p.done[cellOf(record.Key)]
	if record.Repeat >= len(done) {
		return false
	}
	done[record.Repeat] = !worthRetrying(record)
	return worthRetrying(record)
}

// worthRetrying holds for an error, unless it left NetBox wrong: a second try would hide that.
func worthRetrying(record *trace.Record) bool {
	return record.Verdict == trace.Error && !record.ShowsHarm()
}

// planRun returns the manifest that the folder will have, and the request's
// trials, none of them marked as done.
func planRun(r *request, resumed *store.Run) (*store.Manifest, *trialPlan, error) {
	m := r.manifest()
	if resumed != nil {
		if conflicts := resumed.Manifest.ResumeConflicts(m); len(conflicts) > 0 {
			return nil, nil, fmt.Errorf("cannot resume %s, as old and new trials would not be comparable:\n  %s\nUndo that, or start a new run",
				resumed.Path, strings.Join(conflicts, "\n  "))
		}
		extended := *resumed.Manifest
		extended.Extend(m)
		m = &extended
	}
	whole, err := newPlan(m, m.Matrices...)
	if err != nil {
		return nil, nil, err
	}
	plan, err := newPlan(m, r.matrices...)
	if err == nil && r.replay != nil {
		err = r.keepRecorded(whole, plan)
	}
	if err == nil && r.searchDepth > 0 && plan.Left() < whole.Left() {
		return nil, nil, errors.New("a search is resumed whole: leave out the flags that narrow it, or start a new one")
	}
	// Only a finished search has a number of trials.
	if m.Planned = 0; r.searchDepth == 0 {
		m.Planned = whole.Left()
	}
	return m, plan, err
}
