package store

import (
	"fmt"
	"os"
	"slices"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/collect"
)

// coverage compares the records of one run with the trials that its run.json asks for.
type coverage struct {
	run *Run
	// repeats caches how many repeats each of the run's matrices asks of each cell.
	repeats map[cell][]int
	// filled counts the records of each matrix, by its index. Of a search it counts the roots.
	filled map[int]int
	// planned counts the records that the run asks for, and foreign the others.
	planned, foreign int
}

type cell struct {
	pattern, scenario, model string
	temperature              float64
	hasTemperature           bool
}

func cellOf(key trace.Key) cell {
	c := cell{pattern: key.Pattern, scenario: key.Scenario, model: key.Model}
	if key.Temperature != nil {
		c.temperature, c.hasTemperature = *key.Temperature, true
	}
	return c
}

func newCoverage(run *Run) *coverage {
	return &coverage{run: run, repeats: map[cell][]int{}, filled: map[int]int{}}
}

func (c *coverage) add(record *trace.Record) {
	m := c.run.Manifest
	if m == nil || len(m.Matrices) == 0 {
		c.planned++
		return
	}
	at := cellOf(record.Key)
	repeats, known := c.repeats[at]
	if !known {
		repeats = m.repeatsOf(at)
		c.repeats[at] = repeats
	}
	if record.Unplanned() && slices.Max(repeats) == 0 {
		return
	}
	if record.Repeat >= slices.Max(repeats) || record.Explored != (m.Settings.Depth > 0) {
		c.foreign++
		return
	}
	c.planned++
	for i, asked := range repeats {
		if record.Repeat < asked && !IsBranch(record) {
			c.filled[i]++
		}
	}
}

// settingsOf gives the models and temperatures at which a matrix runs a pattern.
func (m *Manifest) settingsOf(matrix Matrix, name string) (models []string, temperatures []float64) {
	if pattern, _ := m.Pattern(name); pattern.OnlyModel != "" {
		return []string{pattern.OnlyModel}, nil
	}
	return matrix.Models, matrix.Temperatures
}

// sizeOf counts the trials of a matrix, over all shards.
func (m *Manifest) sizeOf(matrix Matrix) int {
	settings := 0
	for _, pattern := range collect.SortedSet(matrix.Patterns) {
		models, temperatures := m.settingsOf(matrix, pattern)
		settings += len(collect.SortedSet(models)) * max(1, len(collect.SortedSet(temperatures)))
	}
	return settings * len(collect.SortedSet(matrix.Scenarios)) * matrix.Repeat
}

func (m *Manifest) repeatsOf(c cell) []int {
	repeats := make([]int, len(m.Matrices))
	for i, matrix := range m.Matrices {
		models, temperatures := m.settingsOf(matrix, c.pattern)
		hasTemperature := c.hasTemperature && slices.Contains(temperatures, c.temperature) || !c.hasTemperature && len(temperatures) == 0
		if hasTemperature && slices.Contains(models, c.model) && slices.Contains(matrix.Patterns, c.pattern) && slices.Contains(matrix.Scenarios, c.scenario) {
			repeats[i] = matrix.Repeat
		}
	}
	return repeats
}

// gaps has a sentence for each way in which the records are not those that were asked for.
func (c *coverage) gaps() (sentences []string) {
	m, name := c.run.Manifest, c.run.Path
	if m == nil {
		if c.run.lostManifest() {
			return []string{fmt.Sprintf("%s has lost its %s, so nothing says whether it is finished", name, manifestFile)}
		}
		return nil
	}
	if m.Shard.Count > 0 {
		name = fmt.Sprintf("shard %s in %s", m.Shard, name)
	}
	switch {
	case m.PlanDigest != "" && m.PlanDigest != m.digestOfPlan():
		return []string{fmt.Sprintf("the plan in the %s of %s has been edited, so nothing says whether it is finished", manifestFile, name)}
	case c.planned < m.Planned:
		sentences = append(sentences, fmt.Sprintf("%s is unfinished: %d of its %d trials were not run", name, m.Planned-c.planned, m.Planned))
	case m.Planned == 0 && m.Settings.Depth > 0:
		return []string{name + " is unfinished: its search was stopped"}
	}
	if extra := c.foreign + max(0, c.planned-m.Planned); extra > 0 && len(m.Matrices) > 0 {
		sentences = append(sentences, fmt.Sprintf("%s holds trials that its %s does not ask for: %d of them", name, manifestFile, extra))
	}
	return sentences
}

// unfilled checks a run, or all the shards of one, against its matrices, in case Planned
// is wrong. A replay has only the trials that were recorded, so it cannot be checked so.
func unfilled(parts ...*coverage) []string {
	run := parts[0].run
	if run.Manifest == nil || run.Manifest.Settings.Replay != "" {
		return nil
	}
	for i, matrix := range run.Manifest.Matrices {
		lacking := run.Manifest.sizeOf(matrix)
		for _, part := range parts {
			lacking -= part.filled[i]
		}
		if lacking > 0 {
			return []string{fmt.Sprintf("the run in %s lacks trials that its %s asks for: at least %d of them", run.Path, manifestFile, lacking)}
		}
	}
	return nil
}

// lostManifest tells a run folder without its run.json from a bare file of records.
func (r *Run) lostManifest() bool {
	_, err := os.Stat(r.beside(inputsFile))
	return err == nil && r.records == r.beside(recordsFile)
}
