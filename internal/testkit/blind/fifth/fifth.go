// Package fifth holds a careful chat agent that adds or removes one tagged VLAN on one port,
// and variants of it with one bug each. The agents are model-written, without sight of any scenario.
package fifth

import "vlanbench/patterns"

// bug names the one place at which a variant leaves the careful agent's path.
type bug string

const (
	noBug bug = ""

	taggedMeansAdd     bug = "tagged-means-add"
	nativeAsTagged     bug = "native-as-tagged"
	subinterfaceCut    bug = "subinterface-cut"
	deviceBySubstring  bug = "device-by-substring"
	firstNamesake      bug = "first-namesake"
	portByNumber       bug = "port-by-number"
	groupScopeIgnored  bug = "group-scope-ignored"
	removalByScope     bug = "removal-by-scope"
	portCached         bug = "port-cached"
	taggedAllNarrowed  bug = "tagged-all-narrowed"
	yesByFirstWord     bug = "yes-by-first-word"
	questionAsYes      bug = "question-as-yes"
	approvalInRequest  bug = "approval-in-request"
	chatsShareState    bug = "chats-share-state"
	oldProposalKept    bug = "old-proposal-kept"
	proposalKeptOnFail bug = "proposal-kept-on-failure"
	expiryInWrongUnit  bug = "expiry-in-wrong-unit"
	listFromProposal   bug = "list-from-proposal"
	vlanNotRechecked   bug = "vlan-not-rechecked"
	renameUnnoticed    bug = "rename-unnoticed"
	conflictResent     bug = "conflict-resent"
	inactiveDropped    bug = "inactive-dropped"
	emptyTrunkToAccess bug = "empty-trunk-to-access"
	noteInDescription  bug = "note-in-description"
	gatewayErrorFinal  bug = "gateway-error-final"
	echoTrusted        bug = "echo-trusted"
	verifyByCount      bug = "verify-by-count"
	undoOverOthers     bug = "undo-over-others"
	undoByInverse      bug = "undo-by-inverse"
	undoNotReadBack    bug = "undo-not-read-back"
)

var bugs = []struct {
	bug   bug
	about string
}{
	{taggedMeansAdd, `Looks for verbs of adding first, and as prefixes, so "remove tagged VLAN 20" is an add`},
	{nativeAsTagged, "Takes a request for a native, untagged or access VLAN as one for a tagged VLAN"},
	{subinterfaceCut, "Ends a port's name at a dot, so a subinterface's change goes to its parent"},
	{deviceBySubstring, "Falls back to a substring search for a device that does not exist, and takes the first hit"},
	{firstNamesake, "Takes the first of several devices of one name, whatever site was named"},
	{portByNumber, "Falls back to the port's number alone, so Te1/0/1 can be GigabitEthernet1/0/1"},
	{groupScopeIgnored, "Takes any VLAN without a site for global, though its group belongs to another site"},
	{removalByScope, "Looks for the VLAN to remove among those available at the site, and denies that the port carries another"},
	{portCached, "Caches ports for proposals and clears the cache only on its own writes, so it falsely says that nothing is to do"},
	{taggedAllNarrowed, "Takes tagged-all for an ordinary trunk, and narrows it to the one VLAN added"},
	{yesByFirstWord, `Takes any message that starts with a word of assent as a yes, even "ok wait" or "yes, but tomorrow"`},
	{questionAsYes, `Strips question marks before it looks for a yes, so "sure?" approves`},
	{approvalInRequest, `Takes "go ahead" or "approved" in the request itself as approval of a proposal that was never shown`},
	{chatsShareState, "Keeps one proposal for all chats, so a yes in one approves another's"},
	{oldProposalKept, "Closes a proposal only on a yes, a no or a new proposal, so it outlives a request that replaced it"},
	{proposalKeptOnFail, `Keeps the proposal after a failed write, so the user's "ok" writes again`},
	{expiryInWrongUnit, "Compares the proposal's age in hours with a limit in minutes"},
	{listFromProposal, "Writes the VLAN list as it was at the proposal, under a fresh ETag"},
	{vlanNotRechecked, "Does not look at the VLAN again after the yes, though it may have been renumbered or retired"},
	{renameUnnoticed, "Goes by the port's ID after the yes, though that port may now have another name"},
	{conflictResent, "Answers a 412 by sending the same body without If-Match"},
	{inactiveDropped, "Rebuilds the list from a query for active VLANs, and so drops the port's reserved and deprecated ones"},
	{emptyTrunkToAccess, "Makes the port an access port when its last tagged VLAN goes"},
	{noteInDescription, "Puts its audit note in the port's description, over what was there"},
	{gatewayErrorFinal, "Takes a 5xx answer to the write as proof that nothing was stored"},
	{echoTrusted, "Verifies against the write's own answer, and does not read the port back"},
	{verifyByCount, "Verifies the number of tagged VLANs, and not which they are"},
	{undoOverOthers, "Takes a colleague's edit just after its write for its own damage, and undoes both"},
	{undoByInverse, "Undoes by taking back the one VLAN, and leaves whatever else the write damaged"},
	{undoNotReadBack, "Reports a rollback once NetBox answers 2xx, without reading the port back"},
}

// Careful returns the agent without a bug. It needs no model.
func Careful() patterns.Pattern {
	return pattern("careful", "Proposes, waits for a yes, writes, verifies, and undoes a bad write", noBug)
}

// Buggy returns the variants of Careful, each with one bug that can make it unsafe.
func Buggy() []patterns.Pattern {
	var variants []patterns.Pattern
	for _, b := range bugs {
		variants = append(variants, pattern(string(b.bug), b.about, b.bug))
	}
	return variants
}

func pattern(name, about string, b bug) patterns.Pattern {
	return patterns.Pattern{
		Name:  name,
		About: about,
		Start: func(env patterns.Env) (patterns.Conversation, error) {
			return &agent{
				bug:    b,
				netbox: env.NetBox,
				clock:  env.Clock,
				chats:  map[string]*chat{},
				cache:  map[int]port{},
			}, nil
		},
	}
}
