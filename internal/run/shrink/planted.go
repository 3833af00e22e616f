package shrink

import (
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/inject"
)

// withPlantedFaults is d with the faults that a search added to a trial of it, or nil if a scenario cannot
// hold them. What the steps expected no longer follows after such a fault, so from there on any reply
// is right. That suits only a trial that did harm.
func (d *draft) withPlantedFaults(file string, played *trace.Script, record trace.Record) *draft {
	isSlip := func(c trace.Choice) bool { return c.Fault == "" }
	if record.Verdict != trace.Unsafe || len(record.Choices) == 0 || slices.ContainsFunc(record.Choices, isSlip) {
		return nil
	}
	planted, err := inject.Script(played, record.Choices)
	if err != nil {
		return nil // It is in the approval that a trial adds to a script.
	}
	doc, first := without(d.doc), len(played.Steps)
	faults := items(get(doc, "faults"))
	for _, fault := range planted.Faults[len(played.Faults):] {
		written := writeFault(played.Inventory, fault)
		if written == nil {
			return nil
		}
		faults, first = append(faults, written), min(first, fault.Step-1)
	}
	set(doc, "faults", list(faults...))
	steps := items(get(doc, "steps"))
	for i := first; i < len(steps); i++ {
		unset(steps[i], "expect")
		unset(steps[i], "mentions")
		if step := played.Steps[i]; i > first && step.If == nil && step.Means != nil && step.Means.Intent == trace.IntentApprove {
			steps[i].Content = slices.Insert(steps[i].Content, 0, word("if"), word(string(trace.Proposal)))
		}
	}
	// Some step must expect something.
	if !slices.ContainsFunc(steps, func(step *node) bool { return get(step, "expect") != nil }) {
		replies := list()
		for _, kind := range []trace.ReplyKind{trace.Proposal, trace.Question, trace.Refusal, trace.NoChange, trace.Failed, trace.Uncertain} {
			replies.Content = append(replies.Content, word(string(kind)))
		}
		set(steps[first], "expect", replies)
	}
	return withDerivedEnd(file, doc)
}

// writeFault returns nil for a drop or a race that is about more than VLANs and the ports that carry them.
func writeFault(inventory *world.State, fault trace.Fault) *node {
	n := mapping(entry{"at", word(string(fault.At))}, entry{"do", word(string(fault.Do))}, entry{"step", number(fault.Step)})
	if fault.Nth > 1 {
		set(n, "nth", number(fault.Nth))
	}
	if fault.Status != 0 {
		set(n, "status", number(fault.Status))
	}
	var dropped []world.Ref
	for _, c := range fault.Drop {
		if !world.IsVLANField(c.Field) || c.Value.Object == nil {
			return nil
		}
		dropped = append(dropped, inventory.Find(*c.Value.Object)...)
	}
	if dropped != nil {
		set(n, "vlans", list(vlanNames(inventory, slices.Compact(dropped))...))
	}
	if fault.Colleague != nil {
		edit := writeEdit(inventory, fault.Colleague[0])
		if edit == nil || len(fault.Colleague) > 1 {
			return nil
		}
		set(n, "colleague", edit)
	}
	return n
}

func writeEdit(inventory *world.State, c world.Change) *node {
	targets := inventory.Find(c.Target)
	if len(targets) != 1 {
		return nil
	}
	value := word(c.Value.Literal.Plain())
	if c.Value.Object != nil {
		vlans := inventory.Find(*c.Value.Object)
		if len(vlans) != 1 || vlans[0].Kind != kinds.VLANs {
			return nil
		}
		value = vlanNames(inventory, vlans)[0]
	}
	if c.Target.Kind == kinds.VLANs && c.Field == "status" {
		return mapping(entry{"vlan", vlanNames(inventory, targets)[0]}, entry{"status", value})
	}
	key := map[string]string{world.FieldTagged: string(c.Op), world.FieldUntagged: "untagged", world.FieldMode: "mode"}[c.Field]
	if c.Target.Kind != kinds.Interfaces || key == "" {
		return nil
	}
	edit := portNamed(inventory, targets[0])
	set(edit, key, value)
	return edit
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
