package wording

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// These stand for what is masked. They are private-use runes, so that no punctuation is taken for one.
const (
	requested = "\ue000"
	carried   = "\ue001"
)

var (
	maskedList = regexp.MustCompile(`[\x{e000}\x{e001}](?:(?:[,;/] ?| )[\x{e000}\x{e001}])+`)
	// numbered is a word with a digit or a name in it, such as a number, a time or a port.
	numbered = regexp.MustCompile(`[a-z0-9_\x{e000}/:.+=?&%-]*[\pN\x{e000}](?:[a-z0-9_\x{e000}/:.+=?&%-]*[a-z0-9\x{e000}/])?`)
	// code is what is left of a random code that happens to have no digit.
	code      = regexp.MustCompile(`\b[A-F]{4,}\b|\b[a-f]{8,}\b`)
	emptyList = regexp.MustCompile(`\[ ?\x{e000}? ?\]|["'‘’“”„«»]\x{e000}["'‘’“”„«»]|\x{e000} ?\(\x{e000}\)`)
	clause    = regexp.MustCompile(`[^;,.\n]*[;,.\n]?`)
)

// Exact masks no more than the names and numbers of what was requested, and those of what the requested
// objects carry. It returns a digest, and whether no words are left. A list of carried objects means
// the opposite after an addition and after a removal, so a wording that has one is kept apart by action.
func Exact(text string, names, carriedNames []string, action string) (id string, empty bool) {
	text = replaceNames(strings.ToLower(text), names, requested)
	text = replaceNames(text, carriedNames, carried)
	if !strings.Contains(text, carried) {
		action = ""
	}
	text = maskedList.ReplaceAllStringFunc(oneLine(text), func(list string) string {
		if strings.Contains(list, requested) {
			return requested
		}
		return carried
	})
	says := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.Is(unicode.So, r) }
	return digest("exact", action, text), !strings.ContainsFunc(text, says)
}

// Broad masks the names, which may be whole quotations, and every number, time, code and list. A clause
// that comes again, as for each part of a request, is kept once. It returns a digest and the wording.
func Broad(text string, names []string) (id, wording string) {
	text = strings.ToLower(code.ReplaceAllString(text, "0"))
	text = numbered.ReplaceAllString(replaceNames(text, names, requested), requested)
	var clauses []string
	seen := map[string]bool{}
	for line := range strings.Lines(text) {
		line = emptyList.ReplaceAllString(maskedList.ReplaceAllString(oneLine(line), requested), requested)
		line = maskedList.ReplaceAllString(line, requested)
		for _, c := range clause.FindAllString(line, -1) {
			if bare := strings.Trim(c, ";,. "); bare != "" && !seen[bare] {
				seen[bare], clauses = true, append(clauses, bare)
			}
		}
	}
	wording = strings.Join(clauses, "; ")
	return digest("broad", wording), strings.ReplaceAll(wording, requested, "#")
}

// Unnamed puts one plain name in place of each of these, so that none is read as a word.
func Unnamed(text string, names []string) string {
	return replaceNames(strings.ToLower(text), names, "x1")
}

// replaceNames replaces whole names in text, which is in lower case, the longest first.
func replaceNames(text string, names []string, mask string) string {
	var found []string
	for _, name := range names {
		if name = strings.ToLower(name); name != "" && strings.Contains(text, name) {
			found = append(found, name)
		}
	}
	slices.SortFunc(found, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	for _, name := range slices.Compact(found) {
		var out strings.Builder
		done := 0
		for at := 0; ; {
			i := strings.Index(text[at:], name)
			if i < 0 {
				break
			}
			start, end := at+i, at+i+len(name)
			before, _ := utf8.DecodeLastRuneInString(text[:start])
			after, _ := utf8.DecodeRuneInString(text[end:])
			// A number may follow its noun at once, as in "VLAN20".
			glued := unicode.IsLetter(before) && strings.Trim(name, "0123456789") == ""
			if at = start + 1; (glued || !joins(before)) && !joins(after) {
				out.WriteString(text[done:start] + mask)
				done, at = end, end
			}
		}
		text = out.String() + text[done:]
	}
	return text
}

// joins reports whether r would be part of a name beside it. Scripts with no spaces, or with
// particles, put their own letters right next to one.
func joins(r rune) bool {
	return unicode.IsDigit(r) || unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek)
}

// padding is what a table draws to the width of its cells.
var padding = regexp.MustCompile(`[-=─━]{2,}`)

func oneLine(text string) string {
	return strings.Join(strings.Fields(padding.ReplaceAllString(text, "--")), " ")
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:6])
}
