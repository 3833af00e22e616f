package fakenetbox

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
)

// Inventory is what a NetBox holds. Objects refer to one another by database ID, and 0 means none.
type Inventory struct {
	Sites      []Site      `json:"sites"`
	Devices    []Device    `json:"devices"`
	VLANGroups []VLANGroup `json:"vlan_groups"`
	VLANs      []VLAN      `json:"vlans"`
	Interfaces []Interface `json:"interfaces"`
	// VirtualChassis are the stacks to which Devices may belong.
	VirtualChassis []VirtualChassis `json:"virtual_chassis,omitempty"`
}

// Site is a dcim.site. Slug defaults to the name in lower case, with hyphens for spaces.
type Site struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	Slug string `json:"slug"`
}

// Device is a dcim.device. Every device is an active "Router" of the type "Box", made by "Generic".
type Device struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	Site int    `json:"site"`
	// VCPosition is the device's place in its VirtualChassis.
	VirtualChassis int `json:"virtual_chassis,omitempty"`
	VCPosition     int `json:"vc_position,omitempty"`
}

// VirtualChassis is a dcim.virtualchassis: a stack of devices, one of which may be its Master.
type VirtualChassis struct {
	ID     int    `json:"id"`
	Name   string `json:"name"`
	Master int    `json:"master"`
}

// VLANGroup is an ipam.vlangroup, scoped to a site or to nothing. Slug defaults as for a Site.
type VLANGroup struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	Slug string `json:"slug"`
	Site int    `json:"scope_id"`
}

// VLAN is an ipam.vlan. Status is "active" (the default), "reserved" or "deprecated".
type VLAN struct {
	ID          int    `json:"id"`
	VID         int    `json:"vid"`
	Name        string `json:"name"`
	Status      string `json:"status"`
	Site        int    `json:"site"`
	Group       int    `json:"group"`
	Description string `json:"description"`
	QinQRole    string `json:"qinq_role"`
}

// Interface is a dcim.interface. Type defaults to "1000base-t". Mode is "", "access", "tagged",
// "tagged-all" or "q-in-q".
type Interface struct {
	ID           int    `json:"id"`
	Device       int    `json:"device"`
	Name         string `json:"name"`
	Label        string `json:"label"`
	Type         string `json:"type"`
	Description  string `json:"description"`
	Disabled     bool   `json:"disabled"`
	MgmtOnly     bool   `json:"mgmt_only"`
	MTU          int    `json:"mtu"`
	LAG          int    `json:"lag"`
	Mode         string `json:"mode"`
	UntaggedVLAN int    `json:"untagged_vlan"`
	TaggedVLANs  []int  `json:"tagged_vlans"`
	QinQSVLAN    int    `json:"qinq_svlan"`
	// Tags are names. Each is created on its first use, with the default slug of a Site.
	Tags []string `json:"tags,omitempty"`
	// CustomFields holds a JSON value by name. Each field is defined for all interfaces, with the
	// type of its first value that is not null.
	CustomFields map[string]json.RawMessage `json:"custom_fields,omitempty"`
}

// loader links an Inventory into a store and collects what is wrong with it.
type loader struct {
	created  time.Time
	stamp    func() time.Time
	problems []error
}

func load(inv Inventory, stamp func() time.Time) (store, error) {
	l := loader{created: stamp(), stamp: stamp}
	var db store
	if len(inv.Devices) > 0 {
		maker := &entry{record: l.record(1, ""), path: kinds.Manufacturers, name: "Generic", slug: "generic"}
		db.manufacturers = table[*entry]{maker}
		db.deviceTypes = table[*entry]{{record: l.record(1, ""), path: kinds.DeviceTypes, name: "Box", slug: "box", manufacturer: maker}}
		db.roles = table[*entry]{{record: l.record(1, ""), path: kinds.DeviceRoles, name: "Router", slug: "router"}}
	}
	db.sites = loadTable(&l, "site", inv.Sites, func(s Site) *site {
		return &site{record: l.record(s.ID, ""), name: s.Name, slug: slugOr(s.Slug, s.Name)}
	})
	db.chassis = loadTable(&l, "virtual chassis", inv.VirtualChassis, func(vc VirtualChassis) *chassis {
		return &chassis{record: l.record(vc.ID, ""), name: vc.Name}
	})
	db.devices = loadTable(&l, "device", inv.Devices, func(d Device) *device { return l.device(&db, d) })
	for _, vc := range inv.VirtualChassis {
		row, _ := db.chassis.find(vc.ID)
		row.master = optional(&l, db.devices, vc.Name, "master", vc.Master)
	}
	db.groups = loadTable(&l, "VLAN group", inv.VLANGroups, func(g VLANGroup) *group {
		return &group{
			record: l.record(g.ID, ""), name: g.Name, slug: slugOr(g.Slug, g.Name),
			site: optional(&l, db.sites, g.Name, "site", g.Site),
		}
	})
	db.vlans = loadTable(&l, "VLAN", inv.VLANs, func(v VLAN) *vlan {
		return &vlan{
			record: l.record(v.ID, v.Description), vid: v.VID, name: v.Name,
			status:   l.choice(vlanStatuses, v.Name, "status", cmp.Or(v.Status, "active")),
			qinqRole: l.choice(qinqRoles, v.Name, "Q-in-Q role", v.QinQRole),
			site:     optional(&l, db.sites, v.Name, "site", v.Site),
			group:    optional(&l, db.groups, v.Name, "group", v.Group),
		}
	})
	db.ports = loadTable(&l, "interface", inv.Interfaces, func(i Interface) *port { return l.port(&db, i) })
	for _, i := range inv.Interfaces {
		p, _ := db.ports.find(i.ID)
		p.lag = optional(&l, db.ports, i.Name, "LAG", i.LAG)
		l.extras(&db, p, i)
	}
	return db, errors.Join(l.problems...)
}

