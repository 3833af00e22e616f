package fakenetbox

import "strings"

const devicesPath = "dcim/devices/"

type device struct {
	record
	name             string
	site             *site
	deviceType, role *entry
}

var deviceStatuses = choices{
	{"offline", "Offline"}, {"active", "Active"}, {"planned", "Planned"}, {"staged", "Staged"},
	{"failed", "Failed"}, {"inventory", "Inventory"}, {"decommissioning", "Decommissioning"},
}

var devices = &collection[*device]{
	model:      "Device",
	objectType: "dcim.device",
	title:      "DCIM | device",
	rows:       deviceRows,
	blank:      func() *device { return &device{} },
	edit:       editDevice,
	release: func(r *request, d *device) []string {
		ports.deleteWhere(r, func(p *port) bool { return p.device == d })
		return nil
	},
	order: byReference[*device],
	orderings: map[string]func(a, b *device) int{
		"id":   byID[*device],
		"name": byName[*device],
		"site": func(a, b *device) int { return byReference(a.site, b.site) },
	},
	filters: deviceFilters(),
}

func deviceFilters() map[string]filter[*device] {
	filters := map[string]filter[*device]{
		"q":      searchFilter(func(d *device, q string) bool { return mentions(q, d.name, d.description) }),
		"name":   caseless(textFilter((*device).String)),
		"serial": textFilter(blank[*device]),
		"status": choiceFilter(deviceStatuses, always[*device]("active"), nil),
	}
	withRelation(filters, "site", siteRows, (*site).key, func(d *device) *site { return d.site })
	withRelation(filters, "manufacturer", manufacturerRows, (*entry).key, func(d *device) *entry { return d.deviceType.manufacturer })
	withRelation(filters, "device_type", deviceTypeRows, (*entry).key, func(d *device) *entry { return d.deviceType })
	withRelation(filters, "role", roleRows, (*entry).key, func(d *device) *entry { return d.role })
	return withCommon(filters, "region", "site_group", "location", "platform")
}

func deviceRows(db *store) *table[*device] { return &db.devices }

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

var briefDevice = []string{"id", "url", "display", "name", "description"}

func (*device) briefFields() []string { return briefDevice }

func (d *device) encode(e *encoder) {
	e.head(devicesPath, d.id, d.name)
	e.string("name", d.name)
	encodeReference(e, "device_type", d.deviceType)
	encodeReference(e, "role", d.role)
	e.null("tenant", "platform")
	e.string("serial", "")
	e.null("asset_tag")
	encodeReference(e, "site", d.site)
	e.null("location", "rack", "position", "face", "latitude", "longitude", "parent_device")
	e.choice("status", deviceStatuses, "active")
	e.null("airflow", "cooling_method", "primary_ip", "primary_ip4", "primary_ip6", "oob_ip",
		"cluster", "virtual_chassis", "vc_position", "vc_priority")
	e.string("description", d.description)
	if e.nested {
		return // no brief field follows
	}
	e.null("owner")
	e.string("comments", "")
	e.null("config_template")
	e.fixed("{}", "config_context")
	e.null("local_context_data")
	e.tail(&d.record)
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
	e.string("description", d.description)
	e.int("device_type", d.deviceType.id)
}

func editDevice(f *form, d *device) {
	f.require("device_type", "role", "site")
	f.text("name", 64, &d.name)
	readReference(f, "device_type", f.deviceTypes, &d.deviceType)
	readReference(f, "role", f.roles, &d.role)
	readReference(f, "site", f.sites, &d.site)
	if !f.failed() {
		unique(f, f.devices, d, "__all__", "Device name must be unique per site and tenant.", func(o *device) bool {
			return o.site == d.site && strings.EqualFold(o.name, d.name)
		})
	}
}
