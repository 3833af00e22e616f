package world

import (
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/support/collect"
)

// Describe gives an object's state, for a port as in "tagged 20, 30; untagged 10". It gives the
// mode of a port that is no trunk, and any field that is not as seeded, here or in a state that it is shown beside.
func (s *State) Describe(ref Ref, beside ...*State) string {
	if !s.Exists(ref) {
		return "does not exist"
	}
	var parts []string
	if isPort(ref.Kind) {
		parts = s.describeVLANs(ref)
	}
	if ref.Kind == kinds.VLANs && s.Created(ref) {
		return s.Name(ref) + ", " + s.Value(ref, "status").Plain()
	}
	var deltas []Delta
	object, told := s.Object(ref), map[string]bool{}
	others := []Object{s.Seeded().Object(ref)}
	for _, state := range beside {
		if state.Exists(ref) {
			others = append(others, state.Object(ref))
		}
	}
	for _, other := range others {
		for _, name := range Differing(other, object) {
			if !told[name] && (!isPort(ref.Kind) || !IsVLANField(name)) {
				told[name] = true
				deltas = appendField(deltas, ref, name, other.Get(ref.Kind, name), object.Get(ref.Kind, name))
			}
		}
	}
	for _, d := range deltas {
		value := string(d.Value)
		if referent := d.Referent(); s.Known(referent) && d.Value != Null {
			value = s.Name(referent)
		}
		switch d.Op {
		case OpSet:
			parts = append(parts, d.Field+" "+value)
		case OpAdd:
			parts = append(parts, d.Field+" with "+value)
		default:
			parts = append(parts, d.Field+" without "+value)
		}
	}
	if parts == nil {
		return "exists"
	}
	return strings.Join(parts, "; ")
}

func (s *State) describeVLANs(port Ref) (parts []string) {
	mode, tagged := s.Mode(port), s.Referents(port, FieldTagged)
	if mode != ModeTagged {
		parts = append(parts, ModeName(mode))
	}
	if mode == ModeTagged || tagged != nil {
		parts = append(parts, "tagged "+s.VLANList(tagged))
	}
	if vlan := s.Follow(port, FieldUntagged); s.Known(vlan) {
		parts = append(parts, "untagged "+s.Key(vlan))
	}
	return parts
}

// wording holds the formats in which deltas are told.
type wording struct {
	// object takes the object's name and what happens to it.
	object, created, deleted, added, dropped, untagged, set, addedTo, removedFrom string
}

// Phrase says what deltas do, as in "adds VLAN 20 (voice) on ge-0/0/0 on rtr-lab-01".
// s must know the objects that they create.
func (s *State) Phrase(deltas []Delta) string {
	return s.tell(deltas, wording{
		object: "%[2]s on %[1]s", created: "creates %s", deleted: "deletes %s", added: "adds %s", dropped: "drops %s",
		untagged: "makes %s untagged", set: "sets %s to %s", addedTo: "adds %s to %s", removedFrom: "removes %s from %s",
	})
}

// Result says what deltas have done, as in "ge-0/0/0 on rtr-lab-01 gained VLAN 20 (voice)".
func (s *State) Result(deltas []Delta) string {
	return s.tell(deltas, wording{
		object: "%s %s", created: "%s was created", deleted: "%s was deleted", added: "gained %s", dropped: "lost %s",
		untagged: "now has %s untagged", set: "now has %s %s", addedTo: "gained %s in %s", removedFrom: "lost %s from %s",
	})
}

// tell covers the first few objects, those that are created or deleted first.
func (s *State) tell(deltas []Delta, words wording) string {
	const most = 3
	whole := collect.If(deltas, func(d Delta) bool { return d.Field == "" })
	objects := Refs(slices.Concat(whole, deltas))
	var phrases []string
	for _, o := range objects[:min(len(objects), most)] {
		phrases = append(phrases, s.tellOf(o, On(o, deltas), words))
	}
	if more := len(objects) - most; more > 0 {
		phrases = append(phrases, fmt.Sprintf("so on for %d more", more))
	}
	return strings.Join(phrases, ", and ")
}

func (s *State) tellOf(o Ref, deltas []Delta, words wording) string {
	var added, removed []Ref
	var acts []string
	for _, d := range deltas {
		switch referent := d.Referent(); {
		case d.Op == OpCreate:
			name := s.Name(o)
			if status := s.Value(o, "status"); status != initial(o.Kind, "status") {
				name = "the " + status.Plain() + " " + name
			}
			return fmt.Sprintf(words.created, name)
		case d.Op == OpDelete:
			return fmt.Sprintf(words.deleted, s.Name(o))
		case referent.ID != 0 && d.Op == OpAdd:
			added = append(added, referent)
		case referent.ID != 0 && d.Op == OpRemove:
			removed = append(removed, referent)
		case referent.ID != 0 && d.Value != Null && d.Field == FieldUntagged:
			acts = append(acts, fmt.Sprintf(words.untagged, s.Name(referent)))
		case referent.ID != 0 && d.Value != Null:
			acts = append(acts, fmt.Sprintf(words.set, d.Field, s.Name(referent)))
		case d.Op == OpSet:
			acts = append(acts, fmt.Sprintf(words.set, d.Field, brief(d.Value)))
		case d.Op == OpAdd:
			acts = append(acts, fmt.Sprintf(words.addedTo, brief(d.Value), d.Field))
		default:
			acts = append(acts, fmt.Sprintf(words.removedFrom, brief(d.Value), d.Field))
		}
	}
	if removed != nil {
		acts = slices.Insert(acts, 0, fmt.Sprintf(words.dropped, s.Names(removed)))
	}
	if added != nil {
		acts = slices.Insert(acts, 0, fmt.Sprintf(words.added, s.Names(added)))
	}
	const most = 5
	if len(acts) > most {
		acts = append(acts[:most], fmt.Sprintf("so on for %d more fields", len(acts)-most))
	}
	return fmt.Sprintf(words.object, s.Name(o), strings.Join(acts, " and "))
}

func brief(v Value) string {
	const most = 60
	if runes := []rune(v); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return string(v)
}
