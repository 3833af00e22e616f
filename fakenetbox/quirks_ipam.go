package fakenetbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/support/collect"
)

var vlansOfGroup = backReference{kinds.VLANs, "group"}

func ipamQuirks() map[kinds.Path]quirks {
	return map[kinds.Path]quirks{
		kinds.Roles: {
			rank: func(_ *store, role object) rank {
				return rank{number: role.fields.Get(kinds.Roles, "weight").Int(), last: role.text("name")}
			},
			bytewise: true,
		},
		kinds.VRFs: {
			rank: func(_ *store, vrf object) rank {
				const afterAnyText = "\xff"
				return rank{name: vrf.text("name"), last: cmp.Or(vrf.text("rd"), afterAnyText)}
			},
			searched: []string{"name", "rd", "description"},
		},
		kinds.VLANGroups:  groupQuirks(),
		kinds.VLANs:       vlanQuirks(),
		kinds.Prefixes:    prefixQuirks(),
		kinds.IPAddresses: addressQuirks(),
	}
}

func groupQuirks() quirks {
	filters := map[string]filter{
		"contains_vid": decimalFilter(func(group object, vid int) bool { return vidRanges(group).Contain(vid) }),
	}
	for name, kind := range map[string]kinds.Path{
		"region": kinds.Regions, "site_group": kinds.SiteGroups, "site": kinds.Sites,
		"location": kinds.Locations, "rack": kinds.Racks, "cluster": kinds.Clusters,
	} {
		filters[name] = numberFilter(func(group object) int {
			if group.text("scope_type") != models[kind].ObjectType {
				return 0
			}
			return group.number("scope_id")
		})
	}
	return quirks{
		computed: map[string]computation{
			"utilization":    utilization,
			"total_vlan_ids": func(_ *store, group object) world.Value { return world.Number(vidRanges(group).Size()) },
		},
		searched: []string{"name", "description"},
		filters:  filters,
		readers:  map[string]func(*form, *column){"scope_type": readPairType, "vid_ranges": readVIDRanges},
		logged:   []string{"name", "slug", "tags", "comments", "scope_id", "description", "custom_fields"},
		graphFields: map[string]computation{"vid_ranges": func(_ *store, group object) world.Value {
			halfOpen := func(r world.VIDRange) world.Value { return world.Text(fmt.Sprintf("[%d, %d)", r.First, r.Last+1)) }
			return world.List(collect.Map(vidRanges(group), halfOpen))
		}},
	}
}

func vidRanges(group object) world.VIDRanges {
	return world.VIDRangesOf(group.fields.Get(kinds.VLANGroups, "vid_ranges"))
}

func utilization(db *store, group object) world.Value {
	size := vidRanges(group).Size()
	if size == 0 {
		return world.Null
	}
	percent := float64(len(db.referring(group.Ref, vlansOfGroup))) * 100 / float64(size)
	return world.Text(strings.TrimSuffix(fmt.Sprintf("%.2f", percent), "0"))
}

// readPairType reads the object type of a reference that only some kinds can be the target of.
func readPairType(f *form, c *column) {
	v := f.fields[c.Name]
	if v.Type == gjson.Null || v.Raw == `""` {
		f.set(c.Name, world.Null)
	} else if problem := world.PairTypeProblem(f.target.Kind, v.Str); problem != "" {
		f.problems.add(c.Name, problem)
	} else {
		f.set(c.Name, world.Text(v.Str))
	}
}

func readVIDRanges(f *form, c *column) {
	v, ok := f.given(c.Name)
	if !ok {
		return
	}
	if !v.IsArray() {
		f.fail(c.Name, "Expected a list of items but got type %q.", typeName(v))
		return
	}
	for _, pair := range v.Array() {
		switch ends := pair.Array(); {
		case len(ends) != 2:
			f.fail(c.Name, "Ranges must be specified in the form (lower, upper).")
		case typeName(ends[0]) != "int" || typeName(ends[1]) != "int":
			f.fail(c.Name, "Range boundaries must be defined as integers.")
		}
	}
	f.set(c.Name, world.Compact(v))
}

func vlanQuirks() quirks {
	return quirks{
		rank:      rankVLAN,
		orderings: map[string]comparison{"role": byRankOf("role")},
		reverse: map[string]backReference{
			"interfaces_as_untagged":   {kinds.Interfaces, world.FieldUntagged},
			"interfaces_as_tagged":     {kinds.Interfaces, world.FieldTagged},
			"vminterfaces_as_untagged": {kinds.VMInterfaces, world.FieldUntagged},
			"vminterfaces_as_tagged":   {kinds.VMInterfaces, world.FieldTagged},
		},
		writers: map[string]func(*encoder, *column, object){
			"qinq_svlan": func(e *encoder, c *column, vlan object) { e.reference(e.follow(vlan, c.Name), false) },
		},
		filters: map[string]filter{
			"q":                           searchFilter(mentionsVLAN),
			"related_to_site":             relatedToSiteFilter,
			"available_at_site":           offeredFilter(kinds.Sites),
			"available_at_site_group":     offeredFilter(kinds.SiteGroups),
			"available_on_device":         offeredFilter(kinds.Devices),
			"available_on_virtualmachine": offeredFilter(kinds.VirtualMachines),
			"interface_id":                onPortFilter(kinds.Interfaces),
			"vminterface_id":              onPortFilter(kinds.VMInterfaces),
		},
	}
}

func rankVLAN(db *store, vlan object) rank {
	return rank{parents: [2]label{db.label(db.follow(vlan, "site")), db.label(db.follow(vlan, "group"))}, number: vlan.number("vid")}
}

func mentionsVLAN(_ *store, vlan object, q string) bool {
	vid, ok := django.ParseInt(q)
	return ok && vlan.number("vid") == vid || mentions(q, vlan.text("name"), vlan.text("description"))
}

// offeredFilter selects the VLANs that may be used at the chosen object.
func offeredFilter(kind kinds.Path) filter {
	return func(c condition) (func(object) bool, string) {
		place, problem := c.chosen(kind)
		if !place.exists() {
			return nil, problem
		}
		offered := c.state.Offered(place.Ref)
		return func(vlan object) bool { return offered(vlan.Ref) }, ""
	}
}

// relatedToSiteFilter selects the VLANs of the sites, and those of the groups whose scope is such a site or a site group around it.
func relatedToSiteFilter(c condition) (func(object) bool, string) {
	sites, problem := c.ids(kinds.Sites)
	return anyOf(sites, c.lookup == "n", func(vlan object, id int) bool {
		site, scope := world.Ref{Kind: kinds.Sites, ID: id}, c.state.Follow(vlan.Ref, "group", "scope_id")
		return vlan.number("site") == id || scope == site || slices.Contains(c.state.Lineage(c.state.Follow(site, "group")), scope)
	}), problem
}

func onPortFilter(kind kinds.Path) filter {
	return func(c condition) (func(object) bool, string) {
		port, problem := c.chosen(kind)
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
}
