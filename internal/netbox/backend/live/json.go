package live

import (
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/world"
)

// rewrite maps an object's members in their order, and leaves out those that f
// turns into "".
func rewrite(object gjson.Result, f func(key string, member gjson.Result) world.Value) world.Value {
	var members []string
	for key, member := range object.ForEach {
		if v := f(key.Str, member); v != "" {
			members = append(members, string(world.Text(key.Str)+":"+v))
		}
	}
	return world.Value("{" + strings.Join(members, ",") + "}")
}

// rewriteList maps a list's entries.
func rewriteList(list gjson.Result, f func(entry gjson.Result) world.Value) world.Value {
	return world.List(convert(list.Array(), f))
}

// withMember adds a key to the end of an object, where it overrides an earlier one.
func withMember(object world.Value, key string, value world.Value) world.Value {
	open := object[:len(object)-1]
	if open != "{" {
		open += ","
	}
	return open + world.Text(key) + ":" + value + "}"
}

func raw(v gjson.Result) world.Value { return world.Value(v.Raw) }

func convert[In, Out any](in []In, f func(In) Out) []Out {
	out := make([]Out, len(in))
	for i := range in {
		out[i] = f(in[i])
	}
	return out
}
