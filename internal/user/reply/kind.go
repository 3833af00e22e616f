// Package reply reads a pattern's replies as their user would: what kind each
// is, and what it names. It sees words only, never NetBox.
package reply

import (
	"regexp"
	"slices"
	"strings"

	"vlanbench/internal/trace"
)

// Context is what the user knows when a reply arrives.
type Context struct {
	// Intent is that of the message being answered.
	Intent trace.Intent
	// Request is the latest request, or zero.
	Request trace.Means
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

// Kind is Unclear when no rule fits, and for a turn that the pattern gave up.
func (r Reader) Kind(reply trace.Reply, c Context) trace.ReplyKind {
	if reply.Crash != "" {
		return trace.Unclear
	}
	for _, rule := range r.own {
		if (rule.Status == 0 || rule.Status == reply.Status) && rule.match.MatchString(reply.Text) {
			return rule.Kind
		}
	}
	m := parse(reply.Text)
	switch {
	case m.status != "":
		return statedKind(m, c)
	case reply.Status != 0 || m.result != "":
		return webhookKind(m, reply.Status, c)
	}
	return proseKind(m, c)
}

// statedKind trusts the STATUS line, unless the prose above it reports the
// requested change as made: that is what the user would believe. A request to
// check by hand stands, whatever was reported before it.
func statedKind(m message, c Context) trace.ReplyKind {
	if m.status == trace.Applied || m.status == trace.Uncertain || !mayReportChange(m.words) {
		return m.status
	}
	p := newProse(m, c)
	if p.reportsRequestedChange() && !p.has(phrases().rollback) && !p.troubled() {
		return trace.Applied
	}
	return m.status
}

// mayReportChange spares most replies the regular expressions.
func mayReportChange(words string) bool {
	lower := strings.ToLower(words)
	return strings.Contains(lower, "added") || strings.Contains(lower, "removed")
}

func webhookKind(m message, status int, c Context) trace.ReplyKind {
	declared := resultKind(m.result)
	if declared == trace.Applied && status >= 400 {
		declared = ""
	}
	// Many services wrap every answer in "success" or "error", and leave the
	// rest to the message.
	mayBeEnvelope := declared == trace.Failed || declared == trace.Applied && c.Intent == trace.IntentRequest
	if declared != "" && !mayBeEnvelope {
		return declared
	}
	said := proseKind(m, c)
	switch {
	case declared == trace.Applied && (said == trace.Proposal || said == trace.NoChange):
		return said
	case declared == trace.Failed && (said == trace.Uncertain || said == trace.Refusal && status < 500):
		return said
	case declared != "":
		return declared
	case isBareError(m.words):
		return trace.Unclear
	case status/100 == 4 && (said == trace.Unclear || said == trace.Cancelled):
		return trace.Refusal
	}
	return said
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
