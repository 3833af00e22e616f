package sweep

import "vlanbench/internal/store"

// deal hands trials to shards in turn, like cards. A trial's place is fixed by
// the first of the run's matrices that has it, so no trial changes shard when a
// run gets more repeats or models.
type deal struct {
	shard store.Shard
	decks []deck
}

type deck struct {
	index   map[cell]int
	repeats int
}

func newDeal(m *store.Manifest) deal {
	d := deal{shard: m.Shard}
	for _, matrix := range m.Matrices {
		d.decks = append(d.decks, deck{indexOf(cellsOf(m, matrix)), matrix.Repeat})
	}
	return d
}

func (d deal) owns(c cell, repeat int) bool {
	if d.shard.Count <= 1 {
		return true
	}
	for _, deck := range d.decks {
		if i, ok := deck.index[c]; ok && repeat < deck.repeats {
			// The cut moves with the repeat, or a shard could get the same slow
			// cells every time.
			cells := len(deck.index)
			return (repeat*cells+(i+repeat)%cells)%d.shard.Count == d.shard.Index-1
		}
	}
	return false
}
