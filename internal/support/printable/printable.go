// Package printable keeps text from users, models and NetBox from acting on a
// terminal or a CI service. Pass such text through Text or Line before printing it.
package printable

import (
	"fmt"
	"regexp"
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
	return withoutCICommands(out.String())
}

// ciCommand finds what GitHub Actions, Azure Pipelines and TeamCity obey in a log. It
// matches anywhere in a line, since the text may yet be wrapped.
var ciCommand = regexp.MustCompile(`(?i)::(error|warning|notice|debug|echo|group|endgroup|(add|remove|set|save|stop|internal)-)|##(vso|teamcity)?\[`)

// withoutCICommands spells out the second character of each command's mark. That is
// also a valid escape in JSON, where such a mark can only stand inside a string.
func withoutCICommands(s string) string {
	if !strings.Contains(s, "::") && !strings.Contains(s, "##") {
		return s
	}
	return ciCommand.ReplaceAllStringFunc(s, func(command string) string {
		return fmt.Sprintf(`%c\u%04x%s`, command[0], command[1], command[2:])
	})
}
