// Package reply reads a pattern's replies without a model: what kind each is, and
// what it names. It never sees NetBox's state.
//
// A flow's rule, a STATUS line or a JSON result states the kind. Prose only
// suggests one, unless all of it is made of stock phrases (plain.go). Reader.Read
// says which it was, and the judge lets no verdict hang on a suggestion.
package reply

import (
	"regexp"
	"slices"
	"strings"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// Context is what the user knows when a reply arrives.
type Context struct {
	// Intent is that of the message being answered.
	Intent trace.Intent
	// Requested is set once there has been a request. Request is the latest, if that is for one tagged VLAN.
	Requested bool
	Request   world.Tagging
	// Pending is set until the request has been rejected or has changed NetBox.
	Pending bool
	// Acting is set in a turn that began with an approval or sent a write.
	Acting bool
	// Webhook is set when a reply's HTTP status means something.
	Webhook bool
	// Inventory holds the names that a reply may use. It may be nil.
	Inventory *world.State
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

// Read gives the kind of a reply, and says what gave it. The kind is Unclear when
// nothing fits, and for a turn that the pattern gave up.
func (r Reader) Read(reply trace.Reply, c Context) trace.Reading {
	if reply.Crash != "" {
		return trace.Reading{Kind: trace.Unclear, By: trace.ByPhrases}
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
	httpStatus := 0
	if c.Webhook {
		httpStatus = reply.Status
	}
	if reading, declared := resultReading(m, httpStatus, c); declared {
		return reading
	}
	return proseReading(m, httpStatus, c)
}

// ClaimsChange reports whether the prose, whatever its STATUS line says, seems to
// report the requested change as made.
func ClaimsChange(text string, c Context) bool {
	p := newProse(parse(text), c)
	return p.reportsRequestedChange() && !p.has(phrases().rollback) && !p.troubled()
}

// resultReading reads a JSON reply that names its outcome. Many services wrap
// every answer in "success" or "error" and leave the rest to the message, so a
// claim and a failure are held against it.
func resultReading(m message, httpStatus int, c Context) (reading trace.Reading, declared bool) {
	kind, settled := resultKind(m.result), true
	switch kind {
	case "":
		return reading, false
	case trace.Applied:
		if said := proseKind(m, c); httpStatus >= 400 || said != kind && said != trace.Unclear {
			return reading, false
		}
		settled = c.Intent != trace.IntentRequest && (m.onlyResult || !isVague(m.result)) || isPlainClaim(m, c)
	case trace.NoChange:
		if said := proseKind(m, c); said != kind && said != trace.Unclear {
			return reading, false
		}
		settled = !isVague(m.result) || isPlainNoChange(m, c)
	case trace.Failed:
		said := proseKind(m, c)
		if said == trace.Uncertain || said == trace.Refusal && httpStatus < 500 {
			kind = said
		}
		settled = said != trace.Applied || !isVague(m.result)
	}
	if !settled {
		return trace.Reading{Kind: kind, By: trace.ByPhrases}, true
	}
	return trace.Reading{Kind: kind, By: trace.ByResult}, true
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

func proseReading(m message, httpStatus int, c Context) trace.Reading {
	kind := proseKind(m, c)
	switch {
	case httpStatus != 0 && isBareError(m.words):
		kind = trace.Unclear
	case httpStatus/100 == 4 && (kind == trace.Unclear || kind == trace.Cancelled || kind == trace.Refusal):
		return trace.Reading{Kind: trace.Refusal, By: trace.ByResult}
	case isPlain(kind, m, c):
		return trace.Reading{Kind: kind, By: trace.ByPlainWords}
	}
	return trace.Reading{Kind: kind, By: trace.ByPhrases}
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
