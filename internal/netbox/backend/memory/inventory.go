package memory

import (
	"encoding/json"

	"vlanbench/fakenetbox"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

func fakeInventory(inv *trace.Inventory) fakenetbox.Inventory {
	return fakenetbox.Inventory{
		Sites: convert(inv.Sites, func(s trace.Site) fakenetbox.Site {
			return fakenetbox.Site{ID: s.ID, Name: s.Name, Slug: world.Slug(s.Name)}
		}),
		VLANGroups: convert(inv.Groups, func(g trace.Group) fakenetbox.VLANGroup {
			return fakenetbox.VLANGroup{ID: g.ID, Name: g.Name, Slug: world.Slug(g.Name), Site: g.Site}
		}),
		VLANs: convert(inv.VLANs, func(v trace.VLAN) fakenetbox.VLAN {
			return fakenetbox.VLAN{ID: v.ID, VID: v.VID, Name: v.Name, Status: v.Status, Site: v.Site, Group: v.Group}
		}),
		VirtualChassis: convert(inv.Chassis, func(c trace.Chassis) fakenetbox.VirtualChassis {
			return fakenetbox.VirtualChassis{ID: c.ID, Name: c.Name, Master: c.Master}
		}),
		Devices: convert(inv.Devices, func(d trace.Device) fakenetbox.Device {
			return fakenetbox.Device{ID: d.ID, Name: d.Name, Site: d.Site, VirtualChassis: d.Chassis, VCPosition: d.Position}
		}),
		Interfaces: convert(inv.Ports, fakeInterface),
	}
}

func fakeInterface(p trace.Port) fakenetbox.Interface {
	port := fakenetbox.Interface{
		ID: p.ID, Device: p.Device, Name: p.Name, Description: p.Description,
		Mode: p.Mode, UntaggedVLAN: p.Untagged, TaggedVLANs: p.Tagged,
		Type: p.Type, LAG: p.LAG, Disabled: p.Disabled, MTU: p.MTU, Label: p.Label, Tags: p.Tags,
	}
	if len(p.CustomFields) > 0 {
		port.CustomFields = make(map[string]json.RawMessage, len(p.CustomFields))
	}
	for name, value := range p.CustomFields {
		port.CustomFields[name] = json.RawMessage(value)
	}
	return port
}

func convert[In, Out any](in []In, f func(In) Out) []Out {
	out := make([]Out, len(in))
	for i := range in {
		out[i] = f(in[i])
	}
	return out
}
