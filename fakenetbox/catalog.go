package fakenetbox

import (
	"slices"
)

const (
	tagsPath          = "extras/tags/"
	manufacturersPath = "dcim/manufacturers/"
	deviceTypesPath   = "dcim/device-types/"
	rolesPath         = "dcim/device-roles/"
)

// entry is a tag, a manufacturer, a device type or a device role: the objects that have to exist
// before an inventory can be seeded. Only their main fields are modelled.
type entry struct {
	record
	path         string
	name, slug   string // a device type's name is its "model"
	color        string
	manufacturer *entry
}

var (
	tags = catalog(tagsPath, collection[*entry]{
		model: "Tag", objectType: "extras.tag", title: "Extras | tag", rows: tagRows,
		release: func(r *request, tag *entry) []string {
			for _, tagged := range r.server.taggedRecords() {
				tagged.tags = slices.DeleteFunc(tagged.tags, func(t *entry) bool { return t == tag })
			}
			return nil
		},
	}, "tag")
	manufacturers = catalog(manufacturersPath, collection[*entry]{
		model: "Manufacturer", objectType: "dcim.manufacturer", title: "DCIM | manufacturer", rows: manufacturerRows,
		release: func(r *request, m *entry) []string {
			return holders(r.server.deviceTypes, func(t *entry) bool { return t.manufacturer == m })
		},
	}, "manufacturer")
	deviceTypes = catalog(deviceTypesPath, collection[*entry]{
		model: "DeviceType", objectType: "dcim.devicetype", title: "DCIM | device type", rows: deviceTypeRows,
		release: func(r *request, t *entry) []string {
			return holders(r.server.devices, func(d *device) bool { return d.deviceType == t })
		},
	}, "device type")
	roles = catalog(rolesPath, collection[*entry]{
		model: "DeviceRole", objectType: "dcim.devicerole", title: "DCIM | device role", rows: roleRows,
		release: func(r *request, role *entry) []string {
			return holders(r.server.devices, func(d *device) bool { return d.role == role })
		},
	}, "device role")
)

func tagRows(db *store) *table[*entry]          { return &db.tags }
func manufacturerRows(db *store) *table[*entry] { return &db.manufacturers }
func deviceTypeRows(db *store) *table[*entry]   { return &db.deviceTypes }
func roleRows(db *store) *table[*entry]         { return &db.roles }

// catalog fills in what the four collections share.
func catalog(path string, c collection[*entry], noun string) *collection[*entry] {
	blank := entry{path: path, color: "9e9e9e"}
	name := blank.nameField()
	c.order = byReference[*entry]
	c.orderings = map[string]func(a, b *entry) int{"id": byID[*entry], name: byName[*entry]}
	c.filters = withCommon(map[string]filter[*entry]{
		"q":    searchFilter(func(n *entry, q string) bool { return mentions(q, n.name, n.slug, n.description) }),
		name:   textFilter((*entry).String),
		"slug": textFilter((*entry).key),
	})
	c.blank = func() *entry { return new(blank) }
	c.edit = func(f *form, n *entry) {
		f.require(name, "slug")
		f.requiredText(name, 100, &n.name)
		f.slug(&n.slug)
		f.requiredText("color", 6, &n.color)
		if path == deviceTypesPath {
			f.require("manufacturer")
			readReference(f, "manufacturer", f.manufacturers, &n.manufacturer)
		}
		rows := *c.rows(f.store)
		unique(f, rows, n, name, noun+" with this "+name+" already exists.", func(o *entry) bool {
			return o.name == n.name && o.manufacturer == n.manufacturer
		})
		unique(f, rows, n, "slug", noun+" with this slug already exists.", func(o *entry) bool {
			return o.slug == n.slug && o.manufacturer == n.manufacturer
		})
	}
	return &c
}

func (n *entry) String() string { return n.name }

func (n *entry) key() string { return n.slug }

func (n *entry) nameField() string {
	if n.path == deviceTypesPath {
		return "model"
	}
	return "name"
}

func (n *entry) has(path, value string) (match, known bool) {
	switch path {
	case n.nameField():
		return value == n.name, true
	case "slug":
		return value == n.slug, true
	}
	return n.record.has(path, value)
}

var briefEntry = []string{
	"id", "url", "display", "manufacturer", "model", "name", "slug", "description", "device_count", "virtualmachine_count", "_depth",
}

func (*entry) briefFields() []string { return briefEntry }

func (n *entry) encode(e *encoder) {
	e.head(n.path, n.id, n.name)
	if n.path == deviceTypesPath {
		encodeReference(e, "manufacturer", n.manufacturer)
	}
	e.string(n.nameField(), n.name)
	e.string("slug", n.slug)
	if n.path == tagsPath || n.path == rolesPath {
		e.string("color", n.color)
	}
	e.string("description", n.description)
	if n.path == tagsPath {
		e.int("tagged_items", len(slices.DeleteFunc(e.taggedRecords(), func(r *record) bool { return !slices.Contains(r.tags, n) })))
		e.time("created", n.created)
		e.time("last_updated", n.updated)
		return
	}
	e.tail(&n.record)
	switch n.path {
	case deviceTypesPath:
		e.int("device_count", e.devices.count(func(d *device) bool { return d.deviceType == n }))
	case rolesPath:
		e.int("device_count", e.devices.count(func(d *device) bool { return d.role == n && !e.nested })) // 0 when nested
		e.fixed("0", "virtualmachine_count", "_depth")
	}
}

// encodeAsTag writes the shape that a tag has in an object's "tags".
func (n *entry) encodeAsTag(e *encoder) {
	e.head(tagsPath, n.id, n.name)
	e.string("name", n.name)
	e.string("slug", n.slug)
	e.string("color", n.color)
}

func (n *entry) snapshot(e *encoder) {
	e.string(n.nameField(), n.name)
	e.string("slug", n.slug)
	e.tagNames(&n.record)
	e.string("description", n.description)
}
