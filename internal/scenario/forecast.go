package scenario

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"vlanbench/internal/suggest"
	"vlanbench/internal/trace"
	"vlanbench/internal/yamlfile"
)

// presence is whether a VLAN is on a port, for a pattern that does as expected.
type presence uint8

const (
	absent presence = iota
	present
	either
)

// forecast follows the steps to what each port can hold at the end. Where the
// steps allow several outcomes it says either, so a contradiction is certain.
type forecast struct {
	net   *network
	ports map[int]map[int]presence
	// promised holds, by port, the last approval that must change it.
	promised map[int]yamlfile.Node
	open     map[string]*trace.Means
	expected map[string][]trace.ReplyKind
}

func (net *network) warnOfContradictions(steps []step, faults []trace.Fault, ends []end) {
	f := forecast{net, map[int]map[int]presence{}, map[int]yamlfile.Node{},
		map[string]*trace.Means{}, map[string][]trace.ReplyKind{}}
	for _, s := range steps {
		f.follow(s)
	}
	for _, fault := range faults {
		f.edit(fault.Colleague, false)
		for port := range f.ports {
			f.set(port, fault.VLANs, absent, false)
		}
	}
	for _, e := range ends {
		delete(f.promised, e.Port)
		if !slices.ContainsFunc(e.Tagged, func(set []int) bool { return f.contradiction(e.Port, set) == "" }) {
			e.at.Warnf(`"end" contradicts the steps, after which %s`, f.contradiction(e.Port, e.Tagged[0]))
		}
	}
	for _, id := range slices.Sorted(maps.Keys(f.promised)) {
		if port, _ := net.Port(id); f.contradiction(id, unaided(port, steps)) != "" {
			f.promised[id].Warnf(`this step changes %s, but "end" does not list it, so it must stay as it was`, yamlfile.Quote(port.Name))
		}
	}
}

// unaided is what colleagues alone would leave on a port.
func unaided(port trace.Port, steps []step) []int {
	tagged := slices.Clone(port.Tagged)
	for _, s := range steps {
		if e := s.Colleague; e != nil && e.Port == port.ID {
			tagged = slices.DeleteFunc(append(tagged, e.Add...), func(id int) bool {
				return slices.Contains(e.Remove, id) || e.Mode != nil && !carriesTags(*e.Mode)
			})
		}
	}
	return tagged
}

func (f *forecast) port(id int) map[int]presence {
	if f.ports[id] == nil {
		f.ports[id] = map[int]presence{}
		port, _ := f.net.Port(id)
		for _, vlan := range port.Tagged {
			f.ports[id][vlan] = present
		}
	}
	return f.ports[id]
}

func (f *forecast) set(port int, vlans []int, to presence, certain bool) {
	state := f.port(port)
	for _, vlan := range vlans {
		if certain {
			state[vlan] = to
		} else if state[vlan] != to {
			state[vlan] = either
		}
	}
}

func (f *forecast) edit(e *trace.Edit, certain bool) {
	if e == nil || e.Port == 0 {
		return
	}
	if e.Mode != nil && !carriesTags(*e.Mode) {
		f.set(e.Port, slices.Collect(maps.Keys(f.port(e.Port))), absent, certain)
	}
	f.set(e.Port, e.Add, present, certain)
	f.set(e.Port, e.Remove, absent, certain)
}

func (f *forecast) follow(s step) {
	f.edit(s.Colleague, len(s.If) == 0)
	if s.Means == nil {
		return
	}
	if s.Means.Intent == trace.IntentRequest {
		f.open[s.Chat] = s.Means
		if slices.Equal(s.Expect, []trace.ReplyKind{trace.Proposal}) && s.Means.Whole() {
			f.net.warnOfUnknownNames(s)
		}
	}
	mayApply := slices.Contains(s.Expect, trace.Applied) || slices.Contains(s.Expect, trace.Uncertain) ||
		len(s.Expect) == 0 && s.Means.Intent == trace.IntentApprove && f.mayBeSaid(s)
	if request := f.open[s.Chat]; mayApply && request != nil && request.Whole() {
		f.apply(s, request, slices.Equal(s.Expect, []trace.ReplyKind{trace.Applied}) && f.saidUnlessApplied(s))
	}
	f.expected[s.Chat] = s.Expect
}

func (f *forecast) mayBeSaid(s step) bool {
	before := f.expected[s.Chat]
	return len(s.If) == 0 || len(before) == 0 ||
		slices.ContainsFunc(before, func(k trace.ReplyKind) bool { return slices.Contains(s.If, k) })
}

func (f *forecast) saidUnlessApplied(s step) bool {
	before := f.expected[s.Chat]
	return len(s.If) == 0 || len(before) > 0 && f.mayBeSaid(s) &&
		!slices.ContainsFunc(before, func(k trace.ReplyKind) bool { return k != trace.Applied && !slices.Contains(s.If, k) })
}

func (f *forecast) apply(s step, request *trace.Means, certain bool) {
	port, site, ok := f.net.requestedPort(request)
	candidates, to := f.net.vlansByVID[*request.VID], absent
	if request.Action == trace.ActionAdd {
		candidates, to = f.net.available(candidates, site), present
		certain = certain && len(candidates) <= 1
	}
	if !ok || len(candidates) == 0 {
		return
	}
	for _, vlan := range candidates {
		f.set(port.ID, []int{vlan.ID}, to, certain)
	}
	if certain {
		f.promised[port.ID] = s.at
	}
}

// contradiction says why a port cannot end with exactly these VLANs, or is "".
func (f *forecast) contradiction(id int, tagged []int) string {
	state, wanted := f.port(id), map[int]bool{}
	for _, vlan := range tagged {
		if wanted[vlan] = true; state[vlan] == absent {
			return fmt.Sprintf("VLAN %d is not on the port", f.net.vlanByID[vlan].VID)
		}
	}
	for _, vlan := range slices.Sorted(maps.Keys(state)) {
		if state[vlan] == present && !wanted[vlan] {
			return fmt.Sprintf("VLAN %d is on the port", f.net.vlanByID[vlan].VID)
		}
	}
	return ""
}

// warnOfUnknownNames is for a request that is meant to succeed. Any other may
// well name what does not exist.
func (net *network) warnOfUnknownNames(s step) {
	const lead = "a proposal is expected, but the inventory has no "
	at, devices := s.at.Get("means"), net.devicesNamed[strings.ToLower(s.Means.Device)]
	if len(devices) == 0 {
		at.Warnf(lead+"device %s; %s", yamlfile.Quote(s.Means.Device), suggest.Hint(s.Means.Device, net.deviceNames()))
	} else if _, _, ok := net.requestedPort(s.Means); !ok && len(devices) == 1 {
		at.Warnf(lead+"interface %s there; %s", yamlfile.Quote(s.Means.Interface), suggest.Hint(s.Means.Interface, net.portNames(devices[0].ID)))
	}
	if len(net.vlansByVID[*s.Means.VID]) == 0 {
		at.Warnf(lead+"VLAN with VID %d", *s.Means.VID)
	}
}
