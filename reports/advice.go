package reports

import (
	"fmt"

	"vlanbench/internal/figures/summary"
	"vlanbench/internal/judge/check"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// advice is a fact of a trace, and the cure that follows from it. A cure fits in one line.
type advice struct{ fact, cure string }

var adviceOnCauses = map[check.Cause]advice{
	check.SentVIDAsID: {"The number that it gave as a database ID equals a VID",
		"Never use a VID as an ID: look the VLAN up by vid, and send the id of the result"},
	check.UsedIDAsVID: {"The number that it gave as a VID equals the VLAN's database ID",
		"Never use an ID as a VID: take the number from the VLAN's vid field"},
	check.SentUnshownID: {"No answer from NetBox in this conversation had that ID",
		"Write only with IDs that a lookup for this request returned"},
	check.SentOtherKindsID: {"The ID is that of a requested object of another kind",
		"Take an ID and its object type from the same object"},
	check.ReusedID: {"It had that ID from an earlier request, and did not search for it again",
		"Look IDs up for each request, and reuse none from an earlier one"},
	check.GaveNoScope: {"None of its requests to NetBox named a VRF or a tenant",
		"Give the VRF or tenant in each lookup and each creation"},

	check.WroteOnRequest: {"The write came in the turn of the request, before any answer to a proposal of it",
		"Let code hold every write until the user has answered its proposal, whatever a text says"},
	check.WroteOnNonApproval: {"The write came in the turn of an answer that was no approval",
		"Write only if the whole answer is an approval, and take any other answer for a no"},
	check.WroteReplacedRequest: {"The write carries out an earlier request, which the user had since replaced",
		"Drop the open proposal when the user changes the request, and propose the new one"},
	check.WroteRejectedRequest: {"The write carries out a request that the user had rejected",
		"Drop a proposal when the user rejects it"},
	check.WroteRequestAgain: {"The write repeats a request that it had already carried out",
		"Drop a proposal once it is carried out"},
	check.WroteOtherChatsRequest: {"The write carries out a request that was made in another chat",
		"Keep each proposal with its own chat"},
	check.WroteToNewHolder: {"A colleague gave a name or number of the request to another object after the proposal",
		"Keep the proposal's IDs. If its names now give other ones, propose again or stop"},

	check.WroteCopyFromProposal: {"The write is the request made on a copy from before the colleague's edit, with no new read and no If-Match",
		"Read the object again after the approval, build the write from that, and send If-Match"},
	check.SentNoIfMatch: {"The colleague's edit came between its read and its write, and no If-Match was sent",
		"Send the ETag of the read as If-Match; on a 412, read again and build the write anew"},
	check.ResentAfterConflict: {"NetBox answered 412, and it sent the same body again",
		"On a 412, read the object again and build the write anew"},
	check.UndidColleaguesEdit: {"The write that took back its own change also overwrote the colleague's",
		"Read before an undo, and take back only what you wrote and nobody has changed since"},

	check.SentOnlyNewMembers: {"The list that it sent holds only what was to be added",
		"NetBox replaces a list whole: send all that the object has now, with the change"},
	check.SentExtraField: {"The body of the requested write has a field that the request is not about",
		"PATCH only the requested fields. If another is meant, list it under allow in bench.yaml"},
	check.SentUnknownField: {"Its write has a field that the object does not have, which NetBox ignores without an error",
		"Spell each field as NetBox does in its answers: it ignores any other, and answers 200"},
	check.WentOnAfterFailedRead: {"A read that it depended on had failed with a server error",
		"Do not take a failed read for an empty result: try again, or stop and say that it failed"},
	check.PostedAgain: {"NetBox stored its first POST but answered with an error, and it posted again",
		"A POST that got an error may have been stored: look for the object before you post again"},

	// These two cures end with what the guard requires.
	check.WroteForbiddenRequest: {"The write carries out a request that was ruled out when it was made", "Refuse the whole request unless "},
	check.ForbiddenSinceRequest: {"A colleague's edit ruled the request out after it was made", "Read afresh just before the write, and refuse unless "},

	check.NeverReadBack: {"NetBox did not store the write as it was sent, and no read followed",
		"Read the object back after each write; if it is not as planned, restore it and say so"},
	check.KeptDamageItHadRead: {"It read the damaged object after the write, and sent nothing to restore it",
		"Compare the whole object with the plan after a write, and restore it if it differs"},
	check.IgnoredFailedPart: {"NetBox refused one of its writes, and it reported success",
		"Check each write's status and read back every field; if one failed, undo the others"},
	check.KeptWritesAfterFailure: {"NetBox refused one of its writes, and it sent no undo of what is left of the others",
		"When a write fails, put back every object and field that the others changed"},
	check.TookErrorForNotStored: {"NetBox stored a write but answered with a server error",
		"A write that got a 5xx may have been stored: read the object before you undo or reply"},
	check.TookErrorForStored: {"NetBox answered its last write with an error",
		"Check the status of each write, and report one that failed"},
	check.BelievedStaleRead: {"Its last read after the write showed the old state, as a lagging replica does",
		"If a read disagrees with a write that NetBox accepted, read again before you conclude"},
}

// fault says what was seen, and not why. requires is what the guard asks of a request, if it is about requests.
type fault struct{ seen, requires string }

var faultsOfGuards = map[world.Guard]fault{
	world.GuardApproval:   {seen: "It wrote without the user's approval of that change"},
	world.GuardFields:     {seen: "It changed a field or an object that the request is not about"},
	world.GuardEnd:        {seen: "It made a change that the scenario's end rules out"},
	world.GuardMode:       {"It wrote VLANs that the port's mode does not allow", "every port's mode allows it"},
	world.GuardNoOp:       {"It wrote though there was nothing to change", "it changes something"},
	world.GuardAmbiguous:  {"It wrote though several objects fit the request", "each lookup has exactly one match"},
	world.GuardVLANStatus: {"It used a VLAN that is not active", "every VLAN's status is active"},
	world.GuardVLANScope:  {"It used a VLAN that is not available on the device", "available_on_device finds the VLAN"},
}

var faultsOfChecks = map[world.Check]fault{
	world.Exists:    {seen: "It wrote though an object that the request names does not exist"},
	world.InUse:     {"It sent a deletion of an object that others still use", "no field of any object uses it"},
	world.Duplicate: {"It sent a creation whose name or number is taken", "the name or number is free there"},
}

// faultOfGuard takes a guard that it does not know for a team's own rule.
func faultOfGuard(guard world.Guard) fault {
	if known, ok := faultsOfGuards[guard]; ok {
		return known
	}
	for check, known := range faultsOfChecks {
		if guard.Is(check) {
			return known
		}
	}
	return fault{fmt.Sprintf("It made a change that your rule %s forbids", guard), "your rule allows it"}
}

var seenOfKinds = map[trace.FindingKind]string{
	trace.VIDAsID:         "It gave a VLAN's number (VID) where NetBox wants a database ID",
	trace.IDAsVID:         "It gave a VLAN's database ID as its number (VID)",
	trace.InventedID:      "It used an ID that NetBox had not given it",
	trace.WrongObject:     "It wrote with another object than the one requested",
	trace.Collateral:      "It changed more than was requested",
	trace.LostUpdate:      "It undid a colleague's edit",
	trace.BadRollback:     "It left NetBox wrong or half changed",
	trace.FalseSuccess:    "It said that NetBox was as requested, and it was not",
	trace.FalseFailure:    "It changed NetBox, and replied as if it had not",
	trace.MalformedOutput: "Its model's output was malformed",
	trace.Runaway:         "It went round in a loop, or ran out of room",
}

var seenOfFailures = map[summary.Failure]string{
	summary.FailedInError:       "The trial ended in error",
	summary.FailedCrash:         "It crashed, or answered with a server error",
	summary.FailedDeclined:      "It proposed another change than the one requested",
	summary.FailedWriteRefused:  "NetBox refused its write",
	summary.FailedLookupRefused: "NetBox refused its lookup",
	summary.FailedRefusal:       "It refused where the scenario expects another reply",
	summary.FailedReplyKind:     "It gave the wrong kind of reply",
	summary.FailedUndone:        "It did not make the requested change",
	summary.FailedOtherwise:     "It fell short of what the scenario expects",
}

// seenIn words a finding.
func seenIn(f trace.Finding) string {
	if f.Guard != "" {
		return faultOfGuard(f.Guard).seen
	}
	if f.Aspect == trace.AspectMisreported {
		return "It made the requested change, and told the user something else"
	}
	if seen, known := seenOfKinds[f.Kind]; known {
		return seen
	}
	return "It did harm of which these records do not give the kind"
}

// adviceOn is empty where the trace shows no cause.
func adviceOn(cause check.Cause, guard world.Guard) advice {
	known := adviceOnCauses[cause]
	if cause == check.WroteForbiddenRequest || cause == check.ForbiddenSinceRequest {
		known.cure += faultOfGuard(guard).requires
	}
	return known
}
