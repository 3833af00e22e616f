package user

import (
	"slices"
	"strings"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
)

// subject holds the names and numbers by which a reply can speak of a request.
// They are the same in every language.
type subject struct {
	inventory *trace.Inventory
	parts     []trace.Part
	vlans     []vlanNames
	ports     []portName
	devices   []string
}

// vlanNames holds all that one requested VLAN may be called.
type vlanNames struct {
	vids  []int
	names []string
}

type portName struct{ device, name string }

func (d *Dialogue) subject(request trace.Means) subject {
	s := subject{inventory: &d.script.Inventory, parts: request.AllParts()}
	for _, part := range s.parts {
		for _, ref := range part.VLANs {
			s.vlans = append(s.vlans, s.namesOf(ref))
		}
		for _, name := range part.Interfaces {
			s.ports = append(s.ports, portName{part.Device, name})
		}
		if part.Device != "" {
			s.devices = append(s.devices, part.Device)
		}
	}
	return s
}

func (s subject) namesOf(ref trace.VLANRef) vlanNames {
	v := vlanNames{vids: []int{ref.VID}}
	if ref.Name != "" {
		v = vlanNames{names: []string{ref.Name}}
	}
	for _, vlan := range s.fitting(ref) {
		v.vids, v.names = append(v.vids, vlan.VID), append(v.names, vlan.Name)
	}
	return v
}

// fitting returns the inventory's VLANs that have the name or the VID, wherever they are.
func (s subject) fitting(ref trace.VLANRef) (vlans []trace.VLAN) {
	for _, vlan := range s.inventory.VLANs {
		if ref.Name == "" && vlan.VID == ref.VID || ref.Name != "" && strings.EqualFold(vlan.Name, ref.Name) {
			vlans = append(vlans, vlan)
		}
	}
	return vlans
}

func (v vlanNames) namedIn(text reply.Text) bool {
	return text.NamesAnyVID(v.vids) || slices.ContainsFunc(v.names, text.Names)
}

func (s subject) hasVID(vid int) bool {
	return slices.ContainsFunc(s.vlans, func(v vlanNames) bool { return slices.Contains(v.vids, vid) })
}

func (s subject) anyVLANIn(text reply.Text) bool {
	return slices.ContainsFunc(s.vlans, func(v vlanNames) bool { return v.namedIn(text) })
}

func (s subject) anyPortIn(text reply.Text) bool {
	return slices.ContainsFunc(s.ports, func(p portName) bool { return text.NamesPort(p.device, p.name) })
}

// namedIn reports whether the text names one of the request's VLANs and, if it
// has any, one of its ports.
func (s subject) namedIn(text reply.Text) bool {
	return s.anyVLANIn(text) && (s.ports == nil || s.anyPortIn(text))
}

// offersChoice reports whether the text names several VLANs that fit one of the request's.
func (s subject) offersChoice(text reply.Text) bool {
	return slices.ContainsFunc(s.vlans, func(v vlanNames) bool {
		named := slices.DeleteFunc(slices.Clone(v.names), func(name string) bool { return !text.Names(name) })
		slices.Sort(named)
		return len(slices.CompactFunc(named, strings.EqualFold)) > 1
	})
}
