package inject

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// token matches whatever a number can be a part of, so that a match of digits alone
// is a number in its own right: not the 1 of ge-0/0/1, of rtr-1 or of 1.5.
var token = regexp.MustCompile(`\\[nrt]|\w+(?:[-.]\w+|/\d+(?:/\d+)+)*(?:/\d+)?`)

// ReplaceNumbers returns text with replace applied to each number that stands alone.
// The ID in /interfaces/17/ stands alone.
func ReplaceNumbers(text string, replace func(int) int) string {
	return token.ReplaceAllStringFunc(text, func(word string) string {
		before, digits := "", word
		if collection, id, found := strings.Cut(word, "/"); found && !strings.ContainsAny(collection, "0123456789") {
			before, digits = collection+"/", id
		}
		n, err := strconv.Atoi(digits)
		if err != nil || strconv.Itoa(n) != digits {
			return word
		}
		return before + strconv.Itoa(replace(n))
	})
}

// NumbersIn lists the numbers that stand alone in a text.
func NumbersIn(text string) (numbers []int) {
	ReplaceNumbers(text, func(n int) int {
		numbers = append(numbers, n)
		return n
	})
	return numbers
}

func holdsAny(text string, numbers []int) bool {
	return slices.ContainsFunc(NumbersIn(text), func(n int) bool { return slices.Contains(numbers, n) })
}

// swapping returns a rewrite that replaces the numbers which are keys of swaps.
func swapping(swaps map[int]int) func(string) string {
	return func(text string) string {
		return ReplaceNumbers(text, func(n int) int {
			if to, swapped := swaps[n]; swapped {
				return to
			}
			return n
		})
	}
}

// renaming returns a rewrite that replaces a name, but not a longer one that holds it.
func renaming(from, to string) func(string) string {
	whole := regexp.MustCompile(`[\w./-]*` + regexp.QuoteMeta(from) + `(?:[./-]?\w)*`)
	return func(text string) string {
		return whole.ReplaceAllStringFunc(text, func(name string) string {
			if name == from {
				return to
			}
			return name
		})
	}
}

// listItem is a number as models put it in a list: 7, "7" or {"id": 7}, perhaps in
// JSON that is itself quoted.
const listItem = `(?:\d+|\\*"\d+\\*"|\{\s*\\*"v?id\\*"\s*:\s*\d+\s*\})`

// numberList matches a list in brackets, or several numbers with commas in quotes.
var numberList = regexp.MustCompile(`\[\s*(?:` + listItem + `(?:\s*,\s*` + listItem + `)*)?\s*\]|"\d+(?:\s*,\s*\d+)+\\*"`)

var (
	listItems = regexp.MustCompile(listItem)
	digits    = regexp.MustCompile(`\d+`)
)

func sortedSet(numbers []int) []int { return slices.Compact(slices.Sorted(slices.Values(numbers))) }

// byLists returns a rewrite that treats the lists which hold nothing but these IDs in
// one way, and the text around them in another.
func byLists(ids []int, around, inList func(string) string) func(string) string {
	isOther := func(n int) bool { return !slices.Contains(ids, n) }
	return func(text string) string {
		var rewritten strings.Builder
		done := 0
		for _, at := range numberList.FindAllStringIndex(text, -1) {
			if list := text[at[0]:at[1]]; !slices.ContainsFunc(NumbersIn(list), isOther) {
				rewritten.WriteString(around(text[done:at[0]]) + inList(list))
				done = at[1]
			}
		}
		return rewritten.String() + around(text[done:])
	}
}

// relisting returns a rewrite that gives other members to each list of the set from.
// The list keeps its spelling.
func relisting(from, to []int) func(string) string {
	return func(text string) string {
		return numberList.ReplaceAllStringFunc(text, func(list string) string {
			if !slices.Equal(sortedSet(NumbersIn(list)), from) {
				return list
			}
			inner := strings.TrimRight(list[1:len(list)-1], `\`)
			if list[0] == '[' {
				inner = list[1 : len(list)-1]
			}
			spelling := "0"
			if first := listItems.FindString(inner); first != "" {
				spelling = first
			}
			items := make([]string, len(to))
			for i, n := range to {
				items[i] = digits.ReplaceAllString(spelling, strconv.Itoa(n))
			}
			return list[:1] + strings.Join(items, ",") + list[1+len(inner):]
		})
	}
}
