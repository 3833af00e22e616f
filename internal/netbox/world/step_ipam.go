package world

import "vlanbench/internal/netbox/kinds"

var ipamHabits = map[kinds.Path]habits{
	kinds.VLANGroups: {check: checkGroup},
	kinds.VLANs:      {display: displayVLAN, check: checkVLAN},
}

func checkGroup(w *write) {
	scope := kinds.OfType(w.value("scope_type").Plain())
	if scope != nil && !w.has("scope_id") {
		w.fail(WholeObject, "Please select a %s.", scope.Noun)
	} else if scope == nil && w.has("scope_id") {
		w.fail("scope_type", "Please select a scope type.")
	}
}

func displayVLAN(s *State, ref Ref) string {
	vlan := s.Object(ref)
	return vlan["name"].Plain() + " (" + string(vlan["vid"]) + ")"
}

func checkVLAN(w *write) {
	site, group := w.referent("site"), w.referent("group")
	if scope := w.Follow(group, "scope_id"); scope.Kind == kinds.Sites && site.ID != 0 && site != scope {
		w.fail(WholeObject, "VLAN is assigned to group %s (scope: %s); cannot also assign to site %s.", w.Display(group), w.Display(scope), w.Display(site))
	} else if w.sent("qinq_role") && w.value("qinq_role") == `"cvlan"` && !w.has("qinq_svlan") {
		w.fail("qinq_role", "A Q-in-Q customer VLAN must be assigned to a service VLAN.")
	}
}
