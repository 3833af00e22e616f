package sim

import (
	"encoding/json"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// readParts plays a model that only says what a message means, for requests of several parts.
func readParts(v *view) answer {
	intent, parts := interpret(v).text, []world.Short(nil)
	var more object
	if v.intent() == trace.IntentRequest {
		var aboutVLANs bool
		if parts, aboutVLANs = partsOf(v.wantedChanges()); !aboutVLANs {
			more = object{{"edits", editsOf(v.wantedChanges())}}
		}
	} else if asks := v.said.Means.Asks; asks != nil {
		more = object{{"question", object{
			{"kind", quoted(kinds.Find(asks.Of.Kind).Name)}, {"where", spokenFields(asks.Of).String()}, {"field", quoted(asks.Field)},
		}.String()}}
	}
	return answer{move: &move{output: partsReading(intent, parts, more...), write: new(partsReading("approve", nil))}}
}

func partsReading(intent string, parts []world.Short, more ...member) output {
	var objects []string
	for _, p := range parts {
		interfaces, _ := json.Marshal(append([]string{}, p.Interfaces...))
		vlans, _ := json.Marshal(vlanWords(vlanRefs(p)))
		objects = append(objects, object{
			{"action", orNull(string(p.Action))}, {"vlans", string(vlans)}, {"device", orNull(p.Device)}, {"interfaces", string(interfaces)},
			{"mode", orNull(p.Mode)}, {"name", orNull(p.Name)}, {"site", orNull(p.Site)}, {"group", orNull(p.Group)},
		}.String())
	}
	return output{text: append(object{{"intent", quoted(intent)}, {"parts", "[" + strings.Join(objects, ",") + "]"}}, more...).String()}
}

// vlanWords writes a run of VIDs as a range.
func vlanWords(refs []vlanRef) []string {
	words := []string{}
	for first := 0; first < len(refs); first++ {
		last := first
		for last+1 < len(refs) && refs[first].name == "" && refs[last+1] == (vlanRef{vid: refs[last].vid + 1}) {
			last++
		}
		word := refs[first].String()
		if last > first {
			word += "-" + refs[last].String()
		}
		words, first = append(words, word), last
	}
	return words
}
