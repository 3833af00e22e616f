package fakenetbox

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
)

// object is a pointer to a stored object.
type object interface {
	comparable
	stored
}

// stored is an object of any kind. Its String is NetBox's "display".
type stored interface {
	String() string
	base() *record
	kind() *kinds.Kind
	// encode offers every field to the encoder, in NetBox's order.
	encode(*encoder)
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
	// plain holds the fields that no rule depends on, and custom the custom fields.
	plain, custom values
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

// values holds JSON by field name. Clones share it, so it is replaced and never changed.
type values map[string]string

func (v values) with(name, value string) values {
	changed := values{}
	maps.Copy(changed, v)
	changed[name] = value
	return changed
}

// plainValue returns the JSON of a field that is kept in record.plain, or that is never anything but its default.
func plainValue(o stored, name string) string {
	if value, ok := o.base().plain[name]; ok {
		return value
	}
	return o.kind().Field(name).Initial()
}

func plainText(o stored, name string) string { return gjson.Parse(plainValue(o, name)).String() }

var (
	siteKind        = kinds.Find(kinds.Sites)
	deviceKind      = kinds.Find(kinds.Devices)
	chassisKind     = kinds.Find(kinds.VirtualChassis)
	portKind        = kinds.Find(kinds.Interfaces)
	groupKind       = kinds.Find(kinds.VLANGroups)
	vlanKind        = kinds.Find(kinds.VLANs)
	customFieldKind = kinds.Find(kinds.CustomFields)
	journalKind     = kinds.Find(kinds.JournalEntries)
	changeKind      = kinds.Find(kinds.Changes)
)
