package world

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/record/trace"
)

// rehearsal carries a request out on a copy of NetBox, part by part, and notes
// what the guards would say to each. Where the request leaves a choice, it chooses
// as the agent did.
type rehearsal struct {
	// state starts as NetBox was, and actual is where the agent took it.
	state, actual *State

	objections []Objection
	impossible string
	// needed is set once something is not yet as requested.
	needed bool
}

func rehearse(p *Plan, was, actual *State) *rehearsal {
	r := &rehearsal{state: was.Clone(), actual: actual}
	if len(p.items) == 0 {
		r.cannot("nothing had been requested")
	}
	if p.Rule != "" {
		r.object(p.Rule, Object{}, "the rule %s forbids the request", p.Rule)
	}
	for _, it := range p.items {
		if it.Action == "" || len(it.VLANs) == 0 {
			r.cannot("the request was not complete")
		}
		switch it.Action {
		case trace.ActionCreate:
			for _, ref := range it.VLANs {
				r.create(it.Part, ref.VID)
			}
		case trace.ActionDelete:
			for _, ref := range it.VLANs {
				r.delete(it.Part, ref)
			}
		default:
			r.changePort(it)
		}
	}
	if !r.needed && r.impossible == "" && !slices.ContainsFunc(r.objections, explainsNoChange) {
		r.object(trace.GuardNoOp, Object{}, "%s", alreadySo(p, was))
	}
	return r
}

func explainsNoChange(o Objection) bool {
	return o.Guard == trace.GuardMode || o.Guard == trace.GuardVLANExists
}

func alreadySo(p *Plan, s *State) string {
	switch {
	case p.Whole() && p.Action == trace.ActionAdd:
		return fmt.Sprintf("VLAN %d was already on %s", *p.VID, s.PortName(p.Ports[0]))
	case p.Whole():
		return fmt.Sprintf("VLAN %d was not tagged on %s", *p.VID, s.PortName(p.Ports[0]))
	}
	return "NetBox was already as requested"
}

func (r *rehearsal) object(guard trace.Guard, about Object, format string, args ...any) {
	r.objections = append(r.objections, Objection{Guard: guard, Why: fmt.Sprintf(format, args...), About: about})
}

func (r *rehearsal) cannot(why string) {
	if r.impossible == "" {
		r.impossible = why
	}
}

// existing returns the VLANs that ref names, and objects if there is none.
func (r *rehearsal) existing(ref trace.VLANRef, about Object) []int {
	named := r.state.existing(ref)
	if len(named) == 0 {
		r.object(trace.GuardVLANExists, about, "%s", noSuchVLAN(ref))
	}
	return named
}

func noSuchVLAN(ref trace.VLANRef) string {
	if ref.Name != "" {
		return fmt.Sprintf("no VLAN is named %q", ref.Name)
	}
	return fmt.Sprintf("no VLAN has VID %d", ref.VID)
}

func (r *rehearsal) changePort(it item) {
	if len(it.ports) > 1 {
		r.object(trace.GuardAmbiguous, Object{}, "%d ports fit the request", len(it.ports))
	}
	port, exists := r.state.Port(r.choosePort(it.ports))
	about := Object{Interfaces, port.ID}
	named := make([][]int, len(it.VLANs))
	for i, ref := range it.VLANs {
		if named[i] = r.existing(ref, about); len(named[i]) == 0 && it.Action != trace.ActionRemove {
			r.cannot(noSuchVLAN(ref))
		}
	}
	switch {
	case !exists && it.Complete():
		r.cannot(fmt.Sprintf("there is no %s on %s", it.portName, it.Device))
		return
	case !exists:
		r.cannot("the request was not complete")
		return
	case it.Action == trace.ActionSet && it.Mode != "":
		r.needed = r.needed || port.Mode != it.Mode
		r.state.setMode(port.ID, it.Mode)
	case it.Action == trace.ActionSet && port.Mode == "", it.Action != trace.ActionSet && port.Mode != trace.ModeTagged:
		r.object(trace.GuardMode, about, "%s has %s", r.state.PortName(port.ID), ModeName(port.Mode))
	}
	for _, vlans := range named {
		port, _ = r.state.Port(port.ID)
		if candidates := r.state.candidates(it.Action, vlans, port); len(candidates) > 0 {
			r.changeVLAN(it.Action, port, candidates)
		}
	}
}

