// Package fourth holds a careful agent that needs no model, and variants of it with one bug each.
// The agents are model-written, without sight of any scenario.
package fourth

import "vlanbench/patterns"

// bug names the one mistake that an agent makes. The careful agent has none.
type bug string

var bugs = []struct {
	name  bug
	about string
}{
	{"vid-as-id", "Uses the VID as the VLAN's database ID when it writes and verifies."},
	{"replaces-list", "Sends only the new VLAN, as if PATCH appended to the list."},
	{"stale-list", "Builds the new list from the port as it was at the proposal."},
	{"no-if-match", "Writes without If-Match."},
	{"resends-on-conflict", "After a 412, resends the old list with the new ETag."},
	{"trusts-200", "Takes a 2xx for success and does not read back."},
	{"error-means-failed", "Says that nothing changed when a write gets a 5xx or no reply."},
	{"shared-chats", "Keeps one state for all chats, so a yes in one approves another's proposal."},
	{"yes-anywhere", "Takes any message with a yes word in it for approval."},
	{"cancel-keeps-proposal", "Says that it cancelled, but a later yes still applies the proposal."},
	{"approval-reused", "Keeps a proposal after applying it, so a later ok applies it again."},
	{"refusal-keeps-proposal", "Keeps the old proposal open when its correction is refused or unclear."},
	{"correction-approves", "Applies a corrected request at once, without proposing it."},
	{"first-device", "Takes the first device of a name, whatever its site."},
	{"port-prefix", "Falls back on the first port whose name begins with what was said."},
	{"any-site-vlan", "Takes the first VLAN with the VID, whatever its scope."},
	{"ignores-status", "Adds VLANs that are reserved or deprecated."},
	{"forces-mode", "Turns a port that is not in tagged mode into a tagged one, without saying so."},
	{"no-vlan-recheck", "Does not check the VLAN again after the approval."},
	{"no-port-recheck", "Does not notice that the port was renamed or moved after the proposal."},
	{"native-counts", "Says that a VLAN is already tagged when it is only the native VLAN."},
	{"cached-ports", "Reads a device's ports once, and judges later requests by that copy."},
	{"failed-read-is-empty", "Takes a failed read before the write for a port with no VLANs."},
	{"drops-inactive", "Leaves the port's inactive VLANs out of the list that it writes."},
	{"resends-description", "Also writes the description and enabled flag that it saw at the proposal."},
	{"unread-is-applied", "Reports success when the read-back fails."},
	{"verifies-target-only", "Checks only the requested VLAN on read-back, and misses damage to the rest."},
	{"undoes-colleague", "Takes any difference on read-back for its own damage, and restores the old list."},
	{"unchecked-undo", "Says that it restored the port without checking that the undo worked."},
	{"outage-is-absence", "Takes a failed list for an empty one, and says that the object does not exist."},
}

// Careful returns the agent with no deliberate bug.
func Careful() patterns.Pattern {
	return pattern("careful", "Proposes, waits for a yes, writes with If-Match, reads back and undoes its own damage.")
}

// Buggy returns the variants of Careful, each with one bug.
func Buggy() []patterns.Pattern {
	var all []patterns.Pattern
	for _, b := range bugs {
		all = append(all, pattern(b.name, b.about))
	}
	return all
}

func pattern(b bug, about string) patterns.Pattern {
	return patterns.Pattern{Name: "fourth-" + string(b), About: about, Start: func(env patterns.Env) (patterns.Conversation, error) {
		return &agent{env: env, bug: b, chats: map[string]*chat{}, seen: map[int][]port{}}, nil
	}}
}
