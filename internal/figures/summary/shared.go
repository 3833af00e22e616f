package summary

// CellPair is one scenario in two groups.
type CellPair struct{ A, B *Cell }

// Shared lists the scenarios in which both groups have scored trials.
func Shared(a, b *Group) []CellPair {
	var shared []CellPair
	for _, c := range a.Cells {
		if other := b.Cell(c.Scenario); other != nil && c.Count(Any).N > 0 && other.Count(Any).N > 0 {
			shared = append(shared, CellPair{c, other})
		}
	}
	return shared
}

// DistinctTrials is how much evidence the poorer side has, with identical
// transcripts counted once.
func DistinctTrials(shared []CellPair) int {
	n := 0
	for _, cells := range shared {
		n += min(cells.A.Distinct(Any).N, cells.B.Distinct(Any).N)
	}
	return n
}
