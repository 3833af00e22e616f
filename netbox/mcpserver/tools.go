package mcpserver

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/netbox"
)

type tool struct {
	name, description string
	parameters        []parameter
	run               func(context.Context, *netbox.Client, arguments) ([]byte, error)
}

// tools describes each tool briefly, because a small model pays for every token.
func tools(listed typeList) []tool {
	return []tool{
		{
			name: "netbox_get_objects",
			description: "List NetBox objects of one type: " + string(listed) + `. filters holds NetBox query parameters, ` +
				`such as {"name": "sw1"}, or {} for none. Name the fields you need, to keep the answer short. ` +
				"Returns one page (count, next, results); use offset for the next.",
			parameters: []parameter{
				objectTypeParameter, filtersParameter, fieldsParameter, briefParameter,
				limitParameter, offsetParameter, orderingParameter,
			},
			run: listed.getObjects,
		},
		{
			name:        "netbox_get_object_by_id",
			description: "Get one NetBox object by its type and database ID.",
			parameters:  []parameter{objectTypeParameter, objectIDParameter, fieldsParameter, briefParameter},
			run:         listed.getObjectByID,
		},
		{
			name:        "netbox_get_changelogs",
			description: "List NetBox's change log, newest first. Filters include changed_object_type, changed_object_id and action.",
			parameters:  []parameter{filtersParameter},
			run:         getChangelogs,
		},
		{
			name:        "netbox_search_objects",
			description: "Search several object types for a text. Returns up to limit matches of each type.",
			parameters:  []parameter{queryParameter, objectTypesParameter, fieldsParameter, limitParameter},
			run:         listed.searchObjects,
		},
	}
}

func (listed typeList) getObjects(ctx context.Context, client *netbox.Client, args arguments) ([]byte, error) {
	path, err := listed.pathOf(args.objectType)
	if err != nil {
		return nil, err
	}
	for key := range args.filters.ForEach {
		if err := checkFilter(key.Str); err != nil {
			return nil, err
		}
	}
	query := queryOf(args.filters)
	query.Set("limit", strconv.FormatInt(args.limit, 10))
	query.Set("offset", strconv.FormatInt(args.offset, 10))
	if ordering := strings.Join(args.ordering, ","); strings.TrimSpace(ordering) != "" {
		query.Set("ordering", ordering)
	}
	return get(ctx, client, path, args.withView(query))
}

func (listed typeList) getObjectByID(ctx context.Context, client *netbox.Client, args arguments) ([]byte, error) {
	path, err := listed.pathOf(args.objectType)
	if err != nil {
		return nil, err
	}
	return get(ctx, client, path+strconv.FormatInt(args.objectID, 10)+"/", args.withView(url.Values{}))
}

func getChangelogs(ctx context.Context, client *netbox.Client, args arguments) ([]byte, error) {
	return get(ctx, client, "/api/core/object-changes/", queryOf(args.filters))
}

// defaultSearchTypes are the official server's. Those that the benchmark does not model find nothing.
var defaultSearchTypes = []string{
	"dcim.device", "dcim.site", "ipam.ipaddress", "dcim.interface",
	"dcim.rack", "ipam.vlan", "circuits.circuit", "virtualization.virtualmachine",
}

func (listed typeList) searchObjects(ctx context.Context, client *netbox.Client, args arguments) ([]byte, error) {
	types := args.objectTypes
	if types == nil {
		types = defaultSearchTypes
	}
	for _, objectType := range types {
		if _, err := listed.pathOf(objectType); err != nil && !slices.Contains(defaultSearchTypes, objectType) {
			return nil, err
		}
	}
	query := args.withView(url.Values{"q": {args.query}, "limit": {strconv.FormatInt(args.limit, 10)}})
	var found []string
	for i, objectType := range types {
		if !slices.Contains(types[:i], objectType) {
			found = append(found, strconv.Quote(objectType)+":"+listed.search(ctx, client, objectType, query))
		}
	}
	return []byte("{" + strings.Join(found, ",") + "}"), nil
}

// search returns a JSON list, which is empty after any failure.
func (listed typeList) search(ctx context.Context, client *netbox.Client, objectType string, query url.Values) string {
	path, err := listed.pathOf(objectType)
	if err != nil {
		return "[]"
	}
	page, err := get(ctx, client, path, query)
	if results := gjson.GetBytes(page, "results"); err == nil && results.IsArray() {
		return results.Raw
	}
	return "[]"
}

func (a arguments) withView(query url.Values) url.Values {
	if len(a.fields) > 0 {
		query.Set("fields", strings.Join(a.fields, ","))
	}
	if a.brief {
		query.Set("brief", "1")
	}
	return query
}

// queryOf makes a list a repeated key, and null an empty value. Numbers are sent as they were written.
func queryOf(filters gjson.Result) url.Values {
	query := url.Values{}
	for key, value := range filters.ForEach {
		values := []gjson.Result{value}
		if value.IsArray() {
			values = value.Array()
		}
		query.Del(key.Str)
		for _, v := range values {
			if v.Type == gjson.Number {
				query.Add(key.Str, v.Raw)
			} else {
				query.Add(key.Str, v.String())
			}
		}
	}
	return query
}

var lookupSuffixes = []string{
	"n", "ic", "nic", "isw", "nisw", "iew", "niew", "ie", "nie", "empty", "regex", "iregex", "lt", "lte", "gt", "gte",
}

// checkFilter refuses the two kinds of filter that look right and that NetBox would ignore.
func checkFilter(key string) error {
	field, suffix, found := strings.Cut(key, "__")
	switch {
	case !found || slices.Contains(lookupSuffixes, suffix):
		return nil
	case suffix == "in":
		return fmt.Errorf("invalid filter %q: NetBox has no __in; give %q a list of values", key, field)
	}
	return fmt.Errorf(`invalid filter %q: a filter cannot follow a relation; use a direct one such as "device_id", or a suffix: %s`,
		key, strings.Join(lookupSuffixes, ", "))
}
