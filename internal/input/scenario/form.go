package scenario

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
	"vlanbench/internal/support/suggest"
)

// form is how the objects of a kind are written in YAML. It follows from the table of kinds.
type form struct {
	*kinds.Kind
	// noun is the kind's word in messages, and lists holds the keys of its list in an inventory.
	noun  string
	lists []string
	// keys names the fields, and meaning says what each key sets.
	keys    []string
	meaning map[string]given
	// ownKey is the field of the Key that is no reference, and parent the required reference in it.
	ownKey, parent string
	// children are the kinds whose parent this one is. They may be listed inside it.
	children []*form
}

// given is one field as a file gives it.
type given struct {
	key   string
	field *kinds.Field
	// to is the kind that a reference names. It is nil for a literal and for a kind that is not known.
	to *form
	at yamlfile.Node
}

// shortKeys holds the other words for some fields.
var shortKeys = map[string]string{"tagged": world.FieldTagged, "untagged": world.FieldUntagged}

// drawOrder is the order in which these kinds get their IDs. Recordings replay on the IDs, so it is fixed.
var drawOrder = []kinds.Path{kinds.Sites, kinds.VLANGroups, kinds.VLANs, kinds.VirtualChassis, kinds.Devices, kinds.Interfaces}

// forms lists the kinds that can be written, in the order in which an inventory's lists are read.
var forms, formOf = newForms()

func newForms() (list []*form, byPath map[kinds.Path]*form) {
	byPath = map[kinds.Path]*form{}
	fixed := drawOrder
	for _, kind := range kinds.All() {
		if slices.Contains(drawOrder, kind.Path) {
			kind, fixed = kinds.Find(fixed[0]), fixed[1:]
		}
		if !kind.ReadOnly {
			byPath[kind.Path] = &form{Kind: kind, noun: kind.Noun, lists: []string{kind.Plural}, meaning: map[string]given{}}
			list = append(list, byPath[kind.Path])
		}
	}
	for _, f := range list {
		f.readTable(byPath)
	}
	groups := byPath[kinds.VLANGroups]
	groups.noun, groups.lists = "group", append(groups.lists, "groups")
	groups.addKey("site", groups.Field("scope_id"), byPath[kinds.Sites])
	return list, byPath
}

func (f *form) readTable(byPath map[kinds.Path]*form) {
	for _, name := range f.Key {
		switch field := f.Field(name); {
		case field.Type != kinds.Reference:
			f.ownKey = cmp.Or(f.ownKey, name)
		case field.Required:
			f.parent = name
			byPath[field.To].children = append(byPath[field.To].children, f)
		}
	}
	for i := range f.Fields {
		field := &f.Fields[i]
		if !field.ReadOnly && !f.isTypeField(field.Name) {
			f.addKey(keyOf(field), field, byPath[field.To])
		}
	}
	for _, short := range []string{"tagged", "untagged"} {
		if field := f.Field(shortKeys[short]); field != nil {
			f.addKey(short, field, byPath[field.To])
		}
	}
}

func (f *form) addKey(key string, field *kinds.Field, to *form) {
	if field.ByName() {
		to = nil
	}
	f.keys, f.meaning[key] = append(f.keys, key), given{key: key, field: field, to: to}
}

// keyOf is a field's name, but "scope" for the ID in a reference to one of several kinds.
func keyOf(field *kinds.Field) string {
	if field.TypeField != "" {
		return strings.TrimSuffix(field.Name, "_id")
	}
	return field.Name
}

// isTypeField reports whether a field holds the kind of a reference, and so is set along with that.
func (f *form) isTypeField(name string) bool {
	return slices.ContainsFunc(f.Fields, func(field kinds.Field) bool { return field.TypeField == name })
}

// identifies reports whether the field is part of the Key or the Scope.
func (f *form) identifies(field string) bool {
	return slices.Contains(f.Key, field) || slices.Contains(f.Scope, field)
}

// one reads like "a VLAN" or "an interface".
func (f *form) one() string {
	if strings.ContainsAny(f.noun[:1], "aeioAEIO") {
		return "an " + f.noun
	}
	return "a " + f.noun
}

// several reads like "devices".
func (f *form) several() string { return strings.ReplaceAll(f.Plural, "_", " ") }

// nestedLists holds the keys under which the kind may be listed inside its parent.
func (f *form) nestedLists() []string {
	return slices.Compact([]string{f.Plural, suggest.Fold(path.Base(string(f.Path)))})
}

// nameIsEnough reports whether naming an object is enough to create it. A VLAN group that is only
// named is more likely misspelt than global.
func (f *form) nameIsEnough() bool {
	if f.ownKey != "name" && f.Field("slug") == nil || f.Path == kinds.VLANGroups {
		return false
	}
	return !slices.ContainsFunc(f.Fields, func(field kinds.Field) bool { return field.Name != f.ownKey && f.needs(&field) })
}

// needs reports whether a new object must be given the field. One with Sides is known by those, and needs no key.
func (f *form) needs(field *kinds.Field) bool {
	return field.Name == f.ownKey && f.Sides == nil || field.Required && !field.ReadOnly && !hasDefault(f, field) && !f.isTypeField(field.Name)
}

// given lists the fields of a mapping, and passes over its other keys.
func (f *form) given(n yamlfile.Node) (fields []given) {
	if !n.IsMapping() {
		return nil
	}
	for _, entry := range n.Entries() {
		g, isField := f.meaning[suggest.Fold(entry.Key.Text())]
		if !isField {
			continue
		}
		g.at = n.Get(g.key)
		if i := slices.IndexFunc(fields, func(other given) bool { return other.field == g.field }); i >= 0 {
			g.at.Errorf("%q and %q are the same field; give one", fields[i].key, g.key)
			continue
		}
		if g.field.TypeField != "" && g.to == nil && g.at.Present() && !g.at.Has("ref") {
			if g.to, g.at = readKindAndObject(g.key, g.at); g.to == nil {
				continue
			}
		}
		fields = append(fields, g)
	}
	return fields
}

// readKindAndObject reads a reference to one of several kinds, as in {site: lab}.
func readKindAndObject(key string, at yamlfile.Node) (*form, yamlfile.Node) {
	if !at.IsMapping() || len(at.Entries()) != 1 {
		at.Errorf("%q takes one kind and its object, as in {site: lab}", key)
		return nil, at
	}
	entry := at.Entries()[0]
	if !entry.Value.Present() {
		at.Errorf("%q names a kind, and no object of it", key)
		return nil, at
	}
	return readKind(entry.Key), entry.Value
}

// readKind reads a kind's name, and gives nil for any other word.
func readKind(at yamlfile.Node) *form {
	known := collect.Map(forms, func(f *form) string { return f.Name })
	name, ok := suggest.Match(at.Text(), known)
	if !ok {
		yamlfile.Unknown(at, "kind", at.Text(), known)
		return nil
	}
	return formOf[kinds.Named(name).Path]
}
