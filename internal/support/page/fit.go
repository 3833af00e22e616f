package page

import (
	"strings"

	"vlanbench/internal/support/printable"
)

// ItemLines counts the lines that an item's text, or one of its details, takes in a terminal.
func ItemLines(text string) int { return len(wrap(printable.Line(text), width-len(gap))) }

// CutToLines drops words from the end of an item's text until it takes at most n lines.
func CutToLines(text string, n int) string {
	if ItemLines(text) <= n {
		return text
	}
	const mark = " …"
	lines := wrap(printable.Line(text), width-len(gap))[:n]
	lines[n-1] = wrap(lines[n-1], width-len(gap)-len(mark))[0]
	return strings.Join(lines, " ") + mark
}
