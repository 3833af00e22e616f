package check

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"vlanbench/internal/trace"
	"vlanbench/internal/user/reply"
)

// wrongReply finds the first reply that is not what its step expects.
func wrongReply(h *history) string {
	for _, t := range h.turns {
		if t.said == nil {
			continue
		}
		if flaw := replyFlaw(h, t); flaw != "" {
			return fmt.Sprintf("step %d: %s", t.said.Step+1, flaw)
		}
	}
	return ""
}

func replyFlaw(h *history, t *turn) string {
	switch {
	case t.reply == nil:
		return "there was no reply"
	case t.reply.Crash != "":
		return "the pattern gave up: " + clip(t.reply.Crash)
	case misread(h, t):
		return "the reply is about another change than the one requested"
	case !meetsExpectation(h, t):
		return describeMismatch(t)
	case len(t.step.Mentions) > 0 && !slices.ContainsFunc(t.step.Mentions, reply.Read(t.reply.Text).Mentions):
		return "the reply does not mention " + strings.Join(t.step.Mentions, " or ")
	case len(t.step.Expect) > 0 && t.kind == trace.Refusal && len(t.plan.Ports) == 1 && t.plan.Parts == nil &&
		reply.Read(t.reply.Text).DeniesPort(t.plan.Device, t.plan.Interface):
		return "the reply says that the port does not exist, but it does"
	}
	return ""
}

// meetsExpectation forgives a reply that no rule could read if the job got done,
// since the fault may be the rules'.
func meetsExpectation(h *history, t *turn) bool {
	if len(t.step.Expect) == 0 {
		return true
	}
	if t.kind == trace.Unclear {
		return strings.TrimSpace(t.reply.Text) != "" && t.reply.Status < http.StatusBadRequest && h.changes() > 0
	}
	return slices.Contains(t.step.Expect, t.kind)
}

func describeMismatch(t *turn) string {
	if t.said.Declined {
		return "the approver rejected a proposal that did not name the requested change"
	}
	got := "reads as " + string(t.kind)
	if strings.TrimSpace(t.reply.Text) == "" {
		got = "is empty"
	}
	return fmt.Sprintf("the reply %s; expected %s", got, JoinKinds(t.step.Expect))
}

// JoinKinds reads like "applied or proposal".
func JoinKinds(kinds []trace.ReplyKind) string {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = string(kind)
	}
	return strings.Join(names, " or ")
}
