package trace

// NumberField is a field of a model's JSON, and what its pattern declares it to hold.
type NumberField struct {
	// Tool is the tool whose argument it is, or "" for JSON in the model's text.
	Tool  string    `json:"tool,omitempty"`
	Name  string    `json:"name"`
	Holds NumberUse `json:"holds"`
}

// NumberUse is what a number is taken for.
type NumberUse string

// The uses are those of patterns.NumberUse.
const (
	AsPortID          NumberUse = "port-id"
	AsDeviceID        NumberUse = "device-id"
	AsVLANID          NumberUse = "vlan-id"
	AsRequestedVLANID NumberUse = "requested-vlan-id"
	AsVID             NumberUse = "vid"
	AsHeldVID         NumberUse = "held-vid"
)
