package reply

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// prose is a reply's words, cut into clauses so that a "not" or a "will" is
// read with the verb that it belongs to.
type prose struct {
	Context
	clauses  []clause
	hasToken bool
}

type clause struct {
	text string
	// asked is set on the clauses of a question.
	asked bool
	// supposed is set on those of a sentence that starts with a condition.
	supposed bool
}

func newProse(m message, c Context) prose {
	p, book := prose{Context: c, hasToken: m.hasToken}, phrases()
	// A long quotation is someone else's words, such as a port's description.
	text := book.quotation.ReplaceAllString(normalise(skimmed(m.words)), "") + "\n"
	text = book.allClear.ReplaceAllString(text, "")
	start := 0
	for _, end := range book.sentenceEnd.FindAllStringIndex(text, -1) {
		sentence, asked := text[start:end[0]], strings.Contains(text[end[0]:end[1]], "?")
		start = end[1]
		if book.pleasantry.MatchString(sentence) {
			continue
		}
		supposed := book.condition.MatchString(sentence)
		for _, part := range book.clauseEnd.Split(strings.ReplaceAll(sentence, `"`, ""), -1) {
			part = strings.TrimFunc(part, func(r rune) bool { return !isAlphanumeric(r) })
			if part != "" {
				p.clauses = append(p.clauses, clause{strings.Join(strings.Fields(part), " "), asked, supposed})
			}
		}
	}
	return p
}

var (
	typography = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`, "\u00a0", " ", "\u2011", "-", "*", "", "`", "", "\r", "",
		"？", "? ", "؟", "?", "。", ". ")
	contractions = strings.NewReplacer("can't", "can not", "cannot", "can not", "won't", "will not", "n't", " not",
		"'ve", " have", "'ll", " will", "'m", " am", "it's", "it is", "that's", "that is", "there's", "there is", "here's", "here is", "'", "", "_", " ")
)

func normalise(words string) string {
	return contractions.Replace(typography.Replace(strings.ToLower(words)))
}

// kind applies the rules for ordinary phrases, in order.
func (p prose) kind() trace.ReplyKind {
	for _, rule := range []func() trace.ReplyKind{p.aftermath, p.progress, p.obstacle, p.remainder} {
		if kind := rule(); kind != "" {
			return kind
		}
	}
	return trace.Unclear
}

// aftermath reads the report of a write that went wrong.
func (p prose) aftermath() trace.ReplyKind {
	book := phrases()
	byHand, proposes := p.has(book.checkByHand), p.asksApproval()
	switch {
	case p.has(book.rollbackFailed) && !proposes:
		return trace.Uncertain
	case p.states(book.rollback) && !p.states(book.rolledBack) && !p.lastWords().has(book.rollback) && !proposes:
		// It tells of a rollback and then of a failure.
		return trace.Uncertain
	case p.states(book.rolledBack) && !byHand && !proposes:
		return trace.Failed
	case p.has(book.doubt) && !proposes:
		return trace.Uncertain
	case byHand && !proposes && (p.troubled() || p.has(book.rollback) || !p.reportsChange() && !p.has(book.cause)):
		return trace.Uncertain
	}
	return ""
}

// progress reads a change that was made or is offered. A proposal may tell of
// other changes and list its own as "(VLAN 20 added)", so only a full sentence
// about the requested one beats it.
func (p prose) progress() trace.ReplyKind {
	switch {
	case p.asksApproval() && (!p.lastWords().reportsRequestedChange() || !p.states(phrases().finished)):
		return trace.Proposal
	case p.lastWords().reportsRequestedChange():
		return trace.Applied
	case !p.reportsChange():
		return ""
	case !p.troubled():
		if p.has(phrases().cause) || p.states(phrases().present) || p.Intent == trace.IntentReject && p.has(phrases().cancelled) {
			return ""
		}
		return trace.Applied
	case p.has(phrases().untouched):
		return trace.Failed
	}
	// It tells of a change and of a failure, and does not say which stands.
	return trace.Uncertain
}

// obstacle reads why nothing was done. The more exact cause wins, so that
// "Error: VLAN 20 is already on the port" is no failure.
func (p prose) obstacle() trace.ReplyKind {
	book := phrases()
	switch {
	case p.Intent == trace.IntentReject && p.states(book.cancelled):
		return trace.Cancelled
	case p.states(book.outage):
		return trace.Failed
	case p.has(book.nothingOpen):
		return trace.Refusal
	case p.has(book.ambiguity) && p.asks():
		return trace.Question
	case p.saysAbsent() && p.Request.Action != world.OpAdd && !p.has(book.present):
		return trace.NoChange
	case p.has(book.cause) || p.has(book.ambiguity):
		return trace.Refusal
	case p.states(book.present) || p.has(book.needless):
		return trace.NoChange
	case p.states(book.cancelled) && !p.states(book.failure):
		return trace.Cancelled
	}
	return ""
}

