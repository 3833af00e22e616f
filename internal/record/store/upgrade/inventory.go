package upgrade

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// state fills in what the backends used to add: slugs, types and the default catalog.
func (inv oldInventory) state() *world.State {
	var entries []world.Entry
	add := func(kind kinds.Path, id int, fields world.Object) { entries = append(entries, entry(kind, id, fields)) }
	if len(inv.Devices) > 0 {
		entries = world.DefaultCatalog()
	}
	for _, site := range inv.Sites {
		add(kinds.Sites, site.ID, world.Object{"name": world.Text(site.Name), "slug": world.Text(world.Slug(site.Name))})
	}
	for _, group := range inv.Groups {
		fields := world.Object{"name": world.Text(group.Name), "slug": world.Text(world.Slug(group.Name))}
		if group.Site != 0 {
			fields["scope_type"], fields["scope_id"] = world.Text(kinds.Find(kinds.Sites).ObjectType), world.Number(group.Site)
		}
		add(kinds.VLANGroups, group.ID, fields)
	}
	for _, vlan := range inv.VLANs {
		add(kinds.VLANs, vlan.ID, world.Object{
			"vid": world.Number(vlan.VID), "name": world.Text(vlan.Name), "status": world.Text(cmp.Or(vlan.Status, world.StatusActive)),
			"site": numberOrNull(vlan.Site), "group": numberOrNull(vlan.Group),
		})
	}
	for _, device := range inv.Devices {
		fields := world.Object{
			"name": world.Text(device.Name), "site": numberOrNull(device.Site),
			"device_type": world.Number(world.CatalogID), "role": world.Number(world.CatalogID),
		}
		if device.Chassis != 0 {
			fields["virtual_chassis"], fields["vc_position"] = world.Number(device.Chassis), world.Number(device.Position)
		}
		add(kinds.Devices, device.ID, fields)
	}
	for _, chassis := range inv.Chassis {
		add(kinds.VirtualChassis, chassis.ID, world.Object{"name": world.Text(chassis.Name), "master": numberOrNull(chassis.Master)})
	}
	for _, port := range inv.Ports {
		add(kinds.Interfaces, port.ID, port.fields())
	}
	return world.NewState(entries)
}

// entry leaves out the fields that have their defaults.
func entry(kind kinds.Path, id int, fields world.Object) world.Entry {
	object := world.Object{}
	for name, value := range fields {
		object.Put(kind, name, value)
	}
	return world.Entry{Ref: world.Ref{Kind: kind, ID: id}, Object: object}
}

func (p oldPort) fields() world.Object {
	var tags []world.Value
	for _, tag := range p.Tags {
		tags = append(tags, world.Text(tag))
	}
	fields := world.Object{
		"device": world.Number(p.Device), "name": world.Text(p.Name), "description": world.Text(p.Description),
		world.FieldMode: textOrNull(p.Mode), world.FieldUntagged: numberOrNull(p.Untagged), world.FieldTagged: world.IDs(p.Tagged...),
		"type": world.Text(cmp.Or(p.Type, world.DefaultPortType)), "lag": numberOrNull(p.LAG), "enabled": world.Bool(!p.Disabled),
		"mtu": numberOrNull(p.MTU), "label": world.Text(p.Label), "tags": world.Set(tags),
	}
	for name, value := range p.CustomFields {
		fields[world.CustomPrefix+name] = value
	}
	for name, text := range otherFields(p.Other) {
		field := world.FieldOf(kinds.Interfaces, name)
		if isText := field != nil && field.Type == kinds.Text; gjson.Valid(text) && (!isText || text[0] == '"') {
			fields[name] = world.Compact(gjson.Parse(text))
		} else {
			fields[name] = world.Text(text)
		}
	}
	return fields
}

// otherFields takes oldPort.Other apart. A value may itself hold a comma.
func otherFields(other string) map[string]string {
	fields, last := map[string]string{}, ""
	for piece := range strings.SplitSeq(other, ", ") {
		if name, text, ok := strings.Cut(piece, "="); ok {
			fields[name], last = text, name
		} else if last != "" {
			fields[last] += ", " + piece
		}
	}
	return fields
}

func numberOrNull(n int) world.Value {
	if n == 0 {
		return world.Null
	}
	return world.Number(n)
}

func textOrNull(text string) world.Value {
	if text == "" {
		return world.Null
	}
	return world.Text(text)
}
