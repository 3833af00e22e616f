package shrink

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// The reference shows that one right agent passes a draft. Other right agents answer in other ways,
// and "expect" lists those that suit the original. So each step that is left must also put an agent
// in the same position as it did: that is its outlook.

// outlooks holds those of a script's steps, and those of its faults.
type outlooks struct{ steps, faults []string }

func outlooksOf(script *trace.Script) outlooks {
	o := outlooks{faults: make([]string, len(script.Faults))}
	state, open := script.Inventory, map[string]*trace.Means{}
	for _, step := range script.Steps {
		state = world.Carry(state, step.Colleague)
		if step.Means != nil && step.Means.Intent == trace.IntentRequest {
			open[step.Chat] = step.Means
		}
		request, outlook := open[step.Chat], ""
		if step.Means != nil && request != nil {
			outlook = obstacles(state, request)
		}
		for _, ref := range alludedTo(state, step) {
			outlook += state.Key(ref) + " " + state.Describe(ref) + "\n"
		}
		for _, answer := range step.Answers {
			if answer.Means != nil {
				outlook += obstacles(state, answer.Means)
			}
		}
		o.steps = append(o.steps, outlook)
		if request == nil || !request.Complete() || !leadsToWrite(step) && !slices.Contains(step.Expect, trace.Applied) {
			continue
		}
		for i, fault := range script.Faults {
			if fault.Colleague != nil {
				o.faults[i] = obstacles(world.Carry(state, fault.Colleague), request)
			}
		}
		if plan := request.Resolve(state); len(plan.Compare(state, state).Objections) == 0 {
			state = plan.After(state)
		}
		delete(open, step.Chat)
	}
	return o
}

// alludedTo lists what the right reply to a step may hang on where "means" says only "other": the objects
// in its words, and those that refer to them. The reference goes by "means", so it cannot tell.
func alludedTo(state *world.State, step trace.Step) []world.Ref {
	if step.Means == nil || step.Means.Intent != trace.IntentOther || step.Means.Asks != nil || step.Expect == nil {
		return nil
	}
	var refs []world.Ref
	spoken := spokenOf(state, strings.ToLower(step.Say))
	for _, name := range slices.Sorted(maps.Keys(spoken)) {
		refs = append(refs, spoken[name]...)
	}
	return append(refs, referrers(state, refs...)...)
}

// obstacles says what stands in a request's way: the guards that object, and what the user has left open.
func obstacles(state *world.State, request *trace.Means) string {
	if request.Complete() {
		rehearsed, guards := request.Resolve(state).Compare(state, state), map[string]bool{}
		for _, objection := range rehearsed.Objections {
			reason := string(objection.Guard)
			if objection.Guard == world.GuardMode && state.Exists(objection.About) {
				reason += " " + state.Mode(objection.About)
			}
			guards[reason] = true
		}
		return fmt.Sprint(slices.Sorted(maps.Keys(guards)), rehearsed.Impossible != "")
	}
	// An agent need not ask which object is meant if only one would do, such as a device's one trunk.
	choices := map[string]int{}
	for _, c := range request.Changes {
		for _, ref := range state.Find(c.Target) {
			sort := string(ref.Kind)
			if ref.Kind == kinds.Interfaces {
				sort = state.Mode(ref)
			}
			choices[sort] = min(2, choices[sort]+1)
		}
	}
	return fmt.Sprint(choices)
}

// lineage says where the steps and faults of an edited draft were in the draft before it.
type lineage struct{ steps, faults []int }

// lineageOf compares base with an edited copy of its doc.
func lineageOf(base *draft, doc *node) lineage {
	places := func(before, after []*node) (indexes []int) {
		for _, n := range after {
			indexes = append(indexes, slices.IndexFunc(before, func(was *node) bool { return was.Line == n.Line }))
		}
		return indexes
	}
	return lineage{places(base.steps(), items(get(doc, "steps"))), places(base.faults(), items(get(doc, "faults")))}
}

// keepsOutlooks reports whether what is left of base has the outlook that it had.
func (l lineage) keepsOutlooks(base, edited *draft) bool {
	was, now := outlooksOf(base.script), outlooksOf(edited.script)
	for i, from := range l.steps {
		if now.steps[i] != was.steps[from] {
			return false
		}
	}
	for i, from := range l.faults {
		if now.faults[i] != was.faults[from] {
			return false
		}
	}
	return true
}

// keepsFaultsInPlace reports whether the reference met each fault in the step that it did before. No other step expects it.
func (l lineage) keepsFaultsInPlace(base, edited *draft) bool {
	for i, from := range l.faults {
		step := edited.met[i]
		if step >= 0 {
			step = l.steps[step]
		}
		if step != base.met[from] {
			return false
		}
	}
	return true
}

// faultsMet is a draft's met, from the reference's trace.
func faultsMet(t *trace.Trace) []int {
	met, step := slices.Repeat([]int{-1}, len(t.Script.Faults)), -1
	for _, event := range t.Events {
		var fired []int
		switch {
		case event.Said != nil:
			step = event.Said.Step
		case event.NetBox != nil:
			fired = event.NetBox.Faults
		case event.ModelFault != nil:
			fired = []int{*event.ModelFault}
		}
		for _, fault := range fired {
			if met[fault] < 0 {
				met[fault] = step
			}
		}
	}
	return met
}

// keepsWhatIsSpokenOf reports whether each object that the user's words still name is still there.
// The words may say more than "means" does, and a real agent reads them.
func keepsWhatIsSpokenOf(base, edited *draft) bool {
	words := edited.words()
	kept := spokenOf(edited.script.Inventory, words)
	for name := range spokenOf(base.script.Inventory, words) {
		if kept[name] == nil {
			return false
		}
	}
	return true
}

// spokenOf holds the objects whose key or name is in words, by that and their kind.
func spokenOf(inventory *world.State, words string) map[string][]world.Ref {
	found := map[string][]world.Ref{}
	for _, e := range inventory.Entries() {
		for _, name := range []string{inventory.Key(e.Ref), e.Object["name"].Plain()} {
			if hasPhrase(words, name) {
				key := string(e.Kind) + " " + name
				found[key] = append(found[key], e.Ref)
			}
		}
	}
	return found
}
