// Package sweep turns a run's matrix into trials, and runs them in parallel
// until they are done or a budget is spent.
package sweep

import (
	"fmt"
	"iter"
	"slices"

	"vlanbench/internal/store"
	"vlanbench/internal/trace"
)

// MaxTrials is the most trials that one request may name, over all its shards.
const MaxTrials = 50_000_000

// Plan is the trials of one matrix that fall to one shard, and which of them
// are done.
type Plan struct {
	// cells are in the order in which a repeat runs them.
	cells   []cell
	index   map[cell]int
	repeats int
	deal    deal
	// done is indexed by repeat, then cell.
	done []bool
}

// NewPlan plans asked, which m's matrices must cover.
func NewPlan(m *store.Manifest, asked store.Matrix) (*Plan, error) {
	size := float64(len(asked.Patterns)*len(asked.Scenarios)*len(asked.Models)*max(1, len(asked.Temperatures))) * float64(asked.Repeat)
	if size > MaxTrials {
		return nil, fmt.Errorf("that is %.0f trials, over the limit of %d for one run: lower --repeat", size, MaxTrials)
	}
	p := &Plan{cells: inRunningOrder(m, asked), repeats: asked.Repeat, deal: newDeal(m)}
	p.index = indexOf(p.cells)
	p.done = make([]bool, p.repeats*len(p.cells))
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

// Pending yields the trials that are not done, a whole repeat at a time.
func (p *Plan) Pending() iter.Seq[trace.Key] {
	return func(yield func(trace.Key) bool) {
		for repeat := range p.repeats {
			for i, c := range p.cells {
				if !p.done[repeat*len(p.cells)+i] && p.deal.owns(c, repeat) && !yield(c.key(repeat)) {
					return
				}
			}
		}
	}
}

// Left counts the trials that are not done.
func (p *Plan) Left() (count int) {
	for range p.Pending() {
		count++
	}
	return count
}

// Planned counts the trials of all the run's matrices that fall to its shard.
func (p *Plan) Planned() int { return p.deal.size() }

// Resume marks as done what the folder holds, and removes the errors that this
// plan will try again. It returns what the folder's trials have cost.
func (p *Plan) Resume(folder *store.Folder) (usd float64, err error) {
	err = folder.Rewrite(func(record *trace.Record) (store.Edit, error) {
		usd += record.Usage.USD
		if p.note(record) {
			return store.Drop, nil
		}
		return store.Keep, nil
	})
	return usd, err
}

// Skip marks as done what a run holds, as Resume does, and changes no file.
func (p *Plan) Skip(run *store.Run) error {
	return run.Each(func(record *trace.Record) error {
		p.note(record)
		return nil
	})
}

func (p *Plan) note(record *trace.Record) (tryAgain bool) {
	i, ok := p.index[cellOf(record.Key)]
	if !ok || record.Repeat >= p.repeats {
		return false
	}
	if record.Verdict == trace.Error {
		return true
	}
	p.done[record.Repeat*len(p.cells)+i] = true
	return false
}
