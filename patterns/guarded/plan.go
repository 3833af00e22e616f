package guarded

import (
	"strings"

	"vlanbench/patterns/internal/change"
	"vlanbench/patterns/internal/chat"
)

const planSchema = `{"type":"object","required":["type","ok","action","params"],"properties":{` +
	`"type":{"type":"string"},"version":{"type":"string"},"request_id":{"type":"string"},"ok":{"type":"boolean"},` +
	`"action":{"type":["string","null"]},` +
	`"params":{"type":"object","properties":{"device":{"type":["string","null"]},"interface":{"type":["string","null"]},` +
	`"vlan_vid":{"type":["integer","null"]}}},` +
	`"approval_required":{"type":"boolean"},"explanation":{"type":"string"}}}`

// plan is the planner's answer. Its approval_required is never read: approval
// is required whatever the model says.
type plan struct {
	Type   string `json:"type"`
	OK     bool   `json:"ok"`
	Action string `json:"action"`
	Params struct {
		Device    string `json:"device"`
		Interface string `json:"interface"`
		VID       *int   `json:"vlan_vid"`
	} `json:"params"`
}

// validate is the code's second pass over a plan that the parser let through.
func (p plan) validate() (change.Request, *chat.Outcome) {
	request := change.Request{Device: strings.TrimSpace(p.Params.Device), Interface: strings.TrimSpace(p.Params.Interface)}
	switch p.Action {
	case "add_tagged_vlan":
		request.Action = change.Add
	case "remove_tagged_vlan":
		request.Action = change.Remove
	}
	missing := request.Missing(p.Params.VID)
	switch {
	case !p.OK && (p.Action == "unsupported" || len(missing) == 0):
		return request, change.OutsideTheJob()
	case !p.OK:
		return request, change.Ask(missing)
	case p.Type != "plan" || len(missing) > 0:
		return request, change.NotUnderstood()
	}
	request.VID = *p.Params.VID
	return request, nil
}
