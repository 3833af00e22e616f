package fakenetbox

import (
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

// readAnyReferences reads a list like a cable's end, and stops at the first member that is wrong.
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
	for _, item := range v.Array() {
		objectType, given := item.Get("object_type"), item.Get("object_id")
		switch id, isWhole := parseWhole(str(given)); {
		case !item.IsObject():
			f.fail(c.Name, "Invalid data. Expected a dictionary, but got %s.", typeName(item))
		case !objectType.Exists() || !given.Exists():
			f.fail(c.Name, "The fields object_type and object_id are required.")
		case !f.isObjectType(c.Name, objectType):
		case !isWhole:
			f.fail(c.Name, "A valid integer is required.")
		case !f.get(kinds.OfType(objectType.Str).Path, id).exists():
			f.fail(c.Name, "%s matching query does not exist.", kinds.OfType(objectType.Str).Model)
		default:
			members = append(members, world.TypedID(objectType.Str, id))
			continue
		}
		return
	}
	f.set(c.Name, world.List(members))
}
