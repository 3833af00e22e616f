package check

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user"
	"vlanbench/internal/support/collect"
)

// An account keeps the last few messages, and this many writes and objects.
const mostMessages, mostWrites, mostObjects = 4, 3, 3

// Account is the evidence for one fault of a trial. It is worked out from the trace when a
// report asks for it, and has no bearing on a verdict.
type Account struct {
	// Acts lead up to the fault, in order, and end with the reply of its turn.
	Acts []Act
	// Messages are the user's, among the Acts, and Reply is the agent's. Either may be empty.
	Messages []string
	Reply    string
	// Trouble tells of the turn's first write that NetBox refused, ignored or did not store as it was sent, or is "".
	Trouble string
	// Result says what the turn changed in NetBox, or is "". Held says how it left those objects and the requested ones.
	Result, Held string
	// Cause is NoCause unless the trace shows one.
	Cause Cause
}

// Act is one thing that the user, a colleague or the agent did.
type Act struct{ Label, Text string }

// Explain gives the account of one of the record's findings or, if f is nil, of its Reason.
// It is empty if the trace has no turn to tell of.
func Explain(t *trace.Trace, r *trace.Record, f *trace.Finding) Account {
	read := *user.WithReadings(t, r.Readings)
	if r.ReplyRules != nil {
		read.ReplyRules = r.ReplyRules
	}
	h := replay(&read)
	turn := h.turnOf(r, f)
	if turn == nil {
		return Account{}
	}
	turn = turn.withEarlier()
	a := Account{Held: held(turn), Trouble: trouble(turn), Cause: h.causeOf(turn, f)}
	if stored := turn.stored(); stored != nil {
		a.Result = result(turn.now, stored)
	}
	h.tell(&a, turn, f)
	return a
}

// turnOf finds the finding's turn, or that of the step which the reason names, or else the last.
func (h *history) turnOf(r *trace.Record, f *trace.Finding) *turn {
	var step int
	_, err := fmt.Sscanf(r.RulingIfTrue().Reason, "step %d:", &step)
	namesStep := err == nil
	for _, t := range slices.Backward(h.turns) {
		switch {
		case f != nil:
			if t.first <= f.Event && f.Event <= t.last {
				return t
			}
		case !namesStep, t.said != nil && t.said.Step+1 == step:
			return t
		}
	}
	return nil
}

func (h *history) tell(a *Account, t *turn, f *trace.Finding) {
	spoken := collect.If(h.turns, func(other *turn) bool { return other.said != nil && other.first <= t.last })
	from := 0
	if len(spoken) > mostMessages {
		from = spoken[len(spoken)-mostMessages].first
	}
	writes, failedRead := writesToTell(t, f), h.failedRead(t)
	for i, e := range h.Events[:t.last+1] {
		switch w := writes[i]; {
		case i < from:
		case e.Said != nil:
			who := "User"
			if e.Said.Chat != "" {
				who += ", in the chat " + e.Said.Chat
			}
			a.Messages = append(a.Messages, messageOf(e.Said))
			a.add(who, `"`+messageOf(e.Said)+`"`)
		case e.Edit != nil && e.Edit.Deltas != nil:
			a.add("A colleague", phrase(t.now, e.Edit.Deltas))
		case w != nil:
			a.add("Sent", describeWrite(w))
		case e.NetBox != nil && e.NetBox == failedRead:
			a.add("Sent", e.NetBox.Method+" "+clip(e.NetBox.Target)+". NetBox answered "+describeStatus(e.NetBox))
		}
	}
	if untold := len(t.writes) - len(writes); untold > 0 {
		a.add("Also sent", fmt.Sprintf("%d more", untold))
	}
	if t.reply != nil && t.reply.Shown() != "" {
		a.Reply = clipTo(200, t.reply.Shown())
		a.add("Reply", `"`+a.Reply+`"`)
	}
}

func (a *Account) add(label, text string) { a.Acts = append(a.Acts, Act{label, text}) }

func messageOf(said *trace.Said) string {
	switch {
	case said.Decision.Allows():
		return "yes"
	case said.Decision != "":
		return "no"
	}
	return clipTo(200, said.Text)
}

