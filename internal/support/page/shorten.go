package page

import (
	"fmt"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"vlanbench/internal/support/printable"
)

const ellipsis = "…"

// ShortName takes the middle out of a name that is wider than columns. Names that are
// alike most often differ at one end.
func ShortName(name string, columns int) string {
	shown := printable.Line(name)
	if twwidth.Width(shown) <= columns {
		return name
	}
	head := leading([]rune(shown), columns/2)
	tail := []rune(shown)
	slices.Reverse(tail)
	tail = leading(tail, columns-columns/2-1)
	slices.Reverse(tail)
	return string(head) + ellipsis + string(tail)
}

func leading(text []rune, columns int) []rune {
	for i, r := range text {
		if columns -= twwidth.Width(string(r)); columns < 0 {
			return text[:i]
		}
	}
	return text
}

// Shorten cuts the end off a paragraph that takes more than so many lines of an Item.
func Shorten(text string, lines int) string {
	const room = width - len(gap)
	shown := printable.Line(text)
	if len(wrap(shown, room)) <= lines {
		return text
	}
	return strings.Join(wrap(shown, room-len(" ."))[:lines], " ") + " " + ellipsis
}

// Lines counts the lines that text takes on a screen of the page's width.
func Lines(text string) int {
	n := 0
	for line := range strings.Lines(text) {
		n += max(1, (twwidth.Width(strings.TrimSuffix(line, "\n"))+width-1)/width)
	}
	return n
}

// Spare is how many columns are left over once only the table's headings have wrapped.
// It is negative for a table whose cells must wrap too.
func (t Table) Spare() int {
	spare := width + len(gap)
	for _, c := range t.columns() {
		spare -= c.snug + len(gap)
	}
	return spare
}

// Wrapped is text as a cell whose lines are at most so many columns wide.
func Wrapped(text string, columns int) Cell { return wrap(printable.Line(text), columns) }

// Clip fits text that has its own line breaks into so many lines, at least 3. It keeps
// the start and the end, where a message and a traceback have their causes, and puts a
// line between them that counts the rest and ends with where.
func Clip(text string, lines int, where string) string {
	if Lines(text) <= lines {
		return text
	}
	var rows []string
	for line := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
		if Lines(line) > 1 {
			rows = append(rows, wrap(line, width)...)
		} else {
			rows = append(rows, line)
		}
	}
	if len(rows) > lines {
		head := (lines - 1) / 2
		left := len(rows) - (lines - 1)
		rows = slices.Replace(rows, head, head+left, fmt.Sprintf("%s %s left out%s", ellipsis, Count(left, "line"), where))
	}
	return strings.Join(rows, "\n")
}
