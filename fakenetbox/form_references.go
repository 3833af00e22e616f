package fakenetbox

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
)

func readReference[T object](f *form, field string, rows table[T], into *T) {
	v, ok := f.value(field)
	if !ok {
		return
	}
	if row, problem := resolve(f, rows, v); problem != "" {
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

// resolve finds a related object by its ID, or by attributes that only it has.
func resolve[T object](f *form, rows table[T], v gjson.Result) (row T, problem string) {
	if v.IsObject() {
		return resolveAttributes(f, rows, flatten("", v))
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

func resolveAttributes[T object](f *form, rows table[T], wanted []attribute) (row T, problem string) {
	var matches []T
	for _, candidate := range rows {
		match := true
		for _, a := range wanted {
			has, known := candidate.has(a.path, a.value.String())
			if !known {
				if isColumn(candidate.kind(), a.path) {
					f.request.lack("naming one of %s by %q", candidate.kind().Path, a.path)
				}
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

// isColumn reports whether a lookup's path starts with a field that NetBox stores, unlike "url" or "display".
func isColumn(kind *kinds.Kind, path string) bool {
	name, _, _ := strings.Cut(path, "__")
	field := kind.Field(strings.TrimSuffix(name, "_id"))
	return name == "id" || field != nil && (!field.ReadOnly || field.Type == kinds.Time)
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
		if f.request.server.options.OpenExtras && field != kinds.RemoveTags {
			f.defineTag(item)
		}
		if tag, problem := resolve(f, f.tags, item); problem != "" {
			f.problems.add(field, problem)
		} else {
			list = append(list, tag)
		}
	}
	return list
}

// defineTag creates the tag that a body names by its name or slug, if there is none.
func (f *form) defineTag(item gjson.Result) {
	name, slug := item.Get("name").Str, item.Get("slug").Str
	exists := slices.ContainsFunc(f.tags, func(tag *entry) bool { return tag.name == name || tag.slug == slugOr(slug, name) })
	if !exists && item.IsObject() && name+slug != "" {
		insert(f.store, &f.tags, newTag(cmp.Or(name, slug), slugOr(slug, name), f.request.server.stamp()))
	}
}

// readTags applies "tags", "add_tags" and "remove_tags".
func (f *form) readTags(r *record) {
	if !f.has("tags") && !f.has(kinds.AddTags) && !f.has(kinds.RemoveTags) {
		return
	}
	tags, added, removed := f.tagList("tags"), f.tagList(kinds.AddTags), f.tagList(kinds.RemoveTags)
	isRemoved := func(tag *entry) bool { return slices.Contains(removed, tag) }
	switch both := table[*entry](added).where(isRemoved); {
	case tags != nil && (added != nil || removed != nil):
		f.fail("tags", `Cannot specify "tags" together with "add_tags" or "remove_tags".`)
	case f.creating && removed != nil:
		f.fail(kinds.RemoveTags, `Cannot use "remove_tags" when creating a new object.`)
	case both != nil:
		f.fail(kinds.RemoveTags, `Tags may not be present in both "add_tags" and "remove_tags": %s`, strings.Join(mapped(both, (*entry).String), ", "))
	case !f.has("tags"):
		tags = slices.DeleteFunc(slices.Concat(r.tags, added), isRemoved)
	}
	r.tags = tagSet(tags)
}

// tagSet sorts the list in NetBox's order and drops repeats.
func tagSet(tags []*entry) []*entry {
	slices.SortFunc(tags, by((*entry).String))
	return slices.Compact(tags)
}
