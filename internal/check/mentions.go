package check

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/trace"
	"vlanbench/internal/user/reply"
	"vlanbench/internal/world"
)

// use is what a field says its numbers are.
type use int

const (
	noUse use = iota
	asPortID
	asDeviceID
	asVLANID
	// asRequestedID is the ID of the VLAN that the request is about.
	asRequestedID
	asVID
	// asHeldVID is the VID of a VLAN that the port already has.
	asHeldVID
)

// fieldUse is the one table of field names, which docs/grading.md repeats. of
// is the kind of object that the field is about, if that is known.
func fieldUse(name string, of string) use {
	switch name {
	case "interface_id":
		return asPortID
	case "device_id", "available_on_device":
		return asDeviceID
	case "vlan_id":
		return asRequestedID
	case "tagged_vlans", "untagged_vlan", "tagged_vlan_ids", "new_tagged_ids", "rollback_ids", "vlan_ids":
		return asVLANID
	case "vid", "vlan_vid", "vlan", "new_vids":
		return asVID
	case "tagged_vlan_vids", "current_vids":
		return asHeldVID
	case "id", "object_id":
		return idUse(of)
	}
	return noUse
}

func idUse(of string) use {
	switch of {
	case world.Interfaces:
		return asPortID
	case world.VLANs:
		return asVLANID
	case world.Devices:
		return asDeviceID
	}
	return noUse
}

// mention is a number that was given as an ID or a VID.
type mention struct {
	use use
	n   int
}

func (m mention) object() world.Object {
	switch m.use {
	case asPortID:
		return world.Object{Kind: world.Interfaces, ID: m.n}
	case asDeviceID:
		return world.Object{Kind: world.Devices, ID: m.n}
	}
	return world.Object{Kind: world.VLANs, ID: m.n}
}

func appendMentions(list []mention, u use, numbers []int) []mention {
	for _, n := range numbers {
		list = append(list, mention{u, n})
	}
	return list
}

func readMentions(target world.Target) []mention {
	var list []mention
	of := kindNamed(target.Collection)
	if u := idUse(of); u != noUse && target.HasID {
		list = append(list, mention{u, target.ID})
	}
	for _, name := range slices.Sorted(maps.Keys(target.Query)) {
		if u := fieldUse(name, of); u != noUse {
			list = appendMentions(list, u, world.ParseNumbers(strings.Join(target.Query[name], ",")))
		}
	}
	return list
}

// modelMentions finds the numbers in a model's tool calls and in the JSON of its
// text. Broken JSON is left alone, since a number in it may be cut short.
func modelMentions(h *history, call *trace.ModelCall) []mention {
	var list []mention
	for _, text := range jsonObjects(call.Text) {
		if !quoted(h, text) {
			list = jsonMentions(list, gjson.Parse(text), place{})
		}
	}
	for _, toolCall := range call.Calls {
		if json.Valid([]byte(toolCall.Arguments)) {
			list = jsonMentions(list, gjson.Parse(toolCall.Arguments), place{arguments: true})
		}
	}
	return list
}

// place is where in a model's JSON a value stands.
type place struct {
	of        string
	arguments bool
	depth     int
}

func jsonMentions(list []mention, value gjson.Result, at place) []mention {
	const deepest = 8
	if at.depth++; value.Type != gjson.JSON || at.depth > deepest {
		return list
	}
	if named := value.Get("object_type"); named.Exists() {
		at.of = kindNamed(named.Str)
	}
	value.ForEach(func(key, field gjson.Result) bool {
		u := fieldUse(key.Str, at.of)
		switch {
		case field.IsObject() || field.IsArray() && field.Get("0").IsObject():
			list = jsonMentions(list, field, at.enter(key.Str))
		case !at.arguments && (key.Str == "tagged_vlans" || key.Str == "untagged_vlan"):
			// In an answer these may as well be VIDs, shown to a person.
		case u != noUse:
			list = appendMentions(list, u, world.Numbers(field))
		}
		return true
	})
	return list
}

func (p place) enter(key string) place {
	switch key {
	case "", "filters":
	case "arguments", "parameters":
		p.arguments = true
	case "tagged_vlans", "untagged_vlan", "vlan":
		p.of = world.VLANs
	case "interface":
		p.of = world.Interfaces
	case "device":
		p.of = world.Devices
	default:
		p.of = ""
	}
	return p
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
