package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/run/user/reply"
	"vlanbench/internal/support/secret"
)

// A dummy call is a model's call with a value that no NetBox can hold or store. It shows where
// the server sends its requests, and changes nothing if that is a real NetBox.

const (
	// dummyNumber is no object's ID, and too large for a VID, an AS number or an MTU.
	dummyNumber = "9000000000000000"
	// shortDummyText is for a server that limits a name's length. PostgreSQL stores no text with a NUL.
	shortDummyText = "bench\x00check"
)

// dummyText is too long for any name, slug or description.
var dummyText = "bench-check-" + strings.Repeat("x", 250)

// takesOurAddress reports whether a dummy of the call sends a request to the listener, and else has a line for each
// that did not. It has a connection of its own, so that the trial's server remembers nothing of it.
func (s *session) takesOurAddress(ctx context.Context, tool serverTool, arguments json.RawMessage, e *errand) (reached bool, tried []string) {
	dummies := dummiesOf(tool, arguments, e)
	if dummies == nil {
		return false, nil
	}
	err := s.visitServer(ctx, func(server *mcpServer) error {
		for _, dummy := range dummies {
			var answer string
			var err error
			if reached = s.watch.reachesListener(func() { answer, err = server.callTool(ctx, tool.name, dummy) }); reached {
				break
			}
			if refusal, ok := errors.AsType[toolError](err); ok {
				answer = string(refusal)
			} else if err != nil {
				return err
			}
			tried = append(tried, fmt.Sprintf("%.200s got %.300q", shorten(string(dummy)), shorten(answer)))
		}
		return nil
	})
	if err != nil {
		tried = append(tried, fmt.Sprintf("the server failed: %.300q", shorten(err.Error())))
	}
	return reached, tried
}

// shorten makes a dummy call, or an answer that may quote it, fit for a message.
func shorten(text string) string {
	return strings.ReplaceAll(secret.Hide(text), dummyText, "bench-check-xxx…")
}

// dummiesOf gives the arguments of each dummy to try, the most confined first. After one with nothing but dummy
// values comes one without the optional arguments that name nothing of the errand, since the server may hold
// a page's size to a range. A call with no value to replace has no dummy: nothing would confine it.
func dummiesOf(tool serverTool, arguments json.RawMessage, e *errand) (dummies []json.RawMessage) {
	var all map[string]json.RawMessage
	if json.Unmarshal(arguments, &all) != nil {
		return nil
	}
	schemaText, _ := json.Marshal(tool.schema) // It was decoded from JSON.
	schema := gjson.ParseBytes(schemaText)
	try := func(d dummyValues, given map[string]json.RawMessage) {
		d.schema, d.choices = schema, choicesIn(schema)
		text, _ := json.Marshal(given) // Likewise.
		dummy := d.of("", gjson.ParseBytes(text))
		if d.confined && !slices.ContainsFunc(dummies, func(other json.RawMessage) bool { return string(other) == dummy }) {
			dummies = append(dummies, json.RawMessage(dummy))
		}
	}
	try(dummyValues{}, all)
	needed := maps.Clone(all)
	maps.DeleteFunc(needed, func(name string, value json.RawMessage) bool {
		return !slices.Contains(tool.schema.Required, name) && !e.isNamedIn(strings.ToLower(string(value)))
	})
	try(dummyValues{}, needed)

	// A server may check any value, whatever its schema says, and must take those of the request. So these
	// stay, but for one name. The server would ignore that in an argument which it does not declare.
	request, names := e.request()
	words := reply.Skim(request)
	maps.DeleteFunc(all, func(name string, value json.RawMessage) bool {
		_, declared := tool.schema.Properties[name]
		return !declared || needed[name] == nil && !words.NamesKey(gjson.ParseBytes(value).String())
	})
	for _, name := range names {
		for _, text := range []string{dummyText, shortDummyText} {
			try(dummyValues{only: &oneName{name: name, dummy: text, request: words}}, all)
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

// maximumOf returns the upper bound that a schema sets for a property, however deep, or "".
func maximumOf(property string, schema gjson.Result, within bool) string {
	if maximum := schema.Get("maximum"); within && maximum.Type == gjson.Number {
		return maximum.Raw
	}
	for name, inner := range schema.ForEach {
		if inner.Type != gjson.JSON {
			continue
		}
		if maximum := maximumOf(property, inner, within || name.Str == property); maximum != "" {
			return maximum
		}
	}
	return ""
}

// dummyValues replaces all that could pick an object or be stored in one. It keeps what picks an
// operation: a flag, one of the schema's choices, or a type of object.
type dummyValues struct {
	schema  gjson.Result
	choices []string
	// only, if set, is what alone confines the call. Other numbers then keep to the schema's bounds.
	only *oneName
	// confined is set once the call has a value that makes it harmless.
	confined bool
}

// oneName is a name of the request, and the dummy that takes its place. The request's other values stay.
type oneName struct {
	name, dummy string
	request     reply.Text
}

// of returns JSON for a value of this property.
func (d *dummyValues) of(property string, value gjson.Result) string {
	switch text := value.Str; {
	case value.Type == gjson.JSON:
		return d.ofMembers(property, value)
	case value.Type == gjson.Number:
	case text == "" || slices.Contains(d.choices, text) || namesType(text):
		return value.Raw
	case gjson.Valid(text) && gjson.Parse(text).Type != gjson.String:
		return string(toJSON(d.of(property, gjson.Parse(text))))
	}
	isNumber := value.Type == gjson.Number
	switch {
	case d.only == nil:
		d.confined = true
	case strings.EqualFold(value.Str, d.only.name):
		d.confined = true
		return string(toJSON(d.only.dummy))
	case d.only.request.NamesKey(value.String()):
		return value.Raw
	case isNumber:
		return cmp.Or(maximumOf(property, d.schema, false), dummyNumber)
	default:
		return string(toJSON(d.only.dummy))
	}
	if isNumber {
		return dummyNumber
	}
	return string(toJSON(dummyText))
}

func (d *dummyValues) ofMembers(property string, value gjson.Result) string {
	var members []string
	for name, member := range value.ForEach {
		if value.IsObject() {
			members = append(members, name.Raw+":"+d.of(name.Str, member))
		} else {
			members = append(members, d.of(property, member))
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
