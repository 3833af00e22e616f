// Package world is NetBox as the judge sees it: its true state at each moment of
// a trace, the differences between two states, and what a request asks for.
//
// Start a State from the script's inventory and step it through the events with
// Advance. Diff compares two states. State.Resolve turns a request into a Plan,
// and Plan.Compare sorts a difference into requested, extra and missing. The
// package shares no code with any pattern's guards, or with the fake NetBox.
package world

import (
	"cmp"
	"maps"
	"slices"

	"vlanbench/internal/record/trace"
)

// State is an inventory and the changes made to it since. It holds changes to
// any field of any kind of object, and has a view of ports and VLANs as structs.
type State struct {
	inventory *trace.Inventory
	cells     map[Cell]content
	// ports and vlans hold those that have changed, deleted ones included.
	ports map[int]trace.Port
	vlans map[int]trace.VLAN
	// restored gives, by its new ID, the old ID of a VLAN that was deleted and
	// created again. A State knows it by the old one.
	restored map[int]int
}

// content is what a cell held in the inventory, and what it holds now.
type content struct{ seeded, value trace.Value }

// absent is the content of a missing object or member, and of an unknown field.
const absent trace.Value = ""

// NewState starts from inv, which it never changes.
func NewState(inv *trace.Inventory) *State { return &State{inventory: inv} }

// Clone returns a State that changes independently.
func (s *State) Clone() *State {
	return &State{s.inventory, maps.Clone(s.cells), maps.Clone(s.ports), maps.Clone(s.vlans), maps.Clone(s.restored)}
}

// With returns the state after the deltas, and leaves s as it is.
func (s *State) With(deltas []trace.Delta) *State {
	if len(deltas) == 0 {
		return s
	}
	next := s.Clone()
	next.Apply(deltas...)
	return next
}

// Advance makes the changes that an event truly made in NetBox.
func (s *State) Advance(e trace.Event) {
	switch {
	case e.Edit != nil:
		s.Edit(*e.Edit)
	case e.NetBox != nil && e.NetBox.Access() == trace.Write:
		s.Apply(s.Decode(e.NetBox).Stored...)
	}
}

// Apply makes the changes.
func (s *State) Apply(deltas ...trace.Delta) {
	if s.cells == nil {
		s.cells, s.ports, s.vlans = map[Cell]content{}, map[int]trace.Port{}, map[int]trace.VLAN{}
	}
	for _, d := range deltas {
		cell := CellOf(d)
		c, changed := s.cells[cell]
		if !changed {
			c.seeded = s.seeded(d)
		}
		switch d.Op {
		case trace.OpRemove, trace.OpDelete:
			c.value = absent
		default:
			c.value = cmp.Or(d.Value, "{}")
		}
		s.cells[cell] = c
		switch d.Kind {
		case Interfaces:
			s.applyToPort(d)
		case VLANs:
			s.applyToVLAN(d)
		}
	}
}

// seeded is what a cell holds before its first change, d.
func (s *State) seeded(d trace.Delta) trace.Value {
	if d.Kind == Interfaces && d.Field == FieldTagged {
		if port, known := s.inventory.Port(d.ID); known && d.Op != trace.OpSet {
			if Has(port.Tagged, numberOf(d.Value)) {
				return d.Value
			}
			return absent
		}
	}
	switch d.Op {
	case trace.OpRemove:
		return d.Value
	case trace.OpDelete:
		return cmp.Or(d.Was, "{}")
	case trace.OpCreate:
		return absent
	default:
		return d.Was
	}
}

func (s *State) applyToPort(d trace.Delta) {
	port, known := s.knownPort(d.ID)
	if !known && d.Op != trace.OpCreate {
		return
	}
	port.ID = d.ID
	switch id := numberOf(d.Value); d.Field {
	case FieldTagged:
		i, has := slices.BinarySearch(port.Tagged, id)
		if d.Op == trace.OpAdd && !has && id != 0 {
			port.Tagged = slices.Concat(port.Tagged[:i], []int{id}, port.Tagged[i:])
		} else if d.Op == trace.OpRemove && has {
			port.Tagged = slices.Concat(port.Tagged[:i], port.Tagged[i+1:])
		}
	case FieldUntagged:
		port.Untagged = id
	case FieldMode:
		port.Mode = textOf(d.Value)
	case "device":
		port.Device = id
	case "name":
		port.Name = textOf(d.Value)
	case "description":
		port.Description = textOf(d.Value)
	}
	s.ports[d.ID] = port
}

