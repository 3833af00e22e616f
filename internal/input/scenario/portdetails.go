package scenario

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// NetBox's own limits.
const (
	maxMTU            = 65536
	longestTag        = 100
	longestCustomName = 50
	maxChassisMembers = 255
)

const typeLAG = "lag"

var customFieldName = regexp.MustCompile(`^[A-Za-z0-9_]+$`)

// joinChassis makes the device the next member of the virtual chassis that at
// names, if any. The first member is the master.
func (net *network) joinChassis(device *trace.Device, at yamlfile.Node) {
	name := limited(at, longestName)
	if name == "" {
		return
	}
	i := slices.IndexFunc(net.Chassis, func(c trace.Chassis) bool { return strings.EqualFold(c.Name, name) })
	if i < 0 {
		i = len(net.Chassis)
		net.Chassis = append(net.Chassis, trace.Chassis{ID: net.ids.placeholder(), Name: name, Master: device.ID})
	}
	device.Chassis, device.Position = net.Chassis[i].ID, 1
	for _, other := range net.Devices {
		if other.Chassis == device.Chassis {
			device.Position++
		}
	}
	if device.Position > maxChassisMembers {
		at.Errorf("virtual chassis %s has more than the %d members that NetBox takes", yamlfile.Quote(name), maxChassisMembers)
	}
}

// readPortDetails reads the fields that have nothing to do with VLANs.
func (net *network) readPortDetails(port *trace.Port, n yamlfile.Node) {
	if port.Type = readPortType(n.Get("type")); port.Type == world.DefaultPortType {
		port.Type = ""
	}
	port.Disabled = n.Get("enabled").Present() && !n.Get("enabled").Bool()
	port.MTU = n.Get("mtu").Int(1, maxMTU)
	port.Label = limited(n.Get("label"), longestName)
	for _, tag := range n.Get("tags").Split() {
		if name := limited(tag, longestTag); name != "" {
			port.Tags = append(port.Tags, name)
		}
	}
	slices.Sort(port.Tags)
	port.Tags = slices.Compact(port.Tags)
	for _, field := range n.Get("custom_fields").Entries() {
		if name, value := net.readCustomField(field); value != "" {
			if port.CustomFields == nil {
				port.CustomFields = map[string]world.Value{}
			}
			port.CustomFields[name] = value
		}
	}
}

func readPortType(at yamlfile.Node) string {
	if !at.Present() {
		return ""
	}
	var types []string
	for _, choice := range kinds.Find(kinds.Interfaces).Field("type").Choices {
		types = append(types, choice.Value)
	}
	return yamlfile.Word(at, types...)
}

// customValue is a custom field's value, and the place where it was given.
type customValue struct {
	at       yamlfile.Node
	json     world.Value
	typeName string
}

// readCustomField gives "" for a field with no value.
func (net *network) readCustomField(field yamlfile.Entry) (string, world.Value) {
	name := limited(field.Key, longestCustomName)
	if !customFieldName.MatchString(name) || strings.Contains(name, "__") {
		field.Key.Errorf("a custom field's name has only letters, digits and single underscores, not %s", yamlfile.Quote(name))
	}
	if field.Value.Text() == "" {
		return name, ""
	}
	value := readCustomValue(field.Value)
	first, known := net.customTypes[name]
	if !known {
		net.customTypes[name] = value
	} else if first.typeName != value.typeName {
		value.at.Errorf("custom field %s is %s here and %s at %s; quotes make text of any value",
			yamlfile.Quote(name), value.typeName, first.typeName, first.at.Place(value.at))
	}
	return name, value.json
}

func readCustomValue(at yamlfile.Node) customValue {
	text := at.Text()
	if number, err := strconv.Atoi(text); !at.Quoted() && err == nil && strconv.Itoa(number) == text {
		return customValue{at, world.Value(text), "a whole number"}
	}
	if !at.Quoted() && (at.Is("true") || at.Is("false")) {
		return customValue{at, world.Value(strings.ToLower(text)), "true or false"}
	}
	return customValue{at, world.Text(text), "text"}
}

// linkLAGs runs once every port has its ID, since a LAG may be listed after its members.
func (net *network) linkLAGs() {
	for i, unread := range net.unread {
		at := unread.node.Get("lag")
		if at.Text() == "" {
			continue
		}
		lag, found := net.portInStack(unread.device, at.Text())
		switch {
		case !found:
			yamlfile.Unknown(at, "interface", at.Text(), net.portNames(unread.device.ID))
		case lag.Type != typeLAG:
			at.Errorf("%s needs \"type: lag\" to have members", yamlfile.Quote(lag.Name))
		case slices.Contains([]string{typeLAG, "virtual", "bridge"}, net.Ports[i].Type):
			at.Errorf("an interface of type %s cannot be a member of a LAG", net.Ports[i].Type)
		default:
			net.Ports[i].LAG = lag.ID
		}
	}
}

// portInStack finds a port of the device or, failing that, of another member of its virtual chassis.
func (net *network) portInStack(device trace.Device, name string) (trace.Port, bool) {
	if i, ok := net.portAt[portName{device.ID, name}]; ok {
		return net.Ports[i], true
	}
	for _, member := range net.Devices {
		if i, ok := net.portAt[portName{member.ID, name}]; ok && device.Chassis != 0 && member.Chassis == device.Chassis {
			return net.Ports[i], true
		}
	}
	return trace.Port{}, false
}
