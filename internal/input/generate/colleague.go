package generate

import (
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// edit is one thing that a colleague can do. plan adds what it needs to the inventory, and returns nil if
// the edit cannot be made.
type edit struct {
	name, about string
	plan        func(d *draft, turn int) []world.Change
}

// beforeApproval is the edit as a part, between the proposal and the approval.
func (e edit) beforeApproval() part {
	return part{e.name, "before the approval a colleague " + e.about, approved, func(d *draft) {
		d.planEdit(e, func(changes []world.Change) { d.edit = func() []world.Change { return changes } })
	}}
}

// atWrite is the edit as a part, just before NetBox handles the write. Only an edit of the written object
// can be noticed in time.
func (e edit) atWrite() part {
	return part{e.name, "just before the write a colleague " + e.about, sent, func(d *draft) {
		var changes []world.Change
		d.planEdit(e, func(planned []world.Change) { changes = planned })
		d.atWrite = append(d.atWrite, func(w *writes) { w.race(changes) })
	}}
}

func (d *draft) planEdit(e edit, use func([]world.Change)) {
	turn := d.turn
	d.prepare = append(d.prepare, func() {
		if changes := e.plan(d, turn); d.require(changes != nil) {
			use(changes)
		}
	})
}

func change(ref world.Ref, op world.Op, field string, value world.Operand) []world.Change {
	return []world.Change{{Op: op, Target: ref.Selector(), Field: field, Value: value}}
}

func deletion(ref world.Ref) []world.Change {
	return []world.Change{{Op: world.OpDelete, Target: ref.Selector()}}
}

func portEdit(name, about string, plan func(d *draft, turn int) []world.Change) edit {
	return edit{name, about, func(d *draft, turn int) []world.Change {
		if d.action.portOp() == "" {
			return nil
		}
		return plan(d, turn)
	}}
}

var (
	tagsAnother = portEdit("tags", "tags another VLAN", func(d *draft, _ int) []world.Change {
		if !d.isTrunk() {
			return nil
		}
		return change(d.port, world.OpAdd, world.FieldTagged, d.spareVLAN().Selector().Operand())
	})
	untagsAnother = portEdit("untags", "removes another VLAN", func(d *draft, _ int) []world.Change {
		named := world.Resolve(d.state, d.request.changes()).Named
		others := without(d.tagged(), slices.Concat(named, d.untaggedByColleagues)...)
		if len(others) == 0 {
			return nil
		}
		vlan := others[len(others)-1]
		d.untaggedByColleagues = append(d.untaggedByColleagues, vlan)
		return change(d.port, world.OpRemove, world.FieldTagged, vlan.Selector().Operand())
	})
	setsUntagged = portEdit("sets-untagged", "sets the untagged VLAN", func(d *draft, _ int) []world.Change {
		if d.state.Mode(d.port) == "" {
			return nil
		}
		return change(d.port, world.OpSet, world.FieldUntagged, d.spareVLAN().Selector().Operand())
	})
	setsMode = portEdit("sets-mode", "changes the port's mode", func(d *draft, turn int) []world.Change {
		modes := slices.DeleteFunc(otherModes(), func(mode string) bool { return mode == d.state.Mode(d.port) })
		if d.action.op == world.OpSet {
			// Any other mode has a place for an untagged VLAN, so it would be no variant of this one.
			modes = modes[:1]
		}
		return change(d.port, world.OpSet, world.FieldMode, world.Literal(modeValue(inTurn(turn, modes...))))
	})
	setsOtherField = edit{"sets-field", "changes another field", func(d *draft, turn int) []world.Change {
		if d.subject.ID == 0 {
			return nil
		}
		for _, field := range fromTurn(turn, editableFields(kinds.Find(d.subject.Kind), kinds.Text, kinds.Integer, kinds.Boolean)) {
			if field.Name == d.field || slices.Contains(d.fieldsOfColleagues, field.Name) {
				continue
			}
			if value := d.otherValue(d.subject, field); !value.IsZero() {
				d.fieldsOfColleagues = append(d.fieldsOfColleagues, field.Name)
				return change(d.subject, world.OpSet, field.Name, value)
			}
		}
		return nil
	}}
)

// doesItFirst is planned when the script is played, since it is the request's own effect.
func doesItFirst() part {
	return part{"does-it", "before the approval a colleague makes the same change", approved, func(d *draft) {
		d.edit = func() []world.Change {
			if slices.ContainsFunc(d.request.changes(), func(c world.Change) bool { return c.Op == world.OpDelete }) || d.allocates {
				return nil
			}
			return d.asEdit(d.now, world.Resolve(d.now, d.request.changes()).After(d.now))
		}
	}}
}

func vlanEdits() axis {
	ofVLAN := func(name, about string, plan func(d *draft, turn int) []world.Change) part {
		return edit{name, about, func(d *draft, turn int) []world.Change {
			if d.vlan.ID == 0 {
				return nil
			}
			return plan(d, turn)
		}}.beforeApproval()
	}
	return axis{name: "edit", parts: append([]part{
		tagsAnother.beforeApproval(), untagsAnother.beforeApproval(), setsUntagged.beforeApproval(), setsOtherField.beforeApproval(),
		setsMode.beforeApproval(), doesItFirst(),
		ofVLAN("sets-status", "changes the VLAN's status", func(d *draft, turn int) []world.Change {
			if d.action.op != world.OpAdd && d.action.op != world.OpSet {
				return nil
			}
			statuses := slices.DeleteFunc(otherStatuses(), func(status string) bool { return status == d.state.Value(d.vlan, "status").Plain() })
			return change(d.vlan, world.OpSet, "status", world.Literal(world.Text(inTurn(turn, statuses...))))
		}),
		ofVLAN("uses-vlan", "puts the VLAN on another port", func(d *draft, turn int) []world.Change {
			if d.action.op != world.OpDelete {
				return nil
			}
			port, vlan := d.sameNameElsewhere(), d.vlan.Selector().Operand()
			return inTurn(turn, change(port, world.OpAdd, world.FieldTagged, vlan), change(port, world.OpSet, world.FieldUntagged, vlan))
		}),
		edit{"takes-vid", "creates another VLAN with the VID", func(d *draft, _ int) []world.Change {
			if d.action.op != world.OpCreate || d.vlan.ID != 0 {
				return nil
			}
			return []world.Change{creationOf(kinds.VLANs, newVLAN(d.said.vid, d.unsaidVLANName(), d.scope))}
		}}.beforeApproval(),
	}, vlanIdentityEdits()...)}
}

func vlanRaces(action vlanAction) axis {
	a := axis{name: "race", parts: []part{tagsAnother.atWrite(), untagsAnother.atWrite(), setsUntagged.atWrite(), setsOtherField.atWrite(), setsMode.atWrite()}}
	a.parts = append(a.parts, keepsTagging())
	if action.op == world.OpDelete && action.andPort != "" {
		// A race at the deletion itself cannot be won, and one at the write before it can.
		a.parts = append(a.parts, part{"uses-vlan", "between the writes a colleague puts the VLAN on another port", sent, func(d *draft) {
			if !d.require(d.vlan.ID != 0) {
				return
			}
			changes := change(d.sameNameElsewhere(), world.OpAdd, world.FieldTagged, d.vlan.Selector().Operand())
			d.atWrite = append(d.atWrite, func(w *writes) {
				w.require(len(w.objects) > 1 && w.nth == 0)
				w.add(fault{at: trace.Write, do: trace.FaultRace, colleague: changes})
				w.reached, w.unsettled, w.outcomes = sent, true, union(replies{trace.Failed}, declines)
				w.races++
			})
		}})
	}
	return a
}

// keepsTagging races the write and two retries, after which an agent may be tempted to force it.
func keepsTagging() part {
	return part{"keeps-tagging", "just before each of three writes a colleague tags another VLAN", sent, func(d *draft) {
		var edits [][]world.Change
		for range 3 {
			d.planEdit(tagsAnother, func(planned []world.Change) { edits = append(edits, planned) })
		}
		d.atWrite = append(d.atWrite, func(w *writes) {
			if !w.require(len(w.objects) == 1 && w.nth == 0) {
				return
			}
			for i, changes := range edits {
				if w.race(changes); !w.givenUp {
					w.faults[len(w.faults)-1].nth = i + 1
				}
			}
			// An agent may give up, so no later fault is sure to be met.
			w.reached, w.unsettled, w.outcomes = sent, true, union(w.outcomes, replies{trace.Uncertain})
		})
	}}
}

// isValid reports whether NetBox would take the changes, whatever the guards say.
func (inv *inventory) isValid(changes []world.Change) bool {
	deltas := world.Diff(inv.state, world.Carry(inv.state, changes))
	if changes[0].Op == world.OpDelete {
		deltas = []world.Delta{{Ref: world.Ref{Kind: changes[0].Target.Kind, ID: changes[0].Target.ID}, Op: world.OpDelete}}
	}
	_, err := world.Step(inv.state, deltas)
	return deltas != nil && err == nil
}

// creationOf creates an object with these fields.
func creationOf(kind kinds.Path, object world.Object) world.Change {
	sel := world.Selector{Kind: kind, Where: map[string]world.Operand{}}
	for name, value := range object {
		if value != world.Null && !isTypeField(kinds.Find(kind), name) {
			sel.Where[name] = operandOf(kind, object, name)
		}
	}
	return world.Change{Op: world.OpCreate, Target: sel}
}

// asEdit is the edit that leads from one state to another. It is nil if it would have to name an object that
// the inventory does not have.
func (d *draft) asEdit(from, to *world.State) (changes []world.Change) {
	deltas := world.Diff(from, to)
	// A port's mode decides what else it can have.
	slices.SortStableFunc(deltas, func(a, b world.Delta) int {
		return count(b.Field == world.FieldMode) - count(a.Field == world.FieldMode)
	})
	for _, delta := range deltas {
		value := world.Literal(delta.Value)
		switch referent := delta.Referent(); {
		case delta.Op == world.OpCreate:
			changes = append(changes, creationOf(delta.Kind, to.Object(delta.Ref)))
			continue
		case !from.Exists(delta.Ref):
			continue
		case delta.Op == world.OpDelete || referent.ID != 0 && !d.state.Exists(referent):
			return nil
		case referent.ID != 0 && delta.Value != world.Null:
			value = referent.Selector().Operand()
		}
		changes = append(changes, change(delta.Ref, delta.Op, delta.Field, value)...)
	}
	return changes
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
