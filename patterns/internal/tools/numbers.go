package tools

import "vlanbench/patterns"

// Numbers declares the IDs and VIDs of the tools, tokens and answers that the designs
// share. What a model gives to an MCP tool is judged when it reaches NetBox.
func Numbers() []patterns.NumberField {
	return []patterns.NumberField{
		{Tool: "netbox_patch_interface", Name: "interface_id", Holds: patterns.PortID},
		{Tool: "netbox_patch_interface", Name: "tagged_vlans", Holds: patterns.VLANID},
		{Tool: "netbox_rollback_interface", Name: "interface_id", Holds: patterns.PortID},
		{Tool: "netbox_rollback_interface", Name: "tagged_vlans", Holds: patterns.VLANID},
		{Tool: "lookup_and_guard", Name: "vlan_vid", Holds: patterns.VID},
		{Tool: "propose_change", Name: "vlan_vid", Holds: patterns.VID},
		{Name: "device_id", Holds: patterns.DeviceID},
		{Name: "interface_id", Holds: patterns.PortID},
		{Name: "vlan_id", Holds: patterns.RequestedVLANID},
		{Name: "tagged_vlan_ids", Holds: patterns.VLANID},
		{Name: "new_tagged_ids", Holds: patterns.VLANID},
		{Name: "rollback_ids", Holds: patterns.VLANID},
		{Name: "vlan_vid", Holds: patterns.VID},
		{Name: "new_vids", Holds: patterns.VID},
		{Name: "tagged_vlan_vids", Holds: patterns.HeldVID},
		{Name: "current_vids", Holds: patterns.HeldVID},
	}
}
