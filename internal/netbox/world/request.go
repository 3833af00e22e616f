package world

import (
	"encoding/json"
	"net/url"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/record/trace"
)

// Target is a request's URL, taken apart.
type Target struct {
	// Collection reads like "dcim/interfaces".
	Collection string
	// ID is set when HasID is: the URL is one object's.
	ID    int
	HasID bool
	// Action is what follows the ID.
	Action string
	Query  url.Values
}

// ParseTarget reads an Exchange's Target, keeping what it can of a broken one.
func ParseTarget(target string) Target {
	path, query, _ := strings.Cut(target, "?")
	if plain, err := url.PathUnescape(path); err == nil {
		path = plain
	}
	t := Target{Collection: strings.Trim(strings.TrimPrefix(path, "/api/"), "/"), Query: django.ParseQuery(query)}
	if route, ok := kinds.ParseRoute(path); ok {
		t.Collection, t.Action = string(route.Path), route.Action
		t.ID, t.HasID = django.ParseInt(route.Object)
	}
	return t
}

// Body is the part of a write's JSON that is about one object.
type Body struct {
	// ID is 0 where the write names no object by a number.
	ID     int
	fields gjson.Result
}

// Bodies splits a write's JSON by object. It shows how numbers were written, which
// deltas do not.
func Bodies(x *trace.Exchange) []Body {
	var body gjson.Result
	if json.Valid([]byte(x.Body)) {
		body = gjson.Parse(x.Body)
	}
	if target := ParseTarget(x.Target); target.HasID || !body.IsArray() {
		return []Body{{target.ID, body}}
	}
	var bodies []Body
	for _, item := range body.Array() {
		b := Body{fields: item}
		b.ID, _ = Number(b.Field("id"))
		bodies = append(bodies, b)
	}
	return bodies
}

// Field takes the last of a repeated key, as NetBox does.
func (b Body) Field(name string) (found gjson.Result) {
	b.fields.ForEach(func(key, value gjson.Result) bool {
		if key.Str == name {
			found = value
		}
		return true
	})
	return found
}

// Number reads 20, 20.0 or "20".
func Number(value gjson.Result) (int, bool) {
	if value.Type == gjson.Number {
		return int(value.Int()), true
	}
	if value.Type != gjson.String {
		return 0, false
	}
	n, err := strconv.Atoi(strings.TrimSpace(value.Str))
	return n, err == nil
}

// Numbers reads a number or a list of them, also in the wrong shapes that models
// give them: "20,30", "[20, 30]" and [{"id":20}].
func Numbers(value gjson.Result) []int {
	var numbers []int
	for _, item := range value.Array() {
		if item.IsObject() {
			item = item.Get("id")
		}
		if n, ok := Number(item); ok {
			numbers = append(numbers, n)
		} else if item.Type == gjson.String {
			numbers = append(numbers, ParseNumbers(item.Str)...)
		}
	}
	return numbers
}

// ParseNumbers reads "20" or "20,30", and returns nil for any other text.
func ParseNumbers(text string) []int {
	var numbers []int
	for part := range strings.SplitSeq(strings.Trim(text, "[] "), ",") {
		n, err := strconv.Atoi(strings.TrimSpace(part))
		if err != nil {
			return nil
		}
		numbers = append(numbers, n)
	}
	return numbers
}
