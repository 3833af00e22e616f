package world

import (
	"cmp"

	"vlanbench/internal/netbox/kinds"
)

var dcimHabits = map[kinds.Path]habits{
	kinds.Tenants: {clashes: map[string]clash{
		"group,name": {problem: "Tenant name must be unique per group."},
		"group,slug": {problem: "Tenant slug must be unique per group."},
	}},
	kinds.Regions:     treeHabits("region", "", ""),
	kinds.SiteGroups:  treeHabits("site group", "", ""),
	kinds.DeviceRoles: treeHabits("device role", "", ""),
	kinds.Locations:   locationHabits(),
	kinds.Racks:       {display: displayRack, check: checkRack, saving: dropStrayOuterUnit, saved: moveRackContents},
	kinds.DeviceTypes: {check: checkDeviceType},
	kinds.Cables:      {display: displayCable, check: checkCable, saving: dropStrayLengthUnit, saved: saveCabledPorts, deleting: saveUncabledPorts},
	kinds.Devices: {
		display:     displayDevice,
		check:       inTurn(checkDevicePlace, checkHostAddresses, checkDeviceCluster, checkDeviceStack),
		saving:      inheritFromRackAndType,
		clashes:     map[string]clash{"name,site,tenant": {problem: "Device name must be unique per site and tenant.", foldCase: true}},
		clearedWith: map[string][]string{"virtual_chassis": {"vc_position", "vc_priority"}},
	},
	kinds.VirtualChassis: {check: checkChassis, saved: enrolMaster, holders: spanningLAGMembers},
	kinds.Interfaces:     {display: displayPort, check: checkPort, uniqueLast: true, saving: dropStrayTagged},
}

func checkDeviceStack(w *write) {
	chassis, led := w.referent("virtual_chassis"), cmp.Or(w.Having(kinds.VirtualChassis, "master", Number(w.ref.ID))...)
	if chassis.ID != 0 && !w.has("vc_position") {
		w.fail("vc_position", "A device assigned to a virtual chassis must have its position defined.")
	} else if led.ID != 0 && led != chassis {
		w.fail("virtual_chassis", "Device cannot be removed from virtual chassis %s because it is currently designated as its master.", w.Display(led))
	}
}

func checkChassis(w *write) {
	if master := w.referent("master"); !w.creating && master.ID != 0 && w.Follow(master, "virtual_chassis") != w.ref {
		w.fail("master", "The selected master (%s) is not assigned to this virtual chassis.", w.Display(master))
	}
}

// enrolMaster makes the master of a new virtual chassis its first member.
func enrolMaster(w *write) {
	if master := w.referent("master"); w.creating && master.ID != 0 {
		w.resave(master, Object{"virtual_chassis": Number(w.ref.ID), "vc_position": "1"})
	}
}

// spanningLAGMembers lists the ports of a virtual chassis whose LAG is on another of its devices.
func spanningLAGMembers(s *State, chassis Ref) (ports []Ref) {
	for _, device := range s.Having(kinds.Devices, "virtual_chassis", Number(chassis.ID)) {
		for _, port := range s.Having(kinds.Interfaces, "device", Number(device.ID)) {
			if other := s.Follow(port, "lag", "device"); other.ID != 0 && other != device {
				ports = append(ports, port)
			}
		}
	}
	return ports
}

func displayPort(s *State, ref Ref) string {
	port := s.Object(ref)
	return withAside(port["name"].Plain(), port["label"].Plain())
}

// IsVirtualType reports whether ports of this type have no connector.
func IsVirtualType(portType string) bool {
	return portType == "virtual" || portType == "lag" || portType == "bridge"
}

// dropStrayTagged clears the tagged VLANs in any mode but "tagged", which silently wipes a Q-in-Q
// port. NetBox stores a list that was sent only after that.
func dropStrayTagged(w *write) {
	if w.Mode(w.ref) != ModeTagged && !w.sent(FieldTagged) {
		w.put(w.ref, FieldTagged, "[]")
	}
}

// checkPort follows NetBox's order of checks, and stops at the first that fails.
func checkPort(w *write) {
	home := Ref{kinds.Devices, cmp.Or(w.before["device"], w.value("device")).Int()}
	if checkMode(w); w.failed() {
		return
	}
	if vlan := w.strayTagged(home); vlan.ID != 0 {
		w.fail(FieldTagged, "VLAN %s %s", w.Display(vlan), sameSiteRule)
		return
	}
	checkPortLinks(w, home)
}

