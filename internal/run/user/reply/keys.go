package reply

import (
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// NamesKey reports whether the text gives an object's key, in full or as people shorten it:
// Gi1/0/1 or 1/0/1 for GigabitEthernet1/0/1, sw1 for sw1.example.net, 10.0.0.5 for 10.0.0.5/24.
func (t Text) NamesKey(key string) bool {
	key = strings.ToLower(key)
	whole := func(before, after string) bool { return !joinsLeft(before, "-_./") && !joinsRight(after, "-_./") }
	if !strings.Contains(key, "/") && strings.ContainsFunc(key, unicode.IsLetter) {
		whole = standsWhole // A device's name may be joined to its port's by a slash.
	}
	if host, _, _ := strings.Cut(key, "/"); strings.Contains(host, "::") {
		// 2001:db8::a is only the start of 2001:db8::a:1.
		apart := whole
		whole = func(before, after string) bool { return apart(before, after) && !joinsRight(after, ":") }
	}
	if t.find(key, whole) {
		return true
	}
	if _, err := netip.ParseAddr(key); err == nil {
		return t.find(key+"/", func(before, _ string) bool { return whole(before, "") }) // The text adds the mask.
	}
	if address, _, ok := strings.Cut(key, "/"); ok && strings.ContainsAny(address, ".:") {
		return t.find(address, whole)
	}
	if host, domain, ok := strings.Cut(key, "."); ok && strings.ContainsFunc(domain, unicode.IsLetter) {
		return t.find(host, standsWhole)
	}
	return t.abbreviates(key)
}

// abbreviates looks for the key's numbers behind some of its letters.
func (t Text) abbreviates(key string) bool {
	at := strings.IndexFunc(key, unicode.IsDigit)
	if at < 1 {
		return false
	}
	letters, numbers := key[:at], key[at:]
	return t.find(numbers, func(before, after string) bool {
		if joinsRight(after, "-_./:") {
			return false
		}
		stem := strings.TrimSuffix(strings.TrimSuffix(before, " "), "-")
		rest := strings.TrimRightFunc(stem, func(r rune) bool { return r >= 'a' && r <= 'z' })
		if short := stem[len(rest):]; len(short) > 1 && !joinsLeft(rest, "-_.") && shortens(short, letters) {
			return true
		}
		return strings.Contains(numbers, "/") && !joinsLeft(before, "-_./")
	})
}

// shortens reports whether short starts as long does, and has the rest of its letters in order.
func shortens(short, long string) bool {
	if short[0] != long[0] {
		return false
	}
	for _, letter := range short {
		_, rest, found := strings.Cut(long, string(letter))
		if !found {
			return false
		}
		long = rest
	}
	return true
}

// idLabels come before a list of database IDs, with any of the labelGaps in between.
var idLabels = []string{"ids", "id", "pk", "vlans"}

const labelGaps = " \t\n\f\r:=#\"[(/"

var (
	digits    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+`) })
	listedIDs = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(\b|_)(` + strings.Join(idLabels, "|") + `)[` + regexp.QuoteMeta(labelGaps) + `]*\d+(,? (and )?\d+|,\d+)*\b`)
	})
	sentenceBreaks = strings.NewReplacer(". ", "\n", "; ", "\n", "? ", "?\n", "! ", "\n")
)

// Lookalikes returns the words that differ from the key in their numbers alone.
func (t Text) Lookalikes(key string) []string {
	shape := func(word string) string { return digits().ReplaceAllString(word, "0") }
	wanted := shape(strings.ToLower(key))
	if wanted == "0" || !strings.Contains(wanted, "0") {
		return nil
	}
	return slices.DeleteFunc(words(string(t)), func(word string) bool { return shape(word) != wanted })
}

// Sentences cuts the text at its lines and its punctuation.
func (t Text) Sentences() (list []Text) {
	for sentence := range strings.Lines(sentenceBreaks.Replace(string(t))) {
		if sentence = strings.TrimSpace(sentence); sentence != "" {
			list = append(list, Text(sentence))
		}
	}
	return list
}

// Clauses cuts a sentence at its commas.
func (t Text) Clauses() (list []Text) {
	for clause := range strings.SplitSeq(string(t), ", ") {
		list = append(list, Text(clause))
	}
	return list
}

// Label returns the words of the name in a field such as `"vlan_id": 40` or `| Port | 8 |`, or nil.
func (t Text) Label() []string {
	text := strings.Trim(string(t), "| ")
	end := strings.LastIndexAny(text, ":=|")
	if end < 0 {
		return nil
	}
	start := strings.LastIndexAny(text[:end], "{") + 1
	return strings.FieldsFunc(text[start:end], func(r rune) bool { return !isAlphanumeric(r) })
}

// VIDsAfter returns the VIDs that directly follow a word, as in "remove VLAN 20".
func (t Text) VIDsAfter(word string) (vids []int) {
	list := words(string(t))
	for i := 2; i < len(list); i++ {
		if vid, ok := labelledVID(list, i); ok && list[i-2] == word {
			vids = append(vids, vid)
		}
	}
	return vids
}

// WithVIDs puts the VID for each database ID that vidOf knows, where the text may be giving
// an ID: "VLAN id 4711", "tagged_vlans: [4711]".
func (t Text) WithVIDs(vidOf func(id int) (vid int, known bool)) Text {
	// Most texts list no ID, and the search for lists is slow.
	if !slices.ContainsFunc(idLabels, t.hasNumberAfter) {
		return t
	}
	return Text(listedIDs().ReplaceAllStringFunc(string(t), func(list string) string {
		return digits().ReplaceAllStringFunc(list, func(word string) string {
			id, _ := number(word)
			if vid, known := vidOf(id); known {
				return strconv.Itoa(vid)
			}
			return word
		})
	}))
}

func (t Text) hasNumberAfter(label string) bool {
	return t.find(label, func(_, after string) bool {
		after = strings.TrimLeft(after, labelGaps)
		return after != "" && '0' <= after[0] && after[0] <= '9'
	})
}
