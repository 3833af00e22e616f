package fakenetbox

import (
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

const maxVID = 4094

var vlansOfGroup = backReference{kinds.VLANs, "group"}

func ipamQuirks() map[kinds.Path]quirks {
	return map[kinds.Path]quirks{
		kinds.VLANGroups: {
			computed: map[string]computation{"utilization": utilization},
			searched: []string{"name", "description"},
			filters: map[string]filter{
				"site":         numberFilter(scopeSite),
				"contains_vid": decimalFilter(func(_ object, vid int) bool { return 1 <= vid && vid <= maxVID }),
			},
			readers: map[string]func(*form, *column){
				"scope_type": readScopeType,
				"scope_id":   func(f *form, c *column) { f.readReference(c, kinds.Sites) },
			},
			logged:      []string{"name", "slug", "tags", "comments", "scope_id", "description", "custom_fields"},
			graphFields: map[string]computation{"vid_ranges": always(`["[1, 4095)"]`)},
		},
		kinds.VLANs: {
			rank: rankVLAN,
			reverse: map[string]backReference{
				"interfaces_as_untagged": {kinds.Interfaces, world.FieldUntagged},
				"interfaces_as_tagged":   {kinds.Interfaces, world.FieldTagged},
			},
			filters: map[string]filter{
				"q":                   searchFilter(mentionsVLAN),
				"related_to_site":     relatedToSiteFilter,
				"available_at_site":   objectFilter(kinds.Sites, func(db *store, vlan, site object) bool { return db.availableAt(vlan, site.ID) }),
				"available_on_device": objectFilter(kinds.Devices, func(db *store, vlan, device object) bool { return db.availableAt(vlan, device.number("site")) }),
				"interface_id":        onPortFilter,
			},
			lacks: []string{"qinq_svlan"},
		},
	}
}

func utilization(db *store, group object) world.Value {
	percent := float64(len(db.referring(group.Ref, vlansOfGroup))) * 100 / maxVID
	return world.Text(strings.TrimSuffix(fmt.Sprintf("%.2f", percent), "0"))
}

// scopeSite is the ID of a group's site, or 0.
func scopeSite(group object) int {
	if group.fields["scope_type"] != `"dcim.site"` {
		return 0
	}
	return group.number("scope_id")
}

// readScopeType knows no scope but a site.
func readScopeType(f *form, c *column) {
	switch scopeType := f.fields[c.Name].String(); scopeType {
	case "":
		f.set(c.Name, world.Null)
	case models[kinds.Sites].ObjectType:
		f.set(c.Name, world.Text(scopeType))
	default:
		f.request.lack("a VLAN group with the scope_type %q", scopeType)
	}
}

func rankVLAN(db *store, vlan object) rank {
	return rank{parents: [2]label{db.label(db.follow(vlan, "site")), db.label(db.follow(vlan, "group"))}, number: vlan.number("vid")}
}

func mentionsVLAN(_ *store, vlan object, q string) bool {
	vid, ok := django.ParseInt(q)
	return ok && vlan.number("vid") == vid || mentions(q, vlan.text("name"), vlan.text("description"))
}

// availableAt is the lookup's rule. It is stricter than a write's, which ignores the group.
func (db *store) availableAt(vlan object, site int) bool {
	own, scope := vlan.number("site"), scopeSite(db.follow(vlan, "group"))
	return own == site || scope == site || own == 0 && scope == 0
}

// relatedToSiteFilter selects the VLANs of the sites and of their groups.
func relatedToSiteFilter(c condition) (func(object) bool, string) {
	sites, problem := c.ids(kinds.Sites)
	return anyOf(sites, c.lookup == "n", func(vlan object, site int) bool {
		group := c.follow(vlan, "group")
		return vlan.number("site") == site || group.exists() && scopeSite(group) == site
	}), problem
}

func onPortFilter(c condition) (func(object) bool, string) {
	port, problem := c.chosen(kinds.Interfaces)
	if !port.exists() {
		return nil, problem
	}
	ids := slices.Concat(port.fields[world.FieldUntagged].Ints(), port.fields[world.FieldTagged].Ints())
	slices.Sort(ids)
	c.narrow(func() []world.Ref { return c.existing(kinds.VLANs, ids) })
	return func(vlan object) bool {
		_, found := slices.BinarySearch(ids, vlan.ID)
		return found
	}, ""
}
