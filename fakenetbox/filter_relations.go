package fakenetbox

import (
	"fmt"
	"slices"
)

// keyFilter selects by a related object's name or slug, which must exist. A row without the
// relation has the key "", which the value "null" selects.
func keyFilter[T any](exists func(*store, string) bool, key func(T) string) filter[T] {
	return func(c condition) (func(T) bool, string) {
		if c.lookup != "" && c.lookup != "n" {
			return nil, ""
		}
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
		if c.lookup != "" && c.lookup != "n" {
			return nil, ""
		}
		ids := make([]int, len(c.values))
		problem := ""
		for i, value := range c.values {
			if value == "null" {
				continue
			}
			n, ok := parseInt(value)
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
	return plain(func(c condition) (func(T) bool, string) {
		if last(c.values) == "" {
			return nil, ""
		}
		id, _ := parseInt(last(c.values))
		other, ok := rows(c.store).find(id)
		if !ok {
			return nil, "Select a valid choice. That choice is not one of the available choices."
		}
		return func(row T) bool { return related(row, other) }, ""
	})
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

// withCommon adds the filters that every inventory object has, and a pair of filters, by key and by
// ID, for each relation to something that the fake never holds, so that naming one is refused.
func withCommon[T object](filters map[string]filter[T], emptyRelations ...string) map[string]filter[T] {
	filters["id"] = numberFilter(idOf[T])
	filters["description"] = textFilter(func(row T) string { return row.base().description })
	filters["tag"] = tagFilter[T]
	for _, name := range append(emptyRelations, "tenant", "owner") {
		filters[name] = keyFilter(func(*store, string) bool { return false }, blank[T])
		filters[name+"_id"] = idFilter(func(*store, int) bool { return false }, func(T) int { return 0 })
	}
	return filters
}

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

// tagFilter differs from the others in that a row must match all of its values.
func tagFilter[T object](c condition) (func(T) bool, string) {
	if c.lookup != "" && c.lookup != "n" {
		return nil, ""
	}
	for _, slug := range c.values {
		if !hasKey(tagRows, (*entry).key)(c.store, slug) {
			return nil, invalidChoice(slug)
		}
	}
	return func(row T) bool {
		slugs := mapped(row.base().tags, (*entry).key)
		return !slices.ContainsFunc(c.values, func(slug string) bool { return slices.Contains(slugs, slug) == (c.lookup == "n") })
	}, ""
}
