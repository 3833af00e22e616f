package world

import "vlanbench/internal/support/collect"

// Cell is the smallest thing that can change: whether an object exists, one of its fields, or
// whether a list holds one member.
type Cell struct {
	Ref
	Field  string
	Member Value
}

// Cell is the cell that d changes.
func (d Delta) Cell() Cell {
	cell := Cell{Ref: d.Ref, Field: d.Field}
	if d.Op == OpAdd || d.Op == OpRemove {
		cell.Member = d.Value
	}
	return cell
}

// Cells is a set of cells.
type Cells map[Cell]bool

// CellsOf is the set of cells that the deltas change.
func CellsOf(deltas []Delta) Cells {
	if len(deltas) == 0 {
		return nil
	}
	cells := make(Cells, len(deltas))
	for _, d := range deltas {
		cells[d.Cell()] = true
	}
	return cells
}

// Within returns the deltas that change one of the cells.
func (c Cells) Within(deltas []Delta) []Delta {
	return collect.If(deltas, func(d Delta) bool { return c[d.Cell()] })
}

// Outside returns the deltas that change none of the cells.
func (c Cells) Outside(deltas []Delta) []Delta {
	return collect.If(deltas, func(d Delta) bool { return !c[d.Cell()] })
}

// Without returns the deltas of a that b does not make too.
func Without(a, b []Delta) []Delta {
	if len(a) == 0 || len(b) == 0 {
		return a
	}
	makes := madeBy(b)
	return collect.If(a, func(d Delta) bool { return !makes(d) })
}

// Intersect returns the deltas of a that b makes too.
func Intersect(a, b []Delta) []Delta {
	if len(a) == 0 || len(b) == 0 {
		return nil
	}
	return collect.If(a, madeBy(b))
}

func madeBy(deltas []Delta) func(Delta) bool {
	made := make(map[Cell]Delta, len(deltas))
	for _, d := range deltas {
		made[d.Cell()] = d
	}
	return func(d Delta) bool {
		other := made[d.Cell()]
		return other.Op == d.Op && other.Value == d.Value
	}
}

// On returns the deltas that change one object.
func On(ref Ref, deltas []Delta) []Delta {
	return collect.If(deltas, func(d Delta) bool { return d.Ref == ref })
}

// Refs lists the objects that the deltas change, each once.
func Refs(deltas []Delta) (refs []Ref) {
	seen := map[Ref]bool{}
	for i, d := range deltas {
		if (i == 0 || d.Ref != deltas[i-1].Ref) && !seen[d.Ref] {
			seen[d.Ref] = true
			refs = append(refs, d.Ref)
		}
	}
	return refs
}
