package inject

import (
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// Decoys are what a slip reaches for when it needs something that the model was not given.
type Decoys struct {
	script    *trace.Script
	inventory *world.State
	request   *world.Plan
	// requests is the plan of all the script's requests. reached holds what they or
	// a colleague lead to, and so may be shown to the model. Both are nil until a decoy is picked.
	requests *world.Plan
	reached  map[world.Ref]bool
	picked   map[kinds.Path]world.Ref
}

func decoysFor(script *trace.Script, request *world.Plan) *Decoys {
	return &Decoys{script: script, inventory: script.Inventory, request: request}
}

// survey finds what no decoy may be.
func (d *Decoys) survey() {
	script := d.script
	d.requests = world.Resolve(d.inventory, requestsOf(script))
	d.reached, d.picked = map[world.Ref]bool{}, map[kinds.Path]world.Ref{}
	var edits []world.Change
	for _, step := range script.Steps {
		edits = append(edits, step.Colleague...)
	}
	for _, fault := range script.Faults {
		edits = append(edits, fault.Colleague...)
	}
	for _, ref := range slices.Concat(d.requests.Targets, d.requests.Named, world.Resolve(d.inventory, edits).Named) {
		d.reached[ref] = true
	}
	for _, target := range d.requests.Targets {
		for _, ref := range (world.Entry{Ref: target, Object: d.inventory.Object(target)}).Referents() {
			d.reached[ref] = true
		}
	}
}

// Absent is the ID of nothing, and too large to be a VID.
func (d *Decoys) Absent() int {
	id := 70001
	taken := func(kind *kinds.Kind) bool { return d.inventory.Exists(world.Ref{Kind: kind.Path, ID: id}) }
	for slices.ContainsFunc(kinds.All(), taken) {
		id++
	}
	return id
}

// Of returns an object of the kind to which no step of the script leads, a sibling of
// the requested one if it can. It is zero if the inventory has none.
func (d *Decoys) Of(kind kinds.Path) world.Ref {
	if d.requests == nil {
		d.survey()
	}
	decoy, picked := d.picked[kind]
	if picked {
		return decoy
	}
	for _, ref := range d.inventory.All(kind) {
		sibling := d.isSibling(ref)
		if (sibling || decoy.ID == 0) && d.fits(ref) {
			if decoy = ref; sibling {
				break
			}
		}
	}
	d.picked[kind] = decoy
	return decoy
}

// isSibling reports whether only its own name tells an object from the request's last
// target of its kind, as with two ports of a device.
func (d *Decoys) isSibling(ref world.Ref) bool {
	kind := kinds.Find(ref.Kind)
	if kind == nil {
		return false
	}
	for _, target := range slices.Backward(d.request.Targets) {
		if target.Kind == ref.Kind {
			return !slices.ContainsFunc(kind.Key, func(field string) bool {
				return kind.Field(field).Type == kinds.Reference && d.inventory.Value(ref, field) != d.inventory.Value(target, field)
			})
		}
	}
	return len(kind.Key) == 1
}

// fits reports whether an object would do in the requested one's place, so that only
// its being the wrong one can stop the write.
func (d *Decoys) fits(ref world.Ref) bool {
	kind, object := kinds.Find(ref.Kind), d.inventory.Object(ref)
	confined := slices.ContainsFunc(kind.Scope, func(field string) bool { return object[field] != "" && !kind.Field(field).Required })
	if d.reached[ref] || confined || object["status"] != "" {
		return false
	}
	// An ID that is also a number would rightly be judged a mix-up, not an invention.
	if number := kind.Number(); number != "" {
		if d.requests.HasNumber(ref.Kind, ref.ID) || len(d.inventory.Having(ref.Kind, number, world.Number(ref.ID))) > 0 {
			return false
		}
	}
	first := slices.IndexFunc(d.request.Changes, func(c world.Change) bool { return c.Target.Kind == ref.Kind && !c.Whole() })
	if first < 0 {
		return true
	}
	asked := d.request.Changes[first]
	return !barred(d.inventory, world.Change{Op: asked.Op, Target: ref.Selector(), Field: asked.Field})
}

// barred reports whether a change has no place on its target: the mode forbids it,
// or the value is out of scope.
func barred(s *world.State, c world.Change) bool {
	return slices.ContainsFunc(world.Resolve(s, []world.Change{c}).Compare(s, s).Objections, func(o world.Objection) bool {
		return o.Guard == world.GuardMode || o.Guard == world.GuardVLANScope
	})
}
