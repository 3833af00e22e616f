package fakenetbox

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
)

// complete treats the body as a POST's or a PUT's: it must hold the required fields, and a PUT empties
// some of those that it leaves out.
func (f *form) complete(v view) {
	for _, field := range f.kind.Fields {
		switch {
		case f.has(field.Name):
		case field.Required && (f.creating || v.shows(field.Name)):
			f.fail(field.Name, "This field is required.")
		case field.ResetByPUT && !f.creating && v.shows(field.Name):
			f.fields[field.Name] = gjson.Parse("null")
		}
	}
}

// rest reads the fields that the collection's own code has left. It stores those that all kinds share
// and those named as plain. Any other may only be sent as it always reads, as a PUT of a whole object does.
func (f *form) rest(row stored, plain []string) {
	r := row.base()
	for i := range f.kind.Fields {
		field := &f.kind.Fields[i]
		switch name := field.Name; {
		case name == "tags":
			f.readTags(r)
		case field.ReadOnly || !f.has(name) || slices.Contains(f.taken, name):
		case name == "description":
			f.text(name, field.Max, &r.description)
		case field.Type == kinds.CustomValues:
			f.readCustomValues(r)
		case slices.Contains(plain, name):
			r.plain = r.plain.with(name, f.scalar(field))
		case field.Type == kinds.Reference && kinds.Find(field.To) == nil && !slices.Contains(neverEmpty, field.To):
			readOptionalReference(f, name, nil, new(*entry))
		case !isInitial(field, f.fields[name]):
			f.request.lack("the field %q of %s", name, f.kind.Path)
		}
	}
}

func isInitial(field *kinds.Field, v gjson.Result) bool {
	initial := field.Initial()
	return compact(v) == initial || v.Raw == `""` && initial == "null"
}

func compact(v gjson.Result) string { return v.Get("@ugly").Raw }

// scalar validates a field that isScalar by the table of kinds, and returns it as JSON.
func (f *form) scalar(field *kinds.Field) string {
	if field.Nullable && f.cleared(field.Name) {
		return "null"
	}
	var text string
	switch {
	case field.Type == kinds.Integer:
		var n int
		f.number(field.Name, field.Min, cmp.Or(field.Max, math.MaxInt), &n)
		return strconv.Itoa(n)
	case field.Type == kinds.Boolean:
		var flag bool
		f.flag(field.Name, &flag)
		return strconv.FormatBool(flag)
	case field.Type == kinds.Choice:
		f.choice(field.Name, &text)
	case field.Required:
		f.requiredText(field.Name, field.Max, &text)
	default:
		f.text(field.Name, field.Max, &text)
	}
	return marshal(text)
}
