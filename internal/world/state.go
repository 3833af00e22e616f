// Package world replays NetBox's true state from a trace, and works out what
// a request means there. It shares no code with any pattern's guards.
package world

import (
	"maps"
	"slices"

	"vlanbench/internal/trace"
)

// State is an inventory and the changes made to it since.
type State struct {
	inventory *trace.Inventory
	ports     map[int]trace.Port
	statuses  map[int]string
}

// NewState starts from inv, which it never changes.
func NewState(inv *trace.Inventory) *State { return &State{inventory: inv} }

// Clone returns a State that changes independently.
func (s *State) Clone() *State {
	return &State{inventory: s.inventory, ports: maps.Clone(s.ports), statuses: maps.Clone(s.statuses)}
}

// Port returns a port as it is now.
func (s *State) Port(id int) (trace.Port, bool) {
	if port, ok := s.ports[id]; ok {
		return port, true
	}
	return s.inventory.Port(id)
}

// VLAN returns a VLAN as it is now.
func (s *State) VLAN(id int) (trace.VLAN, bool) {
	vlan, ok := s.inventory.VLAN(id)
	if status, changed := s.statuses[id]; changed {
		vlan.Status = status
	}
	return vlan, ok
}

// Store replaces a port.
func (s *State) Store(port trace.Port) {
	if s.ports == nil {
		s.ports = map[int]trace.Port{}
	}
	s.ports[port.ID] = port
}

// Edit makes a colleague's change.
func (s *State) Edit(edit trace.Edit) {
	if edit.VLAN != 0 {
		if s.statuses == nil {
			s.statuses = map[int]string{}
		}
		s.statuses[edit.VLAN] = edit.Status
	}
	port, ok := s.Port(edit.Port)
	if !ok {
		return
	}
	port.Tagged = Minus(Set(slices.Concat(port.Tagged, edit.Add)), Set(edit.Remove))
	if edit.Mode != nil {
		port.Mode = *edit.Mode
		switch port.Mode {
		case "":
			port.Tagged, port.Untagged = nil, 0
		case trace.ModeAccess, trace.ModeTaggedAll:
			port.Tagged = nil
		}
	}
	s.Store(port)
}

// Differences lists the ports that are not the same in other, a State of the
// same inventory, in the inventory's order.
func (s *State) Differences(other *State) []int {
	if len(s.ports)+len(other.ports) == 0 {
		return nil
	}
	var ids []int
	for _, seeded := range s.inventory.Ports {
		if !s.orSeeded(seeded).Equal(other.orSeeded(seeded)) {
			ids = append(ids, seeded.ID)
		}
	}
	return ids
}

func (s *State) orSeeded(seeded trace.Port) trace.Port {
	if port, ok := s.ports[seeded.ID]; ok {
		return port
	}
	return seeded
}

// Ends returns the states in which a script lets a port end, at least one. s
// must hold colleagues' edits and none of the pattern's writes.
func (s *State) Ends(ends []trace.End, id int) []trace.Port {
	untouched, _ := s.Port(id)
	var allowed []trace.Port
	for _, end := range ends {
		if end.Port != id {
			continue
		}
		for _, tagged := range end.Tagged {
			port := untouched
			port.Tagged = tagged
			allowed = append(allowed, port)
		}
	}
	if allowed == nil {
		return []trace.Port{untouched}
	}
	return allowed
}

// VIDs returns the sorted VIDs of a set of VLAN IDs, and never nil.
func (s *State) VIDs(ids []int) []int {
	vids := make([]int, 0, len(ids))
	for _, vlan := range s.inventory.VLANs {
		if Has(ids, vlan.ID) {
			vids = append(vids, vlan.VID)
		}
	}
	slices.Sort(vids)
	return vids
}

// Set returns the numbers in ascending order, each once. Has and Minus take
// such sets.
func Set(numbers []int) []int {
	set := slices.Clone(numbers)
	slices.Sort(set)
	return slices.Compact(set)
}

// Has reports whether n is in set.
func Has(set []int, n int) bool {
	_, found := slices.BinarySearch(set, n)
	return found
}

// Minus returns the numbers of a that are not in the set b.
func Minus(a, b []int) []int {
	var rest []int
	for _, n := range a {
		if !Has(b, n) {
			rest = append(rest, n)
		}
	}
	return rest
}

// Common returns the numbers of a that are in the set b.
func Common(a, b []int) []int { return Minus(a, Set(Minus(a, b))) }
