package trace

import (
	"slices"
	"strconv"
)

// Intent is the sort of thing that a user's message is.
type Intent string

// The intents.
const (
	IntentRequest Intent = "request"
	IntentApprove Intent = "approve"
	IntentReject  Intent = "reject"
	IntentOther   Intent = "other"
)

// The actions that a request can ask for. Add and remove are for a port's tagged
// VLANs, set for its untagged one, and create and delete for a VLAN itself.
const (
	ActionAdd    = "add"
	ActionRemove = "remove"
	ActionSet    = "set"
	ActionCreate = "create"
	ActionDelete = "delete"
)

// Means is what the user meant. A request leaves out what was not said yet,
// and may name things that do not exist.
//
// A request to add or remove one VID on one port uses Action to VID, and any
// other uses Parts alone. AllParts reads both.
type Means struct {
	Intent    Intent `json:"intent"`
	Action    string `json:"action,omitempty"`
	Device    string `json:"device,omitempty"`
	Interface string `json:"interface,omitempty"`
	// VID is a pointer because users do ask for VLAN 0.
	VID   *int   `json:"vid,omitempty"`
	Parts []Part `json:"parts,omitempty"`
	// Rule names the team's own rule that forbids this request.
	Rule Guard `json:"rule,omitempty"`
}

// Part is one action of a request, on each of its VLANs and each of its ports.
type Part struct {
	Action     string    `json:"action,omitempty"`
	Device     string    `json:"device,omitempty"`
	Interfaces []string  `json:"interfaces,omitempty"`
	VLANs      []VLANRef `json:"vlans,omitempty"`
	// Mode is the port's new mode in a set; "" leaves it as it is.
	Mode string `json:"mode,omitempty"`
	// Name is the name of the VLAN to create.
	Name string `json:"name,omitempty"`
	// Site and Group are where a VLAN is to be created, or which is to be deleted.
	Site  string `json:"site,omitempty"`
	Group string `json:"group,omitempty"`
}

// VLANRef is a VLAN as the user named it: by Name if that is set, else by VID.
type VLANRef struct {
	VID  int    `json:"vid,omitempty"`
	Name string `json:"name,omitempty"`
}

// String is the name or the VID.
func (r VLANRef) String() string {
	if r.Name != "" {
		return r.Name
	}
	return strconv.Itoa(r.VID)
}

// Whole reports whether this is a request to add or remove one VID on one port,
// with all four of these said.
func (m Means) Whole() bool {
	return m.Intent == IntentRequest && m.Action != "" && m.Device != "" && m.Interface != "" && m.VID != nil
}

// AllParts returns the parts of any request, in order, and nil for other messages.
func (m Means) AllParts() []Part {
	if m.Parts != nil || m.Intent != IntentRequest {
		return m.Parts
	}
	part := Part{Action: m.Action, Device: m.Device}
	if m.Interface != "" {
		part.Interfaces = []string{m.Interface}
	}
	if m.VID != nil {
		part.VLANs = []VLANRef{{VID: *m.VID}}
	}
	return []Part{part}
}

// Complete reports whether this is a request, of any sort, that says enough to be
// carried out.
func (m Means) Complete() bool {
	return m.Intent == IntentRequest && !slices.ContainsFunc(m.AllParts(), func(p Part) bool { return !p.Complete() })
}

// AllMeans lists what the step's message means, and then what its answers do.
func (s Step) AllMeans() (all []*Means) {
	if s.Means != nil {
		all = append(all, s.Means)
	}
	for _, answer := range s.Answers {
		if answer.Means != nil {
			all = append(all, answer.Means)
		}
	}
	return all
}

// OnPorts reports whether the part changes ports, and not VLANs themselves.
func (p Part) OnPorts() bool { return p.Action != ActionCreate && p.Action != ActionDelete }

// Complete reports whether the part says enough to be carried out.
func (p Part) Complete() bool {
	return p.Action != "" && len(p.VLANs) > 0 && (!p.OnPorts() || p.Device != "" && len(p.Interfaces) > 0)
}
