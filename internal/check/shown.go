package check

import (
	"github.com/tidwall/gjson"

	"vlanbench/internal/trace"
	"vlanbench/internal/world"
)

// objectType is a sort of NetBox object whose IDs are judged.
type objectType string

const (
	portType   objectType = "interface"
	vlanType   objectType = "VLAN"
	deviceType objectType = "device"
)

type object struct {
	of objectType
	id int
}

// typeNamed reads a REST collection or an object type, and is "" for the rest.
func typeNamed(name string) objectType {
	switch name {
	case world.Interfaces, "dcim.interface":
		return portType
	case world.VLANs, "ipam.vlan":
		return vlanType
	case world.Devices, "dcim.device":
		return deviceType
	}
	return ""
}

// shown holds the IDs that NetBox has given in this trial. It reads an answer
// only when an ID is not among those before it.
type shown struct {
	unread  []*trace.Exchange
	objects map[object]bool
	// onPorts holds the VLANs that were shown as some port's.
	onPorts map[int]bool
}

func (s *shown) add(x *trace.Exchange) {
	if x.Status/100 == 2 {
		s.unread = append(s.unread, x)
	}
}

func (s *shown) has(o object) bool {
	for !s.objects[o] && len(s.unread) > 0 {
		s.readNext()
	}
	return s.objects[o]
}

func (s *shown) onAPort(vlan int) bool {
	for !s.onPorts[vlan] && len(s.unread) > 0 {
		s.readNext()
	}
	return s.onPorts[vlan]
}

func (s *shown) readNext() {
	if s.objects == nil {
		s.objects, s.onPorts = map[object]bool{}, map[int]bool{}
	}
	x := s.unread[0]
	s.unread = s.unread[1:]
	s.read(gjson.Parse(x.Response), typeNamed(world.ParseTarget(x.Target).Collection))
}

// read takes in an object of the given type, a list or a page of them, or a bare
// ID, which is how the change log gives a port's VLANs.
func (s *shown) read(value gjson.Result, of objectType) {
	switch {
	case value.Type == gjson.Number && of != "":
		s.objects[object{of, int(value.Int())}] = true
	case value.IsArray():
		value.ForEach(func(_, item gjson.Result) bool { s.read(item, of); return true })
	case value.IsObject():
		value.ForEach(func(key, field gjson.Result) bool { s.readField(value, key.Str, field, of); return true })
	}
}

func (s *shown) readField(parent gjson.Result, key string, field gjson.Result, of objectType) {
	switch key {
	case "id", "results":
		s.read(field, of)
	case "device":
		s.read(field, deviceType)
	case "lag", "parent", "bridge":
		if of == portType {
			s.read(field, portType)
		}
	case "tagged_vlans", "untagged_vlan", "qinq_svlan":
		for _, id := range world.Numbers(field) {
			s.objects[object{vlanType, id}], s.onPorts[id] = true, true
		}
	case "changed_object_id", "changed_object", "prechange_data", "postchange_data":
		s.read(field, typeNamed(parent.Get("changed_object_type").Str))
	}
}
