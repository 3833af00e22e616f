package world

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/netbox/kinds"
)

// Ref is the identity of an object. One that was asked for and never stored has a negative ID.
type Ref struct {
	Kind kinds.Path `json:"kind"`
	ID   int        `json:"id,omitempty"`
}

// Compare orders by kind, then by ID.
func (r Ref) Compare(other Ref) int {
	if r.Kind != other.Kind {
		return cmp.Compare(r.Kind, other.Kind)
	}
	return cmp.Compare(r.ID, other.ID)
}

// CustomPrefix starts the name of a custom field in an Object or a Delta.
const CustomPrefix = "custom_fields."

// Object holds the writable fields of a NetBox object that differ from their defaults. One
// that is in a State must not be changed.
type Object map[string]Value

// Entry is an object with its identity.
type Entry struct {
	Ref
	Object Object `json:"fields"`
}

// Get returns a field's value, or its default.
func (o Object) Get(kind kinds.Path, name string) Value {
	if value, ok := o[name]; ok {
		return value
	}
	return initial(kind, name)
}

// Put sets a field of an object that is being built, and leaves out a default.
func (o Object) Put(kind kinds.Path, name string, value Value) {
	if value = canonicalNumber(kind, name, value); value == initial(kind, name) {
		delete(o, name)
	} else {
		o[name] = value
	}
}

// canonicalNumber spells a value as the field stores it, where a write may spell it in several ways: a decimal, and a
// choice among numbers, such as a rack's width.
func canonicalNumber(kind kinds.Path, name string, value Value) Value {
	switch field := FieldOf(kind, name); {
	case field == nil:
	case field.Type == kinds.Decimal:
		if n, err := strconv.ParseFloat(value.Plain(), 64); err == nil && !math.IsNaN(n) && !math.IsInf(n, 0) {
			return Decimal(n)
		}
	case field.Type == kinds.Choice && field.Default != "" && field.Default[0] != '"' && field.Choices.Label(value.Plain()) != "":
		return Value(value.Plain())
	}
	return value
}

// Value is the object as JSON with sorted keys.
func (o Object) Value() Value {
	members := make([]string, 0, len(o))
	for _, name := range slices.Sorted(maps.Keys(o)) {
		members = append(members, string(Text(name)+":"+o[name]))
	}
	return Value("{" + strings.Join(members, ",") + "}")
}

// FieldOf returns nil for a custom field, and for a kind or a field that is not modelled.
func FieldOf(kind kinds.Path, name string) *kinds.Field {
	if k := kinds.Find(kind); k != nil {
		return k.Field(name)
	}
	return nil
}

func initial(kind kinds.Path, name string) Value {
	if field := FieldOf(kind, name); field != nil {
		return Value(field.Initial())
	}
	return Null
}

func isList(kind kinds.Path, name string) bool {
	field := FieldOf(kind, name)
	return field != nil && field.IsList()
}

// Link is a reference in a field of one object to another.
type Link struct {
	From  Ref
	Field *kinds.Field
	To    Ref
}

// Links lists the references that an object holds, in the order of its fields' names.
func (e Entry) Links() (links []Link) {
	kind := kinds.Find(e.Kind)
	if kind == nil {
		return nil
	}
	fields := make([]*kinds.Field, 0, 8)
	for name := range e.Object {
		if field := kind.Field(name); field != nil && (field.To != "" || field.TypeField != "" || field.IsList()) {
			fields = append(fields, field)
		}
	}
	slices.SortFunc(fields, func(a, b *kinds.Field) int { return cmp.Compare(a.Name, b.Name) })
	for _, field := range fields {
		referents := e.Object.referents(field)
		links = slices.Grow(links, len(referents))
		for _, to := range referents {
			links = append(links, Link{e.Ref, field, to})
		}
	}
	return links
}

// Referents lists the objects to which the Links lead, in no order.
func (e Entry) Referents() (refs []Ref) {
	if kind := kinds.Find(e.Kind); kind != nil {
		for name := range e.Object {
			refs = e.Object.appendReferents(refs, kind.Field(name))
		}
	}
	return refs
}

// referents returns the objects that a field refers to by ID. The field may be nil.
func (o Object) referents(field *kinds.Field) []Ref { return o.appendReferents(nil, field) }

func (o Object) appendReferents(refs []Ref, field *kinds.Field) []Ref {
	if field != nil && field.Type == kinds.AnyReferences {
		for _, member := range o[field.Name].Members() {
			if to := member.Referent(); to.Kind != "" {
				refs = append(refs, to)
			}
		}
	}
	if kind := o.referredKind(field); kind != "" {
		value := o[field.Name]
		if value.isIDs() {
			refs = slices.Grow(refs, strings.Count(string(value), ",")+1)
		}
		for member := range value.eachMember {
			if id := member.Int(); id != 0 {
				refs = append(refs, Ref{kind, id})
			}
		}
	}
	return refs
}

// firstReferent is the first of the referents in an object of this kind, or zero.
func (o Object) firstReferent(of kinds.Path, name string) Ref {
	value := o[name]
	if value == "" {
		return Ref{}
	}
	field := FieldOf(of, name)
	if value.IsList() || field != nil && field.IsList() {
		return cmp.Or(o.referents(field)...)
	}
	if kind := o.referredKind(field); kind != "" && value.Int() != 0 {
		return Ref{kind, value.Int()}
	}
	return Ref{}
}

// referredKind is "" unless the field holds bare IDs.
func (o Object) referredKind(field *kinds.Field) kinds.Path {
	switch {
	case field == nil || field.ByName():
		return ""
	case field.TypeField == "":
		return field.To
	}
	if kind := kinds.OfType(o[field.TypeField].Plain()); kind != nil {
		return kind.Path
	}
	return ""
}

// CatalogID is the ID of each object of the DefaultCatalog.
const CatalogID = 1

// DefaultCatalog holds the manufacturer, the type and the role of a device for which an inventory gives none.
func DefaultCatalog() []Entry {
	return []Entry{
		{Ref{kinds.Manufacturers, CatalogID}, Object{"name": `"Generic"`, "slug": `"generic"`}},
		{Ref{kinds.DeviceTypes, CatalogID}, Object{"manufacturer": Number(CatalogID), "model": `"Box"`, "slug": `"box"`}},
		{Ref{kinds.DeviceRoles, CatalogID}, Object{"name": `"Router"`, "slug": `"router"`}},
	}
}

// PlainSlug is a name in lower case, with hyphens for spaces and without what no slug may hold. It may be empty.
func PlainSlug(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '-' || r == '_' {
			return r
		}
		return -1
	}, hyphenated(name))
}

func hyphenated(name string) string { return strings.ReplaceAll(strings.ToLower(name), " ", "-") }

// Slug is the slug of an object that an inventory gives only a name: its PlainSlug, with a checksum
// that keeps names apart which differ only in what had to go.
func Slug(name string) string {
	const room = 90 // NetBox allows 100
	slug := PlainSlug(name)
	if slug == hyphenated(name) {
		return slug
	}
	return fmt.Sprintf("%.*s-%08x", room, slug, crc32.ChecksumIEEE([]byte(name)))
}
