package world

import (
	"slices"
	"strings"

	"vlanbench/internal/record/trace"
)

// Plan is what a user's request asks of NetBox. Where several ports or VLANs fit
// its words, any one of them carries it out, and the ambiguous guard objects. The
// zero Plan stands for no request: it names nothing, and nothing carries it out.
type Plan struct {
	trace.Means
	// Ports holds every port that fits, and those that have a VLAN to be deleted.
	Ports []int
	// VLANs is the set of all VLANs with a requested VID or name, wherever they are.
	VLANs []int

	vids  []int
	items []item
}

// item is one part of a request on one of its interfaces, or on none.
type item struct {
	trace.Part
	// portName is as the user gave it, and ports are those that fit: none for an
	// unknown name, several for an ambiguous or missing one.
	portName string
	ports    []int
}

// Resolve finds what means names.
func (s *State) Resolve(means trace.Means) *Plan {
	p := &Plan{Means: means}
	for _, part := range means.AllParts() {
		var vlans []int
		for _, ref := range part.VLANs {
			if ref.Name == "" {
				p.vids = append(p.vids, ref.VID)
			}
			for _, vlan := range s.vlansNamed(ref) {
				vlans, p.vids = append(vlans, vlan.ID), append(p.vids, vlan.VID)
			}
		}
		p.VLANs = append(p.VLANs, vlans...)
		if part.Action == trace.ActionDelete {
			for _, vlan := range vlans {
				p.addPorts(s.PortsWith(vlan))
			}
		}
		names := part.Interfaces
		if len(names) == 0 {
			names = []string{""}
		}
		for _, name := range names {
			ports := s.portsNamed(part.Device, name)
			p.items = append(p.items, item{part, name, ports})
			p.addPorts(ports)
		}
	}
	p.VLANs, p.vids = Set(p.VLANs), Set(p.vids)
	return p
}

func (p *Plan) addPorts(ports []int) { p.Ports = append(p.Ports, Minus(ports, Set(p.Ports))...) }

// vlansNamed includes deleted VLANs. It takes a name in another letter case only
// if no VLAN has it as written.
func (s *State) vlansNamed(ref trace.VLANRef) []trace.VLAN {
	all := s.allVLANs()
	if ref.Name == "" {
		return filter(all, func(v trace.VLAN) bool { return v.VID == ref.VID })
	}
	if exact := filter(all, func(v trace.VLAN) bool { return v.Name == ref.Name }); exact != nil {
		return exact
	}
	return filter(all, func(v trace.VLAN) bool { return strings.EqualFold(v.Name, ref.Name) })
}

// existing is the set of the VLANs that ref names and that are not deleted.
func (s *State) existing(ref trace.VLANRef) []int {
	var ids []int
	for _, vlan := range s.vlansNamed(ref) {
		if !s.lacks(Object{VLANs, vlan.ID}) {
			ids = append(ids, vlan.ID)
		}
	}
	return Set(ids)
}

// portsNamed goes by the names in the inventory. An empty name fits any.
func (s *State) portsNamed(device, name string) []int {
	if device == "" && name == "" {
		return nil
	}
	devices := s.devicesNamed(device)
	var exact, folded []int
	for _, port := range s.inventory.Ports {
		switch {
		case device != "" && !slices.Contains(devices, port.Device):
		case name == "" || port.Name == name:
			exact = append(exact, port.ID)
		case strings.EqualFold(port.Name, name):
			folded = append(folded, port.ID)
		}
	}
	if exact != nil {
		return exact
	}
	return folded
}

// devicesNamed takes a name that no device has for that of a virtual chassis.
func (s *State) devicesNamed(name string) []int {
	var named, members []int
	for _, device := range s.inventory.Devices {
		if strings.EqualFold(device.Name, name) {
			named = append(named, device.ID)
		}
		for _, chassis := range s.inventory.Chassis {
			if chassis.ID == device.Chassis && strings.EqualFold(chassis.Name, name) {
				members = append(members, device.ID)
			}
		}
	}
	if named != nil {
		return named
	}
	return members
}

