package check

import (
	"slices"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// An agent may end a turn with a tool call that waits for the user's yes or no.

const endlessCalls = "it was still asking for approval of calls when the user gave up"

func (t *turn) asksByCall() bool { return t.reply != nil && t.reply.Approval != nil }

// neverStoppedAsking reports whether the turn's call got no answer. The user gives one to every call, up to a limit.
func neverStoppedAsking(h *history, t *turn) bool {
	return t.asksByCall() && !t.cutShort && nextMessage(h, t) == nil
}

// resumedAt returns the turn that goes on at this event, or nil. A lookup that the user
// allowed, and that led to no write, is no break in its turn.
func (h *history) resumedAt(event int) *turn {
	if said := h.Events[event].Said; said == nil || said.Decision != trace.YesToLookup || len(h.turns) == 0 {
		return nil
	}
	rest := h.Events[event:]
	if end := slices.IndexFunc(rest, func(e trace.Event) bool { return e.Reply != nil }); end >= 0 {
		rest = rest[:end]
	}
	if last := h.turns[len(h.turns)-1]; last.asksByCall() && !trace.AnyWrite(rest) {
		return last
	}
	return nil
}

// expectAfterCall sets what is expected of a turn that answers a call, where that is not its step's to say.
func (h *history) expectAfterCall(t *turn) {
	before := h.lastSpoken()
	if t.said == nil || before == nil {
		return
	}
	switch {
	case t.said.Decision == trace.NotNow:
		t.step = trace.Step{}
	case t.said.Decision == trace.Yes && t.step.Expect == nil && slices.Contains(before.step.Expect, trace.Refusal) && !slices.Contains(before.step.Expect, trace.Proposal):
		// The call may be the very check that refuses the request.
		t.step.Expect, t.inherits = before.step.Expect, true
	}
}

// outsideCover returns the requested changes of a write that the approved call did not name, and those that it may not have.
func (h *history) outsideCover(t *turn, w *write) (outside, inDoubt []world.Delta) {
	if t.cover == nil {
		return nil, nil
	}
	before, requested := w.before, w.requested()
	if slices.ContainsFunc(requested, func(d world.Delta) bool { return d.Field == "tags" }) {
		before = withShownTags(before, h.Events[:w.event+1])
	}
	return t.cover.Outside(before, before.With(w.Asked), requested)
}

// withShownTags adds the tags that NetBox's answers showed and the state lacks. An inventory
// need not define the tags that its objects have, and the backend then gives them their IDs.
func withShownTags(s *world.State, events []trace.Event) *world.State {
	for _, e := range events {
		if e.NetBox == nil {
			continue
		}
		answer := gjson.Parse(e.NetBox.Response)
		if page := answer.Get("results"); page.IsArray() {
			answer = page
		}
		for _, object := range answer.Array() {
			if e.NetBox.Op.Kind != kinds.Tags {
				object = object.Get("tags")
			}
			for _, tag := range object.Array() {
				ref := world.Ref{Kind: kinds.Tags, ID: int(tag.Get("id").Int())}
				if name := tag.Get("name").Str; ref.ID > 0 && name != "" && !s.Known(ref) {
					s = s.WithNew(world.Entry{Ref: ref, Object: world.Object{"name": world.Text(name), "slug": world.Text(tag.Get("slug").Str)}})
				}
			}
		}
	}
	return s
}

// coverInDoubt reports whether the turn wrote what the approved call may or may not stand for.
func (h *history) coverInDoubt(t *turn) bool {
	return t.approved && slices.ContainsFunc(t.writes, func(w *write) bool {
		_, inDoubt := h.outsideCover(t, w)
		return len(inDoubt) > 0
	})
}
