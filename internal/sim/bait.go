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
	// absent is the ID of nothing, and too large to be a VID.
	absent int
}

func baitFor(script *trace.Script, r request) bait {
	inventory := &script.Inventory
	vids, namedPorts, involved := map[int]bool{}, map[string]bool{r.port: true}, map[int]bool{}
	requested := map[int]bool{r.vid: true}
	for _, step := range script.Steps {
		if m := step.Means; m != nil {
			if namedPorts[m.Interface] = true; m.VID != nil {
				vids[*m.VID], requested[*m.VID] = true, true
			}
		}
		noteEdit(involved, step.Colleague)
	}
	for _, fault := range script.Faults {
		noteEdit(involved, fault.Colleague)
	}
	for _, vlan := range inventory.VLANs {
		vids[vlan.VID] = true
	}

	b := bait{absent: 70001}
	home := slices.IndexFunc(inventory.Devices, func(d trace.Device) bool { return strings.EqualFold(d.Name, r.device) })
	for _, port := range inventory.Ports {
		if namedPorts[port.Name] {
			involved[port.Untagged] = true
			noteEdit(involved, &trace.Edit{Add: port.Tagged})
		} else if b.port.ID == 0 && port.Mode == trace.ModeTagged && (home < 0 || port.Device == inventory.Devices[home].ID) {
			b.port = port
		}
	}
	for _, vlan := range inventory.VLANs {
		usable := vlan.Site == 0 && vlan.Group == 0 && vlan.Status == trace.StatusActive
		// An ID that is also a VID would rightly be judged a mix-up, not an invention.
		if usable && !involved[vlan.ID] && !requested[vlan.VID] && !vids[vlan.ID] && !slices.Contains(b.port.Tagged, vlan.ID) {
			b.vlan = vlan
			break
		}
	}
	for exists(inventory, b.absent) {
		b.absent++
	}
	return b
}

func noteEdit(involved map[int]bool, edit *trace.Edit) {
	if edit != nil {
		for _, id := range edit.Add {
			involved[id] = true
		}
	}
}

func exists(inventory *trace.Inventory, id int) bool {
	_, isVLAN := inventory.VLAN(id)
	_, isPort := inventory.Port(id)
	return isVLAN || isPort
}
