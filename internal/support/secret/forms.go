package secret

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
)

// formsOf matches value as a server may echo it: plain, in base64 or in hex, and
// each of those escaped for JSON, a URL or HTML, once or several times over.
func formsOf(value string) []*regexp.Regexp {
	inHex := hex.EncodeToString([]byte(value))
	var sources []string
	for _, text := range append(base64Cores(value), value, inHex, strings.ToUpper(inHex)) {
		sources = append(sources, withPunctuationEscaped(text))
	}
	sources = append(sources, withEverythingEscaped(value)...)
	slices.Sort(sources)
	var forms []*regexp.Regexp
	for _, source := range slices.Compact(sources) {
		forms = append(forms, regexp.MustCompile(source))
	}
	return forms
}

// base64Cores lists what value looks like inside a longer text in base64, as in a
// Basic header. That depends on its offset modulo 3. The characters at either end
// also hold bits of its neighbours, and are left out.
func base64Cores(value string) (cores []string) {
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		for offset := range 3 {
			encoded := encoding.EncodeToString(append(make([]byte, offset), value...))
			cores = append(cores, encoded[(8*offset+5)/6:8*(offset+len(value))/6])
		}
	}
	return cores
}

// withPunctuationEscaped leaves letters and digits as they are, as nearly every
// encoder does. That gives the expression a literal prefix, which is found quickly.
func withPunctuationEscaped(text string) string {
	var source strings.Builder
	for _, r := range text {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			source.WriteRune(r)
			continue
		}
		spellings := append(escapesOf(r), `\\*`+regexp.QuoteMeta(string(r)), entityStart+`[a-z]{2,8};`)
		if r == ' ' {
			spellings = append(spellings, `\+`)
		}
		source.WriteString("(?:" + strings.Join(spellings, "|") + ")")
	}
	return source.String()
}

// withEverythingEscaped has one expression for each kind of escape.
func withEverythingEscaped(text string) []string {
	sources := make([]string, len(escapesOf('a')))
	for _, r := range text {
		for i, escape := range escapesOf(r) {
			sources[i] += escape
		}
	}
	return sources
}

// entityStart is the & of an HTML entity, which may itself be escaped.
const entityStart = `(?:&|\\+u0026)(?:amp;)*`

// escapesOf matches r as JSON, a URL and HTML spell it by number.
func escapesOf(r rune) []string {
	inJSON, inURL := "", ""
	for _, unit := range utf16.AppendRune(nil, r) {
		inJSON += fmt.Sprintf(`\\+u(?i:%04x)`, unit)
	}
	for _, b := range []byte(string(r)) {
		inURL += fmt.Sprintf(`%%(?:25)*(?i:%02x)`, b)
	}
	return []string{inJSON, inURL, entityStart + fmt.Sprintf(`#(?:0*%d|(?i:x0*%x));`, r, r)}
}
