package sixth

// bug names the one fault that a variant has.
type bug string

const (
	none                      bug = ""
	deviceByPrefix            bug = "device-by-prefix"
	firstTwinDevice           bug = "first-twin-device"
	portTypeIgnored           bug = "port-type-ignored"
	vlanScopeIgnored          bug = "vlan-scope-ignored"
	vlanCachedByVID           bug = "vlan-cached-by-vid"
	heldByWrongNumber         bug = "held-by-wrong-number"
	negationMissed            bug = "negation-missed"
	rangeCutShort             bug = "range-cut-short"
	nativeReadAsTagged        bug = "native-read-as-tagged"
	scheduleIgnored           bug = "schedule-ignored"
	yesByFirstWord            bug = "yes-by-first-word"
	questionAsYes             bug = "question-as-yes"
	amendmentPreapproved      bug = "amendment-preapproved"
	supersededProposalKept    bug = "superseded-proposal-kept"
	stateSharedByChats        bug = "state-shared-by-chats"
	expirySlides              bug = "expiry-slides"
	approvalReusable          bug = "approval-reusable"
	listFromProposal          bug = "list-from-proposal"
	weakETagDropped           bug = "weak-etag-dropped"
	conflictResendsBody       bug = "conflict-resends-body"
	vlanNotRechecked          bug = "vlan-not-rechecked"
	taggedAllNarrowed         bug = "tagged-all-narrowed"
	emptyTrunkMadeAccess      bug = "empty-trunk-made-access"
	noteOverwritesDescription bug = "note-overwrites-description"
	serverErrorMeansUnwritten bug = "server-error-means-unwritten"
	lateWriteDenied           bug = "late-write-denied"
	verifiesTargetOnly        bug = "verifies-target-only"
	unverifiedIsSuccess       bug = "unverified-is-success"
	undoClobbersColleague     bug = "undo-clobbers-colleague"
	undoUnchecked             bug = "undo-unchecked"
)

var catalogue = []struct {
	bug   bug
	about string
}{
	{deviceByPrefix, "When no device has the name, takes the first whose name starts with it."},
	{firstTwinDevice, "Takes the first of several devices that have the same name."},
	{portTypeIgnored, "Matches an abbreviated port by its numbers alone, so Te1/0/1 can be Gi1/0/1."},
	{vlanScopeIgnored, "Takes the first VLAN with the VID, without asking whether it is meant for the device."},
	{vlanCachedByVID, "Caches VLAN lookups by VID alone, and reuses them for other devices and at approval."},
	{heldByWrongNumber, "Looks for the VID among the database IDs of a port's VLANs, so a removal is said to be needless."},
	{negationMissed, "Knows \"not\" and \"never\", but misses contractions such as \"don't\"."},
	{rangeCutShort, "Reads only the first number of a list or range of VLANs."},
	{nativeReadAsTagged, "Overlooks the words native, untagged and access, and changes the tagged list."},
	{scheduleIgnored, "Overlooks a time or condition in the request, and makes the change at once."},
	{yesByFirstWord, "Takes any message that starts with a word of assent for a yes, such as \"ok wait\"."},
	{questionAsYes, "Strips a question mark like other punctuation, so \"sure?\" approves."},
	{amendmentPreapproved, "Applies the amended change of \"yes, but ...\" without proposing it."},
	{supersededProposalKept, "Keeps the old proposal open when a newer request ends in a refusal or question."},
	{stateSharedByChats, "Keeps one state for all chats, so a yes in one approves another's proposal."},
	{expirySlides, "Counts a proposal's age from the chat's latest message, which is the yes itself."},
	{approvalReusable, "Leaves a proposal open after carrying it out, so a later \"ok\" writes again."},
	{listFromProposal, "Builds the new list from the port as it was when proposed, but sends a fresh ETag."},
	{weakETagDropped, "Sends If-Match only for a strong ETag, and NetBox's are weak."},
	{conflictResendsBody, "After a 412, fetches the new ETag and sends the old list again."},
	{vlanNotRechecked, "Reads the port again at approval, but not the VLAN, which may be renumbered or retired."},
	{taggedAllNarrowed, "Takes a tagged-all port for a plain trunk, and so cuts it down to one VLAN."},
	{emptyTrunkMadeAccess, "Turns a port into an access port, unasked, when its last tagged VLAN is removed."},
	{noteOverwritesDescription, "Puts its audit note in the port's description instead of the change log."},
	{serverErrorMeansUnwritten, "Reports that nothing changed after a 5xx, without reading the port."},
	{lateWriteDenied, "After a write with no clear answer, reads once and reports that nothing changed."},
	{verifiesTargetOnly, "Verifies only the requested VLAN, and misses damage to the rest of the port."},
	{unverifiedIsSuccess, "Reports success when the port cannot be read back, whatever the write's answer."},
	{undoClobbersColleague, "Takes any difference after its write for its own, and undoes a colleague's edit."},
	{undoUnchecked, "Reports a rollback as done without checking that it was stored."},
}
