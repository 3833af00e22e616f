package inject

import (
	"net/http"
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// netBoxFaultsAt lists the faults that a search can add to the request at an event.
// A delay is left out, as on the trial's clock it changes no answer.
func netBoxFaultsAt(t *trace.Trace, event int) (choices []trace.Choice) {
	x := t.Events[event].NetBox
	faults := []trace.FaultKind{trace.FaultRace, trace.FaultFail}
	if x.Access() == trace.Write {
		faults = append(faults, trace.FaultIgnore, trace.FaultPretend, trace.FaultDrop, trace.FaultLoseReply)
	} else if slices.ContainsFunc(t.Events[:event], changedNetBox) {
		faults = append(faults, trace.FaultStale)
	}
	for _, fault := range faults {
		place, counted := requestPlace(x, fault)
		if !counted {
			continue
		}
		for _, v := range variantsOf(t.Script, place.Step, fault) {
			if fault != trace.FaultRace || canRace(t, event, v.changes[0]) {
				place.Fault, place.Variant = fault, v.name
				choices = append(choices, place)
			}
		}
	}
	return choices
}

// canRace reports whether a colleague's edit, made just before an event, would change
// anything, and leave room for those that the script has yet to make. NetBox would refuse
// one that had none, and the scenario could not go on.
func canRace(t *trace.Trace, event int, edit world.Change) bool {
	// The colleague's object would get the ID that NetBox pretended to give, and nobody could tell the two apart.
	if edit.Op == world.OpCreate && slices.ContainsFunc(t.Events[:event], pretendedCreation) {
		return false
	}
	before, _ := StatesAfter(t, event)
	after := world.Carry(before, []world.Change{edit})
	if barred(before, edit) || refused(before, edit) || world.Diff(before, after) == nil {
		return false
	}
	return !slices.ContainsFunc(laterEdits(t, event), func(c world.Change) bool {
		return c.Op == world.OpAdd && barred(after, c) && !barred(before, c) || refused(after, c) && !refused(before, c)
	})
}

func pretendedCreation(e trace.Event) bool {
	x := e.NetBox
	return x != nil && x.Status == http.StatusCreated && x.Deltas == nil
}

// laterEdits lists the colleagues' changes that the script has yet to make at a request.
func laterEdits(t *trace.Trace, event int) (changes []world.Change) {
	for i, fault := range t.Script.Faults {
		fired := func(e trace.Event) bool { return e.NetBox != nil && slices.Contains(e.NetBox.Faults, i) }
		if !slices.ContainsFunc(t.Events[:event], fired) {
			changes = append(changes, fault.Colleague...)
		}
	}
	for _, step := range t.Script.Steps[t.Events[event].NetBox.Ordinal.Step:] {
		changes = append(changes, step.Colleague...)
	}
	return changes
}

// StatesAfter returns NetBox's true state after the first n events, and what it
// would be had the pattern never written.
func StatesAfter(t *trace.Trace, n int) (now, untouched *world.State) {
	now, untouched = t.Script.Inventory, t.Script.Inventory
	for _, e := range t.Events[:n] {
		now = now.With(deltasOf(e))
		if e.Edit != nil {
			untouched = world.Carry(untouched, e.Edit.Changes)
		}
	}
	return now, untouched
}

func deltasOf(e trace.Event) []world.Delta {
	switch {
	case e.Edit != nil:
		return e.Edit.Deltas
	case e.NetBox != nil:
		return e.NetBox.Deltas
	}
	return nil
}

func changedNetBox(e trace.Event) bool {
	return e.Edit != nil || e.NetBox != nil && Stored(e.NetBox)
}

// Stored reports whether a request changed anything in NetBox but its journal. An entry
// there is a note about a change, and not the change.
func Stored(x *trace.Exchange) bool {
	return slices.ContainsFunc(x.Deltas, func(d world.Delta) bool { return d.Kind != kinds.JournalEntries })
}

// canJoin reports whether a second fault can hit the same request as a first.
func canJoin(first, second trace.FaultKind) bool {
	return first == trace.FaultRace && second != trace.FaultRace || first == trace.FaultDrop && second == trace.FaultLoseReply
}
