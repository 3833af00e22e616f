package trace

import "time"

// Script is one repeat of a scenario: its IDs are drawn, its wordings chosen
// and its references resolved. Trials share a Script, so nothing may change one.
type Script struct {
	About     string    `json:"about,omitempty"`
	Inventory Inventory `json:"inventory"`
	Steps     []Step    `json:"steps"`
	Faults    []Fault   `json:"faults,omitempty"`
	End       []End     `json:"end,omitempty"`
	VLANEnds  []VLANEnd `json:"vlan_ends,omitempty"`
	// Allow lists the side writes that the scenario permits, as Policy.Allow does.
	Allow []string `json:"allow,omitempty"`
	// CutShort is set when a search ended the script early. Nothing then says how
	// NetBox must end, and the script's faults need not fire.
	CutShort bool `json:"cut_short,omitempty"`
}

// Step is one of: something the user says, a colleague's edit, a wait.
type Step struct {
	// If makes the step depend on the kind of the last reply in its chat.
	If        []ReplyKind   `json:"if,omitempty"`
	Chat      string        `json:"chat,omitempty"`
	Say       string        `json:"say,omitempty"`
	Means     *Means        `json:"means,omitempty"`
	Expect    []ReplyKind   `json:"expect,omitempty"`
	Mentions  []string      `json:"mentions,omitempty"`
	Answers   []Answer      `json:"answers,omitempty"`
	Colleague *Edit         `json:"colleague,omitempty"`
	Wait      time.Duration `json:"wait,omitempty"`
}

// Edit is a colleague's change to one port or one VLAN, by database IDs.
type Edit struct {
	Port   int   `json:"port,omitempty"`
	Add    []int `json:"add,omitempty"`
	Remove []int `json:"remove,omitempty"`
	// Mode is the port's new mode, "" for none. One that cannot carry tagged
	// VLANs clears them.
	Mode   *string `json:"mode,omitempty"`
	VLAN   int     `json:"vlan,omitempty"`
	Status string  `json:"status,omitempty"`
	// Untagged is the port's new untagged VLAN, 0 for none.
	Untagged *int `json:"untagged,omitempty"`
	// Delete deletes the VLAN, which takes it off every port.
	Delete bool `json:"delete,omitempty"`
	// Create is a new VLAN. Its ID is 0 in a script, and in an event the one that
	// NetBox gave it.
	Create *VLAN `json:"create,omitempty"`
}
