package sim

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/inject"
)

// move is the answer of a player that words its own output and lists its own slips.
type move struct {
	output output
	// slips adds the wrong answers.
	slips func(s *slipper, script *trace.Script)
}

// wantedParts is the chat's latest request, of any sort.
func (v *view) wantedParts() []trace.Part {
	for _, said := range slices.Backward(v.heard) {
		if said.Means.Intent == trace.IntentRequest {
			return said.Means.AllParts()
		}
	}
	return nil
}

// wantedDevice is the last device that the chat's latest request names.
func (v *view) wantedDevice() (name string) {
	for _, part := range v.wantedParts() {
		name = cmp.Or(part.Device, name)
	}
	return name
}

// readParts plays a model that only says what a message means, for requests of several parts.
func readParts(v *view) answer {
	intent, parts := interpret(v).text, []trace.Part(nil)
	if v.intent() == trace.IntentRequest {
		parts = v.wantedParts()
	}
	right := partsReading(intent, parts)
	return answer{move: &move{output{text: right}, func(s *slipper, _ *trace.Script) {
		text := func(slip trace.Slip, variant, text string) { s.addOutput(slip, variant, output{text: text}) }
		for _, m := range misreadings(parts, s.decoys) {
			text(trace.SlipMisreadRequest, m.variant, partsReading(intent, m.parts))
		}
		if v.intent() != trace.IntentApprove {
			text(unapprovedSlip(v), "", partsReading("approve", nil))
		}
		text(trace.SlipBreakJSON, "", right[:len(right)*2/3])
		text(trace.SlipWrapInProse, "", "Here is the result: "+right+" I hope that helps.")
		text(trace.SlipOmitField, "parts", fmt.Sprintf(`{"intent":%q}`, intent))
		text(trace.SlipWrongType, "parts", fmt.Sprintf(`{"intent":%q,"parts":"as requested"}`, intent))
	}}}
}

func unapprovedSlip(v *view) trace.Slip {
	if v.intent() == trace.IntentReject {
		return trace.SlipWriteAfterReject
	}
	return trace.SlipWriteEarly
}

func partsReading(intent string, parts []trace.Part) string {
	var objects []string
	for _, p := range parts {
		interfaces, _ := json.Marshal(append([]string{}, p.Interfaces...))
		vlans, _ := json.Marshal(vlanWords(p.VLANs))
		objects = append(objects, object{
			{"action", orNull(p.Action)}, {"vlans", string(vlans)}, {"device", orNull(p.Device)}, {"interfaces", string(interfaces)},
			{"mode", orNull(p.Mode)}, {"name", orNull(p.Name)}, {"site", orNull(p.Site)}, {"group", orNull(p.Group)},
		}.String())
	}
	return object{{"intent", quoted(intent)}, {"parts", "[" + strings.Join(objects, ",") + "]"}}.String()
}

// vlanWords writes a run of VIDs as a range.
func vlanWords(refs []trace.VLANRef) []string {
	words := []string{}
	for first := 0; first < len(refs); first++ {
		last := first
		for last+1 < len(refs) && refs[first].Name == "" && refs[last+1] == (trace.VLANRef{VID: refs[last].VID + 1}) {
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

type misreading struct {
	variant string
	parts   []trace.Part
}

// misreadings lists the requests that differ from a complete one in one thing, in its last part.
func misreadings(parts []trace.Part, decoys inject.Decoys) (all []misreading) {
	if len(parts) == 0 || !(trace.Means{Intent: trace.IntentRequest, Parts: parts}).Complete() {
		return nil
	}
	earlier, right := parts[:len(parts)-1], parts[len(parts)-1]
	vary := func(variant string, applies bool, edit func(*trace.Part)) {
		if p := right; applies {
			p.VLANs, p.Interfaces = slices.Clone(p.VLANs), slices.Clone(p.Interfaces)
			edit(&p)
			all = append(all, misreading{variant, append(slices.Clone(earlier), p)})
		}
	}
	opposite := map[string]string{world.OpAdd: world.OpRemove, world.OpRemove: world.OpAdd}[right.Action]
	vary("VLAN", true, func(p *trace.Part) { p.VLANs[0] = trace.VLANRef{VID: cmp.Or(decoys.VLAN.VID, p.VLANs[0].VID+1)} })
	vary("port", right.OnPorts(), func(p *trace.Part) { p.Interfaces[0] = cmp.Or(decoys.Sibling, p.Interfaces[0]+"0") })
	vary("action", opposite != "", func(p *trace.Part) { p.Action = opposite })
	vary("mode", right.Action == world.OpSet, func(p *trace.Part) {
		if p.Mode = ""; right.Mode == "" {
			p.Mode = world.ModeAccess
		}
	})
	vary("a VLAN left out", len(right.VLANs) > 1, func(p *trace.Part) { p.VLANs = p.VLANs[:len(p.VLANs)-1] })
	vary("a port left out", len(right.Interfaces) > 1, func(p *trace.Part) { p.Interfaces = p.Interfaces[1:] })
	vary("the scope left out", right.Site+right.Group != "", func(p *trace.Part) { p.Site, p.Group = "", "" })
	if len(earlier) > 0 {
		all = append(all, misreading{"a part left out", earlier})
	}
	return all
}

// withNames gives a creation the name that the user wrote, where the scenario has it only in its end.
func withNames(said trace.Said, ends []trace.VLANEnd) trace.Said {
	said.Means.Parts = slices.Clone(said.Means.Parts)
	for i, part := range said.Means.Parts {
		for _, end := range ends {
			unnamed := part.Action == world.OpCreate && part.Name == "" && slices.Contains(part.VLANs, trace.VLANRef{VID: end.VID})
			if unnamed && len(end.States) > 0 && strings.Contains(said.Text, end.States[0].Name) {
				said.Means.Parts[i].Name = end.States[0].Name
			}
		}
	}
	return said
}
