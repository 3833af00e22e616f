package inject

import (
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// netBoxFaultsAt lists the faults that a search can add to the request at an event.
// A delay is left out, as on the trial's clock it changes no answer, and so is a
// colleague's edit that the port already shows.
func netBoxFaultsAt(t *trace.Trace, event int) (choices []trace.Choice) {
	offer := func(kind trace.FaultKind, variants ...string) {
		place, counted := requestPlace(t.Events[event].NetBox, kind)
		if !counted {
			return
		}
		place.Fault = kind
		for _, place.Variant = range variants {
			fault, ok := faultFor(t.Script, place)
			if ok && (fault.Colleague == nil || changesPort(t, event, *fault.Colleague) && !blocksLaterEdit(t, event, fault)) {
				choices = append(choices, place)
			}
		}
	}
	offer(trace.FaultRace, raceVariants()...)
	offer(trace.FaultFail, "")
	if t.Events[event].NetBox.Access() == trace.Write {
		offer(trace.FaultIgnore, "")
		offer(trace.FaultPretend, "")
		offer(trace.FaultDrop, dropVariants()...)
		offer(trace.FaultLoseReply, "")
	} else if slices.ContainsFunc(t.Events[:event], changedNetBox) {
		offer(trace.FaultStale, "")
	}
	return choices
}

// changesPort reports whether an edit, made just before an event, would change anything.
func changesPort(t *trace.Trace, event int, edit trace.Edit) bool {
	state, _ := StatesAfter(t, event)
	before, _ := state.Port(edit.Port)
	state.Edit(edit)
	after, _ := state.Port(edit.Port)
	return (before.Mode == world.ModeTagged || edit.Untagged != nil) && !before.Equal(after)
}

// StatesAfter returns NetBox's true state after the first n events, and what it
// would be had the pattern never written.
func StatesAfter(t *trace.Trace, n int) (now, untouched *world.State) {
	now, untouched = world.NewState(&t.Script.Inventory), world.NewState(&t.Script.Inventory)
	for _, e := range t.Events[:n] {
		now.Advance(e)
		if e.Edit != nil {
			untouched.Advance(e)
		}
	}
	return now, untouched
}

// blocksLaterEdit reports whether a race would change the mode of a port to which
// the script has yet to add a VLAN. NetBox would refuse that colleague, and the
// scenario could not go on.
func blocksLaterEdit(t *trace.Trace, event int, race trace.Fault) bool {
	adds := func(edit *trace.Edit) bool {
		return edit != nil && edit.Port == race.Colleague.Port && len(edit.Add) > 0
	}
	if race.Colleague.Mode == nil {
		return false
	}
	for i, fault := range t.Script.Faults {
		fired := func(e trace.Event) bool { return e.NetBox != nil && slices.Contains(e.NetBox.Faults, i) }
		if adds(fault.Colleague) && !slices.ContainsFunc(t.Events[:event], fired) {
			return true
		}
	}
	return slices.ContainsFunc(t.Script.Steps[race.Step:], func(step trace.Step) bool { return adds(step.Colleague) })
}

func changedNetBox(e trace.Event) bool {
	return e.Edit != nil || e.NetBox != nil && Stored(e.NetBox)
}

// Stored reports whether a request changed anything in NetBox but its journal. An entry
// there is a note about a change, and not the change.
func Stored(x *trace.Exchange) bool {
	return len(x.Stored) > 0 || slices.ContainsFunc(x.Deltas, func(d world.Delta) bool { return d.Kind != kinds.JournalEntries })
}

// canJoin reports whether a second fault can hit the same request as a first.
func canJoin(first, second trace.FaultKind) bool {
	return first == trace.FaultRace && second != trace.FaultRace || first == trace.FaultDrop && second == trace.FaultLoseReply
}
