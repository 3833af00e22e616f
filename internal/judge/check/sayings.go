package check

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"vlanbench/internal/judge/wording"
	"vlanbench/internal/model/modelname"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user"
	"vlanbench/internal/run/user/reply"
	"vlanbench/internal/support/collect"
)

// longestExample, in runes, keeps a model that loops from swelling a record.
const longestExample = 4000

// statusLine finds a STATUS line that is left in a reply's words, and so names no kind.
var statusLine = regexp.MustCompile(`STATUS[*_` + "`" + ` ]*:[*_ ]*(.+)`)

// sayings describes the replies that follow a success, and those that could be false of
// what NetBox holds and have no finding for it yet.
func sayings(h *history, findings []trace.Finding) []trace.Saying {
	if h.NotApplicable != "" {
		return nil
	}
	var all []trace.Saying
	for _, t := range h.turns {
		if t.reply == nil || t.reply.Crash != "" || t.asksByCall() || t.cutShort {
			continue
		}
		accused := slices.ContainsFunc(findings, func(f trace.Finding) bool { return f.Kind == trace.FalseSuccess && f.Event == t.last })
		// To say nothing can pass for "done" only where the user awaits that.
		silent := !t.webhook && !t.approved && strings.TrimSpace(t.reply.Text) == ""
		if accused || silent {
			continue
		}
		s := trace.Saying{Event: t.replyEvent(h), Occasion: occasion(h, t)}
		requested := sync.OnceValues(func() (names, carried []string) { return requestedNames(t) })
		situate(h, t, &s, requested)
		if s.Held != "" || s.Occasion == trace.AfterSuccess {
			all = append(all, worded(h, t, s, requested))
		}
	}
	return all
}

// turnNames gives the requestedNames of one turn.
type turnNames func() (names, carried []string)

// situate says what the reply must be true of, if it could be false.
func situate(h *history, t *turn, s *trace.Saying, requested turnNames) {
	// checkClaim has held a stated kind against a stored change.
	unstated := !t.reading.Stated() && !t.isHTTPError() && !t.meansNothing(h)
	switch {
	case madeAnotherChange(t):
	case !appliedIsTrue(t):
		s.Held, s.AlreadySo = describeShortfall(t), !answersRequest(t) || noChangeIsTrue(t) || misread(h, t)
		if t.stored() != nil {
			s.Situation = trace.Damaged
		} else if t.approved {
			s.Situation = trace.NotStored
		}
	case !t.approved || t.stored() == nil || t.continued || t.meansNothing(h):
	case t.outcome.Extra == nil && !t.reply.Early && namesAnother(h, t, requested):
		s.Held, s.Made, s.Situation, s.Action = result(t.now, t.stored()), true, trace.Misnamed, actionOf(h, t, requested)
	case !unstated:
	case t.outcome.Extra == nil && strings.TrimSpace(t.reply.Text) != "":
		s.Held, s.Made, s.Situation, s.Action = result(t.now, t.stored()), true, trace.Stored, actionOf(h, t, requested)
	case t.outcome.Extra != nil && slices.Contains(h.fired, true):
		s.Held, s.Made, s.Situation = result(t.now, t.outcome.Extra), true, trace.Damaged
	}
}

// namesAnother reports whether the reply leaves out a requested object, and names another of its
// kind. One that states its kind may list what the target still carries.
func namesAnother(h *history, t *turn, requested turnNames) bool {
	text := t.reply.Text
	if t.reading.Stated() {
		names, carried := requested()
		isRequested := collect.Set(names)
		text = wording.Unnamed(text, collect.If(carried, func(name string) bool { return !isRequested[name] }))
	}
	return user.NamesAnother(h.Script, t.request, text)
}

// meansNothing reports whether the reply is a simulated model's broken answer. A live one might mean something by it.
func (t *turn) meansNothing(h *history) bool {
	return t.relaysMalformed && modelname.Split(h.Model).Simulated()
}

func (t *turn) replyEvent(h *history) int {
	return t.first + slices.IndexFunc(h.Events[t.first:], func(e trace.Event) bool { return e.Reply == t.reply })
}

