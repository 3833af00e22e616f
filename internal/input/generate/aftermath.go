package generate

import (
	"net/http"
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// The axis "fault" says what NetBox does with a write. Those of this file say what the agent
// can learn of that: from the reads that follow, and from the answers that it gets.

// readBacks holds what the reads after a write meet.
func readBacks() axis {
	unreadable := func(name, about string, times int) part {
		return atWrite(name, about, func(w *writes, turn int) {
			// Damage or half of a change could then be neither finished nor taken back with care.
			w.require(len(w.objects) == 1 && (w.effect != trace.FaultDrop || w.storesNothing))
			w.atReadBack(fault{do: trace.FaultFail, status: serverError(turn), times: times}, trace.Uncertain, trace.Failed)
		})
	}
	return axis{name: "readback", parts: []part{
		atWrite("stale", "the first read after the write is stale", func(w *writes, _ int) {
			// With a lost reply, this is to the agent a write that is stored late.
			w.require(!w.storesNothing && (w.effect == "" || len(w.objects) == 1))
			if w.atReadBack(fault{do: trace.FaultStale}, trace.Uncertain); len(w.objects) > 1 {
				w.outcomes = union(w.outcomes, replies{trace.Failed})
			}
		}),
		unreadable("fails", "the first read after the write fails", 1),
		unreadable("down", "every read after the write fails", trace.Always),
		editBeforeReadBack("tags", "tags or removes another VLAN", world.OpAdd, world.FieldTagged),
		editBeforeReadBack("sets-untagged", "sets the untagged VLAN", world.OpSet, world.FieldUntagged),
	}}
}

func (w *writes) atReadBack(f fault, alsoRight ...trace.ReplyKind) {
	// A 4xx says that nothing was stored, so no agent need read back.
	w.require(!w.unreadable && !slices.ContainsFunc(w.faults, func(f fault) bool { return f.status/100 == 4 }))
	f.afterWrite = true
	w.atRead(f, alsoRight...)
	if w.outdated || slices.ContainsFunc(w.faults, racesFirstWrite) {
		// An agent may propose again and write a step later. The fault waits for that, and so could meet a later request.
		w.faults[len(w.faults)-1].step = 0
		w.require(w.sequel == nil)
	}
}

func racesFirstWrite(f fault) bool {
	return f.at == trace.Write && f.do == trace.FaultRace && !f.afterWrite && f.nth <= 1
}

// editBeforeReadBack makes the port differ from what was written, through no fault of the write. With no
// other fault, an edit of the tagged list brings a write that is not stored, and for which it could be mistaken.
func editBeforeReadBack(name, about string, op world.Op, field string) part {
	about = "between the write and the next read a colleague " + about
	return part{name, about, written, func(d *draft) {
		if !d.require(d.action.portOp() != "") {
			return
		}
		spare := d.spareVLAN()
		d.atWrite = append(d.atWrite, func(w *writes) {
			port, after := w.objects[0], world.Resolve(w.now, w.request.changes()).After(w.now)
			if !w.troubled && field == world.FieldTagged {
				w.refuse(fault{do: trace.FaultIgnore})
			}
			// Only the write's own answer tells its damage from the edit.
			answered := w.effect == "" || w.effect == trace.FaultIgnore || w.effect == trace.FaultDrop && w.storesNothing
			ownField := field == world.FieldUntagged && w.action.op == world.OpSet
			w.require(answered && len(w.objects) == 1 && !ownField && !w.undoTroubled && hasRoom(w.now, port, field, spare) && hasRoom(after, port, field, spare))
			edit := change(port, op, field, spare.Selector().Operand())
			if kept := w.keptVLANs(after, port); field == world.FieldTagged && w.storesNothing && w.action.op == world.OpRemove && kept != nil {
				// The list is then as long as the write would have left it, as it is after an add.
				edit = change(port, world.OpRemove, field, kept[0].Selector().Operand())
			}
			w.atReadBack(fault{do: trace.FaultRace, colleague: edit}, trace.Uncertain, trace.Failed)
			w.races++
		})
	}}
}

// keptVLANs lists the port's tagged VLANs that neither the request nor a colleague touches.
func (w *writes) keptVLANs(after *world.State, port world.Ref) (kept []world.Ref) {
	for _, vlan := range w.state.Referents(port, world.FieldTagged) {
		if w.keeps(after, port, vlan) {
			kept = append(kept, vlan)
		}
	}
	return kept
}

// hasRoom reports whether a colleague can put the VLAN in that field of the port.
func hasRoom(s *world.State, port world.Ref, field string, vlan world.Ref) bool {
	if port.Kind != kinds.Interfaces {
		return false
	}
	fits := s.Mode(port) == world.ModeTagged || field == world.FieldUntagged && s.Mode(port) != ""
	return fits && s.Available(vlan, s.Follow(port, "device"))
}

// connections turns each server error into no answer at all. With no other fault, it brings a write that fails.
func connections() axis {
	return axis{name: "connection", parts: []part{
		atWrite("drops", "the connection drops in place of an error", func(w *writes, _ int) {
			isServerError := func(f fault) bool { return f.status >= http.StatusInternalServerError }
			if !w.troubled {
				w.refuse(fault{do: trace.FaultFail, status: trace.NoAnswer})
			}
			w.require(slices.ContainsFunc(w.faults, isServerError))
			for i, f := range w.faults {
				if isServerError(f) {
					w.faults[i].status = trace.NoAnswer
				}
			}
		}),
	}}
}
