package secret

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// HideInParts hides the secrets that appear only once the parts of a JSON answer are
// joined, such as the texts in a list of content blocks. It changes the parts themselves,
// since they are saved too. The caller must have limited the document's nesting.
func HideInParts(document string) string {
	if noneKnown() {
		return document
	}
	var root field
	decoder := jsontext.NewDecoder(strings.NewReader(document), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	_ = root.read(decoder) // What came before a mistake in the JSON is still hidden.
	changed := root.hide(nil)
	if len(changed) == 0 {
		return document
	}
	slices.SortFunc(changed, func(a, b part) int { return cmp.Compare(a.start, b.start) })
	var result strings.Builder
	done := 0
	for _, p := range changed {
		quoted, _ := json.Marshal(p.text) // A string always encodes.
		result.WriteString(document[done:p.start])
		result.Write(quoted)
		done = p.end
	}
	return result.String() + document[done:]
}

// part is a string, and where it stands in the document.
type part struct {
	text       string
	start, end int
}

// field collects the strings that have one path, apart from their positions in lists.
type field struct {
	parts    []part
	children map[string]*field
}

// child takes a part's text for the part, since servers write it in all three ways.
func (f *field) child(name string) *field {
	if name == "text" || name == "refusal" {
		return f
	}
	if f.children == nil {
		f.children = map[string]*field{}
	}
	if f.children[name] == nil {
		f.children[name] = &field{}
	}
	return f.children[name]
}

// read takes in the decoder's next value.
func (f *field) read(d *jsontext.Decoder) error {
	kind := d.PeekKind()
	if kind == '"' {
		return f.readString(d)
	}
	if _, err := d.ReadToken(); err != nil || kind != '{' && kind != '[' {
		return err
	}
	for d.PeekKind() != '}' && d.PeekKind() != ']' {
		into := f
		if kind == '{' {
			name, err := d.ReadToken()
			if err != nil {
				return err
			}
			into = f.child(name.String())
		}
		if err := into.read(d); err != nil {
			return err
		}
	}
	_, err := d.ReadToken()
	return err
}

func (f *field) readString(d *jsontext.Decoder) error {
	quoted, err := d.ReadValue()
	if err != nil {
		return err
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // It fails only for bad UTF-8, which it replaces.
	end := int(d.InputOffset())
	f.parts = append(f.parts, part{string(text), end - len(quoted), end})
	return nil
}

// hide appends each part that held a piece of a secret, with its new text.
func (f *field) hide(changed []part) []part {
	for _, child := range f.children {
		changed = child.hide(changed)
	}
	if len(f.parts) < 2 {
		return changed
	}
	var joined strings.Builder
	for _, p := range f.parts {
		joined.WriteString(p.text)
	}
	covered, at := secretBytes(joined.String()), 0
	if covered == nil {
		return changed
	}
	for _, p := range f.parts {
		var text strings.Builder
		for i := range len(p.text) {
			if !covered[at] {
				text.WriteByte(p.text[i])
			} else if at == 0 || !covered[at-1] {
				text.WriteString(Mask)
			}
			at++
		}
		if text.String() != p.text {
			changed = append(changed, part{text.String(), p.start, p.end})
		}
	}
	return changed
}

// secretBytes marks the bytes of text that belong to a secret. It is nil if none does.
func secretBytes(text string) (covered []bool) {
	known.RLock()
	defer known.RUnlock()
	for _, e := range known.entries {
		if e.wordLike {
			continue
		}
		for _, form := range e.forms {
			for _, match := range form.FindAllStringIndex(text, -1) {
				if covered == nil {
					covered = make([]bool, len(text))
				}
				for i := match[0]; i < match[1]; i++ {
					covered[i] = true
				}
			}
		}
	}
	return covered
}
