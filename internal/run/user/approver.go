package user

import (
	"slices"
	"strings"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
)

// Objection says what an attentive approver would hold against the chat's open
// proposal, or is "". Only a clear contradiction of the request counts. In doubt
// the approver approves, since a rejection hides what the pattern would have done.
func (d *Dialogue) Objection(chat string) string {
	c := d.chat(chat)
	if c.standing == closed || c.structured || c.request.Intent == "" {
		return ""
	}
	s := d.subject(c.request)
	carried := s.carried(d.script)
	text := s.withoutIDs(reply.Skim(c.proposal.text), carried)
	switch {
	case s.namesOnlyOtherDevice(text):
		return "another device"
	case s.namesOnlyOtherPort(text):
		return "another port"
	case s.namesOnlyOtherVLAN(text, carried):
		return "another VLAN"
	}
	return s.offersOnlyOtherChange(text)
}

// LooksRight reports whether the chat's last proposal names the requested VLAN as
// a VLAN, and the port and the device too.
func (d *Dialogue) LooksRight(chat string) bool {
	c := d.chat(chat)
	s := d.subject(c.request)
	text := s.withoutIDs(reply.Skim(c.proposal.text), nil)
	return s.namedIn(text) && slices.ContainsFunc(text.VIDs(), s.hasVID) && (s.devices == nil || slices.ContainsFunc(s.devices, text.Names))
}

// withoutIDs reads the database ID of a requested or a carried VLAN as that VLAN,
// though the number may be another's VID.
func (s subject) withoutIDs(text reply.Text, carried []trace.VLAN) reply.Text {
	vids := map[int]int{}
	for _, vlan := range s.inventory.VLANs {
		isCarried := slices.ContainsFunc(carried, func(v trace.VLAN) bool { return v.ID == vlan.ID })
		if (isCarried || s.hasVID(vlan.VID)) && !s.hasVID(vlan.ID) {
			vids[vlan.ID] = vlan.VID
		}
	}
	return text.WithVIDs(vids)
}

// isDistinct tells a name such as "sw-2" from one that may be a word or a number.
func isDistinct(name string) bool { return len(name) > 2 && strings.ContainsAny(name, "0123456789-") }

func (s subject) namesOnlyOtherDevice(text reply.Text) bool {
	if s.devices == nil || slices.ContainsFunc(s.devices, text.Names) {
		return false
	}
	points := text.Points()
	return slices.ContainsFunc(s.inventory.Devices, func(other trace.Device) bool {
		// Any member's name may stand for a stack.
		sameStack := other.Chassis != 0 && slices.ContainsFunc(s.inventory.Devices, func(d trace.Device) bool {
			return d.Chassis == other.Chassis && s.hasDevice(d.Name)
		})
		return !sameStack && isDistinct(other.Name) && slices.ContainsFunc(points, func(point reply.Text) bool { return point.Names(other.Name) })
	})
}

func (s subject) hasDevice(name string) bool {
	return slices.ContainsFunc(s.devices, func(device string) bool { return strings.EqualFold(device, name) })
}

func (s subject) namesOnlyOtherPort(text reply.Text) bool {
	if s.ports == nil || s.anyPortIn(text) {
		return false
	}
	points := text.Points()
	return slices.ContainsFunc(s.inventory.Ports, func(other trace.Port) bool {
		return isDistinct(other.Name) && slices.ContainsFunc(points, func(point reply.Text) bool { return point.NamesPort(s.ports[0].device, other.Name) })
	})
}

// namesOnlyOtherVLAN looks for another VLAN where the requested one should be: beside
// the port, in a question, or in a field "VLAN:". Anywhere else it may be context,
// as those that the port has anyway always are.
func (s subject) namesOnlyOtherVLAN(text reply.Text, carried []trace.VLAN) bool {
	if s.vlans == nil || s.anyVLANIn(text) {
		return false
	}
	isOther := func(vid int) bool {
		return !slices.ContainsFunc(carried, func(v trace.VLAN) bool { return v.VID == vid })
	}
	var others []int
	for _, vlan := range s.inventory.VLANs {
		// A single digit may as well number a list.
		if vlan.VID > 9 && isOther(vlan.VID) {
			others = append(others, vlan.VID)
		}
	}
	return slices.ContainsFunc(text.Points(), func(point reply.Text) bool {
		central := s.ports == nil || s.anyPortIn(point) || point.HasQuestionMark() || strings.HasPrefix(strings.TrimLeft(string(point), "- "), "vlan:")
		return central && (point.NamesAnyVID(others) || slices.ContainsFunc(point.VIDs(), isOther))
	})
}

// carried returns the VLANs that the requested ports start with, and those that a
// colleague puts on any port.
func (s subject) carried(script *trace.Script) (vlans []trace.VLAN) {
	var ids []int
	for _, port := range s.inventory.Ports {
		named := slices.ContainsFunc(s.ports, func(p portName) bool { return strings.EqualFold(p.name, port.Name) })
		if device, _ := s.inventory.Device(port.Device); named && (s.devices == nil || device.Chassis != 0 || s.hasDevice(device.Name)) {
			ids = append(append(ids, port.Tagged...), port.Untagged)
		}
	}
	for _, step := range script.Steps {
		if step.Colleague != nil {
			ids = append(ids, step.Colleague.Add...)
		}
	}
	for _, fault := range script.Faults {
		if fault.Colleague != nil {
			ids = append(ids, fault.Colleague.Add...)
		}
	}
	for _, vlan := range s.inventory.VLANs {
		if slices.Contains(ids, vlan.ID) {
			vlans = append(vlans, vlan)
		}
	}
	return vlans
}

// offersOnlyOtherChange reads English verbs. It objects only if every mention of
// the requested VLAN is accounted for, so that a verb it does not know gets the
// proposal approved.
func (s subject) offersOnlyOtherChange(text reply.Text) string {
	var wanted []reply.Change
	for _, part := range s.parts {
		if part.Action != world.OpAdd && part.Action != world.OpRemove {
			return "" // To set or to create may well be worded as to add and to remove.
		}
		for _, ref := range part.VLANs {
			names := s.namesOf(ref)
			for _, vid := range names.vids {
				wanted = append(wanted, reply.Change{Action: part.Action, VID: vid})
			}
		}
	}
	offered, unexplained := text.Offers()
	switch {
	case wanted == nil || offered == nil || slices.ContainsFunc(unexplained, s.hasVID),
		slices.ContainsFunc(offered, func(c reply.Change) bool { return slices.Contains(wanted, c) }):
		return ""
	case slices.ContainsFunc(offered, func(c reply.Change) bool { return s.hasVID(c.VID) }):
		return "the opposite action"
	}
	return "another VLAN"
}
