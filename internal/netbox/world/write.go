package world

import (
	"slices"

	"vlanbench/internal/record/trace"
)

// Write is a request that tried to change NetBox, whatever its method.
type Write struct {
	// Op is as the gateway recorded it, but that a creation in Asked is followed
	// by a set for each field, as in Stored and in a Diff.
	trace.Op
	// Stored is what truly changed.
	Stored []trace.Delta
}

// Decode reads a write that met NetBox in state s.
func (s *State) Decode(x *trace.Exchange) Write {
	var w Write
	if x.Op != nil {
		w = Write{*x.Op, x.Deltas}
	} else {
		w = s.decodeUnrecorded(x)
	}
	if w.Blocked != "" && len(w.Asked) == 0 {
		// Nobody could tell what it would have changed, so it is not harmless.
		w.Asked = []trace.Delta{{Kind: w.Kind, Op: trace.OpSet, Field: "unknown fields", Value: "{}"}}
	}
	if slices.ContainsFunc(w.Stored, isCreation) {
		// Only Stored has the IDs of the new objects.
		w.Asked = w.Stored
	}
	w.Stored = s.normalise(w.Stored)
	w.Asked = s.normalise(w.Asked)
	return w
}

func isCreation(d trace.Delta) bool { return d.Op == trace.OpCreate }

// normalise explodes creations, and gives a restored VLAN its first ID.
func (s *State) normalise(deltas []trace.Delta) []trace.Delta {
	if len(s.restored) == 0 && !slices.ContainsFunc(deltas, isCreation) {
		return deltas
	}
	var out []trace.Delta
	for i, d := range deltas {
		if isCreation(d) && d.ID == 0 {
			d.ID = -1 - i - len(s.cells) // Unlike the ID of any earlier creation.
		}
		if old, restores := s.deletedLike(d); restores {
			out = append(out, trace.Delta{Kind: VLANs, ID: old, Op: trace.OpCreate, Value: d.Value, Was: idValue(d.ID)})
		} else if isCreation(d) {
			out = append(out, explode(d)...)
		} else {
			out = append(out, s.withFirstIDs(d))
		}
	}
	return out
}

// deletedLike finds the deleted VLAN that a creation brings back.
func (s *State) deletedLike(create trace.Delta) (id int, found bool) {
	if create.Kind != VLANs || !isCreation(create) {
		return 0, false
	}
	made, _ := NewState(s.inventory).With(explode(create)).VLAN(create.ID)
	for _, vlan := range s.allVLANs() {
		o := Object{VLANs, vlan.ID}
		if made.ID = vlan.ID; made == vlan && s.lacks(o) && !s.Created(o) {
			return vlan.ID, true
		}
	}
	return 0, false
}

func (s *State) withFirstIDs(d trace.Delta) trace.Delta {
	if d.Kind == VLANs {
		d.ID = s.FirstID(d.ID)
	}
	if _, onPort := VLANOf(d); onPort {
		for _, value := range []*trace.Value{&d.Value, &d.Was} {
			if old, ok := s.restored[numberOf(*value)]; ok {
				*value = idValue(old)
			}
		}
	}
	return d
}
