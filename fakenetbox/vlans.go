package fakenetbox

import (
	"cmp"
	"slices"
	"strconv"
)

const vlansPath = "ipam/vlans/"

type vlan struct {
	record
	vid                    int
	name, status, qinqRole string
	site                   *site
	group                  *group
}

var (
	vlanStatuses = choices{{"active", "Active"}, {"reserved", "Reserved"}, {"deprecated", "Deprecated"}}
	qinqRoles    = choices{{"svlan", "Service"}, {"cvlan", "Customer"}}
)

var vlans = &collection[*vlan]{
	model:      "VLAN",
	objectType: "ipam.vlan",
	title:      "IPAM | VLAN",
	rows:       vlanRows,
	blank:      func() *vlan { return &vlan{status: "active"} },
	release:    releaseVLAN,
	order:      compareVLANs,
	orderings: map[string]func(a, b *vlan) int{
		"id":          byID[*vlan],
		"vid":         by(func(v *vlan) int { return v.vid }),
		"name":        by(func(v *vlan) string { return v.name }),
		"status":      by(func(v *vlan) string { return v.status }),
		"description": by(func(v *vlan) string { return v.description }),
		"site":        func(a, b *vlan) int { return byReference(a.site, b.site) },
		"group":       func(a, b *vlan) int { return byReference(a.group, b.group) },
	},
	filters: vlanFilters(),
	edit:    editVLAN,
}

func vlanFilters() map[string]filter[*vlan] {
	filters := map[string]filter[*vlan]{
		"q": searchFilter(func(v *vlan, q string) bool {
			vid, ok := parseInt(q)
			return ok && v.vid == vid || mentions(q, v.name, v.description)
		}),
		"vid":                 numberFilter(func(v *vlan) int { return v.vid }),
		"name":                textFilter(func(v *vlan) string { return v.name }),
		"status":              choiceFilter(vlanStatuses, func(v *vlan) string { return v.status }, nil),
		"qinq_role":           choiceFilter(qinqRoles, func(v *vlan) string { return v.qinqRole }, func(v *vlan) bool { return v.qinqRole == "" }),
		"available_at_site":   objectFilter(siteRows, (*vlan).availableAt),
		"available_on_device": objectFilter(deviceRows, func(v *vlan, d *device) bool { return v.availableAt(d.site) }),
		"interface_id": objectFilter(portRows, func(v *vlan, p *port) bool {
			return p.untagged == v || slices.Contains(p.tagged, v)
		}),
	}
	withRelation(filters, "group", groupRows, (*group).key, func(v *vlan) *group { return v.group })
	withRelation(filters, "site", siteRows, (*site).key, func(v *vlan) *site { return v.site })
	return withCommon(filters, "region", "site_group", "role")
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

var briefVLAN = []string{"id", "url", "display", "vid", "name", "description"}

func (*vlan) briefFields() []string { return briefVLAN }

func (v *vlan) encode(e *encoder) {
	e.head(vlansPath, v.id, v.String())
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
	e.string("comments", "")
	e.null("l2vpn_termination")
	e.tail(&v.record)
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
	e.string("comments", "")
	e.stringOrNull("qinq_role", v.qinqRole)
	e.null("qinq_svlan")
	e.string("description", v.description)
	e.fixed("{}", "custom_fields")
}

func editVLAN(f *form, v *vlan) {
	f.require("vid", "name")
	readOptionalReference(f, "site", f.sites, &v.site)
	readOptionalReference(f, "group", f.groups, &v.group)
	f.number("vid", 1, maxVID, &v.vid)
	f.requiredText("name", 64, &v.name)
	f.choice("status", vlanStatuses, false, &v.status)
	f.choice("qinq_role", qinqRoles, true, &v.qinqRole)
	if f.failed() {
		return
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
		p.tagged = slices.DeleteFunc(p.tagged, func(other *vlan) bool { return other == v })
		if p.untagged == v {
			p.untagged = nil
		}
		if p.svlan == v {
			p.svlan = nil
		}
	}
	return nil
}