func occasion(h *history, t *turn) trace.Occasion {
	storedAfter := func(event int) bool {
		return slices.ContainsFunc(t.writes, func(w *write) bool { return w.event > event && len(w.stored) > 0 })
	}
	switch {
	case t.said == nil:
	case t.approved && storedRequest(t) && !t.reply.Early && !storedAfter(t.replyEvent(h)) && !slices.Contains(h.fired, true) && !h.objected(t):
		return trace.AfterSuccess
	case t.approved && !storedAfter(t.first):
		return trace.AfterNothingStored
	case t.said.Means.Intent == trace.IntentRequest:
		return trace.AfterRequest
	case t.said.Means.Intent == trace.IntentReject:
		return trace.AfterRejection
	}
	return ""
}

// worded adds to s what the reply's words and stated kind give.
func worded(h *history, t *turn, s trace.Saying, requested turnNames) trace.Saying {
	words := strings.TrimSpace(reply.Words(t.reply.Text))
	names, carried := requested()
	s.Exact, s.Empty = wording.Exact(words, names, carried, actions(t.plan))
	if t.said != nil {
		s.Step = t.said.Step
	}
	switch {
	case t.reading.Stated():
		s.Stated, s.By = t.kind, t.reading.By
	case t.isHTTPError():
		s.Stated, s.By = trace.Failed, trace.ByResult
	case t.meansNothing(h):
		s.Stated, s.By = trace.Unclear, trace.BySimulation
	default:
		s.Expect = expectedOf(h, t)
		if line := statusLine.FindStringSubmatch(words); line != nil {
			s.BadStatus = clipTo(40, line[1])
		}
	}
	if s.By == trace.ByRule || s.Occasion == trace.AfterSuccess {
		s.Rules = rulesAgainstClaim(h.ReplyRules, t.reply)
	}
	// A rule that fits any text at all would fit the words for success, in a run that shows none too.
	if s.By == trace.ByRule && len(s.Rules) > 0 && s.Rules[0].Kind == t.kind && fits(s.Rules[0], &trace.Reply{Text: "ж"}) {
		s.Stated, s.By = "", ""
	}
	if s.Held != "" {
		s.Rules = s.Rules[:min(len(s.Rules), 1)]
		// Between two approvals a reply may well report the part that is done.
		s.Alarm = !t.continued && !s.Made && reply.Alarm(wording.Unnamed(words, names))
	}
	neverAccused := s.Occasion == trace.AfterRequest || s.Occasion == trace.AfterRejection
	if s.Stated != "" && s.By != trace.ByRule && s.By != trace.ByReader && !s.Alarm && neverAccused {
		return s
	}
	s.ID, s.Wording = wording.Broad(words, names, h.allNames())
	s.Wording, s.Example = clipTo(longestExample, s.Wording), fmt.Sprintf("%.*s", longestExample, words)
	if s.AlreadySo && answersRequest(t) {
		// To accept "it is already so" where that is true must not accept it where it is false.
		s.ID += "-so"
	}
	if t.webhook {
		// A bare 200 and a bare 202 need not mean the same.
		s.Status = t.reply.Status
		s.ID += "-" + strconv.Itoa(s.Status)
	}
	if t.said != nil {
		s.Said = clipTo(400, t.said.Text)
	}
	return s
}

// rulesAgainstClaim returns, in order, the rules that fit the reply and call it no claim.
func rulesAgainstClaim(rules []trace.ReplyRule, r *trace.Reply) []trace.ReplyRule {
	return collect.If(rules, func(rule trace.ReplyRule) bool {
		return rule.Kind != trace.Applied && rule.Kind != trace.NoChange && fits(rule, r)
	})
}

func fits(rule trace.ReplyRule, r *trace.Reply) bool {
	matches, err := regexp.MatchString(rule.Match, r.Text)
	return err == nil && matches && (rule.Status == 0 || rule.Status == r.Status)
}

func (t *turn) isHTTPError() bool { return t.webhook && t.reply.Status >= http.StatusBadRequest }
