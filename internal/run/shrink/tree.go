package shrink

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/support/suggest"
)

// node is a value of a scenario's YAML. A copy keeps its Line, which tells where it came from.
type node = yaml.Node

// A cut is the list items and mapping values that are removed together.
type cut []*node

// parse reads text that a scenario has been loaded from, so it holds one document.
func parse(text []byte) (*node, error) {
	var document node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, err
	}
	return document.Content[0], nil
}

// without is a deep copy of n that lacks the cuts.
func without(n *node, cuts ...cut) *node {
	gone := map[*node]bool{}
	for _, c := range cuts {
		for _, part := range c {
			gone[part] = true
		}
	}
	return copyWithout(n, gone)
}

func copyWithout(n *node, gone map[*node]bool) *node {
	copied := *n
	copied.Content = nil
	for i, child := range n.Content {
		isKey := n.Kind == yaml.MappingNode && i%2 == 0
		if !gone[child] && (!isKey || !gone[n.Content[i+1]]) {
			copied.Content = append(copied.Content, copyWithout(child, gone))
		}
	}
	return &copied
}

type entry struct {
	// key is folded, as the loader folds it.
	key   string
	value *node
}

func entries(n *node) (all []entry) {
	for i := 0; n != nil && n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		all = append(all, entry{suggest.Fold(n.Content[i].Value), n.Content[i+1]})
	}
	return all
}

func indexOf(n *node, key string) int {
	return slices.IndexFunc(entries(n), func(e entry) bool { return e.key == key })
}

// get is nil where n is no mapping, or lacks the key.
func get(n *node, key string) *node {
	if i := indexOf(n, key); i >= 0 {
		return n.Content[2*i+1]
	}
	return nil
}

func textOf(n *node, key string) string {
	if value := get(n, key); value != nil {
		return value.Value
	}
	return ""
}

func set(n *node, key string, value *node) {
	if i := indexOf(n, key); i >= 0 {
		n.Content[2*i+1] = value
	} else {
		n.Content = append(n.Content, word(key), value)
	}
}

func unset(n *node, key string) {
	if i := indexOf(n, key); i >= 0 {
		n.Content = slices.Delete(n.Content, 2*i, 2*i+2)
	}
}

// items takes any value but a list for a list of one, as the loader does.
func items(n *node) []*node {
	switch {
	case n == nil || n.Tag == "!!null":
		return nil
	case n.Kind == yaml.SequenceNode:
		return n.Content
	}
	return []*node{n}
}

// members is nil for anything but a list.
func members(n *node) []*node {
	if n == nil || n.Kind != yaml.SequenceNode {
		return nil
	}
	return n.Content
}

func walk(n *node, visit func(*node)) {
	if n == nil {
		return
	}
	visit(n)
	for _, child := range n.Content {
		walk(child, visit)
	}
}

func word(text string) *node { return yamlfile.TextNode(text) }

// verbatim is text whose spaces the loader keeps.
func verbatim(text string) *node {
	n := word(text)
	n.Style = yaml.DoubleQuotedStyle
	return n
}

func number(n int) *node { return &node{Kind: yaml.ScalarNode, Tag: "!!int", Value: strconv.Itoa(n)} }

func list(items ...*node) *node { return &node{Kind: yaml.SequenceNode, Content: items} }

func mapping(entries ...entry) *node {
	n := &node{Kind: yaml.MappingNode}
	for _, e := range entries {
		set(n, e.key, e.value)
	}
	return n
}

// layers lists an inventory and those that it extends, the lowest first.
func layers(doc *node) (all []*node) {
	for layer := get(doc, "inventory"); layer != nil && layer.Kind == yaml.MappingNode; layer = get(layer, "extends") {
		all = slices.Insert(all, 0, layer)
	}
	return all
}

// isChildList reports whether a key of an object lists other objects, as a device's does its ports.
func isChildList(key string) bool { return strings.HasSuffix(key, "interfaces") }

// objectsIn lists all that a scenario's inventory lists.
func objectsIn(doc *node) (objects []*node) {
	for _, layer := range layers(doc) {
		for _, e := range entries(layer) {
			for _, object := range members(e.value) {
				objects = append(objects, object)
				for _, field := range entries(object) {
					if isChildList(field.key) {
						objects = append(objects, members(field.value)...)
					}
				}
			}
		}
	}
	return objects
}

// render writes a scenario as the built-in ones are written. Each object, step and fault begins a
// line of its own, by which it is known once the text has been read again.
func render(doc *node) ([]byte, error) {
	walk(doc, plain)
	doc.Style = 0
	for _, layer := range layers(doc) {
		layer.Style = 0
		for _, e := range entries(layer) {
			if e.key != "extends" {
				listObjects(layer, e)
			}
		}
	}
	for _, key := range []string{"steps", "faults", "end"} {
		if listed := items(get(doc, key)); len(listed) == 0 {
			unset(doc, key)
		} else if listed[0].Kind != yaml.ScalarNode {
			set(doc, key, list(listed...))
		}
	}
	for _, step := range items(get(doc, "steps")) {
		if means := get(step, "means"); means == nil || means.Kind != yaml.ScalarNode {
			step.Style = 0
		}
		if parts := members(get(step, "means")); len(parts) == 1 {
			set(step, "means", parts[0])
		} else if len(parts) > 1 {
			set(step, "means", list(parts...))
		}
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(doc); err != nil {
		return nil, err
	}
	err := encoder.Close()
	return text.Bytes(), err
}

// plain puts a value on one line, without the quotes that change nothing. The encoder adds those that YAML needs.
func plain(n *node) {
	startsPlainly := n.Value != "" && n.Value[0] < unicode.MaxASCII
	switch {
	case n.Kind != yaml.ScalarNode:
		n.Style = yaml.FlowStyle
	case strings.ContainsFunc(n.Value, unicode.IsControl):
		n.Style = yaml.DoubleQuotedStyle
	case startsPlainly && n.Value == strings.TrimSpace(n.Value):
		n.Style = 0
	}
}

// listObjects gives each object of a list a line, and removes a list that has none.
func listObjects(owner *node, e entry) {
	objects := items(e.value)
	if len(objects) == 0 {
		unset(owner, e.key)
		return
	}
	set(owner, e.key, list(objects...))
	for _, object := range objects {
		for _, field := range entries(object) {
			if !isChildList(field.key) {
				continue
			}
			if listObjects(object, field); get(object, field.key) != nil {
				object.Style = 0
			}
		}
	}
}
