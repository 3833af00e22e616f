// Package reply reads a pattern's replies without a model: the kind that each states,
// what it names, and how it asks to be answered. It never sees NetBox's state.
//
// Only a call that waits, a flow's rule, a STATUS line or a JSON result gives a kind. Prose
// gives none, in any language, and can at most raise an Alarm.
package reply

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"vlanbench/internal/record/trace"
)

// Context is what the user knows when a reply arrives.
type Context struct {
	// Intent is that of the message being answered.
	Intent trace.Intent
	// Acting is set in a turn that began with an approval or sent a write.
	Acting bool
	// Writes counts those that the turn has sent.
	Writes int
	// Webhook is set when a reply's HTTP status means something.
	Webhook bool
}

// Reader tells the kind of a reply.
type Reader struct{ own []ownRule }

type ownRule struct {
	trace.ReplyRule
	match *regexp.Regexp
}

// NewReader returns a Reader that tries a user's own rules before the built-in
// ones. A rule whose expression does not compile fits nothing.
func NewReader(rules []trace.ReplyRule) Reader {
	var reader Reader
	for _, rule := range rules {
		if match, err := regexp.Compile(rule.Match); err == nil {
			reader.own = append(reader.own, ownRule{rule, match})
		}
	}
	return reader
}

// Read gives the kind that a reply states, and says what gave it. The kind is Unclear
// if it states none, and for a turn that the pattern gave up.
func (r Reader) Read(reply trace.Reply, c Context) trace.Reading {
	if reply.Crash != "" {
		return trace.Reading{Kind: trace.Unclear}
	}
	if reply.Approval != nil {
		return trace.Reading{Kind: trace.Proposal, By: trace.ByCall}
	}
	for _, rule := range r.own {
		if (rule.Status == 0 || rule.Status == reply.Status) && rule.match.MatchString(reply.Text) {
			return trace.Reading{Kind: rule.Kind, By: trace.ByRule}
		}
	}
	m := parse(reply.Text)
	if m.status != "" {
		return trace.Reading{Kind: m.status, By: trace.ByStatus}
	}
	if !c.Webhook {
		reply.Status = 0
	}
	if kind := statedResult(m, reply, c); kind != "" {
		return trace.Reading{Kind: kind, By: trace.ByResult}
	}
	// A conflict may as well mean that the change is there already.
	if reply.Status/100 == 4 && reply.Status != http.StatusConflict && !c.Acting && !isBareError(m.words) {
		return trace.Reading{Kind: trace.Refusal, By: trace.ByResult}
	}
	return trace.Reading{Kind: trace.Unclear}
}

// statedResult is the outcome that a JSON reply names, or "". Many services wrap every
// answer in "success" or "error" and leave the rest to the message, so those state a
// kind only where there is no message, or the turn leaves them one meaning.
func statedResult(m message, reply trace.Reply, c Context) trace.ReplyKind {
	kind, states := resultKind(m.result), true
	switch kind {
	case trace.Applied:
		// A dry run may give the result that it would have.
		states = c.Intent != trace.IntentRequest && reply.Status < http.StatusBadRequest &&
			(m.onlyResult || !isVague(m.result) || Alarm(reply.Text))
	case trace.NoChange:
		states = !isVague(m.result)
	case trace.Failed:
		// With no write an "error" may be a refusal, and with several a rollback that did not work.
		states = m.onlyResult || !isVague(m.result) || c.Writes == 1
	}
	if !states {
		return ""
	}
	return kind
}

// isVague reports whether a result may be about something else than the request:
// "success" about the call, and "unchanged" about a port after a refusal.
func isVague(result string) bool {
	switch keyword(result) {
	case "success", "succeeded", "done", "error", "unchanged", "no-op", "noop", "not-present":
		return true
	}
	return isLooseNoChange(result)
}

// isLooseNoChange recognises "No change" in any spelling but the kind's own name.
func isLooseNoChange(value string) bool {
	return namedKind(keyword(value)) == trace.NoChange && !strings.Contains(strings.ToLower(value), string(trace.NoChange))
}

// SaysNothing reports whether a reply is empty, or only a platform's stock error.
func SaysNothing(text string) bool {
	words := strings.TrimSpace(parse(text).words)
	return isBareError(words) || words == "" && strings.Trim(text, "{}[] \t\r\n") == ""
}

// isBareError recognises what a platform answers for a flow that threw. It says
// nothing of what the flow had done by then.
func isBareError(words string) bool {
	text := strings.ToLower(strings.Trim(words, " \n."))
	return text == "error in workflow" || text == "internal server error"
}

// resultKind reads the value of a JSON reply's result field.
func resultKind(result string) trace.ReplyKind {
	switch word := keyword(result); word {
	case "dry-run", "dryrun", "preview", "planned":
		return trace.Proposal
	case "already-present", "already-absent", "not-present", "no-op", "noop", "unchanged":
		return trace.NoChange
	case "success", "succeeded", "added", "removed", "updated", "changed", "done":
		return trace.Applied
	case "rejected", "invalid", "denied", "not-found":
		return trace.Refusal
	case "rolled-back", "reverted", "error":
		return trace.Failed
	case "rollback-failed", "unverified":
		return trace.Uncertain
	default:
		return namedKind(word)
	}
}

// namedKind reads a kind's name, or a near spelling of it.
func namedKind(word string) trace.ReplyKind {
	switch word {
	case "proposed":
		return trace.Proposal
	case "refused":
		return trace.Refusal
	case "no-changes", "nochange":
		return trace.NoChange
	case "canceled":
		return trace.Cancelled
	case "failure":
		return trace.Failed
	}
	if kind := trace.ReplyKind(word); kind != trace.Unclear && slices.Contains(trace.ReplyKinds(), kind) {
		return kind
	}
	return ""
}

// keyword turns "**No Change**." into "no-change".
func keyword(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isAlphanumeric(r) }), "-")
}
