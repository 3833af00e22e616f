package fakenetbox

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
)

// filter finds the filter of a query parameter. It returns none for a parameter that NetBox ignores,
// and for one that the fake lacks, which it notes in the request.
func (c *collection[T]) filter(r *request, parameter string) (build filter[T], lookup string) {
	if name, custom := strings.CutPrefix(parameter, "cf_"); custom {
		name, lookup, _ = strings.Cut(name, "__")
		return customFilter[T](r.server.customField(c.kind, name)), lookup
	}
	known, lookup := c.kind.Filter(parameter)
	if known == nil {
		return nil, ""
	}
	if build = c.filters[known.Name]; build == nil {
		build = tableFilter[T](&r.server.store, c.kind, known)
	}
	if build == nil {
		r.lack("the filter %q of %s", parameter, c.kind.Path)
	}
	return build, lookup
}

// tableFilter makes the filters that all kinds share, and those that follow from the table of kinds
// alone. It returns nil for one that needs rules of its own.
func tableFilter[T object](db *store, kind *kinds.Kind, known *kinds.Filter) filter[T] {
	switch known.Name {
	case "id":
		return numberFilter(idOf[T])
	case "tag":
		return tagFilter[T]((*entry).key)
	case "tag_id":
		return tagFilter[T](func(tag *entry) string { return strconv.Itoa(tag.id) })
	case "created", "created_after", "created_before", "time_after", "time_before":
		return timeFilter(known.Name, func(row T) time.Time { return row.base().created })
	case "last_updated":
		return timeFilter(known.Name, func(row T) time.Time { return row.base().updated })
	case "created_by_request":
		return byRequestFilter[T]("create")
	case "updated_by_request":
		return byRequestFilter[T]("update")
	case "modified_by_request":
		return byRequestFilter[T]("create", "update")
	}
	if known.To != "" && kinds.Find(known.To) == nil && !slices.Contains(neverEmpty, known.To) {
		return emptyRelationFilter[T](known)
	}
	if field := kind.Field(known.Name); field != nil && field.Type == known.Type {
		return fieldFilter[T](db, field)
	}
	return nil
}

// emptyRelationFilter selects by objects of which the fake never holds any, so that naming one is refused.
func emptyRelationFilter[T any](known *kinds.Filter) filter[T] {
	switch {
	case known.Type == kinds.Integer:
		return numberFilter(none[T])
	case known.Type == kinds.Key:
		return keyFilter(func(*store, string) bool { return false }, blank[T])
	case known.Lookups == nil:
		return objectFilter(func(*store) *table[*entry] { return new(table[*entry]) }, func(T, *entry) bool { return false })
	}
	return idFilter(func(*store, int) bool { return false }, none[T])
}

// fieldFilter selects by the value that a GET shows.
func fieldFilter[T object](db *store, field *kinds.Field) filter[T] {
	text := func(row T) string { return db.scalar(row, field.Name).Str }
	isNull := func(row T) bool { return db.scalar(row, field.Name).Type == gjson.Null }
	switch field.Type {
	case kinds.Text:
		return textFilter(text)
	case kinds.Integer:
		return nullableFilter(func(row T) int { return int(db.scalar(row, field.Name).Int()) }, isNull)
	case kinds.Boolean:
		return flagFilter(func(row T) bool { return db.scalar(row, field.Name).Bool() })
	case kinds.Choice:
		if !field.Nullable {
			isNull = nil
		}
		return choiceFilter(field.Choices, text, isNull)
	default:
		return nil
	}
}

func isScalar(t kinds.Type) bool {
	return t == kinds.Text || t == kinds.Integer || t == kinds.Boolean || t == kinds.Choice
}

// scalar is value for a field that isScalar. It gives a choice without its label.
func (db *store) scalar(o stored, field string) gjson.Result {
	value := db.value(o, field)
	if value.IsObject() {
		return value.Get("value")
	}
	return value
}

// timeFilter takes the comparison from the lookup, or from the end of a name like "time_after".
func timeFilter[T any](name string, get func(T) time.Time) filter[T] {
	return func(c condition) (func(T) bool, string) {
		if strings.HasSuffix(name, "_after") {
			c.lookup, c.values = "gte", c.values[len(c.values)-1:]
		} else if strings.HasSuffix(name, "_before") {
			c.lookup, c.values = "lte", c.values[len(c.values)-1:]
		}
		if c.lookup != "empty" {
			c.values = c.given()
			for i, text := range c.values {
				t, ok := parseTime(text)
				if !ok {
					return nil, "Enter a valid date/time."
				}
				c.values[i] = strconv.FormatInt(t.UnixMicro(), 10)
			}
		}
		return numberFilter(func(row T) int { return int(get(row).UnixMicro()) })(c)
	}
}

func parseTime(text string) (time.Time, bool) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if t, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}
