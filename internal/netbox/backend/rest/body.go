package rest

import (
	"math"
	"net/http"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/kinds"
)

// ID reads a value of a body as NetBox reads an ID: 2, 2.7 and "2" are all 2.
func ID(value gjson.Result) (int, bool) {
	if value.Type == gjson.String {
		return django.ParseInt(value.Str)
	}
	return int(value.Num), value.Type == gjson.Number && math.Abs(value.Num) < 1<<53
}

// Field returns an object's key as Python reads it: of two, the last.
func Field(object gjson.Result, name string) (found gjson.Result) {
	for key, value := range object.ForEach {
		if key.Str == name {
			found = value
		}
	}
	return found
}

// Items returns the objects of a body: one, or those of a bulk request.
func Items(body []byte) []gjson.Result { return gjson.ParseBytes(body).Array() }

// Targets returns the IDs that a request's path or its bulk body names.
func Targets(r Request, route kinds.Route) (ids []int) {
	if id, ok := django.ParseInt(route.Object); ok {
		return []int{id}
	}
	if route.Object != "" || r.Reads() || r.Method == http.MethodPost {
		return nil
	}
	for _, item := range Items(r.Body) {
		if id, ok := ID(Field(item, "id")); ok {
			ids = append(ids, id)
		}
	}
	return ids
}

// WrittenKind is the kind of the objects that a write to the route holds. It is
// nil if that kind is not modelled.
func WrittenKind(route kinds.Route) *kinds.Kind {
	if allocated := route.Allocates(); allocated != nil {
		return allocated
	}
	return route.Kind
}
