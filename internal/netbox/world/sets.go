package world

import "slices"

// Set returns the numbers in ascending order, each once. Has and Minus take
// such sets.
func Set(numbers []int) []int {
	set := slices.Clone(numbers)
	slices.Sort(set)
	return slices.Compact(set)
}

// Has reports whether n is in set.
func Has(set []int, n int) bool {
	_, found := slices.BinarySearch(set, n)
	return found
}

// Minus returns the numbers of a that are not in the set b.
func Minus(a, b []int) []int {
	return filter(a, func(n int) bool { return !Has(b, n) })
}

// Common returns the numbers of a that are in the set b.
func Common(a, b []int) []int {
	return filter(a, func(n int) bool { return Has(b, n) })
}

// filter returns nil if it keeps nothing.
func filter[T any](list []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range list {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
