package fakenetbox

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
)

// fieldErrors is the body of a 400: NetBox's complaints, by field.
type fieldErrors map[string][]string

// customErrorPrefix marks the name of a custom field in fieldErrors.
const customErrorPrefix = "custom_fields."

// MarshalJSON nests the complaints about custom fields, each of which NetBox gives as bare text.
func (e fieldErrors) MarshalJSON() ([]byte, error) {
	fields, custom := map[string]json.RawMessage{}, map[string]string{}
	for field, problems := range e {
		if name, ok := strings.CutPrefix(field, customErrorPrefix); ok {
			custom[name] = problems[0]
		} else {
			fields[field] = json.RawMessage(marshal(problems))
		}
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

// form reads one object's part of a write into that object. Each method leaves its target alone if
// the body lacks the field, and notes a problem if NetBox would refuse the value.
type form struct {
	*store
	request *request
	kind    *kinds.Kind
	fields  map[string]gjson.Result
	// taken names the fields that have been read.
	taken    []string
	creating bool
	// before is a copy of an interface as it was.
	before port
	// logAlways is set for a write that NetBox logs even if the object ends as it was.
	logAlways bool
	problems  fieldErrors
}

// newForm drops the keys that the view hides: NetBox applies "?fields=" to a write's body too.
func newForm(r *request, kind *kinds.Kind, body gjson.Result, v view) *form {
	f := &form{store: &r.server.store, request: r, kind: kind, fields: map[string]gjson.Result{}}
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

func (f *form) failed() bool { return f.problems != nil }

func (f *form) has(field string) bool { return f.fields[field].Exists() }

// take returns a field, and notes that it has been read.
func (f *form) take(field string) gjson.Result {
	v := f.fields[field]
	if v.Exists() {
		f.taken = append(f.taken, field)
	}
	return v
}

// value returns a field that is present, and refuses null.
func (f *form) value(field string) (gjson.Result, bool) {
	v := f.take(field)
	if v.Exists() && v.Type == gjson.Null {
		f.fail(field, "This field may not be null.")
	}
	return v, v.Type != gjson.Null
}

// cleared reports whether the field is present and null.
func (f *form) cleared(field string) bool { return f.has(field) && f.take(field).Type == gjson.Null }

func (f *form) text(field string, maxLength int, into *string) {
	v, ok := f.value(field)
	if !ok {
		return
	}
	switch text := strings.TrimSpace(str(v)); {
	case v.Type != gjson.String && v.Type != gjson.Number:
		f.fail(field, "Not a valid string.")
	case maxLength > 0 && utf8.RuneCountInString(text) > maxLength:
		f.fail(field, "Ensure this field has no more than %d characters.", maxLength)
	default:
		*into = text
	}
}

func (f *form) requiredText(field string, maxLength int, into *string) {
	if v := f.take(field); v.Type == gjson.String && strings.TrimSpace(v.Str) == "" {
		f.fail(field, "This field may not be blank.")
		return
	}
	f.text(field, maxLength, into)
}

func (f *form) slug(into *string) {
	f.requiredText("slug", 100, into)
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	if f.has("slug") && strings.Trim(*into, allowed) != "" {
		f.fail("slug", `Enter a valid "slug" consisting of letters, numbers, underscores or hyphens.`)
	}
}

func (f *form) flag(field string, into *bool) {
	v, ok := f.value(field)
	if !ok {
		return
	}
	switch strings.ToLower(v.String()) {
	case "true", "t", "yes", "y", "on", "1":
		*into = true
	case "false", "f", "no", "n", "off", "0":
		*into = false
	default:
		f.fail(field, "Must be a valid boolean.")
	}
}

func (f *form) number(field string, low, high int, into *int) {
	v, ok := f.value(field)
	if !ok {
		return
	}
	switch n, ok := parseWhole(str(v)); {
	case !ok && field == "speed":
		f.fail(field, "A valid biginteger is required.")
	case !ok:
		f.fail(field, "A valid integer is required.")
	case n < low:
		f.fail(field, "Ensure this value is greater than or equal to %d.", low)
	case n > high:
		f.fail(field, "Ensure this value is less than or equal to %d.", high)
	default:
		*into = n
	}
}

// optionalNumber stores null as 0.
func (f *form) optionalNumber(field string, low, high int, into *int) {
	if f.cleared(field) {
		*into = 0
		return
	}
	f.number(field, low, high, into)
}

// choice takes null for "".
func (f *form) choice(field string, into *string) {
	v := f.take(field)
	if !v.Exists() {
		return
	}
	valid, mayBeBlank := f.kind.Field(field).Choices, f.kind.Field(field).Nullable
	switch blank := v.String() == ""; {
	case blank && !mayBeBlank:
		f.fail(field, "This field may not be blank.")
	case v.Type == gjson.JSON:
		f.fail(field, `Value must be passed directly (e.g. "foo": 123); do not use a dictionary or list.`)
	case !blank && valid.Label(v.Str) == "":
		f.fail(field, "%s is not a valid choice.", str(v))
	default:
		*into = v.Str
	}
}

// unique refuses the row if it clashes with another.
func unique[T object](f *form, rows table[T], row T, field, problem string, clashes func(other T) bool) {
	if slices.ContainsFunc(rows, func(other T) bool { return other != row && clashes(other) }) {
		f.problems.add(field, problem)
	}
}