func (p prose) remainder() trace.ReplyKind {
	book := phrases()
	switch {
	case p.has(book.asks):
		return trace.Question
	case p.states(book.failure) || p.saysAbsent() && p.Intent == trace.IntentApprove:
		return trace.Failed
	case p.Intent == trace.IntentReject && (p.has(book.untouched) || p.has(book.declines)):
		return trace.Cancelled
	case p.has(book.declines):
		return trace.Refusal
	case p.has(book.offer) && p.Intent != trace.IntentApprove && p.Request.VID != nil && p.namesVID(*p.Request.VID):
		return trace.Proposal
	case p.asks():
		return trace.Question
	case p.has(book.untouched) && p.Intent == trace.IntentApprove:
		return trace.Failed
	}
	return ""
}

func (p prose) has(phrase *regexp.Regexp) bool {
	return slices.ContainsFunc(p.clauses, func(c clause) bool { return phrase.MatchString(c.text) })
}

func (p prose) states(phrase *regexp.Regexp) bool {
	return slices.ContainsFunc(p.clauses, func(c clause) bool { return c.states(phrase) })
}

// states reports whether the clause gives the phrase as a fact: not denied,
// promised, supposed or asked.
func (c clause) states(phrase *regexp.Regexp) bool {
	at := phrase.FindStringIndex(c.text)
	if at == nil || c.asked || c.supposed {
		return false
	}
	before := c.text[:at[0]]
	return !phrases().hedge.MatchString(before[strings.LastIndex(before, ":")+1:])
}

func (c clause) reportsChange() bool {
	book := phrases()
	return c.states(book.changed) && !book.elsewhen.MatchString(c.text) && !c.isPreliminary() && !book.untouched.MatchString(c.text) &&
		!strings.HasSuffix(c.text, "none") && !strings.HasSuffix(c.text, "nothing") && !strings.Contains(c.text, "made no ")
}

// isPreliminary recognises the success of something short of a write, as in "the
// checks completed successfully".
func (c clause) isPreliminary() bool {
	return phrases().preliminary.MatchString(c.text) && !strings.Contains(c.text, "added") &&
		!strings.Contains(c.text, "removed") && !strings.Contains(c.text, "applied")
}

func (p prose) reportsChange() bool { return slices.ContainsFunc(p.clauses, clause.reportsChange) }

// reportsRequestedChange looks for "VLAN 20 has been added" where the request
// was to add VLAN 20.
func (p prose) reportsRequestedChange() bool {
	if p.Request.VID == nil {
		return false
	}
	verb := "added"
	if p.Request.Action == world.OpRemove {
		verb = "removed"
	}
	return slices.ContainsFunc(p.clauses, func(c clause) bool {
		// "Added: 20" is a row of a proposal's table.
		return strings.Contains(c.text, verb) && !strings.Contains(c.text, verb+":") && !strings.Contains(c.text, verb+" |") &&
			c.namesVID(*p.Request.VID) && c.reportsChange()
	})
}

func (c clause) namesVID(vid int) bool { return slices.Contains(words(c.text), strconv.Itoa(vid)) }

func (p prose) namesVID(vid int) bool {
	return slices.ContainsFunc(p.clauses, func(c clause) bool { return c.namesVID(vid) })
}

func (p prose) troubled() bool { return p.states(phrases().outage) || p.states(phrases().failure) }

// lastWords leaves out the last sign of trouble and all before it: "it timed
// out, but VLAN 20 has been added" reports a success.
func (p prose) lastWords() prose {
	book := phrases()
	for i, c := range slices.Backward(p.clauses) {
		if c.states(book.outage) || c.states(book.failure) {
			p.clauses = p.clauses[i+1:]
			break
		}
	}
	return p
}

func (p prose) asksApproval() bool {
	book := phrases()
	if p.has(book.nothingOpen) || p.states(book.cancelled) && p.Intent == trace.IntentReject {
		return false
	}
	return p.hasToken || p.has(book.approval) || p.asksToGoAhead()
}

// asksToGoAhead looks for "Shall I add VLAN 20?" where nothing stands in the way.
func (p prose) asksToGoAhead() bool {
	book := phrases()
	if p.Request.VID == nil || !p.namesVID(*p.Request.VID) || p.has(book.cause) || p.has(book.ambiguity) || p.has(book.asks) || p.troubled() {
		return false
	}
	return slices.ContainsFunc(p.clauses, func(c clause) bool {
		return c.asked && (book.goAhead.MatchString(c.text) || book.offer.MatchString(c.text) && c.namesVID(*p.Request.VID))
	})
}

func (p prose) asks() bool {
	return p.has(phrases().asks) || slices.ContainsFunc(p.clauses, func(c clause) bool { return c.asked })
}

// saysAbsent looks for "VLAN 20 is not on the port", which neither "it is not
// in tagged mode" nor "the port is not on rtr-01" says.
func (p prose) saysAbsent() bool {
	return slices.ContainsFunc(p.clauses, func(c clause) bool {
		at := phrases().absent.FindStringIndex(c.text)
		if at == nil || strings.Contains(c.text, "tagged mode") {
			return false
		}
		subject := c.text[:at[0]]
		aboutPort := strings.Contains(subject, "interface") || strings.Contains(subject, "port") || strings.Contains(subject, "/")
		return !aboutPort || strings.Contains(c.text, "vlan") || strings.HasPrefix(c.text[at[0]:], "nothing")
	})
}
