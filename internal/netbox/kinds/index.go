package kinds

import "slices"

//go:generate go run ./gen

// Overlay is what NetBox's schema does not say of a kind.
type Overlay struct {
	// Of is the kind's collection.
	Of Path
	// Name is the kind's word in a scenario, as in "ip_address", and Plural that of its list in an inventory.
	Name, Plural string
	// Key holds the fields by which people name an object.
	Key []string
	// Scope holds the references within which a Key should be unique, the widest first.
	Scope []string
	// Unique holds the sets of fields in which NetBox lets no two objects be alike. A set in which an
	// object has a null does not apply to it, unless that field is among the NullIsValue.
	Unique      [][]string
	NullIsValue []string
	// FoldCase is set if names that differ only in letter case are the same name.
	FoldCase bool
	// AlsoNamedBy is a reference whose object's name stands for this one, as a stack's does for its members.
	AlsoNamedBy string
	// Sides names two fields that may change places without changing what the object means, as a cable's ends may.
	Sides []string
	// Cascades and Clears name the references with that OnDelete. A list is always cleared, and the rest protect.
	Cascades, Clears []string
	// Defaults holds the Default of each field that has one, and ResetByPUT names the fields with that flag.
	Defaults   map[string]string
	ResetByPUT []string
	// Refers holds the collection of each field or filter whose name does not tell it. The generator asks for these.
	Refers map[string]Path
	// InBrief names the fields of the brief form, where the schema has none or leaves one out.
	InBrief []string
}

// Overlays lists the kinds that the table is to have, for its generator.
func Overlays() []Overlay { return overlays }

var (
	all    []*Kind
	byPath = map[Path]*Kind{}
	byType = map[string]*Kind{}
	byWord = map[string]*Kind{}
)

func init() {
	for _, overlay := range overlays {
		// The generator imports this package, so a kind that is not generated yet must be no error.
		if kind := generated[overlay.Of]; kind != nil {
			kind.complete(overlay)
			all = append(all, kind)
			byPath[kind.Path], byType[kind.ObjectType], byWord[kind.Name] = kind, kind, kind
		}
	}
}

// complete lays the overlay on a generated kind, and indexes its fields and filters.
func (k *Kind) complete(o Overlay) {
	k.Overlay = o
	if o.InBrief != nil {
		k.Brief = o.InBrief
	}
	k.fields, k.filters = make(map[string]*Field, len(k.Fields)), make(map[string]*Filter, len(k.Filters))
	for i := range k.Fields {
		field := &k.Fields[i]
		k.fields[field.Name] = field
		field.ResetByPUT = slices.Contains(o.ResetByPUT, field.Name)
		if value, given := o.Defaults[field.Name]; given {
			field.Default = value
		}
		switch {
		case slices.Contains(o.Cascades, field.Name):
			field.OnDelete = Cascade
		case slices.Contains(o.Clears, field.Name), field.IsList():
			field.OnDelete = Clear
		}
	}
	for i := range k.Filters {
		k.filters[k.Filters[i].Name] = &k.Filters[i]
	}
	k.number = k.firstOfKey(func(t Type) bool { return t == Integer })
	k.parentKey = k.firstOfKey(func(t Type) bool { return t == Reference })
	k.ownKey = k.firstOfKey(func(t Type) bool { return t != Reference })
}

func (k *Kind) firstOfKey(fits func(Type) bool) string {
	for _, name := range k.Key {
		if field := k.Field(name); field != nil && fits(field.Type) {
			return name
		}
	}
	return ""
}

// All lists the modelled kinds, each after those that it needs in order to be created.
func All() []*Kind { return all }

// Find returns the kind of a collection, or nil if it is not modelled.
func Find(path Path) *Kind { return byPath[path] }

// OfType returns the kind with an object type like "dcim.interface", or nil if it is not modelled.
func OfType(objectType string) *Kind { return byType[objectType] }

// Named returns the kind with this Name, or nil.
func Named(name string) *Kind { return byWord[name] }

// App is a group of collections, such as "dcim".
type App struct {
	Name        string
	Collections []string
}

// Apps lists every collection that NetBox has, modelled or not, in the order of its own index pages.
func Apps() []App { return apps }
