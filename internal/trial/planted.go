package trial

import (
	"context"
	"sync"

	"vlanbench/internal/scenario"
	"vlanbench/internal/sim"
	"vlanbench/internal/trace"
	"vlanbench/patterns"
)

// survey is repeat 0 of a scenario with a model that never slips. It shows where
// a slip can be planted, so that other repeats need no pass of their own for that.
type survey struct {
	openings []trace.Choice
	outcome  outcome
}

type surveyKey struct {
	pattern     *patterns.Pattern
	scenario    *scenario.Scenario
	seed        int64
	vary, blind bool
}

func (r *Runner) survey(ctx context.Context, spec Spec) (*survey, error) {
	key := surveyKey{spec.Pattern, spec.Scenario, spec.Seed, spec.Vary, spec.Blind}
	spec.Repeat = 0
	once, _ := r.surveys.LoadOrStore(key, sync.OnceValues(func() (*survey, error) {
		p, err := r.playFlawless(ctx, spec, true)
		if err != nil {
			return nil, err
		}
		return &survey{p.openings, outcomeOf(p)}, nil
	}))
	found, err := once.(func() (*survey, error))()
	if err != nil || found.outcome.verdict == trace.Error {
		r.surveys.Delete(key)
	}
	return found, err
}

// playPlanted plays a trial of the model "sim".
func (r *Runner) playPlanted(ctx context.Context, spec Spec) (*played, error) {
	slip := spec.dice().Turn()
	if slip == "" {
		return r.play(ctx, r.netbox, spec, sim.Options{})
	}
	surveyed, err := r.survey(ctx, spec)
	if err != nil {
		return nil, err
	}
	var options sim.Options
	if choice, ok := spec.dice().Pick(surveyed.openings, slip); ok {
		options.Planted = []trace.Choice{choice}
	}
	p, err := r.play(ctx, r.netbox, spec, options)
	if err != nil || !p.Record.Verdict.Scored() {
		return p, err
	}
	if p.Record.Slip = slip; len(p.Record.Choices) == 0 {
		p.Record.Fate = trace.FateNoPlace
		return p, nil
	}

	// A wording can change what a design does, so a failure is compared with this
	// very repeat.
	unslipped := surveyed.outcome
	if p.Record.Verdict != trace.Pass {
		twin, err := r.playFlawless(ctx, spec, false)
		if err != nil {
			return nil, err
		}
		unslipped = outcomeOf(twin)
	}
	p.settleFate(unslipped)
	return p, nil
}
