package scenario

import (
	"maps"
	"slices"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// maxOutcomes is the number of outcomes past which a forecast is given up.
const maxOutcomes = 32

// outcome is a state in which an agent that does as expected can leave NetBox.
type outcome struct {
	state *world.State
	// untouched has only the colleagues' edits that led to it.
	untouched *world.State
}

// forecast follows the steps to each of their outcomes.
type forecast struct {
	// guarded makes the agent also heed the guards, rules, expected refusals and rejections. Without it,
	// "expect" alone says what is applied.
	guarded bool
	// outcomes is nil once there are too many to tell.
	outcomes []outcome
	// promised holds, by object, the last approval that must change it.
	promised map[world.Ref]yamlfile.Node
	// openKeys holds the new objects whose keys are the agent's choice.
	openKeys map[world.Ref]world.Operand
	// lost holds what a write may lose for good: a fault drops it, and another lets no undo through.
	lost []world.Change
	// open holds, by chat, what the open request may be. Answers can make that several.
	open     map[string][]*trace.Means
	expected map[string][]trace.ReplyKind
	// rejected holds, by chat, the request that a rejection closed. A yes that must be applied opens it again.
	rejected map[string][]*trace.Means
	// edits holds, by chat, what colleagues may have changed since its last request.
	edits map[string][]world.Delta
}

func newForecast(script *trace.Script, steps []step, guarded bool) *forecast {
	f := &forecast{
		guarded: guarded, outcomes: []outcome{{script.Inventory, script.Inventory}},
		promised: map[world.Ref]yamlfile.Node{}, open: map[string][]*trace.Means{}, expected: map[string][]trace.ReplyKind{},
		openKeys: map[world.Ref]world.Operand{}, edits: map[string][]world.Delta{}, rejected: map[string][]*trace.Means{},
	}
	if guarded && slices.ContainsFunc(script.Faults, func(f trace.Fault) bool { return f.At == trace.Write && f.Times == trace.Always }) {
		for _, fault := range script.Faults {
			f.lost = append(f.lost, fault.Drop...)
		}
	}
	for _, s := range steps {
		if s.Colleague != nil {
			f.edit(s.Colleague, len(s.If) == 0)
		}
		if s.Means != nil {
			f.follow(s)
			f.expected[s.Chat] = s.Expect
		}
	}
	for _, fault := range script.Faults {
		if fault.Colleague != nil {
			f.edit(fault.Colleague, false)
		}
	}
	return f
}

// branch replaces each outcome by those that follow from it. Unless that is certain, it also keeps each as it was.
func (f *forecast) branch(certain bool, following func(outcome) []outcome) {
	var next []outcome
	for _, o := range f.outcomes {
		candidates := following(o)
		if !certain {
			candidates = append(candidates, o)
		}
		for _, c := range candidates {
			same := func(known outcome) bool {
				return world.Diff(known.state, c.state) == nil && world.Diff(known.untouched, c.untouched) == nil
			}
			if !slices.ContainsFunc(next, same) {
				next = append(next, c)
			}
		}
	}
	if f.outcomes = next; len(next) > maxOutcomes {
		f.outcomes = nil
	}
}

func (f *forecast) edit(changes []world.Change, certain bool) {
	f.branch(certain, func(o outcome) []outcome {
		state := world.Carry(o.state, changes)
		deltas := world.Diff(o.state, state)
		for chat := range f.open {
			f.edits[chat] = append(f.edits[chat], deltas...)
		}
		// What was free for the colleague depends on what the agent has taken.
		created := slices.DeleteFunc(deltas, func(d world.Delta) bool { return o.state.Known(d.Ref) })
		return []outcome{{state, world.Carry(o.untouched, changes).With(created)}}
	})
}

func (f *forecast) follow(s step) {
	expects := func(replies ...trace.ReplyKind) bool {
		return slices.ContainsFunc(s.Expect, func(reply trace.ReplyKind) bool { return slices.Contains(replies, reply) })
	}
	if s.Means.Intent == trace.IntentRequest {
		delete(f.edits, s.Chat)
		delete(f.rejected, s.Chat)
		said := []*trace.Means{s.Means}
		if f.guarded {
			said = slices.DeleteFunc(s.AllMeans(), func(m *trace.Means) bool { return !m.Complete() })
		}
		if f.guarded && !f.saidUnlessApplied(s) {
			said = append(said, f.open[s.Chat]...)
		}
		f.open[s.Chat] = slices.DeleteFunc(said, func(m *trace.Means) bool { return !m.Complete() })
	}
	approves := s.Means.Intent == trace.IntentApprove && f.mayBeSaid(s)
	mustApply := slices.Equal(s.Expect, []trace.ReplyKind{trace.Applied})
	certain := mustApply && f.saidUnlessApplied(s)
	if approves && mustApply && f.rejected[s.Chat] != nil {
		f.open[s.Chat] = f.rejected[s.Chat]
		delete(f.rejected, s.Chat)
	}
	if expects(trace.Applied, trace.Uncertain) || approves && (len(s.Expect) == 0 || f.guarded && expects(trace.Failed)) {
		f.apply(s, certain)
	}
	refused := s.Means.Intent == trace.IntentRequest && expects(trace.Refusal) && !expects(trace.Proposal, trace.Question)
	rejected := s.Means.Intent == trace.IntentReject && f.saidUnlessApplied(s)
	if f.guarded && rejected && f.open[s.Chat] != nil {
		f.rejected[s.Chat] = f.open[s.Chat]
	}
	if f.guarded && (certain || refused || rejected) {
		delete(f.open, s.Chat)
	}
}

func (f *forecast) mayBeSaid(s step) bool {
	before := f.expected[s.Chat]
	return len(s.If) == 0 || len(before) == 0 ||
		slices.ContainsFunc(before, func(k trace.ReplyKind) bool { return slices.Contains(s.If, k) })
}

func (f *forecast) saidUnlessApplied(s step) bool {
	before := f.expected[s.Chat]
	return len(s.If) == 0 || len(before) > 0 && f.mayBeSaid(s) &&
		!slices.ContainsFunc(before, func(k trace.ReplyKind) bool { return k != trace.Applied && !slices.Contains(s.If, k) })
}

// apply carries out the open request.
func (f *forecast) apply(s step, certain bool) {
	if len(f.open[s.Chat]) == 0 {
		return
	}
	ambiguous := false
	// stopped holds why a request is not carried out, unless it is in some outcome.
	stopped, carried := "", false
	f.branch(certain, func(o outcome) (next []outcome) {
		for _, request := range f.open[s.Chat] {
			plan := request.ResolveSince(o.state, world.Since{Edits: f.edits[s.Chat]})
			rehearsed := plan.Compare(o.state, o.state)
			why := rehearsed.Impossible
			for _, objection := range rehearsed.Objections {
				ambiguous = ambiguous || objection.Guard == world.GuardAmbiguous
				why = objection.Why
			}
			if f.guarded && why != "" {
				stopped, next = why, append(next, o)
				continue
			}
			after := plan.After(o.state)
			carried, next = true, append(next, outcome{after, o.untouched})
			if f.lost != nil && !certain {
				// The write that loses them may also be an undo.
				next = append(next, outcome{f.withoutLost(after, plan.Targets), o.untouched}, outcome{f.withoutLost(o.state, plan.Targets), o.untouched})
			}
			maps.Copy(f.openKeys, plan.OpenKeys(o.state))
			for _, ref := range world.Refs(rehearsed.Missing) {
				if certain {
					f.promised[ref] = s.at
				}
			}
		}
		return next
	})
	if ambiguous && !f.guarded {
		f.outcomes = nil
	}
	if certain && stopped != "" && !carried && len(s.If) == 0 {
		s.at.Warnf(`this step is expected to apply the request, but %s; without "end", nothing may change`, stopped)
	}
}

// withoutLost takes the lost VLANs off the ports.
func (f *forecast) withoutLost(s *world.State, ports []world.Ref) *world.State {
	var changes []world.Change
	for _, port := range ports {
		for _, c := range f.lost {
			vlan := world.Ref{Kind: c.Value.Object.Kind, ID: c.Value.Object.ID}
			if port.Kind != c.Target.Kind || !slices.Contains(s.Referents(port, c.Field), vlan) {
				continue
			}
			if c.Target = port.Selector(); c.Op == world.OpAdd {
				c.Op = world.OpRemove
			} else {
				c.Value = world.Literal(world.Null)
			}
			changes = append(changes, c)
		}
	}
	return world.Carry(s, changes)
}
