package sim

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// partsOf words a request as the built-in designs take it, in as few parts as keep its
// order. It reports false if the request is about anything but VLANs.
func partsOf(changes []world.Change) (parts []world.Short, ok bool) {
	for _, c := range changes {
		part, aboutVLANs := partOf(c)
		if !aboutVLANs || !isShort(c, changes) {
			return nil, false
		}
		if n := len(parts) - 1; n >= 0 && part.VLANs != nil && sameAction(parts[n], part) && slices.Equal(parts[n].Interfaces, part.Interfaces) {
			parts[n].VLANs = append(parts[n].VLANs, part.VLANs...)
		} else {
			parts = append(parts, part)
		}
	}
	var joined []world.Short
	for _, part := range parts {
		n := len(joined) - 1
		if n >= 0 && sameAction(joined[n], part) && joined[n].Mode == part.Mode && slices.Equal(vlanRefs(joined[n]), vlanRefs(part)) {
			joined[n].Interfaces = append(joined[n].Interfaces, part.Interfaces...)
		} else {
			joined = append(joined, part)
		}
	}
	return joined, true
}

// isShort reports whether a part can say all of a change. It has a mode only with an untagged VLAN.
func isShort(c world.Change, request []world.Change) bool {
	if c.Field == world.FieldMode {
		return slices.ContainsFunc(request, func(other world.Change) bool { return other.Field == world.FieldUntagged })
	}
	vlan, short := world.ShortVLAN(c)
	return short && vlan.Label == "" && vlan.Where["vid"].Free == nil
}

func sameAction(a, b world.Short) bool {
	return a.Action == b.Action && a.Device == b.Device && a.Name == b.Name && a.Site == b.Site && a.Group == b.Group
}

func partOf(c world.Change) (part world.Short, ok bool) {
	part.Action = c.Op
	if c.Whole() {
		part.Site, part.Group = c.Target.Said("site", "name").Plain(), c.Target.Said("group", "name").Plain()
		vid, name := c.Target.Said("vid"), c.Target.Said("name")
		switch {
		case vid != "":
			part.VLANs = []world.Selector{world.VLANWithVID(vid.Int())}
		case name != "" && c.Op == world.OpDelete:
			part.VLANs = []world.Selector{world.VLANNamed(name.Plain())}
		}
		if c.Op == world.OpCreate {
			part.Name = name.Plain()
		}
		return part, c.Target.Kind == kinds.VLANs
	}
	part.Device, part.Mode = c.Target.Said("device", "name").Plain(), c.Value.Said().Plain()
	if name := c.Target.Said("name"); name != "" {
		part.Interfaces = []string{name.Plain()}
	}
	if c.Value.Object != nil {
		part.VLANs = []world.Selector{*c.Value.Object}
	}
	wholeList := c.Field == world.FieldTagged && c.Op == world.OpSet
	return part, c.Target.Kind == kinds.Interfaces && world.IsVLANField(c.Field) && !wholeList
}

// vlanRef is a VLAN as the user named it: by name if that is set, else by VID.
type vlanRef struct {
	vid  int
	name string
}

func (r vlanRef) String() string {
	if r.name != "" {
		return r.name
	}
	return strconv.Itoa(r.vid)
}

func vlanRefs(part world.Short) (refs []vlanRef) {
	for _, vlan := range part.VLANs {
		refs = append(refs, vlanRef{vlan.Said("vid").Int(), vlan.Said("name").Plain()})
	}
	return refs
}

// withNames gives a creation the name that the user wrote, where the scenario has it only in its end.
func withNames(said trace.Said, ends []world.End) trace.Said {
	said.Means.Changes = slices.Clone(said.Means.Changes)
	for i, c := range said.Means.Changes {
		if c.Op != world.OpCreate || c.Target.Said("name") != "" {
			continue
		}
		if name := nameAtEnd(c.Target, ends); name != "" && strings.Contains(said.Text, name.Plain()) {
			where := maps.Clone(c.Target.Where)
			where["name"] = world.Literal(name)
			said.Means.Changes[i].Target.Where = where
		}
	}
	return said
}

func nameAtEnd(vlan world.Selector, ends []world.End) world.Value {
	for _, end := range ends {
		for _, c := range slices.Concat(end.AnyOf...) {
			if c.Op == world.OpCreate && c.Target.Kind == vlan.Kind && c.Target.Said("vid") == vlan.Said("vid") {
				return c.Target.Said("name")
			}
		}
	}
	return ""
}
