package fakenetbox

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// fieldErrors is the body of a 400: NetBox's complaints, by field.
type fieldErrors map[string][]string

// within joins the parts of a key of fieldErrors that is about a part of a field, as in "a_terminations/0/object_id".
const within = "/"

// MarshalJSON nests the complaints about parts of fields, and those about custom fields, each of which NetBox gives as bare text.
func (e fieldErrors) MarshalJSON() ([]byte, error) {
	fields, custom := map[string]json.RawMessage{}, map[string]string{}
	nested := map[string]fieldErrors{}
	for field, problems := range e {
		if name, ok := strings.CutPrefix(field, world.CustomPrefix); ok {
			custom[name] = problems[0]
		} else if outer, part, ok := strings.Cut(field, within); ok {
			if nested[outer] == nil {
				nested[outer] = fieldErrors{}
			}
			nested[outer][part] = problems
		} else {
			fields[field] = json.RawMessage(marshal(problems))
		}
	}
	for field, parts := range nested {
		fields[field] = json.RawMessage(marshal(parts))
	}
	if len(custom) > 0 {
		fields["custom_fields"] = json.RawMessage(marshal(custom))
	}
	return []byte(marshal(fields)), nil
}

func (e *fieldErrors) add(field, problem string) {
	if *e == nil {
		*e = fieldErrors{}
	}
	(*e)[field] = append((*e)[field], problem)
}

// form reads one object's part of a write into deltas, and notes each value that NetBox would refuse.
type form struct {
	*store
	request *request
	// target is the object as it was. A new one has no fields, and no ID yet.
	target   object
	creating bool
	fields   map[string]gjson.Result
	asked    []world.Delta
	problems fieldErrors
}

// newForm drops the keys that the view hides: NetBox applies "?fields=" to a write's body too.
func newForm(r *request, target object, body gjson.Result, v view) *form {
	f := &form{store: &r.server.store, request: r, target: target, creating: target.ID == 0, fields: map[string]gjson.Result{}}
	for key, value := range body.ForEach {
		if v.shows(key.Str) {
			f.fields[key.Str] = value
		}
	}
	return f
}

func (f *form) fail(field, format string, args ...any) {
	f.problems.add(field, fmt.Sprintf(format, args...))
}

func (f *form) has(field string) bool { return f.fields[field].Exists() }

// given returns a field that is present, and refuses null.
func (f *form) given(field string) (gjson.Result, bool) {
	if f.cleared(field) {
		f.fail(field, "This field may not be null.")
	}
	return f.fields[field], f.fields[field].Type != gjson.Null
}

// cleared reports whether the field is present and null.
func (f *form) cleared(field string) bool { return f.has(field) && f.fields[field].Type == gjson.Null }

func (f *form) set(field string, value world.Value) {
	f.asked = append(f.asked, world.Delta{Op: world.OpSet, Field: field, Value: value})
}

// setValid is set for a value that NetBox may refuse.
func (f *form) setValid(c *column, value world.Value) {
	if problem := f.state.CheckValue(f.target.Ref, c.Field, value); problem != "" {
		f.problems.add(c.Name, problem)
	} else {
		f.set(c.Name, value)
	}
}

// result is the value that a field is to have.
func (f *form) result(field string) world.Value {
	if i := slices.IndexFunc(f.asked, func(d world.Delta) bool { return d.Field == field }); i >= 0 {
		return f.asked[i].Value
	}
	return f.target.fields.Get(f.target.Kind, field)
}

// complete treats the body as a POST's or a PUT's: it must hold the required fields, and a PUT empties
// some of those that it leaves out.
func (f *form) complete(v view) {
	for _, c := range f.target.model.columns {
		switch {
		case f.has(c.Name):
		case c.Required && (f.creating || v.shows(c.Name)):
			f.fail(c.Name, "This field is required.")
		case c.ResetByPUT && !f.creating && v.shows(c.Name):
			f.fields[c.Name] = gjson.Parse("null")
		}
	}
}

// read goes through the fields in NetBox's order.
func (f *form) read() {
	m := f.target.model
	for _, c := range m.columns {
		switch {
		case c.ByName():
			f.readTags()
		case c.ReadOnly || !f.has(c.Name):
		case m.readers[c.Name] != nil:
			m.readers[c.Name](f, c)
		case slices.Contains(m.lacks, c.Name):
			f.requireInitial(c)
		default:
			f.readByType(c)
		}
	}
	if m.read != nil {
		m.read(f)
	}
}

func (f *form) readByType(c *column) {
	switch v := f.fields[c.Name]; {
	case c.Type == kinds.CustomValues:
		f.readCustomValues()
	case c.Type == kinds.Reference && !slices.Contains(neverEmpty, c.To):
		f.readReference(c, c.To)
	case c.Type == kinds.References && models[c.To] != nil:
		f.readIDs(c)
	case c.Type == kinds.AnyReferences:
		f.readAnyReferences(c)
	case !isScalar(c.Type) && c.Type != kinds.ObjectType:
		f.requireInitial(c)
	case v.Type == gjson.Null, c.Type == kinds.Choice && v.String() == "":
		f.setValid(c, world.Null)
	case c.Type == kinds.ObjectType:
		if f.isObjectType(c.Name, v) {
			f.set(c.Name, world.Text(v.Str))
		}
	default:
		if value, problem := coerce(c, v); problem != "" {
			f.problems.add(c.Name, problem)
		} else {
			f.setValid(c, value)
		}
	}
}

// requireInitial lets a field that the fake lacks be sent only as it always reads, as a PUT of a whole object does.
func (f *form) requireInitial(c *column) {
	if v := f.fields[c.Name]; world.Compact(v) != c.initial && (v.Raw != `""` || c.initial != world.Null) {
		f.request.lack("the field %q of %s", c.Name, f.target.Kind)
	}
}

// isObjectType refuses a type that is not modelled. One like "ipam.prefix" may be NetBox's, but one
// like "interface" cannot be.
func (f *form) isObjectType(field string, v gjson.Result) bool {
	if kinds.OfType(v.Str) != nil {
		return true
	}
	if strings.Count(str(v), ".") == 1 {
		f.request.lack("the object type %q in %s", str(v), f.target.Kind)
	}
	f.fail(field, "Invalid value. Specify a content type as '<app_label>.<model_name>'.")
	return false
}

// coerce reads a value for a field that isScalar as loosely as NetBox does.
func coerce(c *column, v gjson.Result) (value world.Value, problem string) {
	switch c.Type {
	case kinds.Integer:
		if n, ok := parseWhole(str(v)); ok {
			return world.Number(n), ""
		}
		if c.Name == "speed" {
			return "", "A valid biginteger is required."
		}
		return "", "A valid integer is required."
	case kinds.Boolean:
		switch strings.ToLower(v.String()) {
		case "true", "t", "yes", "y", "on", "1":
			return "true", ""
		case "false", "f", "no", "n", "off", "0":
			return "false", ""
		}
		return "", "Must be a valid boolean."
	case kinds.Choice:
		if v.Type == gjson.JSON {
			return "", `Value must be passed directly (e.g. "foo": 123); do not use a dictionary or list.`
		}
		return world.Text(str(v)), ""
	default:
		if v.Type != gjson.String && v.Type != gjson.Number {
			return "", "Not a valid string."
		}
		return world.Text(strings.TrimSpace(str(v))), ""
	}
}
