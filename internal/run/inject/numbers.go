package inject

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/support/collect"
)

// ReplaceNumbers returns text with replace applied to each number that stands alone: not the 1
// of ge-0/0/1, of rtr-1 or of 1.5. The ID in /interfaces/17/ stands alone.
func ReplaceNumbers(text string, replace func(int) int) string {
	var rewritten []byte
	done := 0
	eachNumber(text, func(n, start, end int) {
		if to := replace(n); to != n {
			rewritten = strconv.AppendInt(append(rewritten, text[done:start]...), int64(to), 10)
			done = end
		}
	})
	if done == 0 {
		return text
	}
	return string(rewritten) + text[done:]
}

// NumbersIn lists the numbers that stand alone in a text.
func NumbersIn(text string) (numbers []int) {
	eachNumber(text, func(n, _, _ int) { numbers = append(numbers, n) })
	return numbers
}

// eachNumber is on the path of every planted slip, where a regular expression would take most of the time.
func eachNumber(text string, found func(n, start, end int)) {
	for start := 0; start < len(text); {
		if text[start] == '\\' && start+1 < len(text) && strings.IndexByte("nrt", text[start+1]) >= 0 {
			start += len(`\n`)
			continue
		}
		end := tokenEnd(text, start)
		if end > start && isDigit(text[end-1]) {
			if collection, _, cut := strings.Cut(text[start:end], "/"); cut && !strings.ContainsAny(collection, "0123456789") {
				start += len(collection) + 1
			}
			if word := text[start:end]; isPlainNumber(word) {
				if n, err := strconv.Atoi(word); err == nil {
					found(n, start, end)
				}
			}
		}
		start = max(end, start+1)
	}
}

// tokenEnd finds the end of whatever a number can be a part of: words joined by hyphens, dots or
// a run such as /0/1, and perhaps one last /17.
func tokenEnd(text string, start int) int {
	skip := func(i int, holds func(byte) bool) int {
		for i < len(text) && holds(text[i]) {
			i++
		}
		return i
	}
	follows := func(i int, marks string, holds func(byte) bool) bool {
		return i+1 < len(text) && strings.IndexByte(marks, text[i]) >= 0 && holds(text[i+1])
	}
	end := skip(start, isWordByte)
	for end > start {
		if follows(end, "-.", isWordByte) {
			end = skip(end+1, isWordByte)
			continue
		}
		slashes := 0
		for ; follows(end, "/", isDigit); slashes++ {
			end = skip(end+1, isDigit)
		}
		if slashes < 2 {
			break
		}
	}
	return end
}

// isPlainNumber refuses a sign and a leading zero.
func isPlainNumber(word string) bool {
	return (word == "0" || !strings.HasPrefix(word, "0")) && !strings.ContainsFunc(word, func(r rune) bool { return r < '0' || r > '9' })
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isWordByte(b byte) bool {
	return isDigit(b) || b == '_' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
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
	return func(text string) string {
		if !strings.Contains(text, from) {
			return text
		}
		whole := compiled(`[\w./-]*` + regexp.QuoteMeta(from) + `(?:[./-]?\w)*`)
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
			if !slices.Equal(collect.SortedSet(NumbersIn(list)), from) {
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
