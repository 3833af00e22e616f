package world

import (
	"slices"
	"vlanbench/internal/netbox/kinds"
)

// Short is the short way to word a request about VLANs: one action on each of the VLANs and each of
// the ports. Add and remove are for a port's tagged VLANs, set for its untagged one, and create and
// delete for a VLAN itself. What is zero has not been said.
type Short struct {
	Action     Op
	Device     string
	Interfaces []string
	// VLANs are made by VLANWithVID and VLANNamed.
	VLANs []Selector
	// Mode is the port's new mode in a set.
	Mode string
	// Name is that of the VLAN to create. Site and Group are where it is to be, or which is to be deleted.
	Name, Site, Group string
}

// VLANWithVID selects by VID.
func VLANWithVID(vid int) Selector { return Where(kinds.VLANs, "vid", Number(vid)) }

// VLANNamed selects by name.
func VLANNamed(name string) Selector { return Where(kinds.VLANs, "name", Text(name)) }

// Port selects a port by its device's name and its own. Either may be "" if it has not been said.
func Port(device, name string) Selector {
	sel := Selector{Kind: kinds.Interfaces, Where: map[string]Operand{"device": {}, "name": {}}}
	if device != "" {
		sel.Where["device"] = Where(kinds.Devices, "name", Text(device)).Operand()
	}
	if name != "" {
		sel.Where["name"] = Literal(Text(name))
	}
	return sel
}

// Changes spells the request out.
func (r Short) Changes() (changes []Change) {
	if r.Action == OpCreate || r.Action == OpDelete {
		return r.vlanChanges()
	}
	names, field := r.Interfaces, FieldTagged
	if len(names) == 0 {
		names = []string{""}
	}
	if r.Action == OpSet {
		field = FieldUntagged
	}
	for _, name := range names {
		port := Port(r.Device, name)
		if r.Mode != "" {
			changes = append(changes, Change{Op: OpSet, Target: port, Field: FieldMode, Value: Literal(Text(r.Mode))})
		}
		if len(r.VLANs) == 0 {
			changes = append(changes, Change{Op: r.Action, Target: port, Field: field})
		}
		for i := range r.VLANs {
			changes = append(changes, Change{Op: r.Action, Target: port, Field: field, Value: Operand{Object: &r.VLANs[i]}})
		}
	}
	return changes
}

func (r Short) vlanChanges() (changes []Change) {
	vlans := r.VLANs
	if len(vlans) == 0 {
		vlans = []Selector{{Kind: kinds.VLANs, Where: map[string]Operand{"vid": {}}}}
	}
	for _, vlan := range vlans {
		vlan = vlan.only(func(string) bool { return true })
		if r.Name != "" {
			vlan.Where["name"] = Literal(Text(r.Name))
		}
		if r.Site != "" {
			vlan.Where["site"] = Where(kinds.Sites, "name", Text(r.Site)).Operand()
		}
		if r.Group != "" {
			vlan.Where["group"] = Where(kinds.VLANGroups, "name", Text(r.Group)).Operand()
		}
		changes = append(changes, Change{Op: r.Action, Target: vlan})
	}
	return changes
}

// ShortVLAN returns the VLAN of a change, and false if a Short could not have worded the change.
func ShortVLAN(c Change) (vlan Selector, ok bool) {
	if c.Whole() {
		return c.Target, c.Target.Kind == kinds.VLANs && c.Target.free() == nil && within(c.Target, "vid", "name", "site", "group")
	}
	if c.Value.Object != nil {
		vlan = *c.Value.Object
	}
	fitsField := c.Field == FieldUntagged || c.Field == FieldTagged && c.Op != OpSet
	return vlan, fitsField && isShortPort(c.Target) && (c.Value.IsZero() || c.Value.Object != nil && within(vlan, "vid", "name"))
}

// within reports whether a selector has conditions on no other fields than these.
func within(sel Selector, fields ...string) bool {
	for field := range sel.Where {
		if !slices.Contains(fields, field) {
			return false
		}
	}
	return true
}

// isShortPort reports whether Port could have made the selector.
func isShortPort(sel Selector) bool {
	device := sel.Where["device"]
	byName := device.IsZero() || device.Said("name") != "" && len(device.Object.Where) == 1
	return sel.Kind == kinds.Interfaces && len(sel.Where) == 2 && within(sel, "device", "name") && byName
}

// Tagging is a request to add or remove one VID on one port, the job that every agent takes.
// What is zero has not been said.
type Tagging struct {
	Action            Op
	Device, Interface string
	// VID is a pointer because users do ask for VLAN 0.
	VID *int
}

// AsTagging gives the zero Tagging and false for any other request.
func AsTagging(changes []Change) (t Tagging, ok bool) {
	if len(changes) != 1 || changes[0].Field != FieldTagged {
		return t, false
	}
	c := changes[0]
	vlan, isShort := ShortVLAN(c)
	if !isShort || vlan.Said("name") != "" || vlan.Label != "" {
		return t, false
	}
	t = Tagging{Action: c.Op, Device: c.Target.Said("device", "name").Plain(), Interface: c.Target.Said("name").Plain()}
	if vid := vlan.Said("vid"); vid != "" {
		t.VID = new(vid.Int())
	}
	return t, true
}

// Changes spells the request out.
func (t Tagging) Changes() []Change {
	r := Short{Action: t.Action, Device: t.Device, Interfaces: []string{t.Interface}}
	if t.VID != nil {
		r.VLANs = []Selector{VLANWithVID(*t.VID)}
	}
	return r.Changes()
}

// Complete reports whether all four parts have been said.
func (t Tagging) Complete() bool {
	return t.Action != "" && t.Device != "" && t.Interface != "" && t.VID != nil
}
