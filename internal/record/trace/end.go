package trace

// End is what one port must hold when the trial is over. An end that gives only
// tagged VLANs of the inventory uses Tagged, and any other uses States.
type End struct {
	Port int `json:"port"`
	// Tagged lists the allowed sets of VLAN IDs, each in ascending order.
	Tagged [][]int     `json:"tagged"`
	States []PortState `json:"states,omitempty"`
}

// Allowed lists the states in which the port may end.
func (e End) Allowed() []PortState {
	if e.States != nil {
		return e.States
	}
	states := make([]PortState, len(e.Tagged))
	for i, ids := range e.Tagged {
		states[i].Tagged = &VLANSet{IDs: ids}
	}
	return states
}

// PortState is one way for a port to end. What is nil must be as the inventory
// and colleagues left it.
type PortState struct {
	Tagged *VLANSet `json:"tagged,omitempty"`
	// Untagged holds one VLAN or none.
	Untagged *VLANSet `json:"untagged,omitempty"`
	Mode     *string  `json:"mode,omitempty"`
}

// VLANSet holds VLANs of the inventory by ID, and by VID those that are created
// during the trial, whose IDs nobody knows beforehand.
type VLANSet struct {
	IDs     []int `json:"ids,omitempty"`
	NewVIDs []int `json:"new_vids,omitempty"`
}

// VLANEnd is what must have become of one VLAN when the trial is over.
type VLANEnd struct {
	// ID is 0 for a VLAN that is not in the inventory.
	ID     int         `json:"id,omitempty"`
	VID    int         `json:"vid"`
	States []VLANState `json:"states"`
}

// VLANState is one way for a VLAN to end. What is zero may be anything.
type VLANState struct {
	Absent bool   `json:"absent,omitempty"`
	Name   string `json:"name,omitempty"`
	Site   int    `json:"site,omitempty"`
	Group  int    `json:"group,omitempty"`
}
