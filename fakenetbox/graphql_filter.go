package fakenetbox

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

// filter turns the input "filters" into a test. All its keys must hold, or else its "OR".
func (x *execution) filter(m *model, input gjson.Result) func(object) bool {
	var tests []func(object) bool
	for key, value := range input.ForEach {
		if value.Type != gjson.Null && key.Str != "OR" && key.Str != "DISTINCT" {
			tests = append(tests, x.condition(m, key.Str, value))
		}
	}
	if !input.Get("OR").IsObject() {
		return allOf(tests)
	}
	own, other := allOf(tests), x.filter(m, input.Get("OR"))
	return func(o object) bool { return tests != nil && own(o) || other(o) }
}

// condition is one key of a filter.
func (x *execution) condition(m *model, name string, input gjson.Result) func(object) bool {
	if to, related := x.relation(m, name); to != nil {
		matches := x.filter(to, input)
		return func(o object) bool { return slices.ContainsFunc(related(o), matches) }
	}
	if own := m.graphFilters[name]; own != nil {
		return own(x.store, world.Compact(input))
	}
	field, reference := m.named[name], m.named[strings.TrimSuffix(name, "_id")]
	switch {
	case name == "AND":
		return x.filter(m, input)
	case name == "NOT":
		return not(x.filter(m, input))
	case field != nil && isScalar(field.Type):
		matches := x.lookup(field.Field, input)
		return func(o object) bool { return matches(gjson.Parse(string(x.value(o, field)))) }
	case field == nil && reference != nil && reference.Type == kinds.Reference && !input.IsObject():
		return func(o object) bool { return x.value(o, reference) == world.Number(int(input.Int())) }
	}
	x.request.lack("the GraphQL filter %q of %s", name, m.Model)
	return never[object]
}

// textLookups gives REST's name for each of GraphQL's lookups on text that has one.
var textLookups = map[string]string{
	"i_exact": "ie", "i_contains": "ic", "i_starts_with": "isw", "i_ends_with": "iew", "regex": "regex", "i_regex": "iregex",
}

// lookup turns an input like {"gte": 10, "lt": 20} into a test of a field's value.
func (x *execution) lookup(field *kinds.Field, input gjson.Result) func(gjson.Result) bool {
	if !input.IsObject() {
		return x.comparison(field, "exact", input)
	}
	var tests []func(gjson.Result) bool
	for key, operand := range input.ForEach {
		switch {
		case operand.Type == gjson.Null:
		case operand.IsObject(): // such as "filter_lookup" or "range"
			tests = append(tests, x.lookup(field, operand))
		case key.Str == "is_null":
			tests = append(tests, func(v gjson.Result) bool { return (v.Type == gjson.Null) == operand.Bool() })
		case key.Str == "in_list":
			options := collect.Map(operand.Array(), func(item gjson.Result) func(gjson.Result) bool { return x.comparison(field, "exact", item) })
			tests = append(tests, func(v gjson.Result) bool {
				return slices.ContainsFunc(options, func(equals func(gjson.Result) bool) bool { return equals(v) })
			})
		default:
			tests = append(tests, x.comparison(field, key.Str, operand))
		}
	}
	return allOf(tests)
}

// comparison passes no null value.
func (x *execution) comparison(field *kinds.Field, operator string, operand gjson.Result) func(gjson.Result) bool {
	text := operand.String()
	if field.Type == kinds.Choice {
		text = x.choiceOf(field, text)
	}
	var matches func(v gjson.Result) bool
	switch operator {
	case "exact":
		matches = func(v gjson.Result) bool { return v.String() == text }
	case "contains":
		matches = func(v gjson.Result) bool { return strings.Contains(v.String(), text) }
	case "starts_with":
		matches = func(v gjson.Result) bool { return strings.HasPrefix(v.String(), text) }
	case "ends_with":
		matches = func(v gjson.Result) bool { return strings.HasSuffix(v.String(), text) }
	case "gt":
		matches = func(v gjson.Result) bool { return v.Int() > operand.Int() }
	case "gte", "start":
		matches = func(v gjson.Result) bool { return v.Int() >= operand.Int() }
	case "lt":
		matches = func(v gjson.Result) bool { return v.Int() < operand.Int() }
	case "lte", "end":
		matches = func(v gjson.Result) bool { return v.Int() <= operand.Int() }
	default:
		if textLookups[operator] == "" {
			x.request.lack("the GraphQL lookup %q", operator)
			return never[gjson.Result]
		}
		compare, _ := textLookup(textLookups[operator])
		matches = func(v gjson.Result) bool { return compare(v.String(), text) }
	}
	return func(v gjson.Result) bool { return v.Type != gjson.Null && matches(v) }
}

// choiceOf returns the choice that an enum's value like MODE_TAGGED_ALL stands for.
func (x *execution) choiceOf(field *kinds.Field, enum string) string {
	_, unprefixed, _ := strings.Cut(enum, "_")
	for _, choice := range field.Choices {
		if name := strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace(choice.Value)); name == unprefixed || name == enum {
			return choice.Value
		}
	}
	x.request.lack("the GraphQL value %s of %q", enum, field.Name)
	return ""
}
