// Package kinds is the one table of the NetBox objects that the benchmark models: each kind's path,
// its fields with their types, defaults and references, and its filters.
//
// The fake NetBox builds its OpenAPI schema, its answers to OPTIONS and its GraphQL schema from the
// table, and uses it to tell a filter that NetBox ignores from one that the fake lacks. The gateway
// and the real backend use it to decode requests and to find the IDs in them.
//
// table.go is generated from the schema of the NetBox that scripts/netbox-local runs, so it also lists
// the fields and filters that the fake does not implement. overlay.go names the modelled kinds, and
// adds what the schema does not say. Callers must not change the table.
package kinds

import (
	"slices"
	"strconv"
	"strings"
)

// Path names a collection by its path below /api/, such as "dcim/sites". It need not be a modelled one.
type Path string

// The collections that code names. A modelled kind needs no constant, and the users have no Kind.
const (
	Sites           Path = "dcim/sites"
	Devices         Path = "dcim/devices"
	VirtualChassis  Path = "dcim/virtual-chassis"
	Interfaces      Path = "dcim/interfaces"
	VLANGroups      Path = "ipam/vlan-groups"
	VLANs           Path = "ipam/vlans"
	Regions         Path = "dcim/regions"
	SiteGroups      Path = "dcim/site-groups"
	Locations       Path = "dcim/locations"
	Racks           Path = "dcim/racks"
	Cables          Path = "dcim/cables"
	Tenants         Path = "tenancy/tenants"
	Roles           Path = "ipam/roles"
	VRFs            Path = "ipam/vrfs"
	Prefixes        Path = "ipam/prefixes"
	IPAddresses     Path = "ipam/ip-addresses"
	ClusterTypes    Path = "virtualization/cluster-types"
	Clusters        Path = "virtualization/clusters"
	VirtualMachines Path = "virtualization/virtual-machines"
	VMInterfaces    Path = "virtualization/interfaces"
	Manufacturers   Path = "dcim/manufacturers"
	DeviceTypes     Path = "dcim/device-types"
	DeviceRoles     Path = "dcim/device-roles"
	Tags            Path = "extras/tags"
	CustomFields    Path = "extras/custom-fields"
	JournalEntries  Path = "extras/journal-entries"
	Changes         Path = "core/object-changes"
	Users           Path = "users/users"
)

// List returns the URL path of the collection, such as "/api/dcim/sites/".
func (p Path) List() string { return "/api/" + string(p) + "/" }

// Object returns the URL path of one object.
func (p Path) Object(id int) string { return p.List() + strconv.Itoa(id) + "/" }

// Exists reports whether NetBox has the collection, modelled or not.
func (p Path) Exists() bool {
	name, collection, _ := strings.Cut(string(p), "/")
	return slices.ContainsFunc(apps, func(app App) bool { return app.Name == name && slices.Contains(app.Collections, collection) })
}

// Kind describes the objects of one collection.
type Kind struct {
	Path Path
	// ObjectType is like "ipam.vlangroup", Model like "VLANGroup" and Noun like "VLAN group".
	ObjectType, Model, Noun string
	// ReadOnly is set for a collection that takes no writes.
	ReadOnly bool
	// Brief names the fields that "?brief=1" and a nested reference show. It is nil if there is no brief form.
	Brief []string
	// Fields are in the order of NetBox's answers.
	Fields  []Field
	Filters []Filter
	Overlay

	fields  map[string]*Field
	filters map[string]*Filter

	number, parentKey, ownKey string
}

// Number is the field of the Key that is a number, and so can be mistaken for an ID. It is "" if there is none.
func (k *Kind) Number() string { return k.number }

// ParentKey is the reference in the Key, such as a port's device, or "".
func (k *Kind) ParentKey() string { return k.parentKey }

// OwnKey is the field of the Key that is no reference, or "".
func (k *Kind) OwnKey() string { return k.ownKey }

// Type is the type of a field's or a filter's value.
type Type uint8

