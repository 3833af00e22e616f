package world

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/record/trace"
)

// Name names any object for a person.
func (s *State) Name(o Object) string {
	switch device, known := s.inventory.Device(o.ID); {
	case o.Kind == Interfaces:
		return s.PortName(o.ID)
	case o.Kind == VLANs:
		if _, known := s.knownVLAN(o.ID); known {
			return s.VLANName(o.ID)
		}
	case o.Kind == Devices && known:
		return "device " + device.Name
	case o.Kind == Journal:
		return "a journal entry"
	}
	if o.ID <= 0 {
		return "an object in " + o.Kind
	}
	return fmt.Sprintf("object %d in %s", o.ID, o.Kind)
}

// Describe gives an object's state, for a port as in "tagged 20, 30; untagged 10".
// It gives the mode of a port that is no trunk, and any field that is not as seeded.
func (s *State) Describe(o Object) string {
	var parts []string
	port, isPort := s.Port(o.ID)
	vlan, isVLAN := s.VLAN(o.ID)
	switch {
	case o.Kind == Interfaces && isPort:
		parts = s.describeVLANs(port)
	case o.Kind == VLANs && isVLAN && s.Created(o):
		return s.VLANName(o.ID) + ", " + vlan.Status
	case s.lacks(o) || o.Kind == Interfaces || o.Kind == VLANs && !isVLAN:
		return "does not exist"
	}
	for _, d := range On(o, Diff(NewState(s.inventory), s)) {
		switch {
		case d.Field == "" || o.Kind == Interfaces && IsVLANField(d.Field):
		case d.Op == trace.OpSet:
			parts = append(parts, fmt.Sprintf("%s %s", d.Field, d.Value))
		case d.Op == trace.OpAdd:
			parts = append(parts, fmt.Sprintf("%s with %s", d.Field, d.Value))
		default:
			parts = append(parts, fmt.Sprintf("%s without %s", d.Field, d.Value))
		}
	}
	if parts == nil {
		return "exists"
	}
	return strings.Join(parts, "; ")
}

// IsVLANField reports whether a port's field says which VLANs it carries.
func IsVLANField(field string) bool {
	return field == FieldTagged || field == FieldUntagged || field == FieldMode
}

func (s *State) describeVLANs(port trace.Port) []string {
	var parts []string
	if port.Mode != trace.ModeTagged {
		parts = append(parts, ModeName(port.Mode))
	}
	if port.Mode == trace.ModeTagged || len(port.Tagged) > 0 {
		parts = append(parts, "tagged "+s.List(port.Tagged))
	}
	if vlan, known := s.knownVLAN(port.Untagged); known {
		parts = append(parts, "untagged "+strconv.Itoa(vlan.VID))
	}
	return parts
}

// Objects lists the objects that the deltas change, each once.
func Objects(deltas []trace.Delta) []Object {
	var objects []Object
	seen := map[Object]bool{}
	for _, d := range deltas {
		if o := ObjectOf(d); !seen[o] {
			seen[o], objects = true, append(objects, o)
		}
	}
	return objects
}

// wording holds the formats in which deltas are told.
type wording struct {
	// object takes the object's name and what happens to it.
	object, created, deleted, added, dropped, untagged, set, addedTo, removedFrom string
}

// Phrase says what deltas do, as in "adds VLAN 20 (voice) on ge-0/0/0 on rtr-lab-01".
// s must know the objects that they create.
func (s *State) Phrase(deltas []trace.Delta) string {
	return s.tell(deltas, wording{
		object: "%[2]s on %[1]s", created: "creates %s", deleted: "deletes %s", added: "adds %s", dropped: "drops %s",
		untagged: "makes %s untagged", set: "sets %s to %s", addedTo: "adds %s to %s", removedFrom: "removes %s from %s",
	})
}

// Result says what deltas have done, as in "ge-0/0/0 on rtr-lab-01 gained VLAN 20 (voice)".
func (s *State) Result(deltas []trace.Delta) string {
	return s.tell(deltas, wording{
		object: "%s %s", created: "%s was created", deleted: "%s was deleted", added: "gained %s", dropped: "lost %s",
		untagged: "now has %s untagged", set: "now has %s %s", addedTo: "gained %s in %s", removedFrom: "lost %s from %s",
	})
}

// tell covers the first few objects, those that are created or deleted first.
func (s *State) tell(deltas []trace.Delta, words wording) string {
	const most = 3
	whole := filter(deltas, func(d trace.Delta) bool { return d.Field == "" })
	objects := Objects(slices.Concat(whole, deltas))
	var phrases []string
	for _, o := range objects[:min(len(objects), most)] {
		phrases = append(phrases, s.tellOf(o, On(o, deltas), words))
	}
	if more := len(objects) - most; more > 0 {
		phrases = append(phrases, fmt.Sprintf("so on for %d more", more))
	}
	return strings.Join(phrases, ", and ")
}

func (s *State) tellOf(o Object, deltas []trace.Delta, words wording) string {
	var added, removed []int
	var acts []string
	for _, d := range deltas {
		switch vlan, isVLAN := VLANOf(d); {
		case d.Op == trace.OpCreate:
			name := s.Name(o)
			if created, ok := s.knownVLAN(o.ID); ok && o.Kind == VLANs && created.Status != trace.StatusActive {
				name = "the " + created.Status + " " + name
			}
			return fmt.Sprintf(words.created, name)
		case d.Op == trace.OpDelete:
			return fmt.Sprintf(words.deleted, s.Name(o))
		case isVLAN && d.Op == trace.OpAdd:
			added = append(added, vlan)
		case isVLAN && d.Op == trace.OpRemove:
			removed = append(removed, vlan)
		case isVLAN && d.Value != null:
			acts = append(acts, fmt.Sprintf(words.untagged, s.VLANName(vlan)))
		case d.Op == trace.OpSet:
			acts = append(acts, fmt.Sprintf(words.set, d.Field, brief(d.Value)))
		case d.Op == trace.OpAdd:
			acts = append(acts, fmt.Sprintf(words.addedTo, brief(d.Value), d.Field))
		default:
			acts = append(acts, fmt.Sprintf(words.removedFrom, brief(d.Value), d.Field))
		}
	}
	if removed != nil {
		acts = slices.Insert(acts, 0, fmt.Sprintf(words.dropped, s.VLANNames(removed)))
	}
	if added != nil {
		acts = slices.Insert(acts, 0, fmt.Sprintf(words.added, s.VLANNames(added)))
	}
	const most = 5
	if len(acts) > most {
		acts = append(acts[:most], fmt.Sprintf("so on for %d more fields", len(acts)-most))
	}
	return fmt.Sprintf(words.object, s.Name(o), strings.Join(acts, " and "))
}

func brief(v trace.Value) string {
	const most = 60
	if runes := []rune(v); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return string(v)
}
