package yamlfile

import (
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// lineWidth is the most that a list or mapping may take up on one line.
const lineWidth = 100

// TextNode is text for the YAML library to write, in a form that a Reader reads back. The library
// adds the quotes that YAML needs, but would leave curly ones bare, which a Reader refuses.
func TextNode(text string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if opensCurlyQuotes(text) {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

// Document writes the value as one YAML document that reads back the same, with
// no aliases.
func (n Node) Document() []byte {
	return append(n.value.appendLines([]byte("---\n"), ""), '\n')
}

// appendLines gives each item or key a line, the first where out ends.
func (v *value) appendLines(out []byte, indent string) []byte {
	if len(v.items)+len(v.entries) == 0 {
		return v.appendFlow(out)
	}
	for i, item := range v.items {
		if i > 0 {
			out = append(append(out, '\n'), indent...)
		}
		out = item.appendValue(append(out, '-'), " ", indent+"  ")
	}
	for i, e := range v.entries {
		if i > 0 {
			out = append(append(out, '\n'), indent...)
		}
		out = e.value.appendValue(append(e.key.appendFlow(out), ':'), "\n"+indent+"  ", indent+"  ")
	}
	return out
}

// appendValue writes on the same line what fits there, and the rest after lead.
func (v *value) appendValue(out []byte, lead, indent string) []byte {
	if v.kind == scalarKind || v.room(lineWidth) >= 0 {
		return v.appendFlow(append(out, ' '))
	}
	return v.appendLines(append(out, lead...), indent)
}

// room is about what is left of width after the value, or below zero.
func (v *value) room(width int) int {
	width -= len(v.text) + len(", ")
	for i := 0; i < len(v.items) && width >= 0; i++ {
		width = v.items[i].room(width)
	}
	for i := 0; i < len(v.entries) && width >= 0; i++ {
		width = v.entries[i].value.room(v.entries[i].key.room(width))
	}
	return width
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
		if isBareWord(text) && (!v.quoted || !isNumberOrFlag(text)) {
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

// isNumberOrFlag reports whether only quotes make the word text.
func isNumberOrFlag(word string) bool {
	_, err := strconv.Atoi(word)
	return err == nil || strings.EqualFold(word, "true") || strings.EqualFold(word, "false")
}
