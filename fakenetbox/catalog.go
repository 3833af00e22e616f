package fakenetbox

import (
	"maps"
	"slices"
	"time"

	"vlanbench/internal/netbox/kinds"
)

// entry is a tag, a manufacturer, a device type or a device role: the objects that have to exist
// before an inventory can be seeded. Only their main fields are modelled.
type entry struct {
	record
	path         kinds.Path
	name, slug   string // a device type's name is its "model"
	manufacturer *entry
}

var (
	tags = catalog(kinds.Tags, collection[*entry]{
		rows: tagRows,
		release: func(r *request, tag *entry) []string {
			for _, tagged := range r.server.taggedRecords() {
				tagged.tags = slices.DeleteFunc(tagged.tags, func(t *entry) bool { return t == tag })
			}
			return nil
		},
	})
	manufacturers = catalog(kinds.Manufacturers, collection[*entry]{
		rows: manufacturerRows,
		release: func(r *request, m *entry) []string {
			return holders(r.server.deviceTypes, func(t *entry) bool { return t.manufacturer == m })
		},
	})
	deviceTypes = catalog(kinds.DeviceTypes, collection[*entry]{
		rows: deviceTypeRows,
		release: func(r *request, t *entry) []string {
			return holders(r.server.devices, func(d *device) bool { return d.deviceType == t })
		},
	})
	roles = catalog(kinds.DeviceRoles, collection[*entry]{
		rows: roleRows,
		release: func(r *request, role *entry) []string {
			return holders(r.server.devices, func(d *device) bool { return d.role == role })
		},
	})
)

func tagRows(db *store) *table[*entry]          { return &db.tags }
func manufacturerRows(db *store) *table[*entry] { return &db.manufacturers }
func deviceTypeRows(db *store) *table[*entry]   { return &db.deviceTypes }
func roleRows(db *store) *table[*entry]         { return &db.roles }

// catalog fills in what the four collections share.
func catalog(path kinds.Path, c collection[*entry]) *collection[*entry] {
	c.kind = kinds.Find(path)
	blank := entry{path: path}
	name, noun := blank.nameField(), c.kind.Noun
	c.order = byReference[*entry]
	c.orderings = map[string]func(a, b *entry) int{name: byName[*entry]}
	if path == kinds.Tags {
		c.order, c.orderings = by((*entry).String), nil
	}
	c.filters = map[string]filter[*entry]{
		"q": searchFilter(func(n *entry, q string) bool { return mentions(q, n.name, n.slug, n.description) }),
	}
	withRelation(c.filters, "manufacturer", manufacturerRows, (*entry).key, func(n *entry) *entry { return n.manufacturer })
	c.blank = func() *entry { return new(blank) }
	c.plain = []string{"color", "comments", "part_number", "vm_role"}
	c.read = func(f *form, n *entry) {
		f.requiredText(name, 100, &n.name)
		f.slug(&n.slug)
		if path == kinds.DeviceTypes {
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

func newTag(name, slug string, now time.Time) *entry {
	return &entry{record: record{created: now, updated: now}, path: kinds.Tags, name: name, slug: slug}
}

func (n *entry) kind() *kinds.Kind { return kinds.Find(n.path) }

func (n *entry) String() string { return n.name }

func (n *entry) key() string { return n.slug }

func (n *entry) nameField() string {
	if n.path == kinds.DeviceTypes {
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

func (n *entry) encode(e *encoder) {
	e.byTable(n, func(name string) bool {
		switch name {
		case n.nameField():
			e.string(name, n.name)
		case "slug":
			e.string(name, n.slug)
		case "manufacturer":
			encodeReference(e, name, n.manufacturer)
		case "tagged_items":
			e.int(name, len(slices.DeleteFunc(e.taggedRecords(), func(r *record) bool { return !slices.Contains(r.tags, n) })))
		case "devicetype_count":
			e.int(name, e.deviceTypes.count(func(t *entry) bool { return t.manufacturer == n }))
		case "device_count": // a nested role shows 0
			e.int(name, e.devices.count(func(d *device) bool { return d.deviceType == n || d.role == n && !e.nested }))
		default:
			return false
		}
		return true
	})
}

// encodeAsTag writes the shape that a tag has in an object's "tags".
func (n *entry) encodeAsTag(e *encoder) {
	e.head(kinds.Tags, n.id, n.name)
	e.string("name", n.name)
	e.string("slug", n.slug)
	e.plain(n, "color")
}

func (n *entry) snapshot(e *encoder) {
	e.string(n.nameField(), n.name)
	e.string("slug", n.slug)
	e.tagNames(&n.record)
	e.string("description", n.description)
	for _, name := range slices.Sorted(maps.Keys(n.plain)) {
		e.plainSnapshot(n, name)
	}
}
