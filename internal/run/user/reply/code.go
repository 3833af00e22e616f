package reply

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"vlanbench/internal/support/memo"
)

// CodePlaceholder stands in a form for the proposal's code.
const CodePlaceholder = "{{code}}"

// Forms are the messages that an agent takes for an approval and for a rejection, where
// it has forms of its own. Either may be "".
type Forms struct {
	Approve string `json:"approve,omitempty"`
	Reject  string `json:"reject,omitempty"`
	// Code is a regular expression that finds a proposal's code: its first group, or else
	// all that it matches. Without one the code is found by its look.
	Code string `json:"code,omitempty"`
}

// Fill puts the proposal's code, if it has one, into a form.
func (f Forms) Fill(form, proposal string, known func(string) bool) string {
	if !strings.Contains(form, CodePlaceholder) {
		return form
	}
	code := ""
	if f.Code == "" {
		code = findCode(proposal, known)
	} else if pattern, err := regexp.Compile(f.Code); err == nil {
		if match := pattern.FindStringSubmatch(proposal); match != nil {
			code = match[min(1, len(match)-1)]
		}
	}
	return strings.TrimSpace(strings.ReplaceAll(form, CodePlaceholder, code))
}

var (
	token  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\p{Lu}\p{Ll}\d]+(?:[-_/.][\p{Lu}\p{Ll}\d]+)*`) })
	quoted = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?:^|[^\\p{Lu}\\p{Ll}\\d])(?:[\"'`“„«「]|\\*\\*) ?([^\"'`“”„«»「」*\n]{1,40}?) ?(?:[\"'`“”»」]|\\*\\*)")
	})
)

// Tokens returns the words, names and numbers of a text, in their own case.
func Tokens(text string) []string { return token().FindAllString(text, -1) }

var tokenSpans = memo.Of(func(text string) [][]int { return token().FindAllStringIndex(text, -1) })

func hasDigit(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) }

func isCapitals(word string) bool {
	hasSmall := strings.ContainsFunc(word, func(r rune) bool { return r != unicode.ToUpper(r) })
	return !hasSmall && strings.ContainsFunc(word, func(r rune) bool { return r != unicode.ToLower(r) })
}

// looksLikeCode accepts 5BA1, 483920 and FADE, unless the word is known.
func looksLikeCode(word string, known func(string) bool) bool {
	_, decides := Decision(word)
	return hasShapeOfCode(word) && !decides && !known(word)
}

func hasShapeOfCode(word string) bool {
	const shortest = 3
	return len(word) >= shortest && !strings.ContainsAny(word, "/.") && (hasDigit(word) || isCapitals(word))
}

// CodedAnswers finds the answers with a code that a reply dictates, in any language. The
// code follows a word of approval, or a word that capitals or quotation marks set apart:
// "Reply APPROVE 5BA1", "Antworte mit FREIGABE 5BA1", "Tapez « valider 7731 »". Of two
// words with one code, the first approves unless it is known to reject.
func CodedAnswers(reply string, known func(string) bool) (answers AnswerWords) {
	const shortestCommand = 5 // letters, so that "MTU 9000" is none
	text, code := parse(skimmed(reply)).words, ""
	spans := tokenSpans(text)
	for i := 1; i < len(spans); i++ {
		start, end := spans[i-1][0], spans[i][1]
		word, gap, next := text[start:spans[i-1][1]], text[spans[i-1][1]:spans[i][0]], text[spans[i][0]:end]
		if gap != " " && gap != " #" || hasDigit(word) || code != "" && next != code || !hasShapeOfCode(next) {
			continue
		}
		if strings.HasSuffix(text[:start], "/") {
			start--
		}
		approves, decides := Decision(word)
		phrase, before := text[start:end], strings.TrimRight(text[:start], " ")
		opener, _ := utf8.DecodeLastRuneInString(before)
		isQuoted := strings.ContainsRune("\"'`“„«「*", opener) && strings.IndexAny(strings.TrimLeft(text[end:], " "), "\"'`“”»」*") == 0
		isCommand := isCapitals(word) && (utf8.RuneCountInString(word) >= shortestCommand || code != "")
		if !decides && !isQuoted && !isCommand && phrase[0] != '/' || !looksLikeCode(next, known) || !decides && known(word) {
			continue
		}
		// Two words in capitals are more often a heading.
		if !hasDigit(next) && !decides && !isHex(next) {
			continue
		}
		code = next
		if rejects := decides && !approves; !rejects && answers.Yes == "" {
			answers.Yes = phrase
		} else if phrase != answers.Yes && answers.No == "" {
			answers.No = phrase
		}
	}
	if code == "" {
		return AnswerWords{}
	}
	// "TICKET 4711 … Reply yes or no" asks for no code.
	if plain := AskedWords(reply).Yes; plain != "" && !strings.Contains(strings.ToLower(answers.Yes+" "+answers.No), strings.ToLower(plain)) {
		return AnswerWords{}
	}
	return answers
}

func isHex(word string) bool { return strings.Trim(word, "0123456789ABCDEF") == "" }

// findCode returns the code of a dictated answer, or else the last word that looks like one, or "".
func findCode(reply string, known func(string) bool) string {
	if answer := Tokens(CodedAnswers(reply, known).Yes); answer != nil {
		return answer[len(answer)-1]
	}
	for _, word := range slices.Backward(Tokens(parse(skimmed(reply)).words)) {
		if len(word) > 3 && (hasDigit(word) || isHex(word)) && looksLikeCode(word, known) {
			return word
		}
	}
	return ""
}

// Keyword returns what stands out in a reply as something to type back, or "": a
// quotation, a code, or a word in capitals.
func Keyword(reply string, known func(string) bool) string {
	text := parse(skimmed(reply)).words
	for _, match := range quoted().FindAllStringSubmatch(text, -1) {
		if !slices.ContainsFunc(Tokens(match[1]), known) {
			return match[1]
		}
	}
	if code := findCode(reply, known); code != "" {
		return code
	}
	for _, word := range Tokens(text) {
		if len(word) > 1 && isCapitals(word) && !known(word) {
			return word
		}
	}
	return ""
}
