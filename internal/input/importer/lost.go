package importer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// loss is a field that objects have in NetBox, and an inventory cannot give them.
type loss struct {
	kind  *kinds.Kind
	field string
	// first is the name of the first such object.
	first string
	count int
}

// losses are in the order in which they were met.
type losses []loss

// note takes an object, and the answer that it was read from.
func (l *losses) note(o object, answer gjson.Result) {
	kind := kinds.Find(o.Kind)
	fields := slices.DeleteFunc(slices.Sorted(maps.Keys(o.Object)), func(field string) bool {
		return isKept(kind.Path, field, o.Object[field])
	})
	// These are objects of their own, so a write to an interface does not hold them.
	if answer.Get("cable").IsObject() {
		fields = append(fields, "cable")
	}
	if answer.Get("count_ipaddresses").Int() > 0 {
		fields = append(fields, "IP addresses")
	}
	for _, field := range fields {
		i := slices.IndexFunc(*l, func(earlier loss) bool { return earlier.kind == kind && earlier.field == field })
		if i < 0 {
			i, *l = len(*l), append(*l, loss{kind: kind, field: field, first: o.name()})
		}
		(*l)[i].count++
	}
}

// isKept reports whether the file holds a field, or leaves it out by design: a slug,
// and a device's type and role, which every device has.
func isKept(kind kinds.Path, field string, value world.Value) bool {
	var kept string
	switch kind {
	case kinds.Interfaces:
		if strings.HasPrefix(field, world.CustomPrefix) {
			return customFieldTag(value) != "" || value.Plain() == ""
		}
		kept = "device name description mode untagged_vlan tagged_vlans type lag enabled mtu label tags"
	case kinds.Devices:
		kept = "name site virtual_chassis vc_position device_type role"
	case kinds.VLANs:
		kept = "vid name status site group"
	default:
		kept = "name slug scope_type scope_id"
	}
	return slices.Contains(strings.Fields(kept), field)
}

func (l losses) warnings() (warnings []string) {
	for _, lost := range l {
		warning := fmt.Sprintf("left out %s of %s %s", lost.field, lost.kind.Noun, lost.first)
		if lost.count > 1 {
			warning += fmt.Sprintf(" and %d more", lost.count-1)
		}
		warnings = append(warnings, warning)
	}
	return warnings
}
