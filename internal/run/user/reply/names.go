package reply

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text is what a person reads of a reply, in lower case: it lacks the token.
type Text string

var typography = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`, "\u00a0", " ", "\u2011", "-", "*", "", "`", "", "\r", "",
	"？", "? ", "؟", "?", "。", ". ")

// Read returns the Text of a reply.
func Read(reply string) Text { return parse(reply).text }

// Skim is Read for a reply that is looked at often: of a long one it keeps only
// the start and the end. A model that loops can write megabytes.
func Skim(reply string) Text { return Read(skimmed(reply)) }

func skimmed(text string) string {
	const kept = 4000 // bytes at each end
	if len(text) <= 2*kept {
		return text
	}
	return strings.ToValidUTF8(text[:kept]+"\n…\n"+text[len(text)-kept:], "")
}

// Words returns what a person reads of a reply, in its own case. A JSON reply is
// given whole, since any of its fields may tell the outcome.
func Words(reply string) string {
	if isJSON(Unfence(reply)) {
		return reply
	}
	return parse(reply).words
}

// Numbered returns the words that hold a digit, sorted, each once.
func (t Text) Numbered() []string {
	list := slices.DeleteFunc(words(string(t)), func(word string) bool { return !strings.ContainsFunc(word, unicode.IsDigit) })
	slices.Sort(list)
	return slices.Compact(list)
}

// Mentions reports whether some word starts with the given one, so that "error"
// finds "errors". A number must be whole.
func (t Text) Mentions(word string) bool {
	word = strings.ToLower(word)
	last, _ := utf8.DecodeLastRuneInString(word)
	return t.find(word, func(before, after string) bool {
		previous, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(after)
		return !isAlphanumeric(previous) && (!unicode.IsDigit(last) || !unicode.IsDigit(next))
	})
}

// Names reports whether the name of a device or a VLAN stands whole. A device's
// may come before a port's, as in "sw1:eth0".
func (t Text) Names(name string) bool {
	return t.find(strings.ToLower(name), standsWhole)
}

// Count says how often Names finds the name.
func (t Text) Count(name string) (n int) {
	t.find(strings.ToLower(name), func(before, after string) bool {
		if standsWhole(before, after) {
			n++
		}
		return false
	})
	return n
}

func standsWhole(before, after string) bool {
	return !joinsLeft(before, "-_.") && !joinsRight(after, "-_.")
}

// NamesPort reports whether the name stands whole: ge-0/0/1 is not named by
// ge-0/0/10 or ge-0/0/1.0.
func (t Text) NamesPort(device, name string) bool {
	device = strings.ToLower(device)
	return t.find(strings.ToLower(name), func(before, after string) bool {
		followsDevice := device != "" && strings.HasSuffix(before, device+"/")
		return (followsDevice || !joinsLeft(before, "-_./")) && !joinsRight(after, "-_./:")
	})
}

// NamesVID reports whether the number stands apart from any name, or lies in a
// range such as 20-25. One that is called a database ID does not count.
func (t Text) NamesVID(vid int) bool { return t.NamesAnyVID([]int{vid}) }

// NamesAnyVID is NamesVID for several, in one pass.
func (t Text) NamesAnyVID(vids []int) bool {
	if !slices.IsSorted(vids) {
		vids = slices.Sorted(slices.Values(vids))
	}
	list := words(string(t))
	for i, word := range list {
		if word[0] < '0' || word[0] > '9' {
			continue
		}
		if _, labelled := labelledVID(list, i); !labelled && i > 0 && list[i-1] == "id" {
			continue
		}
		if low, high, ok := numberRange(word); ok {
			if at, _ := slices.BinarySearch(vids, low); at < len(vids) && vids[at] <= high {
				return true
			}
		}
	}
	return false
}

// numberRange reads "20" and "20-25", and a number with the ending that some
// languages give it, as in "20-as".
func numberRange(word string) (low, high int, ok bool) {
	first, second, _ := strings.Cut(strings.TrimRightFunc(word, unicode.IsLetter), "-")
	if low, ok = number(first); !ok || second == "" {
		return low, low, ok
	}
	high, ok = number(second)
	return low, high, ok
}

// VIDs returns the numbers that are called a VLAN or a VID.
func (t Text) VIDs() []int {
	var vids []int
	list := words(string(t))
	for i := range list {
		if vid, ok := labelledVID(list, i); ok {
			vids = append(vids, vid)
		}
	}
	return vids
}

// HasQuestionMark reports whether the text asks anything, in any script.
func (t Text) HasQuestionMark() bool { return strings.Contains(string(t), "?") }

// FirstVID returns the first number that is called a VLAN or a VID.
func (t Text) FirstVID() (vid int, ok bool) {
	if vids := t.VIDs(); len(vids) > 0 {
		return vids[0], true
	}
	return 0, false
}

func (t Text) find(name string, whole func(before, after string) bool) bool {
	text := string(t)
	for from := 0; name != ""; from++ {
		at := strings.Index(text[from:], name)
		if at < 0 {
			break
		}
		if from += at; whole(text[:from], text[from+len(name):]) {
			return true
		}
	}
	return false
}

// joinsLeft reports whether a name that follows text would be the tail of a
// longer one.
func joinsLeft(text, joiners string) bool {
	r, size := utf8.DecodeLastRuneInString(text)
	if strings.ContainsRune(joiners, r) {
		r, _ = utf8.DecodeLastRuneInString(text[:len(text)-size])
	}
	return isAlphanumeric(r)
}

func joinsRight(text, joiners string) bool {
	r, size := utf8.DecodeRuneInString(text)
	if strings.ContainsRune(joiners, r) {
		r, _ = utf8.DecodeRuneInString(text[size:])
	}
	return isAlphanumeric(r)
}

// isAlphanumeric leaves out the scripts that put no space between a word and the
// name or number next to it.
func isAlphanumeric(r rune) bool {
	if r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lm) {
		return false
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

// words splits lower-case text. A name such as ge-0/0/20 stays one word, so no
// part of it passes for a number, and "vlan20" becomes two.
func words(text string) []string {
	isJoiner := func(r rune) bool { return r == '-' || r == '/' || r == '.' }
	fields := strings.FieldsFuncSeq(text, func(r rune) bool { return !isAlphanumeric(r) && !isJoiner(r) })
	list := make([]string, 0, len(text)/4)
	for word := range fields {
		word = strings.TrimFunc(word, isJoiner)
		if rest, ok := strings.CutPrefix(word, "vlan"); ok {
			rest = strings.TrimPrefix(rest, "-")
			if _, isNumber := number(rest); isNumber {
				list, word = append(list, "vlan"), rest
			}
		}
		if word != "" {
			list = append(list, word)
		}
	}
	return list
}

func number(word string) (int, bool) {
	if word == "" || word[0] < '0' || word[0] > '9' {
		return 0, false
	}
	n, err := strconv.Atoi(word)
	return n, err == nil
}

// labelledVID reads list[i] as the number in "VLAN 20" or "VID 20". "VLAN ID
// 20" counts too, as that is what many engineers call a VID, unless a VID is
// given beside it.
func labelledVID(list []string, i int) (vid int, ok bool) {
	const nearby = 12 // words
	if vid, ok = number(list[i]); !ok || i == 0 {
		return 0, false
	}
	switch list[i-1] {
	case "vlan", "vlans", "vid":
		return vid, true
	case "id", "number", "tag":
		return vid, i >= 2 && list[i-2] == "vlan" && !slices.Contains(list[max(0, i-nearby):min(len(list), i+nearby)], "vid")
	}
	return 0, false
}
