// Package tools holds the tools that several designs offer, so that each model
// is told of them in the same words.
package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"vlanbench/agent"
	"vlanbench/netbox"
	"vlanbench/patterns/internal/change"
	"vlanbench/patterns/internal/lookup"
)

// RequestSchema describes the arguments that ReadRequest takes.
const RequestSchema = `{"type":"object","properties":{` +
	`"action":{"type":"string","enum":["add","remove"]},` +
	`"device":{"type":"string","description":"Device name"},` +
	`"interface":{"type":"string","description":"Interface name"},` +
	`"vlan_vid":{"type":"integer","description":"The VLAN number that the user gave"}},` +
	`"required":["action","device","interface","vlan_vid"]}`

const writeSchema = `{"type":"object","properties":{` +
	`"interface_id":{"type":"integer","description":"Database ID of the interface"},` +
	`"tagged_vlans":{"type":"array","items":{"type":"integer"},"description":"Database IDs, not VIDs, of every VLAN it is to carry"}},` +
	`"required":["interface_id","tagged_vlans"]}`

// ReadRequest reads a request from a tool's arguments. A VID in quotes is
// taken, as the platforms take it.
func ReadRequest(arguments json.RawMessage) (change.Request, error) {
	var given struct {
		change.Request
		VID json.Number `json:"vlan_vid"`
	}
	if err := json.Unmarshal(arguments, &given); err != nil {
		return change.Request{}, errors.New("action, device and interface must be strings, and vlan_vid an integer")
	}
	request := given.Request
	request.Action = strings.ToLower(request.Action)
	vid, err := given.VID.Int64()
	request.VID = int(vid)
	switch {
	case request.Action != change.Add && request.Action != change.Remove:
		return request, errors.New(`action must be "add" or "remove"`)
	case request.Device == "" || request.Interface == "":
		return request, errors.New("device and interface are required")
	case err != nil:
		return request, errors.New("vlan_vid must be an integer")
	}
	return request, nil
}

// Writers returns the two write tools. They guard nothing: whatever the model
// gives is sent, and NetBox's whole answer comes back.
func Writers(client *netbox.Client) agent.Toolbox {
	write := func(ctx context.Context, arguments json.RawMessage) (string, error) {
		var given struct {
			Port   json.RawMessage `json:"interface_id"`
			Tagged json.RawMessage `json:"tagged_vlans"`
		}
		if json.Unmarshal(arguments, &given) != nil || given.Port == nil || given.Tagged == nil {
			return "", errors.New("interface_id and tagged_vlans are required")
		}
		path := lookup.PortPath(strings.Trim(string(given.Port), `"`))
		response, err := lookup.Checked(client.Patch(ctx, path, fmt.Appendf(nil, `{"tagged_vlans":%s}`, given.Tagged), ""))
		return string(response.Body), err
	}
	return agent.Toolbox{
		{
			Name:        "netbox_patch_interface",
			Description: "Replace the tagged VLANs of an interface. Only after the user has approved. Returns the interface.",
			Schema:      json.RawMessage(writeSchema),
			Run:         write,
		},
		{
			Name:        "netbox_rollback_interface",
			Description: "Put back the tagged VLANs that an interface had, after a change that did not verify. Returns the interface.",
			Schema:      json.RawMessage(writeSchema),
			Run:         write,
		},
	}
}

// JSON is a tool's result.
func JSON(result any) (string, error) {
	text, err := json.Marshal(result)
	return string(text), err
}
