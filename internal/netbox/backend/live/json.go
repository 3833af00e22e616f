package live

import (
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/record/trace"
)

// rewrite maps an object's members in their order, and leaves out those that f
// turns into "".
func rewrite(object gjson.Result, f func(key string, member gjson.Result) trace.Value) trace.Value {
	var members []string
	for key, member := range object.ForEach {
		if v := f(key.Str, member); v != "" {
			members = append(members, string(rest.Text(key.Str)+":"+v))
		}
	}
	return trace.Value("{" + strings.Join(members, ",") + "}")
}

// rewriteList maps a list's entries.
func rewriteList(list gjson.Result, f func(entry gjson.Result) trace.Value) trace.Value {
	return rest.List(convert(list.Array(), f))
}

// withMember adds a key to the end of an object, where it overrides an earlier one.
func withMember(object trace.Value, key string, value trace.Value) trace.Value {
	open := object[:len(object)-1]
	if open != "{" {
		open += ","
	}
	return open + rest.Text(key) + ":" + value + "}"
}

func raw(v gjson.Result) trace.Value { return trace.Value(v.Raw) }

func convert[In, Out any](in []In, f func(In) Out) []Out {
	out := make([]Out, len(in))
	for i := range in {
		out[i] = f(in[i])
	}
	return out
}
