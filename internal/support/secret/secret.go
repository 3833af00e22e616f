// Package secret keeps credentials out of all that the program prints or saves, by
// removing them from text as it comes in.
//
// Whoever reads a credential passes it to Add, and every HTTP client of a model, a
// flow or NetBox sends through Transport. Text that arrives in another way goes
// through Hide: a container's log, a flow's request, or the pieces of a stream once
// they are joined. An answer that comes in parts goes through HideInParts. One list
// serves the whole process, since a flow can echo a model's key as easily as its own.
package secret

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Mask stands where a secret was.
const Mask = "[redacted]"

const (
	// shortest is the least length of a secret. Anything shorter is a placeholder.
	shortest = 6
	// longestWord is the most letters that a secret may have and still be taken for a word.
	longestWord = 11
)

type entry struct {
	value string
	// wordLike marks a value such as "ollama", which an answer may hold by chance.
	// Hiding it there could change a verdict, so it is hidden only in errors.
	wordLike bool
	forms    []*regexp.Regexp
}

var known struct {
	sync.RWMutex
	// entries has the longest first, so that a secret goes before a part of it.
	entries []entry
}

// Add has these credentials hidden from now on. A value may be a whole header, as
// in "Bearer KEY", or have parts, as in NetBox's "nbt_KEY.TOKEN".
func Add(values ...string) {
	for _, value := range values {
		words := strings.Fields(value)
		if len(words) == 0 {
			continue
		}
		key := words[len(words)-1]
		for _, whole := range []string{strings.TrimSpace(value), key} {
			add(whole, isWordLike(whole))
		}
		for part := range strings.FieldsFuncSeq(key, func(r rune) bool { return r == '.' || r == ':' }) {
			if len(part) > longestWord {
				add(part, false)
			}
		}
	}
}

var credentialName = regexp.MustCompile(`(?i)key|token|secret|sig|code|pass|pwd|auth|cred`)

// AddURL adds what an address may hold: its password and the values of its query.
// A value whose name suggests no credential is hidden only in errors.
func AddURL(u *url.URL) {
	if password, ok := u.User.Password(); ok {
		Add(password)
	} else {
		Add(u.User.Username())
	}
	for name, values := range u.Query() {
		for _, value := range values {
			if credentialName.MatchString(name) {
				Add(value)
			} else {
				add(value, true)
			}
		}
	}
}

func isWordLike(value string) bool {
	mixed := strings.ContainsFunc(value, unicode.IsLetter) && strings.ContainsFunc(value, unicode.IsDigit)
	return len(value) <= longestWord && !mixed
}

func add(value string, wordLike bool) {
	if len(value) < shortest {
		return
	}
	known.Lock()
	defer known.Unlock()
	if slices.ContainsFunc(known.entries, func(e entry) bool { return e.value == value && (wordLike || !e.wordLike) }) {
		return
	}
	known.entries = append(known.entries, entry{value, wordLike, formsOf(value)})
	slices.SortStableFunc(known.entries, func(a, b entry) int { return len(b.value) - len(a.value) })
}

// Hide replaces each secret in text with Mask. JSON stays valid.
func Hide(text string) string { return hide(text, false) }

// HideInError is Hide for text that no verdict depends on, such as a server's
// complaint. It also hides the secrets that look like ordinary words.
func HideInError(text string) string { return hide(text, true) }

func hide(text string, wordsToo bool) string {
	known.RLock()
	defer known.RUnlock()
	for _, e := range known.entries {
		if e.wordLike && !wordsToo {
			continue
		}
		for _, form := range e.forms {
			if form.MatchString(text) {
				text = form.ReplaceAllLiteralString(text, Mask)
			}
		}
	}
	return text
}

func noneKnown() bool {
	known.RLock()
	defer known.RUnlock()
	return len(known.entries) == 0
}
