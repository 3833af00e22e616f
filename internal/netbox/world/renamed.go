package world

import "slices"

// withFormerNames takes back the renames among the edits, which are in the order in which they were made.
func (s *State) withFormerNames(edits []Delta) *State {
	for _, d := range slices.Backward(edits) {
		if d.Op == OpSet && d.Field == "name" && s.Exists(d.Ref) && s.Value(d.Ref, d.Field) == d.Value {
			d.Value, d.Was = d.Was, d.Value
			s = s.With([]Delta{d})
		}
	}
	return s
}

// renamed lists the objects that the selector fits by the names that they had before the edits. It is nil if
// one of those names has gone to another object, since the user's words then stand for that one.
func (s *State) renamed(sel Selector, edits []Delta) []Ref {
	former := s.withFormerNames(edits)
	for _, part := range sel.Operand().appendSelectors(nil) {
		meant := former.Find(part)
		if slices.ContainsFunc(s.Find(part), func(ref Ref) bool { return !slices.Contains(meant, ref) }) {
			return nil
		}
	}
	return former.Find(sel)
}
