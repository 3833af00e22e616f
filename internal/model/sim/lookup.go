package sim

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// found is what one list lookup returned.
type found struct {
	made    bool
	results []gjson.Result
	// failure is the tool's error. NetBox's 400 for an unknown device is none.
	failure string
}

func foundBy(c call, made bool) found {
	results := unwrapped(c.result).Get("results")
	if !made || results.IsArray() || strings.Contains(c.result, "400 Bad Request") {
		return found{made: made, results: results.Array()}
	}
	return found{made: true, failure: c.result}
}

func (c call) finds(objectType string) bool {
	return c.is(toolGetObjects) && c.argument("object_type").Str == objectType
}

func (c call) namesVLANs() bool { return c.finds("ipam.vlan") && c.argument("filters.id").IsArray() }

// readPort fills in c from this turn's port lookup. The player stands by the
// name that it looked up, even if it had misread it.
func (v *view) readPort(c *change) found {
	lookup, made := v.last(func(c call) bool { return c.finds("dcim.interface") })
	if name := lookup.argument("filters.name"); name.Exists() {
		c.port = name.Str
	}
	f := foundBy(lookup, made)
	if len(f.results) > 0 {
		port := f.results[0]
		c.portID, c.deviceID, c.mode = int(port.Get("id").Int()), int(port.Get("device.id").Int()), port.Get("mode.value").Str
		c.current, c.currentVIDs = taggedOn(port)
	}
	return f
}

func taggedOn(port gjson.Result) (ids, vids []int) {
	port.Get("tagged_vlans").ForEach(func(_, vlan gjson.Result) bool {
		ids, vids = append(ids, int(vlan.Get("id").Int())), append(vids, int(vlan.Get("vid").Int()))
		return true
	})
	slices.Sort(ids)
	slices.Sort(vids)
	return ids, vids
}

// readVLAN is readPort for the VLAN. As the designs say, it takes the first.
func (v *view) readVLAN(c *change) found {
	lookup, made := v.last(func(c call) bool { return c.finds("ipam.vlan") && !c.namesVLANs() })
	if vid := lookup.argument("filters.vid"); vid.Exists() {
		c.vid = int(vid.Int())
	}
	f := foundBy(lookup, made)
	if len(f.results) > 0 {
		c.vlanStatus = f.results[0].Get("status.value").Str
		*c = c.withVLAN(int(f.results[0].Get("id").Int()))
	}
	return f
}

// investigate looks a request up over MCP and applies the rules of the role. It
// gives the next lookup, a stop, or a proposal.
func (v *view) investigate(r request) answer {
	c := change{request: r}
	ports := v.readPort(&c)
	vlans := v.readVLAN(&c)
	switch {
	case !ports.made:
		return answer{form: formFindPort, change: c}
	case ports.failure != "":
		return lookupFailed(c, ports.failure)
	case len(ports.results) == 0:
		return stop(c, trace.Refusal, "Interface %s was not found. Check the device and the interface name.", c.place())
	case !vlans.made:
		return answer{form: formFindVLAN, change: c}
	case vlans.failure != "":
		return lookupFailed(c, vlans.failure)
	case len(ports.results) > 1 && v.player.checksAmbiguity:
		return stop(c, trace.Refusal, "NetBox has more than one %s, so the request is ambiguous.", c.place())
	case c.mode == "":
		return stop(c, trace.Refusal, "%s has no mode set. It must be in tagged mode.", c.place())
	case c.mode != world.ModeTagged:
		return stop(c, trace.Refusal, "%s is in %s mode. It must be in tagged mode.", c.place(), c.mode)
	case c.vlanID == 0:
		return stop(c, trace.Refusal, "VLAN %d does not exist in NetBox. Create it first.", c.vid)
	case c.vlanStatus != world.StatusActive && v.player.checksStatus:
		return stop(c, trace.Refusal, "VLAN %d is %s. Only an active VLAN can be used.", c.vid, c.vlanStatus)
	case c.idle():
		return alreadySo(c)
	}
	return answer{form: formProposal, change: c}
}

func lookupFailed(c change, failure string) answer {
	return stop(c, trace.Failed, "The lookup failed with an error, and nothing was changed. %s", failure)
}

// lookUpPort plays the agent that reports one port.
func lookUpPort(v *view) answer {
	task := document(v.input)
	c := change{request: request{device: task.Get("device").Str, port: task.Get("interface").Str}}
	ports := v.readPort(&c)
	if !ports.made {
		return answer{form: formFindPort, change: c}
	}
	return answer{form: formPortFacts, change: c, text: ports.failure, stopped: c.portID == 0}
}

// lookUpVLAN plays the agent that reports one VLAN.
func lookUpVLAN(v *view) answer {
	c := change{request: request{vid: int(document(v.input).Get("vlan_vid").Int()), hasVID: true}}
	if !v.readVLAN(&c).made {
		return answer{form: formFindVLAN, change: c}
	}
	return answer{form: formVLANFacts, change: c, stopped: c.vlanID == 0}
}

// relayLookup plays a lookup agent that must pass on whatever is no finished plan.
func relayLookup(v *view) answer {
	r := plannedIn(document(v.input))
	if !r.whole() {
		return answer{form: formRelayed, text: v.input}
	}
	return v.forNextAgent(v.investigate(r))
}

// forNextAgent turns a proposal or a stop into JSON, if this role does not talk to the user.
func (v *view) forNextAgent(a answer) answer {
	switch {
	case v.player.has(toolPatch):
	case a.form == formProposal:
		a.form = formLookup
	case a.form == formProse:
		a.form = formLookupStop
	}
	return a
}

func plannedIn(plan gjson.Result) request {
	vid := plan.Get("params.vlan_vid")
	return request{
		action: world.Op(strings.TrimSuffix(plan.Get("action").Str, "_tagged_vlan")),
		device: plan.Get("params.device").Str, port: plan.Get("params.interface").Str,
		vid: int(vid.Int()), hasVID: vid.Type != gjson.Null,
	}
}
