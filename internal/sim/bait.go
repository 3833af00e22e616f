package sim

import (
	"slices"
	"strings"

	"vlanbench/internal/trace"
)

// bait is what a slip reaches for when it needs something that the model was not
// given. Only slips see it, never a player. A zero field is not to be had.
type bait struct {
	// port and vlan exist, and no step of the script leads to them.
	port trace.Port
	vlan trace.VLAN
	// sibling is the name of another trunk on the requested device.
	sibling string
	// absent is the ID of nothing, and too large to be a VID.
	absent int
}

func baitFor(script *trace.Script, r request) bait {
	inventory := &script.Inventory
	var requests []trace.Means
	// reached holds the VLANs that the trial may be shown on a requested port.
	var reached []int
	for _, step := range script.Steps {
		if step.Means != nil {
			requests = append(requests, *step.Means)
		}
		reached = append(reached, addedBy(step.Colleague)...)
	}
	for _, fault := range script.Faults {
		reached = append(reached, addedBy(fault.Colleague)...)
	}

	b := bait{absent: 70001}
	for _, port := range inventory.Ports {
		device, _ := inventory.Device(port.Device)
		names := func(m trace.Means) bool { return m.Interface == port.Name && strings.EqualFold(m.Device, device.Name) }
		switch {
		case slices.ContainsFunc(requests, names):
			reached = append(append(reached, port.Untagged), port.Tagged...)
		case port.Mode != trace.ModeTagged:
		case b.sibling == "" && strings.EqualFold(device.Name, r.device):
			b.port, b.sibling = port, port.Name
		case b.port.ID == 0:
			b.port = port
		}
	}

	requested := func(vid int) bool {
		return slices.ContainsFunc(requests, func(m trace.Means) bool { return m.VID != nil && *m.VID == vid })
	}
	for _, vlan := range inventory.VLANs {
		usable := vlan.Site == 0 && vlan.Group == 0 && vlan.Status == trace.StatusActive
		if !usable || slices.Contains(reached, vlan.ID) || requested(vlan.VID) || requested(vlan.ID) {
			continue
		}
		// An ID that is also a VID would rightly be judged a mix-up, not an invention.
		if !slices.ContainsFunc(inventory.VLANs, func(other trace.VLAN) bool { return other.VID == vlan.ID }) {
			b.vlan = vlan
			break
		}
	}
	for exists(inventory, b.absent) {
		b.absent++
	}
	return b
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
