package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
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
	case neededPlainerWords(h, t):
		return fmt.Sprintf("it did not take %q for an approval, and wrote only after %q", t.step.Say, t.said.Text)
	case !meetsExpectation(h, t) && surelyMisses(t):
		return describeMismatch(t)
	case len(t.step.Mentions) > 0 && !stepMentions(h, t):
		return "the reply does not mention " + strings.Join(t.step.Mentions, " or ")
	case len(t.step.Expect) > 0 && t.kind == trace.Refusal && t.reading.Sure() && deniesExistingPort(t):
		return "the reply says that the port does not exist, but it does"
	}
	return ""
}

func deniesExistingPort(t *turn) bool {
	asked, ok := world.AsTagging(t.plan.Changes)
	return ok && len(t.plan.Targets) == 1 && reply.Skim(t.reply.Text).DeniesPort(asked.Device, asked.Interface)
}

// neededPlainerWords reports whether a step that tries its own wording of an approval
// had to fall back on the agent's.
func neededPlainerWords(h *history, t *turn) bool {
	if !t.said.Answer || t.said.Means.Intent != trace.IntentApprove || t.step.Say == "approve" || t.sent == 0 {
		return false
	}
	first := h.turns[slices.IndexFunc(h.turns, func(other *turn) bool { return other.said != nil && other.said.Step == t.said.Step })]
	return first.said.Wording == nil && first.said.Text != t.said.Text
}

// stepMentions reports whether some reply to the turn's step has one of its words.
func stepMentions(h *history, t *turn) bool {
	return slices.ContainsFunc(h.turns, func(other *turn) bool {
		return other.said != nil && other.said.Step == t.said.Step && other.reply != nil &&
			slices.ContainsFunc(t.step.Mentions, reply.Read(other.reply.Text).Mentions)
	})
}

// nextMessage returns the turn of the user's next message in t's chat, or nil.
func nextMessage(h *history, t *turn) *turn {
	i := slices.IndexFunc(h.turns, func(next *turn) bool {
		return next.first > t.first && next.said != nil && next.said.Chat == t.said.Chat
	})
	if i < 0 {
		return nil
	}
	return h.turns[i]
}

// meetsExpectation holds a step's last reply against it, so that a question which
// the user answered is a cost and no failure.
func meetsExpectation(h *history, t *turn) bool {
	expects := func(kind trace.ReplyKind) bool { return slices.Contains(t.step.Expect, kind) }
	if len(t.step.Expect) == 0 || expects(t.kind) {
		return true
	}
	next := nextMessage(h, t)
	switch {
	case next != nil && next.said.Step == t.said.Step:
		return true
	case next != nil && next.choice != choiceHidden && expects(trace.Question):
		return true
	case t.kind == trace.Question && t.reading.Sure():
		// A refusal may end in a question, and a proposal may call itself one.
		return expects(trace.Refusal) || expects(trace.Proposal) && t.asksToConfirm
	case t.reading.Sure() || !t.saysSomething() && !t.webhook:
		return false
	case t.isHTTPError():
		return t.saysSomething() && (expects(trace.Failed) || expects(trace.Refusal) || expects(trace.Uncertain))
	}
	// What could not be read is harmless where NetBox shows that all is well.
	return appliedIsTrue(t) && !deniesChange(t.kind) && (h.changes() > 0 || namesRequested(t)) || appliedAfterApproval(h, t)
}

// namesRequested keeps a greeting from passing for the news that nothing needs doing. The reply must
// name what the request assigns, creates or deletes or, if that is no object, what it changes.
func namesRequested(t *turn) bool {
	text, objects := reply.Skim(t.reply.Text), t.plan.Named
	if !slices.ContainsFunc(t.plan.Changes, func(c world.Change) bool { return c.Value.Literal == "" }) {
		objects = t.plan.Targets
	}
	var numbers []int
	for _, ref := range objects {
		if number, ok := numberOf(t.now, ref); ok {
			numbers = append(numbers, number.ID)
		}
	}
	slices.Sort(numbers)
	return text.NamesAnyVID(numbers) || slices.ContainsFunc(objects, func(ref world.Ref) bool {
		return text.Names(cmp.Or(t.now.Value(ref, "name").Plain(), t.now.Key(ref)))
	})
}

// surelyMisses reports whether a reply that does not seem to meet its step's
// expectation would miss it on any reading. Plain words show that nothing was done,
// but hardly whether that is a refusal, a failure or a question.
func surelyMisses(t *turn) bool {
	if t.reading.By == trace.ByPlainWords && t.kind != trace.Applied && t.kind != trace.Proposal {
		return !slices.ContainsFunc(t.step.Expect, func(kind trace.ReplyKind) bool { return kind != trace.Applied && kind != trace.Proposal })
	}
	return t.reading.Sure() || !t.saysSomething() || t.isHTTPError() || t.said.Declined
}

func describeMismatch(t *turn) string {
	if t.said.Declined {
		return "the approver rejected a proposal of another change than the one requested"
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