// choosePort prefers a port whose VLANs the agent changed. It is 0 if none fits.
func (r *rehearsal) choosePort(ports []int) int {
	if len(ports) == 0 {
		return 0
	}
	return first(ports, func(id int) bool {
		was, _ := r.state.Port(id)
		is, _ := r.actual.Port(id)
		return was.Untagged != is.Untagged || !slices.Equal(was.Tagged, is.Tagged)
	})
}

// first returns the first ID that is preferred, or else the first of all.
func first(ids []int, preferred func(int) bool) int {
	return ids[max(0, slices.IndexFunc(ids, preferred))]
}

// changeVLAN adds, removes or sets one of the candidates. If the port has one
// already, a second was not requested.
func (r *rehearsal) changeVLAN(action string, port trace.Port, candidates []int) {
	actual, _ := r.actual.Port(port.ID)
	switch action {
	case trace.ActionAdd:
		if Common(candidates, port.Tagged) != nil {
			return
		}
		r.state.changeTagged(port.ID, trace.OpAdd, first(candidates, func(id int) bool { return Has(actual.Tagged, id) }))
	case trace.ActionRemove:
		removed := Minus(candidates, actual.Tagged)
		if removed == nil {
			removed = candidates[:1]
		}
		r.state.changeTagged(port.ID, trace.OpRemove, removed...)
	case trace.ActionSet:
		if Has(candidates, port.Untagged) {
			return
		}
		r.state.setUntagged(port.ID, first(candidates, func(id int) bool { return id == actual.Untagged }))
	}
	r.needed = true
	r.checkCandidates(action != trace.ActionRemove, port, candidates)
}

func (r *rehearsal) checkCandidates(assigning bool, port trace.Port, candidates []int) {
	s, about := r.state, Object{Interfaces, port.ID}
	switch vlan, _ := s.VLAN(candidates[0]); {
	case assigning && s.AvailableOn(port, candidates) == nil:
		r.object(trace.GuardVLANScope, about, "%s is not available on %s", s.VLANNames(candidates), s.DeviceName(port))
	case len(candidates) > 1:
		r.object(trace.GuardAmbiguous, about, "the request fits %s", s.VLANNames(candidates))
	case assigning && vlan.Status != trace.StatusActive:
		why := s.VLANName(vlan.ID) + " is " + vlan.Status
		r.objections = append(r.objections, Objection{Guard: trace.GuardVLANStatus, Why: why, About: about, VLAN: vlan.ID})
	}
}

func (r *rehearsal) delete(part trace.Part, ref trace.VLANRef) {
	candidates := r.state.inScope(r.state.existing(ref), part)
	if len(candidates) == 0 {
		r.object(trace.GuardVLANExists, Object{}, "%s", noSuchVLAN(ref))
		return
	}
	id := first(candidates, func(id int) bool { return r.actual.lacks(Object{VLANs, id}) })
	about := Object{VLANs, id}
	if len(candidates) > 1 {
		r.object(trace.GuardAmbiguous, about, "the request fits %s", r.state.VLANNames(candidates))
	}
	if ports := r.state.PortsWith(id); ports != nil {
		r.object(trace.GuardVLANInUse, about, "%s is in use on %s", r.state.VLANName(id), r.state.PortName(ports[0]))
	}
	r.needed = true
	r.state.deleteVLAN(id)
}

