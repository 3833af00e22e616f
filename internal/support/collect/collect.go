// Package collect has two functions on lists that package slices lacks.
package collect

// If returns the items that match, in a new list that is nil if none does.
func If[T any](list []T, match func(T) bool) (kept []T) {
	for _, item := range list {
		if match(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Set returns the items as a set.
func Set[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}
