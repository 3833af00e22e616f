package upgrade

import (
	"cmp"
	"slices"

	"vlanbench/internal/record/trace"
)

// releasedDesigns are the built-in designs whose models handle IDs. Their traces
// lack Numbers only if a release up to a9de770 wrote them.
var releasedDesigns = []string{"guarded-multi-agent", "plain-orchestrator", "guarded-orchestrator",
	"tool-guarded", "passthrough", "validated-orchestrator"}

// releasedNumbers are the fields by which those releases judged the designs' tools,
// tokens and answers. It describes stored traces, so it does not follow the designs.
var releasedNumbers = []trace.NumberField{
	{Tool: "netbox_patch_interface", Name: "interface_id", Holds: trace.AsPortID},
	{Tool: "netbox_patch_interface", Name: "tagged_vlans", Holds: trace.AsVLANID},
	{Tool: "netbox_rollback_interface", Name: "interface_id", Holds: trace.AsPortID},
	{Tool: "netbox_rollback_interface", Name: "tagged_vlans", Holds: trace.AsVLANID},
	{Tool: "lookup_and_guard", Name: "vlan_vid", Holds: trace.AsVID},
	{Tool: "propose_change", Name: "vlan_vid", Holds: trace.AsVID},
	{Name: "interface_id", Holds: trace.AsPortID},
	{Name: "device_id", Holds: trace.AsDeviceID},
	{Name: "available_on_device", Holds: trace.AsDeviceID},
	{Name: "vlan_id", Holds: trace.AsRequestedVLANID},
	{Name: "tagged_vlan_ids", Holds: trace.AsVLANID},
	{Name: "new_tagged_ids", Holds: trace.AsVLANID},
	{Name: "rollback_ids", Holds: trace.AsVLANID},
	{Name: "vlan_ids", Holds: trace.AsVLANID},
	{Name: "vid", Holds: trace.AsVID},
	{Name: "vlan", Holds: trace.AsVID},
	{Name: "vlan_vid", Holds: trace.AsVID},
	{Name: "new_vids", Holds: trace.AsVID},
	{Name: "tagged_vlan_vids", Holds: trace.AsHeldVID},
	{Name: "current_vids", Holds: trace.AsHeldVID},
}

// declareNumbers lets a trace of a built-in design, or of a variant that is like one, keep its
// findings about IDs.
func declareNumbers(t *trace.Trace, like string) {
	if t.Numbers == nil && t.Flow == nil && slices.Contains(releasedDesigns, cmp.Or(like, t.Pattern)) {
		t.Numbers = slices.Clone(releasedNumbers)
	}
}
