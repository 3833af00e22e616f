package patterns

// NumberField declares that a field of a model's JSON holds IDs or VIDs, so that a
// wrong one is found even if the design keeps it from NetBox.
type NumberField struct {
	// Tool is the tool whose argument it is, or "" for a key, at any depth, of JSON in
	// the model's text.
	Tool  string
	Name  string
	Holds NumberUse
}

// NumberUse is what a design takes a number for.
type NumberUse string

// An ID is NetBox's database ID, and a VID the number that the user knows.
const (
	PortID   NumberUse = "port-id"
	DeviceID NumberUse = "device-id"
	VLANID   NumberUse = "vlan-id"
	// RequestedVLANID is the ID of the VLAN that the request is about.
	RequestedVLANID NumberUse = "requested-vlan-id"
	VID             NumberUse = "vid"
	// HeldVID is the VID of a VLAN that the port already has.
	HeldVID NumberUse = "held-vid"
)
