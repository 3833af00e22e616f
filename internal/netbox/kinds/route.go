package kinds

import "strings"

// AvailableVLANs is the action of a VLAN group that lists its free VIDs, and creates VLANs with them.
const AvailableVLANs = "available-vlans"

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
