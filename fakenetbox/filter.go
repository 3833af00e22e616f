package fakenetbox

import (
	"fmt"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

// condition is one query parameter: for "vid__gte=10", the lookup "gte" and the value "10".
type condition struct {
	*store
	*selection
	model   *model
	request *request
	lookup  string
	values  []string
}

// filter turns a condition into a test. It returns no test for a condition that NetBox ignores,
// and a problem, in NetBox's words, for one that NetBox refuses.
type filter func(condition) (test func(object) bool, problem string)

// selection is all of a request's filters.
type selection struct {
	tests []func(object) bool
	// shortlists each hold, from an index, every object that can pass.
	shortlists []func() []world.Ref
}

func (s *selection) narrow(shortlist func() []world.Ref) {
	s.shortlists = append(s.shortlists, shortlist)
}

// selection reads the request's filters. A parameter that is not a filter is ignored.
func (m *model) selection(r *request) (*selection, *response) {
	chosen := &selection{}
	var problems fieldErrors
	for key, values := range r.query {
		build, lookup := m.filter(r, key)
		if build == nil {
			continue
		}
		test, problem := build(condition{&r.server.store, chosen, m, r, lookup, values})
		if problem != "" {
			// The two ends of a range, such as time_after and time_before, report as one field.
			problems.add(strings.TrimSuffix(strings.TrimSuffix(key, "_after"), "_before"), problem)
		} else if test != nil {
			chosen.tests = append(chosen.tests, test)
		}
	}
	if problems != nil {
		return nil, reply(http.StatusBadRequest, problems)
	}
	return chosen, nil
}

// selected lists, in no order, the objects of a kind that pass. It tests only those of the shortest list.
func (db *store) selected(kind kinds.Path, s *selection) []object {
	if s.shortlists == nil {
		return slices.DeleteFunc(db.all(kind), not(allOf(s.tests)))
	}
	lists := collect.Map(s.shortlists, func(shortlist func() []world.Ref) []world.Ref { return shortlist() })
	shortest := slices.MinFunc(lists, func(a, b []world.Ref) int { return len(a) - len(b) })
	return slices.DeleteFunc(db.objects(distinct(shortest)), not(allOf(s.tests)))
}

func allOf[T any](tests []func(T) bool) func(T) bool {
	return func(row T) bool {
		return !slices.ContainsFunc(tests, func(test func(T) bool) bool { return !test(row) })
	}
}

// given returns the values that are not empty, without surrounding space.
func (c condition) given() []string {
	var values []string
	for _, value := range c.values {
		if value != "" {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}

// anyOf passes a row that matches one of the values or, if negated, none of them.
func anyOf[V any](values []V, negated bool, matches func(object, V) bool) func(object) bool {
	if len(values) == 0 {
		return nil
	}
	return func(row object) bool {
		return slices.ContainsFunc(values, func(value V) bool { return matches(row, value) }) != negated
	}
}

func invalidChoice(value string) string {
	return fmt.Sprintf("Select a valid choice. %s is not one of the available choices.", value)
}

// flagFilter ignores a value that is not one of Django's spellings of true and false.
func flagFilter(get func(object) bool) filter {
	return func(c condition) (func(object) bool, string) { return flagTest(c, get), "" }
}

func flagTest(c condition, get func(object) bool) func(object) bool {
	switch last(c.values) {
	case "true", "True", "2":
		return get
	case "false", "False", "3":
		return func(row object) bool { return !get(row) }
	}
	return nil
}

// textLookup returns no comparison for a lookup that text fields lack.
func textLookup(lookup string) (matches func(text, value string) bool, negated bool) {
	folded := func(compare func(string, string) bool) func(string, string) bool {
		return func(text, value string) bool { return compare(strings.ToUpper(text), strings.ToUpper(value)) }
	}
	negated = strings.HasPrefix(lookup, "n")
	switch lookup {
	case "", "n":
		matches = func(text, value string) bool { return text == value }
	case "ie", "nie":
		matches = strings.EqualFold
	case "ic", "nic":
		matches = folded(strings.Contains)
	case "isw", "nisw":
		matches = folded(strings.HasPrefix)
	case "iew", "niew":
		matches = folded(strings.HasSuffix)
	case "regex":
		matches = matchesRegexp
	case "iregex":
		matches = func(text, value string) bool { return matchesRegexp(text, "(?i)"+value) }
	}
	return matches, negated
}

func matchesRegexp(text, pattern string) bool {
	matched, err := regexp.MatchString(pattern, text)
	return err == nil && matched
}

func textFilter(get func(object) string) filter {
	return func(c condition) (func(object) bool, string) {
		if c.lookup == "empty" {
			return flagTest(c, func(row object) bool { return get(row) == "" }), ""
		}
		matches, negated := textLookup(c.lookup)
		return anyOf(c.given(), negated, func(row object, value string) bool { return matches(get(row), value) }), ""
	}
}

// caseless makes the plain form of a text filter ignore case. Its "__n" form still minds it.
func caseless(text filter) filter {
	return func(c condition) (func(object) bool, string) {
		if c.lookup == "" {
			c.lookup = "ie"
		}
		return text(c)
	}
}

// choiceFilter is a text filter that takes only the field's choices and, given isNull, "null".
func choiceFilter(valid kinds.Choices, get func(object) string, isNull func(object) bool) filter {
	text := textFilter(get)
	return func(c condition) (func(object) bool, string) {
		matches, negated := textLookup(c.lookup)
		if matches == nil {
			return text(c)
		}
		for _, value := range c.values {
			if valid.Label(value) == "" && (isNull == nil || value != "null") {
				return nil, invalidChoice(value)
			}
		}
		return anyOf(c.values, negated, func(row object, value string) bool {
			if value == "null" {
				return isNull(row)
			}
			return matches(get(row), value)
		}), ""
	}
}

// numberFilter treats a field of 0 as null.
func numberFilter(get func(object) int) filter {
	return nullableFilter(get, func(row object) bool { return get(row) == 0 })
}

func nullableFilter(get func(object) int, isNull func(object) bool) filter {
	return func(c condition) (func(object) bool, string) {
		var matches func(n, value int) bool
		switch c.lookup {
		case "", "n":
			matches = func(n, value int) bool { return n == value }
		case "lt":
			matches = func(n, value int) bool { return n < value }
		case "lte":
			matches = func(n, value int) bool { return n <= value }
		case "gt":
			matches = func(n, value int) bool { return n > value }
		case "gte":
			matches = func(n, value int) bool { return n >= value }
		case "empty":
			return flagTest(c, isNull), ""
		}
		var numbers []int
		for _, value := range c.given() {
			n, ok := parseWhole(value)
			if !ok {
				return nil, "Enter a whole number."
			}
			numbers = append(numbers, n)
		}
		return anyOf(numbers, c.lookup == "n", func(row object, value int) bool {
			return !isNull(row) && matches(get(row), value)
		}), ""
	}
}

// decimalFilter takes one number, the last if there are several.
func decimalFilter(matches func(object, int) bool) filter {
	return func(c condition) (func(object) bool, string) {
		text := strings.TrimSpace(last(c.values))
		if text == "" {
			return nil, ""
		}
		n, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
			return nil, "Enter a number."
		}
		if strings.Contains(text, ".") {
			return nil, "Ensure that there are no more than 0 decimal places."
		}
		return func(row object) bool { return matches(row, int(n)) }, ""
	}
}

// searchFilter is "q". It hands the row and the search text to matches.
func searchFilter(matches func(db *store, row object, q string) bool) filter {
	return func(c condition) (func(object) bool, string) {
		q := strings.TrimSpace(last(c.values))
		if q == "" {
			return nil, ""
		}
		return func(row object) bool { return matches(c.store, row, q) }, ""
	}
}

func mentions(q string, texts ...string) bool {
	q = strings.ToUpper(q)
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToUpper(text), q) })
}

// mentions looks in those of the fields that the object has.
func (db *store) mentions(q string, o object, fields ...string) bool {
	return slices.ContainsFunc(fields, func(name string) bool {
		c := o.model.named[name]
		return c != nil && mentions(q, db.value(o, c).Plain())
	})
}
