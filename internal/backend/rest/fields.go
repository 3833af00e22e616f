package rest

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Refers is the one table of fields that hold database IDs. It gives the
// collection that a field of an object in owner points to, whether the field is
// a key of a body, of an answer, of a nested lookup or of the change log, or a
// filter ending in "_id". It reports false for a field that holds no reference.
func Refers(owner Kind, field string) (Kind, bool) {
	switch strings.TrimSuffix(field, "_id") {
	case "id", "pk":
		return owner, true
	case "site", "scope", "available_at_site":
		return Sites, true
	case "device", "available_on_device", "related_object":
		return Devices, true
	case "interface", "parent", "bridge", "lag", "bridge_interfaces":
		return Ports, true
	case "vlan", "untagged_vlan", "tagged_vlans", "qinq_svlan":
		return VLANs, true
	case "group":
		return within(owner, VLANs, Groups), true
	case "role":
		return within(owner, Devices, Roles), true
	case "device_role":
		return Roles, true
	case "device_type":
		return DeviceTypes, true
	case "manufacturer":
		return Manufacturers, true
	case "user":
		return Users, true
	case "tag", "tags", "add_tags", "remove_tags", "tenant", "tenant_group", "region", "site_group", "location", "rack",
		"platform", "cluster", "virtual_chassis", "owner", "owner_group", "vdc", "vdcs", "module", "vrf", "l2vpn",
		"wireless_lan", "wireless_lans", "vlan_translation_policy", "primary_mac_address", "contact", "asn":
		return Foreign, true
	}
	return "", false
}

func within(owner, only, target Kind) Kind {
	if owner == only {
		return target
	}
	return Foreign
}

// PortField is a writable field of an interface that touches no object outside
// the scenario.
type PortField struct {
	Name string
	// Seeded is its JSON on a new interface, where a scenario cannot set it.
	Seeded string
}

var portFields = []PortField{
	{"bridge", "null"}, {"channel_id", "null"}, {"channels", "null"}, {"description", ""}, {"device", ""},
	{"duplex", "null"}, {"enabled", "true"}, {"label", `""`}, {"lag", "null"}, {"mark_connected", "false"},
	{"mgmt_only", "false"}, {"mode", ""}, {"mtu", "null"}, {"name", ""}, {"parent", "null"}, {"poe_mode", "null"},
	{"poe_type", "null"}, {"qinq_svlan", "null"}, {"rf_channel", "null"}, {"rf_channel_frequency", "null"},
	{"rf_channel_width", "null"}, {"rf_role", "null"}, {"speed", "null"}, {"tagged_vlans", ""}, {"tx_power", "null"},
	{"type", `"` + PortType + `"`}, {"untagged_vlan", ""}, {"wwn", "null"},
}

// PortType is the type of every seeded interface.
const PortType = "1000base-t"

// FindPortField reports false for a key that must not reach a real NetBox.
func FindPortField(name string) (PortField, bool) {
	i, ok := slices.BinarySearchFunc(portFields, name, func(f PortField, name string) int {
		return strings.Compare(f.Name, name)
	})
	if !ok {
		return PortField{}, false
	}
	return portFields[i], true
}

// Written returns a value of an answer in the form that a write takes: the ID
// of a nested object, the value of a choice.
func Written(value gjson.Result) gjson.Result {
	if !value.IsObject() {
		return value
	}
	if id := value.Get("id"); id.Exists() {
		return id
	}
	return value.Get("value")
}

// ID reads a value of a body as NetBox reads an ID: 2, 2.7 and "2" are all 2.
func ID(value gjson.Result) (int, bool) {
	if value.Type == gjson.String {
		return ParseID(value.Str)
	}
	return int(value.Num), value.Type == gjson.Number && math.Abs(value.Num) < 1<<53
}

// ParseID reads text as Python's int does, in ASCII digits.
func ParseID(text string) (int, bool) {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "_") || strings.HasSuffix(text, "_") || strings.Contains(text, "__") {
		return 0, false
	}
	id, err := strconv.Atoi(strings.ReplaceAll(text, "_", ""))
	return id, err == nil
}

// Field returns an object's key as Python reads it: of two, the last.
func Field(object gjson.Result, name string) (found gjson.Result) {
	object.ForEach(func(key, value gjson.Result) bool {
		if key.Str == name {
			found = value
		}
		return true
	})
	return found
}

// Items returns the objects of a PATCH's body: one, or those of a bulk request.
func Items(body []byte) []gjson.Result { return gjson.ParseBytes(body).Array() }

// Targets returns the IDs of the objects that an accepted PATCH wrote to.
func Targets(r Request) []int {
	route, _ := ParseRoute(r.Path)
	if id, ok := ParseID(route.Object); ok {
		return []int{id}
	}
	var ids []int
	for _, item := range Items(r.Body) {
		if id, ok := ID(Field(item, "id")); ok {
			ids = append(ids, id)
		}
	}
	return ids
}

// Whole reports whether the answer to an accepted PATCH is one object with all
// its fields, so that nothing need be read back.
func Whole(r Request, answer Response) bool {
	return r.Query == "" && len(answer.Body) > 0 && answer.Body[0] == '{'
}
