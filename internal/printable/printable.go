// Package printable keeps text from users, models and NetBox from acting on a
// terminal.
package printable

import (
	"strconv"
	"strings"
	"unicode"
)

// Text spells out control characters and direction overrides, as in \x1b. Line
// feeds and tabs stay.
func Text(s string) string { return escape(strings.ReplaceAll(s, "\r\n", "\n"), "\n\t") }

// Line is Text for a place that holds one line: it spells out line feeds and tabs too.
func Line(s string) string { return escape(s, "") }

func escape(s, keep string) string {
	var out strings.Builder
	out.Grow(len(s))
	for _, r := range s {
		if plain := ' ' <= r && r <= '~'; !plain && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) && !strings.ContainsRune(keep, r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
