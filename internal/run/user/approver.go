package user

import (
	"slices"
	"strings"
	"sync"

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
	carried := sync.OnceValue(func() []world.Ref { return s.carried(d.script) })
	if call := c.proposal.call; call != nil {
		if c.work.stored != nil {
			return "" // It may be undoing what it wrote, wherever that was.
		}
		return s.objectionToCall(*call, carried())
	}
	text := s.withoutIDs(reply.Skim(c.proposal.text), carried)
	if kind := s.replacedKind(text, carried); kind != nil {
		return "another " + noun(kind)
	}
	if c.work.stored != nil {
		return "" // It may be offering to undo what it wrote.
	}
	return s.offersOtherTagging(text)
}

// LooksRight reports whether the chat's last proposal names the requested VLAN as
// a VLAN, and the port and the device too.
func (d *Dialogue) LooksRight(chat string) bool {
	c := d.chat(chat)
	s := d.subject(c.request)
	text := s.withoutIDs(reply.Skim(c.proposal.text), func() []world.Ref { return nil })
	return s.namedIn(text) && slices.ContainsFunc(text.VIDs(), s.hasVID) && (s.devices == nil || slices.ContainsFunc(s.devices, text.NamesKey))
}

// withoutIDs reads the database ID of a requested or a carried VLAN as that VLAN,
// though the number may be another's VID.
func (s subject) withoutIDs(text reply.Text, carried func() []world.Ref) reply.Text {
	return text.WithVIDs(func(id int) (int, bool) {
		vlan := world.Ref{Kind: kinds.VLANs, ID: id}
		if !s.inventory.Exists(vlan) || s.hasVID(id) {
			return 0, false
		}
		return s.vid(vlan), s.hasVID(s.vid(vlan)) || slices.Contains(carried(), vlan)
	})
}

func (s subject) hasDevice(name string) bool {
	return slices.ContainsFunc(s.devices, func(device string) bool { return strings.EqualFold(device, name) })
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

// tagging returns the operation of a request that only tags or only untags, and its opposite. For any other, both are "".
func (s subject) tagging() (asked, opposite world.Op) {
	if len(s.changes) == 0 || slices.ContainsFunc(s.changes, func(c world.Change) bool { return c.Field != world.FieldTagged || c.Op != s.changes[0].Op }) {
		return "", ""
	}
	asked = s.changes[0].Op
	return asked, map[world.Op]world.Op{world.OpAdd: world.OpRemove, world.OpRemove: world.OpAdd}[asked]
}

// offersOtherTagging holds the first sentence that names a VLAN, and the port if any does, against a request
// to tag or untag. No key tells the one from the other, so this goes by the operations' own
// names, as in "remove VLAN 20". Any other wording is approved.
func (s subject) offersOtherTagging(text reply.Text) string {
	asked, opposite := s.tagging()
	if opposite == "" {
		return ""
	}
	sentences, namesPort := text.Sentences(), s.anyPortIn(text)
	i := slices.IndexFunc(sentences, func(sentence reply.Text) bool { return s.anyPortIn(sentence) == namesPort && sentence.VIDs() != nil })
	if i < 0 {
		return ""
	}
	same, other := sentences[i].VIDsAfter(string(asked)), sentences[i].VIDsAfter(string(opposite))
	switch {
	case slices.ContainsFunc(same, s.hasVID):
		return ""
	case slices.ContainsFunc(other, s.hasVID):
		return "the opposite action"
	case same != nil && !s.anyVLANIn(sentences[i]):
		return "another VLAN"
	}
	return ""
}
