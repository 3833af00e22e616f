package wording

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"vlanbench/internal/support/memo"
)

// These stand for what is masked. They are private-use runes, so that no punctuation is taken for one.
const (
	requested = "\ue000"
	carried   = "\ue001"
	// mixed is a list that has a requested object among others.
	mixed = "\ue002"
)

var (
	maskedList = regexp.MustCompile(`[\x{e000}\x{e001}](?:(?:[,;/] ?| )[\x{e000}\x{e001}])+`)
	// moment is a link, a date, a time, a duration or the number of a ticket.
	moment = regexp.MustCompile(`https?://[^\s"<>)]*[^\s"<>).,]|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|` +
		`\b\d{4}-\d\d-\d\d(?:t[\d:.]*\d(?:z|[+-]\d\d:?\d\d)?)?|\b\d\d?[./]\d\d?[./]\d{4}|\b\d\d?:\d\d(?::\d\d(?:\.\d+)?)?|\b\d+(?:\.\d+)? ?m?s\b|\b\d+\.\d+\b|#\d+`)
	ticket = regexp.MustCompile(`\b([a-z]{2,}-)\d+\b`)
	word   = regexp.MustCompile(`[a-z0-9]+`)
	// random fits a word that is a code: hexadecimal, with a long number, or with digits among its letters.
	random = regexp.MustCompile(`^[0-9a-f]{4,}$|\d{4}|\d[a-z]+\d|[a-z]\d+[a-z]`)
	// lettersOnly is a code that happens to have no digit. Five letters may be ADDED.
	lettersOnly = regexp.MustCompile(`\b(?:[A-F]{4}|[A-F]{6,}|[a-f]{8,})\b`)
	// listedDigit is a name of one digit, which only its place in a list tells from a count.
	listedDigit = regexp.MustCompile(`\b\d(, ?[\x{e000}\x{e001}]| \([\x{e000}\x{e001}]\))`)
	wrapped     = regexp.MustCompile(`["'‘’“”„«»]([\x{e000}\x{e001}])["'‘’“”„«»]|([\x{e000}\x{e001}]) ?\([\x{e000}\x{e001}]\)`)
	bracketed   = regexp.MustCompile(`\[ ?([\x{e000}\x{e002}]) ?\]`)
	sentenceEnd = regexp.MustCompile(`(\S[.!?]) |([。！？])`)
	clause      = regexp.MustCompile(`[^;,]+`)
)

// mostSentences keeps an ID short. A longer reply has one digest for all of it.
const mostSentences = 6

// Exact masks no more than the names and numbers of what was requested, and those of what the requested
// objects carry. It returns a digest, and whether no words are left. A list of carried objects means
// the opposite after an addition and after a removal, so a wording that has one is kept apart by action.
func Exact(text string, names, carriedNames []string, action string) (id string, empty bool) {
	text = replaceNames(strings.ToLower(text), names, requested)
	text = replaceNames(text, carriedNames, carried)
	if !strings.Contains(text, carried) {
		action = ""
	}
	text = foldExactLists(text)
	says := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.Is(unicode.So, r) }
	return digest("exact", action, text), !strings.ContainsFunc(text, says)
}

var foldExactLists = memo.Of(func(text string) string {
	return maskedList.ReplaceAllStringFunc(oneLine(text), func(list string) string {
		if strings.Contains(list, requested) {
			return requested
		}
		return carried
	})
})

// Broad masks what is the trial's own, that is the requested names and the others, which may be whole
// quotations, and what differs in every use, such as a time or a code. It never masks a count, and it keeps
// a list that has a requested object apart from one that lacks it. A clause that comes again, as for each
// part of a request, is kept once. It returns the sentences' digests, joined by dots, and the wording.
func Broad(text string, names, others []string) (id, wording string) {
	b := broadOf(maskBroadly(text, names, others))
	return b.id, b.wording
}

type broad struct{ id, wording string }

var broadOf = memo.Of(func(masked string) broad {
	masked = listedDigit.ReplaceAllString(masked, carried+"$1")
	var sentences, digests []string
	seen := map[string]bool{}
	for line := range strings.Lines(masked) {
		for sentence := range strings.Lines(sentenceEnd.ReplaceAllString(foldLists(line), "$1$2\n")) {
			var clauses []string
			for _, c := range clause.FindAllString(sentence, -1) {
				if bare := strings.Trim(c, ". \n"); bare != "" && !seen[bare] {
					seen[bare], clauses = true, append(clauses, bare)
				}
			}
			if clauses != nil {
				sentence = strings.Join(clauses, "; ")
				sentences, digests = append(sentences, sentence), append(digests, digest("broad", sentence)[:8])
			}
		}
	}
	wording := strings.Join(sentences, "; ")
	if len(digests) == 0 || len(digests) > mostSentences {
		digests = []string{digest("broad", wording)}
	}
	return broad{strings.Join(digests, "."), strings.NewReplacer(requested, "#", mixed, "#+").Replace(wording)}
})

