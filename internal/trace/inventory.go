package trace

import "slices"

// Inventory is NetBox's content when a trial starts. References are database
// IDs, and 0 is none. Trials share an Inventory, so nothing may change one.
type Inventory struct {
	Sites   []Site   `json:"sites,omitempty"`
	Groups  []Group  `json:"groups,omitempty"`
	VLANs   []VLAN   `json:"vlans,omitempty"`
	Devices []Device `json:"devices,omitempty"`
	Ports   []Port   `json:"ports,omitempty"`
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
	// Other lists the remaining writable fields that are not as seeded, sorted
	// by name, as in "enabled=false, mtu=9000".
	Other string `json:"other,omitempty"`
}

// Equal reports whether two states are the same in every field.
func (p Port) Equal(q Port) bool {
	return p.ID == q.ID && p.Device == q.Device && p.Name == q.Name && p.Description == q.Description &&
		p.Mode == q.Mode && p.Untagged == q.Untagged && p.Other == q.Other && slices.Equal(p.Tagged, q.Tagged)
}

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
