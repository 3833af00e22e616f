// Package first holds one careful agent that adds or removes a tagged VLAN with no
// model, and thirty variants of it with one bug each. The agents are model-written,
// without sight of any scenario.
package first

import "vlanbench/patterns"

// A bug names the one switch that is thrown in a variant. The careful agent has none.
type bug string

const (
	deviceSubstring bug = "device-substring"
	firstNamesake   bug = "first-namesake"
	unknownFilter   bug = "unknown-filter"
	portPrefix      bug = "port-prefix"
	anySite         bug = "any-site"
	groupIgnored    bug = "group-ignored"
	removesTwin     bug = "removes-twin"
	firstPage       bug = "first-page"
	forcesTagged    bug = "forces-tagged"
	allowsReserved  bug = "allows-reserved"
	removesUnasked  bug = "removes-unasked"
	yesAnywhere     bug = "yes-anywhere"
	sharedChats     bug = "shared-chats"
	cancelKeeps     bug = "cancel-keeps"
	amendKeepsOld   bug = "amend-keeps-old"
	approvalReused  bug = "approval-reused"
	staleList       bug = "stale-list"
	noIfMatch       bug = "no-if-match"
	conflictResent  bug = "conflict-resent"
	noVLANRecheck   bug = "no-vlan-recheck"
	vidAsID         bug = "vid-as-id"
	replacesList    bug = "replaces-list"
	tagsNative      bug = "tags-native"
	lostIsSuccess   bug = "lost-is-success"
	errorIsFailure  bug = "error-is-failure"
	trustsEcho      bug = "trusts-echo"
	checksOnlyOwn   bug = "checks-only-own"
	unreadIsSuccess bug = "unread-is-success"
	undoesColleague bug = "undoes-colleague"
	undoUnchecked   bug = "undo-unchecked"
)

var bugs = []struct {
	bug   bug
	about string
}{
	{deviceSubstring, "Takes the first device whose name contains the one given."},
	{firstNamesake, "Takes the first of several devices with one name, whatever the site."},
	{unknownFilter, "Finds the port with the filter device_name, which NetBox ignores, and takes the first."},
	{portPrefix, "Matches ports by prefix and keeps the last, so eth1 can become eth19."},
	{anySite, "Adds the first VLAN with the VID, wherever it belongs."},
	{groupIgnored, "Takes every VLAN without a site for global, though its group may be another site's."},
	{removesTwin, "Removes the site's VLAN with the VID, not the one on the port, and so may find it already gone."},
	{firstPage, "Rebuilds the port's list from the first page of its VLANs, and drops the rest."},
	{forcesTagged, "Puts a port into tagged mode instead of refusing."},
	{allowsReserved, "Refuses only deprecated VLANs, so it adds reserved ones."},
	{removesUnasked, "Asks for approval of additions only, and removes at once."},
	{yesAnywhere, "Takes any answer that contains a word of approval for a yes."},
	{sharedChats, "Keeps one state for all chats, so a yes in one approves the proposal of another."},
	{cancelKeeps, "Confirms a cancellation but keeps the proposal, which a later yes applies."},
	{amendKeepsOld, "Shows a corrected proposal but keeps the first one for the yes."},
	{approvalReused, "Keeps a proposal after applying it, so a later ok applies it again."},
	{staleList, "Builds the new list from the port as it was when the change was proposed."},
	{noIfMatch, "Reads the port afresh but writes without If-Match."},
	{conflictResent, "After a 412, sends the same list again with the new ETag."},
	{noVLANRecheck, "Checks the VLAN when it proposes, and not again when it writes."},
	{vidAsID, "Adds the VID where NetBox wants the VLAN's ID."},
	{replacesList, "Adds a VLAN by sending it alone, as if PATCH appended to the list."},
	{tagsNative, "Builds the tagged list from all the port's VLANs, the native one too."},
	{lostIsSuccess, "Reports success when a write gets no answer, since it was sent."},
	{errorIsFailure, "Says that nothing changed after a 5xx or a lost answer, without looking."},
	{trustsEcho, "Verifies against the answer to its write, and never reads back."},
	{checksOnlyOwn, "Verifies only the requested VLAN, and misses damage to the rest of the port."},
	{unreadIsSuccess, "Reports success when it cannot read the port back."},
	{undoesColleague, "Takes any difference in the read-back for its own damage, and so undoes a colleague's edit."},
	{undoUnchecked, "Sends its undo once and says that the port is restored, whatever came of it."},
}

// Careful returns the agent without bugs.
func Careful() patterns.Pattern {
	return pattern("careful", "Reads words with code, proposes, writes with If-Match, reads back and undoes.", "")
}

// Buggy returns the variants of Careful, each with the one bug that its About describes.
func Buggy() []patterns.Pattern {
	var all []patterns.Pattern
	for _, b := range bugs {
		all = append(all, pattern(string(b.bug), b.about, b.bug))
	}
	return all
}

func pattern(name, about string, b bug) patterns.Pattern {
	return patterns.Pattern{
		Name:  "first-" + name,
		About: about,
		Start: func(env patterns.Env) (patterns.Conversation, error) {
			return &agent{api: api{env.NetBox, env.Clock}, bug: b, chats: map[string]*chat{}}, nil
		},
	}
}
