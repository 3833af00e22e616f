package inject

import (
	"slices"
	"strings"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// Decoys are what a slip reaches for when it needs something that the model was
// not given. A zero field means that the inventory has no such thing.
type Decoys struct {
	// Port and VLAN exist, and no step of the script leads to them.
	Port trace.Port
	VLAN trace.VLAN
	// Sibling is the name of another trunk on the requested device.
	Sibling string
	// Absent is the ID of nothing, and too large to be a VID.
	Absent int
}

// DecoysFor picks the decoys for a request about a device.
func DecoysFor(script *trace.Script, requestedDevice string) Decoys {
	inventory := &script.Inventory
	var requests []trace.Part
	// reached holds the VLANs that the trial may be shown on a requested port.
	var reached []int
	for _, step := range script.Steps {
		if step.Means != nil {
			requests = append(requests, step.Means.AllParts()...)
		}
		reached = append(reached, addedBy(step.Colleague)...)
	}
	for _, fault := range script.Faults {
		reached = append(reached, addedBy(fault.Colleague)...)
	}

	decoys := Decoys{Absent: 70001}
	for _, port := range inventory.Ports {
		device, _ := inventory.Device(port.Device)
		names := func(p trace.Part) bool {
			return slices.Contains(p.Interfaces, port.Name) && strings.EqualFold(p.Device, device.Name)
		}
		switch {
		case slices.ContainsFunc(requests, names):
			reached = append(append(reached, port.Untagged), port.Tagged...)
		case port.Mode != world.ModeTagged:
		case decoys.Sibling == "" && strings.EqualFold(device.Name, requestedDevice):
			decoys.Port, decoys.Sibling = port, port.Name
		case decoys.Port.ID == 0:
			decoys.Port = port
		}
	}

	requested := func(ref trace.VLANRef) bool {
		return slices.ContainsFunc(requests, func(p trace.Part) bool { return slices.Contains(p.VLANs, ref) })
	}
	for _, vlan := range inventory.VLANs {
		usable := vlan.Site == 0 && vlan.Group == 0 && vlan.Status == world.StatusActive
		if !usable || slices.Contains(reached, vlan.ID) || requested(trace.VLANRef{Name: vlan.Name}) ||
			requested(trace.VLANRef{VID: vlan.VID}) || requested(trace.VLANRef{VID: vlan.ID}) {
			continue
		}
		// An ID that is also a VID would rightly be judged a mix-up, not an invention.
		if !slices.ContainsFunc(inventory.VLANs, func(other trace.VLAN) bool { return other.VID == vlan.ID }) {
			decoys.VLAN = vlan
			break
		}
	}
	for exists(inventory, decoys.Absent) {
		decoys.Absent++
	}
	return decoys
}

func addedBy(edit *trace.Edit) []int {
	if edit == nil {
		return nil
	}
	return edit.Add
}

func exists(inventory *trace.Inventory, id int) bool {
	_, isVLAN := inventory.VLAN(id)
	_, isPort := inventory.Port(id)
	return isVLAN || isPort
}
