package kinds

import "strings"

// The actions that list what is free in a VLAN group or a prefix, and create objects with it.
const (
	AvailableVLANs    = "available-vlans"
	AvailableIPs      = "available-ips"
	AvailablePrefixes = "available-prefixes"
)

// Route is a URL path in one of NetBox's collections, taken apart.
type Route struct {
	Path Path
	// Kind is nil if the collection is not modelled.
	Kind *Kind
	// Object is the object's ID as it was written, or "" for the list. Read it with django.ParseInt.
	Object string
	// Action is what follows the ID, such as AvailableVLANs.
	Action string
	// Slash is false for a path without its last slash, which NetBox redirects for a read and refuses for a write.
	Slash bool
}

// Allocates returns the kind that a POST to the route creates from what is free in its object, or nil.
func (r Route) Allocates() *Kind {
	switch {
	case r.Path == VLANGroups && r.Action == AvailableVLANs:
		return Find(VLANs)
	case r.Path == Prefixes && r.Action == AvailableIPs:
		return Find(IPAddresses)
	case r.Path == Prefixes && r.Action == AvailablePrefixes:
		return Find(Prefixes)
	}
	return nil
}

// ParseRoute takes an unescaped URL path. It reports false unless the path lies in a collection that NetBox has.
func ParseRoute(urlPath string) (Route, bool) {
	below, inAPI := strings.CutPrefix(urlPath, "/api/")
	below, slash := strings.CutSuffix(below, "/")
	app, below, _ := strings.Cut(below, "/")
	collection, below, hasObject := strings.Cut(below, "/")
	object, action, hasAction := strings.Cut(below, "/")
	if !inAPI || collection == "" || hasObject && object == "" || hasAction && action == "" {
		return Route{}, false
	}
	path := Path(app + "/" + collection)
	kind := Find(path)
	if kind == nil && !path.Exists() {
		return Route{}, false
	}
	return Route{Path: path, Kind: kind, Object: object, Action: action, Slash: slash}, true
}