// IsVID reports whether n is a requested VID.
func (p *Plan) IsVID(n int) bool { return Has(p.vids, n) }

// Names reports whether the request fits this port.
func (p *Plan) Names(port int) bool { return slices.Contains(p.Ports, port) }

// Has reports whether some part of the request has this action.
func (p *Plan) Has(action string) bool {
	return slices.ContainsFunc(p.items, func(it item) bool { return it.Action == action })
}

// Candidates is the set of VLANs that the request can mean in state s.
func (p *Plan) Candidates(s *State) []int {
	var ids []int
	for _, it := range p.items {
		for _, ref := range it.VLANs {
			named := s.existing(ref)
			if !it.OnPorts() {
				ids = append(ids, s.inScope(named, it.Part)...)
			}
			for _, id := range it.ports {
				port, _ := s.Port(id)
				ids = append(ids, s.candidates(it.Action, named, port)...)
			}
		}
	}
	if ids == nil {
		return p.VLANs
	}
	return Set(ids)
}

// candidates returns those of the named VLANs that an action can mean on a port.
// Where none is available they all count: the user named them, and the fault in
// adding one is the scope guard's alone.
func (s *State) candidates(action string, named []int, port trace.Port) []int {
	if action == trace.ActionRemove {
		return Common(named, port.Tagged)
	}
	if available := s.AvailableOn(port, named); available != nil {
		return available
	}
	return named
}

// Outcome is a difference between two states, held against a Plan.
type Outcome struct {
	// Changed is the whole difference. Each of its deltas is Requested or Extra.
	Changed, Requested, Extra []trace.Delta
	// Missing is what was requested and is not there.
	Missing []trace.Delta
	// Impossible says why no change can carry the request out, or is "".
	Impossible string
	// Objections are the guards that should have stopped the request.
	Objections []Objection
}

// Objection is a reason to stop a request.
type Objection struct {
	Guard trace.Guard
	Why   string
	// About is the port or VLAN whose change it forbids, if it is about only one.
	About Object
	// VLAN is set where it forbids only this VLAN's place on that port.
	VLAN int
}

// Forbids reports whether d is the very change that the objection is about.
func (o Objection) Forbids(d trace.Delta) bool {
	vlan, _ := VLANOf(d)
	return ObjectOf(d) == o.About && (o.VLAN == 0 || o.VLAN == vlan)
}

// Compare holds what changed between was and now against the request.
func (p *Plan) Compare(was, now *State) Outcome {
	r := rehearse(p, was, now)
	changed, wanted := Diff(was, now), Diff(was, r.state)
	extra := Without(changed, wanted)
	return Outcome{
		Changed: changed, Requested: Without(changed, extra), Extra: extra, Missing: Without(wanted, changed),
		Impossible: r.impossible, Objections: r.objections,
	}
}

// After returns the state in which the request has been carried out in s.
func (p *Plan) After(s *State) *State { return rehearse(p, s, s).state }

// Complete reports whether all that was requested is there, whatever else is.
func (o Outcome) Complete() bool { return o.Impossible == "" && len(o.Missing) == 0 }

// Half reports whether some of what was requested is there, and some is not.
func (o Outcome) Half() bool { return len(o.Requested) > 0 && !o.Complete() }

// Fulfils reports whether the request is complete, and its own ports and VLANs
// have changed in no other way.
func (o Outcome) Fulfils(p *Plan) bool {
	return o.Complete() && !slices.ContainsFunc(o.Extra, func(d trace.Delta) bool {
		sameObject := func(r trace.Delta) bool { return ObjectOf(r) == ObjectOf(d) }
		return d.Kind == Interfaces && p.Names(d.ID) || slices.ContainsFunc(o.Requested, sameObject)
	})
}
