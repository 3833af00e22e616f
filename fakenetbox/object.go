package fakenetbox

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// object is a pointer to a stored object. Its String is NetBox's "display".
type object interface {
	comparable
	String() string
	base() *record
	// encode offers every field to the encoder, in NetBox's order.
	encode(*encoder)
	// briefFields names what "?brief=1" and a nested reference show.
	briefFields() []string
	// snapshot writes the object as the change log stores it.
	snapshot(*encoder)
	// has tests an attribute by which a write's body may name the object. Null is "".
	has(path, value string) (match, known bool)
}

// record is the part that all objects share.
type record struct {
	id               int
	description      string
	tags             []*entry
	created, updated time.Time
}

func (r *record) base() *record { return r }

func (r *record) etag() string { return `W/"` + string(appendTime(nil, r.updated)) + `+00:00"` }

func (r *record) has(path, value string) (match, known bool) {
	switch path {
	case "id", "pk":
		return value == strconv.Itoa(r.id), true
	case "description":
		return value == r.description, true
	case "tags__slug":
		return slices.Contains(mapped(r.tags, (*entry).key), value), true
	}
	return false, false
}

// follow is has for a path, like "site" or "site__slug", that starts with a relation's name.
func follow[T object](path, value, relation string, related T) (match, known bool) {
	if path == relation || path == relation+"_id" {
		path = relation + "__id"
	}
	rest, ok := strings.CutPrefix(path, relation+"__")
	if !ok || isNil(related) {
		return ok && value == "", ok
	}
	return related.has(rest, value)
}

func isNil[T object](o T) bool {
	var none T
	return o == none
}

// idOf returns the object's ID, or 0 for nil.
func idOf[T object](o T) int {
	if isNil(o) {
		return 0
	}
	return o.base().id
}

func byID[T object](a, b T) int { return cmp.Compare(a.base().id, b.base().id) }

// choices lists the values that a field may take, each with its label.
type choices []struct{ value, label string }

// label returns "" for a value that is not a choice.
func (c choices) label(value string) string {
	for _, choice := range c {
		if choice.value == value {
			return choice.label
		}
	}
	return ""
}
