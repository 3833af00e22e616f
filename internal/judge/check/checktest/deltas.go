package checktest

import (
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// Tag adds a tagged VLAN to a port.
func Tag(port, vlan int) world.Delta {
	return world.Delta{Ref: Port(port), Op: world.OpAdd, Field: world.FieldTagged, Value: world.Number(vlan)}
}

// Untag removes a tagged VLAN from a port.
func Untag(port, vlan int) world.Delta {
	d := Tag(port, vlan)
	d.Op = world.OpRemove
	return d
}

// Set changes a port's field from one JSON value to another.
func Set(port int, field string, was, value world.Value) world.Delta {
	return world.Delta{Ref: Port(port), Op: world.OpSet, Field: field, Was: was, Value: value}
}

// Put sets a field of any object.
func Put(kind kinds.Path, id int, field string, value world.Value) world.Delta {
	return world.Delta{Ref: world.Ref{Kind: kind, ID: id}, Op: world.OpSet, Field: field, Value: value}
}

// Create creates a VLAN from a JSON object.
func Create(id int, object world.Value) []world.Delta {
	return world.Creation(Entry(kinds.VLANs, id, object))
}

// Delete deletes a VLAN.
func Delete(id int) world.Delta { return world.Delta{Ref: VLAN(id), Op: world.OpDelete} }
