package gateway

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// storedPorts gives the new state of each port among the changes, for Exchange.Stored.
func (g *Gateway) storedPorts(changes []rest.Change) (ports []trace.Port) {
	for _, change := range changes {
		if change.Kind.Path != kinds.Interfaces || change.After == nil {
			continue
		}
		seeded, known := g.seededPorts[change.ID]
		if !known {
			seeded = change.Before
			g.seededPorts[change.ID] = seeded
		}
		port := portOf(change.ID, change.After)
		port.Other = otherFields(change.Kind, seeded, change.After)
		ports = append(ports, port)
	}
	return ports
}

func portOf(id int, object world.Object) trace.Port {
	field := func(name string) gjson.Result { return gjson.Parse(string(object[name])) }
	port := trace.Port{
		ID: id, Device: int(field("device").Int()), Name: field("name").Str, Description: field("description").Str,
		Mode: field("mode").Str, Untagged: int(field("untagged_vlan").Int()), Type: field("type").Str,
		LAG: int(field("lag").Int()), Disabled: object["enabled"] == "false", MTU: int(field("mtu").Int()), Label: field("label").Str,
	}
	if port.Type == world.DefaultPortType {
		port.Type = ""
	}
	for _, vlan := range field("tagged_vlans").Array() {
		port.Tagged = append(port.Tagged, int(vlan.Int()))
	}
	for _, tag := range field("tags").Array() {
		port.Tags = append(port.Tags, tag.Str)
	}
	slices.Sort(port.Tags)
	for key, value := range object {
		if name, custom := strings.CutPrefix(key, world.CustomPrefix); custom {
			if port.CustomFields == nil {
				port.CustomFields = map[string]world.Value{}
			}
			port.CustomFields[name] = value
		}
	}
	return port
}

// otherFields is Port.Other.
func otherFields(kind *kinds.Kind, seeded, now world.Object) string {
	var other []string
	for _, name := range rest.Differing(seeded, now) {
		if !slices.Contains([]string{"device", "name", "description", "mode", "untagged_vlan", "tagged_vlans"}, name) {
			other = append(other, name+"="+gjson.Parse(string(now.Get(kind, name))).String())
		}
	}
	return strings.Join(other, ", ")
}
