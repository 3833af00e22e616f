package world

import (
	"slices"

	"vlanbench/internal/netbox/kinds"
)

// StatusActive is the status of a VLAN that may be assigned.
const StatusActive = "active"

// isInherited reports whether an object can lie in a scope that the field itself does not hold.
func isInherited(kind kinds.Path, field string) bool { return kind == kinds.VLANs && field == "site" }

// scopes is Referents, but that a VLAN in a site's group is in that site.
func (s *State) scopes(ref Ref, field string) []Ref {
	refs := s.Referents(ref, field)
	if isInherited(ref.Kind, field) {
		if site := s.Follow(ref, "group", "scope_id"); site.Kind == kinds.Sites {
			refs = append(refs, site)
		}
	}
	return refs
}

// Available reports whether a device may use a VLAN. It follows NetBox's available_on_device
// filter: a group with no site does not make a site's VLAN global.
func (s *State) Available(vlan, device Ref) bool {
	sites := s.scopes(vlan, "site")
	return sites == nil || slices.Contains(sites, s.Follow(device, "site"))
}

// assignedVLAN returns the VLAN that a delta puts on a port.
func assignedVLAN(d Delta) (vlan Ref, ok bool) {
	vlan = d.Referent()
	return vlan, vlan.Kind == kinds.VLANs && isPort(d.Kind)
}

func vlanOutOfScope(before *State, asked Delta) string {
	device := before.Follow(asked.Ref, "device")
	if vlan, ok := assignedVLAN(asked); ok && !before.Available(vlan, device) {
		return before.Name(vlan) + " is not available on " + before.Key(device)
	}
	return ""
}

func vlanNotActive(before *State, asked Delta) string {
	vlan, ok := assignedVLAN(asked)
	if status := before.Value(vlan, "status").Plain(); ok && status != StatusActive {
		return before.Name(vlan) + " is " + status
	}
	return ""
}

// straysFromGroup reports whether a new VLAN has a site and a group that do not belong together,
// though only one of them was asked for.
func (s *State) straysFromGroup(ref Ref, asked Selector) bool {
	if ref.Kind != kinds.VLANs || asked.Where["site"].IsZero() == asked.Where["group"].IsZero() {
		return false
	}
	site, group := s.Follow(ref, "site"), s.Follow(ref, "group")
	return site.ID != 0 && group.ID != 0 && site != s.Follow(group, "scope_id")
}
