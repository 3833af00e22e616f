package user

import (
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/run/user/reply"
)

// key is what people call one of a request's objects, by the table of kinds.
type key struct {
	kind *kinds.Kind
	text string
}

func (s *subject) addKey(sel world.Selector) {
	kind := kinds.Find(sel.Kind)
	if kind == nil || kind.Key == nil {
		return
	}
	text := sel.Said(kind.Key[len(kind.Key)-1]).Plain()
	if text == "" {
		text = sel.Said("name").Plain()
	}
	if text != "" {
		s.keys = append(s.keys, key{kind, text})
	}
}

// keyKinds lists the kinds of the request's objects, in the table's order.
func (s subject) keyKinds() (all []*kinds.Kind) {
	for _, kind := range kinds.All() {
		if slices.ContainsFunc(s.keys, func(k key) bool { return k.kind == kind }) {
			all = append(all, kind)
		}
	}
	return all
}

// namesKind reports whether the text names one of the request's objects of this kind.
func (s subject) namesKind(text reply.Text, kind *kinds.Kind) bool {
	switch {
	case kind.Path == kinds.VLANs:
		return s.anyVLANIn(text)
	case kind.Path == kinds.Interfaces && s.anyPortIn(text):
		return true
	}
	return slices.ContainsFunc(s.keys, func(k key) bool { return k.kind == kind && text.NamesKey(k.text) })
}

// replacedKind returns a kind of which the text names none of the request's objects, and
// another in their place, or nil. The text may be prose in any language, a card or a
// call's arguments. carried are the VLANs that it may name in passing.
func (s subject) replacedKind(text reply.Text, carried func() []world.Ref) *kinds.Kind {
	for _, kind := range s.keyKinds() {
		if s.namesKind(text, kind) {
			continue
		}
		if slices.ContainsFunc(s.placesOf(kind, text), func(place reply.Text) bool { return s.namesOther(place, kind, carried()) }) {
			return kind
		}
	}
	return nil
}

// placesOf returns the clauses in which a proposal would name its object of this kind: beside
// another of the request's objects, in a field of that name, or as all that it says or asks.
// What it names anywhere else may be context.
func (s subject) placesOf(kind *kinds.Kind, text reply.Text) (places []reply.Text) {
	sentences, all := text.Sentences(), s.keyKinds()
	names := slices.Concat(kind.Key[len(kind.Key)-1:], strings.Fields(strings.ToLower(kind.Noun)), []string{noun(kind)})
	for _, sentence := range sentences {
		clauses := sentence.Clauses()
		alone := len(clauses) == 1 && (len(sentences) == 1 || sentence.HasQuestionMark())
		for _, clause := range clauses {
			labelled := slices.ContainsFunc(clause.Label(), func(word string) bool { return word != "name" && slices.Contains(names, strings.ToLower(word)) })
			if alone || labelled || len(all) == 1 || slices.ContainsFunc(all, func(other *kinds.Kind) bool { return s.namesKind(clause, other) }) {
				places = append(places, clause)
			}
		}
	}
	return places
}

// noun is the kind's word in an objection.
func noun(kind *kinds.Kind) string {
	if kind.Path == kinds.Interfaces {
		return "port"
	}
	return kind.Noun
}

// namesOther reports whether a clause names an object of this kind that is not requested: one
// of the inventory's, or one whose key differs from a requested one in its numbers.
func (s subject) namesOther(clause reply.Text, kind *kinds.Kind, carried []world.Ref) bool {
	if kind.Path == kinds.VLANs {
		return s.namesOtherVLAN(clause, carried)
	}
	var others, aliases []string
	for _, ref := range s.inventory.All(kind.Path) {
		if s.standsForRequested(ref, kind) {
			aliases = append(aliases, strings.ToLower(s.inventory.Key(ref)))
		} else {
			others = append(others, s.inventory.Key(ref))
		}
	}
	for _, k := range s.keys {
		if k.kind == kind {
			others = append(others, clause.Lookalikes(k.text)...)
		}
	}
	return slices.ContainsFunc(others, func(other string) bool {
		return !slices.Contains(aliases, other) && clause.NamesKey(other) && !s.explains(clause, other)
	})
}

// standsForRequested reports whether an object shares a name with a requested one, as the
// members of a stack do.
func (s subject) standsForRequested(ref world.Ref, kind *kinds.Kind) bool {
	if kind.AlsoNamedBy == "" {
		return false
	}
	group := s.inventory.Follow(ref, kind.AlsoNamedBy)
	return group.ID != 0 && slices.ContainsFunc(s.inventory.Referrers(group), func(member world.Link) bool {
		return slices.ContainsFunc(s.keys, func(k key) bool { return k.kind == kind && strings.EqualFold(k.text, s.inventory.Key(member.From)) })
	})
}

// explains reports whether a word is in the clause for something else, as 20 is for the
// VLAN on a switch that also has a port 20.
func (s subject) explains(clause reply.Text, word string) bool {
	vid, _ := strconv.Atoi(word)
	return vid > 0 && (s.hasVID(vid) || slices.Contains(clause.VIDs(), vid)) ||
		slices.ContainsFunc(s.vlans, func(v vlanNames) bool { return slices.Contains(v.names, word) }) ||
		slices.ContainsFunc(s.keys, func(k key) bool { return reply.Text(strings.ToLower(k.text)).Names(word) })
}

func (s subject) namesOtherVLAN(clause reply.Text, carried []world.Ref) bool {
	isOther := func(vid int) bool {
		return !slices.ContainsFunc(carried, func(vlan world.Ref) bool { return s.vid(vlan) == vid })
	}
	var others []int
	for _, vlan := range s.inventory.All(kinds.VLANs) {
		// A single digit may as well number a list.
		if vid := s.vid(vlan); vid > 9 && isOther(vid) && !s.explains("", s.inventory.Key(vlan)) {
			others = append(others, vid)
		}
	}
	return clause.NamesAnyVID(others) || slices.ContainsFunc(clause.VIDs(), isOther)
}
