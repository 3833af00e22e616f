package run

import (
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

// cell is a trace.Key without its repeat, in a form that can key a map.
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

func (c cell) key(repeat int) trace.Key {
	key := trace.Key{Pattern: c.pattern, Scenario: c.scenario, Model: c.model, Repeat: repeat}
	if c.hasTemperature {
		key.Temperature = new(c.temperature)
	}
	return key
}

// cellsOf lists a matrix by model, pattern, scenario and temperature. Shards are
// assigned in this order, so changing it would break the resuming of old shards.
func cellsOf(m *store.Manifest, matrix store.Matrix) []cell {
	var cells []cell
	for i, model := range matrix.Models {
		for _, name := range matrix.Patterns {
			pattern, _ := m.Pattern(name)
			for _, scenario := range matrix.Scenarios {
				switch {
				case pattern.OnlyModel == "":
					cells = appendTemperatures(cells, cell{pattern: name, scenario: scenario, model: model}, matrix.Temperatures)
				case i == 0:
					cells = append(cells, cell{pattern: name, scenario: scenario, model: pattern.OnlyModel})
				}
			}
		}
	}
	return cells
}

func appendTemperatures(cells []cell, c cell, temperatures []float64) []cell {
	if len(temperatures) == 0 {
		return append(cells, c)
	}
	for _, temperature := range temperatures {
		c.temperature, c.hasTemperature = temperature, true
		cells = append(cells, c)
	}
	return cells
}

func indexOf(cells []cell) map[cell]int {
	index := make(map[cell]int, len(cells))
	for i, c := range cells {
		index[c] = i
	}
	return index
}
