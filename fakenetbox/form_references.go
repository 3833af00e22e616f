package fakenetbox

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

func (f *form) readReference(c *column, to kinds.Path) {
	if f.cleared(c.Name) {
		f.setValid(c, world.Null)
	} else if found, problem := f.resolve(to, f.fields[c.Name]); problem != "" {
		f.problems.add(c.Name, problem)
	} else {
		f.set(c.Name, world.Number(found.ID))
	}
}

// resolve finds a related object by its ID, or by attributes that only it has.
func (f *form) resolve(kind kinds.Path, v gjson.Result) (found object, problem string) {
	if v.IsObject() {
		return f.resolveAttributes(kind, flatten("", v))
	}
	id, ok := toInt(v)
	if !ok {
		return found, "Related objects must be referenced by numeric ID or by dictionary of attributes. " +
			"Received an unrecognized value: " + str(v)
	}
	if found = f.get(kind, id); found.exists() {
		return found, ""
	}
	shown := strconv.Itoa(id)
	if typeName(v) == "int" {
		shown = v.Raw // it may not fit an int
	}
	return found, "Related object not found using the provided numeric ID: " + shown
}

// attribute is one condition of a nested lookup, with a path like "site__slug".
type attribute struct {
	path  string
	value gjson.Result
}

func flatten(prefix string, object gjson.Result) []attribute {
	var attributes []attribute
	for key, value := range object.ForEach {
		if value.IsObject() {
			attributes = append(attributes, flatten(prefix+key.Str+"__", value)...)
		} else {
			attributes = append(attributes, attribute{prefix + key.Str, value})
		}
	}
	return attributes
}

func (f *form) resolveAttributes(kind kinds.Path, wanted []attribute) (found object, problem string) {
	var matches []object
	if m := models[kind]; m != nil {
		for _, a := range wanted {
			if m.canLookUp(a.path) {
				continue
			}
			if isColumn(m.Kind, a.path) {
				f.request.lack("naming one of %s by %q", kind, a.path)
			}
			return found, fmt.Sprintf("Cannot resolve keyword '%s' into field.", a.path)
		}
		matches = slices.DeleteFunc(f.candidates(m, wanted), func(o object) bool {
			return slices.ContainsFunc(wanted, func(a attribute) bool { return !f.hasAttribute(o, a.path, a.value.String()) })
		})
	}
	if len(matches) == 1 {
		return matches[0], ""
	}
	problem = "Multiple objects match the provided attributes: "
	if len(matches) == 0 {
		problem = "Related object not found using the provided attributes: "
	}
	pairs := collect.Map(wanted, func(a attribute) string { return "'" + a.path + "': " + repr(a.value) })
	return found, problem + "{" + strings.Join(pairs, ", ") + "}"
}

// candidates holds every object that can have the attributes.
func (db *store) candidates(m *model, wanted []attribute) []object {
	for _, a := range wanted {
		switch c := m.named[a.path]; {
		case c == nil || a.value.String() == "":
		case a.path == "id":
			return db.objects(db.existing(m.Path, []int{int(a.value.Int())}))
		case c.Type == kinds.Text:
			return db.objects(db.having(m.Path, c.Name, world.Text(m.sought(c, a.value.String()))))
		case c.Type == kinds.Integer:
			return db.objects(db.having(m.Path, c.Name, world.Value(a.value.String())))
		}
	}
	return db.all(m.Path)
}

// sought is the text that a lookup compares. An address is the same however it is spelt.
func (m *model) sought(c *column, text string) string {
	if c.Name != m.nameField {
		return text
	}
	return world.Canonical(m.Path, c.Name, world.Text(text)).Plain()
}

// firstStep takes the first field off a lookup's path. The column is nil if there is no such field.
func (m *model) firstStep(path string) (c *column, rest string) {
	name, rest, _ := strings.Cut(path, "__")
	if name == "pk" {
		name = "id"
	}
	if c = m.named[name]; c != nil {
		return c, rest
	}
	if c = m.named[strings.TrimSuffix(name, "_id")]; c != nil && c.Type == kinds.Reference {
		return c, rest
	}
	return nil, ""
}

func (m *model) canLookUp(path string) bool {
	c, rest := m.firstStep(path)
	switch {
	case c == nil || c.ReadOnly && c.Name != "id":
		return false
	case rest == "":
		return isScalar(c.Type) || c.Type == kinds.Reference
	}
	return models[c.To] != nil && models[c.To].canLookUp(rest)
}

// hasAttribute takes a path that passes canLookUp. Null is "".
func (db *store) hasAttribute(o object, path, value string) bool {
	c, rest := o.model.firstStep(path)
	if rest == "" {
		return db.value(o, c).Plain() == o.model.sought(c, value)
	}
	related := db.related(o, c)
	return len(related) == 0 && value == "" || slices.ContainsFunc(related, func(other object) bool { return db.hasAttribute(other, rest, value) })
}

// isColumn reports whether a lookup's path starts with a field that NetBox stores, unlike "url" or "display".
func isColumn(kind *kinds.Kind, path string) bool {
	name, _, _ := strings.Cut(path, "__")
	field := kind.Field(strings.TrimSuffix(name, "_id"))
	return name == "id" || field != nil && (!field.ReadOnly || field.Type == kinds.Time)
}

// readIDs reads a list of references. NetBox goes through the keys of an object as if they were a list.
func (f *form) readIDs(c *column) {
	v, ok := f.given(c.Name)
	if !ok {
		return
	}
	if v.Type != gjson.JSON {
		f.fail(c.Name, "Expected a list of items but got type %q.", typeName(v))
		return
	}
	var ids []world.Value
	for key, item := range v.ForEach {
		if v.IsObject() {
			item = key
		}
		id, ok := toInt(item)
		if item.IsBool() || !ok && item.Type != gjson.Null {
			f.fail(c.Name, "Incorrect type. Expected pk value, received %s.", typeName(item))
			return
		}
		if !f.state.Exists(world.Ref{Kind: c.To, ID: id}) {
			f.fail(c.Name, `Invalid pk "%s" - object does not exist.`, str(item))
			return
		}
		ids = append(ids, world.Number(id))
	}
	f.set(c.Name, world.List(ids))
}
