// Package upgrade turns what earlier releases stored into today's format, on reading. No other
// package knows an earlier format.
//
// Format 1 is that of releases 60ed5fb and a9de770. A folder that was resumed holds traces of
// both formats, so each trace is told by its own shape. Records have not changed.
package upgrade

import (
	"slices"

	"github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// Trace reads a trace of any format. designOf gives the built-in design of which a pattern is a
// variant, or "".
func Trace(text []byte, designOf func(pattern string) string) (*trace.Trace, error) {
	if !gjson.GetBytes(text, "script.inventory").IsObject() {
		var t trace.Trace
		return &t, json.Unmarshal(text, &t, jsonv1.FormatDurationAsNano(true))
	}
	var old oldTrace
	if err := json.Unmarshal(text, &old, jsonv1.FormatDurationAsNano(true)); err != nil {
		return nil, err
	}
	t := old.Trace
	t.Script = old.Script.script()
	r := &retelling{script: t.Script, state: t.Script.Inventory, counted: map[series]int{}}
	r.webhook = slices.ContainsFunc(old.Events, isUnreadWebhookReply)
	for _, e := range old.Events {
		t.Events = append(t.Events, r.event(e))
	}
	declareNumbers(&t, designOf(t.Pattern))
	return &t, nil
}

// isUnreadWebhookReply tells a webhook in release 60ed5fb, which recorded neither readings nor
// that a message was structured. Only a webhook's reply had a status there.
func isUnreadWebhookReply(e oldEvent) bool {
	return e.Reply != nil && e.Reply.Reading.By == "" && e.Reply.Status != 0
}

// retelling goes through the events of a trace in order, and keeps what the gateway would have known.
type retelling struct {
	script  *trace.Script
	webhook bool
	state   *world.State
	// step counts the script's steps from 1.
	step    int
	counted map[series]int
	// lastUnsaved is the latest of the negative IDs of objects that were never stored.
	lastUnsaved int
}

func (r *retelling) event(old oldEvent) trace.Event {
	e := old.Event
	switch {
	case old.Said != nil:
		e.Said = new(old.Said.Said)
		e.Said.Means = *old.Said.Means.means()
		e.Said.Structured = e.Said.Structured || r.webhook
		r.step = e.Said.Step + 1
	case old.Edit != nil:
		changes := old.Edit.changes()
		e.Edit = &trace.Edit{Changes: changes, Deltas: world.Diff(r.state, world.Carry(r.state, changes))}
		r.state = r.state.With(e.Edit.Deltas)
	case old.NetBox != nil:
		e.NetBox = r.exchange(old.NetBox)
		r.state = r.state.With(e.NetBox.Deltas)
	}
	return e
}