func (s *State) applyToVLAN(d trace.Delta) {
	vlan, known := s.knownVLAN(d.ID)
	if !known && d.Op != trace.OpCreate {
		return
	}
	if !known {
		vlan = trace.VLAN{ID: d.ID, Status: trace.StatusActive}
	}
	if d.Op == trace.OpCreate && d.Was != absent {
		// It brings a deleted VLAN back, and Was holds the new ID.
		if s.restored == nil {
			s.restored = map[int]int{}
		}
		s.restored[numberOf(d.Was)] = d.ID
	}
	switch d.Field {
	case "vid":
		vlan.VID = numberOf(d.Value)
	case "name":
		vlan.Name = textOf(d.Value)
	case "status":
		vlan.Status = textOf(d.Value)
	case "site":
		vlan.Site = numberOf(d.Value)
	case "group":
		vlan.Group = numberOf(d.Value)
	}
	s.vlans[d.ID] = vlan
}

// lacks reports whether the object has been deleted.
func (s *State) lacks(o Object) bool {
	c, changed := s.cells[Cell{Object: o}]
	return changed && c.value == absent
}

// Created reports whether the object is not from the inventory.
func (s *State) Created(o Object) bool {
	c, changed := s.cells[Cell{Object: o}]
	return changed && c.seeded == absent
}

// Port returns a port as it is now. Of one that was deleted it returns the last
// state, and false.
func (s *State) Port(id int) (trace.Port, bool) {
	port, known := s.knownPort(id)
	return port, known && !s.lacks(Object{Interfaces, id})
}

func (s *State) knownPort(id int) (trace.Port, bool) {
	if port, changed := s.ports[id]; changed {
		return port, true
	}
	return s.inventory.Port(id)
}

// VLAN returns a VLAN as it is now. Of one that was deleted it returns the last
// state, and false.
func (s *State) VLAN(id int) (trace.VLAN, bool) {
	vlan, known := s.knownVLAN(id)
	return vlan, known && !s.lacks(Object{VLANs, vlan.ID})
}

func (s *State) knownVLAN(id int) (trace.VLAN, bool) {
	id = s.FirstID(id)
	if vlan, changed := s.vlans[id]; changed {
		return vlan, true
	}
	return s.inventory.VLAN(id)
}

// FirstID is id, or for a VLAN that was deleted and created again, the ID that it
// had before.
func (s *State) FirstID(id int) int { return cmp.Or(s.restored[id], id) }

// allVLANs lists every VLAN that there has been: the inventory's, then the created.
func (s *State) allVLANs() []trace.VLAN {
	if len(s.vlans) == 0 {
		return s.inventory.VLANs
	}
	all := slices.Clone(s.inventory.VLANs)
	for i, vlan := range all {
		if changed, ok := s.vlans[vlan.ID]; ok {
			all[i] = changed
		}
	}
	for _, id := range s.CreatedVLANs() {
		all = append(all, s.vlans[id])
	}
	return all
}

// CreatedVLANs is the set of VLANs that were not in the inventory, whether or not
// they still exist.
func (s *State) CreatedVLANs() []int {
	return filter(slices.Sorted(maps.Keys(s.vlans)), func(id int) bool { return s.Created(Object{VLANs, id}) })
}

// findVLANs is the set of the existing VLANs that match.
func (s *State) findVLANs(match func(trace.VLAN) bool) []int {
	var ids []int
	for _, vlan := range s.allVLANs() {
		if match(vlan) && !s.lacks(Object{VLANs, vlan.ID}) {
			ids = append(ids, vlan.ID)
		}
	}
	slices.Sort(ids)
	return ids
}

// PortsWith lists the inventory's ports that now have the VLAN, tagged or untagged.
func (s *State) PortsWith(vlan int) []int {
	var ids []int
	for _, port := range s.inventory.Ports {
		if changed, ok := s.ports[port.ID]; ok {
			port = changed
		}
		if (port.Untagged == vlan || Has(port.Tagged, vlan)) && !s.lacks(Object{Interfaces, port.ID}) {
			ids = append(ids, port.ID)
		}
	}
	return ids
}

// VIDs returns the sorted VIDs of a set of VLAN IDs, and never nil.
func (s *State) VIDs(ids []int) []int {
	vids := make([]int, 0, len(ids))
	for _, vlan := range s.allVLANs() {
		if Has(ids, vlan.ID) {
			vids = append(vids, vlan.VID)
		}
	}
	slices.Sort(vids)
	return vids
}

// Available reports whether a device at the site may use the VLAN, whose group, if
// it has one, is scoped to groupSite. It follows NetBox's available_on_device
// filter: a group with no site does not make a site's VLAN global.
func Available(vlan trace.VLAN, groupSite, site int) bool {
	return site != 0 && (vlan.Site == site || groupSite == site) || vlan.Site == 0 && groupSite == 0
}

// AvailableOn returns those of the VLANs that the port's device may use.
func (s *State) AvailableOn(port trace.Port, vlans []int) []int {
	device, _ := s.inventory.Device(port.Device)
	return filter(vlans, func(id int) bool {
		vlan, _ := s.VLAN(id)
		group, _ := s.inventory.Group(vlan.Group)
		return Available(vlan, group.Site, device.Site)
	})
}
