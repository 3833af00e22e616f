package rest

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// CustomPrefix starts the key of a custom field in an Object.
const CustomPrefix = "custom_fields."

// Null is the value of a reference, a choice or a custom field that is not set.
const Null world.Value = "null"

// Object holds the writable fields of a NetBox object that differ from their
// defaults, in the form that a write takes. Tags are listed by name.
type Object map[string]world.Value

// ParseObject reads an object from an answer that has all its fields.
func ParseObject(kind *kinds.Kind, answer gjson.Result) Object {
	object := Object{}
	for key, value := range answer.ForEach {
		field := kind.Field(key.Str)
		switch {
		case field == nil || field.ReadOnly:
		case field.Type == kinds.CustomValues:
			for name, custom := range value.ForEach {
				if custom.Type != gjson.Null {
					object[CustomPrefix+name.Str] = Compact(custom)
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
		return Compact(value.Get("value"))
	case field.Type == kinds.Choice && value.String() == "":
		return Null
	case field.Type == kinds.Reference && value.IsObject():
		return Compact(value.Get("id"))
	case field.Type != kinds.References:
		return Compact(value)
	}
	key := "id"
	if field.To == kinds.Tags {
		key = "name"
	}
	var members []world.Value
	for _, member := range value.Array() {
		members = append(members, Compact(member.Get(key)))
	}
	return Set(members)
}

// Get returns a field's value, or its default.
func (o Object) Get(kind *kinds.Kind, name string) world.Value {
	if v, ok := o[name]; ok {
		return v
	}
	if field := kind.Field(name); field != nil {
		return world.Value(field.Initial())
	}
	return Null
}

// Value is the object as JSON with sorted keys.
func (o Object) Value() world.Value {
	members := make([]string, 0, len(o))
	for _, name := range slices.Sorted(maps.Keys(o)) {
		members = append(members, string(Text(name)+":"+o[name]))
	}
	return world.Value("{" + strings.Join(members, ",") + "}")
}

// Compact spells equal values in the same way, and copies them out of the text
// that they were parsed from.
func Compact(value gjson.Result) world.Value {
	switch {
	case value.Type == gjson.Null:
		return Null
	case value.Type == gjson.JSON && len(value.Raw) > len("[]"):
		return world.Value(value.Get("@ugly").Raw)
	case value.Type == gjson.String && strings.Contains(value.Raw, `\`):
		return Text(value.Str)
	}
	return world.Value(strings.Clone(value.Raw))
}

// Text is a string as a value.
func Text(s string) world.Value {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return world.Value(strings.TrimSuffix(quoted.String(), "\n"))
}

// Number is an ID or a whole number as a value.
func Number(n int) world.Value { return world.Value(strconv.Itoa(n)) }

// List joins values in their order.
func List(members []world.Value) world.Value {
	var list strings.Builder
	for i, member := range members {
		if i > 0 {
			list.WriteByte(',')
		}
		list.WriteString(string(member))
	}
	return world.Value("[" + list.String() + "]")
}

// Set is a sorted list without repeats. It reorders its argument.
func Set(members []world.Value) world.Value {
	slices.SortFunc(members, compareMembers)
	return List(slices.Compact(members))
}

// compareMembers puts IDs in the order of their numbers, and names in that of their text.
func compareMembers(a, b world.Value) int {
	if a[0] != '"' && b[0] != '"' && len(a) != len(b) {
		return len(a) - len(b)
	}
	return strings.Compare(string(a), string(b))
}

// Members takes a list apart.
func Members(list world.Value) (members []world.Value) {
	for _, member := range gjson.Parse(string(list)).Array() {
		members = append(members, world.Value(member.Raw))
	}
	return members
}

// Change is what became of one object. Before is nil for a creation, and After
// for a deletion.
type Change struct {
	Kind          *kinds.Kind
	ID            int
	Before, After Object
}

// Deltas lists the change field by field, and a list of references member by member.
func (c Change) Deltas() (deltas []world.Delta) {
	kind := string(c.Kind.Path)
	if c.Before == nil {
		return []world.Delta{{Kind: kind, ID: c.ID, Op: world.OpCreate, Value: c.After.Value()}}
	}
	if c.After == nil {
		return []world.Delta{{Kind: kind, ID: c.ID, Op: world.OpDelete, Was: c.Before.Value()}}
	}
	for _, name := range Differing(c.Before, c.After) {
		was, now := c.Before.Get(c.Kind, name), c.After.Get(c.Kind, name)
		if was == now {
			continue
		}
		if field := c.Kind.Field(name); field == nil || field.Type != kinds.References || now[0] != '[' {
			deltas = append(deltas, world.Delta{Kind: kind, ID: c.ID, Op: world.OpSet, Field: name, Value: now, Was: was})
			continue
		}
		for _, member := range without(Members(now), Members(was)) {
			deltas = append(deltas, world.Delta{Kind: kind, ID: c.ID, Op: world.OpAdd, Field: name, Value: member})
		}
		for _, member := range without(Members(was), Members(now)) {
			deltas = append(deltas, world.Delta{Kind: kind, ID: c.ID, Op: world.OpRemove, Field: name, Value: member})
		}
	}
	return deltas
}

func without(list, others []world.Value) []world.Value {
	excluded := make(map[world.Value]bool, len(others))
	for _, other := range others {
		excluded[other] = true
	}
	return slices.DeleteFunc(list, func(member world.Value) bool { return excluded[member] })
}

// Differing returns the sorted names of the fields in which two objects differ.
func Differing(a, b Object) (names []string) {
	for name, value := range a {
		if b[name] != value {
			names = append(names, name)
		}
	}
	for name := range b {
		if _, shared := a[name]; !shared {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
