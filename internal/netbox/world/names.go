package world

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/support/collect"
)

func pluralNoun(path kinds.Path) string {
	if path == kinds.Interfaces {
		return "ports"
	}
	return strings.ReplaceAll(kinds.Find(path).Plural, "_", " ")
}

// Key is the word by which people call an object: its name, VID or address, without its parent's.
func (s *State) Key(ref Ref) string {
	if kind := kinds.Find(ref.Kind); kind != nil {
		return s.Value(ref, kind.OwnKey()).Plain()
	}
	return ""
}

// Name names an object for a person, as in "VLAN 20 (voice)", "ge-0/0/0 on rtr-lab-01" or "device
// sw-1 at hq". It gives the scope only where another object has the same key.
func (s *State) Name(ref Ref) string {
	kind := kinds.Find(ref.Kind)
	switch {
	case kind != nil && kind.Key == nil:
		return "a " + kind.Noun
	case ref.ID <= 0 && (kind == nil || !s.Known(ref)):
		return "an object in " + string(ref.Kind)
	case kind == nil:
		return fmt.Sprintf("object %d in %s", ref.ID, ref.Kind)
	case !s.Known(ref):
		return fmt.Sprintf("%s ID %d", kind.Noun, ref.ID)
	case ref.Kind == kinds.VLANs:
		return "VLAN " + s.vlanLabel(ref)
	case !s.Created(ref):
		s = s.Seeded() // An agent may have renamed it.
	}
	if sides := kind.Sides; sides != nil && s.Key(ref) == "" {
		return "the " + kind.Noun + " from " + s.Names(s.Referents(ref, sides[0])) + " to " + s.Names(s.Referents(ref, sides[1]))
	}
	if parent := s.Follow(ref, kind.ParentKey()); s.Known(parent) {
		return s.Key(ref) + " on " + s.distinctKey(parent)
	}
	return kind.Noun + " " + s.distinctKey(ref)
}

// distinctKey is the Key, with the object's scope if the key alone fits several.
func (s *State) distinctKey(ref Ref) string {
	kind, name := kinds.Find(ref.Kind), s.Key(ref)
	if name == "" {
		return s.Display(ref)
	}
	key := condition{field: kind.OwnKey(), literal: AsSaid(ref.Kind, kind.OwnKey(), s.Value(ref, kind.OwnKey()))}
	twins := finder{State: s}.meeting(ref.Kind, []condition{key})
	if len(twins) < 2 {
		return name
	}
	for _, field := range kind.Scope {
		switch scope := s.Follow(ref, field); {
		case scope.Kind == kinds.Sites:
			name += " at " + s.Key(scope)
		case s.Known(scope):
			name += " in " + kinds.Find(scope.Kind).Noun + " " + s.Key(scope)
		}
	}
	return name
}

// Names names the first few of the objects, and counts the rest.
func (s *State) Names(refs []Ref) string {
	const most = 3
	var names []string
	for _, ref := range refs[:min(len(refs), most)] {
		names = append(names, s.Name(ref))
	}
	if len(refs) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(refs)-most)
	}
	return strings.Join(names, ", ")
}

// vlanLabel reads like "20 (voice)", or "20 (voice, site lab)" for a VLAN that is not global.
func (s *State) vlanLabel(vlan Ref) string {
	about := s.Value(vlan, "name").Plain()
	if group := s.Follow(vlan, "group"); s.Known(group) {
		about += ", group " + s.Key(group)
	} else if site := s.Follow(vlan, "site"); s.Known(site) {
		about += ", site " + s.Key(site)
	}
	if about == "" {
		return s.Key(vlan)
	}
	return s.Key(vlan) + " (" + about + ")"
}

// VIDs returns the sorted VIDs of those of the VLANs that are Known, and never nil.
func (s *State) VIDs(vlans []Ref) []int {
	vids := make([]int, 0, len(vlans))
	for _, vlan := range collect.If(vlans, s.Known) {
		vids = append(vids, s.Value(vlan, "vid").Int())
	}
	slices.Sort(vids)
	return vids
}

// VLANList writes VLANs as a switch would: "10, 20-25". One whose VID another has too comes last, with its name.
func (s *State) VLANList(vlans []Ref) string {
	var shared []Ref
	plain, sharesVID := make([]int, 0, len(vlans)), s.vidSharing()
	for _, vlan := range vlans {
		v, found := s.lookUp(vlan)
		if !found || v.foreign {
			continue
		}
		if vid := v.Get(vlan.Kind, "vid"); sharesVID(vlan, vid) {
			shared = append(shared, vlan)
		} else {
			plain = append(plain, vid.Int())
		}
	}
	slices.Sort(plain)
	parts := ranges(slices.Compact(plain))
	for _, vlan := range s.inOrder(shared) {
		parts = append(parts, s.vlanLabel(vlan))
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}

// vidSharing returns a test of whether another VLAN that is Known has a VLAN's VID.
func (s *State) vidSharing() func(vlan Ref, vid Value) bool {
	seeded, changed := s.seed.index(column{kinds.VLANs, "vid"}), map[Value][]Ref{}
	for ref := range s.changed.all {
		if ref.Kind == kinds.VLANs {
			vid := s.Value(ref, "vid")
			changed[vid] = append(changed[vid], ref)
		}
	}
	return func(vlan Ref, vid Value) bool {
		isTwin := func(other Ref) bool { return other != vlan && s.Value(other, "vid") == vid }
		return slices.ContainsFunc(changed[vid], isTwin) || slices.ContainsFunc(seeded[strings.ToLower(string(vid))], isTwin)
	}
}

func ranges(sorted []int) (parts []string) {
	for len(sorted) > 0 {
		n := 1
		for n < len(sorted) && sorted[n] == sorted[0]+n {
			n++
		}
		if n < 3 {
			n, parts = 1, append(parts, strconv.Itoa(sorted[0]))
		} else {
			parts = append(parts, fmt.Sprintf("%d-%d", sorted[0], sorted[n-1]))
		}
		sorted = sorted[n:]
	}
	return parts
}
