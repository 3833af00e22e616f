package fakenetbox

import (
	"cmp"
	"maps"
	"slices"

	"vlanbench/internal/netbox/kinds"
)

// store holds the objects, linked to one another by pointer.
type store struct {
	tags, manufacturers, deviceTypes, roles table[*entry]

	sites   table[*site]
	devices table[*device]
	groups  table[*group]
	vlans   table[*vlan]
	ports   table[*port]
	changes table[*change]

	chassis      table[*chassis]
	customFields table[*customField]
	journal      table[*journalEntry]

	// lastID keeps an ID from being given out twice. Its key is an object type, or sharedSequence.
	lastID map[string]int
}

// sharedSequence is present in lastID if all kinds take their IDs from one sequence.
const sharedSequence = ""

func (db *store) reserveID(sequence string, id int) {
	if db.lastID == nil {
		db.lastID = map[string]int{}
	}
	db.lastID[sequence] = max(db.lastID[sequence], id)
}

// insert gives a new row the next ID, and adds it to its table.
func insert[T object](db *store, rows *table[T], row T) {
	sequence := row.kind().ObjectType
	if _, shared := db.lastID[sharedSequence]; shared {
		sequence = sharedSequence
	}
	row.base().id = max(db.lastID[sequence], rows.lastID()) + 1
	db.reserveID(sequence, row.base().id)
	*rows = append(*rows, row)
}

// anyTable is a table of any kind.
type anyTable interface {
	get(id int) stored
	all() []stored
	lastID() int
}

// table returns an empty table for a collection that is not modelled.
func (db *store) table(path kinds.Path) anyTable {
	switch path {
	case kinds.Tags:
		return db.tags
	case kinds.CustomFields:
		return db.customFields
	case kinds.Manufacturers:
		return db.manufacturers
	case kinds.DeviceTypes:
		return db.deviceTypes
	case kinds.DeviceRoles:
		return db.roles
	case kinds.Sites:
		return db.sites
	case kinds.Devices:
		return db.devices
	case kinds.VirtualChassis:
		return db.chassis
	case kinds.VLANGroups:
		return db.groups
	case kinds.VLANs:
		return db.vlans
	case kinds.Interfaces:
		return db.ports
	case kinds.JournalEntries:
		return db.journal
	case kinds.Changes:
		return db.changes
	}
	return table[*entry]{}
}

// clone returns a store that shares nothing that can change with db.
func (db *store) clone() store {
	c := store{
		tags: copyRows(db.tags), manufacturers: copyRows(db.manufacturers),
		deviceTypes: copyRows(db.deviceTypes), roles: copyRows(db.roles),
		sites: copyRows(db.sites), devices: copyRows(db.devices), groups: copyRows(db.groups),
		vlans: copyRows(db.vlans), ports: copyRows(db.ports),
		chassis: copyRows(db.chassis), customFields: copyRows(db.customFields), journal: copyRows(db.journal),
		changes: slices.Clip(db.changes), lastID: maps.Clone(db.lastID),
	}
	for _, t := range c.deviceTypes {
		t.manufacturer = c.manufacturers.copyOf(t.manufacturer)
	}
	for _, d := range c.devices {
		d.site, d.deviceType, d.role = c.sites.copyOf(d.site), c.deviceTypes.copyOf(d.deviceType), c.roles.copyOf(d.role)
		d.chassis = c.chassis.copyOf(d.chassis)
	}
	for _, vc := range c.chassis {
		vc.master = c.devices.copyOf(vc.master)
	}
	for _, g := range c.groups {
		g.site = c.sites.copyOf(g.site)
	}
	for _, v := range c.vlans {
		v.site, v.group = c.sites.copyOf(v.site), c.groups.copyOf(v.group)
	}
	for _, p := range c.ports {
		p.device, p.lag = c.devices.copyOf(p.device), c.ports.copyOf(p.lag)
		p.parent, p.bridge = c.ports.copyOf(p.parent), c.ports.copyOf(p.bridge)
		p.untagged, p.svlan, p.tagged = c.vlans.copyOf(p.untagged), c.vlans.copyOf(p.svlan), mapped(p.tagged, c.vlans.copyOf)
	}
	for _, r := range c.taggedRecords() {
		r.tags = mapped(r.tags, c.tags.copyOf)
	}
	return c
}

// taggedRecords returns every object that has a tag.
func (db *store) taggedRecords() []*record {
	if len(db.tags) == 0 {
		return nil
	}
	return slices.Concat(db.manufacturers.tagged(), db.deviceTypes.tagged(), db.roles.tagged(),
		db.sites.tagged(), db.devices.tagged(), db.groups.tagged(), db.vlans.tagged(), db.ports.tagged(),
		db.chassis.tagged(), db.journal.tagged())
}

func copyRows[S any](rows []*S) []*S {
	copies, pointers := make([]S, len(rows)), make([]*S, len(rows))
	for i, row := range rows {
		copies[i] = *row
		pointers[i] = &copies[i]
	}
	return pointers
}

// table holds the objects of one kind, in order of ID.
type table[T object] []T

func (t table[T]) find(id int) (row T, ok bool) {
	i, ok := slices.BinarySearchFunc(t, id, func(row T, id int) int { return cmp.Compare(row.base().id, id) })
	if ok {
		row = t[i]
	}
	return row, ok
}

// get returns nil if no row has the ID.
func (t table[T]) get(id int) stored {
	if row, ok := t.find(id); ok {
		return row
	}
	return nil
}

func (t table[T]) all() []stored { return mapped(t, func(row T) stored { return row }) }

// copyOf returns this table's copy of a row from another store, and nil for nil.
func (t table[T]) copyOf(row T) T {
	if !isNil(row) {
		row, _ = t.find(row.base().id)
	}
	return row
}

func (t table[T]) where(match func(T) bool) []T {
	var rows []T
	for _, row := range t {
		if match(row) {
			rows = append(rows, row)
		}
	}
	return rows
}

func (t table[T]) count(match func(T) bool) int { return len(t.where(match)) }

func (t table[T]) tagged() []*record {
	return mapped(t.where(func(row T) bool { return len(row.base().tags) > 0 }), T.base)
}

func (t table[T]) lastID() int {
	if len(t) == 0 {
		return 0
	}
	return t[len(t)-1].base().id
}

func mapped[In, Out any](in []In, convert func(In) Out) []Out {
	if len(in) == 0 {
		return nil
	}
	out := make([]Out, len(in))
	for i := range in {
		out[i] = convert(in[i])
	}
	return out
}
