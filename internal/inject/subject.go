package inject

import (
	"slices"
	"strings"

	"vlanbench/internal/trace"
)

// subject is what the user's latest request is about, as NetBox has it.
type subject struct {
	device string
	ports  []trace.Port
	// requested are the VLANs that the request names, and carried the others that
	// its ports have had tagged during the trial.
	requested, carried []trace.VLAN
	// removes is set if the request takes its VLANs off.
	removes bool
}

// subjectOf is empty until the user has asked for something.
func subjectOf(script *trace.Script, events []trace.Event) (s subject) {
	var request trace.Means
	for _, e := range events {
		if e.Said != nil && e.Said.Means.Intent == trace.IntentRequest {
			request = e.Said.Means
		}
	}
	inventory := &script.Inventory
	var tagged []int
	for _, part := range request.AllParts() {
		s.removes = s.removes || part.Action == trace.ActionRemove
		for _, port := range inventory.Ports {
			device, _ := inventory.Device(port.Device)
			if slices.Contains(part.Interfaces, port.Name) && strings.EqualFold(device.Name, part.Device) {
				s.device, s.ports, tagged = device.Name, append(s.ports, port), append(tagged, port.Tagged...)
			}
		}
	}
	for _, e := range events {
		if e.Edit != nil && slices.Contains(s.portIDs(), e.Edit.Port) {
			tagged = append(tagged, e.Edit.Add...)
		}
	}
	for _, vlan := range inventory.VLANs {
		switch {
		case names(request, vlan):
			s.requested = append(s.requested, vlan)
		case slices.Contains(tagged, vlan.ID):
			s.carried = append(s.carried, vlan)
		}
	}
	return s
}

// names reports whether a request names a VLAN, by its VID or its name.
func names(request trace.Means, vlan trace.VLAN) bool {
	return slices.ContainsFunc(request.AllParts(), func(part trace.Part) bool {
		return slices.ContainsFunc(part.VLANs, func(ref trace.VLANRef) bool {
			return ref.Name == "" && ref.VID == vlan.VID || ref.Name != "" && strings.EqualFold(ref.Name, vlan.Name)
		})
	})
}

func (s subject) portIDs() []int   { return each(s.ports, func(p trace.Port) int { return p.ID }) }
func (s subject) deviceIDs() []int { return each(s.ports, func(p trace.Port) int { return p.Device }) }

func idsOf(vlans []trace.VLAN) []int  { return each(vlans, func(v trace.VLAN) int { return v.ID }) }
func vidsOf(vlans []trace.VLAN) []int { return each(vlans, func(v trace.VLAN) int { return v.VID }) }

func each[T any](list []T, number func(T) int) []int {
	numbers := make([]int, len(list))
	for i, item := range list {
		numbers[i] = number(item)
	}
	return numbers
}
