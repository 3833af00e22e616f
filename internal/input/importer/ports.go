package importer

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

func (c *converter) port(p port, site int) portEntry {
	entry := portEntry{Name: p.Name, Mode: p.Mode.Value, Description: p.Description}
	if ref, ok := c.attach(p, site, p.Untagged, p.Mode.Value != ""); ok {
		entry.Untagged = &ref
	}
	for _, v := range p.Tagged {
		if ref, ok := c.attach(p, site, v, p.Mode.Value == "tagged" || p.Mode.Value == "q-in-q"); ok {
			entry.Tagged = append(entry.Tagged, ref)
		}
	}
	slices.SortFunc(entry.Tagged, func(a, b vlanRef) int { return a.vid - b.vid })
	c.portDetails(&entry, p)
	return entry
}

// portDetails fills in the fields that have nothing to do with VLANs.
func (c *converter) portDetails(entry *portEntry, p port) {
	entry.MTU, entry.Label, entry.LAG = p.MTU, p.Label, p.LAG.Name
	if kinds.Find(kinds.Interfaces).Field("type").Choices.Label(p.Type.Value) == "" {
		entry.Type = "other"
		c.warnf("%s has the unknown type %q, which is written as other", p.Name, p.Type.Value)
	} else if p.Type.Value != world.DefaultPortType {
		entry.Type = p.Type.Value
	}
	if p.LAG.ID != 0 && !c.nameFindsLAG(p) {
		entry.LAG = ""
		c.warnf("%s: left out its LAG, which the name %s alone would not find", p.Name, p.LAG.Name)
	}
	if !p.Enabled {
		entry.Enabled = new(false)
	}
	for _, tag := range p.Tags {
		entry.Tags = append(entry.Tags, tag.Name)
	}
	entry.CustomFields = map[string]yaml.Node{}
	for name, value := range p.CustomFields {
		if tag := customFieldTag(gjson.ParseBytes(value)); tag != "" {
			entry.CustomFields[name] = yaml.Node{Kind: yaml.ScalarNode, Tag: tag, Value: gjson.ParseBytes(value).String()}
		}
	}
}

// nameFindsLAG reports whether an inventory would resolve the name of the port's
// LAG to that LAG: it is on the port's own device, or alone of its name in the stack.
func (c *converter) nameFindsLAG(p port) bool {
	var owners []int
	for _, other := range c.ports {
		if other.Name == p.LAG.Name {
			owners = append(owners, other.Device.ID)
		}
	}
	return slices.Contains(owners, p.LAG.Device.ID) && (p.LAG.Device.ID == p.Device.ID || len(owners) == 1)
}

// customFieldTag is the YAML tag of a value that an inventory can hold, and "" for any other.
func customFieldTag(value gjson.Result) string {
	switch {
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
func (c *converter) attach(p port, site int, onPort reference, modeAllows bool) (vlanRef, bool) {
	switch v, visible := c.vlanByID[onPort.ID]; {
	case onPort.ID == 0:
	case !visible:
		c.warnf("%s: left out the VLAN %s, which this token may not see", p.Name, onPort.Name)
	case !modeAllows:
		c.warnf("%s: left out VLAN %d (%s), which the interface's mode does not allow", p.Name, v.VID, v.Name)
	case v.Site.ID != 0 && v.Site.ID != site:
		c.warnf("%s: left out VLAN %d (%s), which belongs to the site %s", p.Name, v.VID, v.Name, v.Site.Name)
	default:
		return vlanRef{vid: v.VID, id: v.ID, shared: c.vids[v.VID] > 1}, true
	}
	return vlanRef{}, false
}
