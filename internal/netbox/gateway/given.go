package gateway

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/record/trace"
)

// givenInQuery lists a query's parameters by name. The kind is nil if the collection is not modelled.
func givenInQuery(text string, kind *kinds.Kind) (list []trace.Given) {
	if text == "" {
		return nil
	}
	query := django.ParseQuery(text)
	for _, name := range slices.Sorted(maps.Keys(query)) {
		given := trace.Given{Name: name, Numbers: rest.ParseNumbers(strings.Join(query[name], ","))}
		if kind != nil {
			given.Kind, given.AsKey = filterTakes(kind, name)
		}
		list = append(list, given)
	}
	return list
}

// filterTakes says what NetBox takes a parameter's numbers for. The kind is "" for a parameter
// that NetBox ignores, and for a bound or an exclusion, which need name no object.
func filterTakes(kind *kinds.Kind, parameter string) (of kinds.Path, asKey bool) {
	switch filter, lookup := kind.Filter(parameter); {
	case filter == nil || lookup != "":
		return "", false
	case filter.TakesIDs():
		return filter.To, false
	case filter.Name == kind.Number():
		return kind.Path, true
	}
	// NetBox's filters come in pairs: "vlan_id" takes IDs, and "vlan" the key.
	if byID, _ := kind.Filter(parameter + "_id"); byID != nil {
		if to := kinds.Find(byID.To); to != nil && to.Number() != "" {
			return to.Path, true
		}
	}
	return "", false
}

// givenInBody lists the fields of a write's objects. Of a repeated key it takes the last, as NetBox does.
func givenInBody(r rest.Request, route kinds.Route) (list []trace.Given) {
	if r.Reads() || !gjson.ValidBytes(r.Body) {
		return nil
	}
	kind, body := rest.WrittenKind(route), gjson.ParseBytes(r.Body)
	for _, item := range body.Array() {
		if !item.IsObject() {
			continue
		}
		var of int
		if r.Method != http.MethodPost {
			of, _ = django.ParseInt(route.Object)
			if route.Object == "" && body.IsArray() {
				of, _ = rest.ID(rest.Field(item, "id"))
			}
		}
		position := map[string]int{}
		for key, value := range item.ForEach {
			given := trace.Given{Name: strings.Clone(key.Str), InBody: true, Of: of, Numbers: rest.Numbers(value)}
			if kind != nil {
				given.Kind, given.AsKey = fieldTakes(kind, key.Str, item)
				if field := kind.Field(key.Str); field != nil && field.Type == kinds.AnyReferences && !field.ReadOnly {
					given.Kind, given.Numbers = typedIDs(value)
				}
			}
			if i, repeated := position[key.Str]; repeated {
				list[i] = given
				continue
			}
			position[key.Str] = len(list)
			list = append(list, given)
		}
	}
	return list
}

// fieldTakes says what NetBox takes the numbers in a field of item for. The "id" of a bulk write
// has no kind here: it is one of the Targets.
func fieldTakes(kind *kinds.Kind, name string, item gjson.Result) (of kinds.Path, asKey bool) {
	switch field := kind.Field(name); {
	case field == nil || field.ReadOnly:
		return "", false
	case name == kind.Number():
		return kind.Path, true
	case field.TypeField != "":
		return pathOfType(rest.Field(item, field.TypeField).Str), false
	default:
		return field.To, false
	}
}

// typedIDs reads a list such as a cable's end. NetBox takes only one kind in it, so the first member's counts.
func typedIDs(list gjson.Result) (of kinds.Path, ids []int) {
	objectType := list.Get("0.object_type").Str
	for _, member := range list.Array() {
		if member.Get("object_type").Str == objectType {
			ids = append(ids, rest.Numbers(member.Get("object_id"))...)
		}
	}
	return pathOfType(objectType), ids
}

// pathOfType is "" for an object type that is not modelled.
func pathOfType(objectType string) kinds.Path {
	if kind := kinds.OfType(objectType); kind != nil {
		return kind.Path
	}
	return ""
}
