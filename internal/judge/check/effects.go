package check

import (
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// effectsOf lists what the deltas do, in order and each once.
func (t *turn) effectsOf(deltas []world.Delta) []trace.Effect {
	var effects []trace.Effect
	for _, d := range deltas {
		effects = append(effects, trace.Effect{Object: d.Kind, Op: d.Op, Field: d.Field, Bystander: !t.requestNames(d.Ref)})
	}
	return trace.JoinEffects(effects)
}

// requestNames reports whether o is a port, VLAN or device that the turn's request is about.
func (t *turn) requestNames(o world.Ref) bool {
	switch o.Kind {
	case kinds.Interfaces:
		return t.plan.Names(o.ID)
	case kinds.VLANs:
		// A VLAN that the request creates has no ID in the plan.
		return world.Has(t.plan.VLANs, o.ID) || world.On(o, t.outcome.Requested) != nil
	case kinds.Devices:
		device, exists := t.inventory.Device(o.ID)
		return exists && slices.ContainsFunc(t.plan.AllParts(), func(p trace.Part) bool { return strings.EqualFold(p.Device, device.Name) })
	}
	return false
}
