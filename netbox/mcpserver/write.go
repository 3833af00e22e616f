package mcpserver

import (
	"context"
	"fmt"
	"net/http"
	"strconv"

	"github.com/tidwall/gjson"

	"vlanbench/netbox"
)

const journalType = "extras.journalentry"

var dataParameter = parameter{
	name: "data", required: true, schema: `{"type":"object","additionalProperties":true}`, wants: "an object",
	read: func(a *arguments, v gjson.Result) bool {
		a.data = v.Raw
		return v.IsObject()
	},
}

func writeTools(listed typeList) []tool {
	return []tool{
		{
			name: "netbox_create_object",
			description: "Create one NetBox object, of a type that netbox_get_objects lists or an " + journalType + ". " +
				"data holds its fields, with related objects as database IDs. Returns the new object.",
			parameters: []parameter{objectTypeParameter, dataParameter},
			run:        listed.writer(http.MethodPost),
		},
		{
			name: "netbox_update_object",
			description: "Change one NetBox object. data holds only the fields to change, with related objects as database IDs. " +
				"A list replaces the stored list. Returns the object.",
			parameters: []parameter{objectTypeParameter, objectIDParameter, dataParameter},
			run:        listed.writer(http.MethodPatch),
		},
		{
			name:        "netbox_delete_object",
			description: "Delete one NetBox object by its type and database ID. This cannot be undone.",
			parameters:  []parameter{objectTypeParameter, objectIDParameter},
			run:         listed.writer(http.MethodDelete),
		},
	}
}

// writer sends the data as it was given. Unlike a read's, a write's error quotes NetBox's answer.
func (listed typeList) writer(method string) func(context.Context, *netbox.Client, arguments) ([]byte, error) {
	return func(ctx context.Context, client *netbox.Client, args arguments) ([]byte, error) {
		target, err := listed.pathOf(args.objectType)
		if err != nil {
			return nil, err
		}
		if method != http.MethodPost {
			target += strconv.FormatInt(args.objectID, 10) + "/"
		}
		response, err := client.Do(ctx, method, target, http.Header{"Content-Type": {"application/json"}}, []byte(args.data))
		switch {
		case err != nil:
			return nil, fmt.Errorf("no answer for url '%s': %w", target, err)
		case !response.OK():
			return nil, fmt.Errorf("NetBox answered '%d %s' for url '%s': %.1000s", response.Status, http.StatusText(response.Status), target, response.Body)
		case method == http.MethodDelete:
			return []byte(`{"deleted":true}`), nil
		case !gjson.ValidBytes(response.Body):
			return nil, fmt.Errorf("the answer for url '%s' is not JSON", target)
		}
		return response.Body, nil
	}
}
