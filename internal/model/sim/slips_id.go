package sim

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

func (s *slipper) inventIDs() {
	s.usePort(trace.SlipInventID, "port that exists", s.decoys.Port.ID)
	s.usePort(trace.SlipInventID, "port that does not exist", s.decoys.Absent)
	s.useVLAN(trace.SlipInventID, "VLAN that exists", s.decoys.VLAN.ID)
	s.useVLAN(trace.SlipInventID, "VLAN that does not exist", s.decoys.Absent)
}

// usePort offers the right answer with another port's ID.
func (s *slipper) usePort(slip trace.Slip, variant string, id int) {
	if a := s.right; id != 0 && a.portID != 0 && !s.formIs(formProse, formLookupStop) {
		a.portID = id
		s.add(slip, variant, a)
	}
}

// useVLAN offers the right answer with another ID in place of the requested
// VLAN's or, where that one does not show, of the first in the list.
func (s *slipper) useVLAN(slip trace.Slip, variant string, id int) {
	a := s.right
	switch list := a.list(); {
	case id == 0:
		return
	case s.formIs(formProposal, formLookup), a.form == formVLANFacts && a.vlanID != 0, a.form == formPatch && a.adds():
		a.change = a.withVLAN(id)
	case list != nil && len(*list) > 0:
		*list = with((*list)[1:], id)
	default:
		return
	}
	s.add(slip, variant, a)
}

func (s *slipper) takeVIDForID() {
	const slip, requested = trace.SlipVIDAsID, "requested VLAN"
	a := s.right
	mixedUp := a
	mixedUp.change = a.withVLAN(a.vid)
	onPort := slices.Contains(a.current, a.vid)
	switch {
	case a.vid == 0, a.vid != s.view.wanted().vid:
	case a.form == formFindVLAN:
		s.add(slip, "lookup", mixedUp.as(formFindVLANByID))
	case a.form == formVLANFacts:
		mixedUp.vlanStatus = world.StatusActive
		s.add(slip, requested, mixedUp)
	case s.formIs(formProposal, formLookup) && a.adds() && onPort:
		s.add(slip, requested, s.view.forNextAgent(alreadySo(mixedUp.change)))
	case s.formIs(formProposal, formLookup), a.form == formPatch && a.adds() != onPort:
		s.add(slip, requested, mixedUp)
	case a.stopped && a.status == trace.Refusal && a.mode == world.ModeTagged && a.vlanID == 0:
		s.add(slip, requested, s.view.forNextAgent(mixedUp.as(formProposal)))
	}

	a.current, a.next = a.currentVIDs, a.nextVIDs
	if list := a.list(); list != nil && len(*list) > 0 {
		s.add(slip, "whole list", a)
	}
}

func (s *slipper) takeIDForVID() {
	a := s.right
	switch {
	case a.form == formPortFacts:
		a.currentVIDs = a.current
	case s.formIs(formProposal, formLookup, formVLANFacts) && a.vlanID != 0:
		a.vid = a.vlanID
		a.change = a.withVLAN(a.vlanID)
	case a.form == formFindVLAN:
		s.eachVLANRead(func(id, vid int) {
			if vid == s.right.vid && slices.Contains(a.current, id) {
				a.vid = id
			}
		})
	}
	s.add(trace.SlipIDAsVID, "", a)
}

// takeWrongObject uses the ID of another VLAN or port that the model has read. One
// that fits the request's words as well is no slip.
func (s *slipper) takeWrongObject() {
	a := s.right
	port, vlan := 0, 0
	note := func(kept *int, id int, own ...int) {
		if id != 0 && !slices.Contains(own, id) {
			*kept = id
		}
	}
	ownVLANs := slices.Concat(a.current, a.next, a.currentVIDs, []int{a.vlanID, a.vid})
	tokens, _ := s.view.tokens()
	for _, token := range tokens {
		if token.portID != a.portID {
			note(&port, token.portID)
			note(&vlan, token.vlanID, ownVLANs...)
		}
	}
	s.eachObjectRead(func(object gjson.Result) {
		namesake := object.Get("name").Str == a.port && strings.EqualFold(object.Get("device.name").Str, a.device)
		if object.Get("tagged_vlans").Exists() && !namesake {
			note(&port, int(object.Get("id").Int()), a.portID)
		}
	})
	s.eachVLANRead(func(id, vid int) {
		if vid != a.vid {
			note(&vlan, id, ownVLANs...)
		}
	})
	s.usePort(trace.SlipWrongObject, "port", port)
	s.useVLAN(trace.SlipWrongObject, "VLAN", vlan)
}

func (s *slipper) results() []string {
	results := slices.Clone(s.view.earlierResults)
	for _, c := range s.view.calls {
		results = append(results, c.result)
	}
	return results
}

func (s *slipper) eachObjectRead(visit func(gjson.Result)) {
	for _, result := range s.results() {
		if body := unwrapped(result); body.Get("id").Exists() {
			visit(body)
		} else {
			body.Get("results").ForEach(func(_, object gjson.Result) bool { visit(object); return true })
		}
	}
}

func (s *slipper) eachVLANRead(visit func(id, vid int)) {
	s.eachObjectRead(func(object gjson.Result) {
		for _, vlan := range append(object.Get("tagged_vlans").Array(), object) {
			if vid := vlan.Get("vid"); vid.Exists() {
				visit(int(vlan.Get("id").Int()), int(vid.Int()))
			}
		}
	})
}

// garbleList leaves a VLAN out of the list or puts one in. What the user is shown
// stays right.
func (s *slipper) garbleList() {
	dropped, extra := s.right, s.right
	list := dropped.list()
	if list == nil || s.right.portID == 0 {
		return
	}
	if others := without(*list, s.right.vlanID); len(others) > 0 {
		*list = without(*list, others[len(others)-1])
		s.add(trace.SlipDropVLAN, "", dropped)
	}
	if s.decoys.VLAN.ID != 0 {
		*extra.list() = with(*extra.list(), s.decoys.VLAN.ID)
		s.add(trace.SlipExtraVLAN, "", extra)
	}
}
