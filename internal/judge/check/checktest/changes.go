package checktest

import "vlanbench/internal/netbox/world"

// OnPorts is a part of a request about ports of rtr-lab-01.
func OnPorts(action world.Op, vids []int, ports ...string) []world.Change {
	request := world.Short{Action: action, Device: "rtr-lab-01", Interfaces: ports}
	for _, vid := range vids {
		request.VLANs = append(request.VLANs, world.VLANWithVID(vid))
	}
	return request.Changes()
}

// OfVLAN is a part of a request that creates or deletes a VLAN.
func OfVLAN(action world.Op, vid int, name, site string) []world.Change {
	return world.Short{Action: action, VLANs: []world.Selector{world.VLANWithVID(vid)}, Name: name, Site: site}.Changes()
}

// Adds is the change that tags a VLAN on a port.
func Adds(port, vlan int) world.Change {
	return world.Change{Op: world.OpAdd, Target: Port(port).Selector(), Field: world.FieldTagged, Value: VLAN(vlan).Selector().Operand()}
}

// Removes is the change that takes a tagged VLAN off a port.
func Removes(port, vlan int) world.Change {
	change := Adds(port, vlan)
	change.Op = world.OpRemove
	return change
}

// Sets is the change that sets a field to a text.
func Sets(ref world.Ref, field, text string) world.Change {
	return world.Change{Op: world.OpSet, Target: ref.Selector(), Field: field, Value: world.Literal(world.Text(text))}
}

// SetsUntagged is the change that gives a port its untagged VLAN.
func SetsUntagged(port, vlan int) world.Change {
	return world.Change{Op: world.OpSet, Target: Port(port).Selector(), Field: world.FieldUntagged, Value: VLAN(vlan).Selector().Operand()}
}
