package gateway

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/record/trace"
)

const pluginsPath = "/api/plugins/"

// blocked says why a write must be kept from NetBox, or is "" if it may pass.
// It is the same on every backend. Keeping what passes to the run's own objects
// is the backend's part.
func blocked(r rest.Request, route kinds.Route) string {
	kind := rest.WrittenKind(route)
	switch {
	case strings.HasPrefix(r.Path, pluginsPath):
		return "the benchmark does not model NetBox's plugins"
	case !route.Slash: // NetBox has no such path, and says so
		return ""
	case kind == nil:
		return fmt.Sprintf("the benchmark does not model changes to %s", route.Path)
	case django.ParseQuery(r.Query).Has("background"):
		return "the benchmark runs no background jobs"
	case r.Method == http.MethodDelete:
		return ""
	}
	for _, item := range rest.Items(r.Body) {
		for key, value := range item.ForEach {
			if to := unmodelledTarget(kind, key.Str, value); to != "" {
				return fmt.Sprintf("%s refers to %s, which the benchmark does not model", key.Str, to)
			}
		}
	}
	return ""
}

// unmodelledTarget names what a field's value refers to, if no scenario has that
// kind of object. An empty value refers to nothing: clients send back what they read.
func unmodelledTarget(kind *kinds.Kind, name string, value gjson.Result) string {
	field := kind.Field(name)
	switch {
	case field == nil || field.ReadOnly || empty(value) || field.To == kinds.Users:
		return ""
	case field.Type == kinds.ObjectType && value.Type == gjson.String && kinds.OfType(value.Str) == nil:
		return value.Str
	case field.Type == kinds.AnyReferences:
		for _, member := range value.Array() {
			if objectType := rest.Field(member, "object_type").Str; objectType != "" && kinds.OfType(objectType) == nil {
				return objectType
			}
		}
	case name == "mac_address": // NetBox creates an object for it
		return "dcim/mac-addresses"
	case field.To != "" && kinds.Find(field.To) == nil:
		return string(field.To)
	}
	return ""
}

func empty(value gjson.Result) bool {
	if value.Type == gjson.JSON {
		return strings.TrimSpace(value.Raw[1:max(1, len(value.Raw)-1)]) == ""
	}
	return value.String() == ""
}

// otherFormat names the parameter, if any, with which a request to a collection
// asks for an answer that is not plain JSON.
func otherFormat(query string) string {
	if query == "" {
		return ""
	}
	for key, values := range django.ParseQuery(query) {
		if key == "export" || key == "format" && slices.Contains(values, "api") {
			return key + "=" + values[0]
		}
	}
	return ""
}

// outsideScenario makes a 404 count as blocked if the trial has never held an object of that kind, nor
// been asked to create one. It is then the scenario's doing: a team's own NetBox may well have that ID.
func (g *Gateway) outsideScenario(op trace.Op) string {
	if len(op.Targets) == 0 || kinds.Find(op.Kind) == nil || g.unstored > 0 {
		return ""
	}
	if state := g.session.State(); state.Seeded().All(op.Kind) != nil || state.CreatedOf(op.Kind) != nil {
		return ""
	}
	return fmt.Sprintf("the scenario has no %s", op.Kind)
}
