package rest

import (
	"strconv"
	"strings"
)

// Kind is a collection of NetBox, named by its path below /api/.
type Kind string

// The collections that the benchmark models.
const (
	Sites   Kind = "dcim/sites"
	Groups  Kind = "ipam/vlan-groups"
	VLANs   Kind = "ipam/vlans"
	Devices Kind = "dcim/devices"
	Ports   Kind = "dcim/interfaces"
	Changes Kind = "core/object-changes"
)

// The collections that seeding needs and that a pattern sees only nested.
const (
	Manufacturers Kind = "dcim/manufacturers"
	DeviceTypes   Kind = "dcim/device-types"
	Roles         Kind = "dcim/device-roles"
	Tags          Kind = "extras/tags"
	Users         Kind = "users/users"
)

// Foreign stands for every collection in which a scenario has no object.
const Foreign Kind = "foreign"

// The paths that describe the server and hold no object.
const (
	RootPath   = "/api/"
	StatusPath = "/api/status/"
)

// Modelled lists the collections that a pattern may read.
func Modelled() []Kind { return []Kind{Sites, Groups, VLANs, Devices, Ports, Changes} }

// Path is the path of the collection.
func (k Kind) Path() string { return RootPath + string(k) + "/" }

// ObjectPath is the path of one object.
func (k Kind) ObjectPath(id int) string { return k.Path() + strconv.Itoa(id) + "/" }

// Route is a path in a modelled collection.
type Route struct {
	Kind Kind
	// Object is the object's ID as it was written, or "" for the list.
	Object string
	// Slash is false for a path without its last slash, which NetBox refuses.
	Slash bool
}

// ParseRoute reports false for any path but a modelled collection's or one of
// its objects'.
func ParseRoute(path string) (Route, bool) {
	below, inAPI := strings.CutPrefix(path, RootPath)
	below, slash := strings.CutSuffix(below, "/")
	for _, kind := range Modelled() {
		tail, found := strings.CutPrefix(below, string(kind))
		if found && (tail == "" || len(tail) > 1 && strings.LastIndexByte(tail, '/') == 0) {
			return Route{Kind: kind, Object: strings.TrimPrefix(tail, "/"), Slash: slash}, inAPI
		}
	}
	return Route{}, false
}
