// Package suggest matches a typed word against the valid ones, and says which
// was probably meant.
package suggest

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const (
	// mostListed is the longest list of valid words that a hint spells out.
	mostListed = 16
	// longestWord bounds the cost of the edit distance.
	longestWord = 100
)

// Fold gives the form in which fixed words are compared: lower case, with
// hyphens and spaces as underscores.
func Fold(word string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == ' ' {
			return '_'
		}
		return r
	}, strings.ToLower(strings.TrimSpace(word)))
}

// Match returns the valid word that folds to the same as word.
func Match[W ~string](word string, valid []W) (W, bool) {
	for _, v := range valid {
		if string(v) == word {
			return v, true
		}
	}
	folded := Fold(word)
	for _, v := range valid {
		if Fold(string(v)) == folded {
			return v, true
		}
	}
	return "", false
}

// Nearest returns the valid word of which word is most likely a misspelling or
// the beginning, if there is one.
func Nearest[W ~string](word string, valid []W) (nearest W, ok bool) {
	if word = Fold(word); word == "" || len(word) > longestWord {
		return "", false
	}
	length := utf8.RuneCountInString(word)
	allowed := min((length+2)/3, length-1)
	best := allowed + 1
	for _, v := range valid {
		folded := Fold(string(v))
		distance := levenshtein.ComputeDistance(word, folded)
		if length >= 3 && strings.HasPrefix(folded, word) {
			distance = min(distance, allowed)
		}
		if distance < best {
			nearest, best = v, distance
		}
	}
	return nearest, best <= allowed
}

// Hint is the clause that ends a message about an unknown word. It names the
// nearest valid word, or else lists them.
func Hint[W ~string](word string, valid []W) string {
	if nearest, ok := Nearest(word, valid); ok {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	if len(valid) == 0 {
		return "there are none"
	}
	var words []string
	for _, v := range valid[:min(len(valid), mostListed)] {
		words = append(words, string(v))
	}
	if more := len(valid) - mostListed; more > 0 {
		return fmt.Sprintf("use one of %s or %d more", strings.Join(words, ", "), more)
	}
	return "use one of " + strings.Join(words, ", ")
}
