package world

import (
	"maps"
	"slices"

	"vlanbench/internal/record/trace"
)

// GuardsTested lists the guards that should stop one of a script's requests, at
// once or after a colleague's edit, if the agent does as the script expects.
func GuardsTested(script *trace.Script) []trace.Guard {
	tested, open := map[trace.Guard]bool{}, map[string]trace.Means{}
	note := func(s *State) {
		for _, request := range open {
			for _, objection := range s.Resolve(request).Compare(s, s).Objections {
				tested[objection.Guard] = true
			}
		}
	}
	state := NewState(&script.Inventory)
	for i, step := range script.Steps {
		if step.Colleague != nil {
			state.Edit(*step.Colleague)
		} else if step.Means != nil && step.Means.Intent == trace.IntentRequest {
			open[step.Chat] = *step.Means
		}
		// A request that is not complete yet is ambiguous only for the time being.
		maps.DeleteFunc(open, func(_ string, request trace.Means) bool { return !request.Complete() })
		note(state)
		for _, fault := range script.Faults {
			if fault.Colleague != nil && (fault.Step == 0 || fault.Step == i+1) {
				raced := state.Clone()
				raced.Edit(*fault.Colleague)
				note(raced)
			}
		}
		if request, ok := open[step.Chat]; ok && slices.Contains(step.Expect, trace.Applied) {
			state = state.Resolve(request).After(state)
			delete(open, step.Chat)
		}
	}
	return slices.Sorted(maps.Keys(tested))
}
