package fakenetbox

import (
	"cmp"
	"maps"
	"slices"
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
	// lastID keeps, by object type, an ID from being given out twice.
	lastID map[string]int
}

func (db *store) reserveID(objectType string, id int) {
	if db.lastID == nil {
		db.lastID = map[string]int{}
	}
	db.lastID[objectType] = max(db.lastID[objectType], id)
}

func (db *store) nextID(objectType string, highestInUse int) int {
	id := max(db.lastID[objectType], highestInUse) + 1
	db.reserveID(objectType, id)
	return id
}

// clone returns a store that shares nothing that can change with db.
func (db *store) clone() store {
	c := store{
		tags: copyRows(db.tags), manufacturers: copyRows(db.manufacturers),
		deviceTypes: copyRows(db.deviceTypes), roles: copyRows(db.roles),
		sites: copyRows(db.sites), devices: copyRows(db.devices), groups: copyRows(db.groups),
		vlans: copyRows(db.vlans), ports: copyRows(db.ports),
		changes: slices.Clip(db.changes), lastID: maps.Clone(db.lastID),
	}
	for _, t := range c.deviceTypes {
		t.manufacturer = c.manufacturers.twin(t.manufacturer)
	}
	for _, d := range c.devices {
		d.site, d.deviceType, d.role = c.sites.twin(d.site), c.deviceTypes.twin(d.deviceType), c.roles.twin(d.role)
	}
	for _, g := range c.groups {
		g.site = c.sites.twin(g.site)
	}
	for _, v := range c.vlans {
		v.site, v.group = c.sites.twin(v.site), c.groups.twin(v.group)
	}
	for _, p := range c.ports {
		p.device, p.lag = c.devices.twin(p.device), c.ports.twin(p.lag)
		p.untagged, p.svlan, p.tagged = c.vlans.twin(p.untagged), c.vlans.twin(p.svlan), mapped(p.tagged, c.vlans.twin)
	}
	for _, r := range c.taggedRecords() {
		r.tags = mapped(r.tags, c.tags.twin)
	}
	return c
}

// taggedRecords returns every object that has a tag.
func (db *store) taggedRecords() []*record {
	if len(db.tags) == 0 {
		return nil
	}
	return slices.Concat(db.manufacturers.tagged(), db.deviceTypes.tagged(), db.roles.tagged(),
		db.sites.tagged(), db.devices.tagged(), db.groups.tagged(), db.vlans.tagged(), db.ports.tagged())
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

// twin returns this table's copy of a row from another store, and nil for nil.
func (t table[T]) twin(row T) T {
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
