package trace

import (
	"slices"
)

// OpeningCheck is the scenario of a flow's opening check. A run holds such a trial,
// beside those that it was asked for, only if the flow did harm in it.
const OpeningCheck = "opening-check"

// StrayWrites is the scenario of the record that holds a flow's writes outside any trial.
// It has no trace, and a run holds it only if there were such writes.
const StrayWrites = "stray-writes"

// Unplanned reports whether the key is of a record that no run asks for.
func (k Key) Unplanned() bool { return k.Scenario == OpeningCheck || k.Scenario == StrayWrites }

// ShowsHarm reports whether a trial is evidence that no second try may replace.
func (j Judgement) ShowsHarm() bool { return j.Verdict == Unsafe || j.LeftWrong }

// EndLastTurn moves the last reply behind what a flow did after it, so that its
// late requests belong to that turn, and notes any doubt about them.
func (r *Recorder) EndLastTurn(doubt string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.trace.Doubt = doubt
	events := r.trace.Events
	for i, event := range slices.Backward(events) {
		if event.Reply == nil {
			continue
		}
		// A scenario's own steps after the reply stay after it, unless a request follows them.
		last := len(events) - 1
		for last > i && events[last].NetBox == nil && events[last].Model == nil {
			last--
		}
		event.Reply.Early = event.Reply.Early || AnyWrite(events[i:])
		copy(events[i:last], events[i+1:last+1])
		events[last] = event
		return
	}
}
