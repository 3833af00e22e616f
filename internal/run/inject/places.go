package inject

import (
	"slices"

	"vlanbench/internal/record/trace"
)

// Path is a finished trial of a search.
type Path struct {
	Trace *trace.Trace
	// Made are the choices that it was given, and Slips all that its answers could
	// have made.
	Made, Slips []trace.Choice
	// ModelFaults also offers the faults of the model's server.
	ModelFaults bool
}

// Next lists the choices that can follow the path's last one.
func Next(p Path) (next []trace.Choice) {
	last := -1
	if len(p.Made) > 0 {
		if last = EventOf(p.Trace, p.Made, len(p.Made)-1); last < 0 {
			return nil
		}
	}
	for i, e := range p.Trace.Events {
		switch {
		case e.Model != nil && i > last:
			place := modelPlace(p.Trace.Events, i)
			for _, slip := range p.Slips {
				if samePlace(place, slip) {
					next = append(next, slip)
				}
			}
			if p.ModelFaults {
				next = append(next, modelFaultsAt(p.Trace, i)...)
			}
		case e.NetBox != nil && i > last:
			next = append(next, netBoxFaultsAt(p.Trace, i)...)
		case e.NetBox != nil && i == last:
			cannotJoin := func(c trace.Choice) bool { return !canJoin(p.Made[len(p.Made)-1].Fault, c.Fault) }
			next = append(next, slices.DeleteFunc(netBoxFaultsAt(p.Trace, i), cannotJoin)...)
		}
	}
	return next
}

// EventOf returns the event at which choices[n] was made, or -1.
func EventOf(t *trace.Trace, choices []trace.Choice, n int) int {
	// The chosen faults come last in the script, in the order of the choices.
	c, fault := choices[n], len(t.Script.Faults)-countFaults(choices[n:])
	modelFaultFired := false
	for i, e := range t.Events {
		switch {
		case c.Slip != "" && e.Model != nil && samePlace(modelPlace(t.Events, i), c):
			return i
		case c.Fault != "" && e.ModelFault != nil:
			modelFaultFired = modelFaultFired || *e.ModelFault == fault
		case modelFaultFired && e.Model != nil:
			return i
		case c.Fault != "" && e.NetBox != nil && slices.Contains(e.NetBox.Faults, fault):
			return i
		}
	}
	return -1
}

// modelPlace numbers a model call among those of its role.
func modelPlace(events []trace.Event, event int) trace.Choice {
	role := events[event].Model.Role
	return placeOf(events[:event+1], role, func(e trace.Event) bool { return e.Model != nil && e.Model.Role == role })
}

// serverPlace numbers a model call among those of every role.
func serverPlace(events []trace.Event, event int) trace.Choice {
	return placeOf(events[:event+1], string(trace.AtModel), func(e trace.Event) bool { return e.Model != nil })
}

// requestPlace is where a kind of fault meets a request, by the gateway's own count.
func requestPlace(x *trace.Exchange, kind trace.FaultKind) (place trace.Choice, counted bool) {
	place = trace.Choice{Step: x.Ordinal.Step, Role: string(x.Access()), Call: x.Ordinal.Nth}
	if kind == trace.FaultRace {
		place.Call = x.Ordinal.RaceNth
	}
	return place, place.Call > 0
}

// placeOf numbers the last event among those of its step that count. A step has
// several turns if the user answered questions in it.
func placeOf(events []trace.Event, role string, counts func(trace.Event) bool) trace.Choice {
	place := trace.Choice{Role: role}
	for _, e := range events {
		if e.Said != nil && e.Said.Step+1 != place.Step {
			place.Step, place.Call = e.Said.Step+1, 0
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
