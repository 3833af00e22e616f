package rest

import (
	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// ParseObject reads an object from an answer that has all its fields.
func ParseObject(kind *kinds.Kind, answer gjson.Result) world.Object {
	object := world.Object{}
	for key, value := range answer.ForEach {
		field := kind.Field(key.Str)
		switch {
		case field == nil || field.ReadOnly:
		case field.Type == kinds.CustomValues:
			for name, custom := range value.ForEach {
				if custom.Type != gjson.Null {
					object[world.CustomPrefix+name.Str] = world.Compact(custom)
				}
			}
		default:
			if v := storedValue(field, value); string(v) != field.Initial() {
				object[field.Name] = v
			}
		}
	}
	return object
}

func storedValue(field *kinds.Field, value gjson.Result) world.Value {
	switch {
	case field.Type == kinds.Choice && value.IsObject():
		return world.Compact(value.Get("value"))
	case field.Type == kinds.Choice && value.String() == "":
		return world.Null
	case field.Type == kinds.Reference && value.IsObject():
		return world.Compact(value.Get("id"))
	case field.Type == kinds.AnyReferences:
		return world.AnyReferences(value)
	case field.Type != kinds.References:
		return world.Compact(value)
	}
	key := "id"
	if field.ByName() {
		key = "name"
	}
	var members []world.Value
	for _, member := range value.Array() {
		members = append(members, world.Compact(member.Get(key)))
	}
	return world.Set(members)
}
