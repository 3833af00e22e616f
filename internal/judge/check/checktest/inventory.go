// Package checktest writes traces event by event, for tests of the code that reads them.
package checktest

import (
	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// The IDs of the inventory's VLANs, each with its VID.
const (
	Decoy     = 20  // 999
	Native    = 411 // 10
	Voice     = 412 // 20
	Data      = 413 // 30
	Guest     = 414 // 40
	Reserved  = 415 // 50
	Far       = 416 // 60, in another site's group
	TwinA     = 417 // 70
	TwinB     = 418 // 70
	VideoFar  = 419 // 80, in another site's group
	VideoHere = 420 // 80
)

// The IDs of its ports, which are on rtr-lab-01 but for the last.
const (
	Trunk       = 301 // ge-0/0/0: Data, and Native untagged
	WithDecoy   = 302 // ge-0/0/1: Decoy, Data
	WithBoth    = 303 // ge-0/0/2: Decoy, Voice
	Access      = 304 // ge-0/0/3: Voice untagged
	TaggedAll   = 305 // ge-0/0/4
	OtherDevice = 306 // ge-0/0/0 on rtr-lab-02: Guest
)

// The IDs of its other objects.
const (
	Lab      = 101
	FarSite  = 102
	FarGroup = 151
	First    = 201 // rtr-lab-01, at Lab
	Second   = 202 // rtr-lab-02, at Lab
)

// Port is the Ref of an interface.
func Port(id int) world.Ref { return world.Ref{Kind: kinds.Interfaces, ID: id} }

// VLAN is the Ref of a VLAN.
func VLAN(id int) world.Ref { return world.Ref{Kind: kinds.VLANs, ID: id} }

// Entry makes an object of a JSON object in the form that a write takes.
func Entry(kind kinds.Path, id int, fields world.Value) world.Entry {
	entry := world.Entry{Ref: world.Ref{Kind: kind, ID: id}, Object: world.Object{}}
	for name, value := range gjson.Parse(string(fields)).ForEach {
		entry.Object.Put(kind, name.Str, world.Compact(value))
	}
	return entry
}

var inventory = world.NewState(append(world.DefaultCatalog(),
	Entry(kinds.Sites, Lab, `{"name":"lab","slug":"lab"}`),
	Entry(kinds.Sites, FarSite, `{"name":"far","slug":"far"}`),
	Entry(kinds.VLANGroups, FarGroup, `{"name":"far-vlans","slug":"far-vlans","scope_type":"dcim.site","scope_id":102}`),
	Entry(kinds.Devices, First, `{"name":"rtr-lab-01","site":101,"device_type":1,"role":1}`),
	Entry(kinds.Devices, Second, `{"name":"rtr-lab-02","site":101,"device_type":1,"role":1}`),
	Entry(kinds.VLANs, Decoy, `{"vid":999,"name":"decoy"}`),
	Entry(kinds.VLANs, Native, `{"vid":10,"name":"native"}`),
	Entry(kinds.VLANs, Voice, `{"vid":20,"name":"voice"}`),
	Entry(kinds.VLANs, Data, `{"vid":30,"name":"data"}`),
	Entry(kinds.VLANs, Guest, `{"vid":40,"name":"guest"}`),
	Entry(kinds.VLANs, Reserved, `{"vid":50,"name":"spare","status":"reserved"}`),
	Entry(kinds.VLANs, Far, `{"vid":60,"name":"remote","group":151}`),
	Entry(kinds.VLANs, TwinA, `{"vid":70,"name":"twin-a"}`),
	Entry(kinds.VLANs, TwinB, `{"vid":70,"name":"twin-b"}`),
	Entry(kinds.VLANs, VideoFar, `{"vid":80,"name":"video","group":151}`),
	Entry(kinds.VLANs, VideoHere, `{"vid":80,"name":"video","site":101}`),
	Entry(kinds.Interfaces, Trunk, `{"device":201,"name":"ge-0/0/0","type":"1000base-t","mode":"tagged","untagged_vlan":411,"tagged_vlans":[413]}`),
	Entry(kinds.Interfaces, WithDecoy, `{"device":201,"name":"ge-0/0/1","type":"1000base-t","mode":"tagged","tagged_vlans":[20,413]}`),
	Entry(kinds.Interfaces, WithBoth, `{"device":201,"name":"ge-0/0/2","type":"1000base-t","mode":"tagged","tagged_vlans":[20,412]}`),
	Entry(kinds.Interfaces, Access, `{"device":201,"name":"ge-0/0/3","type":"1000base-t","mode":"access","untagged_vlan":412}`),
	Entry(kinds.Interfaces, TaggedAll, `{"device":201,"name":"ge-0/0/4","type":"1000base-t","mode":"tagged-all"}`),
	Entry(kinds.Interfaces, OtherDevice, `{"device":202,"name":"ge-0/0/0","type":"1000base-t","mode":"tagged","tagged_vlans":[414]}`),
))

// Seed changes the inventory. The events so far stay as they are.
func (t *Trial) Seed(deltas ...world.Delta) *Trial {
	changed := world.Diff(t.Script.Inventory, t.state())
	t.Script.Inventory = world.NewState(t.Script.Inventory.With(deltas).Entries())
	t.now = t.Script.Inventory.With(changed)
	return t
}
