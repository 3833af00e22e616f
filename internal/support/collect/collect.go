// Package collect has the functions on lists that package slices lacks.
package collect

import (
	"cmp"
	"slices"
)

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

// Map returns what each item converts to, or nil if there are none.
func Map[In, Out any](list []In, convert func(In) Out) []Out {
	if len(list) == 0 {
		return nil
	}
	converted := make([]Out, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

// SortedSet returns the distinct items in ascending order, in a new list.
func SortedSet[T cmp.Ordered](items []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}

// AppendNew appends each item that the list does not yet hold.
func AppendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
