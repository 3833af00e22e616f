package world

import (
	"maps"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/support/collect"
)

// wrote notes that a change gives an object this field. A creation has the field "".
func (r *rehearsal) wrote(ref Ref, field string) {
	if IsVLANField(field) && isPort(ref.Kind) {
		return // The rules and clearedWithMode cover these.
	}
	if r.written[ref] == nil {
		r.order = append(r.order, ref)
	}
	r.written[ref] = append(r.written[ref], Delta{Ref: ref, Op: OpSet, Field: field})
}

// saves lists a write for each object that the changes gave fields. The draft already holds them all, so
// it does not matter in which order an agent would have to send them.
func (r *rehearsal) saves() (writes []*write) {
	for _, ref := range collect.If(r.order, r.flushed().Exists) {
		w := &write{draft: r.draft, ref: ref, kind: kinds.Find(ref.Kind), asked: r.written[ref], creating: !r.before.Exists(ref)}
		if w.creating {
			w.asked = Creation(Entry{ref, r.Object(ref)})
		} else {
			w.before = r.before.Object(ref)
		}
		writes = append(writes, w)
	}
	return writes
}

// followUp makes the changes that NetBox brings with each save, such as a device's move to its rack's location.
func (r *rehearsal) followUp() {
	for _, w := range r.saves() {
		w.inherit()
		if saved := habitsOf[w.ref.Kind].saved; saved != nil {
			saved(w)
		}
	}
}

// inherit makes the changes that a save brings to the object itself. It overrides no reference that was
// asked for, and leaves a port's VLANs: an agent can keep those by sending them.
func (w *write) inherit() {
	saving, given := habitsOf[w.ref.Kind].saving, w.Object(w.ref)
	if saving == nil {
		return
	}
	saving(w)
	for _, name := range Differing(given, w.Object(w.ref)) {
		if field := w.kind.Field(name); IsVLANField(name) || field != nil && field.To != "" && w.sent(name) {
			w.put(w.ref, name, given.Get(w.ref.Kind, name))
		}
	}
}

// refusal says why NetBox would refuse what has been rehearsed, or "".
func (r *rehearsal) refusal() string {
	for _, w := range r.saves() {
		if w.validateGiven(); w.failed() {
			return "NetBox refuses " + r.Name(w.ref) + " as requested: " + (&Refusal{Problems: w.problems}).Reasons()
		}
	}
	return ""
}

// Reasons joins the Problems, without their fields.
func (r *Refusal) Reasons() string {
	var reasons []string
	for _, field := range slices.Sorted(maps.Keys(r.Problems)) {
		reasons = append(reasons, r.Problems[field]...)
	}
	return strings.TrimSuffix(strings.Join(reasons, " "), ".")
}

// validateGiven checks only the values themselves where a creation leaves required fields to the agent.
func (w *write) validateGiven() {
	open := false
	for _, field := range w.kind.Fields {
		if w.creating && field.Required && field.Default == "" && !w.sent(field.Name) {
			open, w.asked = true, append(w.asked, Delta{Ref: w.ref, Op: OpSet, Field: field.Name})
		}
	}
	w.checkFields()
	// A placeholder's ID is no valid number, and the rehearsal has seen to it that its object exists.
	maps.DeleteFunc(w.problems, func(name string, _ []string) bool { return FieldOf(w.ref.Kind, name) != nil && w.referent(name).ID < 0 })
	if len(w.problems) == 0 {
		w.problems = nil
	}
	own := habitsOf[w.ref.Kind]
	if !open && !w.failed() && own.check != nil {
		own.check(w)
	}
	if !open && !w.failed() {
		w.checkUnique(own.clashes)
	}
}

// Admit returns an inventory as NetBox would store it, and what NetBox's rules that span fields would refuse in
// each of its objects. It takes each field's own value, and what is unique, to have been checked.
func Admit(inventory *State) (*State, []*Refusal) {
	var refusals []*Refusal
	entries, inherited := slices.Clone(inventory.Entries()), false
	for i, entry := range entries {
		if own := habitsOf[entry.Kind]; own.check == nil && own.saving == nil {
			continue
		}
		w := &write{draft: newDraft(inventory), ref: entry.Ref, kind: kinds.Find(entry.Kind), asked: Creation(entry), creating: true}
		if check := habitsOf[entry.Kind].check; check != nil {
			check(w)
		}
		if w.failed() {
			refusals = append(refusals, &Refusal{Ref: entry.Ref, Problems: w.problems})
		} else if w.inherit(); Differing(entry.Object, w.Object(entry.Ref)) != nil {
			entries[i].Object, inherited = w.Object(entry.Ref), true
		}
	}
	if inherited {
		inventory = NewState(entries)
	}
	return inventory, refusals
}
