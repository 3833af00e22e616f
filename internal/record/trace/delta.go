package trace

// Delta is one difference between two states of NetBox, in the script's IDs.
type Delta struct {
	// Kind is the object's collection, as its path below /api/: "dcim/interfaces".
	Kind string `json:"kind"`
	// ID is 0 where there is none, as for a creation that was not stored.
	ID int     `json:"id,omitempty"`
	Op DeltaOp `json:"op"`
	// Field has NetBox's name for it; a custom field is "custom_fields.NAME". It
	// is empty when a whole object is created or deleted.
	Field string `json:"field,omitempty"`
	// Value is the field's new value, the member that is added or removed, or the
	// created object.
	Value Value `json:"value,omitempty"`
	// Was is the value that a set replaced, or the deleted object, where known.
	Was Value `json:"was,omitempty"`
}

// DeltaOp is the sort of change that a Delta is.
type DeltaOp string

// Add and remove are for one member of a list, such as tagged_vlans or tags.
const (
	OpSet    DeltaOp = "set"
	OpAdd    DeltaOp = "add"
	OpRemove DeltaOp = "remove"
	OpCreate DeltaOp = "create"
	OpDelete DeltaOp = "delete"
)

// Value is compact JSON in the form that a write takes: a reference is its ID, a
// choice its value and a tag its name. An object has its keys sorted and leaves
// out the fields that have their defaults. Equal values are equal strings.
type Value string
