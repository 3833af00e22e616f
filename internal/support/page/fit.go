package page

import "vlanbench/internal/support/printable"

// ItemLines counts the lines that an item's text, or one of its details, takes in a terminal.
func ItemLines(text string) int { return len(wrap(printable.Line(text), width-len(gap))) }
