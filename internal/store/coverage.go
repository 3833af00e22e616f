package store

import (
	"fmt"
	"os"
	"slices"

	"vlanbench/internal/trace"
)

// coverage compares the records of one run with the trials that its run.json asks for.
type coverage struct {
	run *Run
	// repeats caches how many repeats the run asks of each cell.
	repeats map[cell]int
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
	if record.Repeat < repeats && record.Explored == (m.Settings.Depth > 0) {
		c.planned++
	} else {
		c.foreign++
	}
}

func (m *Manifest) repeatsOf(c cell) (repeats int) {
	pattern, _ := m.Pattern(c.pattern)
	for _, matrix := range m.Matrices {
		models, temperatures := matrix.Models, matrix.Temperatures
		if pattern.OnlyModel != "" {
			models, temperatures = []string{pattern.OnlyModel}, nil
		}
		hasTemperature := c.hasTemperature && slices.Contains(temperatures, c.temperature) || !c.hasTemperature && len(temperatures) == 0
		if hasTemperature && slices.Contains(models, c.model) && slices.Contains(matrix.Patterns, c.pattern) && slices.Contains(matrix.Scenarios, c.scenario) {
			repeats = max(repeats, matrix.Repeat)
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

// lostManifest tells a run folder without its run.json from a bare file of records.
func (r *Run) lostManifest() bool {
	_, err := os.Stat(r.beside(inputsFile))
	return err == nil && r.records == r.beside(recordsFile)
}
