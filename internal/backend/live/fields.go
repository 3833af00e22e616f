package live

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// value is JSON text. Two equal values have the same text.
type value string

const null value = "null"

// MarshalJSON writes the text as it is.
func (v value) MarshalJSON() ([]byte, error) { return []byte(v), nil }

// fields are the writable fields of an object, in NetBox's own IDs.
type fields map[string]value

func number(n int) value { return value(strconv.Itoa(n)) }

func text(s string) value {
	quoted, _ := json.Marshal(s) // a string always encodes
	return value(quoted)
}

// reference takes 0 for none.
func reference(id int) value {
	if id == 0 {
		return null
	}
	return number(id)
}

func idSet(ids []int) value {
	return array(convert(slices.Sorted(slices.Values(ids)), number))
}

func array(values []value) value { return "[" + join(values) + "]" }

func join(values []value) value {
	return value(strings.Join(convert(values, func(v value) string { return string(v) }), ","))
}

// rewrite maps an object's members in their order, and leaves out those that f
// turns into "".
func rewrite(object gjson.Result, f func(key string, member gjson.Result) value) value {
	var members []value
	object.ForEach(func(key, member gjson.Result) bool {
		if v := f(key.Str, member); v != "" {
			members = append(members, text(key.Str)+":"+v)
		}
		return true
	})
	return "{" + join(members) + "}"
}

func convert[In, Out any](in []In, f func(In) Out) []Out {
	out := make([]Out, len(in))
	for i := range in {
		out[i] = f(in[i])
	}
	return out
}