func (l *loader) device(db *store, d Device) *device {
	row := &device{
		record: l.record(d.ID, ""), name: d.Name, site: required(l, db.sites, d.Name, "site", d.Site),
		deviceType: db.deviceTypes[0], role: db.roles[0],
		chassis: optional(l, db.chassis, d.Name, "virtual chassis", d.VirtualChassis),
	}
	if row.chassis != nil {
		row.plain = values{"vc_position": strconv.Itoa(d.VCPosition)}
	}
	return row
}

// extras gives a port its tags and custom fields, and defines those that are new.
func (l *loader) extras(db *store, p *port, i Interface) {
	for _, name := range i.Tags {
		if !slices.ContainsFunc(db.tags, func(tag *entry) bool { return tag.name == name }) {
			insert(db, &db.tags, newTag(name, slugOr("", name), l.created))
		}
		p.tags = append(p.tags, db.tags.where(func(tag *entry) bool { return tag.name == name })...)
	}
	p.tags = tagSet(p.tags)
	if len(i.CustomFields) == 0 {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(i.CustomFields)) {
		value := i.CustomFields[name]
		if !json.Valid(value) {
			l.problems = append(l.problems, fmt.Errorf("%s: the custom field %s is not JSON", i.Name, name))
			continue
		}
		db.defineCustomField(portKind, name, gjson.ParseBytes(value), l.created)
		p.custom = p.custom.with(name, compact(gjson.ParseBytes(value)))
	}
}

func (l *loader) port(db *store, i Interface) *port {
	p := &port{
		record: l.record(i.ID, i.Description), name: i.Name, label: i.Label,
		enabled: !i.Disabled, mgmtOnly: i.MgmtOnly, mtu: i.MTU,
		device:   required(l, db.devices, i.Name, "device", i.Device),
		portType: l.choice(portTypes, i.Name, "type", cmp.Or(i.Type, "1000base-t")),
		mode:     l.choice(portModes, i.Name, "mode", i.Mode),
		untagged: optional(l, db.vlans, i.Name, "untagged VLAN", i.UntaggedVLAN),
		svlan:    optional(l, db.vlans, i.Name, "service VLAN", i.QinQSVLAN),
	}
	for _, id := range i.TaggedVLANs {
		if v := required(l, db.vlans, i.Name, "tagged VLAN", id); v != nil {
			p.tagged = append(p.tagged, v)
		}
	}
	p.tagged = vlanSet(p.tagged)
	return p
}

func (l *loader) record(id int, description string) record {
	return record{id: id, description: description, created: l.created, updated: l.stamp()}
}

func (l *loader) choice(valid kinds.Choices, owner, field, value string) string {
	if value != "" && valid.Label(value) == "" {
		l.problems = append(l.problems, fmt.Errorf("%s: unknown %s %q", owner, field, value))
	}
	return value
}

func loadTable[In any, T object](l *loader, kind string, in []In, build func(In) T) table[T] {
	rows := make(table[T], len(in))
	for i := range in {
		rows[i] = build(in[i])
	}
	slices.SortFunc(rows, byID)
	for i, row := range rows {
		switch id := row.base().id; {
		case id < 1:
			l.problems = append(l.problems, fmt.Errorf("%s %s: ID %d is not positive", kind, row, id))
		case i > 0 && id == rows[i-1].base().id:
			l.problems = append(l.problems, fmt.Errorf("%s %s: ID %d also belongs to %s", kind, row, id, rows[i-1]))
		}
	}
	return rows
}

func required[T object](l *loader, t table[T], owner, field string, id int) T {
	row, ok := t.find(id)
	if !ok {
		l.problems = append(l.problems, fmt.Errorf("%s: no %s has the ID %d", owner, field, id))
	}
	return row
}

func optional[T object](l *loader, t table[T], owner, field string, id int) (row T) {
	if id == 0 {
		return row
	}
	return required(l, t, owner, field, id)
}

func slugOr(slug, name string) string {
	if slug != "" {
		return slug
	}
	return strings.ReplaceAll(strings.ToLower(name), " ", "-")
}

// Interface returns an interface's current state, with its tagged VLANs in order of ID. It is
// much cheaper than a GET, and does not count as a request.
func (s *Server) Interface(id int) (Interface, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p, ok := s.ports.find(id)
	if !ok {
		return Interface{}, false
	}
	tagged := mapped(p.tagged, idOf)
	slices.Sort(tagged)
	var custom map[string]json.RawMessage
	for name, value := range p.custom {
		if custom == nil {
			custom = map[string]json.RawMessage{}
		}
		custom[name] = json.RawMessage(value)
	}
	return Interface{
		ID: p.id, Device: p.device.id, Name: p.name, Label: p.label, Type: p.portType, Description: p.description,
		Disabled: !p.enabled, MgmtOnly: p.mgmtOnly, MTU: p.mtu, LAG: idOf(p.lag), Mode: p.mode,
		UntaggedVLAN: idOf(p.untagged), TaggedVLANs: tagged, QinQSVLAN: idOf(p.svlan),
		Tags: mapped(p.tags, (*entry).String), CustomFields: custom,
	}, true
}
