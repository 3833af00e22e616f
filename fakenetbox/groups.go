package fakenetbox

import (
	"fmt"
	"strings"

	"vlanbench/internal/netbox/kinds"
)

const maxVID = 4094

type group struct {
	record
	name, slug string
	site       *site
}

var groups = &collection[*group]{
	kind:  groupKind,
	rows:  groupRows,
	blank: func() *group { return &group{} },
	read:  readGroup,
	plain: []string{"comments"},
	check: checkGroup,
	release: func(r *request, g *group) []string {
		return holders(r.server.vlans, func(v *vlan) bool { return v.group == g })
	},
	order:     byReference[*group],
	orderings: map[string]func(a, b *group) int{"name": byName[*group]},
	filters: map[string]filter[*group]{
		"q":            searchFilter(func(g *group, q string) bool { return mentions(q, g.name, g.description) }),
		"scope_type":   caseless(textFilter((*group).scopeType)),
		"site":         numberFilter((*group).siteID),
		"contains_vid": decimalFilter(func(_ *group, vid int) bool { return 1 <= vid && vid <= maxVID }),
	},
}

func groupRows(db *store) *table[*group] { return &db.groups }

func (*group) kind() *kinds.Kind { return groupKind }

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

func (g *group) encode(e *encoder) {
	e.head(kinds.VLANGroups, g.id, g.name)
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
	e.plain(g, "comments")
	e.tail(g)
	count := e.vlans.count(func(v *vlan) bool { return v.group == g })
	e.int("vlan_count", count)
	e.string("utilization", strings.TrimSuffix(fmt.Sprintf("%.2f", float64(count)*100/maxVID), "0"))
}

func (g *group) snapshot(e *encoder) {
	e.string("name", g.name)
	e.string("slug", g.slug)
	e.tagNames(&g.record)
	e.plain(g, "comments")
	e.intOrNull("scope_id", g.siteID())
	e.string("description", g.description)
	e.customSnapshot(&g.record)
}

// readGroup knows no scope but a site.
func readGroup(f *form, g *group) {
	f.requiredText("name", 100, &g.name)
	f.slug(&g.slug)
	scopeType := g.scopeType()
	if f.has("scope_type") {
		scopeType = f.take("scope_type").String()
	}
	if scopeType != "" && scopeType != siteKind.ObjectType {
		f.request.lack("a VLAN group with the scope_type %q", scopeType)
	}
	readOptionalReference(f, "scope_id", f.sites, &g.site)
	switch {
	case f.failed():
	case scopeType != "" && g.site == nil:
		f.fail("__all__", "Please select a site.")
	case scopeType == "" && g.site != nil:
		f.fail("scope_type", "Please select a scope type.")
	}
}

func checkGroup(f *form, g *group) {
	if g.site == nil {
		return
	}
	unique(f, f.groups, g, "__all__", "VLAN group with this Scope type, Scope id and Name already exists.", func(o *group) bool {
		return o.site == g.site && o.name == g.name
	})
	unique(f, f.groups, g, "__all__", "VLAN group with this Scope type, Scope id and Slug already exists.", func(o *group) bool {
		return o.site == g.site && o.slug == g.slug
	})
}
