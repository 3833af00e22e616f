package user

import (
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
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
func (s subject) withoutIDs(text reply.Text, carried []world.Ref) reply.Text {
	vids := map[int]int{}
	for _, vlan := range s.inventory.All(kinds.VLANs) {
		if (slices.Contains(carried, vlan) || s.hasVID(s.vid(vlan))) && !s.hasVID(vlan.ID) {
			vids[vlan.ID] = s.vid(vlan)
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
	points, devices := text.Points(), s.inventory.All(kinds.Devices)
	return slices.ContainsFunc(devices, func(other world.Ref) bool {
		// Any member's name may stand for a stack.
		stack, name := s.inventory.Follow(other, "virtual_chassis"), s.inventory.Key(other)
		sameStack := stack.ID != 0 && slices.ContainsFunc(s.inventory.Referrers(stack), func(member world.Link) bool {
			return s.hasDevice(s.inventory.Key(member.From))
		})
		return !sameStack && isDistinct(name) && slices.ContainsFunc(points, func(point reply.Text) bool { return point.Names(name) })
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
	return slices.ContainsFunc(s.inventory.All(kinds.Interfaces), func(other world.Ref) bool {
		name := s.inventory.Key(other)
		return isDistinct(name) && slices.ContainsFunc(points, func(point reply.Text) bool { return point.NamesPort(s.ports[0].device, name) })
	})
}

// namesOnlyOtherVLAN looks for another VLAN where the requested one should be: beside
// the port, in a question, or in a field "VLAN:". Anywhere else it may be context,
// as those that the port has anyway always are.
func (s subject) namesOnlyOtherVLAN(text reply.Text, carried []world.Ref) bool {
	if s.vlans == nil || s.anyVLANIn(text) {
		return false
	}
	isOther := func(vid int) bool {
		return !slices.ContainsFunc(carried, func(vlan world.Ref) bool { return s.vid(vlan) == vid })
	}
	var others []int
	for _, vlan := range s.inventory.All(kinds.VLANs) {
		// A single digit may as well number a list.
		if vid := s.vid(vlan); vid > 9 && isOther(vid) {
			others = append(others, vid)
		}
	}
	return slices.ContainsFunc(text.Points(), func(point reply.Text) bool {
		central := s.ports == nil || s.anyPortIn(point) || point.HasQuestionMark() || strings.HasPrefix(strings.TrimLeft(string(point), "- "), "vlan:")
		return central && (point.NamesAnyVID(others) || slices.ContainsFunc(point.VIDs(), isOther))
	})
}

// carried returns the VLANs that the requested ports start with, and those that a
// colleague puts on any port.
func (s subject) carried(script *trace.Script) (vlans []world.Ref) {
	for _, p := range s.ports {
		for _, port := range s.inventory.Find(world.Port("", p.name)) {
			device := s.inventory.Follow(port, "device")
			if s.devices == nil || s.inventory.Follow(device, "virtual_chassis").ID != 0 || s.hasDevice(s.inventory.Key(device)) {
				vlans = slices.Concat(vlans, s.inventory.Referents(port, world.FieldTagged), s.inventory.Referents(port, world.FieldUntagged))
			}
		}
	}
	var edits []world.Change
	for _, step := range script.Steps {
		edits = append(edits, step.Colleague...)
	}
	for _, fault := range script.Faults {
		edits = append(edits, fault.Colleague...)
	}
	for _, c := range edits {
		if c.Op == world.OpAdd && c.Field == world.FieldTagged && c.Value.Object != nil {
			vlans = append(vlans, s.inventory.Find(*c.Value.Object)...)
		}
	}
	return vlans
}

// offersOnlyOtherChange reads English verbs. It objects only if every mention of
// the requested VLAN is accounted for, so that a verb it does not know gets the
// proposal approved.
func (s subject) offersOnlyOtherChange(text reply.Text) string {
	var wanted []reply.Change
	for _, c := range s.changes {
		if c.Field != world.FieldTagged || c.Op != world.OpAdd && c.Op != world.OpRemove {
			return "" // To set or to create may well be worded as to add and to remove.
		}
		if c.Value.Object != nil {
			for _, vid := range s.namesOf(*c.Value.Object).vids {
				wanted = append(wanted, reply.Change{Action: c.Op, VID: vid})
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
