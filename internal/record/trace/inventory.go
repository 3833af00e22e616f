package trace

import (
	"maps"
	"slices"
)

// Inventory is NetBox's content when a trial starts. References are database
// IDs, and 0 is none. Trials share an Inventory, so nothing may change one.
type Inventory struct {
	Sites   []Site    `json:"sites,omitempty"`
	Groups  []Group   `json:"groups,omitempty"`
	VLANs   []VLAN    `json:"vlans,omitempty"`
	Devices []Device  `json:"devices,omitempty"`
	Ports   []Port    `json:"ports,omitempty"`
	Chassis []Chassis `json:"virtual_chassis,omitempty"`
}

// Site is a NetBox site.
type Site struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
}

// Group is a VLAN group, scoped to a site or to nothing.
type Group struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	Site int    `json:"site,omitempty"`
}

// VLAN is a NetBox VLAN. ID is its database key and VID its 802.1Q number.
type VLAN struct {
	ID     int    `json:"id"`
	VID    int    `json:"vid"`
	Name   string `json:"name"`
	Status string `json:"status"`
	Site   int    `json:"site,omitempty"`
	Group  int    `json:"group,omitempty"`
}

// Device is a NetBox device.
type Device struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	Site int    `json:"site"`
	// Chassis is the virtual chassis of which it is the member at Position.
	Chassis  int `json:"virtual_chassis,omitempty"`
	Position int `json:"vc_position,omitempty"`
}

// Chassis is a virtual chassis: a stack of devices that is managed through Master.
type Chassis struct {
	ID     int    `json:"id"`
	Name   string `json:"name"`
	Master int    `json:"master"`
}

// Port is the state of a NetBox interface.
type Port struct {
	ID          int    `json:"id"`
	Device      int    `json:"device"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Mode        string `json:"mode,omitempty"`
	Untagged    int    `json:"untagged,omitempty"`
	// Tagged holds VLAN IDs in ascending order.
	Tagged []int `json:"tagged,omitempty"`
	// Type is "" for DefaultPortType.
	Type string `json:"type,omitempty"`
	// LAG is the port of which this one is a member.
	LAG      int    `json:"lag,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
	MTU      int    `json:"mtu,omitempty"`
	Label    string `json:"label,omitempty"`
	// Tags holds the names of its tags, sorted.
	Tags []string `json:"tags,omitempty"`
	// CustomFields holds the custom fields that have a value.
	CustomFields map[string]Value `json:"custom_fields,omitempty"`
	// Other lists the writable fields that are not as seeded, but for the name,
	// device, description, mode and VLANs. It is sorted by name, as in
	// "enabled=false, mtu=9000", and is set only in Exchange.Stored.
	Other string `json:"other,omitempty"`
}

// Equal reports whether two states are the same in every field.
func (p Port) Equal(q Port) bool {
	return p.ID == q.ID && p.Device == q.Device && p.Name == q.Name && p.Description == q.Description &&
		p.Mode == q.Mode && p.Untagged == q.Untagged && p.Other == q.Other && slices.Equal(p.Tagged, q.Tagged) &&
		p.Type == q.Type && p.LAG == q.LAG && p.Disabled == q.Disabled && p.MTU == q.MTU && p.Label == q.Label &&
		slices.Equal(p.Tags, q.Tags) && maps.Equal(p.CustomFields, q.CustomFields)
}

// DefaultPortType is the type of a port for which the inventory gives none.
const DefaultPortType = "1000base-t"

// The port modes and the VLAN status that rules refer to.
const (
	ModeTagged    = "tagged"
	ModeAccess    = "access"
	ModeTaggedAll = "tagged-all"
	StatusActive  = "active"
)

// VLAN finds a VLAN by its database ID.
func (inv *Inventory) VLAN(id int) (VLAN, bool) {
	return find(inv.VLANs, func(v VLAN) bool { return v.ID == id })
}

// Port finds a port by its database ID.
func (inv *Inventory) Port(id int) (Port, bool) {
	return find(inv.Ports, func(p Port) bool { return p.ID == id })
}

// Device finds a device by its database ID.
func (inv *Inventory) Device(id int) (Device, bool) {
	return find(inv.Devices, func(d Device) bool { return d.ID == id })
}

// Group finds a VLAN group by its database ID.
func (inv *Inventory) Group(id int) (Group, bool) {
	return find(inv.Groups, func(g Group) bool { return g.ID == id })
}

func find[T any](list []T, match func(T) bool) (found T, ok bool) {
	if i := slices.IndexFunc(list, match); i >= 0 {
		return list[i], true
	}
	return found, false
}
