package fakenetbox

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// fieldErrors is the body of a 400: NetBox's complaints, by field.
type fieldErrors map[string][]string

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
	fields   map[string]gjson.Result
	creating bool
	// logAlways is set for a write that NetBox logs even if the object ends as it was.
	logAlways bool
	problems  fieldErrors
}

// newForm drops the keys that the view hides: NetBox applies "?fields=" to a write's body too.
func newForm(db *store, body gjson.Result, v view, creating bool) *form {
	f := &form{store: db, fields: map[string]gjson.Result{}, creating: creating}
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

// require names the fields that a new object must have.
func (f *form) require(fields ...string) {
	for _, field := range fields {
		if f.creating && !f.has(field) {
			f.fail(field, "This field is required.")
		}
	}
}

// value returns a field that is present, and refuses null.
func (f *form) value(field string) (gjson.Result, bool) {
	v := f.fields[field]
	if v.Exists() && v.Type == gjson.Null {
		f.fail(field, "This field may not be null.")
	}
	return v, v.Type != gjson.Null
}

// cleared reports whether the field is present and null.
func (f *form) cleared(field string) bool { return f.has(field) && f.fields[field].Type == gjson.Null }

func (f *form) text(field string, maxLength int, into *string) {
	v, ok := f.value(field)
	if !ok {
		return
	}
	switch text := strings.TrimSpace(str(v)); {
	case v.Type != gjson.String && v.Type != gjson.Number:
		f.fail(field, "Not a valid string.")
	case utf8.RuneCountInString(text) > maxLength:
		f.fail(field, "Ensure this field has no more than %d characters.", maxLength)
	default:
		*into = text
	}
}

func (f *form) requiredText(field string, maxLength int, into *string) {
	if v := f.fields[field]; v.Type == gjson.String && strings.TrimSpace(v.Str) == "" {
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
func (f *form) choice(field string, valid choices, mayBeBlank bool, into *string) {
	v := f.fields[field]
	switch blank := v.String() == ""; {
	case !v.Exists():
	case blank && !mayBeBlank:
		f.fail(field, "This field may not be blank.")
	case v.Type == gjson.JSON:
		f.fail(field, `Value must be passed directly (e.g. "foo": 123); do not use a dictionary or list.`)
	case !blank && valid.label(v.Str) == "":
		f.fail(field, "%s is not a valid choice.", str(v))
	default:
		*into = v.Str
	}
}

func readReference[T object](f *form, field string, rows table[T], into *T) {
	v, ok := f.value(field)
	if !ok {
		return
	}
	if row, problem := resolve(rows, v); problem != "" {
		f.problems.add(field, problem)
	} else {
		*into = row
	}
}

func readOptionalReference[T object](f *form, field string, rows table[T], into *T) {
	if f.cleared(field) {
		var none T
		*into = none
		return
	}
	readReference(f, field, rows, into)
}

// noSuch refuses a reference to any of the kinds of object that the fake never holds.
func (f *form) noSuch(fields ...string) {
	for _, field := range fields {
		readOptionalReference(f, field, nil, new(*entry))
	}
}

// resolve finds a related object by its ID, or by attributes that only it has.
func resolve[T object](rows table[T], v gjson.Result) (row T, problem string) {
	if v.IsObject() {
		return resolveAttributes(rows, flatten("", v))
	}
	id, ok := toInt(v)
	if !ok {
		return row, "Related objects must be referenced by numeric ID or by dictionary of attributes. " +
			"Received an unrecognized value: " + str(v)
	}
	if row, ok = rows.find(id); ok {
		return row, ""
	}
	shown := strconv.Itoa(id)
	if typeName(v) == "int" {
		shown = v.Raw // it may not fit an int
	}
	return row, "Related object not found using the provided numeric ID: " + shown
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

func resolveAttributes[T object](rows table[T], wanted []attribute) (row T, problem string) {
	var matches []T
	for _, candidate := range rows {
		match := true
		for _, a := range wanted {
			has, known := candidate.has(a.path, a.value.String())
			if !known {
				return row, fmt.Sprintf("Cannot resolve keyword '%s' into field.", a.path)
			}
			match = match && has
		}
		if match {
			matches = append(matches, candidate)
		}
	}
	if len(matches) == 1 {
		return matches[0], ""
	}
	problem = "Multiple objects match the provided attributes: "
	if len(matches) == 0 {
		problem = "Related object not found using the provided attributes: "
	}
	pairs := mapped(wanted, func(a attribute) string { return "'" + a.path + "': " + repr(a.value) })
	return row, problem + "{" + strings.Join(pairs, ", ") + "}"
}

// vlanList reads a list of VLAN IDs. NetBox goes through the keys of an object as if they were a list.
func (f *form) vlanList(field string, into *[]*vlan) {
	v, ok := f.value(field)
	if !ok {
		return
	}
	if v.Type != gjson.JSON {
		f.fail(field, "Expected a list of items but got type %q.", typeName(v))
		return
	}
	var list []*vlan
	for key, item := range v.ForEach {
		if v.IsObject() {
			item = key
		}
		id, ok := toInt(item)
		if item.IsBool() || !ok && item.Type != gjson.Null {
			f.fail(field, "Incorrect type. Expected pk value, received %s.", typeName(item))
			return
		}
		found, ok := f.vlans.find(id)
		if !ok {
			f.fail(field, `Invalid pk "%s" - object does not exist.`, str(item))
			return
		}
		list = append(list, found)
	}
	*into = list
}

// tagList reads "tags", "add_tags" or "remove_tags".
func (f *form) tagList(field string) []*entry {
	v, ok := f.value(field)
	if !ok {
		return nil
	}
	if !v.IsArray() {
		f.fail(field, "Expected a list of items but got type %q.", typeName(v))
		return nil
	}
	var list []*entry
	for _, item := range v.Array() {
		if tag, problem := resolve(f.tags, item); problem != "" {
			f.problems.add(field, problem)
		} else {
			list = append(list, tag)
		}
	}
	return list
}

// common reads the fields that every kind of object has.
func (f *form) common(r *record) {
	f.text("description", 200, &r.description)
	if !f.has("tags") && !f.has("add_tags") && !f.has("remove_tags") {
		return
	}
	tags := slices.Clone(r.tags)
	if f.has("tags") {
		tags = f.tagList("tags")
	}
	removed := f.tagList("remove_tags")
	tags = slices.DeleteFunc(append(tags, f.tagList("add_tags")...), func(t *entry) bool { return slices.Contains(removed, t) })
	slices.SortFunc(tags, byReference)
	r.tags = slices.Compact(tags)
}

// unique refuses the row if it clashes with another.
func unique[T object](f *form, rows table[T], row T, field, problem string, clashes func(other T) bool) {
	if slices.ContainsFunc(rows, func(other T) bool { return other != row && clashes(other) }) {
		f.problems.add(field, problem)
	}
}
