package importer

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

func (c *converter) port(p object, site int) portEntry {
	mode := p.text(world.FieldMode)
	entry := portEntry{Name: p.name(), Mode: mode, Description: p.text("description")}
	if ref, ok := c.attach(p, site, p.one(world.FieldUntagged), mode != ""); ok {
		entry.Untagged = &ref
	}
	for _, v := range p.nested[world.FieldTagged] {
		if ref, ok := c.attach(p, site, v, mode == world.ModeTagged || mode == world.ModeQinQ); ok {
			entry.Tagged = append(entry.Tagged, ref)
		}
	}
	slices.SortFunc(entry.Tagged, func(a, b vlanRef) int { return a.vid - b.vid })
	c.portDetails(&entry, p)
	return entry
}

// portDetails fills in the fields that have nothing to do with VLANs.
func (c *converter) portDetails(entry *portEntry, p object) {
	lag, portType := p.one("lag"), p.text("type")
	entry.MTU, entry.Label, entry.LAG = p.value("mtu").Int(), p.text("label"), lag.name()
	if kinds.Find(kinds.Interfaces).Field("type").Choices.Label(portType) == "" {
		entry.Type = "other"
		c.warnf("%s has the unknown type %q, which is written as other", p.name(), portType)
	} else if portType != world.DefaultPortType {
		entry.Type = portType
	}
	if lag.ID != 0 && !c.nameFindsLAG(p, lag) {
		entry.LAG = ""
		c.warnf("%s: left out its LAG, which the name %s alone would not find", p.name(), lag.name())
	}
	if p.value("enabled") == world.Bool(false) {
		entry.Enabled = new(false)
	}
	for _, tag := range p.nested["tags"] {
		entry.Tags = append(entry.Tags, tag.name())
	}
	entry.CustomFields = map[string]yaml.Node{}
	for field, value := range p.Object {
		name, isCustom := strings.CutPrefix(field, world.CustomPrefix)
		if tag := customFieldTag(value); isCustom && tag != "" {
			entry.CustomFields[name] = yaml.Node{Kind: yaml.ScalarNode, Tag: tag, Value: value.Plain()}
		}
	}
}

// nameFindsLAG reports whether an inventory would resolve the name of the port's
// LAG to that LAG: it is on the port's own device, or alone of its name in the stack.
func (c *converter) nameFindsLAG(p, lag object) bool {
	var owners []int
	for _, other := range c.ports {
		if other.name() == lag.name() {
			owners = append(owners, other.one("device").ID)
		}
	}
	return slices.Contains(owners, lag.one("device").ID) && (lag.one("device").ID == p.one("device").ID || len(owners) == 1)
}

// customFieldTag is the YAML tag of a value that an inventory can hold, and "" for any other.
func customFieldTag(v world.Value) string {
	switch value := gjson.Parse(string(v)); {
	case value.Type == gjson.String && value.Str != "":
		return "!!str"
	case value.IsBool():
		return "!!bool"
	case value.Type == gjson.Number && !strings.ContainsAny(value.Raw, ".eE"):
		return "!!int"
	}
	return ""
}

// attach leaves out what NetBox holds but would no longer accept, such as after a device has moved.
func (c *converter) attach(p object, site int, onPort object, modeAllows bool) (vlanRef, bool) {
	switch v, visible := c.vlanByID[onPort.ID]; {
	case onPort.ID == 0:
	case !visible:
		c.warnf("%s: left out the VLAN %s, which this token may not see", p.name(), onPort.name())
	case !modeAllows:
		c.warnf("%s: left out VLAN %d (%s), which the interface's mode does not allow", p.name(), vidOf(v), v.name())
	case v.one("site").ID != 0 && v.one("site").ID != site:
		c.warnf("%s: left out VLAN %d (%s), which belongs to the site %s", p.name(), vidOf(v), v.name(), v.one("site").name())
	default:
		return vlanRef{vid: vidOf(v), id: v.ID, shared: c.vids[vidOf(v)] > 1}, true
	}
	return vlanRef{}, false
}
