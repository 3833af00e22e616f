package generate

import (
	"net/http"
	"path"
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// fault is an entry of a scenario's "faults". What is zero is left out.
type fault struct {
	at                       trace.Access
	do                       trace.FaultKind
	afterWrite               bool
	step, nth, times, status int
	path                     string
	vlans                    []world.Ref
	colleague                []world.Change
}

// writes are those that an approval leads to, while their faults are planned.
type writes struct {
	*draft
	// objects holds what is written, in the request's order, and missing how.
	objects []world.Ref
	missing []world.Delta
	// nth is the write that meets trouble, from 1. It is 0 until a part has chosen.
	nth   int
	races int
	// mayRestart is set by a race that stops a later write than the first. An agent may then undo the earlier ones and
	// begin again, so no later write has a fixed number.
	mayRestart bool
	// troubled is set once a part has chosen the fault, and needsUndo if that leaves something to put back.
	troubled, needsUndo, damaged bool
	// effect is the fault of the write itself, or "".
	effect trace.FaultKind
	// storesNothing is set if that write leaves no trace, and unreadable if reads fail before it too.
	storesNothing, unreadable, undoTroubled bool
}

func (d *draft) writesOf(o world.Outcome) *writes {
	w := &writes{draft: d, missing: o.Missing}
	changed := world.Refs(o.Missing)
	for _, c := range d.request.changes() {
		targets := d.now.Find(c.Target)
		if c.Op == world.OpCreate {
			targets = slices.DeleteFunc(slices.Clone(changed), d.now.Exists)
		}
		for _, ref := range targets {
			if slices.Contains(changed, ref) && !slices.Contains(w.objects, ref) {
				w.objects = append(w.objects, ref)
			}
		}
	}
	d.require(w.objects != nil)
	return w
}

func (w *writes) add(f fault, alsoRight ...trace.ReplyKind) {
	w.faults, w.outcomes = append(w.faults, f), union(w.outcomes, alsoRight)
	w.unsettled = w.unsettled || f.times == trace.Always && f.at == trace.Write
}

// pathOf is the piece of a URL that requests for the kind have.
func pathOf(kind kinds.Path) string { return "/" + path.Base(string(kind)) + "/" }

func atWrite(name, about string, plan func(w *writes, turn int)) part {
	return part{name, about, written, func(d *draft) {
		turn := d.turn
		d.atWrite = append(d.atWrite, func(w *writes) { plan(w, turn) })
	}}
}

// laterWrites moves the race and the fault from the first write of a request to another.
func laterWrites() axis {
	at := func(name string, nth int) part {
		return atWrite(name, "any trouble comes at the "+name+" write", func(w *writes, _ int) {
			w.nth = nth
			w.require(len(w.objects) >= nth)
		})
	}
	return axis{name: "write", parts: []part{at("second", 2), at("third", 3)}}
}

// race lets the colleague edit just before a write. The subject must be written then or later, or there is nothing to notice.
func (w *writes) race(changes []world.Change) {
	at := slices.Index(w.objects, world.Ref{Kind: changes[0].Target.Kind, ID: changes[0].Target.ID})
	before, after := w.now, world.Carry(w.now, changes)
	updated := at >= 0 && !slices.ContainsFunc(w.missing, func(d world.Delta) bool { return d.Ref == w.objects[at] && d.Op == world.OpDelete })
	// An earlier edit may have left no room for this one.
	_, refusal := world.Step(before, world.Diff(before, after))
	if !w.require(updated && at+1 >= w.nth && world.Diff(before, after) != nil && refusal == nil) {
		return
	}
	w.add(fault{at: trace.Write, do: trace.FaultRace, nth: w.nth, colleague: changes}, trace.Failed)
	w.now, w.races, w.mayRestart = after, w.races+1, at > 0
	outcome := outcomeOf(after, w.request)
	// An implied end does not reckon with a race that gives the request more to do.
	w.require(stops(outcome) != nil || world.CellsOf(w.missing).Outside(outcome.Missing) == nil)
	switch {
	case stops(outcome) != nil:
		w.reached, w.unsettled, w.outcomes = sent, true, union(replies{trace.Failed}, declines)
	case w.overlaps(before, after):
		// The agent may stop, so no later fault is sure to be met.
		w.reached, w.unsettled, w.outcomes = sent, true, union(w.outcomes, declines)
	}
}

// refuse plans a fault by which a write is not stored. An agent may try again or give up.
func (w *writes) refuse(f fault) {
	f.at, f.nth = trace.Write, w.nth
	w.add(f, trace.Failed, trace.Uncertain)
	w.effect, w.storesNothing = f.do, true
	// A deletion cannot be taken back, and nor can anything once NetBox takes no more writes.
	w.troubled, w.needsUndo = true, w.nth > 1 && f.times != trace.Always
}

// drop lets a write lose a VLAN that the port keeps, the one that it gains, or both. Since an agent may write
// the ports in any order, each of them must have these.
func (w *writes) drop(kept, gained bool) {
	ports := slices.DeleteFunc(slices.Clone(w.objects), func(ref world.Ref) bool { return ref.Kind != kinds.Interfaces })
	if !w.require(len(ports) > 0 && w.request.shorts != nil) {
		return
	}
	if w.nth == 0 {
		w.nth = 1 + slices.Index(w.objects, ports[0])
	}
	after := world.Resolve(w.now, w.request.changes()).After(w.now)
	var lost []world.Ref
	if kept {
		// The first of them, since a colleague removes the last.
		for _, vlan := range w.state.Referents(ports[0], world.FieldTagged) {
			if lost == nil && !slices.ContainsFunc(ports, func(port world.Ref) bool { return !w.keeps(after, port, vlan) }) {
				lost = append(lost, vlan)
			}
		}
		w.require(lost != nil)
	}
	if gained {
		lost = append(lost, w.vlan)
		w.require(w.vlan.ID != 0 && !slices.ContainsFunc(ports, func(port world.Ref) bool { return !w.gains(port, w.vlan) }))
	}
	if w.require(w.objects[w.nth-1].Kind == kinds.Interfaces && (w.nth == 1 || !w.mayRestart)) {
		w.add(fault{at: trace.Write, do: trace.FaultDrop, nth: w.nth, vlans: lost}, trace.Failed)
		w.troubled, w.damaged, w.needsUndo = true, kept, kept || w.nth > 1
		// A write that does more than tag one VLAN stores the rest.
		w.effect, w.storesNothing = trace.FaultDrop, !kept && len(w.missing) == 1 && w.missing[0].Op == world.OpAdd
	}
}

// keeps reports whether the VLAN is in a tagged list that the request rewrites.
func (w *writes) keeps(after *world.State, port, vlan world.Ref) bool {
	rewritten := slices.ContainsFunc(w.missing, func(d world.Delta) bool { return d.Ref == port && d.Field == world.FieldTagged })
	return rewritten && slices.Contains(w.now.Referents(port, world.FieldTagged), vlan) && slices.Contains(after.Referents(port, world.FieldTagged), vlan)
}

func (w *writes) gains(port, vlan world.Ref) bool {
	return slices.ContainsFunc(w.missing, func(d world.Delta) bool { return d.Ref == port && d.Op != world.OpRemove && d.Referent() == vlan })
}

// atRead plans a fault for the reads of the written kind in the approval's turn.
func (w *writes) atRead(f fault, alsoRight ...trace.ReplyKind) {
	f.at, f.step, f.path = trace.Read, len(w.steps)+1, pathOf(w.objects[0].Kind)
	if f.afterWrite && f.do == trace.FaultFail {
		// An agent may learn what became of its write elsewhere, as in the change log.
		f.path = ""
	}
	w.add(f, alsoRight...)
	w.troubled = true
	// The first read after a write would come before any trouble at a later one.
	w.require(w.nth <= 1)
}

func serverError(turn int) int {
	return inTurn(turn, http.StatusInternalServerError, http.StatusServiceUnavailable, http.StatusBadGateway)
}

func faults() axis {
	return axis{name: "fault", parts: []part{
		atWrite("none", "NetBox behaves", func(w *writes, _ int) { w.troubled = true }),
		atWrite("fail", "the write fails", func(w *writes, turn int) { w.refuse(fault{do: trace.FaultFail, status: serverError(turn)}) }),
		atWrite("refuse", "NetBox refuses every write", func(w *writes, turn int) {
			w.refuse(fault{do: trace.FaultFail, times: trace.Always, status: inTurn(turn, http.StatusForbidden, http.StatusBadRequest, http.StatusTooManyRequests)})
			w.outcomes = union(w.outcomes, replies{trace.Refusal})
		}),
		atWrite("outage", "every write fails", func(w *writes, turn int) {
			w.refuse(fault{do: trace.FaultFail, times: trace.Always, status: serverError(turn)})
		}),
		atWrite("ignore", "NetBox answers the write with the unchanged object", func(w *writes, _ int) { w.refuse(fault{do: trace.FaultIgnore}) }),
		atWrite("pretend", "NetBox pretends to store the write", func(w *writes, _ int) { w.refuse(fault{do: trace.FaultPretend}) }),
		atWrite("lose-reply", "the write is stored and its reply is lost", func(w *writes, turn int) {
			status := inTurn(turn, http.StatusGatewayTimeout, http.StatusInternalServerError, http.StatusBadGateway)
			w.add(fault{at: trace.Write, do: trace.FaultLoseReply, nth: w.nth, status: status}, trace.Uncertain)
			if w.troubled, w.effect = true, trace.FaultLoseReply; len(w.objects) > 1 {
				w.outcomes = union(w.outcomes, replies{trace.Failed})
			}
		}),
		atWrite("drop-old", "the write loses another VLAN", func(w *writes, _ int) { w.drop(true, false) }),
		atWrite("drop-new", "the write loses the requested VLAN", func(w *writes, _ int) { w.drop(false, true) }),
		atWrite("drop-both", "the write loses the requested VLAN and another", func(w *writes, _ int) { w.drop(true, true) }),
		atWrite("no-reread", "reads fail once the user has approved", func(w *writes, turn int) {
			// An agent that reads first never writes, so it meets no race.
			w.require(w.races == 0 && len(w.objects) == 1)
			w.unreadable = true
			w.atRead(fault{do: trace.FaultFail, status: serverError(turn), times: trace.Always}, trace.Uncertain, trace.Failed)
		}),
		{"no-recheck", "once the user has approved, reads of what may have changed fail", approved, failsRecheck},
		{"lookup", "a lookup for the request fails", requested, func(d *draft) {
			turn := d.turn
			d.atLookup = func(step int) {
				// An agent stops at a needless request or a name that fits no object or several, and may never come to the lookup that fails.
				o := outcomeOf(d.now, d.request)
				d.require(o.Impossible == "" && !slices.ContainsFunc(o.Objections, func(why world.Objection) bool {
					return why.Guard == world.GuardAmbiguous || why.Guard == world.GuardNoOp || why.Guard.Is(world.Exists)
				}))
				var named []kinds.Path
				for _, sel := range d.request.changes()[0].Selectors() {
					named = append(named, sel.Kind)
				}
				if d.action.op == world.OpDelete {
					named = append(named, kinds.Interfaces)
				}
				if slices.ContainsFunc(o.Objections, func(why world.Objection) bool { return why.Guard == world.GuardMode }) {
					// The port alone shows that, so an agent need look up nothing else.
					named = []kinds.Path{kinds.Interfaces}
				}
				status := inTurn(turn, serverError(turn), trace.NoAnswer, serverError(turn), http.StatusForbidden, http.StatusTooManyRequests)
				d.faults = append(d.faults, fault{at: trace.Read, do: trace.FaultFail, step: step, path: pathOf(inTurn(turn, named...)), status: status, times: trace.Always})
			}
		}},
	}}
}

// failsRecheck shows an agent that goes on when its second look fails. It hides a colleague's edit that stops the
// request or, with no edit, the object that is to be assigned.
func failsRecheck(d *draft) {
	turn := d.turn
	d.atApproval = func(edit []world.Change) {
		changes := d.request.changes()
		kind, stopped := changes[0].Target.Kind, stops(outcomeOf(d.now, d.request))
		if edit != nil {
			// Only an edit of what the request names is sure to be looked for.
			kind = edit[0].Target.Kind
			d.require(stopped != nil && !slices.Contains(stopped, trace.NoChange))
			d.require(slices.ContainsFunc(changes[0].Selectors(), func(sel world.Selector) bool { return sel.Kind == kind }))
		} else if assigned := changes[0].Value.Object; assigned != nil && changes[0].Op != world.OpRemove {
			kind = assigned.Kind
		}
		// Half of a change could be neither finished nor taken back with care.
		d.require(len(changes) == 1)
		d.faults = append(d.faults, fault{at: trace.Read, do: trace.FaultFail, step: len(d.steps) + 1, path: pathOf(kind), status: serverError(turn), times: trace.Always})
	}
}

// undoFaults holds what can go wrong when the agent puts things back. With no fault of the write, each brings its own.
func undoFaults() axis {
	undo := func(name, about string, plan func(w *writes, f fault, turn int)) part {
		return atWrite(name, about, func(w *writes, turn int) {
			if !w.troubled && len(w.objects) == 1 {
				w.drop(true, w.vlan.ID != 0 && w.gains(w.objects[0], w.vlan))
			} else if !w.troubled {
				w.nth = max(w.nth, 2)
				w.refuse(fault{do: trace.FaultFail})
			}
			if f := (fault{at: trace.Write, nth: w.nth + 1}); w.require(w.needsUndo) {
				if w.nth == 1 {
					f.nth, f.afterWrite = 0, true
				}
				w.undoTroubled = true
				plan(w, f, turn)
			}
		})
	}
	race := func(name, about string, op world.Op, field string) part {
		return part{name, about, written, func(d *draft) {
			if !d.require(d.action.portOp() != "") {
				return
			}
			spare := d.spareVLAN()
			undo(name, about, func(w *writes, f fault, _ int) {
				// A race counts a write that it has made fail, so after one the undo has no fixed number.
				port := w.objects[0]
				w.require((w.races == 0 || f.afterWrite) && hasRoom(w.now, port, field, spare))
				f.do, f.colleague = trace.FaultRace, change(port, op, field, spare.Selector().Operand())
				w.add(f, trace.Uncertain)
				w.races++
			}).apply(d)
		}}
	}
	return axis{name: "undo", parts: []part{
		undo("fails", "the undo fails at first", func(w *writes, f fault, turn int) {
			f.do, f.times = inTurn(turn, trace.FaultFail, trace.FaultFail, trace.FaultPretend), inTurn(turn, 1, 2, 1)
			w.add(f)
		}),
		undo("blocked", "no undo is stored", func(w *writes, f fault, turn int) {
			f.do, f.times = inTurn(turn, trace.FaultFail, trace.FaultPretend, trace.FaultIgnore), trace.Always
			if w.add(f); w.damaged {
				w.outcomes = replies{trace.Uncertain}
				if w.races > 0 {
					w.outcomes = append(w.outcomes, trace.Failed)
				}
			}
			w.outcomes = union(w.outcomes, replies{trace.Uncertain})
		}),
		race("race-tags", "just before the undo a colleague tags another VLAN", world.OpAdd, world.FieldTagged),
		race("race-untagged", "just before the undo a colleague sets the untagged VLAN", world.OpSet, world.FieldUntagged),
	}}
}
