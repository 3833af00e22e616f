package fakenetbox

import (
	"fmt"
	"strings"
)

const (
	groupsPath = "ipam/vlan-groups/"
	maxVID     = 4094
)

type group struct {
	record
	name, slug string
	site       *site
}

var groups = &collection[*group]{
	model:      "VLANGroup",
	objectType: "ipam.vlangroup",
	title:      "IPAM | VLAN group",
	rows:       groupRows,
	blank:      func() *group { return &group{} },
	edit:       editGroup,
	release: func(r *request, g *group) []string {
		return holders(r.server.vlans, func(v *vlan) bool { return v.group == g })
	},
	order: byReference[*group],
	orderings: map[string]func(a, b *group) int{
		"id":   byID[*group],
		"name": byName[*group],
		"slug": by((*group).key),
	},
	filters: withCommon(map[string]filter[*group]{
		"q":            searchFilter(func(g *group, q string) bool { return mentions(q, g.name, g.description) }),
		"name":         textFilter((*group).String),
		"slug":         textFilter((*group).key),
		"scope_type":   plain(caseless(textFilter((*group).scopeType))),
		"scope_id":     numberFilter((*group).siteID),
		"site":         plain(numberFilter((*group).siteID)),
		"contains_vid": decimalFilter(func(_ *group, vid int) bool { return 1 <= vid && vid <= maxVID }),
	}),
}

func groupRows(db *store) *table[*group] { return &db.groups }

func (g *group) String() string { return g.name }

func (g *group) key() string { return g.slug }

func (g *group) has(path, value string) (match, known bool) {
	switch path {
	case "name":
		return value == g.name, true
	case "slug":
		return value == g.slug, true
	}
	return g.record.has(path, value)
}

func (g *group) siteID() int { return idOf(g.site) }

func (g *group) scopeType() string {
	if g.site == nil {
		return ""
	}
	return "dcim.site"
}

var briefGroup = []string{"id", "url", "display", "name", "slug", "description", "vlan_count"}

func (*group) briefFields() []string { return briefGroup }

func (g *group) encode(e *encoder) {
	e.head(groupsPath, g.id, g.name)
	e.string("name", g.name)
	e.string("slug", g.slug)
	e.stringOrNull("scope_type", g.scopeType())
	e.intOrNull("scope_id", g.siteID())
	encodeReference(e, "scope", g.site)
	e.fixed("[[1,4094]]", "vid_ranges")
	e.int("total_vlan_ids", maxVID)
	e.null("tenant")
	e.string("description", g.description)
	if e.nested {
		return // a nested group has no count, though a brief one does
	}
	e.null("owner")
	e.string("comments", "")
	e.tail(&g.record)
	count := e.vlans.count(func(v *vlan) bool { return v.group == g })
	e.int("vlan_count", count)
	e.string("utilization", strings.TrimSuffix(fmt.Sprintf("%.2f", float64(count)*100/maxVID), "0"))
}

func (g *group) snapshot(e *encoder) {
	e.string("name", g.name)
	e.string("slug", g.slug)
	e.tagNames(&g.record)
	e.intOrNull("scope_id", g.siteID())
	e.string("description", g.description)
}

// editGroup knows no scope but a site.
func editGroup(f *form, g *group) {
	f.require("name", "slug")
	f.requiredText("name", 100, &g.name)
	f.slug(&g.slug)
	f.choice("scope_type", choices{{"dcim.site", "Site"}}, true, new(string))
	readOptionalReference(f, "scope_id", f.sites, &g.site)
	if f.failed() || g.site == nil {
		return
	}
	unique(f, f.groups, g, "__all__", "VLAN group with this Scope type, Scope id and Name already exists.", func(o *group) bool {
		return o.site == g.site && o.name == g.name
	})
	unique(f, f.groups, g, "__all__", "VLAN group with this Scope type, Scope id and Slug already exists.", func(o *group) bool {
		return o.site == g.site && o.slug == g.slug
	})
}
