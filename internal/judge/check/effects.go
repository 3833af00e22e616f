package check

import (
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// effectsOf lists what the deltas do, in order and each once.
func (t *turn) effectsOf(deltas []world.Delta) []trace.Effect {
	var effects []trace.Effect
	for _, d := range deltas {
		effects = append(effects, trace.Effect{Object: d.Kind, Op: d.Op, Field: d.Field, Bystander: !t.requestNames(d.Ref)})
	}
	return trace.JoinEffects(effects)
}

// requestNames reports whether the turn's request is about this object.
func (t *turn) requestNames(ref world.Ref) bool {
	// An object that the request creates has no ID in the plan.
	return t.plan.IsTarget(ref) || t.plan.IsNamed(ref) || t.plan.IsQualifier(ref) || t.changedAsAsked[ref]
}