// The types of values.
const (
	Text Type = iota
	Integer
	Decimal
	Boolean
	Time
	// Choice is written as "tagged" and read as {"value": "tagged", "label": "Tagged"}.
	Choice
	// Reference is written as an ID or as attributes, and read as a brief object. As a filter it takes IDs that must exist.
	Reference
	// References is a list of Reference.
	References
	// AnyReferences is a list of objects of any kinds, each written as {"object_type": "dcim.interface", "object_id": 7}.
	AnyReferences
	// Key is for filters only: the name or slug of a related object, which must exist.
	Key
	// ObjectType is like "dcim.site".
	ObjectType
	// CustomValues is the object "custom_fields". A write changes only the keys that it sends.
	CustomValues
	// List is any other list, and JSON any other value.
	List
	JSON
)

// Field is a key of an object.
type Field struct {
	Name string
	Type Type
	// To is the collection that a Reference or References points to.
	To Path
	// TypeField is set for an Integer that is the ID of an object of any kind. It names the field that holds the object type.
	TypeField string
	// Required is set for a field that POST and PUT must send.
	ReadOnly, Required, Nullable bool
	// ResetByPUT is set for a field that a PUT empties by leaving it out. PUT keeps the other fields, as PATCH does.
	ResetByPUT bool
	Choices    Choices
	// Min and Max bound an Integer, and Max is the greatest length of a Text. A Max of 0 is no bound.
	Min, Max int
	// Default is the JSON of the value in a new object, if that is not the type's empty value. See Initial.
	Default string
	// OnDelete is what becomes of an object when the one that this field refers to is deleted.
	OnDelete OnDelete
}

// OnDelete is Django's on_delete of a reference.
type OnDelete uint8

// Protect refuses the deletion, Cascade deletes the referring object too, and Clear takes the reference away.
const (
	Protect OnDelete = iota
	Cascade
	Clear
)

// ByName reports whether the field's values are names and not IDs. That is so of tags, which
// mean the same in every NetBox.
func (f *Field) ByName() bool { return f.To == Tags }

// HasUnmodelledRules reports whether NetBox may refuse a value that the field's type and limits allow.
func (f *Field) HasUnmodelledRules() bool { return slices.Contains(ruleBound, f.Name) }

// IsList reports whether the field holds a set of references.
func (f *Field) IsList() bool { return f.Type == References || f.Type == AnyReferences }

// Initial returns, as JSON in the form that a write takes, the value in a new object that was not given one.
func (f *Field) Initial() string {
	switch {
	case f.Default != "":
		return f.Default
	case f.IsList() || f.Type == List:
		return "[]"
	case f.Nullable:
		return "null"
	case f.Type == Text:
		return `""`
	case f.Type == Integer:
		return "0"
	case f.Type == Boolean:
		return "false"
	case f.Type == CustomValues || f.Type == JSON:
		return "{}"
	}
	return "null"
}

// Field returns nil for a name that the kind's objects do not have.
func (k *Kind) Field(name string) *Field { return k.fields[name] }

// The keys that a write's body may hold besides the kind's fields. The first two are lists like "tags".
const (
	AddTags          = "add_tags"
	RemoveTags       = "remove_tags"
	ChangelogMessage = "changelog_message"
)

// Choices lists the values that a field may take.
type Choices []struct{ Value, Label string }

// Label returns "" for a value that is not a choice.
func (c Choices) Label(value string) string {
	for _, choice := range c {
		if choice.Value == value {
			return choice.Label
		}
	}
	return ""
}

// Filter is a query parameter that narrows a collection.
type Filter struct {
	Name string
	Type Type
	// To is the collection whose objects the values name: by name or slug for a Key, and otherwise by ID.
	To Path
	// TypeFilter is set if the values are IDs of objects of any kind. It names the filter that takes the object type.
	TypeFilter string
	// Lookups are the suffixes that it takes, such as "gte" for "vid__gte".
	Lookups []string
}

// TakesIDs reports whether the filter's values are IDs of objects in To.
func (f *Filter) TakesIDs() bool { return f.To != "" && f.Type != Key }

// Filter finds the filter of a query parameter like "vid__gte". It returns nil for a parameter that is
// not one of the kind's filters: NetBox ignores those, but for paging, the choice of fields and "cf_NAME".
func (k *Kind) Filter(parameter string) (filter *Filter, lookup string) {
	name, lookup, suffixed := strings.Cut(parameter, "__")
	if f := k.filters[name]; f != nil && (!suffixed || slices.Contains(f.Lookups, lookup)) {
		return f, lookup
	}
	return nil, ""
}
