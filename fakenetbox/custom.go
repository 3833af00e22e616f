package fakenetbox

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

// dataTypes maps the types of custom field that the fake has to their "data_type".
var dataTypes = map[string]string{"text": "string", "longtext": "string", "integer": "integer", "boolean": "boolean", "json": "object"}

func dataType(definition object) string { return dataTypes[cmp.Or(definition.text("type"), "text")] }

func (o object) isFieldOf(objectType string) bool {
	return slices.Contains(o.fields["object_types"].Members(), world.Text(objectType))
}

// customField returns none unless the kind has the field.
func (db *store) customField(m *model, name string) object {
	if definition := db.get(kinds.CustomFields, db.state.CustomField(name).ID); definition.isFieldOf(m.ObjectType) {
		return definition
	}
	return object{}
}

// defineCustomField makes sure that the kind has the field. The first value that is not null gives it its type.
func (s *Server) defineCustomField(m *model, name string, value world.Value, now time.Time) {
	ref := s.state.CustomField(name)
	n := s.note(ref)
	if ref.ID == 0 {
		ref = s.imply(kinds.CustomFields, world.Object{"name": world.Text(name)}, now)
		n = s.note(ref)
		n.untyped = true
	}
	var deltas []world.Delta
	if definition := s.get(ref.Kind, ref.ID); !definition.isFieldOf(m.ObjectType) {
		on := append(definition.fields["object_types"].Members(), world.Text(m.ObjectType))
		deltas = append(deltas, world.Delta{Ref: ref, Op: world.OpSet, Field: "object_types", Value: world.List(on)})
	}
	if n.untyped && value != world.Null {
		types := map[string]string{"str": "text", "int": "integer", "bool": "boolean"}
		fieldType := cmp.Or(types[typeName(gjson.Parse(string(value)))], "json")
		deltas = append(deltas, world.Delta{Ref: ref, Op: world.OpSet, Field: "type", Value: world.Text(fieldType)})
		n.untyped = false
	}
	s.notes[ref], s.state = n, s.state.With(deltas)
}

// readCustomValues changes only the custom fields that were sent.
func (f *form) readCustomValues() {
	sent, ok := f.given("custom_fields")
	if !ok {
		return
	}
	if !sent.IsObject() {
		f.fail("custom_fields", "Invalid data format. Custom field data must be passed as a dictionary mapping field names to their values.")
		return
	}
	for name, value := range sent.ForEach {
		if s := f.request.server; s.options.OpenExtras {
			s.defineCustomField(f.target.model, name.Str, world.Compact(value), s.stamp())
		}
		if !f.customField(f.target.model, name.Str).exists() {
			f.problems.add(world.CustomPrefix+name.Str, "Custom field '"+name.Str+"' does not exist for this object type.")
		}
		f.set(world.CustomPrefix+name.Str, world.Compact(value))
	}
}

// writeCustomValues writes every custom field of the object's kind, set or not.
func writeCustomValues(e *encoder, _ *column, o object) {
	if e.customOf != o.model {
		definitions := slices.DeleteFunc(e.all(kinds.CustomFields), func(d object) bool { return !d.isFieldOf(o.model.ObjectType) })
		e.customOf, e.customNames = o.model, collect.Map(e.inOrder(definitions), func(d object) string { return d.text("name") })
	}
	e.raw(customObject(o, e.customNames))
}

// customSnapshot holds the custom fields that were ever set.
func (db *store) customSnapshot(o object) string {
	var names []string
	for field := range o.fields {
		if name, ok := strings.CutPrefix(field, world.CustomPrefix); ok {
			names = append(names, name)
		}
	}
	for _, field := range db.notes[o.Ref].nulled {
		if name, ok := strings.CutPrefix(field, world.CustomPrefix); ok && db.state.CustomField(name).ID != 0 {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, inJSONBOrder)
	return customObject(o, slices.Compact(names))
}

func customObject(o object, names []string) string {
	pairs := collect.Map(names, func(name string) string {
		return string(world.Text(name) + ":" + cmp.Or(o.fields[world.CustomPrefix+name], world.Null))
	})
	return "{" + strings.Join(pairs, ",") + "}"
}

// customFilter is "cf_NAME". It returns none if there is no such field.
func customFilter(definition object) filter {
	if !definition.exists() {
		return nil
	}
	name := definition.text("name")
	value := func(o object) gjson.Result { return gjson.Parse(string(o.fields[world.CustomPrefix+name])) }
	isNull := func(o object) bool { return value(o).Type == gjson.Null }
	return func(c condition) (func(object) bool, string) {
		switch dataType := dataType(definition); {
		case c.lookup != "" || dataType == "object" || slices.Contains(c.values, "null"):
			c.request.lack("this use of the filter \"cf_%s\"", name)
			return nil, ""
		case dataType == "integer":
			return nullableFilter(func(o object) int { return int(value(o).Int()) }, isNull)(c)
		case dataType == "boolean":
			if test := flagTest(c, func(o object) bool { return value(o).Bool() }); test != nil {
				return func(o object) bool { return !isNull(o) && test(o) }, ""
			}
			return nil, ""
		}
		c.lookup = "ic" // a text field's filter is loose by default
		return textFilter(func(o object) string { return value(o).Str })(c)
	}
}
