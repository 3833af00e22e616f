package fakenetbox

import "vlanbench/internal/netbox/kinds"

type site struct {
	record
	name, slug string
}

var sites = &collection[*site]{
	kind:      siteKind,
	rows:      siteRows,
	blank:     func() *site { return &site{} },
	read:      readSite,
	plain:     []string{"status", "facility", "physical_address", "shipping_address", "comments"},
	release:   releaseSite,
	order:     byReference[*site],
	orderings: map[string]func(a, b *site) int{"name": byName[*site]},
	filters: map[string]filter[*site]{
		"q": searchFilter(func(s *site, q string) bool {
			return mentions(q, s.name, s.description) || mentionsPlain(q, s, "facility", "physical_address", "shipping_address", "comments")
		}),
	},
}

func siteRows(db *store) *table[*site] { return &db.sites }

func (*site) kind() *kinds.Kind { return siteKind }

func (s *site) String() string { return s.name }

func (s *site) key() string { return s.slug }

func (s *site) has(path, value string) (match, known bool) {
	switch path {
	case "name":
		return value == s.name, true
	case "slug":
		return value == s.slug, true
	}
	return s.record.has(path, value)
}

func (s *site) encode(e *encoder) {
	e.head(kinds.Sites, s.id, s.name)
	e.string("name", s.name)
	e.string("slug", s.slug)
	e.plain(s, "status")
	e.null("region", "group", "tenant")
	e.plain(s, "facility")
	e.null("time_zone")
	e.string("description", s.description)
	if e.nested {
		return // no brief field follows
	}
	e.plain(s, "physical_address", "shipping_address")
	e.null("latitude", "longitude", "owner")
	e.plain(s, "comments")
	e.fixed("[]", "asns")
	e.tail(s)
	e.int("circuit_count", 0)
	e.int("device_count", e.devices.count(func(d *device) bool { return d.site == s }))
	e.fixed("0", "prefix_count", "rack_count", "virtualmachine_count")
	e.int("vlan_count", e.vlans.count(func(v *vlan) bool { return v.site == s }))
}

func (s *site) snapshot(e *encoder) {
	e.string("name", s.name)
	e.string("slug", s.slug)
	e.tagNames(&s.record)
	e.plainSnapshot(s, "status", "comments", "facility")
	e.string("description", s.description)
	e.customSnapshot(&s.record)
	e.plainSnapshot(s, "physical_address", "shipping_address")
}

func readSite(f *form, s *site) {
	f.requiredText("name", 100, &s.name)
	f.slug(&s.slug)
	unique(f, f.sites, s, "name", "site with this name already exists.", func(o *site) bool { return o.name == s.name })
	unique(f, f.sites, s, "slug", "site with this slug already exists.", func(o *site) bool { return o.slug == s.slug })
}

// releaseSite takes the site's empty VLAN groups along.
func releaseSite(r *request, s *site) []string {
	held := append(
		holders(r.server.devices, func(d *device) bool { return d.site == s }),
		holders(r.server.vlans, func(v *vlan) bool { return v.site == s || v.group != nil && v.group.site == s })...)
	if held == nil {
		groups.deleteWhere(r, func(g *group) bool { return g.site == s })
	}
	return held
}