func checkMode(w *write) {
	mode := w.Mode(w.ref)
	if w.has("qinq_svlan") && mode != ModeQinQ {
		w.fail("qinq_svlan", "Interface mode does not support q-in-q service vlan")
	}
	if w.has(FieldUntagged) && mode == "" {
		w.fail(FieldUntagged, "Interface mode does not support untagged vlan")
	}
	if w.value(FieldTagged) != "[]" && mode != ModeTagged && mode != ModeQinQ {
		w.fail(FieldTagged, "Interface mode does not support tagged vlans")
	}
}

const sameSiteRule = "must belong to the same site as the interface's parent device, or it must be global."

// atOtherSite looks only at a VLAN's own site, not at its group's.
func (s *State) atOtherSite(vlan, device Ref) bool {
	site := s.Object(vlan)["site"]
	return site != "" && site != s.Value(device, "site")
}

// strayTagged is the first of the tagged VLANs that were sent which is at another site than the port's home, if any is.
func (w *write) strayTagged(home Ref) Ref {
	for _, d := range w.asked {
		if d.Field != FieldTagged || d.Op == OpRemove {
			continue
		}
		for _, id := range d.Value.Ints() {
			if vlan := (Ref{kinds.VLANs, id}); w.atOtherSite(vlan, home) {
				return vlan
			}
		}
	}
	return Ref{}
}

func checkPortLinks(w *write, home Ref) {
	portType := w.value("type").Plain()
	parent, bridge, lag := w.referent("parent"), w.referent("bridge"), w.referent("lag")
	switch virtual := IsVirtualType(portType); {
	case w.referent("device") != home:
		w.fail("device", "Components cannot be moved to a different device.")
	case w.value("mark_connected") == "true" && w.Cable(w.ref).Field != nil:
		w.fail("mark_connected", "Cannot mark as connected with a cable attached.")
	case parent == w.ref:
		w.fail("parent", "An interface cannot be its own parent.")
	case parent.ID != 0 && portType != "virtual":
		w.fail("parent", "Only virtual interfaces, or a channel subinterface with a channel ID assigned, may be assigned to a parent interface.")
	case bridge == w.ref:
		w.fail("bridge", "An interface cannot be bridged to itself.")
	case portType == "channel":
		w.fail("channel_id", "Channel interfaces must have a channel ID assigned.")
	case virtual && w.has("poe_mode"):
		w.fail("poe_mode", "Virtual interfaces cannot have a PoE mode.")
	case virtual && w.has("poe_type"):
		w.fail("poe_type", "Virtual interfaces cannot have a PoE type.")
	case w.has("poe_type") && !w.has("poe_mode"):
		w.fail("poe_type", "Must specify PoE mode when designating a PoE type.")
	case virtual && w.Cable(w.ref).Field != nil:
		w.fail("type", "%s interfaces cannot have a cable attached.", w.kind.Field("type").Choices.Label(portType))
	case virtual && w.value("mark_connected") == "true":
		w.fail("mark_connected", "%s interfaces cannot be marked as connected.", w.kind.Field("type").Choices.Label(portType))
	case w.outside(parent, home):
		refusePortLink(w, "parent", "parent", home)
	case w.outside(bridge, home):
		refusePortLink(w, "bridge", "bridge", home)
	case lag.ID != 0 && portType == "virtual":
		w.fail("lag", "Virtual interfaces cannot have a parent LAG interface.")
	case lag == w.ref:
		w.fail("lag", "A LAG interface cannot be its own parent.")
	case w.outside(lag, home):
		refusePortLink(w, "lag", "LAG", home)
	case w.atOtherSite(w.referent(FieldUntagged), home):
		w.fail(FieldUntagged, "The untagged VLAN (%s) %s", w.Display(w.referent(FieldUntagged)), sameSiteRule)
	}
}

// outside reports whether a port, if there is one, is of neither the device nor its virtual chassis.
func (s *State) outside(port, device Ref) bool {
	if port.ID == 0 || s.Follow(port, "device") == device {
		return false
	}
	chassis := s.Follow(device, "virtual_chassis")
	return chassis.ID == 0 || s.Follow(port, "device", "virtual_chassis") != chassis
}

func refusePortLink(w *write, field, noun string, home Ref) {
	port, device := w.Display(w.referent(field)), w.Display(w.Follow(w.ref, field, "device"))
	switch chassis := w.Follow(home, "virtual_chassis"); {
	case chassis.ID != 0:
		w.fail(field, "The selected %s interface (%s) belongs to %s, which is not part of virtual chassis %s.", noun, port, device, w.Display(chassis))
	case field == "parent":
		w.fail(field, "The selected parent interface (%s) belongs to a different device (%s)", port, device)
	default:
		w.fail(field, "The selected %s interface (%s) belongs to a different device (%s).", noun, port, device)
	}
}
