package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
)

// notFilters are the parameters that page, sort and select.
var notFilters = []string{"brief", "fields", "limit", "offset", "omit", "ordering", "start"}

// lookupOrder is the order in which NetBox's documentation lists the suffixes of filters.
var lookupOrder = []string{
	"n", "any", "lte", "lt", "gte", "gt", "ic", "nic", "iew", "niew", "isw", "nisw", "ie", "nie", "regex", "iregex", "empty",
}

// addFilters needs the kind's fields. It fails for a filter that names objects of an unknown
// collection, since its IDs would reach a real NetBox untranslated.
func (n *netbox) addFilters(kind *kinds.Kind, parameters gjson.Result) error {
	lookups, schemas := map[string][]string{}, map[string]gjson.Result{}
	var names []string
	for _, parameter := range parameters.Array() {
		name, lookup, suffixed := strings.Cut(parameter.Get("name").Str, "__")
		if suffixed {
			lookups[name] = append(lookups[name], lookup)
		} else if !slices.Contains(notFilters, name) {
			names, schemas[name] = append(names, name), parameter.Get("schema")
		}
	}
	var problems []error
	for _, name := range names {
		filter := kinds.Filter{Name: name, Lookups: lookups[name]}
		slices.SortStableFunc(filter.Lookups, func(a, b string) int { return slices.Index(lookupOrder, a) - slices.Index(lookupOrder, b) })
		if refers := n.classify(kind, &filter, schemas); refers && filter.To == "" {
			problems = append(problems, fmt.Errorf("%s: add to Refers in its overlay the collection that ?%s= names", kind.Path, name))
		}
		kind.Filters = append(kind.Filters, filter)
	}
	return errors.Join(problems...)
}

// classify sets a filter's type and collection, and reports whether it must have one. The schema gives
// the type of the values. That they name objects shows in the lookups: such a filter can only be negated.
func (n *netbox) classify(kind *kinds.Kind, filter *kinds.Filter, schemas map[string]gjson.Result) (refers bool) {
	name, schema := filter.Name, schemas[filter.Name]
	value, several := schema, schema.Get("type").Str == "array"
	if several {
		value = schema.Get("items")
	}
	filter.Type = plainType(value)
	stem, endsInID := strings.CutSuffix(name, "_id")
	_, hasType := schemas[stem+"_type"]
	_, typesAnID := schemas[strings.TrimSuffix(name, "_type")+"_id"]
	onlyNegates := slices.Equal(filter.Lookups, []string{"n"}) || slices.Equal(filter.Lookups, []string{"n", "any"})
	// A bare integer is an ID. One with a format or bounds is a number of some column.
	isBareInteger := filter.Type == kinds.Integer && !value.Get("format").Exists() && !value.Get("maximum").Exists()
	field := fieldNamed(kind, name)

	switch {
	case name == "id":
		filter.To = kind.Path
	case endsInID && hasType && !onlyNegates:
		filter.TypeFilter = stem + "_type"
	case filter.Type == kinds.Text && strings.HasSuffix(name, "object_type"),
		filter.Type == kinds.Text && strings.HasSuffix(name, "_type") && typesAnID && n.target(kind, name) == "":
		filter.Type = kinds.ObjectType
	case onlyNegates:
		filter.Type, filter.To = kinds.Key, n.target(kind, name)
		// A filter by name has a twin for IDs. One for a tree takes its IDs as text.
		_, hasTwin := schemas[name+"_id"]
		if endsInID || isBareInteger || !hasTwin && kind.Refers[name] == "" {
			filter.Type = kinds.Reference
		}
		return true
	case field.Type == kinds.Choice, value.Get("enum").Exists(), strings.HasSuffix(name, "_status"):
		filter.Type = kinds.Choice
	case filter.Lookups != nil, field.Name != "" && field.To == "":
	case filter.Type == kinds.Decimal && !endsInID: // a method's number, such as a VID
		filter.Type = kinds.Integer
	case filter.Type == kinds.Decimal, filter.Type == kinds.Integer:
		filter.Type, filter.To = kinds.Integer, n.target(kind, name)
		if isBareInteger {
			filter.Type = kinds.Reference
		}
		return endsInID
	case filter.Type == kinds.Text && !several && (endsInID || strings.HasPrefix(name, "available_")):
		filter.Type, filter.To = kinds.Reference, n.target(kind, name)
		return true
	}
	return false
}

// target returns the collection that a filter names, or "". It is that of the overlay, of the field
// of that name, or of the model whose name the filter's ends in, as "related_to_site" does.
func (n *netbox) target(kind *kinds.Kind, name string) kinds.Path {
	stem := strings.TrimSuffix(name, "_id")
	if to := kind.Refers[name]; to != "" {
		return to
	}
	if to := fieldNamed(kind, stem).To; to != "" {
		return to
	}
	if stem == "ancestor" {
		return kind.Path
	}
	for words := strings.Split(stem, "_"); len(words) > 0; words = words[1:] {
		if to := n.byModel[strings.Join(words, "")]; to != "" {
			return to
		}
	}
	return ""
}

// fieldNamed returns the zero Field if the kind has none of that name.
func fieldNamed(kind *kinds.Kind, name string) kinds.Field {
	if i := slices.IndexFunc(kind.Fields, func(f kinds.Field) bool { return f.Name == name }); i >= 0 {
		return kind.Fields[i]
	}
	return kinds.Field{}
}
