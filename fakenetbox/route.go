package fakenetbox

import (
	"net/http"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
)

const graphQLPath = "/graphql/"

// route returns nil for a path that NetBox does not serve.
func route(path string) func(*request) *response {
	to, ok := kinds.ParseRoute(path)
	switch {
	case !ok:
		return routeOutsideCollections(path)
	case !to.Slash || strings.Contains(to.Object, "."):
		return nil
	case to.Kind == nil:
		return func(r *request) *response { return r.serveEmpty(to) }
	case to.Action == "":
		return func(r *request) *response { return models[to.Path].serve(r, to.Object) }
	case to.Allocates() != nil:
		return func(r *request) *response { return r.serveAvailable(to) }
	case to.Path == kinds.Interfaces && to.Action == "trace", to.Path == kinds.Devices && to.Action == "render-config":
		return func(r *request) *response { return r.lack("the action %q of %s", to.Action, to.Path) }
	}
	return nil
}

func routeOutsideCollections(path string) func(*request) *response {
	switch path {
	case "/api/":
		return readOnly(encodeRoot)
	case "/api/status/":
		return readOnly(encodeStatus)
	case "/api/authentication-check/":
		return readOnly(encodeAccount)
	case "/api/schema/":
		return serveSchema
	case graphQLPath:
		return serveGraphQL
	}
	for _, app := range kinds.Apps() {
		if path == "/api/"+app.Name+"/" {
			return readOnly(appIndex(app))
		}
	}
	return nil
}

// neverEmpty are the collections that are not modelled, and for which an empty page would be untrue.
var neverEmpty = []kinds.Path{
	"core/background-queues", "core/background-tasks", "core/background-workers", "core/object-types", "dcim/connected-device",
	"dcim/module-bay-types", "dcim/module-type-profiles", "users/config", "users/tokens", kinds.Users,
}

// serveEmpty answers for a collection that is not modelled, as a NetBox that has no such objects.
func (r *request) serveEmpty(to kinds.Route) *response {
	switch {
	case r.Method == http.MethodOptions:
		return describeView(r.URL.Path, "GET, HEAD, OPTIONS", nil)
	case slices.Contains(neverEmpty, to.Path), to.Path == "extras/tagged-objects" && r.server.countTagged(object.exists) > 0:
		return r.lack("the collection %s", to.Path)
	case !r.reads():
		return r.lack("writes to %s", to.Path)
	case to.Object != "":
		return refuse(http.StatusNotFound, "Not found.")
	}
	return &response{status: http.StatusOK, body: []byte(`{"count":0,"next":null,"previous":null,"results":[]}`)}
}
