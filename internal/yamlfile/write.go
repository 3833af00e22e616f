package yamlfile

import (
	"strconv"
	"strings"
)

// Document writes the value as one YAML document that reads back the same, with
// no aliases. A mapping has a line for each key, and for each item of a list.
func (n Node) Document() []byte {
	out := []byte("---\n")
	if !n.IsMapping() {
		return append(n.value.appendFlow(out), '\n')
	}
	for _, e := range n.value.entries {
		out = append(e.key.appendFlow(out), ':')
		if e.value.kind != listKind || len(e.value.items) == 0 {
			out = append(e.value.appendFlow(append(out, ' ')), '\n')
			continue
		}
		for _, item := range e.value.items {
			out = item.appendFlow(append(out, "\n  - "...))
		}
		out = append(out, '\n')
	}
	return out
}

func (v *value) appendFlow(out []byte) []byte {
	switch v.kind {
	case listKind:
		out = append(out, '[')
		for i, item := range v.items {
			out = item.appendFlow(separated(out, i))
		}
		return append(out, ']')
	case mappingKind:
		out = append(out, '{')
		for i, e := range v.entries {
			out = e.value.appendFlow(append(e.key.appendFlow(separated(out, i)), ": "...))
		}
		return append(out, '}')
	case scalarKind:
		text := v.text
		if !v.quoted {
			text = strings.TrimSpace(text)
		}
		if isBareWord(text) {
			return append(out, text...)
		}
		// Go's escapes are all YAML's too.
		return strconv.AppendQuote(out, text)
	default:
		return append(out, "null"...)
	}
}

func separated(out []byte, index int) []byte {
	if index == 0 {
		return out
	}
	return append(out, ", "...)
}

func isBareWord(text string) bool {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_/"
	return text != "" && text[0] != '-' && strings.Trim(text, plain) == "" && !strings.EqualFold(text, "null")
}
