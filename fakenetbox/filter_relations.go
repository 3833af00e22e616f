package fakenetbox

import (
	"fmt"
	"slices"

	"vlanbench/internal/netbox/django"
)

// keyFilter selects by a related object's name or slug, which must exist. A row without the
// relation has the key "", which the value "null" selects.
func keyFilter[T any](exists func(*store, string) bool, key func(T) string) filter[T] {
	return func(c condition) (func(T) bool, string) {
		keys := slices.Clone(c.values)
		for i, value := range keys {
			if value == "null" {
				keys[i] = ""
			} else if !exists(c.store, value) {
				return nil, invalidChoice(value)
			}
		}
		return anyOf(keys, c.lookup == "n", func(row T, value string) bool { return key(row) == value }), ""
	}
}

// idFilter is keyFilter for a related object's ID.
func idFilter[T any](exists func(*store, int) bool, id func(T) int) filter[T] {
	return func(c condition) (func(T) bool, string) {
		ids := make([]int, len(c.values))
		problem := ""
		for i, value := range c.values {
			if value == "null" {
				continue
			}
			n, ok := django.ParseInt(value)
			if !ok {
				return nil, fmt.Sprintf("“%s” is not a valid value.", value)
			}
			if problem == "" && (!exists(c.store, n) || fmt.Sprint(n) != value) {
				problem = invalidChoice(value)
			}
			ids[i] = n
		}
		return anyOf(ids, c.lookup == "n", func(row T, value int) bool { return id(row) == value }), problem
	}
}

// objectFilter selects the rows that stand in some relation to the one object that it names by ID.
func objectFilter[T any, O object](rows func(*store) *table[O], related func(T, O) bool) filter[T] {
	return func(c condition) (func(T) bool, string) {
		if last(c.values) == "" {
			return nil, ""
		}
		id, _ := django.ParseInt(last(c.values))
		other, ok := rows(c.store).find(id)
		if !ok {
			return nil, "Select a valid choice. That choice is not one of the available choices."
		}
		return func(row T) bool { return related(row, other) }, ""
	}
}

func hasID[O object](rows func(*store) *table[O]) func(*store, int) bool {
	return func(db *store, id int) bool {
		_, ok := rows(db).find(id)
		return ok
	}
}

func hasKey[O object](rows func(*store) *table[O], key func(O) string) func(*store, string) bool {
	return func(db *store, value string) bool {
		return slices.ContainsFunc(*rows(db), func(row O) bool { return key(row) == value })
	}
}

func never[T any](T) bool { return false }

func none[T any](T) int { return 0 }

func blank[T any](T) string { return "" }

func always[T any](value string) func(T) string { return func(T) string { return value } }

// withRelation adds the filters NAME, by key, and NAME_id.
func withRelation[T, O object](filters map[string]filter[T], name string, rows func(*store) *table[O], key func(O) string, get func(T) O) {
	filters[name] = keyFilter(hasKey(rows, key), func(row T) string {
		if isNil(get(row)) {
			return ""
		}
		return key(get(row))
	})
	filters[name+"_id"] = idFilter(hasID(rows), func(row T) int { return idOf(get(row)) })
}

// tagFilter differs from the others in that a row must match all of its values, unless the lookup is "any".
func tagFilter[T object](key func(*entry) string) filter[T] {
	return func(c condition) (func(T) bool, string) {
		for _, value := range c.values {
			if !hasKey(tagRows, key)(c.store, value) {
				return nil, invalidChoice(value)
			}
		}
		has := func(row T, value string) bool { return slices.Contains(mapped(row.base().tags, key), value) }
		if c.lookup != "" {
			return anyOf(c.values, c.lookup == "n", has), ""
		}
		return func(row T) bool {
			return !slices.ContainsFunc(c.values, func(value string) bool { return !has(row, value) })
		}, ""
	}
}
