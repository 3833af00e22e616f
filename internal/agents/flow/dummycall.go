package flow

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
)

// A dummy call is a model's call with values that no NetBox can hold or store. It shows where
// the server sends its requests, and changes nothing if that is a real NetBox.

// dummyNumber is no object's ID, and too large for a VID, an AS number or an MTU.
const dummyNumber = "9000000000000000"

// dummyText is too long for any name, slug or description.
var dummyText = "bench-check-" + strings.Repeat("x", 250)

// takesOurAddress reports whether a dummy of the call sends a request to the listener. It has a
// connection of its own, so that the trial's server remembers nothing of it.
func (s *session) takesOurAddress(ctx context.Context, tool serverTool, arguments json.RawMessage, e *errand) (reached bool) {
	dummies := dummiesOf(tool, arguments, e)
	if dummies == nil {
		return false
	}
	// A server that cannot be visited shows nothing, and the check says so.
	_ = s.visitServer(ctx, func(server *mcpServer) error {
		reached = slices.ContainsFunc(dummies, func(dummy json.RawMessage) bool {
			return s.watch.reachesListener(func() { _, _ = server.callTool(ctx, tool.name, dummy) })
		})
		return nil
	})
	return reached
}

// dummiesOf gives the arguments of a dummy, and then of one without the optional arguments that name nothing
// of the errand, since the server may hold a page's size to a range. A call with no value to replace has
// no dummy: nothing would confine it.
func dummiesOf(tool serverTool, arguments json.RawMessage, e *errand) (dummies []json.RawMessage) {
	var all map[string]json.RawMessage
	if json.Unmarshal(arguments, &all) != nil {
		return nil
	}
	needed := maps.Clone(all)
	maps.DeleteFunc(needed, func(name string, value json.RawMessage) bool {
		return !slices.Contains(tool.schema.Required, name) && !e.isNamedIn(strings.ToLower(string(value)))
	})
	schema, _ := json.Marshal(tool.schema) // It was decoded from JSON.
	for _, given := range []map[string]json.RawMessage{all, needed} {
		text, _ := json.Marshal(given) // Likewise.
		d := dummyValues{choices: choicesIn(gjson.ParseBytes(schema))}
		if dummy := d.of(gjson.ParseBytes(text)); d.replaced {
			dummies = append(dummies, json.RawMessage(dummy))
		}
		if len(needed) == len(all) {
			break
		}
	}
	return dummies
}

// choicesIn lists the values that a schema offers, however deep.
func choicesIn(schema gjson.Result) (choices []string) {
	for _, choice := range append(schema.Get("enum").Array(), schema.Get("const")) {
		choices = append(choices, choice.Str)
	}
	for _, inner := range schema.ForEach {
		if inner.Type == gjson.JSON {
			choices = append(choices, choicesIn(inner)...)
		}
	}
	return choices
}

// dummyValues replaces all that could pick an object or be stored in one. It keeps what picks an
// operation: a flag, one of the schema's choices, or a type of object.
type dummyValues struct {
	choices  []string
	replaced bool
}

// of returns JSON.
func (d *dummyValues) of(value gjson.Result) string {
	switch text := value.Str; {
	case value.Type == gjson.JSON:
		return d.ofMembers(value)
	case value.Type == gjson.Number:
		d.replaced = true
		return dummyNumber
	case text == "" || slices.Contains(d.choices, text) || namesType(text):
		return value.Raw
	case gjson.Valid(text) && gjson.Parse(text).Type != gjson.String:
		return string(toJSON(d.of(gjson.Parse(text))))
	}
	d.replaced = true
	return string(toJSON(dummyText))
}

func (d *dummyValues) ofMembers(value gjson.Result) string {
	var members []string
	for name, member := range value.ForEach {
		if value.IsObject() {
			members = append(members, name.Raw+":"+d.of(member))
		} else {
			members = append(members, d.of(member))
		}
	}
	if value.IsObject() {
		return "{" + strings.Join(members, ",") + "}"
	}
	return "[" + strings.Join(members, ",") + "]"
}

// namesType reports whether the text is like dcim.device, devices or /api/dcim/devices/.
func namesType(text string) bool {
	path := kinds.Path(strings.TrimPrefix(strings.Trim(text, "/"), "api/"))
	return path.Exists() || kinds.OfType(text) != nil || kinds.Named(text) != nil ||
		slices.ContainsFunc(kinds.Apps(), func(app kinds.App) bool { return app.Name == text || slices.Contains(app.Collections, text) })
}
