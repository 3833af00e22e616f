package fakenetbox

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// Load reads an inventory for New. It is a JSON object with a list for each collection, as in
//
//	{"sites": [{"id": 1, "name": "lab"}], "vlans": [{"id": 7, "vid": 20, "name": "voice", "site": 1}]}
//
// An object is the body that would create it in NetBox, with its "id". References are IDs, and tags
// are names. A slug defaults to the name in lower case, and an interface's type to "1000base-t". A
// device without a type or a role is a "Router" of the type "Box", made by "Generic".
func Load(inventory []byte) (*world.State, error) {
	if problem := syntaxError(inventory); problem != "" {
		return nil, invalidInventory(errors.New(problem))
	}
	lists := gjson.ParseBytes(inventory)
	if !lists.IsObject() {
		return nil, invalidInventory(errors.New(`write an object of lists, as in {"sites": []}`))
	}
	var entries []world.Entry
	for plural, list := range lists.ForEach {
		i := slices.IndexFunc(kinds.All(), func(k *kinds.Kind) bool { return k.Plural == plural.Str && !k.ReadOnly })
		if i < 0 || !list.IsArray() {
			return nil, invalidInventory(fmt.Errorf("%q is no list of a kind that the fake has", plural.Str))
		}
		for n, item := range list.Array() {
			entry, err := loadEntry(kinds.All()[i], item)
			if err != nil {
				return nil, invalidInventory(fmt.Errorf("%s[%d]: %w", plural.Str, n, err))
			}
			entries = append(entries, entry)
		}
	}
	return world.NewState(withCatalog(entries)), nil
}

func invalidInventory(err error) error { return fmt.Errorf("fakenetbox: invalid inventory: %w", err) }

func loadEntry(kind *kinds.Kind, item gjson.Result) (world.Entry, error) {
	entry := world.Entry{Ref: world.Ref{Kind: kind.Path, ID: int(item.Get("id").Int())}, Object: world.Object{}}
	if !item.IsObject() {
		return entry, fmt.Errorf("%s is no object", item.Raw)
	}
	for key, value := range item.ForEach {
		switch field := kind.Field(key.Str); {
		case field == nil:
			return entry, fmt.Errorf("NetBox has no field %q", key.Str)
		case field.ReadOnly, value.Type == gjson.Null:
		case !fitsType(field, value):
			return entry, fmt.Errorf("%s cannot be %s", key.Str, value.Raw)
		case field.Type == kinds.CustomValues:
			for name, custom := range value.ForEach {
				entry.Object[world.CustomPrefix+name.Str] = world.Compact(custom)
			}
		case field.Type == kinds.References:
			entry.Object.Put(kind.Path, key.Str, world.Set(world.Compact(value).Members()))
		case field.Type == kinds.AnyReferences:
			entry.Object.Put(kind.Path, key.Str, world.AnyReferences(value))
		case field.Type != kinds.Choice || value.String() != "":
			entry.Object.Put(kind.Path, key.Str, world.Canonical(kind.Path, key.Str, world.Compact(value)))
		}
	}
	if kind.Field("slug") != nil && entry.Object["slug"] == "" {
		entry.Object["slug"] = world.Text(world.Slug(entry.Object[kind.Key[len(kind.Key)-1]].Plain()))
	}
	for name, value := range inventoryDefaults[kind.Path] {
		if entry.Object[name] == "" {
			entry.Object[name] = value
		}
	}
	return entry, nil
}

func fitsType(field *kinds.Field, value gjson.Result) bool {
	switch field.Type {
	case kinds.Text, kinds.ObjectType:
		return typeName(value) == "str"
	case kinds.Choice:
		return typeName(value) == "str" || field.Choices.Label(value.Raw) != ""
	case kinds.Decimal:
		return value.Type == gjson.Number
	case kinds.AnyReferences:
		return value.IsArray()
	case kinds.Integer, kinds.Reference:
		return typeName(value) == "int"
	case kinds.Boolean:
		return value.IsBool()
	case kinds.CustomValues:
		return value.IsObject()
	case kinds.References:
		misfits := func(member gjson.Result) bool {
			if field.ByName() {
				return typeName(member) != "str"
			}
			return typeName(member) != "int"
		}
		return value.IsArray() && !slices.ContainsFunc(value.Array(), misfits)
	default:
		return true
	}
}

// inventoryDefaults holds the fields that NetBox requires and an inventory may leave out.
var inventoryDefaults = map[kinds.Path]world.Object{
	kinds.Devices:    {"device_type": world.Number(world.CatalogID), "role": world.Number(world.CatalogID)},
	kinds.Interfaces: {"type": world.Text(world.DefaultPortType)},
}

// withCatalog gives an inventory with devices the default manufacturer, type or role, if it lists none of that kind.
func withCatalog(entries []world.Entry) []world.Entry {
	lists := func(kind kinds.Path) bool {
		return slices.ContainsFunc(entries, func(e world.Entry) bool { return e.Kind == kind })
	}
	if !lists(kinds.Devices) {
		return entries
	}
	return append(slices.DeleteFunc(world.DefaultCatalog(), func(e world.Entry) bool { return lists(e.Kind) }), entries...)
}
