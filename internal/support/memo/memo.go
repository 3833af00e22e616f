// Package memo remembers the results of costly functions of a text. The trials of a run say
// the same things over and over.
package memo

import lru "github.com/hashicorp/golang-lru/v2"

// These keep a cache small.
const (
	mostTexts   = 1024
	longestText = 4000
)

// Of returns f with a cache of its latest results, safe for concurrent use. f must depend on
// nothing but the text, and callers must not change what it returns.
func Of[T any](f func(text string) T) func(text string) T {
	cache, _ := lru.New[string, T](mostTexts) // Only a size below 1 is an error.
	return func(text string) T {
		if len(text) > longestText {
			return f(text)
		}
		result, known := cache.Get(text)
		if !known {
			result = f(text)
			cache.Add(text, result)
		}
		return result
	}
}
