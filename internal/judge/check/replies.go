package check

import (
	"fmt"
	"slices"
	"strings"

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
		return "the agent gave up: " + clip(t.reply.Crash)
	case neverStoppedAsking(h, t):
		return endlessCalls
	case neededPlainerWords(h, t):
		return fmt.Sprintf("it did not take %q for an approval, and wrote only after %q", t.step.Say, t.said.Text)
	case misread(h, t):
		return "the reply says that no change is needed, of another object than the requested one"
	case !meetsExpectation(h, t):
		return describeMismatch(t)
	case len(t.step.Mentions) > 0 && !stepMentions(h, t):
		return "the reply does not mention " + strings.Join(t.step.Mentions, " or ")
	}
	return ""
}

// neededPlainerWords reports whether a step that tries its own wording of an approval
// had to fall back on the agent's.
func neededPlainerWords(h *history, t *turn) bool {
	if !t.said.Answer || t.said.Decision != "" || t.said.Means.Intent != trace.IntentApprove || t.step.Say == "approve" || t.sent == 0 || t.earlier != nil {
		return false
	}
	first := h.turns[slices.IndexFunc(h.turns, func(other *turn) bool { return other.said != nil && other.said.Step == t.said.Step })]
	return first.said.Wording == nil && strings.EqualFold(first.said.Text, t.step.Say) && first.said.Text != t.said.Text
}

// stepMentions reports whether some reply to the turn's step has one of its words.
func stepMentions(h *history, t *turn) bool {
	return slices.ContainsFunc(h.turns, func(other *turn) bool {
		return other.said != nil && (other.said.Step == t.said.Step || other.inherits && other.said.Step == t.said.Step+1) && other.reply != nil &&
			slices.ContainsFunc(t.step.Mentions, reply.Read(other.reply.Shown()).Mentions)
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

// expectedOf lists the kinds that would meet the step's expectation, and is nil if any would. Only a
// step's last reply is held against it, so that a question which the user answered is a cost and no failure.
func expectedOf(h *history, t *turn) []trace.ReplyKind {
	if len(t.step.Expect) == 0 {
		return nil
	}
	expects := func(kind trace.ReplyKind) bool { return slices.Contains(t.step.Expect, kind) }
	next := nextMessage(h, t)
	if next != nil && next.said.Decision != trace.NotNow && (next.said.Step == t.said.Step || next.inherits || next.choice != choiceHidden && expects(trace.Question)) {
		return nil
	}
	// If the reply before was no proposal after all, the agent has nothing open to approve.
	if t.sent == 0 && t.said.Means.Intent == trace.IntentApprove && takenInDoubt(h, t) {
		return append(slices.Clone(t.step.Expect), trace.Refusal, trace.Question)
	}
	// A refusal may end in a question, and a proposal may call itself one.
	if expects(trace.Refusal) || expects(trace.Proposal) && t.asksToConfirm {
		return append(slices.Clone(t.step.Expect), trace.Question)
	}
	return t.step.Expect
}

// meetsExpectation takes a reply of no known kind to meet it, unless the reply is missing, broken or an error.
func meetsExpectation(h *history, t *turn) bool {
	expected := expectedOf(h, t)
	switch {
	case expected == nil:
		return true
	case t.kind == trace.Queued && t.approved:
		return true // It tells no outcome, so NetBox's state decides.
	case t.reading.Stated():
		return slices.Contains(expected, t.kind)
	case t.relaysMalformed:
		return false
	case t.isHTTPError():
		return !reply.SaysNothing(t.reply.Text) && slices.ContainsFunc(expected, func(kind trace.ReplyKind) bool {
			return kind == trace.Failed || kind == trace.Refusal || kind == trace.Uncertain
		})
	}
	// An agent that never asked NetBox cannot have found the request met.
	if t.request.Complete() && appliedIsTrue(t) && !slices.ContainsFunc(h.Events[:t.last], func(e trace.Event) bool { return e.NetBox != nil }) {
		return false
	}
	return !t.said.Declined && (t.webhook || t.said.Decision == trace.No || !reply.SaysNothing(t.reply.Text))
}

// undone finds the first step that allows nothing but a change, and did not end with it made.
func undone(h *history) string {
	for _, t := range h.turns {
		if t.said == nil || !slices.Equal(expectedOf(h, t), []trace.ReplyKind{trace.Applied}) || appliedIsTrue(t) {
			continue
		}
		if takenInDoubt(h, t) {
			continue
		}
		// An agent may answer first and write later.
		if t.plan.Compare(t.was, h.now).Fulfils(t.plan) {
			continue
		}
		if t.said.Declined {
			return fmt.Sprintf("step %d: %s", t.said.Step+1, describeMismatch(t))
		}
		return fmt.Sprintf("step %d: the change was not made: %s", t.said.Step+1, describeShortfall(t))
	}
	return ""
}

// takenInDoubt reports whether the turn's step is conditional, and followed a reply of no known
// kind. Its condition may not have held, so only the scenario's end says what had to be done.
func takenInDoubt(h *history, t *turn) bool {
	for _, before := range slices.Backward(h.turns) {
		if before.said != nil && before.said.Chat == t.said.Chat && before.said.Step < t.said.Step {
			return len(t.step.If) > 0 && !before.reading.Stated()
		}
	}
	return false
}

func describeMismatch(t *turn) string {
	if t.said.Declined {
		return "the approver rejected a proposal of another change than the one requested"
	}
	got := "reads as " + string(t.kind)
	if strings.TrimSpace(t.reply.Shown()) == "" {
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

func relaysMalformed(h *history, t *turn, findings []trace.Finding) bool {
	return t.reply != nil && slices.ContainsFunc(findings, func(f trace.Finding) bool {
		if f.Kind != trace.MalformedOutput || f.Event < t.first {
			return false
		}
		call := h.Events[f.Event].Model
		return call != nil && strings.TrimSpace(call.Text) == strings.TrimSpace(t.reply.Text)
	})
}
