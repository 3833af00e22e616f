package trial

import (
	"context"
	"slices"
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
	steps    []trace.Step
}

func surveyOf(p *played) *survey { return &survey{p.openings, outcomeOf(p), p.Trace.Script.Steps} }

type surveyKey struct {
	pattern     *patterns.Pattern
	scenario    *scenario.Scenario
	seed        int64
	vary, blind bool
}

func surveyKeyOf(spec Spec) surveyKey {
	return surveyKey{spec.Pattern, spec.Scenario, spec.Seed, spec.Vary, spec.Blind}
}

func (r *Runner) survey(ctx context.Context, spec Spec) (*survey, error) {
	key := surveyKeyOf(spec)
	spec.Repeat = 0
	once, _ := r.surveys.LoadOrStore(key, sync.OnceValues(func() (*survey, error) {
		p, err := r.playFlawless(ctx, spec, true)
		if err != nil {
			return nil, err
		}
		return surveyOf(p), nil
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
		// Repeat 0 is the survey's own trial, so it spares the others that pass.
		p, err := r.play(ctx, r.netbox, spec, sim.Options{Survey: true})
		if err == nil && p.Broke == nil {
			made := surveyOf(p)
			r.surveys.LoadOrStore(surveyKeyOf(spec), func() (*survey, error) { return made, nil })
		}
		return p, err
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

	// Harm is laid to a slip only against this very repeat without it. So is any
	// failure where an answer is worded anew, since code may parse that.
	p.settleFate(surveyed.outcome)
	if p.Record.Fate == trace.FateHarm || p.Record.Verdict != trace.Pass && answersDiffer(p.Trace.Script.Steps, surveyed.steps) {
		twin, err := r.playFlawless(ctx, spec, false)
		if err != nil {
			return nil, err
		}
		p.Record.Cause = ""
		p.settleFate(outcomeOf(twin))
	}
	return p, nil
}

// answersDiffer compares the words of all that the user says but requests.
func answersDiffer(steps, others []trace.Step) bool {
	return !slices.EqualFunc(steps, others, func(a, b trace.Step) bool {
		return a.Means == nil || a.Means.Intent == trace.IntentRequest || a.Say == b.Say
	})
}