// maskBroadly puts requested for the names, and carried for all else that it masks.
func maskBroadly(text string, names, others []string) string {
	return maskWith(maskLetterCodes(text), names, others, func(name string) string {
		if slices.ContainsFunc(names, func(own string) bool { return strings.EqualFold(own, name) }) {
			return requested
		}
		return carried
	})
}

// maskWith puts each name's mask in text, which is in lower case, and carried for each moment and code.
func maskWith(text string, names, others []string, mask func(name string) string) string {
	var numbers, words []string
	for i, list := range [][]string{names, others} {
		for _, name := range list {
			switch {
			case !strings.Contains(text, strings.ToLower(name)):
			case !isNumber(name):
				words = append(words, name)
			case len(name) > 1 || i == 0:
				numbers = append(numbers, name)
			}
		}
	}
	// A name may hold what looks like a time, and a time or a code may hold a number that is a name.
	text = maskMoments(replaceEach(text, words, mask))
	var out strings.Builder
	done := 0
	for _, span := range codesIn(text) {
		if !slices.Contains(numbers, text[span[0]:span[1]]) {
			out.WriteString(text[done:span[0]] + carried)
			done = span[1]
		}
	}
	return replaceEach(out.String()+text[done:], numbers, mask)
}

// maskLetterCodes also puts the text in lower case.
var maskLetterCodes = memo.Of(func(text string) string {
	return strings.ToLower(lettersOnly.ReplaceAllString(text, carried))
})

var maskMoments = memo.Of(func(text string) string {
	return ticket.ReplaceAllString(moment.ReplaceAllString(text, carried), "${1}"+carried)
})

// codesIn gives the start and end of each word that looks random.
var codesIn = memo.Of(func(text string) [][]int {
	return slices.DeleteFunc(word.FindAllStringIndex(text, -1), func(span []int) bool {
		w := text[span[0]:span[1]]
		return len(w) < 4 || !strings.ContainsFunc(w, unicode.IsDigit) || !random.MatchString(w)
	})
})

func isNumber(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return r < '0' || r > '9' })
}

// foldLists makes one mask of each list of masks, with its quotes and brackets.
func foldLists(line string) string {
	line = wrapped.ReplaceAllString(oneLine(line), "$1$2")
	line = maskedList.ReplaceAllStringFunc(line, func(list string) string {
		if strings.Contains(list, requested) && strings.Contains(list, carried) {
			return mixed
		}
		return requested
	})
	line = strings.NewReplacer(carried, requested, "[]", requested).Replace(line)
	return bracketed.ReplaceAllString(line, "$1")
}

// Unnamed puts one plain name in place of each of these, so that none is read as a word.
func Unnamed(text string, names []string) string {
	return replaceNames(strings.ToLower(text), names, "x1")
}

// replaceNames replaces whole names in text, which is in lower case, the longest first.
func replaceNames(text string, names []string, mask string) string {
	return replaceEach(text, names, func(string) string { return mask })
}

func replaceEach(text string, names []string, mask func(name string) string) string {
	found := make([]string, 0, 32)
	for _, name := range names {
		if name = strings.ToLower(name); name != "" && strings.Contains(text, name) {
			found = append(found, name)
		}
	}
	slices.SortFunc(found, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	if len(found) == 0 {
		return text
	}
	// Each name is one pass from the one buffer into the other.
	from, to := append(make([]byte, 0, 1024), text...), make([]byte, 0, 1024)
	for _, name := range slices.Compact(found) {
		done := 0
		for at := 0; ; {
			i := bytes.Index(from[at:], []byte(name))
			if i < 0 {
				break
			}
			start, end := at+i, at+i+len(name)
			before, _ := utf8.DecodeLastRune(from[:start])
			after, _ := utf8.DecodeRune(from[end:])
			// A number may follow its noun at once, as in "VLAN20".
			glued := unicode.IsLetter(before) && isNumber(name)
			if at = start + 1; (glued || !joins(before)) && !joins(after) {
				to = append(append(to, from[done:start]...), mask(name)...)
				done, at = end, end
			}
		}
		if done > 0 {
			from, to = append(to, from[done:]...), from[:0]
		}
	}
	return string(from)
}

// joins reports whether r would be part of a name beside it. Scripts with no spaces, or with
// particles, put their own letters right next to one.
func joins(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsDigit(r) || unicode.IsLetter(r)
	}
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
