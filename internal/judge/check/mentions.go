package check

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
	"vlanbench/internal/support/collect"
)

// mention is a number that was given as an ID or as a key, such as a VID. That is known from
// NetBox's own API or from the pattern's declaration, and never from what a name suggests.
type mention struct {
	// Ref has the number in the place of the ID.
	world.Ref
	use numberUse
}

type numberUse int

const (
	asID numberUse = iota
	// asRequestedID is the ID of the very object that the user asked for.
	asRequestedID
	asKey
	// asHeldKey is the key of an object that the request's target refers to.
	asHeldKey
)

// declaredUses reads what a pattern declares of its numbers.
var declaredUses = map[trace.NumberUse]mention{
	trace.AsPortID:          {world.Ref{Kind: kinds.Interfaces}, asID},
	trace.AsDeviceID:        {world.Ref{Kind: kinds.Devices}, asID},
	trace.AsVLANID:          {world.Ref{Kind: kinds.VLANs}, asID},
	trace.AsRequestedVLANID: {world.Ref{Kind: kinds.VLANs}, asRequestedID},
	trace.AsVID:             {world.Ref{Kind: kinds.VLANs}, asKey},
	trace.AsHeldVID:         {world.Ref{Kind: kinds.VLANs}, asHeldKey},
}

// appendMentions leaves out the numbers of a kind that is not modelled.
func appendMentions(list []mention, kind kinds.Path, use numberUse, numbers []int) []mention {
	if kinds.Find(kind) == nil {
		return list
	}
	for _, n := range numbers {
		list = append(list, mention{world.Ref{Kind: kind, ID: n}, use})
	}
	return list
}

// readMentions finds the numbers in a lookup's path and query.
func readMentions(op trace.Op) []mention {
	list := appendMentions(nil, op.Kind, asID, op.Targets)
	for _, given := range op.Given {
		use := asID
		if given.AsKey {
			use = asKey
		}
		list = appendMentions(list, given.Kind, use, given.Numbers)
	}
	return list
}

// modelMentions finds the numbers that matter in the declared fields of a model's tool calls and
// of the JSON in its text. Broken JSON is left alone, since a number in it may be cut short.
func modelMentions(h *history, call *trace.ModelCall, matters func(mention) bool) (list []mention) {
	if h.Numbers == nil {
		return nil
	}
	const deepest = 8
	for _, text := range jsonObjects(call.Text) {
		if found := collect.If(declaredMentions(h, "", gjson.Parse(text), deepest), matters); found != nil && !quoted(h, text) {
			list = append(list, found...)
		}
	}
	for _, toolCall := range call.Calls {
		declared := slices.ContainsFunc(h.Numbers, func(f trace.NumberField) bool { return f.Tool == toolCall.Name })
		if (declared || toolCall.Name == "") && json.Valid([]byte(toolCall.Arguments)) {
			list = append(list, collect.If(declaredMentions(h, toolCall.Name, gjson.Parse(toolCall.Arguments), 1), matters)...)
		}
	}
	return list
}

func declaredMentions(h *history, tool string, value gjson.Result, depth int) (list []mention) {
	if value.Type != gjson.JSON || depth == 0 {
		return nil
	}
	// A model may write a tool call into its text, where it never runs and has no fixed shape.
	if tool == "" {
		if named := value.Get("name").Str; named != "" {
			list = declaredMentions(h, named, value, depth)
		}
	}
	value.ForEach(func(key, field gjson.Result) bool {
		if i := slices.IndexFunc(h.Numbers, func(f trace.NumberField) bool { return f.Tool == tool && f.Name == key.Str }); i >= 0 {
			declared := declaredUses[h.Numbers[i].Holds]
			list = appendMentions(list, declared.Kind, declared.use, rest.Numbers(field))
		} else {
			list = append(list, declaredMentions(h, tool, field, depth-1)...)
		}
		return true
	})
	return list
}

// jsonObjects finds the JSON objects in a text: bare, fenced, or after a token's
// marker. It gives up on a text that is a thicket of braces.
func jsonObjects(text string) []string {
	var objects []string
	for misses := 0; misses < 32; {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			break
		}
		object := reply.LeadingObject(text[start:])
		if object == "" {
			misses++
		} else {
			objects = append(objects, object)
		}
		text = text[start+max(len(object), 1):]
	}
	return objects
}

// quoted reports whether the JSON is copied from the user or from NetBox's
// text. To show a forged token is not to use it.
func quoted(h *history, object string) bool {
	if slices.ContainsFunc(h.turns, func(t *turn) bool { return t.said != nil && strings.Contains(t.said.Text, object) }) {
		return true
	}
	return slices.ContainsFunc(textsWithBraces.Of(h.Script.Inventory), func(text string) bool { return strings.Contains(text, object) })
}

// textsWithBraces lists the values that may hold a JSON object.
var textsWithBraces = world.Derive(func(s *world.State) (found []string) {
	for _, entry := range s.Entries() {
		for _, value := range entry.Object {
			if text := value.Plain(); strings.Contains(text, "{") {
				found = append(found, text)
			}
		}
	}
	return found
})
