package fakenetbox

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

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
