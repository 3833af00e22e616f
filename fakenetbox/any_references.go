package fakenetbox

import (
	"strconv"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

func writeAnyReferences(e *encoder, c *column, o object) {
	e.list(e.related(o, c), func(member object) {
		e.object(func(e *encoder) {
			e.string("object_type", member.model.ObjectType)
			e.int("object_id", member.ID)
			e.key("object")
			e.reference(member, false)
		})
	})
}

// readAnyReferences reads a list like a cable's end.
func (f *form) readAnyReferences(c *column) {
	v, ok := f.given(c.Name)
	if !ok {
		return
	}
	if !v.IsArray() {
		f.fail(c.Name, "Expected a list of items but got type %q.", typeName(v))
		return
	}
	var members []world.Value
	for i, item := range v.Array() {
		members = append(members, f.readAnyReference(c.Name+within+strconv.Itoa(i)+within, item))
	}
	f.set(c.Name, world.List(members))
}

// readAnyReference notes its problems under keys that start with at.
func (f *form) readAnyReference(at string, item gjson.Result) world.Value {
	if !item.IsObject() {
		f.fail(at+world.WholeObject, "Invalid data. Expected a dictionary, but got %s.", typeName(item))
		return world.Null
	}
	objectType, given := item.Get("object_type"), item.Get("object_id")
	if !objectType.Exists() {
		f.fail(at+"object_type", "This field is required.")
	}
	typed := objectType.Exists() && f.isObjectType(at+"object_type", objectType)
	switch id, isWhole := parseWhole(str(given)); {
	case !given.Exists():
		f.fail(at+"object_id", "This field is required.")
	case !isWhole:
		f.fail(at+"object_id", "A valid integer is required.")
	case !typed:
	case !f.get(kinds.OfType(objectType.Str).Path, id).exists():
		f.fail(at+"object_id", "%s matching query does not exist.", kinds.OfType(objectType.Str).Model)
	default:
		return world.TypedID(objectType.Str, id)
	}
	return world.Null
}
