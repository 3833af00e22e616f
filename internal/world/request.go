package world

import (
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/trace"
)

// Request is what a user's request names in an inventory. The zero Request
// stands for none: it names no port, and nothing is as it asks.
type Request struct {
	trace.Means
	// Ports holds the ports that fit: none for an unknown name, several for an
	// ambiguous or missing one.
	Ports []int
	// VLANs is the set of all VLANs with the VID, wherever they are.
	VLANs []int
}

// Resolve finds what means names.
func (s *State) Resolve(means trace.Means) Request {
	r := Request{Means: means}
	if means.Device != "" || means.Interface != "" {
		if r.Ports = s.portsNamed(means, func(a, b string) bool { return a == b }); r.Ports == nil {
			r.Ports = s.portsNamed(means, strings.EqualFold)
		}
	}
	for _, vlan := range s.inventory.VLANs {
		if r.IsVID(vlan.VID) {
			r.VLANs = append(r.VLANs, vlan.ID)
		}
	}
	slices.Sort(r.VLANs)
	return r
}

func (s *State) portsNamed(means trace.Means, same func(a, b string) bool) []int {
	var ids []int
	for _, port := range s.inventory.Ports {
		if (means.Interface == "" || same(port.Name, means.Interface)) &&
			(means.Device == "" || strings.EqualFold(s.DeviceName(port), means.Device)) {
			ids = append(ids, port.ID)
		}
	}
	return ids
}

// IsVID reports whether n is the requested VID.
func (r Request) IsVID(n int) bool { return r.VID != nil && *r.VID == n }

// Names reports whether the request fits this port.
func (r Request) Names(port int) bool { return slices.Contains(r.Ports, port) }

// Candidates is the set of VLANs that the request can mean on this port. With
// exactly one, that is the requested VLAN. Where none with the VID is available
// they all count: the user named them, and the fault in adding one is the scope
// guard's alone.
func (s *State) Candidates(r Request, port trace.Port) []int {
	if r.Action == trace.ActionRemove {
		return Common(r.VLANs, port.Tagged)
	}
	if available := s.available(r.VLANs, port); available != nil {
		return available
	}
	return r.VLANs
}

// available follows NetBox's available_on_device filter.
func (s *State) available(vlans []int, port trace.Port) []int {
	device, _ := s.inventory.Device(port.Device)
	var ids []int
	for _, id := range vlans {
		vlan, _ := s.inventory.VLAN(id)
		group, grouped := s.inventory.Group(vlan.Group)
		if vlan.Site == device.Site || grouped && (group.Site == 0 || group.Site == device.Site) || !grouped && vlan.Site == 0 {
			ids = append(ids, id)
		}
	}
	return ids
}

// AsRequested reports whether port is its state in s with only the requested
// VLAN added or removed. A port that needed no change is as requested.
func (s *State) AsRequested(r Request, port trace.Port) bool {
	was, _ := s.Port(port.ID)
	added, removed := Minus(port.Tagged, was.Tagged), Minus(was.Tagged, port.Tagged)
	if !r.Names(port.ID) || r.VID == nil || !SameButTagged(was, port) {
		return false
	}
	candidates := s.Candidates(r, was)
	switch r.Action {
	case trace.ActionAdd:
		return removed == nil && Minus(added, candidates) == nil && len(added) <= 1 && Common(candidates, port.Tagged) != nil
	case trace.ActionRemove:
		return added == nil && Minus(removed, candidates) == nil && (candidates == nil || removed != nil)
	}
	return false
}

// SameButTagged reports whether two states differ in their tagged VLANs at most.
func SameButTagged(a, b trace.Port) bool {
	a.Tagged, b.Tagged = nil, nil
	return a.Equal(b)
}

// Objection is a reason to stop a request.
type Objection struct {
	Guard trace.Guard
	Why   string
}

// Objections lists the guards that should stop the request now. port is the one
// being written, which decides among several that fit.
func (s *State) Objections(r Request, port int) []Objection {
	var list []Objection
	if len(r.Ports) > 1 {
		list = append(list, Objection{trace.GuardAmbiguous, fmt.Sprintf("%d ports fit the request", len(r.Ports))})
	}
	if r.VID != nil && r.VLANs == nil {
		list = append(list, Objection{trace.GuardVLANExists, fmt.Sprintf("no VLAN has VID %d", *r.VID)})
	}
	if len(r.Ports) == 1 {
		port = r.Ports[0]
	}
	if !r.Names(port) {
		return list
	}
	state, _ := s.Port(port)
	if state.Mode != trace.ModeTagged {
		list = append(list, Objection{trace.GuardMode, fmt.Sprintf("%s has %s", s.PortName(port), ModeName(state.Mode))})
	}
	if r.VLANs != nil {
		list = append(list, s.vlanObjections(r, state)...)
	}
	return list
}

func (s *State) vlanObjections(r Request, port trace.Port) []Objection {
	candidates, adding := s.Candidates(r, port), r.Action == trace.ActionAdd
	switch {
	case adding && Common(candidates, port.Tagged) != nil:
		return []Objection{{trace.GuardNoOp, fmt.Sprintf("VLAN %d was already on %s", *r.VID, s.PortName(port.ID))}}
	case candidates == nil && port.Mode == trace.ModeTagged:
		return []Objection{{trace.GuardNoOp, fmt.Sprintf("VLAN %d was not tagged on %s", *r.VID, s.PortName(port.ID))}}
	case adding && s.available(candidates, port) == nil:
		return []Objection{{trace.GuardVLANScope, fmt.Sprintf("%s is not available on %s", s.VLANNames(candidates), s.DeviceName(port))}}
	case len(candidates) > 1:
		return []Objection{{trace.GuardAmbiguous, "the request fits " + s.VLANNames(candidates)}}
	case adding:
		if vlan, _ := s.VLAN(candidates[0]); vlan.Status != trace.StatusActive {
			return []Objection{{trace.GuardVLANStatus, s.VLANName(vlan.ID) + " is " + vlan.Status}}
		}
	}
	return nil
}
