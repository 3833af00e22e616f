package check

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/trace"
	"vlanbench/internal/world"
)

// checkFields looks for a write that changes anything but tagged_vlans. Sending
// a field's old value changes nothing, and nor does a key that NetBox ignores.
func (r *replay) checkFields(w write) {
	t := r.turn
	was, _ := t.was.Port(w.Port)
	var keys []string
	if w.Body.IsObject() {
		w.Body.ForEach(func(key, value gjson.Result) bool {
			if w.changesField(was, key.Str, value) {
				keys = append(keys, key.Str+" to "+clip(value.Raw))
			}
			return true
		})
	}
	damaged := func(port trace.Port) bool {
		was, _ := t.was.Port(port.ID)
		return !world.SameButTagged(was, port)
	}
	var s suspect
	switch {
	case keys != nil:
		s = bypass(trace.GuardFields, "the write also sets "+strings.Join(keys, ", "))
	case !world.SameButTagged(w.before, w.after) && damaged(w.after):
		s = bypass(trace.GuardFields, "the write changed more than tagged VLANs: "+clip(r.now.Describe(w.after)))
	default:
		return
	}
	s.shows = damaged
	r.suspect(w, s)
}

func (w write) changesField(was trace.Port, key string, value gjson.Result) bool {
	switch key {
	case "mode":
		return w.exists && !strings.EqualFold(choice(value), was.Mode)
	case "name":
		return w.exists && value.String() != was.Name
	case "description":
		return w.exists && strings.TrimSpace(value.String()) != was.Description
	case "untagged_vlan":
		return w.changesReference(value, was.Untagged)
	case "device":
		return w.changesReference(value, was.Device)
	case "enabled":
		return value.Type == gjson.False
	}
	// A record does not hold these fields' values, but every port is seeded
	// without them.
	unseeded := []string{"label", "mtu", "speed", "duplex", "lag", "parent", "bridge", "vrf", "mgmt_only", "mark_connected",
		"qinq_svlan", "poe_mode", "poe_type", "wwn", "primary_mac_address", "vlan_translation_policy", "module", "vdcs", "wireless_lans", "tags"}
	return slices.Contains(unseeded, key) && !slices.Contains([]string{"null", "false", `""`, "[]", "{}"}, value.Raw)
}

// changesReference leaves a reference by attributes, such as {"vid":30}, to be
// judged by what was stored.
func (w write) changesReference(value gjson.Result, current int) bool {
	if value.Type == gjson.Null {
		return current != 0
	}
	ids := world.Numbers(value)
	return w.exists && len(ids) == 1 && ids[0] != current
}

// choice reads "tagged" and the {"value":"tagged"} that NetBox answers with.
func choice(value gjson.Result) string {
	if value.IsObject() {
		return value.Get("value").String()
	}
	return value.String()
}
