package yamlfile

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/support/suggest"
)

// Node is a value in a file, or the absence of one. Each way to read it reports
// a value of the wrong shape, and gives the zero value for that and for absence.
type Node struct {
	reader *Reader
	value  *value
	// label names the value in messages: its key, as a rule.
	label string
}

// Present reports whether there is a value, and it is not null.
func (n Node) Present() bool { return n.value != nil && n.value.kind != nullKind }

// IsList reports whether the value is a list.
func (n Node) IsList() bool { return n.is(listKind) }

// IsMapping reports whether the value has keys.
func (n Node) IsMapping() bool { return n.is(mappingKind) }

func (n Node) is(k kind) bool { return n.value != nil && n.value.kind == k }

// File is the file of a value that is present, or of the mapping that lacks it.
func (n Node) File() string { return n.value.file }

// Line is the line of a value that is present, or of the mapping that lacks it.
func (n Node) Line() int { return n.value.line }

// Place is "line 3" as seen from a value in the same file, else "file:3".
func (n Node) Place(from Node) string {
	if n.File() == from.File() {
		return fmt.Sprintf("line %d", n.Line())
	}
	return fmt.Sprintf("%s:%d", n.File(), n.Line())
}

// Errorf records an error at the value's line.
func (n Node) Errorf(format string, args ...any) {
	if n.is(brokenKind) {
		n.reader.errors++
		return
	}
	n.reader.add(Problem{File: n.File(), Line: n.Line(), Text: fmt.Sprintf(format, args...)})
}

// Hopeless reports whether the value's Reader has met so many problems that
// there is no use in reading on.
func (n Node) Hopeless() bool { return n.reader.Truncated() }

// Warnf records a warning at the value's line.
func (n Node) Warnf(format string, args ...any) {
	n.reader.add(Problem{File: n.File(), Line: n.Line(), Text: fmt.Sprintf(format, args...), Warning: true})
}

// Unknown records that word is none of the valid ones, and names the nearest.
func Unknown[W ~string](n Node, what, word string, valid []W) {
	hint := ""
	if !n.Hopeless() {
		hint = suggest.Hint(word, valid)
	}
	n.Errorf("unknown %s %s; %s", what, Quote(word), hint)
}

// Quote shows a user's text in a message, cut short if it is long.
func Quote(text string) string {
	const longest = 80
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return strconv.Quote(text)
}

func (n Node) mismatch(want string) {
	found := Quote(n.value.text)
	if n.IsList() {
		found = "a list"
	} else if n.IsMapping() {
		found = `keys and values (text that holds ": " needs quotes)`
	}
	n.Errorf("%s must be %s, not %s", n.label, want, found)
}

// Items returns a list's items. Any other value is a list of one.
func (n Node) Items() []Node {
	if !n.Present() {
		return nil
	}
	if !n.IsList() {
		return []Node{n}
	}
	items := make([]Node, 0, len(n.value.items))
	for _, v := range n.value.items {
		if item := (Node{n.reader, v, n.label}); item.Present() {
			items = append(items, item)
		} else {
			item.Errorf("%s has an empty item", n.label)
		}
	}
	return items
}

// Split is Items for words and numbers, which may also be typed as "a, b".
func (n Node) Split() (items []Node) {
	if !n.is(scalarKind) {
		return n.Items()
	}
	for part := range strings.SplitSeq(n.value.text, ",") {
		if part = strings.TrimSpace(part); part != "" {
			items = append(items, n.WithText(part))
		}
	}
	return items
}

// WithText is a value at the same place with other text.
func (n Node) WithText(text string) Node {
	n.value = &value{file: n.File(), line: n.Line(), kind: scalarKind, text: text}
	return n
}

// With is a copy of a mapping in which key has the given value.
func (n Node) With(key string, v Node) Node {
	changed := *n.value
	changed.entries = slices.Clone(changed.entries)
	e := entry{n.WithText(key).value, v.value}
	if i := n.index(key); i >= 0 {
		changed.entries[i] = e
	} else {
		changed.entries = slices.Insert(changed.entries, 0, e)
	}
	n.value = &changed
	return n
}

// Path reads a path, with either kind of slash, from the folder of its file.
func (n Node) Path() string {
	path := filepath.FromSlash(strings.ReplaceAll(n.Text(), `\`, "/"))
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(n.File()), path)
}
