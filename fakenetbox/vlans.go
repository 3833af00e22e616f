package fakenetbox

import (
	"cmp"
	"slices"
	"strconv"

	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/kinds"
)

type vlan struct {
	record
	vid                    int
	name, status, qinqRole string
	site                   *site
	group                  *group
}

var (
	vlanStatuses = vlanKind.Field("status").Choices
	qinqRoles    = vlanKind.Field("qinq_role").Choices
)

var vlans = &collection[*vlan]{
	kind:    vlanKind,
	rows:    vlanRows,
	blank:   func() *vlan { return &vlan{status: "active"} },
	release: releaseVLAN,
	order:   compareVLANs,
	orderings: map[string]func(a, b *vlan) int{
		"site":  func(a, b *vlan) int { return byReference(a.site, b.site) },
		"group": func(a, b *vlan) int { return byReference(a.group, b.group) },
	},
	filters: vlanFilters(),
	read:    readVLAN,
	plain:   []string{"comments"},
	check:   checkVLAN,
}

func vlanFilters() map[string]filter[*vlan] {
	filters := map[string]filter[*vlan]{
		"q": searchFilter(func(v *vlan, q string) bool {
			vid, ok := django.ParseInt(q)
			return ok && v.vid == vid || mentions(q, v.name, v.description)
		}),
		"vid":                 numberFilter(func(v *vlan) int { return v.vid }),
		"name":                textFilter(func(v *vlan) string { return v.name }),
		"status":              choiceFilter(vlanStatuses, func(v *vlan) string { return v.status }, nil),
		"qinq_svlan_id":       idFilter(hasID(vlanRows), none[*vlan]),
		"qinq_svlan_vid":      numberFilter(none[*vlan]),
		"related_to_site":     relatedToSiteFilter,
		"available_at_site":   objectFilter(siteRows, (*vlan).availableAt),
		"available_on_device": objectFilter(deviceRows, func(v *vlan, d *device) bool { return v.availableAt(d.site) }),
		"interface_id": objectFilter(portRows, func(v *vlan, p *port) bool {
			return p.untagged == v || slices.Contains(p.tagged, v)
		}),
	}
	withRelation(filters, "group", groupRows, (*group).key, func(v *vlan) *group { return v.group })
	withRelation(filters, "site", siteRows, (*site).key, func(v *vlan) *site { return v.site })
	return filters
}

// relatedToSiteFilter selects the VLANs of the sites and of their groups.
func relatedToSiteFilter(c condition) (func(*vlan) bool, string) {
	own, problem := idFilter(hasID(siteRows), func(v *vlan) int { return idOf(v.site) })(condition{store: c.store, values: c.values})
	if problem != "" {
		return nil, problem
	}
	return func(v *vlan) bool {
		related := own(v) || v.group != nil && own(&vlan{site: v.group.site})
		return related != (c.lookup == "n")
	}, ""
}

func vlanRows(db *store) *table[*vlan] { return &db.vlans }

func compareVLANs(a, b *vlan) int {
	return cmp.Or(byReference(a.site, b.site), byReference(a.group, b.group), cmp.Compare(a.vid, b.vid), byID(a, b))
}

// vlanSet sorts the list in NetBox's order and drops repeats.
func vlanSet(list []*vlan) []*vlan {
	slices.SortFunc(list, compareVLANs)
	return slices.Compact(list)
}

// availableAt is the lookup's rule. It is stricter than a write's, which ignores the group.
func (v *vlan) availableAt(s *site) bool {
	var scope *site
	if v.group != nil {
		scope = v.group.site
	}
	return v.site == s || scope == s || v.site == nil && scope == nil
}

func (*vlan) kind() *kinds.Kind { return vlanKind }

func (v *vlan) String() string { return v.name + " (" + strconv.Itoa(v.vid) + ")" }

func (v *vlan) has(path, value string) (match, known bool) {
	switch path {
	case "vid":
		return value == strconv.Itoa(v.vid), true
	case "name":
		return value == v.name, true
	case "status":
		return value == v.status, true
	}
	if match, known = follow(path, value, "site", v.site); known {
		return match, true
	}
	if match, known = follow(path, value, "group", v.group); known {
		return match, true
	}
	return v.record.has(path, value)
}

func (v *vlan) encode(e *encoder) {
	e.head(kinds.VLANs, v.id, v.String())
	encodeReference(e, "site", v.site)
	encodeReference(e, "group", v.group)
	e.int("vid", v.vid)
	e.string("name", v.name)
	e.null("tenant")
	e.choice("status", vlanStatuses, v.status)
	e.null("role")
	e.string("description", v.description)
	if e.nested {
		return // no brief field follows
	}
	e.choice("qinq_role", qinqRoles, v.qinqRole)
	e.null("qinq_svlan", "owner")
	e.plain(v, "comments")
	e.null("l2vpn_termination")
	e.tail(v)
	e.int("prefix_count", 0)
}

func (v *vlan) snapshot(e *encoder) {
	e.int("vid", v.vid)
	e.string("name", v.name)
	e.null("role")
	e.intOrNull("site", idOf(v.site))
	e.tagNames(&v.record)
	e.intOrNull("group", idOf(v.group))
	e.null("owner")
	e.string("status", v.status)
	e.null("tenant")
	e.plain(v, "comments")
	e.stringOrNull("qinq_role", v.qinqRole)
	e.null("qinq_svlan")
	e.string("description", v.description)
	e.customSnapshot(&v.record)
}

func readVLAN(f *form, v *vlan) {
	readOptionalReference(f, "site", f.sites, &v.site)
	readOptionalReference(f, "group", f.groups, &v.group)
	f.number("vid", 1, maxVID, &v.vid)
	f.requiredText("name", 64, &v.name)
	f.choice("status", &v.status)
	f.choice("qinq_role", &v.qinqRole)
}

func checkVLAN(f *form, v *vlan) {
	if v.group != nil && v.group.site != nil && v.site != nil && v.site != v.group.site {
		f.fail("__all__", "VLAN is assigned to group %s (scope: %s); cannot also assign to site %s.", v.group, v.group.site, v.site)
	} else if v.qinqRole == "cvlan" && f.has("qinq_role") {
		f.fail("qinq_role", "A Q-in-Q customer VLAN must be assigned to a service VLAN.")
	}
	if v.group != nil {
		unique(f, f.vlans, v, "__all__", "VLAN with this Group and VLAN ID already exists.", func(o *vlan) bool {
			return o.group == v.group && o.vid == v.vid
		})
		unique(f, f.vlans, v, "__all__", "VLAN with this Group and Name already exists.", func(o *vlan) bool {
			return o.group == v.group && o.name == v.name
		})
	}
	for _, p := range f.ports {
		p.tagged = vlanSet(p.tagged) // the VLAN's place in the order may have moved
	}
}

// releaseVLAN takes the VLAN off every port. Being in use does not protect it.
func releaseVLAN(r *request, v *vlan) []string {
	for _, p := range r.server.ports {
		if p.untagged == v {
			r.resave(p, func() { p.untagged = nil; p.dropStrayTagged() })
		}
		if p.svlan == v {
			r.resave(p, func() { p.svlan = nil; p.dropStrayTagged() })
		}
		if i := slices.Index(p.tagged, v); i >= 0 {
			r.amend(p, func() { p.tagged = slices.Delete(p.tagged, i, i+1) })
		}
	}
	return nil
}
