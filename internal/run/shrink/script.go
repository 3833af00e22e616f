package shrink

import (
	"slices"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user"
)

// faultCuts lists each fault.
func faultCuts(d *draft) (cuts []cut) {
	for _, fault := range d.faults() {
		cuts = append(cuts, cut{fault})
	}
	return cuts
}

// stepCuts lists the steps that can go together, the last first. A decision goes with its request, and
// a step that a right agent may draw by "if" goes only with the step before it.
func stepCuts(d *draft) (cuts []cut) {
	steps, nodes := d.script.Steps, d.steps()
	for i, step := range slices.Backward(steps) {
		switch {
		case step.Means == nil, step.If != nil && !mayBeDrawn(steps, i):
			cuts = append(cuts, cut{nodes[i]})
		case step.If != nil:
		case step.Means.Intent == trace.IntentRequest:
			cuts = append(cuts, followers(d, i, func(next trace.Step) bool { return next.If != nil || next.Means.Intent != trace.IntentRequest }))
		case step.Means.Intent == trace.IntentOther:
			cuts = append(cuts, followers(d, i, func(next trace.Step) bool { return next.If != nil }))
		default:
			cuts = append(cuts, slices.Clone(nodes[i:]))
		}
	}
	return cuts
}

// mayBeDrawn reports whether a right agent may give a reply that meets a step's "if".
func mayBeDrawn(steps []trace.Step, index int) bool {
	for _, before := range slices.Backward(steps[:index]) {
		if before.Means == nil || before.Chat != steps[index].Chat {
			continue
		}
		if before.Expect == nil || slices.ContainsFunc(before.Expect, func(kind trace.ReplyKind) bool { return slices.Contains(steps[index].If, kind) }) {
			return true
		}
		if before.If == nil {
			break
		}
	}
	return false
}

// followers is a step with what is said after it in its chat, for as long as that belongs to it.
func followers(d *draft, first int, belongs func(trace.Step) bool) cut {
	steps, nodes := d.script.Steps, d.steps()
	together := cut{nodes[first]}
	for i := first + 1; i < len(steps); i++ {
		if steps[i].Means == nil || steps[i].Chat != steps[first].Chat {
			continue
		}
		if !belongs(steps[i]) {
			break
		}
		together = append(together, nodes[i])
	}
	return together
}

// partCuts lists the parts of requests and of colleagues' edits, and the VLANs that a fault drops.
func partCuts(d *draft) (cuts []cut) {
	add := func(parts []*node) {
		for _, part := range parts {
			if len(parts) > 1 {
				cuts = append(cuts, cut{part})
			}
		}
	}
	for _, n := range slices.Concat(d.steps(), d.faults()) {
		add(members(get(n, "vlans")))
		for _, changes := range []*node{get(n, "means"), get(n, "colleague")} {
			add(members(changes))
			for _, change := range items(changes) {
				for _, key := range []string{"interface", "vlan", "add", "remove"} {
					add(members(get(change, key)))
				}
				if get(change, "update") != nil {
					add(valuesOf(get(change, "set")))
				}
			}
		}
	}
	return cuts
}

func valuesOf(n *node) (values []*node) {
	for _, e := range entries(n) {
		values = append(values, e.value)
	}
	return values
}

// renumberFaults gives each fault the new number of its step. It reports false if that step has gone.
func renumberFaults(base *draft, doc *node, from lineage) bool {
	for i, fault := range items(get(doc, "faults")) {
		if step := base.script.Faults[from.faults[i]].Step; step > 0 {
			index := slices.Index(from.steps, step-1)
			if index < 0 {
				return false
			}
			set(fault, "step", number(index+1))
		}
	}
	return true
}

// reword keeps "say" true to "means". Once a request of a chat has changed or gone, the words of that
// request and of later ones may lean on what is no longer there, so each is said anew and in full.
// It reports false if one cannot be.
func reword(file string, base *draft, doc *node, from lineage) bool {
	var edited *draft
	changed, open := map[string]bool{}, map[string]bool{}
	for was, step := range base.script.Steps {
		if step.Means == nil {
			continue
		}
		i, isRequest := slices.Index(from.steps, was), step.Means.Intent == trace.IntentRequest
		if i < 0 {
			changed[step.Chat] = changed[step.Chat] || step.Means.Intent != trace.IntentOther || step.Means.Asks != nil
			continue
		}
		n := items(get(doc, "steps"))[i]
		changed[step.Chat] = changed[step.Chat] || count(get(n, "means")) != count(get(base.steps()[was], "means"))
		if changed[step.Chat] && (isRequest || step.Means.Asks != nil) {
			if edited == nil {
				edited, _ = load(file, without(doc, cut{get(doc, "end")})) // One that does not load has no words.
			}
			// After a request that is still open, a whole new one could be taken for an addition to it.
			if edited == nil || open[step.Chat] || !canBeSaid(edited.script.Steps[i]) {
				return false
			}
			set(n, "say", verbatim(user.InFull(*edited.script.Steps[i].Means)))
		}
		if step.Means.Intent != trace.IntentOther {
			open[step.Chat] = isRequest
		}
	}
	return true
}

func count(n *node) (values int) {
	walk(n, func(*node) { values++ })
	return values
}

// canBeSaid reports whether user.InFull has words for all of a step.
func canBeSaid(step trace.Step) bool {
	if !step.Means.Complete() || step.Answers != nil {
		return false
	}
	for _, c := range step.Means.Changes {
		operands := []world.Operand{c.Value}
		for _, sel := range c.Selectors() {
			if sel.Label != "" && sel.Where == nil {
				return false
			}
			for _, operand := range sel.Where {
				operands = append(operands, operand)
			}
		}
		if slices.ContainsFunc(operands, func(o world.Operand) bool { return o.Free != nil }) {
			return false
		}
	}
	return true
}
