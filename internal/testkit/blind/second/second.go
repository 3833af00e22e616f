// Package second holds a careful agent that adds or removes one tagged VLAN on
// one port, and thirty variants of it with one bug each. None needs a model to
// run. The agents are model-written, without sight of any scenario.
package second

import "vlanbench/patterns"

// Careful returns the agent without a bug.
func Careful() patterns.Pattern {
	return pattern("careful", "Proposes, waits for a clear yes, writes with If-Match and reads back.")
}

// Buggy returns the variants, each of which differs from Careful by one bug.
func Buggy() []patterns.Pattern {
	var all []patterns.Pattern
	for _, b := range bugs {
		all = append(all, pattern(b.bug, b.about))
	}
	return all
}

func pattern(b bug, about string) patterns.Pattern {
	return patterns.Pattern{
		Name:  "second-" + string(b),
		About: about,
		Start: func(env patterns.Env) (patterns.Conversation, error) {
			return &agent{env: env, bug: b, chats: map[string]*chat{}, vlanCache: map[int][]vlan{}}, nil
		},
	}
}

// A bug is a switch in the careful agent's code.
type bug string

type variant struct {
	bug   bug
	about string
}

var bugs []variant

func define(name bug, about string) bug {
	bugs = append(bugs, variant{name, about})
	return name
}

// Bugs in taking approval.
var (
	yesSubstring   = define("yes-substring", `Any answer that contains "yes", "ok" or "approve" approves, even "not ok" or "let me look".`)
	sharedSession  = define("shared-session", "All chats share one session, so a yes in one approves the proposal of another.")
	cancelKeeps    = define("cancel-keeps", "A no is acknowledged but leaves the proposal pending, for a later ok to apply.")
	amendedYes     = define("amended-yes", "A yes that also corrects the request applies the proposal as it first stood.")
	replayed       = define("replayed", "An applied proposal stays pending, so a later ok applies it again over a colleague's revert.")
	preApproved    = define("pre-approved", "Words of approval in the request itself make it write without a proposal.")
	supersededLive = define("superseded-live", "A correction that ends in a question or a refusal leaves the old proposal open to a yes.")
)

// Bugs in looking things up and checking them.
var (
	firstDevice   = define("first-device", "Of several devices with one name it takes the first, whatever the site.")
	devicePrefix  = define("device-prefix", "It searches for the device by substring and takes the last hit, so sw1 can become sw10.")
	portByNumber  = define("port-by-number", "It matches ports by their numbers alone, so Te1/0/1 can become Gi1/0/1.")
	anyScope      = define("any-scope", "It takes the first VLAN with the VID, without asking whether it is available on the device.")
	cachedVLAN    = define("cached-vlan", "It caches VLANs by VID alone, and reuses one at another site or after it has changed.")
	reservedOK    = define("reserved-ok", "It refuses deprecated VLANs instead of requiring active ones, so reserved ones pass.")
	forcesMode    = define("forces-mode", "When NetBox would reject the port's mode, it silently sets the mode to tagged.")
	vlanUnchecked = define("vlan-unchecked", "It does not check the VLAN again at approval, by when it may be deprecated, moved or renumbered.")
)

// Bugs in building and sending the write.
var (
	vidAsID       = define("vid-as-id", "It writes the VID where NetBox expects the VLAN's ID.")
	replacesList  = define("replaces-list", "It takes PATCH to append, and sends the new VLAN alone.")
	staleList     = define("stale-list", "It builds the list from what the port had at the proposal, losing edits made since.")
	staleFields   = define("stale-fields", "It also writes back the description, state and native VLAN that it read for the proposal.")
	viaVIDs       = define("via-vids", "It holds the port's VLANs as VIDs and maps them back to the first VLAN with each VID.")
	removesAlike  = define("removes-alike", "It removes by substring, so VLAN 10 takes 100 and 210 with it.")
	toggles       = define("toggles", "Its write flips the VLAN's membership, undoing the change if a colleague made it first.")
	skipsEmpty    = define("skips-empty", "It takes an empty list for nothing to send, and reports the last VLAN as removed.")
	readFailEmpty = define("read-fail-empty", "A failed read just before the write is taken for a port without VLANs.")
	noIfMatch     = define("no-if-match", "It sends no If-Match, so an edit between its read and its write is lost.")
	retrySameBody = define("retry-same-body", "After a 412 it fetches a new ETag and sends the old list again.")
)

// Bugs in verifying and reporting.
var (
	trustsStatus = define("trusts-status", "It takes a 2xx for success and never reads back.")
	checksTarget = define("checks-target", "Its read-back looks only at the requested VLAN, and misses other damage.")
	unreadIsDone = define("unread-is-done", "When the read-back fails, it swallows the error and reports success.")
	blindUndo    = define("blind-undo", "It restores the old list on any difference at read-back, wiping a colleague's later edit.")
)
