package memory

import (
	"maps"
	"net/http"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// write answers a write, with all that it changed. The usual write, an update
// of one interface or VLAN, needs a look at that object alone.
func (n *NetBox) write(r rest.Request) rest.Response {
	route, _ := kinds.ParseRoute(r.Path)
	if id, single := django.ParseInt(route.Object); single && rest.HasNoKnockOn(r, route) {
		return n.update(r, route.Kind, id)
	}
	before := n.Fork()
	answer := n.serve(r)
	if !answer.OK() {
		return answer
	}
	for _, kind := range kinds.All() {
		if mayChange(kind, r, route) {
			answer.Changes = append(answer.Changes, changes(kind, before.Objects(kind), n.Objects(kind))...)
		}
	}
	return answer
}

func mayChange(kind *kinds.Kind, r rest.Request, route kinds.Route) bool {
	if kind == route.Kind {
		return true
	}
	// A tag or custom field that is defined on its first use stands for one that
	// was there all along.
	definedOnUse := kind.Path == kinds.Tags || kind.Path == kinds.CustomFields
	return !definedOnUse && !kind.ReadOnly && !rest.HasNoKnockOn(r, route)
}

func (n *NetBox) update(r rest.Request, kind *kinds.Kind, id int) rest.Response {
	change := rest.Change{Kind: kind, ID: id, Before: n.Object(kind, id)}
	answer := n.serve(r)
	if !answer.OK() {
		return answer
	}
	if r.Query == "" {
		change.After = rest.ParseObject(kind, gjson.ParseBytes(answer.Body))
	} else { // the query may have left fields out
		change.After = n.Object(kind, id)
	}
	if !maps.Equal(change.Before, change.After) {
		answer.Changes = []rest.Change{change}
	}
	return answer
}

// changes compares two states of one kind, in the order of the IDs.
func changes(kind *kinds.Kind, before, after map[int]world.Object) (list []rest.Change) {
	for id, was := range before {
		if now, exists := after[id]; !exists || !maps.Equal(was, now) {
			list = append(list, rest.Change{Kind: kind, ID: id, Before: was, After: now})
		}
	}
	for id, now := range after {
		if _, existed := before[id]; !existed {
			list = append(list, rest.Change{Kind: kind, ID: id, After: now})
		}
	}
	slices.SortFunc(list, func(a, b rest.Change) int { return a.ID - b.ID })
	return list
}

// Object implements rest.Session.
func (n *NetBox) Object(kind *kinds.Kind, id int) world.Object {
	answer := n.serve(rest.Get(kind.Path, id))
	if !answer.OK() {
		return nil
	}
	return rest.ParseObject(kind, gjson.ParseBytes(answer.Body))
}

// Objects implements rest.Session.
func (n *NetBox) Objects(kind *kinds.Kind) map[int]world.Object {
	objects := map[int]world.Object{}
	for {
		query := "ordering=id&limit=1000&offset=" + strconv.Itoa(len(objects))
		page := gjson.ParseBytes(n.serve(rest.Request{Method: http.MethodGet, Path: kind.Path.List(), Query: query}).Body)
		for _, object := range page.Get("results").Array() {
			objects[int(object.Get("id").Int())] = rest.ParseObject(kind, object)
		}
		if page.Get("next").Str == "" {
			return objects
		}
	}
}
