package world

import "vlanbench/internal/netbox/kinds"

// Offered returns the test of whether a VLAN may be used at a site or a site group, or on a device or a
// virtual machine, as NetBox's filters available_at_site and the like have it. A write is less strict,
// since it ignores the VLAN's group.
func (s *State) Offered(place Ref) func(vlan Ref) bool {
	site, scopes := s.surroundings(place)
	return func(vlan Ref) bool {
		own, scope := s.Follow(vlan, "site"), s.Follow(vlan, "group", "scope_id")
		return scopes[scope] || own.ID != 0 && own == site || own.ID == 0 && scope.ID == 0
	}
}

// surroundings returns the site of a place, if it has one, and the scopes of the VLAN groups that reach it.
func (s *State) surroundings(place Ref) (site Ref, scopes map[Ref]bool) {
	scopes = map[Ref]bool{}
	withAncestors := func(ref Ref) {
		for ; ref.ID != 0 && !scopes[ref]; ref = s.Follow(ref, "parent") {
			scopes[ref] = true
		}
	}
	site = s.Follow(place, "site")
	switch place.Kind {
	case kinds.Sites:
		site = place
	case kinds.SiteGroups:
		withAncestors(place)
	case kinds.VirtualMachines:
		scope := s.Follow(place, "cluster", "scope_id")
		withAncestors(scope)
		if site.ID == 0 {
			site = s.ScopeSite(scope)
		}
	}
	for _, ref := range []Ref{
		s.Follow(place, "cluster"), s.Follow(place, "location"), s.Follow(place, "rack"),
		site, s.Follow(site, "region"), s.Follow(site, "group"),
	} {
		withAncestors(ref)
	}
	return site, scopes
}

// ScopeSite is the site that a scope is or lies in. It is zero for a region or a site group.
func (s *State) ScopeSite(scope Ref) Ref {
	if scope.Kind == kinds.Sites {
		return scope
	}
	return s.Follow(scope, "site")
}
