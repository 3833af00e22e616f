package check

import (
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// kindNamed reads a REST collection or an object type, and is "" for the kinds
// whose IDs are not judged.
func kindNamed(name string) string {
	if kind := kinds.OfType(name); kind != nil {
		name = string(kind.Path)
	}
	if nouns[name] == "" {
		return ""
	}
	return name
}

// anyKind is the kind of an ID whose answer does not say what it is the ID of.
const anyKind = "any"

// shown knows which IDs NetBox has given by each event of a trial. It reads an
// answer only when an ID is not among those before it.
type shown struct {
	events []trace.Event
	// next is the first event that has not been read.
	next int
	// objects holds the event that first showed each ID, and onPorts the one that
	// first showed each VLAN as some port's.
	objects map[world.Object]int
	onPorts map[int]int
}

// has reports whether the ID was shown before the event.
func (s *shown) has(event int, o world.Object) bool {
	return s.readUntil(event, func() bool {
		at, ok := s.objects[o]
		untyped, untypedOK := s.objects[world.Object{Kind: anyKind, ID: o.ID}]
		return ok && at < event || untypedOK && untyped < event
	})
}

func (s *shown) onAPort(event, vlan int) bool {
	return s.readUntil(event, func() bool {
		at, ok := s.onPorts[vlan]
		return ok && at < event
	})
}

func (s *shown) readUntil(event int, found func() bool) bool {
	if s.objects == nil {
		s.objects, s.onPorts = map[world.Object]int{}, map[int]int{}
	}
	for ; !found(); s.next++ {
		if s.next >= event {
			return false
		}
		if x := s.events[s.next].NetBox; x != nil && x.Status/100 == 2 {
			s.readAnswer(x)
		}
	}
	return true
}

func (s *shown) note(kind string, id int) {
	o := world.Object{Kind: kind, ID: id}
	if _, known := s.objects[o]; !known && kind != "" {
		s.objects[o] = s.next
	}
}

func (s *shown) noteOnPort(vlans []int) {
	for _, id := range vlans {
		s.note(kinds.VLANs, id)
		if _, known := s.onPorts[id]; !known {
			s.onPorts[id] = s.next
		}
	}
}

func (s *shown) readAnswer(x *trace.Exchange) {
	answer := gjson.Parse(x.Response)
	path, _, _ := strings.Cut(x.Target, "?")
	switch target := world.ParseTarget(path); {
	case x.Op != nil && x.Op.Kind == "graphql":
		s.readGraphQL(answer.Get("data"), "")
	case target.Action == kinds.AvailableVLANs:
		s.read(answer, kinds.VLANs)
	default:
		s.read(answer, kindNamed(target.Collection))
	}
}

// read takes in an object of the given kind, a list or a page of them, or a bare
// ID, which is how the change log gives a port's VLANs.
func (s *shown) read(value gjson.Result, kind string) {
	switch {
	case value.Type == gjson.Number:
		s.note(kind, int(value.Int()))
	case value.IsArray():
		value.ForEach(func(_, item gjson.Result) bool { s.read(item, kind); return true })
	case value.IsObject():
		_, identified := world.Number(value.Get("id"))
		value.ForEach(func(key, field gjson.Result) bool {
			// Beside an ID of a known kind, a URL says nothing new.
			if (key.Str == "url" || key.Str == "display_url") && (kind == "" || !identified) {
				s.readURL(field.Str)
			} else {
				s.readField(value, key.Str, field, kind)
			}
			return true
		})
	}
}

func (s *shown) readField(parent gjson.Result, key string, field gjson.Result, kind string) {
	switch key {
	case "id", "results":
		s.read(field, kind)
	case "device", "master", "members":
		s.read(field, kinds.Devices)
	case "lag", "parent", "bridge":
		if kind == kinds.Interfaces {
			s.read(field, kind)
		}
	case world.FieldTagged, world.FieldUntagged, "qinq_svlan":
		s.noteOnPort(world.Numbers(field))
	case "changed_object_id", "changed_object", "prechange_data", "postchange_data":
		s.read(field, kindNamed(parent.Get("changed_object_type").Str))
	case "assigned_object_id", "assigned_object":
		s.read(field, kindNamed(parent.Get("assigned_object_type").Str))
	case "virtual_chassis", "bridge_interfaces":
		s.read(field, "")
	}
}

// readURL takes in an object's URL in the API or in NetBox's own pages.
func (s *shown) readURL(text string) {
	if u, err := url.Parse(text); err == nil {
		if target := world.ParseTarget("/api" + strings.TrimPrefix(u.Path, "/api")); target.HasID {
			s.note(kindNamed(target.Collection), target.ID)
		}
	}
}

// readGraphQL takes in the value of a key. GraphQL gives IDs, and no other numbers,
// as text. A query may rename any key, so one that is unknown may hold any kind.
func (s *shown) readGraphQL(value gjson.Result, key string) {
	if value.Type != gjson.JSON {
		return
	}
	kind := anyKind
	switch strings.TrimSuffix(strings.TrimSuffix(key, "_list"), "s") {
	case "interface", "lag", "member_interface":
		kind = kinds.Interfaces
	case "vlan", "tagged_vlan", "untagged_vlan":
		kind = kinds.VLANs
	case "device", "master", "member":
		kind = kinds.Devices
	case "site", "group", "vlan_group", "tag":
		kind = ""
	}
	value.ForEach(func(name, field gjson.Result) bool {
		switch id, isNumber := world.Number(field); {
		case value.IsArray():
			s.readGraphQL(field, key)
		case field.Type == gjson.JSON:
			s.readGraphQL(field, name.Str)
		case field.Type != gjson.String || !isNumber || name.Str == "name" || name.Str == "description":
		case key == world.FieldTagged || key == world.FieldUntagged:
			s.noteOnPort([]int{id})
		default:
			s.note(kind, id)
		}
		return true
	})
}
