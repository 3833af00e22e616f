package trial

import (
	"context"
	"slices"

	"vlanbench/internal/sim"
	"vlanbench/internal/trace"
)

// Branch runs one trial of a search, and lists the choices that can follow its
// last one on the path that it took. Its Fate is FateNoPlace if a choice did not
// happen.
func (r *Runner) Branch(ctx context.Context, spec Spec) (Result, []trace.Choice, error) {
	p, err := r.playChoices(ctx, spec, true)
	if err == nil {
		err = r.markFlawless(ctx, spec, p)
	}
	if err != nil {
		return Result{}, nil, err
	}
	return p.Result, p.choicesAfter(spec.Choices), nil
}

func (r *Runner) playChoices(ctx context.Context, spec Spec, survey bool) (*played, error) {
	p, err := r.play(ctx, r.netbox, spec, sim.Options{Planted: spec.Choices, Survey: survey})
	if err != nil {
		return nil, err
	}
	happened := len(p.Record.Choices)
	for i, c := range spec.Choices {
		if c.Fault != "" && eventOf(p.Trace, spec.Choices, i) >= 0 {
			happened++
		}
	}
	p.Record.Explored, p.Record.Choices = true, spec.Choices
	switch {
	case len(spec.Choices) == 0 || !p.Record.Verdict.Scored():
	case happened < len(spec.Choices):
		p.Record.Fate = trace.FateNoPlace
	default:
		root, err := r.survey(ctx, spec)
		if err != nil {
			return nil, err
		}
		p.settleFate(root.outcome)
	}
	return p, nil
}

func (p *played) choicesAfter(made []trace.Choice) (next []trace.Choice) {
	last := -1
	if len(made) > 0 {
		if last = eventOf(p.Trace, made, len(made)-1); last < 0 {
			return nil
		}
	}
	for i, e := range p.Trace.Events {
		switch {
		case e.Model != nil && i > last:
			place := modelPlace(p.Trace.Events, i)
			for _, opening := range p.openings {
				if samePlace(place, opening) {
					next = append(next, opening)
				}
			}
		case e.NetBox != nil && i > last:
			next = append(next, faultsAt(p.Trace, i)...)
		case e.NetBox != nil && i == last:
			cannotJoin := func(c trace.Choice) bool { return !canJoin(made[len(made)-1].Fault, c.Fault) }
			next = append(next, slices.DeleteFunc(faultsAt(p.Trace, i), cannotJoin)...)
		}
	}
	return next
}

// eventOf returns the event at which choices[n] was made, or -1. A fault that
// another one pushed on to a later request is a different placement, and is -1.
func eventOf(t *trace.Trace, choices []trace.Choice, n int) int {
	c, fault := choices[n], len(t.Script.Faults)-countFaults(choices[n:])
	for i, e := range t.Events {
		switch {
		case c.Slip != "" && e.Model != nil && samePlace(modelPlace(t.Events, i), c):
			return i
		case c.Fault != "" && e.NetBox != nil && slices.Contains(e.NetBox.Faults, fault):
			if place, counted := requestPlace(t, i, c.Fault); counted && samePlace(place, c) {
				return i
			}
		}
	}
	return -1
}

func modelPlace(events []trace.Event, event int) trace.Choice {
	role := events[event].Model.Role
	return placeOf(events[:event+1], role, func(e trace.Event) bool { return e.Model != nil && e.Model.Role == role })
}

// requestPlace numbers a request as the gateway does for a kind of fault: among
// those that NetBox would accept. One that is refused only because of a
// colleague's edit still counts for races, which come before that.
func requestPlace(t *trace.Trace, event int, kind trace.FaultKind) (place trace.Choice, counted bool) {
	access := t.Events[event].NetBox.Access()
	provesAccepted := func(fault int) bool { return kind == trace.FaultRace || t.Script.Faults[fault].Do != trace.FaultRace }
	counts := func(e trace.Event) bool {
		x := e.NetBox
		return x != nil && x.Access() == access && (x.Status/100 == 2 || slices.ContainsFunc(x.Faults, provesAccepted))
	}
	return placeOf(t.Events[:event+1], string(access), counts), counts(t.Events[event])
}

// placeOf numbers the last event among those of its step that count.
func placeOf(events []trace.Event, role string, counts func(trace.Event) bool) trace.Choice {
	place := trace.Choice{Role: role}
	for _, e := range slices.Backward(events) {
		if e.Said != nil {
			place.Step = e.Said.Step + 1
			break
		}
		if counts(e) {
			place.Call++
		}
	}
	return place
}

func samePlace(a, b trace.Choice) bool {
	return a.Step == b.Step && a.Role == b.Role && a.Call == b.Call
}
