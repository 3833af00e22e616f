package world

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Value is compact JSON in the form that a write takes: a reference is its ID, a choice its
// value and a tag its name. Equal values are equal strings. The zero Value is "not known".
type Value string

// Null is the value of a reference, a choice or a custom field that is not set.
const Null Value = "null"

// Text is a string as a value.
func Text(s string) Value {
	if !strings.ContainsFunc(s, func(c rune) bool { return c < ' ' || c > '~' || c == '"' || c == '\\' }) {
		return Value(`"` + s + `"`)
	}
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return Value(strings.TrimSuffix(quoted.String(), "\n"))
}

// Number is an ID or a whole number as a value.
func Number(n int) Value { return Value(strconv.Itoa(n)) }

// Bool is true or false as a value.
func Bool(b bool) Value { return Value(strconv.FormatBool(b)) }

// Compact spells equal values in the same way, and copies them out of the text that they were parsed from.
func Compact(value gjson.Result) Value {
	switch {
	case value.Type == gjson.Null:
		return Null
	case value.Type == gjson.JSON && len(value.Raw) > len("[]"):
		return Value(value.Get("@ugly").Raw)
	case value.Type == gjson.String && strings.Contains(value.Raw, `\`):
		return Text(value.Str)
	}
	return Value(strings.Clone(value.Raw))
}

// List joins values in their order.
func List(members []Value) Value {
	size := len("[]")
	for _, member := range members {
		size += len(member) + len(",")
	}
	var list strings.Builder
	list.Grow(size)
	list.WriteByte('[')
	for i, member := range members {
		if i > 0 {
			list.WriteByte(',')
		}
		list.WriteString(string(member))
	}
	list.WriteByte(']')
	return Value(list.String())
}

// Set is a sorted list without repeats, as a list of references is kept. It reorders its argument.
func Set(members []Value) Value {
	slices.SortFunc(members, Value.Compare)
	return List(slices.Compact(members))
}

// IDs is the Set of these IDs.
func IDs(ids ...int) Value {
	members := make([]Value, len(ids))
	for i, id := range ids {
		members[i] = Number(id)
	}
	return Set(members)
}

// Compare puts IDs in the order of their numbers, and other values in that of their text.
func (v Value) Compare(other Value) int {
	isText := strings.HasPrefix(string(v), `"`) || strings.HasPrefix(string(other), `"`)
	if !isText && len(v) != len(other) {
		return len(v) - len(other)
	}
	return strings.Compare(string(v), string(other))
}

// Plain is a string without its quotes, a number or a boolean as it is written, and "" for null.
func (v Value) Plain() string {
	if v == "" {
		return ""
	}
	if text, quoted := strings.CutPrefix(string(v), `"`); quoted && !strings.Contains(text, `\`) {
		text, _, _ = strings.Cut(text, `"`)
		return text
	}
	if !strings.ContainsFunc(string(v), func(c rune) bool { return c < '0' || c > '9' }) {
		return string(v)
	}
	return gjson.Parse(string(v)).String()
}

// Int is 0 for anything but a whole number.
func (v Value) Int() int {
	if v == Null {
		return 0
	}
	n, _ := strconv.Atoi(string(v))
	return n
}

// Float is 0 for anything but a number.
func (v Value) Float() float64 {
	n, _ := strconv.ParseFloat(string(v), 64)
	return n
}

// Decimal is a number as NetBox shows one in a decimal field: 10 is 10.0.
func Decimal(n float64) Value {
	text := strconv.FormatFloat(n, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return Value(text)
}

// IsList reports whether the value is a JSON array.
func (v Value) IsList() bool { return strings.HasPrefix(string(v), "[") }

// Members takes a list apart. Null has none, and any other value is its own only member.
func (v Value) Members() (members []Value) {
	if v.isIDs() {
		members = make([]Value, 0, strings.Count(string(v), ",")+1)
	}
	for member := range v.eachMember {
		members = append(members, member)
	}
	return members
}

func (v Value) eachMember(yield func(Value) bool) {
	switch {
	case v == "" || v == Null:
	case !v.IsList():
		yield(v)
	case v.isIDs():
		for id := range strings.SplitSeq(string(v[1:len(v)-1]), ",") {
			if !yield(Value(id)) {
				return
			}
		}
	default:
		gjson.Parse(string(v)).ForEach(func(_, member gjson.Result) bool { return yield(Value(member.Raw)) })
	}
}

// isIDs reports whether the value is a list of one or more IDs. There can be thousands.
func (v Value) isIDs() bool {
	if len(v) <= len("[]") || v[0] != '[' || v[len(v)-1] != ']' {
		return false
	}
	for _, c := range []byte(v[1 : len(v)-1]) {
		if c != ',' && (c < '0' || c > '9') {
			return false
		}
	}
	return true
}

// Ints returns those of the Members that are whole numbers other than 0.
func (v Value) Ints() (numbers []int) {
	for member := range v.eachMember {
		if n := member.Int(); n != 0 {
			numbers = append(numbers, n)
		}
	}
	return numbers
}
