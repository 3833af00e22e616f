package main

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
)

// netbox is what a NetBox says of itself.
type netbox struct {
	apps              []kinds.App
	paths, components map[string]gjson.Result
	// types holds each collection's entry in core/object-types.
	types map[kinds.Path]gjson.Result
	// byModel holds each collection under its model's name in lower case, such as "vlangroup".
	byModel map[string]kinds.Path
}

func readNetBox() (*netbox, error) {
	status, err := ask(http.MethodGet, "status/")
	if err != nil {
		return nil, err
	}
	if version := status.Get("netbox-version").Str; version != pinnedVersion {
		return nil, fmt.Errorf("this NetBox is %s, and the table is of %s", version, pinnedVersion)
	}
	schema, err := ask(http.MethodGet, "schema/?format=json")
	if err != nil {
		return nil, err
	}
	types, err := ask(http.MethodGet, "core/object-types/?limit=1000")
	if err != nil {
		return nil, err
	}
	n := &netbox{
		paths: schema.Get("paths").Map(), components: schema.Get("components.schemas").Map(),
		types: map[kinds.Path]gjson.Result{}, byModel: map[string]kinds.Path{},
	}
	indexes := map[string]bool{}
	for _, entry := range types.Get("results").Array() {
		if route := strings.Trim(strings.TrimPrefix(entry.Get("rest_api_endpoint").Str, "/api/"), "/"); route != "" {
			n.types[kinds.Path(route)], n.byModel[entry.Get("model").Str] = entry, kinds.Path(route)
			indexes[entry.Get("app_label").Str] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(indexes)) {
		index, err := ask(http.MethodGet, name+"/")
		if err != nil {
			return nil, err
		}
		n.apps = append(n.apps, kinds.App{Name: name, Collections: keys(index)})
	}
	return n, nil
}

// kind reads one collection. It lacks what package kinds adds from the overlay.
func (n *netbox) kind(overlay kinds.Overlay) (*kinds.Kind, error) {
	objectType, known := n.types[overlay.Of]
	if !known {
		return nil, fmt.Errorf("NetBox has no collection %s", overlay.Of)
	}
	list := n.paths[overlay.Of.List()]
	model := component(n.paths[overlay.Of.List()+"{id}/"].Get("get.responses.200.content.application/json.schema"))
	kind := &kinds.Kind{
		Path: overlay.Of, Overlay: overlay, Model: model, Noun: objectType.Get("model_name").Str,
		ObjectType: objectType.Get("app_label").Str + "." + objectType.Get("model").Str,
		ReadOnly:   !list.Get("post").Exists(),
		Brief:      keys(n.components["Brief"+model].Get("properties")),
	}
	options, err := ask(http.MethodOptions, string(overlay.Of)+"/")
	if err != nil {
		return nil, err
	}
	request := n.components[component(list.Get("post.requestBody.content.application/json.schema"))]
	fieldsErr := n.addFields(kind, n.components[model].Get("properties"), request, options.Get("actions.POST"))
	return kind, errors.Join(fieldsErr, n.addFilters(kind, list.Get("get.parameters")))
}

// component is the name of the component that a schema refers to, or "".
func component(schema gjson.Result) string {
	for _, place := range []string{"$ref", "allOf.0.$ref", "oneOf.0.$ref"} {
		if ref := schema.Get(place); ref.Exists() {
			return path.Base(ref.Str)
		}
	}
	return ""
}

// collectionOf returns the collection of a component such as "BriefSite", or "".
func (n *netbox) collectionOf(component string) kinds.Path {
	return n.byModel[strings.ToLower(strings.TrimPrefix(strings.TrimPrefix(component, "Brief"), "Nested"))]
}

func keys(object gjson.Result) (names []string) {
	for name := range object.ForEach {
		names = append(names, name.Str)
	}
	return names
}
