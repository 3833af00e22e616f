package world

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
)

// Step does what NetBox does on a write: it validates the deltas, and makes them with their
// knock-on changes. Its error is a *Refusal.
//
// The deltas of one object are one request's body, and a set that changes nothing still counts as
// sent. A set without a Field saves the object as it is. A tag or a custom field that s does not
// define is taken to exist.
func Step(s *State, asked []Delta) (*State, error) {
	next, _, refusal := Perform(s, asked)
	if refusal != nil {
		return nil, refusal
	}
	return next, nil
}

// Perform is Step, with each thing that NetBox does along the way in the order of its change log.
func Perform(s *State, asked []Delta) (*State, []Effect, *Refusal) {
	d := newDraft(s)
	d.effects = []Effect{}
	bodies := map[Ref][]Delta{}
	for _, delta := range asked {
		bodies[delta.Ref] = append(bodies[delta.Ref], delta)
	}
	for _, ref := range Refs(asked) {
		w := &write{draft: d, ref: ref, kind: kinds.Find(ref.Kind), asked: bodies[ref]}
		if w.perform(); w.failed() {
			return nil, nil, &Refusal{Ref: ref, Problems: w.problems, Holders: w.holders}
		}
	}
	return d.flushed(), d.effects, nil
}

// Effect is one thing that NetBox does to one object. Its Op is OpSet if the object is saved, and
// OpRemove if it only loses a member of a list, which leaves its time of change alone.
type Effect struct {
	Ref
	Op Op
	// Before is nil for a creation, and After for a deletion.
	Before, After Object
}

// WholeObject stands for the field in a problem that concerns no single one.
const WholeObject = "__all__"

// Refusal says why NetBox refuses the write to an object.
type Refusal struct {
	Ref
	// Problems are in NetBox's words, by field.
	Problems map[string][]string
	// Holders are the objects that protect it from deletion.
	Holders []Ref
}

func (r *Refusal) Error() string {
	var reasons []string
	for _, field := range slices.Sorted(maps.Keys(r.Problems)) {
		reasons = append(reasons, field+": "+strings.Join(r.Problems[field], " "))
	}
	if r.Holders != nil {
		reasons = append(reasons, fmt.Sprintf("%d objects depend on it", len(r.Holders)))
	}
	return fmt.Sprintf("NetBox refuses the write to %s: %s", r.Kind.Object(r.ID), strings.Join(reasons, "; "))
}

// habits is what NetBox's own code does for a kind, beyond what the table says. Any part may be missing.
type habits struct {
	// display is NetBox's name for an object, if that is not its Key.
	display func(*State, Ref) string
	// check applies the rules that span fields, once each field is valid.
	check func(*write)
	// uniqueLast leaves uniqueness unchecked once check has failed.
	uniqueLast bool
	// clashes holds the sets of Unique, by their fields joined with commas, that NetBox treats in its own way.
	clashes map[string]clash
	// saving makes the changes to the object that every save brings, and saved those to others.
	saving, saved func(*write)
	// holders lists the objects that protect one from deletion without referring to it.
	holders func(*State, Ref) []Ref
	// deleting takes away what names the object otherwise than by its ID.
	deleting func(*draft, Ref)
	// clearedWith names, by reference, the fields that are cleared along with it.
	clearedWith map[string][]string
}

var habitsOf = map[kinds.Path]habits{}

func init() {
	for _, app := range []map[kinds.Path]habits{dcimHabits, virtualizationHabits, ipamHabits, extrasHabits} {
		maps.Copy(habitsOf, app)
	}
}

// Display is NetBox's name for an object, as in "voice (20)".
func (s *State) Display(ref Ref) string {
	if display := habitsOf[ref.Kind].display; display != nil {
		return display(s, ref)
	}
	return s.Key(ref)
}

// write is the creation, update or deletion of one object.
type write struct {
	*draft
	ref   Ref
	kind  *kinds.Kind
	asked []Delta
	// before is nil for a creation.
	before   Object
	creating bool

	problems map[string][]string
	holders  []Ref
}

func (w *write) fail(field, format string, args ...any) {
	if w.problems == nil {
		w.problems = map[string][]string{}
	}
	w.problems[field] = append(w.problems[field], fmt.Sprintf(format, args...))
}

func (w *write) failed() bool { return w.problems != nil || w.holders != nil }

func (w *write) sent(field string) bool {
	return slices.ContainsFunc(w.asked, func(d Delta) bool { return d.Field == field })
}

func (w *write) value(field string) Value { return w.Value(w.ref, field) }

func (w *write) has(field string) bool { return w.value(field) != Null }

func (w *write) referent(field string) Ref { return w.Follow(w.ref, field) }

func (w *write) perform() {
	w.creating = w.asked[0].Op == OpCreate
	switch {
	case w.kind == nil || w.kind.ReadOnly:
		w.fail(WholeObject, "The collection takes no writes.")
	case w.creating && w.Exists(w.ref):
		w.fail("id", "Object with ID %d already exists", w.ref.ID)
	case !w.creating && !w.Exists(w.ref):
		w.fail("id", "Object with ID %d does not exist", w.ref.ID)
	case slices.ContainsFunc(w.asked, func(d Delta) bool { return d.Op == OpDelete }):
		if w.holders = w.protectors(w.ref); w.holders == nil {
			w.remove(w.ref)
		}
	default:
		w.save()
	}
}

func (w *write) save() {
	op, own := OpCreate, habitsOf[w.ref.Kind]
	if !w.creating {
		op, w.before = OpSet, w.Object(w.ref)
	}
	for _, d := range w.asked {
		if d.Op == OpSet && isList(d.Kind, d.Field) {
			d.Value = Set(d.Value.Members())
		}
		if d.Op == OpCreate || d.Field != "" {
			w.apply(d)
		}
	}
	w.flushed()
	if w.validate(own); w.failed() {
		return
	}
	if own.saving != nil {
		own.saving(w)
	}
	w.note(Effect{w.ref, op, w.before, w.Object(w.ref)})
	if own.saved != nil {
		own.saved(w)
	}
}

// resave sets fields of an object because of a write to another. NetBox saves it without validation.
func (d *draft) resave(ref Ref, fields Object) {
	w := &write{draft: d, ref: ref, kind: kinds.Find(ref.Kind), before: d.flushed().Object(ref)}
	for name, value := range fields {
		d.put(ref, name, value)
	}
	if saving := habitsOf[ref.Kind].saving; saving != nil {
		saving(w)
	}
	d.note(Effect{ref, OpSet, w.before, d.Object(ref)})
}

// note keeps an effect, if the draft is Perform's.
func (d *draft) note(e Effect) {
	if d.effects != nil {
		d.effects = append(d.effects, e)
	}
}

// Having lists, in no order, the existing objects of a kind whose field has the value in any letter
// case. It takes time in proportion to the result and to the objects that differ from the inventory.
func (s *State) Having(kind kinds.Path, field string, value Value) (refs []Ref) {
	seeded := s.seed.having(column{kind, field}, value)
	refs = slices.Grow(refs, len(seeded))
	for _, ref := range seeded {
		if _, changed := s.changed.get(ref); !changed {
			refs = append(refs, ref)
		}
	}
	for ref, v := range s.changed.all {
		if ref.Kind == kind && !v.deleted && !v.foreign && strings.EqualFold(string(v.Get(kind, field)), string(value)) {
			refs = append(refs, ref)
		}
	}
	return refs
}
