package upgrade

import (
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// These are the types of format 1. Where one embeds today's type, its own fields hide those
// that have changed since. All references are database IDs, and 0 is none.

type oldTrace struct {
	trace.Trace
	Script *oldScript `json:"script"`
	Events []oldEvent `json:"events"`
}

type oldEvent struct {
	trace.Event
	Said   *oldSaid     `json:"said"`
	NetBox *oldExchange `json:"netbox"`
	Edit   *oldEdit     `json:"edit"`
}

type oldSaid struct {
	trace.Said
	Means oldMeans `json:"means"`
}

type oldExchange struct {
	trace.Exchange
	// Op is nil in release 60ed5fb, which has Fenced and Stored in place of it and of Deltas.
	Op *trace.Op `json:"op"`
	// Fenced is set when the gateway answered 403 and NetBox saw nothing.
	Fenced bool `json:"fenced"`
	// Stored holds the new state of each port that the request changed.
	Stored []oldPort `json:"stored"`
}

type oldScript struct {
	trace.Script
	Inventory oldInventory `json:"inventory"`
	Steps     []oldStep    `json:"steps"`
	Faults    []oldFault   `json:"faults"`
	End       []oldPortEnd `json:"end"`
	VLANEnds  []oldVLANEnd `json:"vlan_ends"`
}

type oldStep struct {
	trace.Step
	Means     *oldMeans   `json:"means"`
	Answers   []oldAnswer `json:"answers"`
	Colleague *oldEdit    `json:"colleague"`
}

type oldAnswer struct {
	trace.Answer
	Means *oldMeans `json:"means"`
}

type oldFault struct {
	trace.Fault
	// VLANs are those that a drop leaves out.
	VLANs     []int    `json:"vlans"`
	Colleague *oldEdit `json:"colleague"`
}

// oldMeans has Action to VID for a request to add or remove one VID on one port, and Parts for any other.
type oldMeans struct {
	Intent    trace.Intent `json:"intent"`
	Action    world.Op     `json:"action"`
	Device    string       `json:"device"`
	Interface string       `json:"interface"`
	VID       *int         `json:"vid"`
	Parts     []oldPart    `json:"parts"`
	Rule      world.Guard  `json:"rule"`
}

type oldPart struct {
	Action     world.Op `json:"action"`
	Device     string   `json:"device"`
	Interfaces []string `json:"interfaces"`
	// Each of VLANs is meant by its Name if it has one, else by its VID.
	VLANs []oldVLAN `json:"vlans"`
	Mode  string    `json:"mode"`
	Name  string    `json:"name"`
	Site  string    `json:"site"`
	Group string    `json:"group"`
}

// oldEdit is a colleague's change to one port or one VLAN.
type oldEdit struct {
	Port     int     `json:"port"`
	Add      []int   `json:"add"`
	Remove   []int   `json:"remove"`
	Mode     *string `json:"mode"`
	Untagged *int    `json:"untagged"`
	VLAN     int     `json:"vlan"`
	Status   string  `json:"status"`
	Delete   bool    `json:"delete"`
	// Create has an ID only in an event.
	Create *oldVLAN `json:"create"`
}

// oldPortEnd lists the allowed sets of tagged VLANs, or else whole States.
type oldPortEnd struct {
	Port   int            `json:"port"`
	Tagged [][]int        `json:"tagged"`
	States []oldPortState `json:"states"`
}

// oldPortState leaves nil what must stay as it is.
type oldPortState struct {
	Tagged   *oldVLANSet `json:"tagged"`
	Untagged *oldVLANSet `json:"untagged"`
	Mode     *string     `json:"mode"`
}

// oldVLANSet holds VLANs of the inventory by ID, and by VID those that are created during the trial.
type oldVLANSet struct {
	IDs     []int `json:"ids"`
	NewVIDs []int `json:"new_vids"`
}

// oldVLANEnd has no ID for a VLAN that is not in the inventory.
type oldVLANEnd struct {
	ID     int `json:"id"`
	VID    int `json:"vid"`
	States []struct {
		Absent bool   `json:"absent"`
		Name   string `json:"name"`
		Site   int    `json:"site"`
		Group  int    `json:"group"`
	} `json:"states"`
}

type oldInventory struct {
	Sites   []oldNamed `json:"sites"`
	Groups  []oldNamed `json:"groups"`
	VLANs   []oldVLAN  `json:"vlans"`
	Devices []oldNamed `json:"devices"`
	Ports   []oldPort  `json:"ports"`
	Chassis []oldNamed `json:"virtual_chassis"`
}

// oldNamed is a site, a VLAN group, a device or a virtual chassis.
type oldNamed struct {
	ID       int    `json:"id"`
	Name     string `json:"name"`
	Site     int    `json:"site"`
	Chassis  int    `json:"virtual_chassis"`
	Position int    `json:"vc_position"`
	Master   int    `json:"master"`
}

type oldVLAN struct {
	ID     int    `json:"id"`
	VID    int    `json:"vid"`
	Name   string `json:"name"`
	Status string `json:"status"`
	Site   int    `json:"site"`
	Group  int    `json:"group"`
}

type oldPort struct {
	ID           int                    `json:"id"`
	Device       int                    `json:"device"`
	Name         string                 `json:"name"`
	Description  string                 `json:"description"`
	Mode         string                 `json:"mode"`
	Untagged     int                    `json:"untagged"`
	Tagged       []int                  `json:"tagged"`
	Type         string                 `json:"type"`
	LAG          int                    `json:"lag"`
	Disabled     bool                   `json:"disabled"`
	MTU          int                    `json:"mtu"`
	Label        string                 `json:"label"`
	Tags         []string               `json:"tags"`
	CustomFields map[string]world.Value `json:"custom_fields"`
	// Other lists a stored port's further fields that are not as seeded, as in "enabled=false, mtu=9000".
	Other string `json:"other"`
}
