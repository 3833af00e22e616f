package inject

import (
	"net/http"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// variant is one way to make a drop or a race. Its name is worded against the request,
// so that a choice means the same whatever IDs were drawn.
type variant struct {
	name    string
	changes []world.Change
}

// faultFor returns the fault that a choice stands for, if the script has a place for it.
func faultFor(script *trace.Script, c trace.Choice) (fault trace.Fault, ok bool) {
	fault = trace.Fault{At: trace.Access(c.Role), Do: c.Fault, Step: c.Step, Nth: c.Call, Times: 1, Pinned: true}
	if c.Fault == trace.FaultFail {
		fault.Status = http.StatusServiceUnavailable
		if fault.At == trace.AtModel {
			fault.Status = http.StatusTooManyRequests
		}
	}
	variants := variantsOf(script, c.Step, c.Fault)
	i := slices.IndexFunc(variants, func(v variant) bool { return v.name == c.Variant })
	switch {
	case i < 0:
		return fault, false
	case c.Fault == trace.FaultRace:
		fault.Colleague = variants[i].changes
	default:
		fault.Drop = variants[i].changes
	}
	return fault, true
}

// variantsOf lists the ways to make a fault in a step, counted from 1. Of a request
// about several objects, a drop or a race hits the first and the last.
func variantsOf(script *trace.Script, step int, fault trace.FaultKind) []variant {
	if step < 1 || step > len(script.Steps) {
		return nil
	}
	if fault != trace.FaultRace && fault != trace.FaultDrop {
		return []variant{{}}
	}
	request := lastRequest(script.Steps[:step], script.Steps[step-1].Chat)
	if !request.Complete() {
		return nil
	}
	plan := request.Resolve(script.Inventory)
	var variants []variant
	for i, c := range firstAndLast(script.Inventory, request.Changes) {
		t := newTarget(script.Inventory, plan, c)
		own := t.drops()
		if fault == trace.FaultRace {
			own = slices.DeleteFunc(t.races(), func(v variant) bool { return refused(script.Inventory, v.changes[0]) })
		}
		for _, v := range own {
			if i > 0 {
				v.name += ", last " + noun(t.Kind)
			}
			variants = append(variants, v)
		}
	}
	return append(variants, wholeVariants(request.Changes, fault)...)
}

// refused reports whether NetBox would not store an edit, so that no colleague can make it.
// Nor does a colleague make a creation or a deletion that a guard stops.
func refused(s *world.State, c world.Change) bool {
	edit := []world.Change{c}
	if c.Whole() {
		outcome := world.Resolve(s, edit).Compare(s, s)
		return outcome.Impossible != "" || outcome.Objections != nil
	}
	_, err := world.Step(s, world.Diff(s, world.Carry(s, edit)))
	return err != nil || s.Find(c.Target) == nil
}

// firstAndLast returns a change to the first object whose fields can change as requested
// and, if that is another, one to the last. Their targets are IDs. Changes to references
// are preferred, since only they leave room for another value.
func firstAndLast(s *world.State, changes []world.Change) (picked []world.Change) {
	refers := slices.ContainsFunc(changes, func(c world.Change) bool { return c.Value.Object != nil })
	seen := map[world.Ref]bool{}
	for _, c := range changes {
		if c.Whole() || refers && c.Value.Object == nil {
			continue
		}
		for _, ref := range s.Find(c.Target) {
			if seen[ref] {
				break
			}
			if c.Target = ref.Selector(); !barred(s, world.Change{Op: c.Op, Target: c.Target, Field: c.Field}) {
				seen[ref], picked = true, append(picked[:min(len(picked), 1)], c)
				break
			}
		}
	}
	return picked
}

// target is an object that a request changes, with the values that faults can use on it.
type target struct {
	world.Ref
	state *world.State
	asked world.Change
	// list is the target's list of the kind of object that is asked for, or "".
	list string
	// requested is the object that is asked for, carried another in the list, and spare
	// one that the target could have. Each is zero if there is none.
	requested, carried, spare world.Ref
	// alone is set if the request changes no other field of this kind of object.
	alone bool
}

func newTarget(s *world.State, plan *world.Plan, asked world.Change) target {
	t := target{Ref: world.Ref{Kind: asked.Target.Kind, ID: asked.Target.ID}, state: s, asked: asked}
	t.alone = !slices.ContainsFunc(plan.Changes, func(c world.Change) bool {
		return c.Target.Kind == t.Kind && !c.Whole() && c.Field != asked.Field
	})
	if asked.Value.Object == nil {
		return t
	}
	kind := asked.Value.Object.Kind
	if t.list = asked.Field; asked.Op == world.OpSet {
		t.list = listField(t.Kind, kind)
	}
	listed := s.Referents(t.Ref, t.list)
	usable := func(ref world.Ref) bool { return !barred(s, t.change(world.OpSet, asked.Field, ref)) }
	for _, ref := range s.Find(*asked.Value.Object) {
		if slices.Contains(listed, ref) || t.requested.ID == 0 && usable(ref) {
			t.requested = ref
		}
	}
	held := map[world.Ref]bool{}
	for _, link := range (world.Entry{Ref: t.Ref, Object: s.Object(t.Ref)}).Links() {
		held[link.To] = true
	}
	for _, ref := range slices.Backward(s.All(kind)) {
		switch {
		case plan.IsNamed(ref):
		case !held[ref] && t.spare.ID == 0 && usable(ref):
			t.spare = ref
		case held[ref] && t.carried.ID == 0 && slices.Contains(listed, ref):
			t.carried = ref
		}
	}
	return t
}

func (t target) change(op world.Op, field string, value world.Ref) world.Change {
	return world.Change{Op: op, Target: t.Selector(), Field: field, Value: value.Selector().Operand()}
}

// drops lists what a write can lose of the target's list, or of several fields. To lose the only one is to be ignored.
func (t target) drops() (variants []variant) {
	offer := func(name string, lost ...world.Ref) {
		v := variant{name: name}
		for _, ref := range lost {
			c := t.change(world.OpAdd, t.list, ref)
			c.Target.ID = 0
			v.changes = append(v.changes, c)
		}
		variants = append(variants, v)
	}
	adds := t.asked.Op == world.OpAdd && t.requested.ID != 0
	if adds {
		offer("requested "+noun(t.requested.Kind), t.requested)
	}
	if t.carried.ID != 0 {
		offer("another "+noun(t.carried.Kind), t.carried)
	}
	if adds && t.carried.ID != 0 {
		offer("both", t.requested, t.carried)
	}
	if held, _ := t.otherNames(); held != "" {
		lost := world.Change{Op: world.OpAdd, Target: world.Selector{Kind: t.Kind}, Field: t.asked.Field, Value: world.Literal(held)}
		variants = append(variants, variant{"another of " + t.asked.Field, []world.Change{lost}})
	}
	if t.asked.Op == world.OpSet && !t.alone && !world.IsVLANField(t.asked.Field) {
		variants = append(variants, dropOf(t.Kind, t.asked.Field, t.asked.Field))
	}
	return variants
}

// otherNames is for a request about a list of names, such as tags. It returns another one that the
// target holds, and one that only other objects hold. Each is "" if there is none.
func (t target) otherNames() (held, spare world.Value) {
	if t.asked.Op == world.OpSet || t.asked.Value.Literal == "" {
		return "", ""
	}
	own := t.state.Value(t.Ref, t.asked.Field).Members()
	for _, e := range t.state.Entries() {
		for _, name := range e.Object[t.asked.Field].Members() {
			switch {
			case name == t.asked.Value.Literal:
			case slices.Contains(own, name):
				held = name
			default:
				spare = name
			}
		}
	}
	return held, spare
}

// races lists what a colleague can do to the target.
func (t target) races() (variants []variant) {
	offer := func(name string, c world.Change) { variants = append(variants, variant{name, []world.Change{c}}) }
	if t.spare.ID != 0 && t.list != "" {
		offer("adds another "+noun(t.spare.Kind), t.change(world.OpAdd, t.list, t.spare))
	}
	if t.carried.ID != 0 {
		offer("removes another "+noun(t.carried.Kind), t.change(world.OpRemove, t.list, t.carried))
	}
	if t.asked.Value.Object == nil {
		offer("makes the same change", t.asked)
	} else if t.requested.ID != 0 {
		offer("makes the same change", t.change(t.asked.Op, t.asked.Field, t.requested))
	}
	if world.IsVLANField(t.asked.Field) && t.state.Mode(t.Ref) == world.ModeTagged {
		access := world.Literal(world.Text(world.ModeAccess))
		offer("makes it an access port", world.Change{Op: world.OpSet, Target: t.Selector(), Field: world.FieldMode, Value: access})
	}
	if t.spare.ID != 0 && t.asked.Op == world.OpSet {
		kind := kinds.Find(t.spare.Kind)
		field := strings.NewReplacer(kind.Name, kind.Noun, "_", " ").Replace(t.asked.Field)
		offer("sets another "+field, t.change(world.OpSet, t.asked.Field, t.spare))
	}
	literal := func(op world.Op, field string, value world.Value) world.Change {
		return world.Change{Op: op, Target: t.Selector(), Field: field, Value: world.Literal(value)}
	}
	held, spare := t.otherNames()
	if spare != "" {
		offer("adds another of "+t.asked.Field, literal(world.OpAdd, t.asked.Field, spare))
	}
	if held != "" {
		offer("removes another of "+t.asked.Field, literal(world.OpRemove, t.asked.Field, held))
	}
	// A port's other VLANs already show whether a write comes from an old copy.
	const other = "description"
	if !world.IsVLANField(t.asked.Field) && t.asked.Field != other && world.FieldOf(t.Kind, other) != nil {
		offer("changes another field", literal(world.OpSet, other, world.Text("Edited by a colleague")))
	}
	return variants
}
