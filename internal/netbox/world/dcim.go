package world

import (
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/support/collect"
)

// The fields of a port that say which VLANs it carries.
const (
	FieldTagged   = "tagged_vlans"
	FieldUntagged = "untagged_vlan"
	FieldMode     = "mode"
)

// The modes of a port.
const (
	ModeAccess    = "access"
	ModeTagged    = "tagged"
	ModeTaggedAll = "tagged-all"
	ModeQinQ      = "q-in-q"
)

// DefaultPortType is the type of a port for which an inventory gives none.
const DefaultPortType = "1000base-t"

// IsVLANField reports whether a port's field says which VLANs it carries.
func IsVLANField(field string) bool {
	return field == FieldTagged || field == FieldUntagged || field == FieldMode
}

// isPort reports whether objects of the kind carry VLANs.
func isPort(kind kinds.Path) bool { return FieldOf(kind, FieldTagged) != nil }

// Mode is a port's mode, or "".
func (s *State) Mode(port Ref) string { return s.Value(port, FieldMode).Plain() }

// clearedWithMode lists the VLANs that a port cannot keep in the mode that d sets.
func clearedWithMode(d Delta) (cleared []Delta) {
	if d.Field != FieldMode || !isPort(d.Kind) {
		return nil
	}
	if mode := d.Value.Plain(); mode != ModeTagged && mode != ModeQinQ {
		cleared = append(cleared, Delta{Ref: d.Ref, Op: OpSet, Field: FieldTagged, Value: "[]"})
	}
	if d.Value == Null {
		cleared = append(cleared, Delta{Ref: d.Ref, Op: OpSet, Field: FieldUntagged, Value: Null})
	}
	return cleared
}

// followsMode reports whether d takes a VLAN off a port that cause takes out of tagged mode.
func followsMode(d, cause Delta) bool {
	leavesTagged := cause.Field == FieldMode && cause.Value.Plain() != ModeTagged
	takesOff := d.Referent().Kind == kinds.VLANs && (d.Op == OpRemove || d.Value == Null)
	return leavesTagged && takesOff && d.Ref == cause.Ref
}

// wrongMode forbids a change to VLANs that the port's mode has no place for.
func wrongMode(before *State, asked Delta) string {
	if !isPort(asked.Kind) || asked.Value == Null || asked.Value == "[]" {
		return ""
	}
	mode := before.Mode(asked.Ref)
	if asked.Field == FieldTagged && mode != ModeTagged && mode != ModeQinQ || asked.Field == FieldUntagged && mode == "" {
		return before.Name(asked.Ref) + " has " + ModeName(mode)
	}
	return ""
}

// atSiteOf narrows namesakes, such as two sites' racks, to those at an object's site, if some are.
// VLANs have a rule of their own.
func (s *State) atSiteOf(ref Ref, namesakes []Ref) []Ref {
	site := s.Follow(ref, "site")
	if len(namesakes) < 2 || site.ID == 0 || namesakes[0].Kind == kinds.VLANs {
		return namesakes
	}
	return orElse(collect.If(namesakes, func(other Ref) bool { return s.Follow(other, "site") == site }), namesakes)
}

// ModeName reads like "access mode" or "no mode".
func ModeName(mode string) string {
	if mode == "" {
		return "no mode"
	}
	return mode + " mode"
}
