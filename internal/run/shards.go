package run

import "vlanbench/internal/record/store"

// sharding assigns trials to shards in rotation. A trial's position comes from
// the first of the run's matrices that has it, so no trial changes shard when a
// run gets more repeats or models.
type sharding struct {
	shard    store.Shard
	matrices []indexedMatrix
}

type indexedMatrix struct {
	index   map[cell]int
	repeats int
}

func newSharding(m *store.Manifest) sharding {
	s := sharding{shard: m.Shard}
	for _, matrix := range m.Matrices {
		s.matrices = append(s.matrices, indexedMatrix{indexOf(cellsOf(m, matrix)), matrix.Repeat})
	}
	return s
}

func (s sharding) owns(c cell, repeat int) bool {
	if s.shard.Count <= 1 {
		return true
	}
	for _, matrix := range s.matrices {
		if i, ok := matrix.index[c]; ok && repeat < matrix.repeats {
			// Each repeat starts one cell later. Otherwise a shard could get the
			// same slow cells every time.
			cells := len(matrix.index)
			return (repeat*cells+(i+repeat)%cells)%s.shard.Count == s.shard.Index-1
		}
	}
	return false
}
