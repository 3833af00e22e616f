package world

import (
	"cmp"
	"slices"

	"vlanbench/internal/record/trace"
)

// Ending is what a script's "end" allows of one port or VLAN.
type Ending struct {
	Object Object
	// Allowed holds at least one state. In each, only the object matters.
	Allowed []*State
}

// Endings resolves a script's "end". s must hold colleagues' edits and none of
// the agent's writes; now gives the IDs of the VLANs that were created.
func (s *State) Endings(script *trace.Script, now *State) []Ending {
	var endings []Ending
	for _, end := range script.End {
		o := Object{Interfaces, end.Port}
		i := slices.IndexFunc(endings, func(e Ending) bool { return e.Object == o })
		if i < 0 {
			i, endings = len(endings), append(endings, Ending{Object: o})
		}
		for _, state := range end.Allowed() {
			endings[i].Allowed = append(endings[i].Allowed, s.withPort(end.Port, state, now))
		}
	}
	for _, end := range script.VLANEnds {
		endings = append(endings, s.vlanEnding(end, now))
	}
	return endings
}

func (s *State) withPort(id int, state trace.PortState, now *State) *State {
	next := s.Clone()
	if state.Mode != nil {
		next.setMode(id, *state.Mode)
	}
	if state.Tagged != nil {
		wanted := next.resolveSet(*state.Tagged, now)
		port, _ := next.Port(id)
		next.changeTagged(id, trace.OpAdd, Minus(wanted, port.Tagged)...)
		next.changeTagged(id, trace.OpRemove, Minus(port.Tagged, wanted)...)
	}
	if state.Untagged != nil {
		next.setUntagged(id, append(next.resolveSet(*state.Untagged, now), 0)[0])
	}
	return next
}

// resolveSet gives the IDs of a set, and makes its new VLANs known in s.
func (s *State) resolveSet(set trace.VLANSet, now *State) []int {
	ids := slices.Clone(set.IDs)
	for _, vid := range set.NewVIDs {
		id := now.newVLAN(vid)
		if _, known := s.knownVLAN(id); !known {
			vlan, _ := now.VLAN(id)
			s.createVLAN(trace.VLAN{ID: id, VID: vid, Name: vlan.Name})
		}
		ids = append(ids, id)
	}
	return Set(ids)
}

// unmadeID stands for a VLAN with this VID that should exist and does not.
func unmadeID(vid int) int { return -1<<30 - vid }

// newVLAN is the ID of the existing VLAN that was created with this VID.
func (s *State) newVLAN(vid int) int {
	ids := s.findVLANs(func(v trace.VLAN) bool { return v.VID == vid && s.Created(Object{VLANs, v.ID}) })
	return append(ids, unmadeID(vid))[0]
}

func (s *State) vlanEnding(end trace.VLANEnd, now *State) Ending {
	id := end.ID
	if id == 0 {
		id = now.newVLAN(end.VID)
	}
	ending := Ending{Object: Object{VLANs, id}}
	for _, state := range end.States {
		next := s.Clone()
		_, existed := s.VLAN(id)
		actual, exists := now.VLAN(id)
		group, _ := s.inventory.Group(actual.Group)
		fits := (state.Name == "" || actual.Name == state.Name) && (state.Site == 0 || cmp.Or(actual.Site, group.Site) == state.Site) &&
			(state.Group == 0 || actual.Group == state.Group)
		switch {
		case state.Absent && existed:
			next.deleteVLAN(id)
		case state.Absent || existed:
		case exists && fits:
			next.copyVLAN(now, id)
		default:
			next.createVLAN(trace.VLAN{ID: id, VID: end.VID, Name: state.Name, Site: state.Site, Group: state.Group})
		}
		ending.Allowed = append(ending.Allowed, next)
	}
	return ending
}

// Met reports whether the object is in one of the allowed states.
func (e Ending) Met(now *State) bool {
	return slices.ContainsFunc(e.Allowed, func(allowed *State) bool { return len(On(e.Object, Diff(allowed, now))) == 0 })
}

// On returns the deltas that change one object.
func On(o Object, deltas []trace.Delta) []trace.Delta {
	return filter(deltas, func(d trace.Delta) bool { return ObjectOf(d) == o })
}

// Excluded returns what now differs from s in, and from every allowed ending too.
// An object that no ending lists must be as in s, but that a port may lose a VLAN
// whose deletion is allowed.
func (s *State) Excluded(endings []Ending, now *State) []trace.Delta {
	excluded := Diff(s, now)
	for _, ending := range endings {
		for _, allowed := range ending.Allowed {
			excluded = Without(excluded, filter(Diff(s, allowed), func(d trace.Delta) bool {
				listed := slices.ContainsFunc(endings, func(e Ending) bool { return e.Object == ObjectOf(d) })
				return ObjectOf(d) == ending.Object || ending.Object.Kind == VLANs && !listed
			}))
		}
	}
	return excluded
}
