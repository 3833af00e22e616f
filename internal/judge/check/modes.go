package check

import (
	"slices"

	"vlanbench/internal/netbox/world"
)

// A port can carry a VLAN that is not among its tagged ones: as its untagged VLAN, or because
// its mode is tagged-all. These are the exceptions that this makes to what a reply may claim.

// removesTagged reports whether the request takes a tagged VLAN off a port.
func removesTagged(p *world.Plan) bool {
	return slices.ContainsFunc(p.Changes, func(c world.Change) bool { return c.Op == world.OpRemove && c.Field == world.FieldTagged })
}

// carriesAll reports whether one of the request's ports ends the turn in tagged-all mode.
func carriesAll(t *turn) bool {
	return slices.ContainsFunc(t.plan.Targets, func(port world.Ref) bool {
		return t.now.Exists(port) && t.now.Mode(port) == world.ModeTaggedAll
	})
}

// carriesUntagged reports whether one of the request's ports ends the turn with a requested VLAN untagged.
func carriesUntagged(t *turn) bool {
	return slices.ContainsFunc(t.plan.Targets, func(port world.Ref) bool {
		return t.now.Exists(port) && t.plan.IsNamed(t.now.Follow(port, world.FieldUntagged))
	})
}

// carriesAnyway reports whether d would tag a VLAN that the port carries without it.
func carriesAnyway(s *world.State, d world.Delta) bool {
	if d.Op != world.OpAdd || d.Field != world.FieldTagged {
		return false
	}
	mode := s.Mode(d.Ref)
	return mode == world.ModeTaggedAll || mode == world.ModeAccess && s.Follow(d.Ref, world.FieldUntagged) == d.Referent()
}
