package importer

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

const heading = `Written by bench import. A scenario uses it with "inventory: PATH".`

// writer turns objects into an inventory's YAML.
type writer struct {
	*world.State
	// namesakes counts the objects that have each key, and VLANs by their names too.
	namesakes map[name]int
	children  map[world.Ref][]world.Entry
}

// name is a field's value in lower case.
type name struct {
	kind         kinds.Path
	field, value string
}

func nameOf(e world.Entry, field string) name {
	return name{e.Kind, field, strings.ToLower(e.Object.Get(e.Kind, field).Plain())}
}

// parentField is the reference in a kind's Key, or "". An object that has one is listed inside its parent.
func parentField(kind kinds.Path) string {
	if key := kinds.Find(kind).Key; len(key) > 1 {
		return key[0]
	}
	return ""
}

// render writes each kind as a list with one line for each object.
func render(state *world.State) ([]byte, error) {
	w := &writer{State: state, namesakes: map[name]int{}, children: map[world.Ref][]world.Entry{}}
	var listed []world.Entry
	for _, e := range state.Entries() {
		w.namesakes[nameOf(e, ownKey(e.Kind))]++
		if e.Kind == kinds.VLANs {
			w.namesakes[nameOf(e, "name")]++
		}
		if field := parentField(e.Kind); field != "" {
			parent := state.Follow(e.Ref, field)
			w.children[parent] = append(w.children[parent], e)
		} else {
			listed = append(listed, e)
		}
	}
	document := &yaml.Node{Kind: yaml.MappingNode, HeadComment: heading}
	w.addLists(document, listed)
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(document); err != nil {
		return nil, err
	}
	err := encoder.Close()
	return text.Bytes(), err
}

// addLists takes entries that are sorted by kind.
func (w *writer) addLists(to *yaml.Node, entries []world.Entry) {
	var list *yaml.Node
	for i, e := range entries {
		if i == 0 || e.Kind != entries[i-1].Kind {
			list = &yaml.Node{Kind: yaml.SequenceNode}
			put(to, kinds.Find(e.Kind).Plural, list)
		}
		list.Content = append(list.Content, w.object(e))
	}
}

func (w *writer) object(e world.Entry) *yaml.Node {
	kind, node := kinds.Find(e.Kind), mapping()
	if keyOf(e) != "" {
		put(node, ownKey(e.Kind), w.key(e))
	}
	for i := range kind.Fields {
		if field := &kind.Fields[i]; e.Object[field.Name] != "" && !isImplied(e, field) {
			put(node, keyOfField(field), w.field(e, field))
		}
	}
	custom := mapping()
	for _, field := range slices.Sorted(maps.Keys(e.Object)) {
		if short, isCustom := strings.CutPrefix(field, world.CustomPrefix); isCustom {
			put(custom, short, literal(e.Object[field]))
		}
	}
	if custom.Content != nil {
		put(node, "custom_fields", custom)
	}
	if w.keepsID(e) {
		put(node, "id", literal(world.Number(e.ID)))
	}
	if children := w.children[e.Ref]; children != nil {
		node.Style = 0
		w.addLists(node, children)
	}
	return node
}

func (w *writer) key(e world.Entry) *yaml.Node { return literal(e.Object[ownKey(e.Kind)]) }

// isImplied reports whether the rest of the file says what the field holds.
func isImplied(e world.Entry, field *kinds.Field) bool {
	value := e.Object[field.Name].Plain()
	return slices.Contains(kinds.Find(e.Kind).Key, field.Name) || field.Type == kinds.ObjectType ||
		field.Name == "slug" && value == world.Slug(keyOf(e)) ||
		e.Kind == kinds.Interfaces && field.Name == "type" && value == world.DefaultPortType
}

// keyOfField is a field's name, but "scope" for the ID in a reference to one of several kinds.
func keyOfField(field *kinds.Field) string {
	if field.TypeField != "" {
		return strings.TrimSuffix(field.Name, "_id")
	}
	return field.Name
}

func (w *writer) field(e world.Entry, field *kinds.Field) *yaml.Node {
	if !isReference(field) {
		return literal(e.Object[field.Name])
	}
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, to := range w.Referents(e.Ref, field.Name) {
		member := w.reference(to)
		if field.To == "" {
			member = put(mapping(), kinds.Find(to.Kind).Name, member)
		}
		list.Content = append(list.Content, member)
	}
	if field.IsList() {
		return list
	}
	return list.Content[0]
}

// reference names an object by its key or, where that does not settle it, by its ID.
func (w *writer) reference(to world.Ref) *yaml.Node {
	e := world.Entry{Ref: to, Object: w.Object(to)}
	switch parent := parentField(to.Kind); {
	case parent != "":
		return put(put(mapping(), parent, w.reference(w.Follow(to, parent))), ownKey(to.Kind), w.key(e))
	case w.isAmbiguous(e):
		return put(mapping(), "id", literal(world.Number(to.ID)))
	}
	return w.key(e)
}

func (w *writer) isAmbiguous(e world.Entry) bool {
	return parentField(e.Kind) == "" && (keyOf(e) == "" || w.namesakes[nameOf(e, ownKey(e.Kind))] > 1)
}

// keepsID is true where only the ID tells an object from another, and where it is another VLAN's VID, so
// that a mix-up lands where it would in the user's own NetBox. Other objects get new IDs in each repeat.
func (w *writer) keepsID(e world.Entry) bool {
	if e.Kind != kinds.VLANs {
		return w.isAmbiguous(e) && (w.children[e.Ref] != nil || w.Referrers(e.Ref) != nil)
	}
	id := string(world.Number(e.ID))
	return w.isAmbiguous(e) || w.namesakes[nameOf(e, "name")] > 1 || id != keyOf(e) && w.namesakes[name{e.Kind, "vid", id}] > 0
}

func mapping() *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle} }

// put adds a key to a mapping, and returns that.
func put(to *yaml.Node, key string, value *yaml.Node) *yaml.Node {
	to.Content = append(to.Content, yamlfile.TextNode(key), value)
	return to
}

// literal takes a scalar, or a list of literals.
func literal(value world.Value) *yaml.Node {
	if !value.IsList() {
		parsed := gjson.Parse(string(value))
		if tag := yamlTag(parsed); tag != textTag {
			return &yaml.Node{Kind: yaml.ScalarNode, Tag: tag, Value: parsed.Raw}
		}
		return yamlfile.TextNode(parsed.Str)
	}
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, member := range value.Members() {
		list.Content = append(list.Content, literal(member))
	}
	return list
}

const (
	textTag  = "!!str"
	floatTag = "!!float"
)

func yamlTag(scalar gjson.Result) string {
	switch {
	case scalar.IsBool():
		return "!!bool"
	case scalar.Type != gjson.Number:
		return textTag
	case strings.ContainsAny(scalar.Raw, ".eE"):
		return floatTag
	}
	return "!!int"
}
