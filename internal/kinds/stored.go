package kinds

import (
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
)

// Stored turns an object as NetBox answers it into its writable fields as a write would send them: a
// reference is an ID, a list of references is a sorted list of IDs, and a choice is its value. Two
// states of an object differ in what is stored exactly if their results differ.
func (k *Kind) Stored(object []byte) []byte {
	out := append(make([]byte, 0, len(object)/2), '{')
	for key, value := range gjson.ParseBytes(object).ForEach {
		field := k.Field(key.Str)
		if field == nil || field.ReadOnly {
			continue
		}
		if len(out) > 1 {
			out = append(out, ',')
		}
		out = append(append(out, key.Raw...), ':')
		out = field.appendStored(out, value)
	}
	return append(out, '}')
}

func (f *Field) appendStored(out []byte, value gjson.Result) []byte {
	switch {
	case f.Type == Choice && value.IsObject():
		return append(out, value.Get("value").Raw...)
	case f.Type == Reference && value.IsObject():
		return append(out, value.Get("id").Raw...)
	case f.Type != References:
		return append(out, value.Raw...)
	}
	var ids []int64
	for _, item := range value.Array() {
		ids = append(ids, item.Get("id").Int())
	}
	slices.Sort(ids)
	out = append(out, '[')
	for i, id := range ids {
		if i > 0 {
			out = append(out, ',')
		}
		out = strconv.AppendInt(out, id, 10)
	}
	return append(out, ']')
}
