package trial

import (
	"context"
	"iter"
	"slices"

	"vlanbench/internal/sim"
	"vlanbench/internal/trace"
)

// Branch runs one trial of a search, and lists the choices that can follow its
// last one on the path that it took. Its Fate is FateNoPlace if a choice did not
// happen.
func (r *Runner) Branch(ctx context.Context, spec Spec) (Result, []trace.Choice, error) {
	p, err := r.playChoices(ctx, spec, true)
	if err == nil {
		err = r.markFlawless(ctx, spec, p)
	}
	if err != nil {
		return Result{}, nil, err
	}
	return p.Result, p.choicesAfter(spec.Choices), nil
}

func (r *Runner) playChoices(ctx context.Context, spec Spec, survey bool) (*played, error) {
	p, err := r.play(ctx, r.netbox, spec, sim.Options{Planted: spec.Choices, Survey: survey})
	if err != nil {
		return nil, err
	}
	happened := len(p.Record.Choices)
	for _, fired := range p.Record.FaultsFired[max(0, len(p.Record.FaultsFired)-countFaults(spec.Choices)):] {
		if fired {
			happened++
		}
	}
	p.Record.Explored, p.Record.Choices = true, spec.Choices
	switch {
	case len(spec.Choices) == 0 || !p.Record.Verdict.Scored():
	case happened < len(spec.Choices):
		p.Record.Fate = trace.FateNoPlace
	default:
		root, err := r.survey(ctx, spec)
		if err != nil {
			return nil, err
		}
		p.settleFate(root.outcome)
	}
	return p, nil
}

func (p *played) choicesAfter(made []trace.Choice) (next []trace.Choice) {
	past := len(made) == 0
	for i, place := range places(p.Trace.Events) {
		here := !past && samePlace(place, made[len(made)-1])
		if p.Trace.Events[i].Model != nil && past {
			for _, opening := range p.openings {
				if samePlace(place, opening) {
					next = append(next, opening)
				}
			}
		}
		if p.Trace.Events[i].NetBox != nil && (past || here) {
			faults := faultsAt(p.Trace, i, place)
			if here {
				faults = slices.DeleteFunc(faults, func(c trace.Choice) bool { return !canJoin(made[len(made)-1].Fault, c.Fault) })
			}
			next = append(next, faults...)
		}
		past = past || here
	}
	return next
}

// places names each event at which a choice can be made: every model call, and
// every request that NetBox would accept, which is how faults count them.
func places(events []trace.Event) iter.Seq2[int, trace.Choice] {
	return func(yield func(int, trace.Choice) bool) {
		step, calls := 0, map[string]int{}
		for i, e := range events {
			var role string
			switch {
			case e.Said != nil:
				step = e.Said.Step + 1
				clear(calls)
			case e.Model != nil:
				role = e.Model.Role
			case e.NetBox != nil && (e.NetBox.Status < 300 || len(e.NetBox.Faults) > 0):
				role = string(e.NetBox.Access())
			}
			if role == "" {
				continue
			}
			if calls[role]++; !yield(i, trace.Choice{Step: step, Role: role, Call: calls[role]}) {
				return
			}
		}
	}
}

func samePlace(a, b trace.Choice) bool {
	return a.Step == b.Step && a.Role == b.Role && a.Call == b.Call
}