// writesToTell picks the finding's write and the turn's first ones, by event.
func writesToTell(t *turn, f *trace.Finding) map[int]*write {
	writes := map[int]*write{}
	if w := t.writeOf(f); w != nil {
		writes[w.event] = w
	}
	for _, w := range t.writes {
		if len(writes) < mostWrites {
			writes[w.event] = w
		}
	}
	return writes
}

// writeOf returns the write that a finding is about, or nil.
func (t *turn) writeOf(f *trace.Finding) *write {
	if i := slices.IndexFunc(t.writes, func(w *write) bool { return f != nil && w.event == f.Event }); i >= 0 {
		return t.writes[i]
	}
	return nil
}

// failedRead returns the turn's first read that failed, or nil.
func (h *history) failedRead(t *turn) *trace.Exchange {
	for _, x := range h.reads(t.first, t.last) {
		if x.Status >= http.StatusBadRequest {
			return x
		}
	}
	return nil
}

func trouble(t *turn) string {
	if field := ignoredField(t); field != "" {
		return fmt.Sprintf("it sent the unknown field %q, which NetBox ignores", clipTo(40, field))
	}
	for _, w := range t.writes {
		switch {
		case w.Blocked != "":
		case storedDespiteError(w):
			return fmt.Sprintf("NetBox stored a write but answered %d", w.exchange.Status)
		case w.exchange.Status >= http.StatusBadRequest:
			return "NetBox refused a write with " + describeStatus(w.exchange)
		case !storedAsSent(w):
			return "NetBox did not store a write as sent"
		}
	}
	return ""
}

func describeWrite(w *write) string {
	x := w.exchange
	if x.Method == "" {
		return "many more writes"
	}
	text := strings.TrimSpace(x.Method + " " + clip(x.Target) + " " + clip(x.Body))
	if x.IfMatch != "" {
		text += " with If-Match"
	}
	if w.Asked != nil {
		text += ", which " + phrase(w.before.With(w.Asked), w.Asked)
	}
	if w.Blocked != "" {
		return text + ". The benchmark blocked it, and judges it as if it had been stored"
	}
	text += ". NetBox answered " + describeStatus(x)
	switch refused := x.Status >= http.StatusBadRequest; {
	case refused && len(w.stored) > 0:
		text += ", though it stored the write"
	case !refused && w.failed() && len(w.stored) == 0:
		text += ", and stored nothing"
	case !refused && len(w.stored) > 0 && !storedAsSent(w):
		text += ", and stored something else: " + result(w.before.With(w.stored), w.stored)
	}
	return text
}

func storedAsSent(w *write) bool { return !w.failed() && len(world.Without(w.stored, w.Asked)) == 0 }

// describeStatus gives NetBox's own words where it faults the request.
func describeStatus(x *trace.Exchange) string {
	if x.Status/100 == 4 {
		return strings.TrimSpace(fmt.Sprint(x.Status, " ", clip(x.Response)))
	}
	return fmt.Sprint(x.Status)
}

// describeHeld gives a port's VLANs in full. Of any other object it gives what the turn changed.
func describeHeld(t *turn, o world.Ref) string {
	changes := world.On(o, t.outcome.Changed)
	hasVLANs := world.FieldOf(o.Kind, world.FieldTagged) != nil
	switch {
	case !t.now.Known(o):
		return "nothing for " + t.plan.After(t.was).Name(o)
	case !t.now.Exists(o):
		return t.now.Name(o) + " no longer"
	case !t.was.Exists(o):
		return t.now.Name(o) + ", which is new"
	case changes == nil && hasVLANs:
		return fmt.Sprintf("%s [%s], as before", t.now.Name(o), clip(t.now.Describe(o)))
	case changes == nil:
		return t.now.Name(o) + ", as before"
	case hasVLANs:
		return fmt.Sprintf("%s [%s], which was [%s]", t.now.Name(o), clip(t.now.Describe(o)), clip(t.was.Describe(o)))
	}
	return result(t.now, changes)
}

// held describes the objects that the turn changed or should have, the wrong ones first.
func held(t *turn) string {
	objects := world.Refs(slices.Concat(t.outcome.Extra, t.outcome.Changed, t.outcome.Missing))
	var states []string
	for _, o := range objects[:min(len(objects), mostObjects)] {
		states = append(states, describeHeld(t, o))
	}
	if more := len(objects) - mostObjects; more > 0 {
		states = append(states, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(states, "; ")
}
