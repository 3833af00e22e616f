package check

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
)

// mention is a number that was given as an ID or a VID. That is known from NetBox's
// own API or from the pattern's declaration, and never from what a name suggests.
type mention struct {
	use trace.NumberUse
	n   int
}

func (m mention) object() world.Ref {
	switch m.use {
	case trace.AsPortID:
		return world.Ref{Kind: kinds.Interfaces, ID: m.n}
	case trace.AsDeviceID:
		return world.Ref{Kind: kinds.Devices, ID: m.n}
	}
	return world.Ref{Kind: kinds.VLANs, ID: m.n}
}

func appendMentions(list []mention, use trace.NumberUse, numbers []int) []mention {
	for _, n := range numbers {
		list = append(list, mention{use, n})
	}
	return list
}

// idUses holds the collections whose IDs are judged.
var idUses = map[string]trace.NumberUse{kinds.Interfaces: trace.AsPortID, kinds.VLANs: trace.AsVLANID, kinds.Devices: trace.AsDeviceID}

// readMentions finds the numbers in a lookup's path and query.
func readMentions(target world.Target) []mention {
	var list []mention
	if use := idUses[target.Collection]; use != "" && target.HasID {
		list = append(list, mention{use, target.ID})
	}
	for _, name := range slices.Sorted(maps.Keys(target.Query)) {
		if use := filterUse(target.Collection, name); use != "" {
			list = appendMentions(list, use, world.ParseNumbers(strings.Join(target.Query[name], ",")))
		}
	}
	return list
}

// filterUse is what NetBox takes a query parameter for. It is "" for one that NetBox
// ignores, and for a bound or an exclusion, which need name no object.
func filterUse(collection, parameter string) trace.NumberUse {
	kind := kinds.Find(kinds.Path(collection))
	if kind == nil {
		return ""
	}
	switch filter, lookup := kind.Filter(parameter); {
	case filter == nil || lookup != "":
	case filter.TakesIDs():
		return idUses[string(filter.To)]
	case collection == kinds.VLANs && filter.Name == "vid", collection == kinds.Interfaces && filter.Name == "vlan":
		return trace.AsVID
	}
	return ""
}

// modelMentions finds the numbers in the declared fields of a model's tool calls and
// of the JSON in its text. Broken JSON is left alone, since a number in it may be cut short.
func modelMentions(h *history, call *trace.ModelCall) []mention {
	if h.Numbers == nil {
		return nil
	}
	const deepest = 8
	var list []mention
	for _, text := range jsonObjects(call.Text) {
		if !quoted(h, text) {
			list = append(list, declaredMentions(h, "", gjson.Parse(text), deepest)...)
		}
	}
	for _, toolCall := range call.Calls {
		if json.Valid([]byte(toolCall.Arguments)) {
			list = append(list, declaredMentions(h, toolCall.Name, gjson.Parse(toolCall.Arguments), 1)...)
		}
	}
	return list
}

func declaredMentions(h *history, tool string, value gjson.Result, depth int) (list []mention) {
	if value.Type != gjson.JSON || depth == 0 {
		return nil
	}
	// A model may write a tool call into its text, where it never runs and has no fixed shape.
	if named := value.Get("name").Str; tool == "" && named != "" {
		list = declaredMentions(h, named, value, depth)
	}
	value.ForEach(func(key, field gjson.Result) bool {
		if i := slices.IndexFunc(h.Numbers, func(f trace.NumberField) bool { return f.Tool == tool && f.Name == key.Str }); i >= 0 {
			list = appendMentions(list, h.Numbers[i].Holds, world.Numbers(field))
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
	inventory := &h.Script.Inventory
	return slices.ContainsFunc(h.turns, func(t *turn) bool { return t.said != nil && strings.Contains(t.said.Text, object) }) ||
		slices.ContainsFunc(inventory.Ports, func(p trace.Port) bool { return strings.Contains(p.Description, object) }) ||
		slices.ContainsFunc(inventory.VLANs, func(v trace.VLAN) bool { return strings.Contains(v.Name, object) })
}
