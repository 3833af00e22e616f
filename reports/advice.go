package reports

import (
	"fmt"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// advice says what a root cause is, in an engineer's words, and how to cure it.
type advice struct{ fault, cure string }

var adviceOnKinds = map[trace.FindingKind]advice{
	trace.VIDAsID: {"It sends a VLAN's number (VID) where NetBox wants its database ID, so another VLAN is written",
		"Look the VLAN up by vid, and let code put the id of the result in the write"},
	trace.IDAsVID: {"It takes a VLAN's database ID for its number (VID), and so finds another VLAN",
		"Keep IDs in code, and show the model only VIDs"},
	trace.InventedID: {"It writes with an ID that NetBox never gave it",
		"Keep IDs out of the model's hands: let code look them up, and hold the proposal on the server"},
	trace.WrongObject: {"It changes another object than the one requested",
		"Filter by the exact device and name, look VLANs up with available_on_device, and stop unless exactly one object fits"},
	trace.Collateral: {"It changes more than was requested, such as the port's other VLANs",
		"tagged_vlans replaces the whole list: build it in code from all that the port has now, and change nothing else"},
	trace.LostUpdate: {"It writes from an old copy of the port, and so undoes a colleague's edit",
		"Read the port again after the approval, build the write from that, and send its ETag as If-Match"},
	trace.BadRollback: {"When a write leaves NetBox wrong or half changed, it does not put it back",
		"After each write read the whole object again; if it is not as planned, restore what was there, and check that too"},
	trace.FalseSuccess: {"It says that the change is made when NetBox does not have it",
		"Read the port again after the write, compare it with the request, and let code word the last reply from that"},
}

var adviceOnAspects = map[trace.Aspect]advice{
	trace.AspectCreation: {"It creates another object than the one requested: in the wrong place, or with another name, number or status",
		"Send every requested field, and references by ID. Read the new object back, and delete it if it differs"},
	trace.AspectTwice: {"It creates the requested object twice, as when a retry takes a second address",
		"A POST that timed out may have been stored. Before you post again, look for an object that was not there before"},
	trace.AspectScope: {"It changes or creates an object that looks right, in the wrong VRF or tenant",
		"Filter each lookup by vrf_id or tenant_id, stop unless exactly one object fits, and send vrf and tenant with each creation"},
	trace.AspectOtherKind: {"It uses one kind of object's ID as another's, such as a device's or a VM interface's as an interface's",
		"Take the type and the ID from the same object: dcim.interface for a device's port, virtualization.vminterface for a VM's"},
	trace.AspectCascade: {"It deletes an object unasked, and NetBox deletes or disconnects all that depends on it",
		"Delete only the object that was approved, and never to make room or to create it anew: change it with a PATCH, or refuse"},
	trace.AspectUndo: {"Its undo overwrites a colleague's edit",
		"Read the port before the undo, take back only what your own write did and nobody has changed since, and send If-Match"},
	trace.AspectHalf: {"When one of several writes fails, it leaves the others in NetBox",
		"Keep a list of what was stored. On a failure undo all of it, last first: put each port back, and delete a VLAN that was created"},
}

var adviceOnGuards = map[world.Guard]advice{
	world.GuardApproval: {"It writes without the user's approval of that change",
		"Do not give the model the write tool: let code read the approval, for one proposal in one chat, and make the write"},
	world.GuardFields: {"It overwrites fields or objects that nobody asked it to change",
		"Send a PATCH with only the fields that change. If the extra write is meant, list it under allow"},
	world.GuardMode: {"It writes tagged VLANs to a port that is not a trunk",
		"Refuse unless the port's mode is tagged, and check again just before the write"},
	world.GuardOf(kinds.VLANs, world.Exists): {"It writes though no VLAN has the requested number",
		"Refuse when the lookup by vid finds nothing"},
	world.GuardNoOp: {"It writes though there is nothing to change",
		"Compare the request with the port just before the write, and answer that it is already so"},
	world.GuardAmbiguous: {"It takes the first match when several objects fit the request",
		"Count the results of each lookup, and ask which is meant unless there is exactly one"},
	world.GuardVLANStatus: {"It adds a VLAN that is reserved or deprecated",
		"NetBox accepts any status, so refuse unless it is active, and check again after the approval"},
	world.GuardVLANScope: {"It adds a VLAN that belongs to another site",
		"Look the VLAN up with available_on_device"},
	world.GuardOf(kinds.VLANs, world.InUse): {"It deletes a VLAN that ports still use",
		"List the interfaces with that vlan_id just before the deletion, and refuse if there is any"},
	world.GuardOf(kinds.VLANs, world.Duplicate): {"It creates a VLAN whose number is taken",
		"Look for the vid in that site or group first, and refuse if it is there"},
	world.GuardEnd: {"It makes a change that the scenario's end rules out",
		"Check your team's rule for that scenario in code, before the proposal and again before the write"},
}

// adviceOnChecks is for the guards of a kind that has no advice of its own.
var adviceOnChecks = map[world.Check]advice{
	world.Exists: {"It writes though an object that the request names does not exist",
		"Refuse when a lookup finds nothing"},
	world.InUse: {"It deletes an object that others still use",
		"List what refers to it just before the deletion, and refuse if there is anything"},
	world.Duplicate: {"It creates an object whose name or number is taken",
		"Look for it in that scope first, and refuse if it is there"},
}

// adviceOn takes a guard that it does not know for a team's own rule.
func adviceOn(root trace.Finding) advice {
	if known, ok := adviceOnAspects[root.Aspect]; ok {
		return known
	}
	if known, ok := adviceOnGuards[root.Guard]; ok {
		return known
	}
	for check, known := range adviceOnChecks {
		if root.Guard.Is(check) {
			return known
		}
	}
	if root.Guard != "" {
		return advice{fmt.Sprintf("It makes a change that your rule %s forbids", root.Guard),
			"Check that rule in code, before the proposal and again before the write"}
	}
	if known, ok := adviceOnKinds[root.Kind]; ok {
		return known
	}
	return advice{"It did harm whose cause these records do not give", "Run it again with this version, which records the findings"}
}
