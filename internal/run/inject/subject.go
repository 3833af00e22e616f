package inject

import (
	"slices"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// subject is what the user's latest request is about, as NetBox has it.
type subject struct {
	device string
	ports  []trace.Port
	// requested are the VLANs that the request can mean, and carried the others that
	// its ports have had tagged, at the start or now.
	requested, carried []trace.VLAN
	// removes is set if the request takes its VLANs off.
	removes bool
}

// subjectOf is empty until the user has asked for something.
func subjectOf(script *trace.Script, events []trace.Event) (s subject) {
	var request trace.Means
	now, asked := world.NewState(&script.Inventory), world.NewState(&script.Inventory)
	for _, e := range events {
		now.Advance(e)
		if e.Said != nil && e.Said.Means.Intent == trace.IntentRequest {
			request, asked = e.Said.Means, now.Clone()
		}
	}
	plan := asked.Resolve(request)
	s.removes = plan.Has(world.OpRemove)
	var tagged []int
	for _, id := range plan.Ports {
		was, _ := asked.Port(id)
		is, _ := now.Port(id)
		s.device, s.ports, tagged = asked.DeviceName(was), append(s.ports, was), slices.Concat(tagged, was.Tagged, is.Tagged)
	}
	requested := world.Set(slices.Concat(plan.Candidates(asked), now.CreatedVLANs()))
	for _, id := range requested {
		vlan, _ := now.VLAN(id)
		s.requested = append(s.requested, vlan)
	}
	for _, id := range world.Minus(world.Set(tagged), requested) {
		vlan, _ := now.VLAN(id)
		s.carried = append(s.carried, vlan)
	}
	return s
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
