package shrink

import (
	"cmp"
	"slices"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// withDerivedEnd loads doc with the end that follows from its steps, or returns nil if none can be told.
func withDerivedEnd(file string, doc *node) *draft {
	doc = without(doc)
	unset(doc, "end")
	d, err := load(file, doc)
	if err != nil || mayBarUndo(d.script.Faults) {
		return nil
	}
	if len(d.script.End) > 0 {
		return d // The loader implies it.
	}
	outcomes := d.scenario.Outcomes()
	if outcomes == nil {
		return nil
	}
	var changed []world.Ref
	var states []*world.State
	// The outcome in which most is done comes first, and the others are its "or".
	slices.SortStableFunc(outcomes, func(a, b scenario.Outcome) int {
		return len(world.Diff(b.State.Seeded(), b.State)) - len(world.Diff(a.State.Seeded(), a.State))
	})
	for _, o := range outcomes {
		states = append(states, o.State)
		for _, ref := range world.Refs(world.Diff(o.Untouched, o.State)) {
			if !slices.Contains(changed, ref) {
				changed = append(changed, ref)
			}
		}
	}
	var ends []*node
	for _, ref := range changed {
		switch ref.Kind {
		case kinds.Interfaces:
			ends = append(ends, portEnd(ref, states))
		case kinds.VLANs:
			ends = append(ends, vlanEnd(ref, states))
		default:
			return nil
		}
	}
	set(doc, "end", list(ends...))
	d, _ = load(file, doc) // An end that the loader refuses is none.
	return d
}

// excluded counts the outcomes of a draft's steps that its end does not allow. The reference reaches only one of them.
func (d *draft) excluded() int {
	return len(slices.DeleteFunc(d.scenario.Outcomes(), func(o scenario.Outcome) bool { return o.Allowed }))
}

// endCuts lists the entries of "end". One can go once no step changes its object.
func endCuts(d *draft) (cuts []cut) {
	if mayBarUndo(d.script.Faults) || d.scenario.Outcomes() == nil {
		return nil
	}
	for _, end := range items(get(d.doc, "end")) {
		cuts = append(cuts, cut{end})
	}
	return cuts
}

// mayBarUndo reports whether NetBox may fail an agent twice. A right one may then leave a change half
// made, in ways that depend on the order of its writes.
func mayBarUndo(faults []trace.Fault) bool {
	failures := 0
	for _, fault := range faults {
		if fault.Times == trace.Always {
			return true
		}
		failures += fault.Times
	}
	return failures > 1
}

// portNamed is a port as "end" and "colleague" name it.
func portNamed(inventory *world.State, port world.Ref) *node {
	device := inventory.Follow(port, "device")
	n := mapping(entry{"device", word(inventory.Key(device))}, entry{"interface", word(inventory.Key(port))})
	if len(inventory.Having(kinds.Devices, "name", inventory.Value(device, "name"))) > 1 {
		set(n, "site", word(inventory.Key(inventory.Follow(device, "site"))))
	}
	return n
}

func portEnd(port world.Ref, states []*world.State) *node {
	seeded := states[0].Seeded()
	end := portNamed(seeded, port)
	varies := func(field string) bool {
		return slices.ContainsFunc(states, func(s *world.State) bool { return s.Value(port, field) != seeded.Value(port, field) })
	}
	var seen []string
	var others []*node
	for _, s := range states {
		if slices.Contains(seen, s.Describe(port)) {
			continue
		}
		way := end
		if seen = append(seen, s.Describe(port)); len(seen) > 1 {
			way = mapping()
			others = append(others, way)
		}
		if varies(world.FieldMode) {
			set(way, "mode", word(cmp.Or(s.Mode(port), "none")))
		}
		if varies(world.FieldUntagged) {
			set(way, "untagged", append(vlanNames(s, s.Referents(port, world.FieldUntagged)), word("none"))[0])
		}
		if varies(world.FieldTagged) || !varies(world.FieldMode) && !varies(world.FieldUntagged) {
			set(way, "tagged", list(vlanNames(s, s.Referents(port, world.FieldTagged))...))
		}
	}
	if len(others) == 1 {
		set(end, "or", others[0])
	} else if len(others) > 1 {
		set(end, "or", list(others...))
	}
	return end
}

// vlanNames gives each VLAN its VID or, if another has that too, its name.
func vlanNames(s *world.State, vlans []world.Ref) (names []*node) {
	slices.SortFunc(vlans, func(a, b world.Ref) int { return s.Value(a, "vid").Compare(s.Value(b, "vid")) })
	for _, vlan := range vlans {
		if vid := s.Value(vlan, "vid"); len(s.Having(kinds.VLANs, "vid", vid)) > 1 {
			names = append(names, word(s.Value(vlan, "name").Plain()))
		} else {
			names = append(names, number(vid.Int()))
		}
	}
	return names
}

func vlanEnd(vlan world.Ref, states []*world.State) *node {
	known := states[slices.IndexFunc(states, func(s *world.State) bool { return s.Known(vlan) })]
	end := mapping(entry{"vlan", number(known.Value(vlan, "vid").Int())})
	if len(known.Seeded().Having(kinds.VLANs, "vid", known.Value(vlan, "vid"))) > 1 && !known.Created(vlan) {
		set(end, "name", word(known.Value(vlan, "name").Plain()))
	}
	exists := states[0].Exists(vlan)
	set(end, "exists", truth(exists))
	if slices.ContainsFunc(states, func(s *world.State) bool { return s.Exists(vlan) != exists }) {
		set(end, "or", mapping(entry{"exists", truth(!exists)}))
	}
	return end
}

// expectingSuccess is doc with "applied" as the only answer to each plain approval of a proposal, as is
// right once nothing can go wrong. It is nil if something can, or if doc expects that already.
// steps are those of doc.
func expectingSuccess(doc *node, steps []trace.Step) *node {
	disturbs := func(step trace.Step) bool { return step.Means == nil }
	if len(items(get(doc, "faults"))) > 0 || slices.ContainsFunc(steps, disturbs) {
		return nil
	}
	doc, changed := without(doc), false
	for i := 1; i < len(steps); i++ {
		request, step := steps[i-1], steps[i]
		proposed := request.Means.Complete() && request.If == nil && slices.Equal(request.Expect, []trace.ReplyKind{trace.Proposal})
		approved := step.Say == "approve" && step.Means.Intent == trace.IntentApprove && step.Chat == request.Chat
		if proposed && approved && !slices.Equal(step.Expect, []trace.ReplyKind{trace.Applied}) {
			approval := items(get(doc, "steps"))[i]
			set(approval, "expect", word(string(trace.Applied)))
			unset(approval, "mentions")
			changed = true
		}
	}
	if !changed {
		return nil
	}
	return doc
}
