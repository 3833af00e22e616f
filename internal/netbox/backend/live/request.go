package live

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/kinds"
)

// request builds anew what goes to NetBox: no ID passes untranslated, and every
// query is narrowed to the run's own objects.
func (t *translation) request(r rest.Request, route kinds.Route) rest.Request {
	out := rest.Request{Method: r.Method, Path: t.path(route), Query: t.query(route.Kind, r.Query).Encode()}
	if r.Reads() {
		out.Method = http.MethodGet
	} else {
		out.ContentType, out.Body = t.content(r, route)
	}
	if t.allocatesAcrossVRFs(r, route) {
		out.Path, out.Body = route.Allocates().Path.List(), t.asAllocatedInShadow(route.Allocates(), out.Body)
	}
	return out
}

func (t *translation) path(route kinds.Route) string {
	path := route.Path.List()
	switch id, isNumber := django.ParseInt(route.Object); {
	case isNumber:
		path += t.netboxID(route.Path, id, route.Object) + "/"
	case route.Object != "":
		path += t.standInWord(route.Object) + "/"
	}
	if route.Allocates() != nil {
		path += route.Action + "/"
	}
	return path
}

func (t *translation) query(kind *kinds.Kind, written string) url.Values {
	out := url.Values{"tag": {mark}}
	for name, values := range django.ParseQuery(written) {
		filter, _ := kind.Filter(name)
		switch {
		case parameterNeedsShadow(kind, name, values): // only in a write, which the shadow has let pass
		case name == "fields" || name == "omit":
			out.Set(name, t.selection(kind, name, values[len(values)-1]))
		case filter != nil && filter.TakesIDs():
			out[name] = convert(values, func(v string) string { return t.filterID(kind, filter, v) })
		default:
			out[name] = values
		}
	}
	if kind.Path == kinds.VRFs {
		out.Set(afterGlobalVRF, strconv.Itoa(t.netbox.store.globalVRF))
	}
	if selected := out.Get("fields"); selected != "" {
		out.Del("omit") // NetBox ignores it then
		t.added = slices.DeleteFunc(alwaysSelected(kind), func(name string) bool {
			wanted := django.ParseQuery(written)["fields"]
			return slices.Contains(strings.Split(wanted[len(wanted)-1], ","), name)
		})
	}
	return out
}

// filterID translates one value of a filter that takes IDs.
func (t *translation) filterID(kind *kinds.Kind, filter *kinds.Filter, written string) string {
	if hasGlobalTable(kind.Path) && filter.To == kinds.VRFs && written == "null" && t.netbox.store.globalVRF != 0 {
		return string(t.globalVRF())
	}
	return t.netboxText(filter.To, strings.TrimSuffix(written, ".0"))
}

// alwaysSelected are the fields that no query may leave out. The ID finds an object
// in the shadow. And NetBox applies a selection to the body of a write too, so
// without the tags it would create an object that lacks the mark, and without
// the VRF one in its global table.
func alwaysSelected(kind *kinds.Kind) []string {
	if hasGlobalTable(kind.Path) {
		return []string{"id", "tags", fieldVRF}
	}
	return []string{"id", "tags"}
}

func (t *translation) selection(kind *kinds.Kind, parameter, list string) string {
	names := strings.Split(list, ",")
	switch {
	case list == "":
	case parameter == "fields":
		names = append(names, alwaysSelected(kind)...)
	default:
		t.added = slices.DeleteFunc(alwaysSelected(kind), func(name string) bool { return !slices.Contains(names, name) })
		// The stand-in keeps the list from being empty, which would let "brief" count.
		names = append(slices.DeleteFunc(names, func(name string) bool { return slices.Contains(t.added, name) }), "-")
	}
	return strings.Join(names, ",")
}

// queryNeedsShadow reports whether a query selects or sorts by something that only
// the shadow has: the order of the script's IDs, its timestamps, its tags and
// custom fields, or a kind of object of which the run has none of its own.
func queryNeedsShadow(kind *kinds.Kind, query string) bool {
	for name, values := range django.ParseQuery(query) {
		if parameterNeedsShadow(kind, name, values) {
			return true
		}
	}
	return false
}

func parameterNeedsShadow(kind *kinds.Kind, name string, values []string) bool {
	filter, lookup := kind.Filter(name)
	switch {
	case name == "ordering":
		return slices.ContainsFunc(strings.Split(strings.Join(values, ","), ","), func(by string) bool {
			by = strings.TrimLeft(by, "- ")
			return strings.HasPrefix(by, fieldVRF) || strings.HasSuffix(by, "_id") || slices.Contains([]string{"id", "pk", "created", "last_updated"}, by)
		})
	case filter == nil:
		// A saved filter is the owner's.
		return name == "start" || name == "filter" || name == "filter_id" || strings.HasPrefix(name, "cf_")
	case filter.TypeFilter != "" || filter.Type == kinds.Time || strings.HasSuffix(name, "_by_request"):
		return true
	case strings.HasPrefix(name, "present_in_vrf"):
		return true
	case filter.To != "" && !isForwarded(filter.To):
		return true
	}
	return filter.TakesIDs() && lookup != "" && lookup != "n"
}