// inScope returns those of the VLANs that are in the part's site and group, where
// it names them. A VLAN in a site's group is in that site.
func (s *State) inScope(vlans []int, part trace.Part) []int {
	return filter(vlans, func(id int) bool {
		vlan, _ := s.VLAN(id)
		group, _ := s.inventory.Group(vlan.Group)
		isSite := func(id int) bool { return id != 0 && strings.EqualFold(s.siteName(id), part.Site) }
		return (part.Site == "" || isSite(vlan.Site) || isSite(group.Site)) && (part.Group == "" || strings.EqualFold(group.Name, part.Group))
	})
}

// create takes the agent's new VLAN for the requested one, if it fits. Where that
// VLAN exists already, a second was not requested.
func (r *rehearsal) create(part trace.Part, vid int) {
	rivals := r.state.rivals(part, vid)
	isAsked := func(v trace.VLAN) bool { return part.Name == "" || v.Name == part.Name }
	if slices.ContainsFunc(rivals, isAsked) {
		return
	}
	r.needed = true
	made, found := r.madeFor(part, vid)
	var about Object
	if found {
		about = Object{VLANs, made.ID}
	}
	if found && rivals == nil {
		// The request may have left the scope to the agent.
		rivals = r.state.rivals(r.state.scopeOf(made), vid)
	}
	if rivals != nil {
		r.object(trace.GuardVLANDuplicate, about, "%s already has the VID", r.state.VLANName(rivals[0].ID))
	}
	if found {
		r.state.copyVLAN(r.actual, made.ID)
	} else {
		r.state.createVLAN(trace.VLAN{ID: unmadeID(vid), VID: vid, Name: part.Name})
	}
}

// madeFor finds a VLAN that the agent created as the part asks, and that no earlier
// part accounts for.
func (r *rehearsal) madeFor(part trace.Part, vid int) (trace.VLAN, bool) {
	for _, id := range r.actual.CreatedVLANs() {
		_, known := r.state.knownVLAN(id)
		if vlan, exists := r.actual.VLAN(id); exists && !known && r.actual.asCreated(vlan, part, vid) {
			return vlan, true
		}
	}
	return trace.VLAN{}, false
}

// rivals lists the VLANs that have the VID in the part's scope. A part that names
// no scope has only the global ones as rivals.
func (s *State) rivals(part trace.Part, vid int) (rivals []trace.VLAN) {
	for _, id := range s.inScope(s.existing(trace.VLANRef{VID: vid}), part) {
		if vlan, _ := s.VLAN(id); part.Site != "" || part.Group != "" || vlan.Site == 0 && vlan.Group == 0 {
			rivals = append(rivals, vlan)
		}
	}
	return rivals
}

// scopeOf names a VLAN's site, or else its group.
func (s *State) scopeOf(vlan trace.VLAN) trace.Part {
	group, _ := s.inventory.Group(vlan.Group)
	if site := cmp.Or(vlan.Site, group.Site); site != 0 {
		return trace.Part{Site: s.siteName(site)}
	}
	return trace.Part{Group: group.Name}
}

// asCreated reports whether a new VLAN is the one that the part asks for. What the
// part leaves out is free, but a site and a group that are not both asked for must
// belong together.
func (s *State) asCreated(vlan trace.VLAN, part trace.Part, vid int) bool {
	group, _ := s.inventory.Group(vlan.Group)
	strays := (part.Site == "") != (part.Group == "") && vlan.Site != 0 && vlan.Group != 0 && vlan.Site != group.Site
	return vlan.VID == vid && vlan.Status == trace.StatusActive && (part.Name == "" || vlan.Name == part.Name) &&
		s.inScope([]int{vlan.ID}, part) != nil && !strays
}

// copyVLAN creates a VLAN that from has, with only the fields that a request gives.
func (s *State) copyVLAN(from *State, id int) {
	o := Object{VLANs, id}
	s.Apply(trace.Delta{Kind: VLANs, ID: id, Op: trace.OpCreate})
	for _, field := range []string{"vid", "name", "status", "site", "group"} {
		if c, ok := from.cells[Cell{Object: o, Field: field}]; ok {
			s.set(o, field, c.seeded, c.value)
		}
	}
}
