package scenario

import (
	"maps"
	"slices"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// endIsImplied reports whether the end is to follow from the steps. With only short requests that has to be
// asked for, since no "end" then means that nothing may change.
func endIsImplied(end yamlfile.Node, hasGeneralRequest bool) bool {
	if !end.Present() {
		return hasGeneralRequest
	}
	return !end.IsList() && !end.IsMapping() && end.Is("implied")
}

// impliedEnds gives the end that follows from the steps: each object must be as in one of their outcomes.
func impliedEnds(script *trace.Script, steps []step, at yamlfile.Node) (ends []world.End) {
	f := newForecast(script, steps, true)
	outcomes, n := f.outcomes, newNaming(f)
	if outcomes == nil {
		at.Errorf(`the steps can end in more than %d ways; say which are right in "end"`, maxOutcomes)
	}
	// changes holds, for each outcome, what the agent did to each of the objects.
	changes := make([]map[string][]world.Change, len(outcomes))
	objects := map[string]world.Selector{}
	for i, o := range outcomes {
		changes[i] = map[string][]world.Change{}
		byObject := map[world.Ref][]world.Delta{}
		for _, d := range world.Diff(o.untouched, o.state) {
			byObject[d.Ref] = append(byObject[d.Ref], d)
		}
		for _, ref := range slices.SortedFunc(maps.Keys(byObject), world.Ref.Compare) {
			sel := n.selector(o.state, ref)
			key := asText(sel)
			if changes[i][key] != nil || sel.New && len(sel.Where) == 0 {
				at.Errorf("the steps create %s that an end cannot tell apart by name", formOf[ref.Kind].several())
			}
			objects[key], changes[i][key] = sel, n.changesOf(o.state, byObject[ref])
		}
	}
	for _, key := range slices.Sorted(maps.Keys(objects)) {
		e, seen := world.End{Object: objects[key]}, map[string]bool{}
		for _, inOutcome := range changes {
			if text := asText(inOutcome[key]); !seen[text] {
				seen[text], e.AnyOf = true, append(e.AnyOf, inOutcome[key])
			}
		}
		ends = append(ends, e)
	}
	return ends
}

// changesOf words the deltas of one object, which s holds, as changes.
func (n *naming) changesOf(s *world.State, deltas []world.Delta) (changes []world.Change) {
	ref := deltas[0].Ref
	f, target := formOf[ref.Kind], n.selector(s, ref)
	if deltas[0].Op == world.OpCreate {
		for field := range s.Object(ref) {
			if !f.isTypeField(field) {
				target.Where[field] = n.operand(s, ref, field)
			}
		}
		return []world.Change{{Op: world.OpCreate, Target: target}}
	}
	for _, d := range deltas {
		c := world.Change{Op: d.Op, Target: target, Field: d.Field, Value: world.Literal(d.Value)}
		switch {
		case d.Op == world.OpDelete:
		case f.isTypeField(d.Field):
			continue
		case d.Op == world.OpSet:
			c.Value = n.operand(s, ref, d.Field)
		case d.Referent().ID != 0:
			c.Value = n.selector(s, d.Referent()).Operand()
		}
		changes = append(changes, c)
	}
	return changes
}
