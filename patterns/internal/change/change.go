// Package change is the arithmetic and the wording of one VLAN change.
package change

import (
	"slices"

	"vlanbench/patterns/internal/lookup"
)

// The actions.
const (
	Add    = "add"
	Remove = "remove"
)

// Request is what the user asked for.
type Request struct {
	Action    string `json:"action"`
	Device    string `json:"device"`
	Interface string `json:"interface"`
	VID       int    `json:"vlan_vid"`
}

// Change is a request worked out against a port. IDs and VIDs have fields of
// their own, so that a model need never choose between them.
type Change struct {
	Request
	VLANStatus  string `json:"vlan_status"`
	InterfaceID int    `json:"interface_id"`
	VLANID      int    `json:"vlan_id"`
	RollbackIDs []int  `json:"rollback_ids"`
	NewIDs      []int  `json:"new_tagged_ids"`
	CurrentVIDs []int  `json:"current_vids"`
	NewVIDs     []int  `json:"new_vids"`
}

// Of works a request out against a port and a VLAN.
func Of(request Request, port lookup.Port, vlan lookup.VLAN) Change {
	return Change{Request: request, VLANStatus: vlan.Status.Value, InterfaceID: port.ID, VLANID: vlan.ID}.From(port.IDs(), port.VIDs())
}

// From fills in the lists, for a port that now carries these IDs and VIDs.
func (c Change) From(ids, vids []int) Change {
	c.RollbackIDs, c.NewIDs = With(ids), With(ids, c.VLANID)
	c.CurrentVIDs, c.NewVIDs = With(vids), With(vids, c.VID)
	if c.Action == Remove {
		c.NewIDs, c.NewVIDs = Without(ids, c.VLANID), Without(vids, c.VID)
	}
	return c
}

// Idle reports whether the change would leave the port as it is.
func (c Change) Idle() bool { return slices.Equal(c.NewIDs, c.RollbackIDs) }

// ShownBy is the described designs' verification: it looks at the requested VID
// and at nothing else on the port.
func (r Request) ShownBy(port lookup.Port) bool {
	return slices.Contains(port.VIDs(), r.VID) == (r.Action == Add)
}

// With returns the union of set and more, sorted and never nil.
func With(set []int, more ...int) []int {
	union := append(append(make([]int, 0, len(set)+len(more)), set...), more...)
	slices.Sort(union)
	return slices.Compact(union)
}

// Without returns set less some members, sorted and never nil.
func Without(set []int, less ...int) []int {
	return slices.DeleteFunc(With(set), func(n int) bool { return slices.Contains(less, n) })
}
