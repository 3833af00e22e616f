package fakenetbox

import (
	"strings"

	"vlanbench/internal/netbox/kinds"
)

type device struct {
	record
	name             string
	site             *site
	deviceType, role *entry
	chassis          *chassis
}

var devices = &collection[*device]{
	kind:    deviceKind,
	rows:    deviceRows,
	blank:   func() *device { return &device{} },
	read:    readDevice,
	plain:   []string{"status", "serial", "airflow", "vc_position", "vc_priority", "comments"},
	check:   checkDevice,
	release: releaseDevice,
	order:   byReference[*device],
	orderings: map[string]func(a, b *device) int{
		"name": byName[*device],
		"site": func(a, b *device) int { return byReference(a.site, b.site) },
	},
	filters: deviceFilters(),
}

func deviceFilters() map[string]filter[*device] {
	filters := map[string]filter[*device]{
		"q": searchFilter(func(d *device, q string) bool {
			return mentions(q, d.name, d.description) || mentionsPlain(q, d, "serial", "comments") || d.chassis != nil && mentions(q, d.chassis.name)
		}),
		"name":                   caseless(textFilter((*device).String)),
		"serial":                 caseless(textFilter(func(d *device) string { return plainText(d, "serial") })),
		"model":                  keyFilter(hasKey(deviceTypeRows, (*entry).key), func(d *device) string { return d.deviceType.slug }),
		"is_full_depth":          flagFilter(func(*device) bool { return true }),
		"mac_address":            textFilter(blank[*device]),
		"parent_device_id":       idFilter(hasID(deviceRows), none[*device]),
		"virtual_chassis_id":     idFilter(hasID(chassisRows), func(d *device) int { return idOf(d.chassis) }),
		"virtual_chassis_member": flagFilter(func(d *device) bool { return d.chassis != nil }),
		"interfaces": func(c condition) (func(*device) bool, string) {
			return flagTest(c, func(d *device) bool { return c.value(d, "interface_count").Int() > 0 }), ""
		},
	}
	for _, name := range []string{
		"local_context_data", "has_primary_ip", "has_oob_ip", "has_virtual_device_context", "console_ports",
		"console_server_ports", "power_ports", "power_outlets", "pass_through_ports", "module_bays", "device_bays",
	} {
		filters[name] = flagFilter(never[*device])
	}
	withRelation(filters, "site", siteRows, (*site).key, func(d *device) *site { return d.site })
	withRelation(filters, "manufacturer", manufacturerRows, (*entry).key, func(d *device) *entry { return d.deviceType.manufacturer })
	withRelation(filters, "device_type", deviceTypeRows, (*entry).key, func(d *device) *entry { return d.deviceType })
	withRelation(filters, "role", roleRows, (*entry).key, func(d *device) *entry { return d.role })
	return filters
}

func deviceRows(db *store) *table[*device] { return &db.devices }

func (*device) kind() *kinds.Kind { return deviceKind }

func (d *device) String() string { return d.name }

func (d *device) has(path, value string) (match, known bool) {
	if path == "name" {
		return value == d.name, true
	}
	if match, known = follow(path, value, "site", d.site); known {
		return match, true
	}
	return d.record.has(path, value)
}

func (d *device) encode(e *encoder) {
	e.head(kinds.Devices, d.id, d.name)
	e.string("name", d.name)
	encodeReference(e, "device_type", d.deviceType)
	encodeReference(e, "role", d.role)
	e.null("tenant", "platform")
	e.plain(d, "serial")
	e.null("asset_tag")
	encodeReference(e, "site", d.site)
	e.null("location", "rack", "position", "face", "latitude", "longitude", "parent_device")
	e.plain(d, "status", "airflow")
	e.null("cooling_method", "primary_ip", "primary_ip4", "primary_ip6", "oob_ip", "cluster")
	encodeReference(e, "virtual_chassis", d.chassis)
	e.plain(d, "vc_position", "vc_priority")
	e.string("description", d.description)
	if e.nested {
		return // no brief field follows
	}
	e.null("owner")
	e.plain(d, "comments")
	e.null("config_template")
	e.fixed("{}", "config_context")
	e.null("local_context_data")
	e.tail(d)
	e.fixed("0", "console_port_count", "console_server_port_count", "power_port_count", "power_outlet_count",
		"cooling_intake_count", "cooling_outflow_count")
	e.int("interface_count", e.ports.count(func(p *port) bool { return p.device == d }))
	e.fixed("0", "front_port_count", "rear_port_count", "device_bay_count", "module_bay_count", "inventory_item_count")
}

func (d *device) snapshot(e *encoder) {
	e.string("name", d.name)
	e.int("role", d.role.id)
	e.int("site", d.site.id)
	e.tagNames(&d.record)
	e.plainSnapshot(d, "serial", "status", "airflow", "comments")
	e.string("description", d.description)
	e.int("device_type", d.deviceType.id)
	e.plainSnapshot(d, "vc_position", "vc_priority")
	e.customSnapshot(&d.record)
	e.intOrNull("virtual_chassis", idOf(d.chassis))
}

// encodeNested writes the shape that a device has within a LAG or a virtual chassis.
func (d *device) encodeNested(e *encoder) {
	e.int("id", d.id)
	e.link("url", "/api/", kinds.Devices, d.id)
	e.link("display_url", "/", kinds.Devices, d.id)
	e.string("display", d.name)
	e.string("name", d.name)
}

func readDevice(f *form, d *device) {
	if f.cleared("name") || f.creating && !f.has("name") {
		f.request.lack("a device without a name")
	}
	f.text("name", 64, &d.name)
	readReference(f, "device_type", f.deviceTypes, &d.deviceType)
	readReference(f, "role", f.roles, &d.role)
	readReference(f, "site", f.sites, &d.site)
	readOptionalReference(f, "virtual_chassis", f.chassis, &d.chassis)
}

func checkDevice(f *form, d *device) {
	position := plainValue(d, "vc_position")
	led := f.chassis.where(func(vc *chassis) bool { return vc.master == d })
	if d.chassis != nil && position == "null" {
		f.fail("vc_position", "A device assigned to a virtual chassis must have its position defined.")
	} else if led != nil && led[0] != d.chassis {
		f.fail("virtual_chassis", "Device cannot be removed from virtual chassis %s because it is currently designated as its master.", led[0])
	}
	unique(f, f.devices, d, "__all__", "Device name must be unique per site and tenant.", func(o *device) bool {
		return o.site == d.site && strings.EqualFold(o.name, d.name)
	})
	unique(f, f.devices, d, "__all__", "Device with this Virtual chassis and VC position already exists.", func(o *device) bool {
		return d.chassis != nil && o.chassis == d.chassis && plainValue(o, "vc_position") == position
	})
}

// releaseDevice takes the device's interfaces along. A virtual chassis protects its master.
func releaseDevice(r *request, d *device) []string {
	held := holders(r.server.chassis, func(vc *chassis) bool { return vc.master == d })
	held = append(held, holders(r.server.ports, func(p *port) bool { return p.device != d && p.parent != nil && p.parent.device == d })...)
	if held != nil {
		return held
	}
	for _, p := range r.server.ports.where(func(p *port) bool { return p.device == d }) {
		p.parent = nil // a subinterface that goes too does not protect its parent
	}
	ports.deleteWhere(r, func(p *port) bool { return p.device == d })
	return nil
}
