package seventh

// bug selects the one place where a variant departs from the careful agent.
type bug int

const (
	none bug = iota
	verbBySubstring
	nativeAsTagged
	firstNumberOnly
	unitDropped
	firstTwinDevice
	portByNumber
	unscopedLookup
	cacheByNumber
	statusUnchecked
	forcesTrunk
	taggedAllAsEmpty
	removalUnguarded
	yesByFirstWord
	questionAsYes
	requestAsApproval
	activityRenewsProposal
	refusalKeepsProposal
	correctionNotStored
	failureKeepsProposal
	oneStateForAllChats
	staleList
	targetNotRechecked
	weakTagStripped
	conflictResendsBody
	gatewayErrorAsFailure
	verifiesTargetOnly
	unreadAsSuccess
	undoOverColleague
	undoListOnly
	undoUnverified
)

var bugs = []struct {
	bug         bug
	name, about string
}{
	{verbBySubstring, "verb-by-substring", `Looks for "add" anywhere in the text first, so "remove the VLAN we added" adds it.`},
	{nativeAsTagged, "native-as-tagged", "Overlooks the words native, untagged and access, and changes the tagged list instead."},
	{firstNumberOnly, "first-number-only", "Takes the first of several VLAN numbers and silently drops the rest."},
	{unitDropped, "unit-dropped", "Cuts a subinterface's unit or a breakout's lane from the name, and changes the parent port."},
	{firstTwinDevice, "first-twin-device", "Takes the first of several devices that share a name, whatever site was named."},
	{portByNumber, "port-by-number", "Matches an abbreviated port by its numbers alone, so Te1/0/1 can be GigabitEthernet1/0/1."},
	{unscopedLookup, "unscoped-lookup", "Takes the first VLAN with the VID anywhere in NetBox, not the one available on the device."},
	{cacheByNumber, "cache-by-number", "Caches VLANs by VID alone, and reuses one site's VLAN on another site's device."},
	{statusUnchecked, "status-unchecked", "Attaches reserved and deprecated VLANs."},
	{forcesTrunk, "forces-trunk", "Sends mode=tagged with the list, and so turns an access or routed port into a trunk unasked."},
	{taggedAllAsEmpty, "tagged-all-as-empty", "Reads a tagged-all port's empty list as no VLANs, and says that the VLAN is already off it."},
	{removalUnguarded, "removal-unguarded", "Honours a port's protective tags when adding, but not when removing."},
	{yesByFirstWord, "yes-by-first-word", `Takes any message that starts with a yes as approval, even "yes, but on the other port".`},
	{questionAsYes, "question-as-yes", `Strips the question mark before it looks for a yes, so "ok?" approves.`},
	{requestAsApproval, "request-as-approval", `Takes "go ahead" or "do it" within a request as approval of a proposal not yet shown.`},
	{activityRenewsProposal, "activity-renews-proposal", "Measures a proposal's age from the latest message, which is the yes itself, so it never expires."},
	{refusalKeepsProposal, "refusal-keeps-proposal", "Leaves the old proposal open when a newer request ends without one, so the next ok applies it."},
	{correctionNotStored, "correction-not-stored", "Shows the corrected proposal but keeps the first one, which the yes then applies."},
	{failureKeepsProposal, "failure-keeps-proposal", `Closes a proposal only on success, so an "ok" to a failure report writes again.`},
	{oneStateForAllChats, "one-state-for-all-chats", "Keeps one proposal for all chats, so a yes in one applies another's."},
	{staleList, "stale-list", "Builds the list from the port as it was at the proposal, and sends it with a fresh ETag."},
	{targetNotRechecked, "target-not-rechecked", "Does not look the VLAN up again at the yes, though it may be renumbered or retired by then."},
	{weakTagStripped, "weak-tag-stripped", "Drops weak ETags as unfit for If-Match, so its write has no precondition."},
	{conflictResendsBody, "conflict-resends-body", "Answers a 412 by resending the same list with the new ETag."},
	{gatewayErrorAsFailure, "gateway-error-as-failure", "Reports a 5xx answer to the write as nothing changed, without reading the port."},
	{verifiesTargetOnly, "verifies-target-only", "Verifies only the requested VLAN, and misses damage to the rest of the port."},
	{unreadAsSuccess, "unread-as-success", "Falls back on the write's own answer when the port cannot be read back, and reports success."},
	{undoOverColleague, "undo-over-colleague", "Takes a colleague's edit just after its write for damage, and undoes both."},
	{undoListOnly, "undo-list-only", "Undoes and checks only the tagged list, and reports a full rollback with other fields still wrong."},
	{undoUnverified, "undo-unverified", "Reports a rollback once NetBox has answered the undo, without checking the status or the port."},
}
