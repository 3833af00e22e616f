package fakenetbox

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// filter finds the filter of a query parameter. It returns none for a parameter that NetBox ignores,
// and for one that the fake lacks, which it notes in the request.
func (m *model) filter(r *request, parameter string) (build filter, lookup string) {
	if name, custom := strings.CutPrefix(parameter, "cf_"); custom {
		name, lookup, _ = strings.Cut(name, "__")
		return customFilter(r.server.customField(m, name)), lookup
	}
	known, lookup := m.Filter(parameter)
	if known == nil {
		return nil, ""
	}
	if build = m.filters[known.Name]; build == nil {
		build = m.tableFilter(known)
	}
	if build == nil {
		r.lack("the filter %q of %s", parameter, m.Path)
	}
	return build, lookup
}

// tableFilter makes the filters that all kinds share, and those that follow from the table of kinds
// alone. It returns nil for one that needs rules of its own.
func (m *model) tableFilter(known *kinds.Filter) filter {
	switch known.Name {
	case "q":
		return searchFilter(func(db *store, o object, q string) bool { return db.mentions(q, o, m.searched...) })
	case "tag", "tag_id":
		return tagFilter(known.Name == "tag_id")
	case "created", "created_after", "created_before", "last_updated", "time_after", "time_before":
		return timeFilter(known.Name)
	case "created_by_request":
		return byRequestFilter(m, "create")
	case "updated_by_request":
		return byRequestFilter(m, "update")
	case "modified_by_request":
		return byRequestFilter(m, "create", "update")
	}
	switch {
	case known.To == kinds.Users:
		return uniformFilter(known, userID, userName)
	case known.To != "" && models[known.To] == nil && !slices.Contains(neverEmpty, known.To):
		return emptyRelationFilter(known)
	case known.Type == kinds.Reference || known.Type == kinds.Key:
		return m.relationFilter(known)
	}
	switch path := m.pathTo(known.Name); {
	case path == nil || path[len(path)-1].Type != known.Type:
		return nil
	case known.Type == kinds.ObjectType:
		return caseless(fieldFilter(known.Name))
	case known.Type == kinds.Decimal && len(path) == 1:
		return decimalFieldFilter(path[0])
	case isScalar(known.Type):
		return fieldFilter(known.Name)
	}
	return nil
}

// relationFilter is one like "site" or "site_id".
func (m *model) relationFilter(known *kinds.Filter) filter {
	if byPlace := m.placeFilter(known); byPlace != nil {
		return byPlace
	}
	name := strings.TrimSuffix(known.Name, "_id")
	switch path := m.pathTo(name); {
	case path == nil || path[len(path)-1].To != known.To || models[known.To] == nil:
		return nil
	case known.Type == kinds.Key:
		return keyFilter(name, models[known.To].keyField())
	default:
		return idFilter(path)
	}
}

// emptyRelationFilter selects by objects of which the fake never holds any.
func emptyRelationFilter(known *kinds.Filter) filter {
	switch {
	case known.Type == kinds.Integer:
		return numberFilter(func(object) int { return 0 })
	case known.Type != kinds.Key && known.Lookups == nil:
		return objectFilter(known.To, nil)
	}
	return uniformFilter(known, 0, "null")
}

// fieldFilter selects by the value that a name for pathTo leads to.
func fieldFilter(name string) filter {
	return func(c condition) (func(object) bool, string) {
		path := c.model.pathTo(name)
		field := path[len(path)-1]
		text := func(o object) string { return c.valueAt(o, path).Plain() }
		isNull := func(o object) bool { return c.valueAt(o, path) == world.Null }
		if len(path) == 1 {
			c.narrowByValue(field)
		}
		switch field.Type {
		case kinds.Integer:
			return nullableFilter(func(o object) int { return c.valueAt(o, path).Int() }, isNull)(c)
		case kinds.Boolean:
			return flagTest(c, func(o object) bool { return c.valueAt(o, path) == "true" }), ""
		case kinds.Choice:
			if !field.Nullable {
				isNull = nil
			}
			return choiceFilter(field.Choices, text, isNull)(c)
		default:
			return textFilter(text)(c)
		}
	}
}

// narrowByValue offers the index of an ID, a stored number or a stored text.
func (c condition) narrowByValue(field *column) {
	values := c.given()
	indexed := field.Name == "id" || field.compute == nil && (field.Type == kinds.Integer || field.Type == kinds.Text)
	if !indexed || c.lookup != "" && c.lookup != "ie" || values == nil || slices.Contains(values, "") {
		return
	}
	c.narrow(func() (refs []world.Ref) {
		for _, value := range values {
			switch n, _ := parseWhole(value); {
			case field.Name == "id":
				refs = append(refs, c.existing(c.model.Path, []int{n})...)
			case field.Type == kinds.Integer:
				refs = append(refs, c.having(c.model.Path, field.Name, world.Number(n))...)
			default:
				refs = append(refs, c.having(c.model.Path, field.Name, world.Text(value))...)
			}
		}
		return refs
	})
}

func isScalar(t kinds.Type) bool {
	return t == kinds.Text || t == kinds.Integer || t == kinds.Boolean || t == kinds.Choice
}

// timeFilter takes the comparison from the lookup, or from the end of a name like "time_after".
func timeFilter(name string) filter {
	field := strings.TrimSuffix(strings.TrimSuffix(name, "_after"), "_before")
	return func(c condition) (func(object) bool, string) {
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
		return numberFilter(func(row object) int { return int(c.timeOf(row, field).UnixMicro()) })(c)
	}
}

func parseTime(text string) (time.Time, bool) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if t, err := time.Parse(layout, strings.Replace(text, " ", "object", 1)); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}
