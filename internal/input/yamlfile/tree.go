package yamlfile

import (
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"
	"gopkg.in/yaml.v3"

	"vlanbench/internal/support/suggest"
)

type kind uint8

const (
	nullKind kind = iota
	scalarKind
	listKind
	mappingKind
	// brokenKind stands for a value whose problem has been reported.
	brokenKind
)

// value is a YAML value with no aliases or merge keys left in it. Aliases share
// one value, so none is changed once built.
type value struct {
	file    string
	line    int
	kind    kind
	quoted  bool
	text    string
	items   []*value
	entries []entry
}

type entry struct{ key, value *value }

type anchored struct {
	value        *value
	size, height int
}

// builder turns the library's nodes into values, within the limits.
type builder struct {
	reader  *Reader
	file    string
	anchors map[*yaml.Node]anchored
	size    int
	deepest int
	stopped bool
}

func (b *builder) errorf(line int, format string, args ...any) {
	b.reader.add(Problem{File: b.file, Line: line, Text: fmt.Sprintf(format, args...)})
}

// grow accounts for size more values, down to depth.
func (b *builder) grow(line, size, depth int) {
	b.size += size
	b.deepest = max(b.deepest, depth)
	switch {
	case b.stopped:
	case depth > MaxDepth:
		b.stopped = true
		b.errorf(line, "%s", tooDeep())
	case b.size > MaxValues:
		b.stopped = true
		b.errorf(line, "with its aliases expanded, the file is over the limit of %d values", MaxValues)
	}
}

func (b *builder) build(n *yaml.Node, depth int) *value {
	if n.Kind == yaml.AliasNode {
		target, built := b.anchors[n.Alias]
		if !built {
			b.errorf(n.Line, "*%s is used inside its own anchor", n.Value)
			return &value{file: b.file, line: n.Line, kind: brokenKind}
		}
		b.grow(n.Line, target.size, depth+target.height)
		return target.value
	}
	sizeBefore, deepestBefore := b.size, b.deepest
	b.deepest = depth
	b.grow(n.Line, 1+len(n.Value)/bytesPerValue, depth)
	v := b.convert(n, depth)
	if n.Anchor != "" {
		b.anchors[n] = anchored{v, b.size - sizeBefore, b.deepest - depth}
	}
	b.deepest = max(b.deepest, deepestBefore)
	return v
}

func (b *builder) convert(n *yaml.Node, depth int) *value {
	v := &value{file: b.file, line: n.Line, kind: brokenKind}
	switch {
	case b.stopped:
	case !strings.HasPrefix(n.Tag, "!!") || n.Tag == "!!binary":
		b.errorf(n.Line, "YAML reads %s as a type; put text that begins with ! in quotes", Quote(n.Tag))
	case n.Kind == yaml.SequenceNode && n.Style == yaml.FlowStyle && splitsCurlyQuotes(n.Content):
		b.errorf(n.Line, "text in curly quotes is split at its comma, since YAML does not read them as quotes; use straight ones")
	case n.Kind == yaml.SequenceNode:
		v.kind = listKind
		for _, item := range n.Content {
			v.items = append(v.items, b.build(item, depth+1))
		}
	case n.Kind == yaml.MappingNode:
		v.kind, v.entries = mappingKind, b.entries(n, depth)
	case n.Tag == "!!null":
		v.kind = nullKind
	case n.Style == 0 && inCurlyQuotes(n.Value):
		b.errorf(n.Line, "%s is in curly quotes, which YAML reads as part of the text; use straight ones", Quote(n.Value))
	default:
		v.kind, v.text = scalarKind, norm.NFC.String(n.Value)
		v.quoted = n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0
	}
	return v
}

func inCurlyQuotes(text string) bool {
	return strings.HasPrefix(text, "“") && strings.HasSuffix(text, "”") ||
		strings.HasPrefix(text, "‘") && strings.HasSuffix(text, "’")
}

// splitsCurlyQuotes spots [“yes, do it”], in which one item opens a quote and a later one closes it.
func splitsCurlyQuotes(items []*yaml.Node) bool {
	opened := ""
	for _, item := range items {
		switch {
		case item.Style != 0:
		case opened != "" && inCurlyQuotes(opened+item.Value):
			return true
		case opensCurlyQuotes(item.Value) && !inCurlyQuotes(item.Value):
			opened = item.Value
		}
	}
	return false
}

func opensCurlyQuotes(text string) bool {
	return strings.HasPrefix(text, "“") || strings.HasPrefix(text, "‘")
}

func (b *builder) entries(n *yaml.Node, depth int) []entry {
	var own, merged []entry
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, v := b.build(n.Content[i], depth+1), b.build(n.Content[i+1], depth+1)
		switch {
		case key.kind == brokenKind:
		case n.Content[i].Tag == "!!merge":
			merged = append(merged, b.merged(v)...)
		case key.kind != scalarKind:
			b.errorf(key.line, "a key must be a word; put text that begins with { or [ in quotes")
		case strings.HasPrefix(key.text, noBreakSpace) && n.Style != yaml.FlowStyle:
			b.errorf(key.line, noBreakAdvice)
		case n.Style == yaml.FlowStyle && v.kind == nullKind && continuesNumbers(own, key):
			last := &own[len(own)-1]
			joined := *last.value
			joined.text += "," + key.text
			last.value = &joined
		default:
			own = append(own, entry{key, v})
		}
	}
	return withMerged(own, merged)
}

// continuesNumbers spots {tagged: 10,20-25}, where YAML takes 20-25 for a key.
func continuesNumbers(before []entry, key *value) bool {
	numeric := func(v *value) bool {
		return v.kind == scalarKind && !v.quoted && len(v.text) < 1<<15 && strings.Trim(v.text, "0123456789,-– ") == ""
	}
	return len(before) > 0 && numeric(key) && numeric(before[len(before)-1].value)
}

func (b *builder) merged(v *value) (entries []entry) {
	sources := []*value{v}
	if v.kind == listKind {
		sources = v.items
	}
	for _, source := range sources {
		if source.kind != mappingKind && source.kind != brokenKind {
			b.errorf(v.line, "<< merges mappings only")
		}
		entries = append(entries, source.entries...)
	}
	return entries
}

// withMerged adds each merged entry whose key is not there yet.
func withMerged(own, merged []entry) []entry {
	if len(merged) == 0 {
		return own
	}
	taken := map[string]bool{}
	for _, e := range own {
		taken[suggest.Fold(e.key.text)] = true
	}
	for _, e := range merged {
		if key := suggest.Fold(e.key.text); !taken[key] {
			taken[key] = true
			own = append(own, e)
		}
	}
	return own
}
