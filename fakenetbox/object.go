package fakenetbox

import (
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

// object is an object as it is at one moment. The zero value is none.
type object struct {
	world.Ref
	model  *model
	fields world.Object
}

func (o object) exists() bool { return o.model != nil }

// text is a stored field without its quotes, or "" if it has its default.
func (o object) text(field string) string { return o.fields[field].Plain() }

// number is a stored number or ID, or 0 if it has its default.
func (o object) number(field string) int {
	if value, ok := o.fields[field]; ok {
		return value.Int()
	}
	return 0
}

// value is a field in the form that a write takes, whether it is stored or computed.
func (db *store) value(o object, c *column) world.Value {
	if c.compute != nil {
		return c.compute(db, o)
	}
	if value, ok := o.fields[c.Name]; ok {
		return value
	}
	return c.initial
}

// valueAt is the value at the end of a path of references, or null if one of them is not set.
func (db *store) valueAt(o object, path []*column) world.Value {
	for _, c := range path[:len(path)-1] {
		if o = db.follow(o, c.Name); !o.exists() {
			return world.Null
		}
	}
	return db.value(o, path[len(path)-1])
}

// display is NetBox's name for an object.
func (db *store) display(o object) string {
	if o.model.display != nil {
		return o.model.display(db, o)
	}
	return db.state.Display(o.Ref)
}

// follow goes through each of the references in turn, and returns none if one is not set.
func (db *store) follow(o object, fields ...string) object {
	for _, name := range fields {
		id := o.number(name)
		if id == 0 {
			return object{}
		}
		field := o.model.named[name]
		to := field.To
		if field.TypeField != "" {
			to = kinds.OfType(o.text(field.TypeField)).Path
		}
		o = db.get(to, id)
	}
	return o
}

// related lists what a reference or a list of them leads to, in the default order.
func (db *store) related(o object, c *column) []object {
	var list []object
	switch back, isReverse := o.model.reverse[c.Name]; {
	case isReverse:
		list = db.objects(db.referring(o.Ref, back))
	case c.ByName():
		list = collect.Map(o.fields[c.Name].Members(), db.tag)
	case c.Type == kinds.AnyReferences:
		return db.objects(db.state.Referents(o.Ref, c.Name))
	default:
		list = collect.Map(db.value(o, c).Ints(), func(id int) object { return db.get(c.To, id) })
	}
	return db.inOrder(slices.DeleteFunc(list, func(other object) bool { return !other.exists() }))
}

// referring lists, in no order, the objects that refer to one by a field.
func (db *store) referring(to world.Ref, back backReference) (refs []world.Ref) {
	field := models[back.from].named[back.field]
	switch {
	case field.Type == kinds.References:
		for _, link := range db.state.Referrers(to) {
			if link.Field == field.Field {
				refs = append(refs, link.From)
			}
		}
		return refs
	case field.TypeField != "":
		return slices.DeleteFunc(db.having(back.from, back.field, world.Number(to.ID)), func(ref world.Ref) bool {
			return db.get(ref.Kind, ref.ID).text(field.TypeField) != models[to.Kind].ObjectType
		})
	}
	return db.having(back.from, back.field, world.Number(to.ID))
}
