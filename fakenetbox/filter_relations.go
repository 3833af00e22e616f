package fakenetbox

import (
	"fmt"
	"slices"
	"strconv"

	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

// keyFilter selects by a field, such as the slug, of the object that a name for pathTo leads to. That
// object must exist, and the value "null" selects the objects without one.
func keyFilter(name, key string) filter {
	return func(c condition) (func(object) bool, string) {
		path := c.model.pathTo(name)
		ids, problem := c.keyed(path[len(path)-1].To, key)
		return c.leadingTo(path, ids), problem
	}
}

// keyed reads the values as those of a field in objects that must exist, and returns their IDs. "null" is 0.
func (c condition) keyed(kind kinds.Path, key string) (ids []int, problem string) {
	for _, value := range c.values {
		if value == "null" {
			ids = append(ids, 0)
			continue
		}
		found := c.exactly(kind, key, world.Text(value))
		if len(found) == 0 {
			return nil, invalidChoice(value)
		}
		ids = append(ids, collect.Map(found, func(o object) int { return o.ID })...)
	}
	return ids, ""
}

// idFilter is keyFilter for the related object's ID.
func idFilter(path []*column) filter {
	return func(c condition) (func(object) bool, string) {
		ids, problem := c.ids(path[len(path)-1].To)
		return c.leadingTo(path, ids), problem
	}
}

// ids reads the values as IDs of objects that must exist, and "null" as 0.
func (c condition) ids(kind kinds.Path) (ids []int, problem string) {
	ids = make([]int, len(c.values))
	for i, value := range c.values {
		if value == "null" {
			continue
		}
		id, ok := django.ParseInt(value)
		if !ok {
			return nil, fmt.Sprintf("“%s” is not a valid value.", value)
		}
		exists := c.get(kind, id).exists() || kind == kinds.Users && id == userID
		if problem == "" && (!exists || strconv.Itoa(id) != value) {
			problem = invalidChoice(value)
		}
		ids[i] = id
	}
	return ids, problem
}

// leadingTo tests whether a path of references ends at one of the IDs.
func (c condition) leadingTo(path []*column, ids []int) func(object) bool {
	end := path[len(path)-1]
	if c.lookup == "" && !slices.Contains(ids, 0) && end.compute == nil {
		c.narrow(func() []world.Ref {
			refs := c.existing(end.To, ids)
			for i := len(path) - 1; i > 0; i-- {
				refs = c.referringToAny(refs, backReference{path[i-1].To, path[i].Name})
			}
			return c.referringToAny(refs, backReference{c.model.Path, path[0].Name})
		})
	}
	return anyOf(ids, c.lookup == "n", func(o object, id int) bool {
		value := c.valueAt(o, path)
		if value.IsList() {
			return slices.Contains(value.Ints(), id) || id == 0 && value == "[]"
		}
		return value.Int() == id
	})
}

func (db *store) existing(kind kinds.Path, ids []int) (refs []world.Ref) {
	for _, id := range ids {
		if o := db.get(kind, id); o.exists() {
			refs = append(refs, o.Ref)
		}
	}
	return refs
}

func (db *store) referringToAny(targets []world.Ref, back backReference) (refs []world.Ref) {
	for _, to := range distinct(targets) {
		refs = append(refs, db.referring(to, back)...)
	}
	return refs
}

func distinct(refs []world.Ref) []world.Ref {
	slices.SortFunc(refs, world.Ref.Compare)
	return slices.Compact(refs)
}

// chosen is the one object that a condition names by ID. It is none if the condition is empty.
func (c condition) chosen(kind kinds.Path) (o object, problem string) {
	if last(c.values) == "" {
		return o, ""
	}
	id, _ := django.ParseInt(last(c.values))
	if o = c.get(kind, id); !o.exists() {
		return o, "Select a valid choice. That choice is not one of the available choices."
	}
	return o, ""
}

// objectFilter selects the objects that stand in some relation to the chosen one.
func objectFilter(kind kinds.Path, related func(db *store, o, chosen object) bool) filter {
	return func(c condition) (func(object) bool, string) {
		chosen, problem := c.chosen(kind)
		if !chosen.exists() {
			return nil, problem
		}
		return func(o object) bool { return related(c.store, o, chosen) }, ""
	}
}

// uniformFilter is for a relation that is the same for every object: the one user, or null for a
// kind of which the fake holds none. To name any other is refused.
func uniformFilter(known *kinds.Filter, id int, key string) filter {
	return func(c condition) (func(object) bool, string) {
		if known.Type != kinds.Key {
			ids, problem := c.ids(known.To)
			return anyOf(ids, c.lookup == "n", func(_ object, n int) bool { return n == id }), problem
		}
		for _, value := range c.values {
			if value != "null" && value != key {
				return nil, invalidChoice(value)
			}
		}
		return anyOf(c.values, c.lookup == "n", func(_ object, value string) bool { return value == key }), ""
	}
}

func never[T any](T) bool { return false }

func not(test func(object) bool) func(object) bool { return func(o object) bool { return !test(o) } }
