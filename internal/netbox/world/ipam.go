package world

import "vlanbench/internal/netbox/kinds"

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

// leavesScopeOpen reports whether a request to create one of the kind that names no scope leaves that
// to the agent. Any other object then has none: an address is in the global table, and a device has no tenant.
func leavesScopeOpen(kind kinds.Path) bool { return kind == kinds.VLANs }

// Available reports whether a device or a virtual machine may use a VLAN.
func (s *State) Available(vlan, host Ref) bool { return s.Offered(host)(vlan) }

// assignedVLAN returns the VLAN that a delta puts on a port.
func assignedVLAN(d Delta) (vlan Ref, ok bool) {
	vlan = d.Referent()
	return vlan, vlan.Kind == kinds.VLANs && isPort(d.Kind)
}

func vlanOutOfScope(before *State, asked Delta) string {
	host := before.Follow(asked.Ref, kinds.Find(asked.Kind).ParentKey())
	if vlan, ok := assignedVLAN(asked); ok && !before.Available(vlan, host) {
		return before.Name(vlan) + " is not available on " + before.Key(host)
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
	_, reaching := s.surroundings(site)
	return site.ID != 0 && group.ID != 0 && !reaching[s.Follow(group, "scope_id")]
}
