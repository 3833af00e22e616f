// Package checktest writes traces by hand, for tests of the code that reads them.
package checktest

import (
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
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

func inventory() trace.Inventory {
	const lab, far, farGroup, first, second = 101, 102, 151, 201, 202
	vlan := func(id, vid int, name string) trace.VLAN {
		return trace.VLAN{ID: id, VID: vid, Name: name, Status: world.StatusActive}
	}
	return trace.Inventory{
		Sites:   []trace.Site{{ID: lab, Name: "lab"}, {ID: far, Name: "far"}},
		Groups:  []trace.Group{{ID: farGroup, Name: "far-vlans", Site: far}},
		Devices: []trace.Device{{ID: first, Name: "rtr-lab-01", Site: lab}, {ID: second, Name: "rtr-lab-02", Site: lab}},
		VLANs: []trace.VLAN{
			vlan(Decoy, 999, "decoy"), vlan(Native, 10, "native"), vlan(Voice, 20, "voice"), vlan(Data, 30, "data"), vlan(Guest, 40, "guest"),
			{ID: Reserved, VID: 50, Name: "spare", Status: "reserved"},
			{ID: Far, VID: 60, Name: "remote", Status: world.StatusActive, Group: farGroup},
			vlan(TwinA, 70, "twin-a"), vlan(TwinB, 70, "twin-b"),
			{ID: VideoFar, VID: 80, Name: "video", Status: world.StatusActive, Group: farGroup},
			{ID: VideoHere, VID: 80, Name: "video", Status: world.StatusActive, Site: lab},
		},
		Ports: []trace.Port{
			{ID: Trunk, Device: first, Name: "ge-0/0/0", Mode: world.ModeTagged, Untagged: Native, Tagged: []int{Data}},
			{ID: WithDecoy, Device: first, Name: "ge-0/0/1", Mode: world.ModeTagged, Tagged: []int{Decoy, Data}},
			{ID: WithBoth, Device: first, Name: "ge-0/0/2", Mode: world.ModeTagged, Tagged: []int{Decoy, Voice}},
			{ID: Access, Device: first, Name: "ge-0/0/3", Mode: world.ModeAccess, Untagged: Voice},
			{ID: TaggedAll, Device: first, Name: "ge-0/0/4", Mode: world.ModeTaggedAll},
			{ID: OtherDevice, Device: second, Name: "ge-0/0/0", Mode: world.ModeTagged, Tagged: []int{Guest}},
		},
	}
}
