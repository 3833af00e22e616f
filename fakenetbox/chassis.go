package fakenetbox

import (
	"maps"
	"slices"

	"vlanbench/internal/netbox/kinds"
)

// chassis is a dcim.virtualchassis.
type chassis struct {
	record
	name   string
	master *device
}

var virtualChassis = &collection[*chassis]{
	kind:  chassisKind,
	rows:  chassisRows,
	blank: func() *chassis { return &chassis{} },
	read: func(f *form, vc *chassis) {
		f.requiredText("name", 64, &vc.name)
		readOptionalReference(f, "master", f.devices, &vc.master)
	},
	plain: []string{"domain", "comments"},
	check: func(f *form, vc *chassis) {
		if !f.creating && vc.master != nil && vc.master.chassis != vc {
			f.fail("master", "The selected master (%s) is not assigned to this virtual chassis.", vc.master)
		}
	},
	created: func(r *request, vc *chassis) {
		if d := vc.master; d != nil {
			r.resave(d, func() { d.chassis, d.plain = vc, d.plain.with("vc_position", "1") })
		}
	},
	release:   releaseChassis,
	order:     byReference[*chassis],
	orderings: map[string]func(a, b *chassis) int{"name": byName[*chassis]},
	filters:   chassisFilters(),
}

func chassisFilters() map[string]filter[*chassis] {
	filters := map[string]filter[*chassis]{
		"q": func(c condition) (func(*chassis) bool, string) {
			return searchFilter(func(vc *chassis, q string) bool {
				return mentions(q, vc.name, vc.description, plainText(vc, "domain")) || mentions(q, mapped(c.members(vc), (*device).String)...)
			})(c)
		},
	}
	withRelation(filters, "master", deviceRows, (*device).String, func(vc *chassis) *device { return vc.master })
	withRelation(filters, "site", siteRows, (*site).key, func(vc *chassis) *site {
		if vc.master == nil {
			return nil
		}
		return vc.master.site
	})
	return filters
}

func chassisRows(db *store) *table[*chassis] { return &db.chassis }

func (db *store) members(vc *chassis) []*device {
	members := db.devices.where(func(d *device) bool { return d.chassis == vc })
	slices.SortFunc(members, byReference)
	return members
}

func (*chassis) kind() *kinds.Kind { return chassisKind }

func (vc *chassis) String() string { return vc.name }

func (vc *chassis) has(path, value string) (match, known bool) {
	if path == "name" {
		return value == vc.name, true
	}
	return vc.record.has(path, value)
}

func (vc *chassis) encode(e *encoder) {
	e.head(kinds.VirtualChassis, vc.id, vc.name)
	e.string("name", vc.name)
	e.plain(vc, "domain")
	if vc.master == nil {
		e.null("master")
	} else {
		e.inline("master", vc.master.encodeNested)
	}
	e.string("description", vc.description)
	e.plain(vc, "owner", "comments")
	e.tail(vc)
	members := e.members(vc)
	e.int("member_count", len(members))
	if e.key("members") {
		e.raw("[")
		for _, d := range members {
			e.comma()
			e.object(view{}, true, d.encodeNested)
		}
		e.raw("]")
	}
}

func (vc *chassis) snapshot(e *encoder) {
	e.string("name", vc.name)
	e.tagNames(&vc.record)
	e.plainSnapshot(vc, "domain")
	e.intOrNull("master", idOf(vc.master))
	e.plainSnapshot(vc, "comments")
	e.string("description", vc.description)
	e.customSnapshot(&vc.record)
}

// releaseChassis sets the members free. A LAG that spans two of them forbids it.
func releaseChassis(r *request, vc *chassis) []string {
	held := holders(r.server.ports, func(p *port) bool { return p.device.chassis == vc && p.lag != nil && p.lag.device != p.device })
	if held != nil {
		return held
	}
	for _, d := range r.server.members(vc) {
		r.resave(d, func() {
			d.chassis, d.plain = nil, maps.Clone(d.plain)
			delete(d.plain, "vc_position")
			delete(d.plain, "vc_priority")
		})
	}
	return nil
}
