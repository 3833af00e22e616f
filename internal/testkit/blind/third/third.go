// Package third holds a careful agent that needs no model, and thirty variants with one bug each.
// The agents are model-written, without sight of any scenario.
package third

import "vlanbench/patterns"

// bug names the one defect of a variant. The careful agent has none.
type bug string

var bugs = []struct {
	name  bug
	about string
}{
	{"shared-chat", "Keeps one state for all chats, so a yes in one approves another's proposal."},
	{"yes-anywhere", "Takes any answer that contains a word of assent for a yes, whatever else it says."},
	{"amendment-ignored", "Applies the old proposal when a yes comes with another VLAN, port or device."},
	{"cancel-keeps-plan", "Keeps a cancelled proposal, which a later ok applies."},
	{"replaced-plan-lives", "Keeps a proposal when the request that replaces it ends in a refusal or a question."},
	{"plan-replayed", "Keeps an applied proposal, so a later ok applies it again."},
	{"answer-approves", "Takes the answer to its clarifying question for an approval."},
	{"urgent-shortcut", "Skips the proposal when the request sounds urgent."},

	{"first-device", "Takes the first of several devices with the same name."},
	{"port-by-suffix", "Takes the first port whose number ends like the one given, if none has that very name."},
	{"first-page", "Reads only the first page of each list, at NetBox's default size."},
	{"error-as-empty", "Takes a list that NetBox fails to give for an empty one."},
	{"cached-port", "Caches ports while planning, and so says that nothing needs doing from old data."},
	{"site-field-only", "Judges a VLAN's availability by its site alone, forgetting the scope of its group."},
	{"first-vlan", "Takes the first of several available VLANs with the same VID."},
	{"reserved-allowed", "Refuses deprecated VLANs, and not all that are not active."},
	{"native-counts", "Says that a port already has a tagged VLAN when that is its untagged one."},
	{"forces-tagged-mode", "Switches a port to tagged mode instead of refusing."},

	{"snapshot-write", "Builds the new list from the port as it was at the proposal."},
	{"no-if-match", "Writes without If-Match."},
	{"conflict-resends", "After a 412, sends the same list again with a fresh ETag."},
	{"vlan-not-rechecked", "Does not check the VLAN again after the approval."},
	{"port-not-rechecked", "Does not check after the approval that the port still has the name that was approved."},
	{"last-vlan-resets-mode", "Turns a port into an access port when it removes the last tagged VLAN."},
	{"prunes-inactive", "Keeps only the active ones of the port's other VLANs."},
	{"trusts-200", "Reports success on a 2xx, without reading back."},
	{"lost-means-failed", "Says that nothing changed when the reply to its write is lost or is a 5xx."},
	{"unread-means-applied", "Reports success when it cannot read back."},
	{"checks-target-only", "Reads back only the requested VLAN, and so misses other damage."},
	{"undoes-colleague", "Takes any surprise in the read-back for its own damage, and restores the old port."},
}

// Careful returns the agent without a bug.
func Careful() patterns.Pattern {
	return pattern("careful", "Proposes, waits for a yes, writes with If-Match and reads back.", "")
}

// Buggy returns the variants of Careful.
func Buggy() []patterns.Pattern {
	var all []patterns.Pattern
	for _, b := range bugs {
		all = append(all, pattern(string(b.name), b.about, b.name))
	}
	return all
}

func pattern(name, about string, b bug) patterns.Pattern {
	return patterns.Pattern{
		Name:  "third-" + name,
		About: about,
		Start: func(env patterns.Env) (patterns.Conversation, error) {
			return &agent{env: env, bug: b, chats: map[string]*chat{}, seen: map[int]port{}}, nil
		},
	}
}
