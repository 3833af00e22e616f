package scenario

import (
	"maps"
	"slices"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

var colleagueKeys = []string{"device", "interface", "site", "add", "remove", "untagged", "mode", "vlan", "status", "exists", "name", "group"}

// readEdit reads a colleague's edit: one change or a list, each in the general or a short form.
func (net *network) readEdit(list yamlfile.Node) (changes []world.Change) {
	r := reading{network: net, use: inEdit, labels: map[string]world.Selector{}}
	if list.IsList() && len(list.Items()) == 0 {
		list.Errorf("a colleague needs at least one change")
	}
	for _, n := range list.Items() {
		var part []world.Change
		switch {
		case isGeneral(n):
			part = r.readChanges(n)
		case !n.Only(slices.Concat(colleagueKeys, verbs)...):
		case n.Has("status") || n.Has("vlan") && !n.Has("interface"):
			part = net.readVLANEdit(n)
		default:
			part = net.readPortEdit(n)
		}
		net.noteCreations(part)
		changes = append(changes, part...)
	}
	return changes
}

func (net *network) readPortEdit(n yamlfile.Node) (changes []world.Change) {
	const what = "a colleague's change to a port"
	n.Refuse(`goes with "status"; a port takes "add" and "remove"`, "vlan")
	n.Refuse("belongs to a change to a VLAN, which needs a step of its own", "exists", "name", "group")
	port, device := net.port(what, n)
	if port == nil {
		return nil
	}
	change := func(op world.Op, field string, values ...world.Operand) {
		for _, value := range values {
			changes = append(changes, world.Change{Op: op, Target: port.selector(), Field: field, Value: value})
		}
	}
	added, removed := net.attachable(n.Get("add"), device), net.vlans(n.Get("remove"), device)
	change(world.OpAdd, world.FieldTagged, operands(added)...)
	change(world.OpRemove, world.FieldTagged, operands(removed)...)
	var untagged world.Operand
	if n.Has("untagged") {
		untagged = net.untagged(n.Get("untagged"), device)
		change(world.OpSet, world.FieldUntagged, untagged)
	}
	if mode := readMode(n); n.Has("mode") && mode != "" {
		change(world.OpSet, world.FieldMode, world.Literal(mode))
		if !carriesTags(mode) {
			n.Refuse("needs mode: tagged", "add")
		}
		if mode == world.Null && untagged.Object != nil {
			n.Refuse("needs a mode", "untagged")
		}
	}
	if len(n.Get("add").Items())+len(n.Get("remove").Items()) == 0 && !n.Has("mode") && !n.Has("untagged") {
		n.Errorf(`%s needs "add", "remove", "untagged" or "mode"`, what)
	}
	if slices.ContainsFunc(added, func(vlan *object) bool { return slices.Contains(removed, vlan) }) {
		n.Errorf("%s both adds and removes one VLAN", what)
	}
	return changes
}

// untagged reads one VLAN for a port of the device, or "none".
func (net *network) untagged(at yamlfile.Node, device *object) world.Operand {
	if at.Is(none) && net.vlansByName[at.Text()] == nil {
		return world.Literal(world.Null)
	}
	vlans := operands(net.attachable(at, device))
	if len(vlans) > 1 {
		at.Errorf("a port has one untagged VLAN")
	}
	return append(vlans, world.Literal(world.Null))[0]
}

func (net *network) readVLANEdit(n yamlfile.Node) []world.Change {
	const what = "a colleague's change to a VLAN"
	const apart = "belongs to a change to a port, which needs a step of its own"
	n.Refuse(apart, "device", "interface", "add", "remove", "untagged", "mode")
	status := world.FieldOf(kinds.VLANs, "status")
	at, exists := n.Need(what, "vlan"), !n.Get("exists").Present() || n.Get("exists").Bool()
	if exists && (n.Has("name") || n.Has("exists")) {
		vid := at.Int(1, maxVID)
		vlan := world.VLANWithVID(vid)
		vlan.Where["name"] = world.Literal(world.Text(defaultVLANName(vid)))
		maps.Copy(vlan.Where, net.readVLANFields(n))
		if n.Get("status").Present() {
			vlan.Where["status"] = world.Literal(readChoice(status, n.Get("status")))
		}
		return []world.Change{{Op: world.OpCreate, Target: vlan}}
	}
	n.Refuse(apart+`, or with "name" to a VLAN that the colleague creates`, "site", "group")
	change := world.Change{Op: world.OpDelete}
	if exists {
		change = world.Change{Op: world.OpSet, Field: "status", Value: world.Literal(readChoice(status, n.Need(what, "status")))}
	} else {
		n.Refuse("does not go with exists: false", "status", "name")
	}
	vlans := net.vlans(at, net.requested.device)
	if len(vlans) == 1 {
		change.Target = vlans[0].selector()
		return []world.Change{change}
	}
	if len(vlans) > 1 || at.IsList() {
		at.Errorf("%s takes one VLAN", what)
	}
	return nil
}

// readVLANFields reads those of "name", "site" and "group" that a short form gives.
func (net *network) readVLANFields(n yamlfile.Node) fields {
	values := fields{"site": net.known(kinds.Sites, n.Get("site")), "group": net.known(kinds.VLANGroups, n.Get("group"))}
	if at := n.Get("name"); at.Text() != "" {
		values["name"] = world.Literal(readText(world.FieldOf(kinds.VLANs, "name"), at))
	}
	maps.DeleteFunc(values, func(_ string, value world.Operand) bool { return value.IsZero() })
	return values
}
