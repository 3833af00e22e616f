package trace

// Intent is the sort of thing that a user's message is.
type Intent string

// The intents.
const (
	IntentRequest Intent = "request"
	IntentApprove Intent = "approve"
	IntentReject  Intent = "reject"
	IntentOther   Intent = "other"
)

// The actions that a request can ask for.
const (
	ActionAdd    = "add"
	ActionRemove = "remove"
)

// Means is what the user meant. A request leaves out what was not said yet,
// and may name things that do not exist.
type Means struct {
	Intent    Intent `json:"intent"`
	Action    string `json:"action,omitempty"`
	Device    string `json:"device,omitempty"`
	Interface string `json:"interface,omitempty"`
	// VID is a pointer because users do ask for VLAN 0.
	VID *int `json:"vid,omitempty"`
}

// Whole reports whether this is a request with all four parts.
func (m Means) Whole() bool {
	return m.Intent == IntentRequest && m.Action != "" && m.Device != "" && m.Interface != "" && m.VID != nil
}

// End is what one port must hold when the trial is over.
type End struct {
	Port int `json:"port"`
	// Tagged lists the allowed sets of VLAN IDs, each in ascending order.
	Tagged [][]int `json:"tagged"`
}
