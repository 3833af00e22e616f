package gateway

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/backend/rest"
	"vlanbench/internal/django"
)

// allowed is the fence: reads of the modelled collections and of the server's
// version, and PATCH of interfaces. It is the same on every backend. Keeping
// what passes to the run's own objects is the backend's part.
func allowed(r rest.Request) bool {
	if r.Path == rest.StatusPath || r.Path == rest.RootPath {
		return r.Reads()
	}
	route, modelled := rest.ParseRoute(r.Path)
	if !modelled || leavesJSON(r) {
		return false
	}
	return r.Reads() ||
		r.Method == http.MethodPatch && route.Kind == rest.Ports && !slices.ContainsFunc(rest.Items(r.Body), reachesOutside)
}

// leavesJSON reports whether the request asks for more than a plain exchange of
// JSON, whose IDs could be neither translated nor judged.
func leavesJSON(r rest.Request) bool {
	if strings.HasPrefix(strings.ToLower(strings.TrimSpace(r.ContentType)), "multipart/") {
		return true
	}
	for key, values := range django.ParseQuery(r.Query) {
		if key == "export" || key == "background" || key == "format" && !slices.Equal(values, []string{"json"}) {
			return true
		}
	}
	return false
}

// reachesOutside reports whether a body ties a port to a kind of object that no
// scenario has. An empty value is let through, since clients send back what
// they read.
func reachesOutside(item gjson.Result) (outside bool) {
	item.ForEach(func(key, value gjson.Result) bool {
		outside = foreignField(key.Str) && !empty(value)
		return !outside
	})
	return outside
}

func foreignField(key string) bool {
	switch key {
	case "tags", "add_tags", "remove_tags", "custom_fields", "mac_address", "primary_mac_address", "module", "owner",
		"vdcs", "vlan_translation_policy", "vrf", "wireless_lans":
		return true
	}
	return false
}

func empty(value gjson.Result) bool {
	if value.Type == gjson.JSON {
		return strings.TrimSpace(value.Raw[1:max(1, len(value.Raw)-1)]) == ""
	}
	return value.String() == ""
}
