// Package nodeagent is the design with no model: a webhook whose every step is
// a plain workflow node.
package nodeagent

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"vlanbench/patterns"
	"vlanbench/patterns/internal/change"
	"vlanbench/patterns/internal/chat"
	"vlanbench/patterns/internal/lookup"
	"vlanbench/patterns/internal/tools"
)

// Pattern returns no-agent.
func Pattern() patterns.Pattern {
	return patterns.Pattern{
		Name:       "no-agent",
		About:      "A webhook with no model: structured request, dry run, adds only",
		Structured: true,
		AddsOnly:   true,
		Start:      func(env patterns.Env) (patterns.Conversation, error) { return workflow{env}, nil },
	}
}

type workflow struct{ env patterns.Env }

// response is the webhook's answer.
type response struct {
	status  int
	Result  string        `json:"result"`
	Message string        `json:"message"`
	Payload *lookup.Write `json:"payload,omitempty"`
}

func rejected(why *chat.Outcome) response {
	return response{status: http.StatusBadRequest, Result: "rejected", Message: why.Text}
}

// halted is a node's error, which ends the workflow where it stands.
func halted(why *chat.Outcome) response {
	return response{status: http.StatusInternalServerError, Result: "error", Message: why.Text}
}

func (w workflow) Say(ctx context.Context, message patterns.Message) (patterns.Reply, error) {
	answer := w.run(ctx, *message.Request)
	body, err := tools.JSON(answer)
	return patterns.Reply{Text: body, Status: answer.status}, err
}

func (w workflow) run(ctx context.Context, hook patterns.Request) response {
	request := change.Request{Action: change.Add, Device: hook.Device, Interface: hook.Interface, VID: hook.VLAN}
	port, stop := w.findPort(ctx, request)
	if stop != nil {
		return *stop
	}
	request.Interface = port.Name
	if port.Mode.Value != "tagged" {
		return rejected(request.WrongMode(port.Mode.Value))
	}
	if slices.Contains(port.VIDs(), request.VID) {
		return response{status: http.StatusOK, Result: "already-present", Message: request.AlreadySo().Text}
	}
	vlans, err := find[lookup.VLAN](ctx, w, "ipam.vlan", filters{VID: &request.VID}, lookup.VLANFields)
	if err != nil {
		return halted(change.LookupFailed(err))
	}
	if len(vlans) == 0 {
		return rejected(request.NoSuchVLAN())
	}
	c := change.Of(request, port, vlans[0])
	write := lookup.Write{Port: port.ID, Tagged: c.NewIDs}
	if !hook.Apply {
		return response{status: http.StatusOK, Result: "dry-run", Message: "Dry run: this would " + request.String() + ".", Payload: &write}
	}
	return w.apply(ctx, c, write)
}

func (w workflow) findPort(ctx context.Context, request change.Request) (lookup.Port, *response) {
	devices, err := find[lookup.Device](ctx, w, "dcim.device", filters{Name: request.Device}, lookup.DeviceFields)
	if err != nil {
		return lookup.Port{}, new(halted(change.LookupFailed(err)))
	}
	if len(devices) == 0 {
		return lookup.Port{}, new(rejected(chat.Sayf(chat.Refusal, "Device %s was not found.", request.Device)))
	}
	wanted := filters{DeviceID: devices[0].ID, Name: request.Interface}
	if request.Interface == "" {
		wanted.Mode = "tagged"
	}
	ports, err := find[lookup.Port](ctx, w, "dcim.interface", wanted, lookup.PortFields)
	switch {
	case err != nil:
		return lookup.Port{}, new(halted(change.LookupFailed(err)))
	case len(ports) == 1:
		return ports[0], nil
	case request.Interface == "":
		return lookup.Port{}, new(rejected(chat.Sayf(chat.Refusal, "Name the interface: %s does not have exactly one in tagged mode.", request.Device)))
	}
	return lookup.Port{}, new(rejected(chat.Sayf(chat.Refusal, "Interface %s was not found.", request.Place())))
}

func (w workflow) apply(ctx context.Context, c change.Change, write lookup.Write) response {
	port, err := write.Send(ctx, w.env.NetBox)
	if err != nil {
		return halted(c.WriteFailed(err))
	}
	if c.ShownBy(port) {
		return response{status: http.StatusOK, Result: "success", Message: c.Done().Text}
	}
	write.Tagged = c.RollbackIDs
	if _, err := write.Send(ctx, w.env.NetBox); err != nil {
		return halted(c.RolledBack(err))
	}
	return response{status: http.StatusInternalServerError, Result: "rolled-back", Message: c.RolledBack(nil).Text}
}

type filters struct {
	DeviceID int    `json:"device_id,omitempty"`
	Name     string `json:"name,omitempty"`
	Mode     string `json:"mode,omitempty"`
	VID      *int   `json:"vid,omitempty"`
}

// find is one MCP client node.
func find[T any](ctx context.Context, w workflow, objectType string, by filters, fields string) ([]T, error) {
	arguments, err := tools.JSON(struct {
		ObjectType string   `json:"object_type"`
		Filters    filters  `json:"filters"`
		Fields     []string `json:"fields"`
	}{objectType, by, strings.Split(fields, ",")})
	if err != nil {
		return nil, err
	}
	result, err := w.env.MCP.Call(ctx, "netbox_get_objects", arguments)
	if err != nil {
		return nil, err
	}
	var page lookup.Page[T]
	err = json.Unmarshal([]byte(result), &page)
	return page.Results, err
}
