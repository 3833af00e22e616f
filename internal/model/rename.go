package model

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Renamed replaces each key of names by its value in the texts of a reply, whole or
// streamed, even where a name is split between events. Signed reasoning and all else
// keep their bytes.
func Renamed(reply string, names map[string]string) string {
	texts := textsOf(reply)
	// The longest first, since a name may hold a shorter one.
	order := slices.SortedFunc(maps.Keys(names), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	var changed []textPiece
	for _, pieces := range texts {
		changed = append(changed, renamePieces(pieces, order, names)...)
	}
	slices.SortFunc(changed, func(a, b textPiece) int { return a.start - b.start })
	var result strings.Builder
	done := 0
	for _, p := range changed {
		result.WriteString(reply[done:p.start])
		result.Write(quoted(p.text))
		done = p.end
	}
	return result.String() + reply[done:]
}

// textPiece is a JSON string, and its place in a reply.
type textPiece struct {
	text       string
	start, end int
}

// fieldTexts holds a reply's strings in order, by the field of which they are pieces.
type fieldTexts map[string][]textPiece

func textsOf(reply string) fieldTexts {
	texts := fieldTexts{}
	if gjson.Valid(reply) {
		document := strings.TrimSpace(reply)
		texts.add("", document, strings.Index(reply, document))
		return texts
	}
	start := 0
	for line := range strings.Lines(reply) {
		if event := eventOf(line); event != "" && !strings.HasPrefix(gjson.Get(event, "type").Str, "response.reasoning_summary") {
			texts.add("", event, start+strings.Index(line, event))
		}
		start += len(line)
	}
	return texts
}

// add walks the object or list raw, which begins at start. Parallel calls may be streamed
// in turns, so a field is told by the indexes on its way too.
func (t fieldTexts) add(field, raw string, start int) {
	container := gjson.Parse(raw)
	if container.IsObject() {
		field += "/" + container.Get("index").Raw + container.Get("output_index").Raw
	}
	container.ForEach(func(key, value gjson.Result) bool {
		at := start + value.Index
		switch {
		case isVerbatim(key.Str):
		case value.Type == gjson.String:
			t[field+key.Str] = append(t[field+key.Str], textPiece{value.Str, at, at + len(value.Raw)})
		case value.Type == gjson.JSON:
			t.add(field+key.Str, value.Raw, at)
		}
		return true
	})
}

// isVerbatim tells the fields that a server wants back as it gave them.
func isVerbatim(name string) bool {
	return slices.Contains([]string{
		"thinking", "signature", "encrypted_content", "summary", "reasoning_details", "extra_content",
	}, name)
}

// renamePieces returns the pieces that change. A new name goes whole where the old one began.
func renamePieces(pieces []textPiece, order []string, names map[string]string) (changed []textPiece) {
	var joined strings.Builder
	for _, p := range pieces {
		joined.WriteString(p.text)
	}
	whole := joined.String()
	order = slices.DeleteFunc(slices.Clone(order), func(name string) bool { return name == "" || !strings.Contains(whole, name) })
	if len(order) == 0 {
		return nil
	}
	at, end := 0, 0
	for _, p := range pieces {
		var text strings.Builder
		for end += len(p.text); at < end; {
			if i := slices.IndexFunc(order, func(name string) bool { return strings.HasPrefix(whole[at:], name) }); i >= 0 {
				text.WriteString(names[order[i]])
				at += len(order[i])
			} else {
				text.WriteByte(whole[at])
				at++
			}
		}
		if text.String() != p.text {
			changed = append(changed, textPiece{text.String(), p.start, p.end})
		}
	}
	return changed
}
